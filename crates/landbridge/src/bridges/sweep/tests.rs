//! The drawings in this folder's comments.

use crate::bridges::options::{BridgeOptions, Route};
use crate::regions::Regions;
use crate::regions::options::LabelOptions;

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
