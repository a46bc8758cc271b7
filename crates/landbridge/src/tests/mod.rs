//! The engine against a slow solver written from the definitions.

mod arguments;
mod by_class;
mod classes;
mod compare;
mod control;
mod corridors;
mod editing;
mod flood;
mod given;
mod lines;
mod links;
mod moves;
mod outlines;
mod prioritize;
mod rank;
mod seam;
mod slow;

use fastrand::Rng;

use crate::grid::cell::Cell;
use crate::grid::geometry::Geometry;
use compare::Case;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::control::Control;
use landbridge_support::simd::Isa;
use slow::Map;

const CONNECTIVITIES: [Connectivity; 2] = [Connectivity::Four, Connectivity::Eight];

/// Every instruction set, with seams at every row, at odd places and nowhere, on one thread and several.
fn controls() -> Vec<Control> {
    let mut controls = Vec::new();
    for isa in [Isa::default(), Isa::Portable] {
        for (strip_rows, threads) in [(None, 1), (Some(1), 1), (Some(2), 2), (Some(3), 3), (Some(7), 2)] {
            let mut control = Control::new().threads(threads);
            (control.isa, control.forced_strip_rows) = (isa, strip_rows);
            controls.push(control);
        }
    }
    controls
}

fn every_grid(side: usize, kinds: &[Cell], connectivity: Connectivity) {
    let controls: Vec<_> = controls().into_iter().map(|control| control.threads(1)).collect();
    for (rows, cols) in (1..=side).flat_map(|rows| (1..=side).map(move |cols| (rows, cols))) {
        for number in 0..kinds.len().pow((rows * cols) as u32) {
            let cells =
                (0..rows * cols).map(|cell| kinds[number / kinds.len().pow(cell as u32) % kinds.len()]);
            let map = Map { rows, cols, cells: cells.collect(), connectivity };
            Case::plain(map).check_all(&controls[number % controls.len()..][..1]);
        }
    }
}

#[test]
fn every_grid_up_to_4_by_4_with_connectivity_4() {
    every_grid(4, &[Cell::Gap, Cell::Land], Connectivity::Four);
}

#[test]
fn every_grid_up_to_4_by_4_with_connectivity_8() {
    every_grid(4, &[Cell::Gap, Cell::Land], Connectivity::Eight);
}

#[test]
fn every_grid_up_to_3_by_3_with_blocked_cells() {
    for connectivity in CONNECTIVITIES {
        every_grid(3, &[Cell::Gap, Cell::Land, Cell::Blocked], connectivity);
    }
}

/// Noise, or noise smeared into blobs, from no land to all land.
fn random_map(rng: &mut Rng, rows: usize, cols: usize) -> Map {
    let land = rng.choice([0.0, 0.01, 0.03, 0.1, 0.3, 0.5, 0.6, 0.9, 1.0]).unwrap();
    let blocked = rng.choice([0.0, 0.0, 0.1, 0.4]).unwrap();
    let smear = rng.choice([0.0, 0.0, 0.8]).unwrap();
    let mut cells = Vec::new();
    for index in 0..rows * cols {
        let cell = if index > cols && rng.f64() < smear {
            cells[index - rng.choice([1, cols]).unwrap()]
        } else if rng.f64() < blocked {
            Cell::Blocked
        } else {
            Cell::land_if(rng.f64() < land)
        };
        cells.push(cell);
    }
    Map { rows, cols, cells, connectivity: rng.choice(CONNECTIVITIES).unwrap() }
}

fn random_case(rng: &mut Rng, rows: usize, cols: usize) -> Case {
    let geometries = [
        Geometry::default(),
        Geometry::rectangular(10.0, 40.0).unwrap(),
        Geometry::affine([8.0, 6.0], [3.0, -4.0]).unwrap(),
        Geometry::lon_lat(6378137.0, 1.0 / 298.257223563, 61.0, 0.01, -0.01).unwrap(),
        Geometry::lon_lat(6371000.0, 0.0, -83.0, 360.0 / (cols + 1) as f64, 160.0 / rows.max(1) as f64)
            .unwrap(),
    ];
    Case {
        geometry: rng.choice(geometries).unwrap(),
        costs: (0..rows * cols)
            .map(|_| rng.choice([0.0, 0.0, 1.0, 1.0, 2.5, 7.0, 7.0, f64::INFINITY]).unwrap())
            .collect(),
        moves: rng.choice(CONNECTIVITIES).unwrap(),
        squeeze: rng.u8(..4) == 0,
        min_cells: rng.choice([0, 0, 2, 5]).unwrap(),
        min_length: rng.u64(0..5),
        max_cells: rng.choice([None, None, Some(0), Some(1), Some(2), Some(3), Some(6)]).unwrap(),
        map: random_map(rng, rows, cols),
    }
}

#[test]
fn maps_around_word_boundaries() {
    let mut rng = Rng::with_seed(2146);
    for cols in [0, 1, 2, 7, 8, 9, 62, 63, 64, 65, 66, 127, 128, 129, 200] {
        for rows in [0, 1, 1, 2, 3, 4, 5, 8] {
            random_case(&mut rng, rows, cols).check_all(&controls());
        }
    }
}

#[test]
fn square_and_tall_maps() {
    let mut rng = Rng::with_seed(17472);
    for round in 0..400 {
        let (rows, cols) =
            if round % 8 == 0 { (70, rng.usize(1..4)) } else { (rng.usize(5..24), rng.usize(5..24)) };
        let controls = controls();
        random_case(&mut rng, rows, cols).check_all(&[controls[0].clone(), rng.choice(controls).unwrap()]);
    }
}

#[test]
fn labels_and_breaches_of_larger_maps() {
    let mut rng = Rng::with_seed(16946);
    for _ in 0..60 {
        let (rows, cols) = (rng.usize(20..60), rng.usize(120..270));
        random_case(&mut rng, rows, cols).check_images(&controls());
    }
}

/// Lanes with so many runs are numbered by kinds, and rows so wide are painted two at a time.
#[test]
fn labels_and_breaches_of_wide_noise() {
    let mut rng = Rng::with_seed(256);
    for land in [10, 30, 45, 60, 75] {
        for (connectivity, cols) in CONNECTIVITIES.into_iter().flat_map(|c| [(c, 256), (c, 321), (c, 703)]) {
            let rows = rng.usize(9..16);
            let cells = (0..rows * cols).map(|_| Cell::land_if(rng.u8(..100) < land)).collect();
            Case::plain(Map { rows, cols, cells, connectivity }).check_images(&controls());
        }
    }
}

/// Here most words touch one region, and a second may lie just over a word's edge.
#[test]
fn breaches_of_a_few_cells_at_word_boundaries() {
    let mut rng = Rng::with_seed(64);
    for _ in 0..2000 {
        let (rows, cols, mut cells) = (4, 130, vec![Cell::Gap; 4 * 130]);
        for _ in 0..rng.usize(1..6) {
            cells[rng.usize(..rows) * cols + rng.choice([0, 61, 62, 63, 64, 65, 66, 127, 128]).unwrap()] =
                Cell::Land;
        }
        let map = Map { rows, cols, cells, connectivity: rng.choice(CONNECTIVITIES).unwrap() };
        Case::plain(map).check_images(&[Control::new()]);
    }
}

/// Large enough for the real strips and threads, with more regions than one task numbers or adds up.
#[test]
fn labels_and_breaches_of_millions_of_cells() {
    let mut rng = Rng::with_seed(8);
    let (rows, cols) = (1100, 2003);
    let cells =
        (0..rows * cols).map(|cell| Cell::land_if(rng.u8(..100) < if cell % 2 == 0 { 70 } else { 8 }));
    let map = Map { rows, cols, cells: cells.collect(), connectivity: Connectivity::Four };
    Case::plain(map).check_images(&[Control::new().threads(3)]);
}

/// Sparse maps have long, bent bridges, which the sweep and the flood must measure alike.
#[test]
fn the_sweep_and_the_flood_agree_on_large_maps() {
    use crate::{BridgeOptions, Grid, LabelOptions, Regions};
    let mut rng = Rng::with_seed(4);
    for _ in 0..60 {
        let (rows, cols) = (rng.usize(100..300), rng.usize(100..300));
        let mut cells = random_map(&mut rng, rows, cols).cells;
        cells.iter_mut().for_each(|cell| *cell = Cell::land_if(*cell == Cell::Land));
        let open = Grid::from_slice(rows, cols, &cells, |cell| cell).unwrap();
        cells.extend(vec![Cell::Blocked; cols]);
        let fenced = Grid::from_slice(rows + 1, cols, &cells, |cell| cell).unwrap();
        let [open, fenced] = [open, fenced].map(|grid| {
            let network =
                Regions::label(grid, &LabelOptions::new()).unwrap().network(&BridgeOptions::new()).unwrap();
            network.bridges().iter().map(|bridge| bridge.length()).collect::<Vec<_>>()
        });
        assert_eq!(open, fenced);
    }
}

#[test]
fn regions_by_class() {
    let mut rng = Rng::with_seed(41);
    for _ in 0..300 {
        let (rows, cols) =
            if rng.bool() { (rng.usize(0..12), rng.usize(0..12)) } else { (3, rng.usize(60..70)) };
        let kinds = rng.u64(1..5);
        let classes: Vec<u64> = (0..rows * cols).map(|_| rng.u64(..kinds)).collect();
        random_case(&mut rng, rows, cols).check_classes(&classes);
    }
}
