//! Drawn cases, bad arguments, threads and cancellation.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::grid::Grid;
use crate::grid::cell::Cell;
use crate::regions::Regions;
use crate::regions::options::LabelOptions;
use crate::steiner::options::{Budget, JoinOptions, RestoreOptions};
use landbridge_support::control::Control;
use landbridge_support::error::{Error, Result};

fn label(map: &str) -> Regions {
    Regions::label(map.parse().unwrap(), &LabelOptions::new()).unwrap()
}

fn noise(side: usize, control: Control) -> Result<Regions> {
    let mut rng = fastrand::Rng::with_seed(7);
    let cells: Vec<_> = (0..side * side).map(|_| rng.u8(..8) == 0).collect();
    Regions::label(
        Grid::from_slice(side, side, &cells, Cell::land_if)?,
        &LabelOptions::new().control(control),
    )
}

#[test]
fn the_drawing_of_the_bound_holds() -> Result<()> {
    let map = "#...#
               xx.xx
               xx#xx";
    let join = label(map).join(&JoinOptions::new())?;
    assert_eq!((join.cost(), join.cost_bound()), (4.0, 4.0));
    Ok(())
}

#[test]
fn paths_meet_in_the_open() -> Result<()> {
    let map = "#...#
               .....
               .....
               ..#..";
    let join = label(map).join(&JoinOptions::new())?;
    assert_eq!(join.sites()[0].cells().collect::<Vec<_>>(), [(0, 1), (0, 2), (0, 3), (1, 2), (2, 2)]);
    Ok(())
}

#[test]
fn a_larger_budget_need_not_keep_the_smaller_plan() -> Result<()> {
    let regions = label("#.#####..###");
    let opened = |budget| -> Result<Vec<_>> {
        let plan = regions.restore(Budget::Cost(budget), &RestoreOptions::new())?;
        Ok(plan.sites().iter().flat_map(|site| site.cells()).map(|(_, col)| col).collect())
    };
    assert_eq!(
        [opened(0.9)?, opened(1.0)?, opened(2.0)?, opened(1e300)?],
        [&[][..], &[1], &[7, 8], &[7, 8, 1]]
    );
    Ok(())
}

#[test]
fn restore_asks_only_for_the_costs_within_its_reach() -> Result<()> {
    let costs = |_, col| if col < 8 { 1.0 } else { f64::NAN };
    let regions = label("#.##.........#");
    assert_eq!(
        regions.restore(Budget::Cost(3.0), &RestoreOptions::new().start(0, 0).costs(costs))?.joined_cells(),
        3
    );
    assert!(matches!(
        regions.join(&JoinOptions::new().costs(costs)),
        Err(Error::BadCost { row: 0, col: 8, .. })
    ));
    Ok(())
}

#[test]
fn maps_with_nothing_to_join_have_empty_answers() -> Result<()> {
    for (map, group_count) in [("", 0), ("...", 0), ("###", 1), ("#x#", 2)] {
        let join = label(map).join(&JoinOptions::new())?;
        assert_eq!((join.sites().len(), join.group_count(), join.is_optimal()), (0, group_count, true));
        let plan = label(map).restore(Budget::Cost(5.0), &RestoreOptions::new())?;
        assert_eq!(
            (plan.sites().len(), plan.joined_area(), plan.is_optimal()),
            (0, plan.area_before(), true)
        );
    }
    Ok(())
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    let regions = label("#.x#");
    let plain = RestoreOptions::new;
    for (budget, options, cause) in [
        (Budget::Cost(-1.0), plain(), "0 or more"),
        (Budget::Cost(f64::NAN), plain(), "finite"),
        (Budget::Area(f64::INFINITY), plain(), "finite"),
        (Budget::Area(1.0), plain().costs(|_, _| 1.0), "cannot go with costs"),
        (Budget::Cost(1.0), plain().costs(|_, _| -1.0), "costs -1"),
        (Budget::Cost(1.0), plain().effort(0), "effort"),
        (Budget::Cost(1.0), plain().start(0, 1), "a gap cell"),
        (Budget::Cost(1.0), plain().start(0, 2), "a blocked cell"),
        (Budget::Cost(1.0), plain().start(usize::MAX, 0), "outside the map"),
    ] {
        let error = regions.restore(budget, &options).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(label("#..#").join(&JoinOptions::new().costs(|_, _| f64::MAX)), Err(Error::CostOverflow));
}

#[test]
fn join_refuses_too_many_gap_cells() -> Result<()> {
    let regions = Regions::label(Grid::new(10_001, 10_000)?, &LabelOptions::new())?;
    assert_eq!(regions.join(&JoinOptions::new()), Err(Error::TooManyCells));
    Ok(())
}

#[test]
fn threads_change_no_answer() -> Result<()> {
    let answers = |threads| -> Result<_> {
        let regions = noise(72, Control::new().threads(threads))?;
        Ok((regions.join(&JoinOptions::new())?, regions.restore(Budget::Cost(8.0), &RestoreOptions::new())?))
    };
    assert_eq!(answers(1)?, answers(3)?);
    Ok(())
}

#[test]
fn every_stage_can_be_cancelled() -> Result<()> {
    let reports_left = Arc::new(AtomicUsize::new(usize::MAX));
    let counter = reports_left.clone();
    let hook = move |_| {
        if counter.fetch_sub(1, Relaxed) == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let regions = noise(20, Control::new().threads(1).on_progress(hook))?;
    let join = || regions.join(&JoinOptions::new()).map(drop);
    let restore = || regions.restore(Budget::Cost(6.0), &RestoreOptions::new()).map(drop);
    regions.sizes()?;
    for ask in [&join as &dyn Fn() -> Result<()>, &restore] {
        reports_left.store(usize::MAX, Relaxed);
        ask()?;
        let report_count = usize::MAX - reports_left.load(Relaxed);
        for report in (0..report_count).rev().step_by(report_count / 20 + 1) {
            reports_left.store(report, Relaxed);
            assert_eq!(ask(), Err(Error::Cancelled));
        }
    }
    Ok(())
}
