//! The greedy restoration plan, kept up to date step by step.
//!
//! The plain way is to score every gap cell again after each step. Two things make that needless.
//!
//! - A cell's gain is the area of the regions that it touches *other than the largest*. So the cell *watches* only
//!   those, and is ranked again when one of them takes part in a merge, or a cell beside it is opened. The largest
//!   regions, which touch most cells and merge most often, are watched by few.
//! - Of the cells that touch the same set of regions, only the first in scan order can be chosen: their gains stay
//!   equal, and once it is opened the others gain nothing. So only the first is ranked. A later one can overtake it
//!   only by touching something new, a cell opened beside it, and then it is ranked anyway.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::breach::openings::{ExactArea, Opening, RegionAreas, Touched};
use crate::grid::cell::{At, Cell};
use crate::regions::Regions;
use crate::regions::locator::Locator;
use landbridge_support::error::{Error, Result};
use landbridge_support::job::{Job, pieces};
use landbridge_support::{memory, union_find};

impl Regions {
    /// Up to `steps` cells to open, one after another. Each step opens the gap cell of greatest
    /// [gain](Opening::gain_area), the first in scan order among equals, and the next step sees the changed
    /// map. The plan ends early when no cell touches two regions.
    ///
    /// It is greedy: another choice of as many cells may gain more.
    ///
    /// ```
    /// use landbridge::{LabelOptions, Regions};
    ///
    /// let plan = Regions::label("#.###.##".parse()?, &LabelOptions::new())?.plan(10)?;
    /// let steps: Vec<_> = plan.iter().map(|step| (step.position(), step.merged_cells())).collect();
    /// assert_eq!(steps, [((0, 5), 6), ((0, 1), 8)]);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn plan(&self, steps: usize) -> Result<Vec<Opening>> {
        self.refuse_given("the plan")?;
        let mut planner = Planner::new(self)?;
        let job = Job::new(self.control(), "ranking cells", self.grid.rows());
        job.map_in_order(
            pieces(0..self.grid.rows(), self.strip_rows()),
            |rows| {
                job.advance(rows.len())?;
                let mut openings = self.map_openings(rows, |at, touched| (touched.sorted(), at))?;
                openings.sort_unstable();
                openings.dedup_by_key(|&mut (touched, _)| touched);
                Ok(openings)
            },
            |openings| openings.into_iter().try_for_each(|(touched, at)| planner.rank(at, touched)),
        )?;
        let job = Job::new(self.control(), "planning", steps.min(self.count() as usize));
        let mut plan = Vec::new();
        while plan.len() < steps
            && let Some((gain, Reverse(at))) = planner.ranking.pop()
        {
            // An entry that is out of date has been followed by a fresh one.
            let touched = planner.touched(at);
            let is_current = touched.joins_regions() && planner.areas.gain(touched) == gain;
            if is_current {
                memory::push(&mut plan, planner.areas.opening(at, touched))?;
                planner.open(at, touched)?;
            }
            job.advance(is_current.into())?;
        }
        Ok(plan)
    }
}

struct Planner<'a> {
    regions: &'a Regions,
    locator: Locator<'a>,
    /// A union-find of the regions. The rest is kept for its roots.
    merged: Vec<u32>,
    areas: RegionAreas,
    watchers: Vec<Vec<At>>,
    /// The cells that have been opened, and a region that each is part of.
    opened: HashMap<At, u32>,
    ranking: BinaryHeap<(ExactArea, Reverse<At>)>,
}

impl<'a> Planner<'a> {
    fn new(regions: &'a Regions) -> Result<Self> {
        let slots = regions.count() as usize + 1;
        Ok(Self {
            regions,
            locator: Locator::new(regions)?,
            merged: union_find::singletons(slots)?,
            areas: RegionAreas::new(regions)?,
            watchers: memory::collect((0..slots).map(|_| Vec::new()))?,
            opened: HashMap::new(),
            ranking: BinaryHeap::new(),
        })
    }

    fn neighbours(&self, at: At) -> impl Iterator<Item = At> + use<> {
        (0..self.regions.connectivity().neighbours()).map(move |step| at.step(step))
    }

    /// The regions that a cell touches now. An opened cell touches just one, since it joined them.
    fn touched(&mut self, at: At) -> Touched {
        Touched::new(self.neighbours(at).map(|neighbour| {
            let region = match self.locator.region_at(neighbour) {
                0 => self.opened.get(&neighbour).copied().unwrap_or(0),
                region => region,
            };
            union_find::find(&mut self.merged, region)
        }))
    }

    fn rank(&mut self, at: At, touched: Touched) -> Result<()> {
        if !touched.joins_regions() {
            return Ok(());
        }
        let bytes = self.ranking.len() * size_of::<(ExactArea, At)>();
        self.ranking.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes })?;
        self.ranking.push((self.areas.gain(touched), Reverse(at)));
        let largest = self.areas.largest(touched);
        let mut watched = touched.iter().filter(|&region| region != largest);
        watched.try_for_each(|region| memory::push(&mut self.watchers[region as usize], at))
    }

    fn open(&mut self, at: At, touched: Touched) -> Result<()> {
        let root = touched.iter().min().unwrap_or(0);
        self.areas.merge(root, at, touched);
        self.opened.insert(at, root);
        let is_gap = |at: &At| self.regions.grid.get(at.row as usize, at.col as usize) == Some(Cell::Gap);
        let mut changed: Vec<At> = self.neighbours(at).filter(is_gap).collect();
        for region in touched.iter() {
            self.merged[region as usize] = root;
            changed.extend(std::mem::take(&mut self.watchers[region as usize]));
        }
        changed.sort_unstable();
        changed.dedup();
        changed.into_iter().try_for_each(|at| {
            let touched = self.touched(at);
            self.rank(at, touched)
        })
    }
}
