//! The `Euclidean` and `Edge` routes against measuring every pair of land cells.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::tests::compare::close;
use crate::tests::controls;
use crate::tests::links::{Sample, label};
use crate::tests::seam::joined_labels;
use crate::tests::slow::{self, Distances, Position};
use crate::{
    Bridge, BridgeOptions, Cell, Connectivity, Control, Geometry, Grid, LabelOptions, Regions, Route,
};

const ROUTES: [Route; 2] = [Route::Euclidean, Route::Edge];
const RADIUS: f64 = 6371000.0;

/// Where cells lie, stated apart from [`Geometry`].
#[derive(Clone, Copy, Debug)]
enum Ground {
    Plane { width: f64, height: f64 },
    Sphere { first_edge: f64, width: f64, height: f64 },
}

impl Ground {
    fn random(rng: &mut Rng, rows: usize, cols: usize) -> Self {
        let (rows, cols) = (rows.max(1) as f64, cols.max(1) as f64);
        let grounds = [
            Self::Plane { width: 1.0, height: 1.0 },
            Self::Plane { width: 30.0, height: 30.0 },
            Self::Plane { width: 10.0, height: 40.0 },
            Self::Plane { width: 1000.0, height: 0.5 },
            Self::Sphere { first_edge: 61.0, width: 0.01, height: -0.01 },
            Self::Sphere { first_edge: 90.0, width: 360.0 / cols, height: -180.0 / rows },
            Self::Sphere { first_edge: -83.0, width: 350.0 / cols, height: 120.0 / rows },
        ];
        rng.choice(grounds).unwrap()
    }

    fn geometry(self) -> Geometry {
        match self {
            Self::Plane { width, height } => Geometry::rectangular(width, height),
            Self::Sphere { first_edge, width, height } => {
                Geometry::lon_lat(RADIUS, 0.0, first_edge, width, height)
            }
        }
        .unwrap()
    }

    /// The point so many rows and columns from the map's first corner.
    fn point(self, row: f64, col: f64) -> [f64; 3] {
        match self {
            Self::Plane { width, height } => [col * width, row * height, 0.0],
            Self::Sphere { first_edge, width, height } => {
                let (lat, lon) = ((first_edge + row * height).to_radians(), (col * width).to_radians());
                [lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin()].map(|unit| RADIUS * unit)
            }
        }
    }

    fn points_of(self, (row, col): Position, route: Route) -> Vec<[f64; 3]> {
        let offsets: &[_] = if route == Route::Edge {
            &[(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)]
        } else {
            &[(0.5, 0.5)]
        };
        offsets.iter().map(|(down, across)| self.point(row as f64 + down, col as f64 + across)).collect()
    }

    /// The least distance on the ground between two sets of points.
    fn distance(self, a: &[[f64; 3]], b: &[[f64; 3]]) -> f64 {
        let squared =
            |a: &[f64; 3], b: &[f64; 3]| (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>();
        let all = a.iter().flat_map(|a| b.iter().map(move |b| squared(a, b)));
        let chord = all.fold(f64::INFINITY, f64::min).sqrt();
        match self {
            Self::Plane { .. } => chord,
            Self::Sphere { .. } => 2.0 * RADIUS * (chord / 2.0 / RADIUS).min(1.0).asin(),
        }
    }

    /// The arc of a chord that is nearly a diameter has few good digits.
    fn agree(self, a: f64, b: f64) -> bool {
        close(a, b) || matches!(self, Self::Sphere { .. }) && (a - b).abs() < 1e-6 + 1e-7 * a
    }
}

#[derive(Debug)]
struct Question {
    sample: Sample,
    ground: Ground,
    route: Route,
    max_length: Option<f64>,
}

impl Question {
    fn random(rng: &mut Rng, rows: usize, cols: usize, most_land: usize) -> Self {
        let mut sample = Sample::new(rng, rows, cols);
        while sample.labels.iter().filter(|&&label| label != 0).count() > most_land {
            sample = Sample::new(rng, rows, cols);
        }
        let ground = Ground::random(rng, rows, cols);
        sample.case.geometry = ground.geometry();
        if sample.case.geometry.goes_round(cols) && !sample.is_given && cols > 0 {
            sample.labels = joined_labels(&sample.case.map, &vec![0; rows * cols]);
        }
        let side = sample.case.geometry.size_in(0).side;
        let cells = rng.choice([None, None, Some(0.001), Some(1.0001), Some(3.0001), Some(40.0001)]).unwrap();
        Self {
            sample,
            ground,
            route: rng.choice(ROUTES).unwrap(),
            max_length: cells.map(|cells| cells * side),
        }
    }

    fn options(&self) -> BridgeOptions {
        BridgeOptions::new().route(self.route).max_length(self.max_length.unwrap_or(f64::INFINITY))
    }

    fn distances(&self) -> Distances {
        let Sample { case, labels, .. } = &self.sample;
        let points = (0..labels.len()).map(|cell| self.ground.points_of(case.map.position(cell), self.route));
        let points: Vec<_> = points.collect();
        let mut distances =
            case.map.line_distances(labels, |a, b| self.ground.distance(&points[a], &points[b]));
        distances.retain(|_, length| self.max_length.is_none_or(|limit| *length <= limit));
        distances
    }

    /// The bridge has this length, and so has the line that it names.
    fn check_bridge(&self, bridge: &Bridge, length: f64) {
        let Self { sample: Sample { case, labels, .. }, ground, route, .. } = self;
        let ends = [bridge.start(), bridge.end()];
        assert_eq!(ends.map(|end| labels[case.map.index(end)]), [bridge.from_id(), bridge.to_id()]);
        assert!(bridge.cells().into_iter().all(|cell| case.map.cells[case.map.index(cell)] == Cell::Gap));
        assert_eq!(bridge.corners().is_some(), *route == Route::Edge);
        let [from, to] = match bridge.corners() {
            None => ends.map(|end| ground.points_of(end, *route)),
            Some(corners) => {
                assert!(
                    corners
                        .iter()
                        .zip(ends)
                        .all(|(corner, end)| corner.0 - end.0 < 2 && corner.1 - end.1 < 2)
                );
                corners.map(|(row, col)| vec![ground.point(row as f64, col as f64)])
            }
        };
        for measured in [bridge.length(), ground.distance(&from, &to)] {
            assert!(ground.agree(measured, length), "{bridge:?} is not {length} long in {self:?}");
        }
    }

    fn check(&self, other_control: &Control) {
        let distances = self.distances();
        let regions = self.sample.regions(&Control::new().threads(1));
        let options = self.options();

        let links = regions.links(&options).unwrap();
        let pairs = links.bridges().iter().map(|link| (link.from_id(), link.to_id()));
        assert!(pairs.eq(distances.keys().copied()), "{self:?}");
        links
            .bridges()
            .iter()
            .zip(distances.values())
            .for_each(|(link, &length)| self.check_bridge(&link, length));

        let lengths = slow::forest_lengths(regions.count() as usize, &distances);
        let network = regions.network(&options).unwrap();
        assert_eq!(network.bridges().len(), lengths.len(), "{self:?}");
        network
            .bridges()
            .iter()
            .zip(&lengths)
            .for_each(|(bridge, &length)| self.check_bridge(&bridge, length));
        let pairs =
            network.bridges().iter().map(|bridge| ((bridge.from_id(), bridge.to_id()), 0.0)).collect();
        assert_eq!(slow::forest_lengths(regions.count() as usize, &pairs).len(), lengths.len(), "a cycle");

        let shortest = regions.bridge(&options).unwrap();
        assert_eq!(shortest.is_some(), !lengths.is_empty());
        shortest.iter().for_each(|bridge| self.check_bridge(bridge, lengths[0]));

        let expected = slow::nearest_lengths(&distances);
        let nearest = regions.nearest(&options).unwrap();
        assert!(nearest.iter().map(|bridge| bridge.from_id()).eq(expected.keys().copied()));
        nearest
            .iter()
            .zip(expected.values())
            .for_each(|(bridge, &length)| self.check_bridge(&bridge, length));

        let other = self.sample.regions(other_control);
        assert_eq!(
            format!("{:?}", (other.links(&options), other.network(&options), other.bridge(&options))),
            format!("{:?}", (Ok::<_, ()>(links), Ok::<_, ()>(network), Ok::<_, ()>(shortest))),
        );
    }
}

#[test]
fn small_maps_of_every_density() {
    let mut rng = Rng::with_seed(14);
    for _ in 0..600 {
        let (rows, cols) = (rng.usize(0..20), rng.usize(0..20));
        Question::random(&mut rng, rows, cols, 200).check(&rng.choice(controls()).unwrap());
    }
}

#[test]
fn maps_of_many_squares() {
    let mut rng = Rng::with_seed(16);
    for round in 0..90 {
        let [rows, cols] = match round % 3 {
            0 => [rng.usize(1..5), rng.usize(120..300)],
            1 => [rng.usize(120..300), rng.usize(1..5)],
            _ => [rng.usize(30..140), rng.usize(30..140)],
        };
        Question::random(&mut rng, rows, cols, 600).check(&rng.choice(controls()).unwrap());
    }
}

/// Too large for the slow solver. The links and the network come from trees of different shapes, and from
/// different searches.
#[test]
fn the_network_of_a_large_map_is_made_of_its_links() {
    let mut rng = Rng::with_seed(7);
    let (rows, cols) = (300, 420);
    let mut is_land = vec![false; rows * cols];
    for _ in 0..500 {
        let (top, left, side) = (rng.usize(..rows), rng.usize(..cols), rng.usize(1..5).pow(2));
        for row in top..rows.min(top + side) {
            is_land[row * cols..][left..cols.min(left + side)]
                .iter_mut()
                .for_each(|cell| *cell = rng.u8(..8) != 0);
        }
    }
    let grid = Grid::from_slice(rows, cols, &is_land, Cell::land_if).unwrap();
    let regions = Regions::label(grid, &LabelOptions::new().control(Control::new().threads(2))).unwrap();
    for (route, max_length) in ROUTES.into_iter().zip([f64::INFINITY, 60.0]) {
        let options = BridgeOptions::new().route(route).max_length(max_length);
        let links = regions.links(&options).unwrap();
        let links: BTreeMap<_, _> =
            links.bridges().iter().map(|link| ((link.from_id(), link.to_id()), link)).collect();
        let distances = links.iter().map(|(&pair, link)| (pair, link.length())).collect();
        let network = regions.network(&options).unwrap();
        let lengths = network.bridges().iter().map(|bridge| bridge.length());
        assert!(lengths.eq(slow::forest_lengths(regions.count() as usize, &distances)));
        for bridge in network.bridges().iter() {
            assert_eq!(format!("{bridge:?}"), format!("{:?}", links[&(bridge.from_id(), bridge.to_id())]));
        }
    }
}

/// Specks of land, with round lakes that have an island or two. The long bridges to those start from the
/// little coast that is exposed.
fn lakes(rng: &mut Rng, side: usize) -> Grid {
    let mut is_land: Vec<_> = (0..side * side).map(|_| rng.u8(..40) == 0).collect();
    for _ in 0..rng.usize(1..3) {
        let radius = rng.usize(90..190);
        let [row, col] = [(); 2].map(|()| rng.usize(100..side - 100));
        for (cell, is_land) in is_land.iter_mut().enumerate() {
            *is_land &=
                (cell / side).abs_diff(row).pow(2) + (cell % side).abs_diff(col).pow(2) > radius.pow(2);
        }
        for _ in 0..rng.usize(1..3) {
            is_land[rng.usize(row - 30..row + 30) * side + rng.usize(col - 30..col + 30)] = true;
        }
    }
    Grid::from_slice(side, side, &is_land, Cell::land_if).unwrap()
}

#[test]
fn strips_and_exposed_coasts_give_the_network_of_one_whole_tree() {
    let mut rng = Rng::with_seed(32);
    let geometries = [
        Geometry::default(),
        Geometry::rectangular(10.0, 13.0).unwrap(),
        Geometry::lon_lat(6378137.0, 1.0 / 298.257223563, 50.0, 0.1, -0.1).unwrap(),
    ];
    let mut in_strips = Control::new().threads(3);
    in_strips.forced_strip_rows = Some(160);
    let mut longest = 0;
    for round in 0..6 {
        let grid = lakes(&mut rng, 500);
        let options = BridgeOptions::new().route(ROUTES[round % 2]);
        let [whole, in_strips] = [Control::new(), in_strips.clone()].map(|control| {
            let labelling = LabelOptions::new().geometry(geometries[round % 3]).control(control);
            let regions = Regions::label(grid.clone(), &labelling).unwrap();
            let network = regions.network(&options).unwrap();
            assert_eq!(network.group_count(), 1);
            longest = longest.max(network.bridges().iter().next_back().unwrap().cells().len());
            format!("{network:?} {:?}", regions.bridge(&options))
        });
        assert!(whole == in_strips, "round {round}");
    }
    assert!(longest > 150, "no bridge was out of reach");
}

fn edge_bridge(regions: &Regions) -> Bridge {
    regions.bridge(&BridgeOptions::new().route(Route::Edge)).unwrap().unwrap()
}

#[test]
fn an_edge_bridge_joins_cells_that_face_each_other() {
    let bridge = edge_bridge(&label(
        "#..
         #.#
         #.#",
    ));
    assert_eq!((bridge.start(), bridge.cells(), bridge.end()), ((1, 0), vec![(1, 1)], (1, 2)));
    assert_eq!((bridge.corners(), bridge.length()), (Some([(1, 1), (1, 2)]), 1.0));
}

#[test]
fn an_edge_bridge_is_0_long_at_a_shared_corner() {
    let bridge = edge_bridge(&label(
        ".#
         #.",
    ));
    assert_eq!((bridge.corners(), bridge.length()), (Some([(1, 1), (1, 1)]), 0.0));
}

#[test]
fn an_edge_bridge_crosses_the_date_line_along_the_shorter_parallel() {
    let geometry = Geometry::lon_lat(RADIUS, 0.0, -30.0, 45.0, -30.0).unwrap();
    let options = LabelOptions::new().geometry(geometry).connectivity(Connectivity::Eight);
    let bridge = edge_bridge(&Regions::label("#.....#.".parse().unwrap(), &options).unwrap());
    assert_eq!((bridge.corners(), bridge.cells()), (Some([(1, 0), (1, 7)]), vec![(0, 7)]));
    assert!(close(bridge.length(), 2.0 * RADIUS * (0.5 * 22.5f64.to_radians().sin()).asin()));
}

#[test]
fn sheared_cells_have_no_edge_bridges() {
    let options = LabelOptions::new().geometry(Geometry::affine([1.0, 0.0], [0.5, 1.0]).unwrap());
    let regions = Regions::label("#.#".parse().unwrap(), &options).unwrap();
    let error = regions.bridge(&BridgeOptions::new().route(Route::Edge)).unwrap_err();
    assert!(error.to_string().contains("sheared"));
}
