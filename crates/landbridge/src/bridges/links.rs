//! The shortest bridge of every pair of regions.

use crate::bridges::bridge::Bridges;
use crate::bridges::courses::Courses;
use crate::bridges::line::LineCells;
use crate::bridges::link_count::{LinkCount, sample};
use crate::bridges::options::{BridgeOptions, Route};
use crate::bridges::span::Span;
use crate::bridges::{euclidean, flood, sweep};
use crate::grid::cell::At;
use crate::regions::Regions;
use landbridge_support::error::{MAX_LINKS, Result};
use landbridge_support::{memory, union_find};

/// One core finds about so many links of straight lines in a second.
const LINES_PER_SECOND: f64 = 5e5;

/// The shortest bridge of every pair of regions that has one.
#[derive(Debug, Clone)]
pub struct Links {
    bridges: Bridges,
    region_count: u32,
    group_count: u32,
}

impl Links {
    /// The most links in one answer: all the pairs of 10,000 regions.
    pub const MAX_LEN: usize = MAX_LINKS;

    /// The bridges, each from its lower-numbered region, in the order of `from_id` and then of `to_id`.
    pub fn bridges(&self) -> &Bridges {
        &self.bridges
    }

    /// The sets of regions that the links join; a region with no link is one.
    pub fn group_count(&self) -> u32 {
        self.group_count
    }

    /// The group of each region, with only the links of at most `length`; one that is longer only by rounding
    /// counts. Region `n` is at index `n - 1`. Groups are numbered from 1 in the order of their first regions.
    pub fn groups_within(&self, length: f64) -> Result<Vec<u32>> {
        groups(self.region_count, self.bridges.spans(), length * (1.0 + 1e-12))
    }
}

fn groups(region_count: u32, spans: &[Span], length: f64) -> Result<Vec<u32>> {
    let within = spans.iter().filter(|span| span.length <= length);
    union_find::number_sets(region_count as usize, within.map(|span| (span.from - 1, span.to - 1)))
}

impl Regions {
    /// The shortest bridge of every pair of regions, up to the [greatest length](BridgeOptions::max_length).
    ///
    /// A link takes 32 bytes, and its cells are found only when they are asked for. [`Route::Path`],
    /// [`Route::Ground`] and [`Route::Cost`] search from each region in turn, so their time follows the sum of the
    /// areas within reach of each, and every thread holds 24 bytes a cell of one such area. Asking for a link's cells repeats
    /// its region's search once, and keeps a byte for each cell of that region's links.
    /// [`Route::Euclidean`] and
    /// [`Route::Edge`] compare only the coasts that are within reach, and [`Route::Straight`] sweeps the map once.
    ///
    /// More than [`Links::MAX_LEN`] links are refused with [`Error::TooManyLinks`](crate::Error::TooManyLinks): at once, if nearly all of
    /// a sample of the regions have more than their share of that number.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, LabelOptions, Regions};
    ///
    /// let map = "#.#..#
    ///            ......";
    /// let regions = Regions::label(map.parse()?, &LabelOptions::new())?;
    /// let links = regions.links(&BridgeOptions::new().max_length(5.0))?;
    /// let found = links.bridges().iter().map(|link| (link.from_id(), link.to_id(), link.length()));
    /// assert!(found.eq([(1, 2, 1.0), (2, 3, 2.0)]));
    /// assert_eq!(links.groups_within(1.0)?, [1, 1, 2]);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn links(&self, options: &BridgeOptions) -> Result<Links> {
        self.links_up_to(options, MAX_LINKS)
    }

    /// About how many seconds of one core [`links`](Self::links) will take, from a sample of the regions. A small map
    /// may get a bound instead, of well under a minute. It finds the same faults in the options, and the same sure
    /// signs of too many links.
    pub fn links_seconds(&self, options: &BridgeOptions) -> Result<f64> {
        options.check(&self.options.geometry)?;
        let (max_length, count) = (options.greatest_length(), LinkCount::new(MAX_LINKS));
        match options.route {
            Route::Path | Route::Ground | Route::Cost => {
                flood::links::seconds(self, &options.terrain(self)?, max_length, &count)
            }
            Route::Euclidean | Route::Edge if self.count() > 0 => {
                self.forecast_lines(max_length, &count)?;
                let (cells, sample) = (self.cell_of_each()?, sample(self.count()));
                let share = f64::from(self.count()) / sample.len() as f64;
                let ends: usize =
                    sample.map(|region| self.lines_from(region, &cells, max_length).count()).sum();
                Ok(share * ends as f64 / 2.0 / LINES_PER_SECOND)
            }
            // A sweep takes about as long as labelling did.
            _ => Ok(0.0),
        }
    }

    pub(crate) fn links_up_to(&self, options: &BridgeOptions, most_links: usize) -> Result<Links> {
        options.check(&self.options.geometry)?;
        let count = LinkCount::new(most_links);
        let lines = |mut spans: Vec<Span>| {
            spans.sort_unstable_by_key(|span| (span.from, span.to));
            Bridges::new(spans, Courses::Drawn(LineCells::of_route(self, options.route)))
        };
        let max_length = options.greatest_length();
        let bridges = match options.route {
            Route::Path | Route::Ground | Route::Cost => {
                let tracer = flood::links::links(self, options.terrain(self)?, max_length, &count)?;
                Bridges::new(tracer.spans.clone(), Courses::Traced(tracer))
            }
            Route::Straight => lines(sweep::links(self, options, &count)?),
            Route::Euclidean | Route::Edge => {
                self.forecast_lines(max_length, &count)?;
                lines(euclidean::links(self, options.route, max_length, &count)?)
            }
        };
        let bridges = bridges.if_finite()?;
        let group_count =
            groups(self.count(), bridges.spans(), f64::INFINITY)?.into_iter().max().unwrap_or(0);
        Ok(Links { bridges, region_count: self.count(), group_count })
    }

    fn forecast_lines(&self, max_length: f64, count: &LinkCount) -> Result<()> {
        let mut cells = Vec::new();
        count.forecast(self.count(), |region, enough| {
            if cells.is_empty() {
                cells = self.cell_of_each()?;
            }
            Ok(self.lines_from(region, &cells, max_length).take(enough).count())
        })
    }

    /// Those of the regions' `cells` that surely have a link to `region`. Two regions have one, over whatever lies
    /// between, if any cell of one is within reach of any of the other.
    fn lines_from<'a>(&self, region: u32, cells: &'a [At], max_length: f64) -> impl Iterator<Item = &'a At> {
        let (ruler, own) = (self.options.geometry.ruler(), cells[region as usize - 1]);
        cells.iter().filter(move |&&cell| cell != own && ruler(own, cell) <= max_length)
    }

    fn cell_of_each(&self) -> Result<Vec<At>> {
        let mut cells = memory::collect((0..self.count()).map(|_| At::new(0, 0)))?;
        let mut runs = Vec::new();
        for row in 0..self.grid.rows() {
            self.list_runs(row, &mut runs);
            for run in runs.drain(..) {
                cells[run.region as usize - 1] = At::new(row, run.start as usize);
            }
        }
        Ok(cells)
    }
}
