//! Given regions against the image of ids that they were made from.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::grid::Grid;
use crate::grid::cell::{At, Cell};
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::regions::options::LabelOptions;
use crate::tests::{CONNECTIVITIES, controls};
use landbridge_support::error::{Error, Result};

/// Noise or blobs of a few ids, and of none.
pub(super) fn random_ids(rng: &mut Rng, rows: usize, cols: usize) -> Vec<u32> {
    let kinds = &[9, 0, 4_294_967_294, 2, 700, 0, 1][..rng.usize(1..=7)];
    let smear = rng.choice([0.0, 0.7, 0.98]).unwrap();
    let mut ids = Vec::new();
    for cell in 0..rows * cols {
        let is_copied = cell > cols && rng.f64() < smear;
        ids.push(if is_copied {
            ids[cell - rng.choice([1, cols]).unwrap()]
        } else {
            *rng.choice(kinds).unwrap()
        });
    }
    ids
}

pub(super) fn given(grid: Grid, ids: &[u32], strip_rows: usize, options: &LabelOptions) -> Result<Regions> {
    let cols = grid.cols();
    Regions::given(grid, strip_rows, options, |first_row, out| {
        out.copy_from_slice(&ids[first_row * cols..][..out.len()]);
        Ok(())
    })
}

/// Checks everything that reads runs against the number that each cell should have.
fn check(regions: &Regions, numbers: &[u32]) {
    let (rows, cols) = (regions.grid().rows(), regions.grid().cols());
    let mut labels = vec![1; rows * cols];
    regions.fill_labels(0, &mut labels).unwrap();
    assert_eq!(labels, numbers);

    let number_at = |at: At| {
        let (row, col) = at.pair();
        if row < rows && col < cols { numbers[row * cols + col] } else { 0 }
    };
    let locator = Locator::new(regions).unwrap();
    let mut sizes = vec![0; regions.count() as usize];
    let mut perimeters = vec![0.0; regions.count() as usize];
    let mut touching = Vec::new();
    for at in (0..rows * cols).map(|cell| At::new(cell / cols, cell % cols)) {
        let number = number_at(at);
        assert_eq!(locator.region_at(at), number);
        let Some(index) = (number as usize).checked_sub(1) else { continue };
        sizes[index] += 1;
        perimeters[index] += (0..4).filter(|&step| number_at(at.step(step)) != number).count() as f64;
        for other in (0..regions.connectivity().neighbours()).map(|step| at.step(step)) {
            if at < other && ![0, number].contains(&number_at(other)) {
                touching.push(([at, other], [number, number_at(other)]));
            }
        }
    }
    assert_eq!(regions.sizes().unwrap(), sizes);
    assert_eq!(
        regions.table().unwrap().iter().map(|region| region.perimeter()).collect::<Vec<_>>(),
        perimeters
    );

    let mut visited = Vec::new();
    for rows in [0..rows / 2, rows / 2..rows] {
        let note = |cells, pair| {
            visited.push((cells, pair));
            Ok(())
        };
        regions.visit_touching(rows, regions.connectivity(), note).unwrap();
    }
    visited.sort();
    touching.sort();
    assert_eq!(visited, touching);

    let pairs: BTreeSet<_> = touching.iter().map(|&(_, [a, b])| [a.min(b), a.max(b)]).collect();
    let contacts = regions.contacts(regions.connectivity(), |_| true).unwrap();
    assert!(contacts.iter().map(|(pair, _)| pair).eq(&pairs));
    for ([from, to], [a, b]) in contacts {
        assert!(touching.contains(&([a, b], [from, to])) || touching.contains(&([b, a], [to, from])));
    }
}

#[test]
fn given_regions_are_their_image() {
    let mut rng = Rng::with_seed(13);
    for cols in [0, 1, 2, 9, 63, 64, 65, 128, 200] {
        for control in controls() {
            let rows = rng.usize(0..9);
            let ids = random_ids(&mut rng, rows, cols);
            let cells: Vec<_> =
                ids.iter().map(|_| rng.choice([Cell::Gap, Cell::Land, Cell::Blocked]).unwrap()).collect();
            let grid = Grid::from_slice(rows, cols, &cells, |cell| cell).unwrap();
            let options =
                LabelOptions::new().connectivity(rng.choice(CONNECTIVITIES).unwrap()).control(control);
            let regions = given(grid, &ids, rng.usize(0..5), &options).unwrap();

            let distinct: BTreeSet<u32> = ids.iter().copied().filter(|&id| id != 0).collect();
            assert!(regions.given_ids().unwrap().iter().eq(&distinct));
            for (index, (&id, &before)) in ids.iter().zip(&cells).enumerate() {
                let after = if id == 0 && before == Cell::Blocked { before } else { Cell::land_if(id != 0) };
                assert_eq!(regions.grid().get(index / cols, index % cols), Some(after));
            }
            let numbers: Vec<_> = ids.iter().map(|id| distinct.range(..=id).count() as u32).collect();
            check(&regions, &numbers);
        }
    }
}

#[test]
fn every_cell_may_be_a_region_of_its_own() {
    let ids: Vec<u32> = (1..=300).collect();
    for control in controls() {
        check(
            &given(Grid::new(2, 150).unwrap(), &ids, 1, &LabelOptions::new().control(control)).unwrap(),
            &ids,
        );
    }
}

#[test]
fn what_is_not_defined_for_given_regions_is_refused() {
    let is_refused = |error: Option<Error>| matches!(error, Some(Error::InvalidArgument(_)));
    let row = |ids: &[u32], options| given(Grid::new(1, 3).unwrap(), ids, 1, &options);
    assert!(is_refused(row(&[1, 0, u32::MAX], LabelOptions::new()).err()));
    assert!(is_refused(row(&[1, 0, 2], LabelOptions::new().min_cells(2)).err()));
    let regions = row(&[1, 0, 2], LabelOptions::new()).unwrap();
    assert!(is_refused(regions.fill_breach(0, &mut [0u32; 3]).err()));
    assert!(is_refused(regions.largest_if_opened().err()));
    assert!(is_refused(regions.openings().err()));
    assert!(is_refused(regions.plan(1).err()));
}
