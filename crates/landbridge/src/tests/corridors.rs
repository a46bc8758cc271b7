//! Corridors against two whole searches for each pair, and necks against a plain greatest flow.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::tests::compare::close;
use crate::tests::controls;
use crate::tests::links::{CHAINS, Sample, label};
use crate::{Between, BridgeOptions, Cell, Control, CorridorOptions, Route, Slack};

impl Sample {
    /// From a region to each gap cell, by improving every step until none improves.
    fn lengths_from(&self, region: u32, route: Route) -> Vec<f64> {
        let map = &self.case.map;
        let step_length = self.case.step_length(route);
        let mut lengths: Vec<_> =
            self.labels.iter().map(|&id| if id == region { 0.0 } else { f64::INFINITY }).collect();
        let mut changed: BTreeSet<_> = (0..lengths.len()).filter(|&cell| lengths[cell] == 0.0).collect();
        while let Some(cell) = changed.pop_first() {
            for next in self.case.steps(route, cell).filter(|&next| map.cells[next] == Cell::Gap) {
                if lengths[cell] + step_length(cell, next) < lengths[next] {
                    lengths[next] = lengths[cell] + step_length(cell, next);
                    changed.insert(next);
                }
            }
        }
        lengths
    }

    fn touches(&self, route: Route, cell: usize, region: u32) -> bool {
        self.case.steps(route, cell).any(|next| self.labels[next] == region)
    }

    /// The most chains of `cells` between two regions that share no cell, by Ford and Fulkerson's method. Cell
    /// `c` is an arc from `2c` to `2c + 1`, and an arc that is used is turned round.
    fn disjoint_chains(&self, route: Route, cells: &BTreeSet<usize>, [from, to]: [u32; 2]) -> usize {
        let [source, sink] = [0, 1].map(|end| 2 * self.labels.len() + end);
        let mut arcs = vec![Vec::new(); sink + 1];
        for &cell in cells {
            arcs[2 * cell].push(2 * cell + 1);
            let neighbours = self.case.steps(route, cell).filter(|next| cells.contains(next));
            arcs[2 * cell + 1].extend(neighbours.map(|next| 2 * next));
            arcs[source].extend(self.touches(route, cell, from).then_some(2 * cell));
            arcs[2 * cell + 1].extend(self.touches(route, cell, to).then_some(sink));
        }
        fn augment(arcs: &mut [Vec<usize>], seen: &mut BTreeSet<usize>, node: usize) -> bool {
            node == arcs.len() - 1
                || seen.insert(node)
                    && (0..arcs[node].len()).any(|index| {
                        let next = arcs[node][index];
                        let is_through = augment(arcs, seen, next);
                        if is_through {
                            arcs[node].swap_remove(index);
                            arcs[next].push(node);
                        }
                        is_through
                    })
        }
        (0..).take_while(|_| augment(&mut arcs, &mut BTreeSet::new(), source)).count()
    }

    /// The detour of each cell of a pair's corridor.
    fn detours(&self, [from, to]: [u32; 2], route: Route, slack: Slack) -> BTreeMap<usize, f64> {
        if (0..self.labels.len()).any(|cell| self.labels[cell] == from && self.touches(route, cell, to)) {
            return BTreeMap::new();
        }
        let both = self.lengths_from(from, route).into_iter().zip(self.lengths_from(to, route));
        let ways: Vec<_> = both.map(|(a, b)| a + b - f64::from(route == Route::Path)).collect();
        let shortest = ways.iter().copied().fold(f64::INFINITY, f64::min);
        let longest = match slack {
            Slack::Length(length) => shortest + length,
            Slack::Share(share) => shortest * (1.0 + share),
        };
        let within = ways.into_iter().enumerate().filter(|&(_, way)| way <= longest * (1.0 + 1e-10));
        within.map(|(cell, way)| (cell, way - shortest)).collect()
    }

    fn check_corridors(&self, route: Route, slack: Slack, between: Between, other_control: &Control) {
        let map = &self.case.map;
        let options = CorridorOptions::new().slack(slack).between(between);
        let find = |control| self.regions(control).corridors(&self.case.options(route), &options).unwrap();
        let one_thread = Control::new().threads(1);
        let found = find(&one_thread);
        assert_eq!(format!("{:?}", find(other_control)), format!("{found:?}"));
        assert_eq!(found.corridors().len(), found.bridges().len());

        let mut least = BTreeMap::new();
        for (bridge, corridor) in found.bridges().iter().zip(found.corridors()) {
            let pair = [bridge.from_id(), bridge.to_id()];
            let expected = self.detours(pair, route, slack);
            let cells: BTreeSet<_> = expected.keys().copied().collect();
            assert!(corridor.cells().eq(cells.iter().map(|&cell| map.position(cell))), "{slack:?} {self:?}");
            for ((cell, detour), slow) in corridor.cells().zip(corridor.detours()).zip(expected.values()) {
                assert!(detour >= 0.0 && close(bridge.length() + detour, bridge.length() + slow), "{self:?}");
                least.entry(cell).and_modify(|least: &mut f64| *least = least.min(detour)).or_insert(detour);
            }
            let area = corridor.cells().map(|(row, _)| self.case.geometry.size_in(row).area).sum();
            assert!(close(corridor.area(), area));

            let neck: BTreeSet<_> = corridor.neck().map(|cell| map.index(cell)).collect();
            assert_eq!(neck.len(), self.disjoint_chains(route, &cells, pair), "{self:?}");
            assert_eq!(self.disjoint_chains(route, &(&cells - &neck), pair), 0, "{self:?}");
        }
        assert!(found.least_detours().eq(least));
    }
}

#[test]
fn corridors_hold_the_cells_within_their_slack_and_necks_cut_them() {
    let mut rng = Rng::with_seed(1927);
    for round in 0..300 {
        let [rows, cols] = if round % 30 == 0 { [5, 40] } else { [rng.usize(1..13), rng.usize(1..13)] };
        let sample = Sample::new(&mut rng, rows, cols);
        let slacks = [Slack::Length(0.0), Slack::Length(2.0), Slack::Length(1e9), Slack::Share(0.5)];
        let between = rng.choice([Between::Network, Between::Links]).unwrap();
        for route in CHAINS {
            sample.check_corridors(
                route,
                rng.choice(slacks).unwrap(),
                between,
                &rng.choice(controls()).unwrap(),
            );
        }
    }
}

/// Between two long coasts there are many chains, and the first ones found are in the way of later ones.
#[test]
fn necks_between_two_coasts_of_a_rocky_strait() {
    let mut rng = Rng::with_seed(1956);
    for _ in 0..60 {
        let mut sample = Sample::new(&mut rng, 16, 14);
        for (index, cell) in sample.case.map.cells.iter_mut().enumerate() {
            let in_strait = if rng.u8(..4) == 0 { Cell::Blocked } else { Cell::Gap };
            *cell = if [0, 13].contains(&(index % 14)) { Cell::Land } else { in_strait };
        }
        sample.labels = sample.case.map.labels();
        sample.case.max_cells = None;
        sample.check_corridors(Route::Path, Slack::Share(1.0), Between::Network, &Control::new());
    }
}

/// Chains fan out from all sides of a reserve, and more set out than can arrive.
#[test]
fn necks_between_two_reserves_in_open_ground() {
    let mut rng = Rng::with_seed(1988);
    for _ in 0..12 {
        let mut sample = Sample::new(&mut rng, 16, 24);
        let reserves = [2, 15].map(|left| (rng.usize(..10), left, rng.usize(2..7)));
        for (index, cell) in sample.case.map.cells.iter_mut().enumerate() {
            let holds = |&(top, left, side): &(usize, usize, usize)| {
                (top..top + side).contains(&(index / 24)) && (left..left + side).contains(&(index % 24))
            };
            *cell = Cell::land_if(reserves.iter().any(holds));
        }
        sample.labels = sample.case.map.labels();
        sample.case.max_cells = None;
        sample.check_corridors(Route::Path, Slack::Share(rng.f64()), Between::Network, &Control::new());
    }
}

#[test]
fn the_drawn_neck_holds_and_wrong_options_are_refused() {
    let regions = label(
        "#..x..#
         #.....#
         #..x..#",
    );
    let find = |route, slack| {
        regions.corridors(&BridgeOptions::new().route(route), &CorridorOptions::new().slack(slack))
    };
    let wide = find(Route::Path, Slack::Length(9.0)).unwrap();
    assert!(wide.corridors()[0].neck().map(|(row, _)| row).eq([1]));
    assert!(find(Route::Euclidean, Slack::Length(1.0)).is_err());
    for wrong in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(
            find(Route::Path, Slack::Length(wrong)).is_err()
                && find(Route::Path, Slack::Share(wrong)).is_err()
        );
    }
}
