//! Each region's nearest neighbour of its own class.
//!
//! Plainly: for each class, make a map with only that class as land, and search it. That takes classes times
//! cells, so all classes are searched at once: from each run to the rows near it, or else by one tree of coasts for
//! each class, on the `Euclidean` and `Edge` routes; by one scan for [`straight`] bridges; and by a small search around
//! each region for [`chains`] of cells.

mod chains;
mod straight;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::bridges::bridge::Bridges;
use crate::bridges::courses::Courses;
use crate::bridges::forest::{Forest, Goal};
use crate::bridges::line::{Detours, LineCells};
use crate::bridges::options::{BridgeOptions, Route};
use crate::bridges::span::Span;
use crate::bridges::{euclidean, first_of_each};
use crate::grid::Grid;
use crate::grid::cell::{At, Cell};
use crate::regions::Regions;
use crate::regions::classes::ClassRegions;
use crate::regions::locator::Locator;
use crate::terrain::Terrain;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

impl ClassRegions {
    /// For each region, its shortest bridge to a region of the same class, in the order of the regions. Land
    /// of other classes counts as gap on the way.
    ///
    /// The time follows the cells, however many classes there are. But on [`Route::Ground`] and [`Route::Cost`],
    /// and where blocked cells turn a [`Route::Path`] aside, it follows the area that is nearer to each region than its
    /// neighbour is, up to that of one whole search for each class.
    pub fn nearest(&self, options: &BridgeOptions) -> Result<Bridges> {
        options.check(&self.regions.options.geometry)?;
        let map = ClassMap::new(self, options)?;
        let mut detours = Detours::default();
        let spans = match options.route {
            Route::Straight => straight::nearest(&map)?,
            Route::Euclidean | Route::Edge => {
                let spans = map.nearest_over_anything()?;
                map.leave_out_own_land(&spans, &mut detours)?;
                spans
            }
            Route::Path => {
                let terrain = map.terrain()?;
                return Ok(Bridges::new(chains::shortest(&map, &terrain)?, Courses::Straightest(terrain)));
            }
            Route::Ground | Route::Cost => chains::cheapest(&map, &mut detours)?,
        };
        Bridges::new(spans, Courses::Drawn(map.lines.with_detours(detours))).if_finite()
    }
}

/// A map of classes, and the question about it.
struct ClassMap<'a> {
    regions: &'a Regions,
    options: &'a BridgeOptions,
    /// For each region, from 1, the number of its class, from 1.
    classes: Vec<u32>,
    class_count: usize,
    /// For each class, its number of regions.
    region_counts: Vec<u32>,
    locator: Locator<'a>,
    /// The lines of bridges, which are drawn with all the land as gap.
    lines: LineCells,
}

impl<'a> ClassMap<'a> {
    fn new(patches: &'a ClassRegions, options: &'a BridgeOptions) -> Result<Self> {
        let regions = &patches.regions;
        let mut numbers = FxHashMap::default();
        let mut classes = memory::zeroed(patches.classes().len() + 1)?;
        for (number, class) in classes[1..].iter_mut().zip(patches.classes()) {
            memory::reserve_entry(&mut numbers)?;
            let next = numbers.len() as u32 + 1;
            *number = *numbers.entry(class).or_insert(next);
        }
        let mut region_counts = memory::zeroed(numbers.len() + 1)?;
        classes.iter().for_each(|&class| region_counts[class as usize] += 1);
        let lines = LineCells::of_route(regions, options.route).over(Arc::new(regions.grid.without_land()?));
        Ok(Self {
            regions,
            options,
            classes,
            class_count: numbers.len(),
            region_counts,
            locator: Locator::new(regions)?,
            lines,
        })
    }

    #[inline(always)]
    fn class_of(&self, region: u32) -> u32 {
        self.classes[region as usize]
    }

    fn has_several_regions(&self, class: u32) -> bool {
        self.region_counts[class as usize] > 1
    }

    /// A cell of the map on which only one class is land.
    #[inline(always)]
    fn cell_for(&self, class: u32, at: At) -> Option<Cell> {
        match self.regions.grid.at(at)? {
            Cell::Land => Some(Cell::land_if(self.class_of(self.locator.region_at(at)) == class)),
            cell => Some(cell),
        }
    }

    /// Labels another grid as this map was, but keeps its small regions.
    fn label(&self, grid: Grid) -> Result<Regions> {
        Regions::label(grid, &self.regions.options.clone().min_cells(0).min_area(0.0))
    }

    /// The terrain on which all the land is gap.
    fn terrain(&self) -> Result<Terrain> {
        self.options.terrain(&self.label(self.regions.grid.without_land()?)?)
    }

    /// Each region's nearest, whatever lies between.
    fn nearest_over_anything(&self) -> Result<Vec<Span>> {
        let (route, max_length) = (self.options.route, self.options.greatest_length());
        let has_fellows = |class| self.has_several_regions(class);
        if let Some(spans) =
            euclidean::by_rows::nearest(self.regions, route, &self.classes, has_fellows, max_length)?
        {
            return Ok(spans);
        }
        let mut forest = Forest::new(self.regions.count(), Goal::Spanning, max_length)?;
        if !forest.is_complete() {
            euclidean::forest::grow_by_class(self.regions, route, &self.classes, &mut forest)?;
        }
        Ok(first_of_each(&forest.into_spans(), self.regions.count())?.0)
    }

    /// On a plane, land under a region's shortest line would be nearer still, so it is of another class. Over
    /// an ellipsoid the drawn line may stray from the true one, and onto the class's own land.
    fn leave_out_own_land(&self, spans: &[Span], detours: &mut Detours) -> Result<()> {
        if self.regions.options.geometry.uniform_size().is_some() {
            return Ok(());
        }
        let job = Job::new(self.regions.control(), "drawing bridges", spans.len());
        let strays = |spans: &[Span]| {
            let mut strays = Vec::new();
            for span in spans {
                let mut cells = self.lines.course(span.ends())?;
                let drawn = cells.len();
                cells.retain(|&at| self.cell_for(self.class_of(span.from), at) == Some(Cell::Gap));
                if cells.len() < drawn {
                    memory::push(&mut strays, (*span, cells))?;
                }
            }
            job.advance(spans.len())?;
            Ok(strays)
        };
        job.map_in_order(spans.chunks(TASK_REGIONS), strays, |strays| {
            strays.iter().try_for_each(|(span, cells)| detours.insert(span, cells, cells))
        })
    }
}

/// The regions in one task.
const TASK_REGIONS: usize = 1 << 10;
