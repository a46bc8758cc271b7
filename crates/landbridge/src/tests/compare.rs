//! Asks the engine and the slow solver the same questions.

use std::collections::{BTreeMap, BTreeSet};

use super::slow::{self, Distances, Map};
use crate::grid::cell::At;
use crate::grid::geometry::Surface;
use crate::*;

const ROUTES: [Route; 5] = [Route::Path, Route::Straight, Route::Euclidean, Route::Ground, Route::Cost];

#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) map: Map,
    pub(super) geometry: Geometry,
    pub(super) costs: Vec<f64>,
    pub(super) moves: Connectivity,
    pub(super) squeeze: bool,
    pub(super) min_cells: u64,
    pub(super) min_length: u64,
    /// The greatest length, in cell widths.
    pub(super) max_cells: Option<u32>,
}

pub(super) fn close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs()).max(1.0)
}

impl Case {
    pub(super) fn plain(map: Map) -> Self {
        let costs = (0..map.cells.len()).map(|cell| (cell * 7 % 4) as f64).collect();
        let min_length = map.cells.iter().filter(|&&cell| cell == Cell::Land).count() as u64 % 2 + 1;
        let (moves, squeeze) = (Connectivity::Eight, false);
        Self {
            map,
            geometry: Geometry::default(),
            costs,
            moves,
            squeeze,
            min_cells: 0,
            min_length,
            max_cells: None,
        }
    }

    pub(super) fn check_images(&self, controls: &[Control]) {
        let kept = self.kept();
        let (labels, breach) = (kept.map.labels(), kept.map.breach());
        for control in controls {
            let regions = self.label(control);
            let (mut painted, mut narrow, mut wide) =
                (vec![9; labels.len()], vec![9u32; labels.len()], vec![9u64; labels.len()]);
            let (split_row, split) = (self.map.rows / 2, self.map.rows / 2 * self.map.cols);
            regions.fill_labels(0, &mut painted[..split]).unwrap();
            regions.fill_labels(split_row, &mut painted[split..]).unwrap();
            regions.fill_breach(0, &mut narrow[..split]).unwrap();
            regions.fill_breach(split_row, &mut narrow[split..]).unwrap();
            regions.fill_breach(0, &mut wide).unwrap();
            assert_eq!(painted, labels, "{self:?}");
            assert_eq!(regions.sizes().unwrap(), slow::sizes(&labels), "{self:?}");
            assert_eq!(regions.count() as usize, slow::sizes(&labels).len());
            assert_eq!(wide, breach, "{self:?}");
            assert!(narrow.into_iter().map(u64::from).eq(wide), "{self:?}");
            assert_eq!(regions.largest_if_opened().unwrap(), breach.iter().copied().max().unwrap_or(0));
            kept.check_grid(regions.grid());
        }
    }

    pub(super) fn check_all(&self, controls: &[Control]) {
        self.check_images(controls);
        let kept = self.kept();
        let regions = self.label(&controls[0]);
        kept.check_table(&kept.map.labels(), &regions.table().unwrap());
        let row_areas: Vec<_> = (0..self.map.rows).map(|row| self.geometry.size_in(row).area).collect();
        for (fast, slow) in [
            (regions.openings().unwrap(), kept.map.openings(&row_areas)),
            (regions.plan(usize::MAX).unwrap(), kept.map.plan(&row_areas)),
        ] {
            assert_eq!(fast.len(), slow.len(), "{self:?}");
            for (fast, (position, gain_cells, gain_area, merged_cells)) in fast.into_iter().zip(slow) {
                assert_eq!(
                    (fast.position(), fast.gain_cells(), fast.merged_cells()),
                    (position, gain_cells, merged_cells),
                    "{self:?}"
                );
                assert!(close(fast.gain_area(), gain_area), "{self:?}");
            }
        }
        ROUTES.into_iter().for_each(|route| kept.check_route(&regions, route));
        if let [_, others @ ..] = controls
            && !others.is_empty()
        {
            let expected = self.transcript(&regions);
            others
                .iter()
                .for_each(|control| assert_eq!(self.transcript(&self.label(control)), expected, "{self:?}"));
        }
    }

    pub(super) fn check_classes(&self, classes: &[u64]) {
        let map = self.map.without_small(&self.map.labels_by_class(classes), self.min_cells);
        let kept = Self { map, ..self.clone() };
        let labels = kept.map.labels_by_class(classes);
        let (control, class_of) = (Control::new(), |row, col| classes[self.map.index((row, col))]);
        let regions =
            ClassRegions::label(self.grid(&control), class_of, &self.label_options(&control)).unwrap();
        let mut painted = vec![9; labels.len()];
        regions.fill_labels(0, &mut painted).unwrap();
        assert_eq!(painted, labels, "{self:?}");
        assert_eq!(regions.sizes().unwrap(), slow::sizes(&labels));
        assert!(
            labels
                .iter()
                .zip(classes)
                .all(|(&id, &class)| id == 0 || regions.classes()[id as usize - 1] == class)
        );
        kept.check_grid(regions.grid());
        kept.check_table(&labels, &regions.table().unwrap());

        for route in ROUTES {
            let nearest = regions.nearest(&self.options(route)).unwrap();
            assert!(nearest.iter().map(|bridge| bridge.from_id()).is_sorted());
            for &class in BTreeSet::from_iter(classes) {
                let mut alone = kept.clone();
                let own = labels.iter().zip(classes).map(|(&id, &other)| if other == class { id } else { 0 });
                let own: Vec<_> = own.collect();
                for (cell, _) in alone
                    .map
                    .cells
                    .iter_mut()
                    .zip(&own)
                    .filter(|(cell, id)| **cell == Cell::Land && **id == 0)
                {
                    *cell = Cell::Gap;
                }
                let bridges =
                    nearest.iter().filter(|bridge| regions.classes()[bridge.from_id() as usize - 1] == class);
                alone.check_nearest(&own, route, &alone.distances(&own, route), bridges);
            }
        }
    }

    pub(super) fn kept(&self) -> Self {
        Self { map: self.map.without_small(&self.map.labels(), self.min_cells), ..self.clone() }
    }

    /// Fills each row in two pieces, over a first draft, to try every alignment.
    pub(super) fn grid(&self, control: &Control) -> Grid {
        let Map { rows, cols, ref cells, .. } = self.map;
        let draft = vec![if cells.contains(&Cell::Blocked) { Cell::Blocked } else { Cell::Land }; cols];
        Grid::from_strips(rows, cols, control.strip_rows(cols), control, |strip| {
            strip.rows().try_for_each(|row| {
                let (cells, split) = (&cells[row * cols..][..cols], row * 37 % (cols + 1));
                strip.fill(row, 0..cols, &draft, |cell| cell)?;
                strip.fill(row, split..cols, &cells[split..], |cell| cell)?;
                strip.fill(row, 0..split, &cells[..split], |cell| cell)
            })
        })
        .unwrap()
    }

    pub(super) fn label_options(&self, control: &Control) -> LabelOptions {
        let options = LabelOptions::new().connectivity(self.map.connectivity).geometry(self.geometry);
        // Tiles choose among equal bridges, so a map has tiles of one size under every control.
        let mut control = control.clone();
        let land = self.map.cells.iter().filter(|&&cell| cell == Cell::Land).count();
        control.forced_tile_side.get_or_insert(1 << (land % 9));
        options.min_cells(self.min_cells).control(control)
    }

    pub(super) fn label(&self, control: &Control) -> Regions {
        Regions::label(self.grid(control), &self.label_options(control)).unwrap()
    }

    pub(super) fn max_length(&self, route: Route) -> Option<f64> {
        let unit = if matches!(route, Route::Path | Route::Straight) {
            1.0
        } else {
            self.geometry.size_in(0).side * 1.0001
        };
        self.max_cells.map(|cells| f64::from(cells) * unit)
    }

    pub(super) fn options(&self, route: Route) -> BridgeOptions {
        let (costs, cols) = (self.costs.clone(), self.map.cols);
        let options = BridgeOptions::new().route(route).costs(move |row, col| costs[row * cols + col]);
        let options = options.moves(self.moves).squeeze(self.squeeze);
        let options = if route == Route::Straight { options.min_length(self.min_length) } else { options };
        self.max_length(route).into_iter().fold(options, BridgeOptions::max_length)
    }

    /// Every answer that involves a choice among equals.
    fn transcript(&self, regions: &Regions) -> String {
        let networks = ROUTES.map(|route| {
            let network = regions.network(&self.options(route)).unwrap();
            let bridges: Vec<_> = network.bridges().iter().map(|bridge| (bridge.cells(), bridge)).collect();
            (bridges, regions.bridge(&self.options(route)))
        });
        format!("{networks:?} {:?} {:?} {:?}", regions.openings(), regions.plan(5), regions.table())
    }

    fn check_grid(&self, grid: &Grid) {
        let mut cells = vec![Cell::Blocked; self.map.cells.len()];
        grid.read_rows(0, &mut cells).unwrap();
        assert_eq!(cells, self.map.cells);
        for (index, &cell) in self.map.cells.iter().enumerate() {
            assert_eq!(grid.get(index / self.map.cols, index % self.map.cols), Some(cell));
        }
        for kind in [Cell::Land, Cell::Gap, Cell::Blocked] {
            assert_eq!(grid.count(kind), self.map.cells.iter().filter(|&&cell| cell == kind).count() as u64);
        }
    }

    fn check_table(&self, labels: &[u32], table: &[Region]) {
        assert!(table.iter().map(Region::cells).eq(slow::sizes(labels)));
        for (id, region) in (1..).zip(table) {
            let cells: Vec<_> = (0..labels.len()).filter(|&cell| labels[cell] == id).collect();
            let (rows, cols): (Vec<_>, Vec<_>) = cells.iter().map(|&cell| self.map.position(cell)).unzip();
            let bounds = |all: &[usize]| *all.iter().min().unwrap()..=*all.iter().max().unwrap();
            let mean = |all: &[usize]| all.iter().sum::<usize>() as f64 / all.len() as f64;
            assert_eq!(
                (region.rows(), region.cols(), region.centroid()),
                (bounds(&rows), bounds(&cols), (mean(&rows), mean(&cols)))
            );
            let (mut area, mut perimeter) = (0.0, 0.0);
            for (&cell, &row) in cells.iter().zip(&rows) {
                let size = self.geometry.size_in(row);
                let sides = [size.top, size.bottom, size.side, size.side]
                    .into_iter()
                    .zip(self.map.open_sides(labels, cell));
                perimeter += sides.filter(|&(_, is_open)| is_open).map(|(length, _)| length).sum::<f64>();
                area += size.area;
            }
            assert!(close(region.area(), area) && close(region.perimeter(), perimeter), "{self:?}");
        }
    }

    fn at(&self, cell: usize) -> At {
        At::new(cell / self.map.cols, cell % self.map.cols)
    }

    /// The two cells beside a diagonal step, in scan order.
    fn sides(&self, from: usize, to: usize) -> Option<[usize; 2]> {
        let (upper, lower) = (self.map.position(from.min(to)), self.map.position(from.max(to)));
        (upper.0 != lower.0 && upper.1 != lower.1)
            .then(|| [(upper.0, lower.1), (lower.0, upper.1)].map(|side| self.map.index(side)))
    }

    fn is_blocked(&self, route: Route, cell: usize) -> bool {
        let is_dear = route == Route::Cost && self.costs[cell].is_infinite();
        self.map.cells[cell] == Cell::Blocked || self.map.cells[cell] == Cell::Gap && is_dear
    }

    /// The cells that a route may step to from one.
    pub(super) fn steps(&self, route: Route, cell: usize) -> impl Iterator<Item = usize> {
        let moves =
            if matches!(route, Route::Ground | Route::Cost) { self.moves } else { self.map.connectivity };
        self.map.around(cell, moves).filter(move |&next| {
            let is_barred = self
                .sides(cell, next)
                .is_some_and(|sides| sides.iter().all(|&side| self.is_blocked(route, side)));
            self.squeeze || !is_barred
        })
    }

    /// What one step adds to a chain's length. It is infinite if the route may not take that step.
    pub(super) fn step_length(&self, route: Route) -> impl Fn(usize, usize) -> f64 {
        let (ruler, known) = (self.geometry.ruler(), std::cell::RefCell::new(BTreeMap::new()));
        move |from, to| {
            if !self.steps(route, from).any(|next| next == to) {
                return f64::INFINITY;
            }
            let is_gap = |cell: usize| self.map.cells[cell] == Cell::Gap;
            if !matches!(route, Route::Ground | Route::Cost) {
                return f64::from(u8::from(is_gap(to)));
            }
            let cost = |cell: usize| {
                if is_gap(cell) && route == Route::Cost { self.costs[cell] } else { f64::from(is_gap(cell)) }
            };
            let (a, b) = (self.at(from), self.at(to));
            let ground =
                *known.borrow_mut().entry((a.row, b.row, a.col.cmp(&b.col))).or_insert_with(|| ruler(a, b));
            ground * (cost(from) + cost(to)) / 2.0
        }
    }

    /// The length by which bridges are chosen.
    fn chord(&self, a: usize, b: usize) -> f64 {
        let Surface::Ellipsoid(globe) = self.geometry.0 else {
            return self.geometry.ruler()(self.at(a), self.at(b));
        };
        let (a, b) = (globe.centre(self.at(a)), globe.centre(self.at(b)));
        (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
    }

    pub(super) fn chosen_length(&self, route: Route, bridge: &Bridge) -> f64 {
        let ends = [bridge.start(), bridge.end()].map(|end| self.map.index(end));
        if route == Route::Euclidean { self.chord(ends[0], ends[1]) } else { bridge.length() }
    }

    pub(super) fn distances(&self, labels: &[u32], route: Route) -> Distances {
        let mut distances = match route {
            Route::Straight => self.map.straight_distances(labels, self.min_length),
            Route::Euclidean => self.map.line_distances(labels, |a, b| self.chord(a, b)),
            _ => self.map.chain_distances(labels, self.step_length(route)),
        };
        // The one ellipsoid with cells so large that a chord is not its geodesic is a sphere.
        let measured = |length: f64| match self.geometry.period() {
            Some(_) if route == Route::Euclidean => {
                2.0 * 6371000.0 * (length / 2.0 / 6371000.0).min(1.0).asin()
            }
            _ => length,
        };
        distances.retain(|_, length| self.max_length(route).is_none_or(|limit| measured(*length) <= limit));
        distances
    }

    fn check_route(&self, regions: &Regions, route: Route) {
        let (labels, options) = (self.map.labels(), self.options(route));
        let distances = self.distances(&labels, route);
        let expected = slow::forest_lengths(regions.count() as usize, &distances);

        let network = regions.network(&options).unwrap();
        let bridges = network.bridges();
        let mut lengths: Vec<_> = bridges.iter().map(|bridge| self.chosen_length(route, &bridge)).collect();
        lengths.sort_by(f64::total_cmp);
        assert_eq!(lengths.len(), expected.len(), "{route:?} {self:?}");
        assert!(
            lengths.iter().zip(&expected).all(|(&a, &b)| close(a, b)),
            "{route:?} {lengths:?} {expected:?} {self:?}"
        );
        assert!(bridges.iter().map(|bridge| bridge.length()).is_sorted());
        assert!(bridges.iter().all(|bridge| bridge.from_id() < bridge.to_id()));
        assert_eq!(bridges.total_length(), bridges.iter().map(|bridge| bridge.length()).sum::<f64>());
        assert_eq!(network.group_count() as usize, regions.count() as usize - expected.len());
        let pairs = bridges.iter().map(|bridge| ((bridge.from_id(), bridge.to_id()), 0.0)).collect();
        assert_eq!(slow::forest_lengths(regions.count() as usize, &pairs).len(), bridges.len(), "a cycle");

        let mut built = self.map.clone();
        for bridge in bridges.iter() {
            self.check_bridge(&labels, route, &bridge);
            bridge.cells().into_iter().for_each(|cell| built.cells[self.map.index(cell)] = Cell::Land);
        }
        // Land that is squeezed between two blocked cells is joined only with connectivity 8.
        if route != Route::Euclidean && !(self.squeeze && self.map.connectivity == Connectivity::Four) {
            let joined = built.labels();
            assert!(
                bridges
                    .iter()
                    .all(|bridge| joined[built.index(bridge.start())] == joined[built.index(bridge.end())])
            );
            assert!(slow::sizes(&joined).len() <= network.group_count() as usize);
        }

        let shortest = regions.bridge(&options).unwrap();
        assert_eq!(shortest.is_some(), !expected.is_empty(), "{route:?} {self:?}");
        if let Some(bridge) = shortest {
            assert!(close(self.chosen_length(route, &bridge), expected[0]), "{route:?} {self:?}");
            self.check_bridge(&labels, route, &bridge);
        }
        self.check_nearest(&labels, route, &distances, regions.nearest(&options).unwrap().iter());
    }

    fn check_nearest(
        &self,
        labels: &[u32],
        route: Route,
        distances: &Distances,
        bridges: impl Iterator<Item = Bridge>,
    ) {
        let (bridges, expected): (Vec<_>, _) = (bridges.collect(), slow::nearest_lengths(distances));
        assert!(bridges.iter().map(Bridge::from_id).eq(expected.keys().copied()), "{route:?} {self:?}");
        for (bridge, &length) in bridges.iter().zip(expected.values()) {
            assert!(close(self.chosen_length(route, bridge), length), "{route:?} {self:?}");
            self.check_bridge(labels, route, bridge);
        }
    }

    /// A bridge is what it says: a chain of gap cells of its length between its two regions.
    pub(super) fn check_bridge(&self, labels: &[u32], route: Route, bridge: &Bridge) {
        let chain = [vec![bridge.start()], bridge.course().unwrap(), vec![bridge.end()]].concat();
        let cells: Vec<_> = chain.iter().map(|&position| self.map.index(position)).collect();
        let (start, end) = (cells[0], cells[cells.len() - 1]);
        assert_eq!((labels[start], labels[end]), (bridge.from_id(), bridge.to_id()));
        assert!(cells[1..cells.len() - 1].iter().all(|&cell| self.map.cells[cell] == Cell::Gap));
        if route == Route::Euclidean {
            return assert!(close(bridge.length(), self.geometry.ruler()(self.at(start), self.at(end))));
        }
        let step_length = self.step_length(route);
        let length: f64 = cells.windows(2).map(|step| step_length(step[0], step[1])).sum();
        assert!(length.is_finite() && close(bridge.length(), length), "{route:?} {bridge:?} {self:?}");
        self.check_side_cells(route, &cells, bridge);
        if route == Route::Path {
            self.check_straightest(&cells);
        }
        let is_straight =
            chain.iter().all(|cell| cell.0 == chain[0].0) || chain.iter().all(|cell| cell.1 == chain[0].1);
        assert!(route != Route::Straight || is_straight);
    }

    fn check_side_cells(&self, route: Route, chain: &[usize], bridge: &Bridge) {
        let mut expected = BTreeSet::from_iter(chain[1..chain.len() - 1].iter().copied());
        if self.map.connectivity == Connectivity::Four {
            let is_open = |&side: &usize| self.map.cells[side] == Cell::Gap && !self.is_blocked(route, side);
            expected.extend(
                chain.windows(2).filter_map(|step| self.sides(step[0], step[1])?.into_iter().find(is_open)),
            );
        }
        let mut cells: Vec<_> = bridge.cells().into_iter().map(|cell| self.map.index(cell)).collect();
        cells.sort_unstable();
        assert!(cells.into_iter().eq(expected), "{route:?} {bridge:?} {self:?}");
    }

    /// No chain of as many cells between the same ends is nearer to their line, summed over its cells.
    fn check_straightest(&self, chain: &[usize]) {
        let point = |cell| [self.at(cell).row, self.at(cell).col].map(i64::from);
        let (end, [a, b]) = (chain[chain.len() - 1], [chain[0], chain[chain.len() - 1]].map(point));
        let drift =
            |cell| ((point(cell)[0] - a[0]) * (b[1] - a[1]) - (point(cell)[1] - a[1]) * (b[0] - a[0])).abs();
        let mut least = BTreeMap::from([(chain[0], 0)]);
        for _ in 1..chain.len() {
            for (cell, sum) in std::mem::take(&mut least) {
                for next in self
                    .steps(Route::Path, cell)
                    .filter(|&next| next == end || self.map.cells[next] == Cell::Gap)
                {
                    let known = least.entry(next).or_insert(i64::MAX);
                    *known = (sum + drift(next)).min(*known);
                }
            }
        }
        assert_eq!(chain.iter().map(|&cell| drift(cell)).sum::<i64>(), least[&end], "{chain:?} {self:?}");
    }
}
