//! Maps that go right round the globe, against labels that are joined across the seam cell by cell.

use fastrand::Rng;

use crate::tests::given::given;
use crate::tests::random_map;
use crate::tests::slow::{self, Map};
use crate::{
    BridgeOptions, Cell, ClassRegions, Connectivity, Geometry, Grid, JoinOptions, LabelOptions, Regions,
    Route,
};

fn world(rows: usize, cols: usize) -> LabelOptions {
    let geometry = Geometry::lon_lat(6371000.0, 0.0, 80.0, 360.0 / cols as f64, -160.0 / rows as f64);
    LabelOptions::new().geometry(geometry.unwrap())
}

pub(super) fn joined_labels(map: &Map, classes: &[u64]) -> Vec<u32> {
    let mut labels = map.labels_by_class(classes);
    let reach = usize::from(map.connectivity == Connectivity::Eight);
    for (row, other) in (0..map.rows).flat_map(|row| (0..map.rows).map(move |other| (row, other))) {
        let cells = [map.index((row, 0)), map.index((other, map.cols - 1))];
        let [a, b] = cells.map(|cell| labels[cell]);
        if row.abs_diff(other) <= reach && a.min(b) != 0 && a != b && classes[cells[0]] == classes[cells[1]] {
            let close_up =
                |label: u32| if label == a.max(b) { a.min(b) } else { label - u32::from(label > a.max(b)) };
            labels = labels.into_iter().map(close_up).collect();
        }
    }
    labels
}

#[test]
fn land_that_meets_across_the_seam_is_one_region_for_every_question() {
    let mut rng = Rng::with_seed(180);
    for _ in 0..300 {
        let (rows, cols) = (rng.usize(1..9), rng.choice([1, 2, 3, 5, 9, 12, 64, 65, 130]).unwrap());
        let map = random_map(&mut rng, rows, cols);
        let grid = || Grid::from_slice(rows, cols, &map.cells, |cell| cell).unwrap();
        let options = world(rows, cols).connectivity(map.connectivity);
        let mut labels = vec![0; rows * cols];

        let classes: Vec<_> = labels.iter().map(|_| rng.u64(0..2)).collect();
        let patches = ClassRegions::label(grid(), |row, col| classes[row * cols + col], &options).unwrap();
        patches.fill_labels(0, &mut labels).unwrap();
        assert_eq!(labels, joined_labels(&map, &classes), "{map:?}");
        assert!(
            labels
                .iter()
                .zip(&classes)
                .all(|(&n, &class)| n == 0 || patches.classes()[n as usize - 1] == class)
        );

        let found = Regions::label(grid(), &options).unwrap();
        found.fill_labels(0, &mut labels).unwrap();
        assert_eq!(labels, joined_labels(&map, &vec![0; rows * cols]), "{map:?}");
        assert_eq!(found.sizes().unwrap(), slow::sizes(&labels));

        let same_given = given(grid(), &labels, 3, &options).unwrap();
        for route in [Route::Path, Route::Euclidean, Route::Edge] {
            let [a, b] = [&found, &same_given].map(|regions| {
                regions.network(&BridgeOptions::new().route(route)).unwrap().bridges().total_length()
            });
            assert!((a - b).abs() <= 1e-9 * b, "{route:?} {map:?}");
        }
        if rows * cols < 50 && !map.cells.contains(&Cell::Blocked) {
            let [a, b] =
                [&found, &same_given].map(|regions| regions.join(&JoinOptions::new()).unwrap().cost());
            assert_eq!(a, b, "{map:?}");
        }
    }
}

#[test]
fn a_region_across_the_seam_is_measured_as_if_the_seam_were_elsewhere() {
    let table = |drawing: &str| {
        Regions::label(drawing.parse().unwrap(), &world(2, 8).min_cells(4)).unwrap().table().unwrap()
    };
    let ([across], [whole]) = (&table("##.....# #.......")[..], &table("..###... ...#....")[..]) else {
        panic!("each map has one region")
    };
    assert!((across.perimeter() / whole.perimeter() - 1.0).abs() < 1e-12);
    assert_eq!((across.centroid(), whole.centroid()), ((0.25, 0.0), (0.25, 3.0)));
}
