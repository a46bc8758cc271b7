//! Burning against its definition, cell by cell, and the parts of the readers that other programs' files do not
//! reach. `tests/test_shapes.py` compares with GDAL.

use landbridge::Control;
use serde_json::{Value as Json, json};

use crate::error::Result;
use crate::geo::Georeference;
use crate::raster::window::Window;
use crate::vector::cover::Cover;
use crate::vector::extent::Point;
use crate::vector::field::Value;
use crate::vector::geometry::edges;
use crate::vector::shapes::Shapes;
use crate::vector::source::ShapeSource;

fn shapes(json: Json) -> Result<Shapes> {
    Shapes::open(
        &ShapeSource::GeoJson { name: "shapes".into(), text: json.to_string(), crs: None },
        &Control::new(),
    )
}

/// On a map with no place, where x is the column and y the row.
fn cover(geometries: &[Json], shape: (usize, usize)) -> Result<Cover> {
    let features = geometries.iter().map(|geometry| json!({"type": "Feature", "geometry": geometry}));
    let shapes = shapes(json!({"type": "FeatureCollection", "features": features.collect::<Vec<_>>()}))?;
    Cover::of_shapes(&shapes, &Georeference::default(), shape, &Control::default(), &drop)
}

fn features_in(cover: &Cover, window: &Window) -> Vec<Option<u32>> {
    let mut cells = vec![None; window.len()];
    cover.runs_in(window).for_each(|(run, feature)| cells[run].fill(Some(feature)));
    cells
}

fn drawing(geometries: &[Json], (rows, cols): (usize, usize)) -> String {
    let cells =
        features_in(&cover(geometries, (rows, cols)).unwrap(), &Window { rows: 0..rows, cols: 0..cols });
    let symbol = |cell: &Option<u32>| cell.map_or('.', |feature| char::from(b'a' + feature as u8));
    cells.chunks(cols).map(|row| row.iter().map(symbol).collect::<String>()).collect::<Vec<_>>().join(" ")
}

fn random_path(rng: &mut fastrand::Rng, size: usize) -> Vec<Point> {
    (0..rng.usize(3..9)).map(|_| [(); 2].map(|()| (1.4 * rng.f64() - 0.2) * size as f64)).collect()
}

fn is_inside(rings: &[Vec<Point>], [x, y]: Point) -> bool {
    let is_to_the_right = |[a, b]: &[Point; 2]| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
    };
    rings.iter().flat_map(|ring| edges(ring, true)).filter(is_to_the_right).count() % 2 == 1
}

/// Whether some share of the way along an edge is within the cell on both axes at once.
fn passes_through([from, to]: [Point; 2], corner: Point) -> bool {
    let mut shares = [0.0_f64, 1.0];
    for axis in 0..2 {
        let [a, b] = [0.0, 1.0].map(|side| (corner[axis] + side - from[axis]) / (to[axis] - from[axis]));
        shares = [shares[0].max(a.min(b)), shares[1].min(a.max(b))];
    }
    shares[0] <= shares[1]
}

#[test]
fn a_line_through_corners_is_joined_side_to_side() {
    let line = json!({"type": "LineString", "coordinates": [[0, 0], [3, 3]]});
    assert_eq!(drawing(&[line], (4, 4)), "aa.. .aa. ..aa ...a");
}

#[test]
fn later_features_lie_over_earlier_ones_and_show_through_their_holes() {
    let square = |low: u8, high: u8| json!([[low, low], [high, low], [high, high], [low, high]]);
    let geometries = [
        json!({"type": "Polygon", "coordinates": [square(0, 3)]}),
        Json::Null,
        json!({"type": "Polygon", "coordinates": [square(1, 4), square(2, 3)]}),
        json!({"type": "MultiPoint", "coordinates": [[4.9, 0.1, 7.0], [9, 9]]}),
    ];
    assert_eq!(drawing(&geometries, (4, 5)), "aaa.d accc. acac. .ccc.");
}

#[test]
fn any_window_holds_the_cells_that_the_definition_gives() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let size = rng.usize(1..150);
        let features: Vec<(bool, Vec<_>)> = (0..rng.usize(1..6))
            .map(|_| (rng.bool(), (0..rng.usize(1..3)).map(|_| random_path(&mut rng, size)).collect()))
            .collect();
        let geometries = features.iter().map(|(is_polygon, paths)| {
            json!({"type": if *is_polygon { "Polygon" } else { "MultiLineString" }, "coordinates": paths})
        });
        let cover = cover(&geometries.collect::<Vec<_>>(), (size, size));
        let [rows, cols] = [(); 2].map(|()| rng.usize(0..=size / 2)..rng.usize(size / 2..size) + 1);
        let uppermost = |row: usize, col: usize| {
            let corner = [col as f64, row as f64];
            let holds = |(is_polygon, paths): &(bool, Vec<Vec<Point>>)| match is_polygon {
                true => is_inside(paths, corner.map(|side| side + 0.5)),
                false => {
                    paths.iter().flat_map(|path| edges(path, false)).any(|edge| passes_through(edge, corner))
                }
            };
            features.iter().rposition(holds).map(|feature| feature as u32)
        };
        let expected: Vec<_> =
            rows.clone().flat_map(|row| cols.clone().map(move |col| uppermost(row, col))).collect();
        match cover {
            Ok(cover) => assert_eq!(features_in(&cover, &Window { rows, cols }), expected),
            Err(_) => assert!(expected.iter().all(Option::is_none)),
        }
    }
}

#[test]
fn a_cover_can_be_counted_from_its_own_bounds() {
    let triangle = json!({"type": "Polygon", "coordinates": [[[2, 1], [5.2, 1], [2, 4.2]]]});
    let cover = cover(&[triangle], (9, 9)).unwrap();
    let bounds = cover.bounds().unwrap();
    assert_eq!((&bounds.rows, &bounds.cols), (&(1..4), &(2..5)));
    let outside = cover.crop(&bounds).unwrap().outside(&Window { rows: 0..3, cols: 0..3 }).unwrap();
    assert_eq!(outside, [false, false, false, false, false, true, false, true, true]);
}

#[test]
fn shapes_that_miss_the_map_give_both_extents() {
    let line = json!({"type": "LineString", "coordinates": [[-9, 5], [5, -9.25]]});
    let error = cover(&[line], (3, 4)).unwrap_err().to_string();
    assert_eq!(error, "shapes: it misses the map, which covers 0,0,4,3. It covers -9,-9.25,5,5");
}

#[test]
fn features_need_not_share_their_properties() {
    let features = json!([
        {"type": "Feature", "id": 7, "geometry": null, "properties": {"Näme": "x"}},
        {"type": "Feature", "geometry": null, "properties": {"size": 2.5}},
    ]);
    let shapes =
        shapes(json!({"bbox": [0, 0, 1, 1], "type": "FeatureCollection", "features": features})).unwrap();
    let values = |name| shapes.field(name, &drop).map(|field| field.values.clone());
    assert_eq!(values("NÄME").unwrap(), [Value::Text("x".into()), Value::Null]);
    assert_eq!(values("id").unwrap(), [Value::Int(7), Value::Null]);
    assert_eq!(values("size").unwrap(), [Value::Null, Value::Float(2.5)]);
    assert_eq!(
        values("area").unwrap_err().to_string(),
        "shapes: it has no field 'area'. It has 'Näme', 'id', 'size'"
    );
}

fn rectangle([left, top, right, bottom]: [f64; 4]) -> Json {
    json!({"type": "Polygon", "coordinates": [[[left, top], [right, top], [right, bottom], [left, bottom]]]})
}

#[test]
fn a_barrier_holds_the_cells_whose_insides_it_overlaps() {
    let barrier = |polygon: Json, size: usize| {
        let (shapes, place) = (shapes(polygon).unwrap(), Georeference::default());
        let cover = Cover::of_barriers(&shapes, &place, (size, size), &Control::new(), &drop);
        cover.map(|cover| features_in(&cover, &Window { rows: 0..size, cols: 0..size }))
    };
    let count = |corners| barrier(rectangle(corners), 4).unwrap().iter().flatten().count();
    assert_eq!([[1.0, 1.0, 3.0, 2.0], [1.1, 0.0, 1.2, 4.0], [0.9, 0.9, 1.1, 1.1]].map(count), [2, 4, 4]);

    let mut rng = fastrand::Rng::with_seed(21);
    for _ in 0..200 {
        let rings = [random_path(&mut rng, 12)];
        let Ok(cells) = barrier(json!({"type": "Polygon", "coordinates": rings}), 12) else { continue };
        for (index, cell) in cells.into_iter().enumerate() {
            let [x, y] = [index % 12, index / 12].map(|at| at as f64);
            let is_crossed = edges(&rings[0], true).any(|edge| passes_through(edge, [x, y]));
            assert_eq!(cell.is_some(), is_crossed || is_inside(&rings, [x + 0.5, y + 0.5]), "{rings:?}");
        }
    }
}

#[test]
fn the_smaller_region_lies_on_top_and_each_loss_has_its_cause() {
    let boxes = [[1., 0., 2., 1.], [0., 0., 3., 1.], [3., 0., 7., 1.], [5., 0., 9., 1.], [0., 1., 0.25, 2.]];
    let features = boxes.map(|corners| json!({"type": "Feature", "geometry": rectangle(corners)}));
    let shapes = shapes(json!({"type": "FeatureCollection", "features": features})).unwrap();
    let map = (&Georeference::default(), (2, 8));
    let cells =
        crate::vector::regions::RegionCells::new(&shapes, &[7, 1, 2, 3, 4], map, &Control::new(), &drop)
            .unwrap();
    assert_eq!(
        features_in(&cells.cover, &Window { rows: 0..1, cols: 0..8 }),
        [1, 0, 1, 2, 2, 3, 3, 3].map(Some)
    );
    assert_eq!([cells.overlapped, cells.beyond_edge, cells.too_small], [[3.0, 0.0], [1.0, 0.0], [0.0, 0.25]]);
}
