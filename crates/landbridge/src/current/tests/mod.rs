//! Current against a slow solver, and against circuits that can be solved by hand.

mod slow;

use std::ops::ControlFlow;

use fastrand::Rng;

use crate::{
    Average, BridgeOptions, Cell, Connectivity, Control, Error, Flow, FlowOptions, Geometry, Grid,
    LabelOptions, MovingWindow, Regions, Route,
};
use landbridge_support::simd::Isa;
use slow::Map;

/// Costs of up to a millionfold contrast, of which up to almost half are blocked.
fn random_map(rng: &mut Rng, rows: usize, cols: usize) -> Map {
    let (blocked, scale) = (rng.choice([0.0, 0.1, 0.45]).unwrap(), rng.choice([1.0, 1e-9, 1e12]).unwrap());
    let costs = rng.choice([&[1.0][..], &[1.0, 2.5, 40.0], &[1.0, 1e6], &[1.0, 1e2, 1e4, 1e6]]).unwrap();
    let mut cost = |_| if rng.f64() < blocked { f64::INFINITY } else { scale * rng.choice(costs).unwrap() };
    Map {
        rows,
        cols,
        costs: (0..rows * cols).map(&mut cost).collect(),
        diagonals: rng.bool(),
        squeeze: rng.bool(),
        average: rng.choice([Average::Resistance, Average::Conductance]).unwrap(),
        aspect: rng.choice([1.0, 1.0, 1.5]).unwrap(),
    }
}

fn random_land(rng: &mut Rng, map: &Map, share: f64) -> Vec<Cell> {
    map.costs
        .iter()
        .map(|cost| if cost.is_finite() { Cell::land_if(rng.f64() < share) } else { Cell::Blocked })
        .collect()
}

fn regions(map: &Map, cells: &[Cell], control: Control) -> Regions {
    let options = LabelOptions::new()
        .connectivity(Connectivity::Eight)
        .geometry(Geometry::rectangular(1.0, map.aspect).unwrap());
    Regions::label(
        Grid::from_slice(map.rows, map.cols, cells, |cell| cell).unwrap(),
        &options.control(control),
    )
    .unwrap()
}

fn options(map: &Map) -> FlowOptions {
    let (costs, cols) = (map.costs.clone(), map.cols);
    let moves = if map.diagonals { Connectivity::Eight } else { Connectivity::Four };
    FlowOptions::new()
        .costs(move |row, col| costs[row * cols + col])
        .moves(moves)
        .squeeze(map.squeeze)
        .average(map.average)
}

/// Forced bands also make every window use multigrid.
fn banded(rows: Option<usize>) -> Control {
    let mut control = Control::new().threads(1);
    control.forced_strip_rows = rows;
    control
}

fn assert_currents(map: &Map, found: &[f32], right: &[f64]) {
    let mean = right.iter().sum::<f64>() / right.len() as f64;
    for ((&found, &right), cost) in found.iter().zip(right).zip(&map.costs) {
        let is_right = if cost.is_finite() {
            (f64::from(found) - right).abs() <= 1e-5 * (right + mean)
        } else {
            found.is_nan()
        };
        assert!(is_right, "{found} for {right} on {map:?}");
    }
}

fn flow_on(drawing: &str, options: &FlowOptions) -> Result<Flow, Error> {
    Regions::label(drawing.parse()?, &LabelOptions::new())?.flow(options)
}

#[test]
fn current_between_regions_is_that_of_a_solve_for_each_pair() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let (rows, cols) = (rng.usize(1..13), rng.usize(1..13));
        let (map, share) = (random_map(&mut rng, rows, cols), rng.choice([0.02, 0.05, 0.2]).unwrap());
        let cells = random_land(&mut rng, &map, share);
        let regions = regions(&map, &cells, banded(rng.choice([None, Some(1), Some(3)]).unwrap()));
        let mut labels = vec![0; cells.len()];
        regions.fill_labels(0, &mut labels).unwrap();

        let (flow, (pairs, currents)) = (regions.flow(&options(&map)).unwrap(), map.between_regions(&labels));
        assert_eq!(flow.pairs.len(), pairs.len(), "{map:?}");
        for (found, (from, to, resistance)) in flow.pairs.iter().zip(pairs) {
            assert_eq!((found.from, found.to), (from, to));
            assert_eq!(flow.groups[from as usize - 1], flow.groups[to as usize - 1]);
            assert!(
                (found.resistance / resistance - 1.0).abs() < 1e-6,
                "{found:?} for {resistance} on {map:?}"
            );
        }
        assert_currents(&map, &flow.currents, &currents);
    }
}

#[test]
fn current_everywhere_is_that_of_a_dense_solve_for_each_window() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..30 {
        let (rows, cols, radius, stride) =
            (rng.usize(3..11), rng.usize(3..11), rng.usize(3..7), rng.choice([1, 3]).unwrap());
        let map = random_map(&mut rng, rows, cols);
        let cells = random_land(&mut rng, &map, 0.0);
        let sources: Vec<_> = cells.iter().map(|_| rng.choice([0.0, 0.0, 1.0, 0.3]).unwrap()).collect();
        let right = map.everywhere(&sources, radius, stride);
        let window = MovingWindow::new(radius as f64)
            .stride(stride)
            .sources(move |row, col| sources[row * cols + col]);
        for bands in [None, Some(4)] {
            let flow = regions(&map, &cells, banded(bands)).flow(&options(&map).everywhere(window.clone()));
            assert_currents(&map, &flow.unwrap().currents, &right);
        }
    }
}

#[test]
fn current_joins_the_regions_that_ways_over_the_ground_do() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..60 {
        let map = Map { diagonals: true, ..random_map(&mut rng, 9, 9) };
        let regions = regions(&map, &random_land(&mut rng, &map, 0.06), banded(None));
        let ground = BridgeOptions::new().route(Route::Ground).squeeze(map.squeeze);
        let groups = regions.flow(&options(&map)).unwrap().groups;
        assert_eq!(groups.into_iter().max().unwrap_or(0), regions.network(&ground).unwrap().group_count());
    }
}

#[test]
fn threads_and_instruction_sets_change_no_bit() {
    let mut rng = Rng::with_seed(3);
    let map = Map { diagonals: true, ..random_map(&mut rng, 40, 30) };
    let cells = random_land(&mut rng, &map, 0.008);
    let window = MovingWindow::new(6.0).stride(5).sources(|_, _| 1.0);
    for (options, bands) in [(options(&map), Some(6)), (options(&map).everywhere(window), None)] {
        let [first, second] = [(1, Isa::Portable), (3, Isa::default())].map(|(threads, isa)| {
            let mut control = banded(bands).threads(threads);
            control.isa = isa;
            regions(&map, &cells, control).flow(&options).unwrap()
        });
        assert!(first.currents.iter().any(|&amps| amps > 0.0));
        assert_eq!(format!("{first:?}"), format!("{second:?}"));
    }
}

#[test]
fn land_without_a_cost_has_the_least() {
    let costs = FlowOptions::new().costs(|_, col| [f64::NAN, 2.0, 6.0, f64::INFINITY][col]);
    assert!((flow_on("#..#", &costs).unwrap().pairs[0].resistance - 10.0).abs() < 1e-5);
}

#[test]
fn even_ground_on_the_globe_has_the_resistance_of_its_shape() {
    let globe = LabelOptions::new().geometry(Geometry::lon_lat(6371000.0, 0.0, 60.015, 0.01, -0.01).unwrap());
    let resistance = |drawing: &str| {
        Regions::label(drawing.parse().unwrap(), &globe).unwrap().flow(&FlowOptions::new()).unwrap().pairs[0]
            .resistance
    };
    assert!((resistance("#.#\n#.#\n#.#") - 2.0 / 3.0 / 2.0).abs() < 1e-3);
    assert!((resistance("###\n...\n###") - 2.0 / 3.0 * 2.0).abs() < 1e-3);
}

#[test]
fn costs_that_cannot_be_solved_are_errors() {
    let barrier = |cost: f64| {
        flow_on("#.....#", &FlowOptions::new().costs(move |_, col| if col % 3 == 1 { cost } else { 1.0 }))
    };
    assert_eq!(barrier(0.0), Err(Error::NoResistance { row: 0, col: 1 }));
    assert!(matches!(barrier(-1.0), Err(Error::BadCost { row: 0, col: 1, .. })));
    assert_eq!(barrier(1e20), Err(Error::NotConverged));
    assert_eq!(barrier(1e38), Err(Error::NotConverged));
}

#[test]
fn windows_that_make_no_sense_are_refused() {
    let disc = MovingWindow::new;
    let windows = [
        disc(f64::NAN),
        disc(0.5),
        disc(1e9).stride(1),
        disc(2.0).stride(2),
        disc(1.0).stride(3),
        disc(9.0).stride(5),
        disc(2.0).sources(|_, _| -1.0),
    ];
    for window in windows {
        let result = flow_on("#..\n...\n..#", &FlowOptions::new().everywhere(window.clone()));
        assert!(matches!(result, Err(Error::InvalidArgument(_))), "{window:?}");
    }
}

#[test]
fn solving_can_be_cancelled() {
    let stop = |stage: &str| {
        if stage == "solving the circuit" { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options =
        LabelOptions::new().control(Control::new().on_progress(move |progress| stop(progress.stage)));
    let regions = Regions::label("#..#".parse().unwrap(), &options).unwrap();
    assert_eq!(regions.flow(&FlowOptions::new()), Err(Error::Cancelled));
}
