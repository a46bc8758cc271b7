//! Priorities against making each choice on the map, labelling it again and ranking it.

use std::ops::ControlFlow;

use fastrand::Rng;

use crate::planning::options::Limits;
use crate::tests::CONNECTIVITIES;
use crate::tests::links::label;
use crate::{
    BridgeOptions, Cell, Connectivity, Control, Error, Geometry, Grid, Index, LabelOptions, Priorities,
    PriorityOptions, RankOptions, Regions, Route,
};

const ROUTES: [Route; 6] =
    [Route::Edge, Route::Euclidean, Route::Path, Route::Straight, Route::Ground, Route::Cost];

#[derive(Debug)]
struct Case {
    rows: usize,
    cols: usize,
    cells: Vec<Cell>,
    /// Each cell's candidate from 1, or 0. Every candidate has a cell, though maybe no eligible one.
    ids: Vec<u32>,
    prices: Vec<f64>,
    budget: f64,
    quality: Vec<f64>,
    protects: bool,
    labelling: LabelOptions,
    bridges: BridgeOptions,
    species: RankOptions,
}

fn given(grid: Grid, ids: &[u32], options: &LabelOptions) -> Regions {
    let rows = grid.rows();
    Regions::given(grid, rows, options, |_, out| {
        out.copy_from_slice(ids);
        Ok::<_, Error>(())
    })
    .unwrap()
}

impl Case {
    /// Candidates are rectangles that may touch and hide each other, each with a stray cell or two.
    fn random(rng: &mut Rng, route: Route, side: usize, count: u32) -> Self {
        let (rows, cols) = (rng.usize(side / 2..side), rng.usize(side / 2..side));
        let protects = rng.u8(..3) == 0;
        let land = rng.choice([0.05, 0.15, 0.3]).unwrap() + 0.25 * f64::from(protects);
        let blocked = rng.choice([0.0, 0.15, 0.4]).unwrap();
        let cell = |_| if rng.f64() < blocked { Cell::Blocked } else { Cell::land_if(rng.f64() < land) };
        let cells = (0..rows * cols).map(cell).collect();
        let mut ids = vec![0; rows * cols];
        for id in 1..=count {
            for size in [3, 1, 1].into_iter().take(rng.usize(1..=3)) {
                let (top, left) = (rng.usize(..rows), rng.usize(..cols));
                for row in top..rows.min(top + rng.usize(1..=size)) {
                    ids[row * cols..][left..cols.min(left + rng.usize(1..=size))].fill(id);
                }
            }
        }
        let own_cells = rng.choose_multiple(0..rows * cols, count as usize);
        (1..).zip(own_cells).for_each(|(id, cell)| ids[cell] = id);

        let (geometry, step) = rng
            .choice([
                (Geometry::default(), 1.0),
                (Geometry::rectangular(10.0, 25.0).unwrap(), 15.0),
                (Geometry::lon_lat(6378137.0, 1.0 / 298.257223563, 61.0, 0.01, -0.01).unwrap(), 800.0),
            ])
            .unwrap();
        let step = if matches!(route, Route::Path | Route::Straight) { 1.0 } else { step };
        let costs: Vec<_> =
            ids.iter().map(|_| rng.choice([0.0, 1.0, 1.0, 2.5, 7.0, f64::INFINITY]).unwrap()).collect();
        let mut bridges = BridgeOptions::new().costs(move |row, col| costs[row * cols + col]).route(route);
        bridges = bridges.moves(rng.choice(CONNECTIVITIES).unwrap()).squeeze(rng.u8(..4) == 0);
        if let Some(steps) = rng.choice([None, None, Some(1.0), Some(2.0), Some(f64::INFINITY)]).unwrap() {
            bridges = bridges.max_length(steps * step);
        }
        let qualities = if rng.bool() { [1.0; 3] } else { [0.0, 0.5, 3.0] };
        let prices: Vec<_> =
            (0..count).map(|_| rng.choice([0.0, 1.0, 1.0, 2.0, 3.5, 5.0]).unwrap()).collect();
        Self {
            rows,
            cols,
            cells,
            budget: (1.1 * rng.f64() * prices.iter().sum::<f64>()).round(),
            prices,
            quality: ids.iter().map(|_| rng.choice(qualities).unwrap()).collect(),
            ids,
            protects,
            labelling: LabelOptions::new()
                .connectivity(rng.choice(CONNECTIVITIES).unwrap())
                .geometry(geometry),
            bridges,
            species: RankOptions::new(step * rng.choice([0.5, 1.5, 4.0]).unwrap()),
        }
    }

    fn regions_of(&self, cells: &[Cell], control: Control) -> Regions {
        let grid = Grid::from_slice(self.rows, self.cols, cells, |cell| cell).unwrap();
        Regions::label(grid, &self.labelling.clone().control(control)).unwrap()
    }

    fn prioritize(&self, limits: Option<Limits>, threads: usize) -> Priorities {
        let (quality, cols) = (self.quality.clone(), self.cols);
        let mut options =
            PriorityOptions::new().protect(self.protects).prices(self.prices.clone()).budget(self.budget);
        options = options.quality(move |row, col| quality[row * cols + col]);
        options.limits = limits.unwrap_or(options.limits);
        let candidates = given(Grid::new(self.rows, self.cols).unwrap(), &self.ids, &self.labelling);
        let map = self.regions_of(&self.cells, Control::new().threads(threads));
        map.prioritize(&candidates, &self.bridges, &self.species, &options).unwrap()
    }

    /// The numerator of the map on which the candidates of the bits of `chosen` are land.
    fn numerator(&self, chosen: u64) -> f64 {
        let cells = self.cells.iter().zip(&self.ids).map(|(&cell, &id)| match cell {
            _ if id == 0 || self.protects != (cell == Cell::Land) => cell,
            _ if chosen >> (id - 1) & 1 == 1 => Cell::Land,
            Cell::Land => Cell::Gap,
            _ => cell,
        });
        let regions = self.regions_of(&cells.collect::<Vec<_>>(), Control::new().threads(1));
        let mut labels = vec![0; self.cells.len()];
        regions.fill_labels(0, &mut labels).unwrap();
        let mut weights = vec![0.0; regions.count() as usize + 1];
        for (index, (&label, quality)) in labels.iter().zip(&self.quality).enumerate() {
            weights[label as usize] += quality * self.labelling.geometry.cell_area(index / self.cols);
        }
        let habitat =
            regions.habitat(&self.bridges, &self.species.clone().weights(weights[1..].to_vec())).unwrap();
        habitat.graph().reachability().unwrap().numerator()
    }

    fn price(&self, set: u64) -> f64 {
        (0..self.prices.len()).filter(|index| set >> index & 1 == 1).map(|index| self.prices[index]).sum()
    }

    /// Checks every figure of an answer, and gives the numerator of its plan.
    fn check_scores(&self, found: &Priorities) -> f64 {
        let all = (1 << self.prices.len()) - 1;
        let scale = self.numerator(all);
        let agree = |area: f64, numerator: f64| {
            assert!((area * area - numerator).abs() <= 1e-11 * scale, "{area} is not √{numerator}: {self:?}");
        };
        let plan = found.candidates().iter().rev().fold(0, |set, one| set << 1 | u64::from(one.is_chosen()));
        let (today, after) = (found.equivalent_area_today(), found.equivalent_area_after());
        agree(found.equivalent_area_before(), self.numerator(0));
        agree(today, self.numerator(if self.protects { all } else { 0 }));
        agree(after, self.numerator(plan));
        assert!(found.cost() == self.price(plan) && found.cost() <= self.budget);
        for (index, candidate) in found.candidates().iter().enumerate() {
            if self.protects {
                agree(today - candidate.gain(), self.numerator(all ^ 1 << index));
            } else {
                agree(today + candidate.gain(), self.numerator(1 << index));
            }
            if let Some(loss) = candidate.gain_in_plan() {
                agree(after - loss, self.numerator(plan ^ 1 << index));
                assert!(loss > 0.0, "a candidate that adds nothing is bought: {self:?}");
            }
        }
        after * after
    }

    fn best_numerator(&self) -> f64 {
        let affordable = (0..1 << self.prices.len()).filter(|&set| self.price(set) <= self.budget);
        affordable.map(|set| self.numerator(set)).fold(0.0, f64::max)
    }
}

/// These limits send a small map through batches, shortened links and models that leave land out.
const TIGHT: Limits = Limits { batch_pieces: 1, search_links: 30.0, model_land: 1 };

#[test]
fn few_candidates_get_exact_scores_and_the_best_plan_on_every_route() {
    let mut rng = Rng::with_seed(2023);
    for round in 0..150 {
        let count = if round % 25 == 0 { 9 } else { rng.u32(1..7) };
        let case = Case::random(&mut rng, ROUTES[round % ROUTES.len()], 12, count);
        let found = case.prioritize(rng.bool().then_some(TIGHT), 1);
        assert!(found.is_optimal());
        assert!(case.check_scores(&found) >= case.best_numerator() * (1.0 - 1e-11), "{case:?}");
    }
}

#[test]
fn many_candidates_get_exact_scores_and_the_same_plan_on_any_threads() {
    let mut rng = Rng::with_seed(2024);
    for route in ROUTES {
        let case = Case::random(&mut rng, route, 18, 26);
        let found = case.prioritize(Some(TIGHT), 1);
        case.check_scores(&found);
        assert_eq!(case.prioritize(Some(TIGHT), 3), found);
    }
}

#[test]
fn the_bounds_never_cut_off_the_best_plan() {
    let mut rng = Rng::with_seed(2025);
    for _ in 0..2 {
        let mut case = Case::random(&mut rng, Route::Edge, 12, 13);
        (case.prices, case.budget) = ((0..13).map(|_| f64::from(rng.u8(4..7))).collect(), 32.0);
        assert!(case.check_scores(&case.prioritize(None, 2)) >= case.best_numerator() * (1.0 - 1e-11));
    }
}

/// Two woods are joined only by all of eight stones, and each of many larger fields looks better alone.
#[test]
fn a_chain_of_stones_that_are_worthless_alone_is_found() {
    let woods = format!("{0}{1}{0}", "#".repeat(40), ".".repeat(17));
    let stones = format!("{0}{1}.{0}", ".".repeat(40), ".#".repeat(8));
    let (blank, fields) = (".".repeat(97), format!("{0}{1}{0}.", "##.".repeat(13), ".".repeat(18)));
    let map = label(&[&*blank, &woods, &blank].join(" "));
    let candidates = label(&[&*fields, &stones, &fields].join(" "));
    let bridges = BridgeOptions::new().max_length(1.0);
    let found =
        map.prioritize(&candidates, &bridges, &RankOptions::new(50.0), &PriorityOptions::new().budget(8.0));
    let found = found.unwrap();
    let chosen: Vec<_> =
        (1..).zip(found.candidates()).filter(|(_, one)| one.is_chosen()).map(|(id, _)| id).collect();
    assert_eq!(chosen, Vec::from_iter(27..=34));
    assert!(!found.is_optimal());
    assert!(found.candidates()[26..34].iter().all(|stone| stone.gain() < found.candidates()[0].gain()));
}

#[test]
fn given_regions_keep_their_identity_but_fall_apart_where_they_are_cut() {
    let options = LabelOptions::new().connectivity(Connectivity::Four);
    let row = |ids: &[u32]| given(Grid::new(1, ids.len()).unwrap(), ids, &options);
    let ask = |candidates: &[u32], protects| {
        let (bridges, options) =
            (BridgeOptions::new().max_length(0.0), PriorityOptions::new().protect(protects));
        let reserves = row(&[1, 1, 1, 0, 0, 2, 0, 0, 2, 2]);
        reserves.prioritize(&row(candidates), &bridges, &RankOptions::new(1.0), &options).unwrap()
    };
    let is_root = |area: f64, numerator: f64| (area - numerator.sqrt()).abs() < 1e-12;
    let planted = ask(&[0, 0, 0, 1, 1, 0, 0, 0, 0, 0], false);
    assert!(is_root(planted.equivalent_area_today(), 9.0 + 9.0));
    assert!(is_root(planted.equivalent_area_today() + planted.candidates()[0].gain(), 64.0));
    let lost = ask(&[0, 1, 0, 0, 0, 0, 0, 0, 2, 0], true);
    assert!(is_root(lost.equivalent_area_today(), 9.0 + 9.0));
    assert!(is_root(lost.equivalent_area_before(), 1.0 + 1.0 + 4.0));
}

#[test]
fn empty_problems_have_plain_answers_and_wrong_ones_are_refused() {
    let (bridges, species, options) = (BridgeOptions::new(), RankOptions::new(1.0), PriorityOptions::new);
    let ask =
        |map, candidates, options| label(map).prioritize(&label(candidates), &bridges, &species, &options);
    assert_eq!(ask("#.#", "...", options().budget(1.0)).unwrap().candidates(), []);
    assert_eq!(ask("....", "#.##", options().budget(1.0)).unwrap().equivalent_area_after(), 2.0);
    let unaffordable = ask("#..", ".#.", options().budget(0.5)).unwrap();
    assert_eq!((unaffordable.equivalent_area_after(), unaffordable.is_optimal()), (1.0, true));
    assert!(!ask("#..", ".#.", options()).unwrap().is_optimal());
    for wrong in [-1.0, f64::NAN, f64::INFINITY] {
        for options in
            [options().budget(wrong), options().prices(vec![wrong]), options().quality(move |_, _| wrong)]
        {
            assert!(matches!(ask("#..", ".#.", options), Err(Error::InvalidArgument(_))));
        }
    }
    assert!(ask("#..", ".#.", options().prices(vec![])).is_err() && ask("#..", ".#", options()).is_err());
    assert!(
        label("#.")
            .prioritize(&label(".#"), &bridges, &species.clone().index(Index::Iic), &options())
            .is_err()
    );
}

#[test]
fn the_search_can_be_cancelled() {
    let control = Control::new().on_progress(|progress| {
        if progress.stage == "searching for a plan" {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let map = Regions::label("#......".parse().unwrap(), &LabelOptions::new().control(control)).unwrap();
    let options = PriorityOptions::new().budget(2.0);
    let found = map.prioritize(&label("..#.#.#"), &BridgeOptions::new(), &RankOptions::new(1.0), &options);
    assert_eq!(found, Err(Error::Cancelled));
}
