//! `join` and `restore` against exhaustive solvers. Above all, no bound may ever be wrong.

mod checks;
mod examples;
mod exhaustive;

use fastrand::Rng;

use crate::bridges::options::BridgeOptions;
use crate::steiner::options::{Budget, JoinOptions, RestoreOptions};
use crate::steiner::tests::checks::{assert_close, at_most};
use crate::steiner::tests::exhaustive::{Sample, members};

/// Maps of up to 14 by 14 cells and 7 regions, each with the least cost of joining each set of its regions.
fn solved_samples(seed: u64, count: usize) -> impl Iterator<Item = (Sample, Vec<f64>)> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(move |_| {
        let (rows, cols, regions) = (rng.usize(1..=14), rng.usize(4..=14), rng.u32(2..=7));
        let sample = Sample::random(&mut rng, rows, cols, regions);
        let costs = sample.costs_by_recurrence();
        (sample, costs)
    })
}

#[test]
fn the_two_slow_solvers_agree() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..60 {
        let sample = Sample::random(&mut rng, 3, 4, 4);
        let both = sample.costs_by_trying_all().into_iter().zip(sample.costs_by_recurrence());
        both.for_each(|(tried, recurred)| assert_close(tried, recurred));
    }
}

#[test]
fn the_cheapest_join_lies_between_the_bound_and_the_answer() {
    const COUNT: usize = 600;
    let mut best_count = 0;
    let mut proven_count = 0;
    for (sample, costs) in solved_samples(2, COUNT) {
        let join = sample.checked_join();
        let set_of = |group| {
            (0..).zip(join.groups()).map(|(region, &own)| usize::from(own == group) << region).sum::<usize>()
        };
        let least: f64 = (1..=join.group_count()).map(|group| costs[set_of(group)]).sum();
        assert!(at_most(join.cost_bound(), least) && at_most(least, join.cost()), "{least} {join:?}");
        best_count += usize::from(at_most(join.cost(), least * (1.0 + 1e-6)));
        proven_count += usize::from(join.is_optimal());
    }
    assert!(best_count >= COUNT * 99 / 100 && proven_count >= COUNT * 3 / 4, "{best_count} {proven_count}");
}

#[test]
fn the_largest_restoration_lies_between_the_answer_and_the_bound() {
    check_restorations(&RestoreOptions::new());
}

#[test]
fn a_search_that_begins_on_a_skeleton_is_as_sound() {
    check_restorations(&RestoreOptions { large_nodes: 12, ..RestoreOptions::new() });
}

fn check_restorations(options: &RestoreOptions) {
    const COUNT: usize = 500;
    let mut rng = Rng::with_seed(3);
    let mut best_count = 0;
    let mut proven_count = 0;
    for (mut sample, mut costs) in solved_samples(4, COUNT) {
        let is_area = rng.u8(..6) == 0;
        if is_area {
            let grid = sample.regions.grid();
            for (cell, cost) in sample.costs.iter_mut().enumerate() {
                if grid.get(cell / sample.cols, cell % sample.cols) == Some(crate::Cell::Gap) {
                    *cost = sample.regions.options.geometry.size_in(cell / sample.cols).area;
                }
            }
            costs = sample.costs_by_recurrence();
        }
        let land: Vec<_> = (0..sample.labels.len()).filter(|&cell| sample.labels[cell] > 0).collect();
        let finite: Vec<_> = costs.iter().copied().filter(|cost| cost.is_finite()).collect();
        // Budgets that some plan meets exactly, or just misses, are the hardest on rounding.
        for (share, start) in
            [(1.0, None), (1.0, rng.choice(&land)), (1.0 - 1e-10, None), (0.8, rng.choice(&land))]
        {
            let amount = share * rng.choice(&finite).unwrap();
            let plan = sample.checked_restore_with(
                if is_area { Budget::Area(amount) } else { Budget::Cost(amount) },
                start.copied(),
                options.clone(),
            );
            let holds_start =
                |set: &usize| start.is_none_or(|&cell| set >> (sample.labels[cell] - 1) & 1 == 1);
            let allowed = (1..costs.len()).filter(holds_start).filter(|&set| at_most(costs[set], amount));
            let most =
                allowed.map(|set| members(set).map(|region| sample.areas[region]).sum()).fold(0.0, f64::max);
            assert!(at_most(plan.joined_area(), most) && at_most(most, plan.area_bound()), "{most} {plan:?}");
            best_count += usize::from(at_most(most, plan.joined_area()));
            proven_count += usize::from(plan.is_optimal());
        }
    }
    assert!(
        best_count >= 4 * COUNT * 97 / 100 && proven_count >= 4 * COUNT * 9 / 10,
        "{best_count} {proven_count}"
    );
}

/// Too large to solve, but the search makes thousands of moves, and the two questions check each other.
#[test]
fn larger_maps_get_sound_answers() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..12 {
        let sample = Sample::random(&mut rng, 4, 300, 90);
        let join = sample.checked_join();
        let plan = sample.checked_restore(Budget::Cost(join.cost()), None);
        for group in 1..=join.group_count() {
            let areas = join.groups().iter().zip(&sample.areas).filter(|(own, _)| **own == group);
            assert!(at_most(areas.map(|(_, area)| area).sum(), plan.area_bound()));
        }
    }
}

#[test]
fn a_join_is_never_dearer_than_the_cells_of_the_network() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..100 {
        let regions = Sample::random(&mut rng, 4, 70, 25).regions;
        let network = regions.network(&BridgeOptions::new().squeeze(true)).unwrap();
        let cells: std::collections::HashSet<_> =
            network.bridges().iter().flat_map(|bridge| bridge.cells()).collect();
        let join = regions.join(&JoinOptions::new()).unwrap();
        assert!(join.cost() <= cells.len() as f64);
        assert_eq!(join.group_count(), network.group_count());
    }
}
