//! Outlines against the sides of their cells.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::grid::Grid;
use crate::grid::cell::Cell;
use crate::regions::Regions;
use crate::regions::classes::ClassRegions;
use crate::regions::options::LabelOptions;
use crate::regions::outlines::Outlines;
use crate::regions::outlines::views::{Outline, Ring};
use crate::tests::CONNECTIVITIES;
use crate::tests::given::{given, random_ids};

type Point = (i64, i64);

/// The pieces that are joined side to side, in scan order.
fn pieces(mut cells: BTreeSet<Point>) -> Vec<BTreeSet<Point>> {
    let mut pieces = Vec::new();
    while let Some(first) = cells.pop_first() {
        let mut piece = BTreeSet::new();
        let mut stack = vec![first];
        while let Some((row, col)) = stack.pop() {
            piece.insert((row, col));
            let around = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)];
            stack.extend(around.into_iter().filter(|cell| cells.remove(cell)));
        }
        pieces.push(piece);
    }
    pieces
}

/// The sides that face out of a piece, directed so that it is on their left.
fn outer_sides(piece: &BTreeSet<Point>) -> Vec<[Point; 2]> {
    let mut sides = Vec::new();
    for &(row, col) in piece {
        let corners = [(row, col), (row + 1, col), (row + 1, col + 1), (row, col + 1), (row, col)];
        let facing = [(row, col - 1), (row + 1, col), (row, col + 1), (row - 1, col)];
        let outer = (0..4).filter(|&side| !piece.contains(&facing[side]));
        sides.extend(outer.map(|side| [corners[side], corners[side + 1]]));
    }
    sides.sort();
    sides
}

/// A ring as sides of cells, once it is known to be closed, to turn at each corner, and to pass no point twice.
fn sides_of(ring: Ring<'_>) -> Vec<[Point; 2]> {
    let corners: Vec<Point> = ring.corners().map(|(row, col)| (row as i64, col as i64)).collect();
    assert_eq!(corners.first(), corners.last());
    let mut sides = Vec::new();
    for (index, ends) in corners.windows(2).enumerate() {
        let step = ((ends[1].0 - ends[0].0).signum(), (ends[1].1 - ends[0].1).signum());
        assert_eq!((step.0.abs(), step.1.abs()), if index % 2 == 0 { (1, 0) } else { (0, 1) });
        let mut point = ends[0];
        while point != ends[1] {
            let next = (point.0 + step.0, point.1 + step.1);
            sides.push([std::mem::replace(&mut point, next), next]);
        }
    }
    assert_eq!(corners.len() % 2, 1);
    assert_eq!(sides.iter().map(|side| side[0]).collect::<BTreeSet<_>>().len(), sides.len());
    sides
}

fn check(outline: Outline<'_>, cells: BTreeSet<Point>) {
    let pieces = pieces(cells);
    assert_eq!(outline.polygons().len(), pieces.len());
    for (polygon, piece) in outline.polygons().zip(pieces) {
        let mut all_sides = Vec::new();
        for (index, sides) in polygon.rings().map(sides_of).enumerate() {
            let area: i64 = sides.iter().map(|[from, to]| from.0 * (to.1 - from.1)).sum();
            assert_eq!(area > 0, index == 0, "only the exterior runs anticlockwise");
            all_sides.extend(sides);
        }
        all_sides.sort();
        assert_eq!(all_sides, outer_sides(&piece));
    }
}

fn check_all(outlines: &Outlines, labels: &[u32], cols: usize) {
    let mut regions = BTreeMap::<u32, BTreeSet<Point>>::new();
    for (cell, &label) in labels.iter().enumerate().filter(|&(_, &label)| label != 0) {
        regions.entry(label).or_default().insert(((cell / cols) as i64, (cell % cols) as i64));
    }
    assert_eq!(outlines.len(), regions.len());
    assert!(outlines.get(regions.len()).is_none());
    outlines.iter().zip(regions.into_values()).for_each(|(outline, cells)| check(outline, cells));
}

#[test]
fn every_set_of_cells_within_4_by_4() {
    let cells =
        |set: usize| (0..16).filter(move |cell| set >> cell & 1 == 1).map(|cell| (cell / 4, cell % 4));
    let outlines = Outlines::of_cells((0..1 << 16).map(|set| cells(set).rev().chain(cells(set)))).unwrap();
    assert_eq!(outlines.len(), 1 << 16);
    for (set, outline) in outlines.iter().enumerate() {
        check(outline, cells(set).map(|(row, col)| (row as i64, col as i64)).collect());
    }
}

#[test]
fn found_regions_given_regions_and_regions_by_class() {
    let mut rng = Rng::with_seed(13);
    for _ in 0..400 {
        let rows = rng.usize(0..20);
        let cols = rng.choice([0, 1, 5, 17, 64, 70]).unwrap();
        let ids = random_ids(&mut rng, rows, cols);
        let grid = Grid::from_slice(rows, cols, &ids, |id| Cell::land_if(id != 0)).unwrap();
        let options = LabelOptions::new().connectivity(rng.choice(CONNECTIVITIES).unwrap());
        let mut labels = vec![0; rows * cols];
        for regions in [Regions::label(grid.clone(), &options), given(grid.clone(), &ids, 3, &options)] {
            let regions = regions.unwrap();
            regions.fill_labels(0, &mut labels).unwrap();
            check_all(&regions.outlines().unwrap(), &labels, cols);
        }
        let patches = ClassRegions::label(grid, |row, col| ids[row * cols + col].into(), &options).unwrap();
        patches.fill_labels(0, &mut labels).unwrap();
        check_all(&patches.outlines().unwrap(), &labels, cols);
    }
}

#[test]
fn the_drawn_chain_has_its_four_edges() {
    let grid = "##########..####.
                ..###...#########";
    let outlines = Regions::label(grid.parse().unwrap(), &LabelOptions::new()).unwrap().outlines().unwrap();
    let ring = outlines.get(0).unwrap().polygons().next().unwrap().rings().next().unwrap();
    let on_the_line: Vec<_> = ring.corners().filter(|&(row, _)| row == 1).map(|(_, col)| col).collect();
    assert_eq!(on_the_line, [0, 2, 5, 8, 17, 16, 12, 10]);
}

#[test]
fn cells_may_lie_anywhere_on_the_largest_map() {
    let last = Grid::MAX_SIDE - 1;
    let outlines = Outlines::of_cells([[(last, last), (0, 0)]]).unwrap();
    check(outlines.get(0).unwrap(), [(0, 0), (last as i64, last as i64)].into());
    assert!(Outlines::of_cells([[(0, last + 1)]]).is_err());
}
