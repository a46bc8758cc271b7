//! The nearest regions of all classes at once, against one map for each class.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::tests::compare::{Case, close};
use crate::tests::{controls, random_case};
use crate::{BridgeOptions, Cell, ClassRegions, Control, LabelOptions, Route};

const ROUTES: [Route; 6] =
    [Route::Path, Route::Straight, Route::Euclidean, Route::Edge, Route::Ground, Route::Cost];

fn label(case: &Case, classes: &[u64], control: &Control) -> ClassRegions {
    let class_of = |row, col| classes[case.map.index((row, col))];
    ClassRegions::label(case.grid(control), class_of, &case.label_options(control)).unwrap()
}

/// Forced strips also make the searches around regions give up early.
fn check(case: &Case, classes: &[u64], route: Route, control: &Control) {
    let options = case.options(route);
    let nearest = label(case, classes, control).nearest(&options).unwrap();
    let on_one_thread = label(case, classes, &control.clone().threads(1)).nearest(&options).unwrap();
    assert_eq!(format!("{nearest:?}"), format!("{on_one_thread:?}"));
    assert!(nearest.iter().map(|bridge| bridge.from_id()).is_sorted());

    let labels = case.map.labels_by_class(classes);
    for &class in BTreeSet::from_iter(classes) {
        let mut alone = case.clone();
        for (cell, _) in alone.map.cells.iter_mut().zip(classes).filter(|(_, other)| **other != class) {
            *cell = if *cell == Cell::Land { Cell::Gap } else { *cell };
        }
        let expected = alone.label(&Control::new()).nearest(&options).unwrap();
        let found: Vec<_> =
            nearest.iter().filter(|bridge| classes[case.map.index(bridge.start())] == class).collect();
        assert_eq!(found.len(), expected.len(), "{route:?} {case:?} {classes:?}");
        for (bridge, expected) in found.iter().zip(expected.iter()) {
            assert!(close(bridge.length(), expected.length()), "{route:?} {case:?} {classes:?}");
            assert_eq!(bridge.from_id(), labels[case.map.index(expected.start())]);
            assert_eq!(classes[case.map.index(bridge.end())], class);
            if route == Route::Edge {
                assert!(bridge.corners().is_some());
                assert!(
                    bridge.cells().into_iter().all(|cell| alone.map.cells[case.map.index(cell)] == Cell::Gap)
                );
            } else {
                alone.check_bridge(&labels, route, bridge);
            }
        }
    }
}

#[test]
fn few_classes_and_many() {
    let mut rng = Rng::with_seed(104);
    for round in 0..160 {
        let most = if round % 8 == 0 { 50 } else { 14 };
        let (rows, cols) = (rng.usize(0..most), rng.usize(0..most));
        let case = Case { min_cells: 0, ..random_case(&mut rng, rows, cols) };
        let kinds = rng.choice([1, 2, 5, 40]).unwrap();
        let classes: Vec<_> = (0..rows * cols).map(|_| u64::MAX - rng.u64(..kinds)).collect();
        let control = rng.choice(controls()).unwrap();
        ROUTES.into_iter().for_each(|route| check(&case, &classes, route, &control));
    }
}

/// The search along rows gives up on the tall maps, and finishes on the others only after many rows.
#[test]
fn regions_that_are_far_apart_for_their_size() {
    let mut rng = Rng::with_seed(105);
    for rows in [24, 24, 24, 150, 150, 150] {
        let mut case = Case { min_cells: 0, max_cells: None, ..random_case(&mut rng, rows, 9) };
        for (index, cell) in case.map.cells.iter_mut().enumerate() {
            *cell = if (3..rows - 3).contains(&(index / 9)) { Cell::Gap } else { Cell::land_if(rng.bool()) };
        }
        let classes: Vec<_> = (0..rows * 9).map(|_| rng.u64(..12)).collect();
        let control = rng.choice(controls()).unwrap();
        [Route::Path, Route::Euclidean, Route::Edge]
            .into_iter()
            .for_each(|route| check(&case, &classes, route, &control));
    }
}

#[test]
fn a_path_leaves_its_line_for_a_blocked_cell_and_crosses_other_classes() {
    let map = "#x#
               ###";
    let classes = [[1, 0, 1], [2, 3, 2]];
    let patches =
        ClassRegions::label(map.parse().unwrap(), |row, col| classes[row][col], &LabelOptions::new());
    let nearest = patches.unwrap().nearest(&BridgeOptions::new()).unwrap();
    let cells: Vec<_> = nearest.iter().map(|bridge| bridge.cells()).collect();
    assert_eq!(
        cells,
        [vec![(1, 0), (1, 1), (1, 2)], vec![(1, 2), (1, 1), (1, 0)], vec![(1, 1)], vec![(1, 1)]]
    );
}

#[test]
fn land_that_no_chain_could_cross_needs_no_cost() {
    let patches = ClassRegions::label("#.#".parse().unwrap(), |_, _| 7, &LabelOptions::new()).unwrap();
    let options =
        BridgeOptions::new().route(Route::Cost).costs(|_, col| if col == 1 { 3.0 } else { f64::NAN });
    assert_eq!(patches.nearest(&options).unwrap().total_length(), 6.0);
}
