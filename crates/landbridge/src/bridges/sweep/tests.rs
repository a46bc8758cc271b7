//! The drawings in this folder's comments, and the tricks that only a large map reaches.

use fastrand::Rng;

use crate::bridges::forest::{Forest, Goal};
use crate::bridges::options::{BridgeOptions, Route};
use crate::bridges::span::Span;
use crate::bridges::sweep::candidates::{Candidate, Lengths};
use crate::bridges::sweep::rows::sweep_in_order;
use crate::grid::Grid;
use crate::grid::cell::{At, Cell};
use crate::regions::Regions;
use crate::regions::options::LabelOptions;
use landbridge_support::control::Control;
use landbridge_support::simd::Isa;

type Position = (usize, usize);

/// The start, end and length of each bridge of a drawing's network.
fn network(drawing: &str, options: &BridgeOptions) -> Vec<(Position, Position, f64)> {
    let regions = Regions::label(drawing.parse().unwrap(), &LabelOptions::new()).unwrap();
    let network = regions.network(options).unwrap();
    network.bridges().iter().map(|bridge| (bridge.start(), bridge.end(), bridge.length())).collect()
}

#[test]
fn a_blocked_cell_closes_its_column_and_its_row() {
    let map = "#.#x#
               x....
               #.#..";
    let bridges = network(map, &BridgeOptions::new().route(Route::Straight));
    assert_eq!(bridges, [((0, 0), (0, 2), 1.0), ((0, 2), (2, 2), 1.0), ((2, 0), (2, 2), 1.0)]);
}

#[test]
fn a_column_is_renewed_after_a_gap_that_is_too_short() {
    let bridges = network("# . # . . #", &BridgeOptions::new().route(Route::Straight).min_length(2));
    assert_eq!(bridges, [((2, 0), (5, 0), 2.0)]);
}

#[test]
fn bent_bridges_replace_one_that_ends_diagonally_past_land() {
    let map = ".#
               ..
               #.
               .#";
    assert_eq!(network(map, &BridgeOptions::new()), [((2, 0), (3, 1), 1.0), ((0, 1), (2, 0), 2.0)]);
}

#[test]
fn a_corner_finds_the_steps_of_its_staircase() {
    let map = "###.....
               ....#...
               .#......
               ......##";
    let bridges = [((0, 1), (2, 1), 1.0), ((0, 2), (1, 4), 2.0), ((1, 4), (3, 6), 3.0)];
    assert_eq!(network(map, &BridgeOptions::new()), bridges);
}

#[test]
fn a_lower_step_behind_a_high_one_is_still_found() {
    let map = "...#.
               .....
               .....
               .....
               #....
               ....#";
    assert_eq!(network(map, &BridgeOptions::new()), [((4, 0), (5, 4), 4.0), ((0, 3), (5, 4), 5.0)]);
}

/// Large enough for bridges to be sorted several times over, and for cycles to be dropped.
#[test]
fn threads_and_batches_choose_as_plain_kruskal_does() {
    let mut rng = Rng::with_seed(17472);
    let (rows, cols) = (700, 650);
    let cells: Vec<_> = (0..rows * cols).map(|_| Cell::land_if(rng.u8(..100) < 12)).collect();
    let label = |control| {
        let grid = Grid::from_slice(rows, cols, &cells, |cell| cell).unwrap();
        Regions::label(grid, &LabelOptions::new().control(control)).unwrap()
    };
    let alone = label(Control::new().threads(1));
    let mut control = Control::new().threads(3);
    control.forced_strip_rows = Some(9);
    let together = label(control);

    let mut offered = Vec::new();
    sweep_in_order::<true>(&alone, Lengths::new(1, f64::MAX), |candidates, _| {
        offered.extend(candidates.iter().map(Candidate::span));
        Ok(())
    })
    .unwrap();
    offered.sort_by(|a, b| a.length.total_cmp(&b.length));
    let mut forest = Forest::new(alone.count(), Goal::Spanning, f64::MAX).unwrap();
    offered.into_iter().for_each(|span| _ = forest.join(span));
    let expected = format!("{:?}", forest.into_spans());
    for regions in [&alone, &together] {
        let network = regions.network(&BridgeOptions::new()).unwrap();
        assert!(format!("{:?}", network.bridges().spans()) == expected);
    }
}

/// Every straight bridge, from a walk back along the column and then the row of each land cell, in the sweep's order.
fn walked(regions: &Regions, least: usize) -> Vec<Span> {
    let grid = regions.grid();
    let mut spans = Vec::new();
    for (row, (up, left)) in (0..grid.rows()).flat_map(|row| [(row, (1, 0)), (row, (0, 1))]) {
        for col in (0..grid.cols()).filter(|&col| grid.get(row, col) == Some(Cell::Land)) {
            let back = |steps: usize| (row.wrapping_sub(steps * up), col.wrapping_sub(steps * left));
            let is_gap = |&steps: &usize| grid.get(back(steps).0, back(steps).1) == Some(Cell::Gap);
            let length = (1..).take_while(is_gap).count();
            let start = back(length + 1);
            if let Some((from, to)) = regions.region_at(start.0, start.1).zip(regions.region_at(row, col))
                && length >= least
            {
                let (start, end) = (At::new(start.0, start.1), At::new(row, col));
                spans.push(Span { from, to, start, end, length: length as f64 });
            }
        }
    }
    spans
}

/// The rows are of more than 64 words, the sparse maps have bridges too long for a bucket of their own, and the
/// patches of the last map crowd the buckets.
#[test]
fn straight_networks_of_wide_maps_are_those_of_a_plain_walk() {
    let mut rng = Rng::with_seed(4096);
    let (rows, cols) = (60, 4200);
    for (land, blocked, patch, least) in
        [(0.003, 0.0, 1, 1), (0.003, 0.001, 1, 2), (0.1, 0.0, 1, 2), (0.45, 0.05, 1, 2), (0.3, 0.0, 4, 1)]
    {
        let mut kind = |_| if rng.f64() < blocked { Cell::Blocked } else { Cell::land_if(rng.f64() < land) };
        let patches: Vec<_> = (0..rows * cols).map(&mut kind).collect();
        let cells: Vec<_> =
            (0..rows * cols).map(|cell| patches[cell / cols / patch * cols + cell % cols / patch]).collect();
        let label = |isa, threads| {
            let mut control = Control::new().threads(threads);
            (control.isa, control.forced_strip_rows) = (isa, Some(3));
            let grid = Grid::from_slice(rows, cols, &cells, |cell| cell).unwrap();
            Regions::label(grid, &LabelOptions::new().control(control)).unwrap()
        };
        let (alone, together) = (label(Isa::default(), 1), label(Isa::Portable, 3));
        let mut spans = walked(&alone, least);
        spans.sort_by(|a, b| a.length.total_cmp(&b.length));
        let mut forest = Forest::new(alone.count(), Goal::Spanning, f64::MAX).unwrap();
        spans.into_iter().for_each(|span| _ = forest.join(span));
        let expected = format!("{:?}", forest.into_spans());
        for regions in [alone, together] {
            let options = BridgeOptions::new().route(Route::Straight).min_length(least as u64);
            assert!(format!("{:?}", regions.network(&options).unwrap().bridges().spans()) == expected);
        }
    }
}
