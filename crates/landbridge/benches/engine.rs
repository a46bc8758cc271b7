//! The engine alone, on one thread: `cargo bench -p landbridge`. `bench/` measures it beside its peers.

use std::hint::black_box;
use std::time::Instant;

use landbridge::{BridgeOptions, Cell, Connectivity, Control, Grid, LabelOptions, Regions, Route};

const SIDE: usize = 2048;

/// Random squares of `grain` cells a side, half of them land.
fn noise(grain: usize) -> Vec<bool> {
    let mut rng = fastrand::Rng::with_seed(1);
    let squares: Vec<bool> = (0..SIDE * SIDE).map(|_| rng.bool()).collect();
    (0..SIDE * SIDE).map(|cell| squares[cell / SIDE / grain * SIDE + cell % SIDE / grain]).collect()
}

/// Prints the least time of ten runs.
fn time<T>(name: &str, mut work: impl FnMut() -> T) {
    let run = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    println!("  {name:20} {:8.1?}", (0..10).map(run).min().unwrap_or_default());
}

fn main() {
    for (grain, connectivity) in
        [1, 16].into_iter().flat_map(|g| [(g, Connectivity::Four), (g, Connectivity::Eight)])
    {
        let (land, mut image) = (noise(grain), vec![0u32; SIDE * SIDE]);
        let options = LabelOptions::new().connectivity(connectivity).control(Control::new().threads(1));
        let label = || Regions::label(Grid::from_slice(SIDE, SIDE, &land, Cell::land_if)?, &options);

        println!("grain {grain}, connectivity {}", connectivity.neighbours());
        time("labels", || label().unwrap().fill_labels(0, &mut image).unwrap());
        time("breach", || label().unwrap().fill_breach(0, &mut image).unwrap());
        time("plan", || label().unwrap().plan(10).unwrap());
        for route in [Route::Path, Route::Straight, Route::Euclidean, Route::Cost] {
            let bridges = BridgeOptions::new().route(route).costs(|row, col| ((row ^ col) % 7) as f64);
            time(&format!("{route:?} network"), || label().unwrap().network(&bridges).unwrap());
        }
    }
}
