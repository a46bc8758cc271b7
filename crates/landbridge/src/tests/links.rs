//! Links against one slow search from each region.

use fastrand::Rng;

use crate::grid::cell::At;
use crate::tests::compare::{Case, close};
use crate::tests::given::{given, random_ids};
use crate::tests::slow::{self, Map};
use crate::tests::{controls, random_case};
use crate::{BridgeOptions, Cell, Control, Error, Grid, LabelOptions, Regions, Route};

pub(super) const CHAINS: [Route; 3] = [Route::Path, Route::Ground, Route::Cost];

/// A random map with its regions, which are found or given.
#[derive(Debug)]
pub(super) struct Sample {
    pub(super) case: Case,
    pub(super) labels: Vec<u32>,
    pub(super) is_given: bool,
}

impl Sample {
    pub(super) fn new(rng: &mut Rng, rows: usize, cols: usize) -> Self {
        let mut case = random_case(rng, rows, cols);
        case.min_cells = 0;
        if rng.bool() {
            // Without free cells, the search keeps its queue by intervals.
            case.costs.iter_mut().for_each(|cost| *cost = cost.max(0.5));
        }
        if rng.u8(..3) != 0 {
            return Self { labels: case.map.labels(), case, is_given: false };
        }
        let mut ids = random_ids(rng, rows, cols);
        for (id, cell) in ids.iter_mut().zip(&case.map.cells) {
            *id *= u32::from(*cell == Cell::Land);
        }
        for (&id, cell) in ids.iter().zip(&mut case.map.cells).filter(|(_, cell)| **cell == Cell::Land) {
            *cell = Cell::land_if(id != 0);
        }
        let distinct = std::collections::BTreeSet::from_iter(ids.iter().copied().filter(|&id| id != 0));
        let labels = ids.iter().map(|id| distinct.range(..=id).count() as u32).collect();
        Self { case, labels, is_given: true }
    }

    pub(super) fn regions(&self, control: &Control) -> Regions {
        if !self.is_given {
            return self.case.label(control);
        }
        given(self.case.grid(control), &self.labels, 3, &self.case.label_options(control)).unwrap()
    }

    fn check(&self, route: Route, other_control: &Control) {
        let Self { case, labels, .. } = self;
        let regions = self.regions(&Control::new().threads(1));
        let links = regions.links(&case.options(route)).unwrap();
        let expected = case.distances(labels, route);
        let pairs = links.bridges().iter().map(|link| (link.from_id(), link.to_id()));
        assert!(pairs.eq(expected.keys().copied()), "{route:?} {self:?}");
        for (link, &length) in links.bridges().iter().zip(expected.values()) {
            assert!(close(link.length(), length), "{route:?} {link:?} {self:?}");
            case.check_bridge(labels, route, &link);
        }
        let joins = slow::forest_lengths(regions.count() as usize, &expected).len();
        assert_eq!(links.group_count(), regions.count() - joins as u32);
        let again = self.regions(other_control).links(&case.options(route)).unwrap();
        assert_eq!(format!("{again:?}"), format!("{links:?}"));
        again.bridges().trace(other_control).unwrap();
        assert!(again.bridges().iter().zip(links.bridges().iter()).all(|(a, b)| a.cells() == b.cells()));
    }
}

#[test]
fn links_are_the_shortest_chains_of_all_pairs() {
    let mut rng = Rng::with_seed(14);
    for round in 0..400 {
        let [rows, cols] = match round % 20 {
            0 => [rng.usize(0..3), 140],
            1 => [70, rng.usize(0..4)],
            2 => [rng.usize(30..36), rng.usize(30..36)],
            _ => [rng.usize(1..14), rng.usize(1..14)],
        };
        let sample = Sample::new(&mut rng, rows, cols);
        let control = rng.choice(controls()).unwrap();
        CHAINS.into_iter().for_each(|route| sample.check(route, &control));
        if !sample.is_given {
            sample.check(Route::Straight, &control);
        }
    }
}

pub(super) fn label(map: &str) -> Regions {
    Regions::label(map.parse().unwrap(), &LabelOptions::new()).unwrap()
}

/// With costs of 0 and 1 every sum is exact, so a price of a thousandth on each step orders chains as the
/// search should: by length, and then by cells.
#[test]
fn of_equally_cheap_chains_the_one_with_fewest_cells_is_taken() {
    let mut rng = Rng::with_seed(0);
    for _ in 0..100 {
        let cells = (0..144).map(|_| Cell::land_if(rng.u8(..20) == 0)).collect();
        let mut case = Case::plain(Map { rows: 12, cols: 12, cells, connectivity: Default::default() });
        case.moves = case.map.connectivity;
        case.costs.fill_with(|| f64::from(rng.u8(..3) / 2));
        let step_length = case.step_length(Route::Cost);
        let expected = case.map.chain_distances(&case.map.labels(), |a, b| step_length(a, b) + 0.001);
        let links = case.label(&Control::new()).links(&case.options(Route::Cost)).unwrap();
        assert_eq!(links.bridges().len(), expected.len());
        for (link, &priced) in links.bridges().iter().zip(expected.values()) {
            assert!(close(link.length() + 0.001 * (link.cells().len() + 1) as f64, priced), "{case:?}");
        }
    }
}

#[test]
fn a_link_goes_around_a_third_region() {
    let regions = label(
        "#.#.#
         .....",
    );
    let link = regions.links(&BridgeOptions::new()).unwrap().bridges().get(1).unwrap();
    assert_eq!((link.from_id(), link.to_id(), link.length()), (1, 3, 5.0));
    assert!(link.cells().contains(&(1, 2)));
}

#[test]
fn a_length_that_overflows_is_refused_unless_it_is_out_of_reach() {
    let dear = BridgeOptions::new().route(Route::Cost).costs(|_, col| if col < 4 { f64::MAX } else { 1.0 });
    let regions = label("#..#.#");
    assert_eq!(regions.links(&dear).err(), Some(Error::CostOverflow));
    assert_eq!(regions.links(&dear.max_length(1e300)).unwrap().bridges().len(), 1);
}

#[test]
fn too_many_links_are_refused() {
    let dots: Vec<_> = (0..40 * 40).map(|cell| At::new(cell / 40, cell % 40)).collect();
    let grid = Grid::from_slice(40, 40, &dots, |at| Cell::land_if(at.row % 4 == 0 && at.col % 4 == 0));
    let regions = Regions::label(grid.unwrap(), &LabelOptions::new()).unwrap();
    let (all, near) = (BridgeOptions::new(), BridgeOptions::new().max_length(3.0));
    for (options, count) in [(&all, 4950), (&near, 180)] {
        assert_eq!(regions.links_up_to(options, count).unwrap().bridges().len(), count);
        assert_eq!(regions.links_up_to(options, count - 1).err(), Some(Error::TooManyLinks));
    }
    assert_eq!(regions.links_up_to(&all.route(Route::Euclidean), 4000).err(), Some(Error::TooManyLinks));
}

#[test]
fn a_forecast_follows_the_area_within_reach() {
    let is_land = |cell: usize| (cell / 400).is_multiple_of(5) && cell.is_multiple_of(5);
    let cells: Vec<_> = (0..400 * 400).map(|cell| crate::Cell::land_if(is_land(cell))).collect();
    let grid = crate::Grid::from_slice(400, 400, &cells, |cell| cell).unwrap();
    let regions = Regions::label(grid, &LabelOptions::new()).unwrap();
    for route in [Route::Path, Route::Edge] {
        let [near, far] = [20.0, 60.0]
            .map(|length| regions.links_seconds(&BridgeOptions::new().route(route).max_length(length)));
        assert!((6.0..12.0).contains(&(far.unwrap() / near.unwrap())), "{route:?}");
    }
}
