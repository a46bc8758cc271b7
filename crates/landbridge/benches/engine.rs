//! The engine alone, on one thread: `cargo bench -p landbridge`. `bench/` measures it beside its peers.

#![allow(missing_docs)]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use landbridge::{BridgeOptions, Cell, Connectivity, Control, Grid, LabelOptions, Regions, Route};

const SIDE: usize = 2048;

/// Random squares of `grain` cells a side, half of them land.
fn noise(grain: usize) -> Vec<bool> {
    let mut rng = fastrand::Rng::with_seed(1);
    let squares: Vec<bool> = (0..SIDE * SIDE).map(|_| rng.bool()).collect();
    (0..SIDE * SIDE).map(|cell| squares[cell / SIDE / grain * SIDE + cell % SIDE / grain]).collect()
}

fn questions(criterion: &mut Criterion) {
    for (grain, connectivity) in
        [1, 16].into_iter().flat_map(|g| [(g, Connectivity::Four), (g, Connectivity::Eight)])
    {
        let (land, mut image) = (noise(grain), vec![0u32; SIDE * SIDE]);
        let options = LabelOptions::new().connectivity(connectivity).control(Control::new().threads(1));
        let label = || Regions::label(Grid::from_slice(SIDE, SIDE, &land, Cell::land_if)?, &options);

        let mut group =
            criterion.benchmark_group(format!("grain {grain}, connectivity {}", connectivity.neighbours()));
        group.throughput(Throughput::Elements(land.len() as u64)).sample_size(10);
        group.bench_function("labels", |b| b.iter(|| label().unwrap().fill_labels(0, &mut image).unwrap()));
        group.bench_function("breach", |b| b.iter(|| label().unwrap().fill_breach(0, &mut image).unwrap()));
        group.bench_function("plan", |b| b.iter(|| label().unwrap().plan(10).unwrap()));
        for route in [Route::Path, Route::Straight, Route::Euclidean, Route::Cost] {
            let bridges = BridgeOptions::new().route(route).costs(|row, col| ((row ^ col) % 7) as f64);
            group.bench_function(format!("{route:?} network"), |b| {
                b.iter(|| label().unwrap().network(&bridges).unwrap())
            });
        }
        group.finish();
    }
}

criterion_group!(benches, questions);
criterion_main!(benches);
