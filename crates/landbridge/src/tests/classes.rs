//! Regions by class, read by strips, against a flood fill.

use fastrand::Rng;

use crate::grid::Grid;
use crate::grid::cell::{At, Cell};
use crate::regions::classes::ClassRegions;
use crate::regions::options::LabelOptions;
use crate::tests::given::random_ids;
use crate::tests::{CONNECTIVITIES, controls};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Error;

/// The cells of each region, in scan order.
fn flood_fill(mut classes: Vec<Option<u32>>, cols: usize, connectivity: Connectivity) -> Vec<Vec<usize>> {
    let rows = classes.len() / cols.max(1);
    let mut regions = Vec::new();
    for first in 0..classes.len() {
        let Some(class) = classes[first].take() else { continue };
        let mut cells = vec![first];
        let mut done = 0;
        while let Some(&cell) = cells.get(done) {
            for step in 0..connectivity.neighbours() {
                let (row, col) = At::new(cell / cols, cell % cols).step(step).pair();
                if row < rows
                    && col < cols
                    && classes[row * cols + col].take_if(|&mut c| c == class).is_some()
                {
                    cells.push(row * cols + col);
                }
            }
            done += 1;
        }
        regions.push(cells);
    }
    regions
}

fn from_strips(grid: Grid, image: &[u32], strip_rows: usize, options: &LabelOptions) -> ClassRegions {
    let cols = grid.cols();
    let fill = |first_row, out: &mut [u32]| {
        out.copy_from_slice(&image[first_row * cols..][..out.len()]);
        Ok::<_, Error>(())
    };
    ClassRegions::from_strips(grid, strip_rows, options, fill).unwrap()
}

#[test]
fn strips_of_any_height_give_the_same_regions() {
    let mut rng = Rng::with_seed(16);
    for cols in [0, 1, 2, 9, 63, 64, 65, 66, 128, 129, 200] {
        for control in [controls(), controls(), controls()].concat() {
            let rows = rng.usize(0..14);
            let image = random_ids(&mut rng, rows, cols);
            let land_share = rng.choice([0.5, 0.9, 1.0]).unwrap();
            let classes: Vec<_> =
                image.iter().map(|&class| (rng.f64() < land_share).then_some(class)).collect();
            let grid =
                Grid::from_slice(rows, cols, &classes, |class| Cell::land_if(class.is_some())).unwrap();
            let connectivity = rng.choice(CONNECTIVITIES).unwrap();
            let min_cells = rng.choice([0, 0, 2, 5]).unwrap();
            let options =
                LabelOptions::new().connectivity(connectivity).control(control).min_cells(min_cells);
            let patches = from_strips(grid, &image, rng.usize(0..16), &options);

            let mut regions = flood_fill(classes, cols, connectivity);
            regions.retain(|cells| cells.len() as u64 >= min_cells);
            let mut expected = vec![0; rows * cols];
            for (number, cells) in (1..).zip(&regions) {
                cells.iter().for_each(|&cell| expected[cell] = number);
            }
            let mut labels = vec![1; rows * cols];
            patches.fill_labels(0, &mut labels).unwrap();
            assert_eq!(labels, expected);
            assert!(patches.classes().iter().copied().eq(regions.iter().map(|cells| image[cells[0]].into())));
            assert!(
                patches.sizes().unwrap().iter().copied().eq(regions.iter().map(|cells| cells.len() as u64))
            );
        }
    }
}

#[test]
fn the_drawn_rows_have_three_contacts() {
    let image = b"aabbaaaaaaaaba".map(u32::from);
    let patches = from_strips("####### #######".parse().unwrap(), &image, 2, &LabelOptions::new());
    assert_eq!(patches.sizes().unwrap(), [11, 2, 1]);
}
