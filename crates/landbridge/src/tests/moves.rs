//! Barriers, moves and ties, on maps that are small enough to check by eye.

use crate::{BridgeOptions, Connectivity, LabelOptions, Regions, Route};

fn label(map: &str, connectivity: Connectivity) -> Regions {
    Regions::label(map.parse().unwrap(), &LabelOptions::new().connectivity(connectivity)).unwrap()
}

#[test]
fn a_diagonal_barrier_holds_unless_steps_may_squeeze() {
    let regions = label(
        "#..x
         ..x.
         .x..
         x..#",
        Connectivity::Eight,
    );
    for route in [Route::Path, Route::Ground, Route::Cost] {
        let options = BridgeOptions::new().route(route).costs(|_, _| 1.0);
        for (squeeze, groups) in [(false, 2), (true, 1)] {
            let options = options.clone().squeeze(squeeze);
            assert_eq!(regions.network(&options).unwrap().group_count(), groups);
            assert_eq!(regions.links(&options).unwrap().group_count(), groups);
        }
    }
}

#[test]
fn infinite_costs_are_a_barrier_and_costs_choose_their_route() {
    let regions = label("#.. ... ..#", Connectivity::Eight);
    let options = BridgeOptions::new().costs(|row, col| if row + col == 1 { f64::INFINITY } else { 1.0 });
    assert!(regions.bridge(&options).unwrap().is_none());
    assert_eq!(regions.bridge(&options.route(Route::Path)).unwrap().unwrap().length(), 1.0);
}

#[test]
fn regions_that_meet_at_a_corner_have_a_bridge_of_no_length_with_8_moves() {
    let options = BridgeOptions::new().route(Route::Ground);
    let regions = label("#x .#", Connectivity::Four);
    let bridge = regions.bridge(&options.clone().moves(Connectivity::Eight)).unwrap().unwrap();
    assert_eq!((bridge.length(), bridge.cells()), (0.0, vec![(1, 0)]));
    assert_eq!(regions.bridge(&options).unwrap().unwrap().length(), 1.0);
}

#[test]
fn a_path_keeps_to_its_line() {
    let regions = label("....... ....... #..x..#", Connectivity::Eight);
    let expected = [(2, 1), (2, 2), (1, 3), (2, 4), (2, 5)];
    assert_eq!(regions.bridge(&BridgeOptions::new()).unwrap().unwrap().cells(), expected);
    assert_eq!(regions.links(&BridgeOptions::new()).unwrap().bridges().get(0).unwrap().cells(), expected);
}

#[test]
fn a_path_is_found_however_far_it_must_leave_its_line() {
    let map = format!("#x# {}...", ".x. ".repeat(200));
    let bridge = label(&map, Connectivity::Four).bridge(&BridgeOptions::new()).unwrap().unwrap();
    assert_eq!((bridge.length(), bridge.cells().len()), (403.0, 403));
}
