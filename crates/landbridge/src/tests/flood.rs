//! The flood in tiles against one slow search from each region, with seams everywhere.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use fastrand::Rng;

use crate::tests::compare::close;
use crate::tests::links::{CHAINS, Sample};
use crate::tests::{controls, slow};
use crate::*;

fn in_tiles(control: &Control, side: usize) -> Control {
    let mut control = control.clone();
    control.forced_tile_side = Some(side);
    control
}

fn drawn(map: &str, connectivity: Connectivity, tile_side: usize) -> Regions {
    let options =
        LabelOptions::new().connectivity(connectivity).control(in_tiles(&Control::new(), tile_side));
    Regions::label(map.parse().unwrap(), &options).unwrap()
}

fn by_cost(cost_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static) -> BridgeOptions {
    BridgeOptions::new().route(Route::Cost).costs(cost_at)
}

/// The length and the cells of each bridge of a minimum spanning forest, by those two in turn.
fn slow_forest(sample: &Sample, route: Route) -> Vec<(f64, usize)> {
    let Sample { case, labels, .. } = sample;
    let step_length = case.step_length(route);
    let region_count = slow::sizes(labels).len() as u32;
    let mut bridges = BTreeSet::new();
    for region in 1..=region_count {
        let sources = (0..labels.len()).filter(|&cell| labels[cell] == region);
        let mut queue: BinaryHeap<_> = sources.map(|cell| Reverse((0, 0, cell))).collect();
        let mut seen = BTreeSet::new();
        while let Some(Reverse((bits, cells, cell))) = queue.pop() {
            if !seen.insert(cell) {
                continue;
            }
            for next in case.steps(route, cell) {
                let length = f64::from_bits(bits) + step_length(cell, next);
                match case.map.cells[next] {
                    _ if !length.is_finite() => {}
                    Cell::Gap => queue.push(Reverse((length.to_bits(), cells + 1, next))),
                    Cell::Land => drop(bridges.insert((length.to_bits(), cells, region, labels[next]))),
                    Cell::Blocked => {}
                }
            }
        }
    }
    let mut groups: BTreeMap<_, _> = (1..=region_count).map(|region| (region, region)).collect();
    let mut forest = Vec::new();
    for (bits, cells, from, to) in bridges {
        let [from, to] = [groups[&from], groups[&to]];
        if from != to && case.max_length(route).is_none_or(|limit| f64::from_bits(bits) <= limit) {
            groups.values_mut().filter(|group| **group == from).for_each(|group| *group = to);
            forest.push((f64::from_bits(bits), cells));
        }
    }
    forest
}

/// Where sums are `exact`, so are ties, and the bridges must have the fewest cells too.
fn check(sample: &Sample, route: Route, rng: &mut Rng, exact: bool) {
    let Sample { case, labels, .. } = sample;
    let options = case.options(route);
    let expected = slow_forest(sample, route);
    let agrees = |bridge: &Bridge, &(length, cells): &(f64, usize)| {
        case.check_bridge(labels, route, bridge);
        close(bridge.length(), length) && (!exact || bridge.course().unwrap().len() == cells)
    };
    let side = 1 << rng.u32(..5);
    let regions = sample.regions(&in_tiles(&Control::new().threads(1), side));
    let network = regions.network(&options).unwrap();
    let bridges = network.bridges();
    assert_eq!(bridges.len(), expected.len(), "{route:?} {side} {sample:?}");
    assert!(bridges.iter().zip(&expected).all(|(a, b)| agrees(&a, b)), "{route:?} {side} {sample:?}");
    assert!(bridges.iter().map(|bridge| bridge.length()).is_sorted());

    let shortest = regions.bridge(&options).unwrap();
    assert_eq!(shortest.is_some(), !expected.is_empty());
    assert!(shortest.iter().all(|bridge| agrees(bridge, &expected[0])), "{route:?} {side} {sample:?}");

    let control = in_tiles(&rng.choice(controls()).unwrap(), side);
    let cells: BTreeSet<_> = bridges.iter().flat_map(|bridge| bridge.cells()).collect();
    let again = sample.regions(&control).network(&options).unwrap();
    assert_eq!(format!("{again:?}"), format!("{network:?}"));
    assert!(again.bridges().cells(&control).unwrap().iter().eq(&cells));
}

/// Few regions, so that chains cross many tiles.
fn sparse_sample(rng: &mut Rng) -> Sample {
    loop {
        let [rows, cols] = [rng.usize(1..28), rng.usize(1..28)];
        let sample = Sample::new(rng, rows, cols);
        if (2..14).contains(&slow::sizes(&sample.labels).len()) {
            return sample;
        }
    }
}

#[test]
fn of_equally_cheap_bridges_those_with_fewest_cells_are_taken() {
    let mut rng = Rng::with_seed(1988);
    for _ in 0..500 {
        let mut sample = sparse_sample(&mut rng);
        // With sides of 3 and 4 the diagonal is 5, and every sum is exact.
        sample.case.geometry = Geometry::rectangular(3.0, 4.0).unwrap();
        CHAINS.into_iter().for_each(|route| check(&sample, route, &mut rng, true));
    }
}

/// A large cost swallows what a chain has gained before it, and then its region must still be passed on.
#[test]
fn rounding_changes_no_length() {
    let mut rng = Rng::with_seed(754);
    for _ in 0..1500 {
        let mut sample = sparse_sample(&mut rng);
        let costs = [0.0, 0.1, 0.3, 0.0, 1e17, 1e-17, 1e17, 1e40];
        let costs = &costs[rng.usize(..2)..rng.usize(3..=costs.len())];
        sample.case.costs.fill_with(|| *rng.choice(costs).unwrap());
        sample.case.max_cells = None;
        check(&sample, Route::Cost, &mut rng, false);
    }
}

#[test]
fn a_free_crossing_is_straight() {
    let mut rows = vec![".".repeat(60); 40];
    rows[20] = format!("{0}#{0}.#{1}", ".".repeat(19), ".".repeat(19));
    let regions = drawn(&rows.join("\n"), Connectivity::Four, 16);
    let bridge = regions.bridge(&by_cost(|_, _| 0.0)).unwrap().unwrap();
    assert!(bridge.cells().into_iter().eq((20..40).map(|col| (20, col))));
}

/// Specks lie along a nearly free road, and the first is so much cheaper to reach that every bridge goes to it.
#[test]
fn bridges_share_the_cells_of_a_cheap_way() {
    let specks = 20_000;
    let map = ["#x", ".x", ".."].map(|pair| pair.repeat(specks)).join("\n");
    let options = by_cost(|row, col| if row == 1 && col > 0 { 1.0 } else { 1e-9 });
    let network = drawn(&map, Connectivity::Four, 256).network(&options).unwrap();
    assert!(network.bridges().iter().all(|bridge| bridge.start() == (0, 0)));
    assert_eq!(network.bridges().get(specks - 2).unwrap().cells().len(), 2 * specks + 1);
    assert_eq!(network.bridges().cells(&Control::new()).unwrap().len(), 3 * specks - 1);
}

#[test]
fn costs_that_overflow_are_refused() {
    let huge = by_cost(|_, _| 1e308);
    for map in ["#..#", "#..........#"] {
        let regions = drawn(map, Connectivity::Four, 4);
        assert_eq!(regions.bridge(&huge).err(), Some(Error::CostOverflow));
        assert_eq!(regions.nearest(&huge).err(), Some(Error::CostOverflow));
        assert_eq!(regions.network(&huge.clone().max_length(5.0)).unwrap().group_count(), 2);
    }
    // Each bridge can be measured, but not their sum.
    let regions = drawn("#.#.#", Connectivity::Four, 4);
    assert_eq!(regions.bridge(&huge).unwrap().unwrap().length(), 1e308);
    assert_eq!(regions.network(&huge).err(), Some(Error::CostOverflow));
    // A sum that no bridge needs may overflow.
    let aside = by_cost(|_, col| if col > 2 { 1e308 } else { 1.0 });
    assert_eq!(drawn("#.#.....", Connectivity::Four, 4).network(&aside).unwrap().group_count(), 1);
}

#[test]
fn groups_within_a_length_are_those_of_that_greatest_length() {
    let regions = drawn("#...#", Connectivity::Four, 4);
    let options = by_cost(|_, _| 0.1);
    let network = regions.network(&options).unwrap();
    assert!(network.bridges().total_length() > 0.3);
    for (length, groups) in [(0.3, 1), (0.299, 2)] {
        assert_eq!(network.group_count_within(length), groups);
        assert_eq!(regions.network(&options.clone().max_length(length)).unwrap().group_count(), groups);
    }
}
