//! Bridges between regions. A route's one duty is to grow the minimum spanning [`Forest`]: that is the
//! network, its first bridge is the shortest, and it holds every region's nearest.

pub(crate) mod bridge;
mod by_class;
mod cells;
pub(crate) mod corridors;
mod courses;
mod euclidean;
pub(crate) mod flood;
mod forest;
mod line;
mod link_count;
mod link_list;
pub(crate) mod links;
pub(crate) mod network;
pub(crate) mod options;
mod span;
mod sweep;

use crate::bridges::bridge::{Bridge, Bridges};
use crate::bridges::courses::Courses;
use crate::bridges::flood::voronoi;
use crate::bridges::forest::{Forest, Goal};
use crate::bridges::line::LineCells;
use crate::bridges::network::Network;
use crate::bridges::options::{BridgeOptions, Route};
use crate::bridges::span::Span;
use crate::regions::Regions;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::memory;

impl Regions {
    /// The shortest of all bridges, if there is one. Which of several equals is chosen may change from one
    /// release to the next.
    ///
    /// It takes at most the time and memory of the [network](Self::network), and mostly far less: each bridge
    /// that is found bounds the rest of the search.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, LabelOptions, Regions};
    ///
    /// let map = "#x#
    ///            ...";
    /// let regions = Regions::label(map.parse()?, &LabelOptions::new())?;
    /// let bridge = regions.bridge(&BridgeOptions::new())?.unwrap();
    /// assert_eq!((bridge.start(), bridge.end()), ((0, 0), (0, 2)));
    /// assert_eq!(bridge.cells(), [(1, 0), (1, 1), (1, 2)]);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn bridge(&self, options: &BridgeOptions) -> Result<Option<Bridge>> {
        Ok(self.grow_forest(options, Goal::Shortest)?.iter().next())
    }

    /// The bridges of least total length that join all the regions that can be joined: a minimum spanning
    /// forest. Bridges may cross or share cells, and each counts its whole length.
    ///
    /// A bridge takes 32 bytes, or 48 on the `Ground` and `Cost` routes, and its cells are worked out on request.
    ///
    /// | route | time follows | memory while searching |
    /// | --- | --- | --- |
    /// | [`Route::Cost`], [`Route::Ground`], [`Route::Path`] | the gap cells, as far from land as the flood must go | under a byte for each of those |
    /// | [`Route::Straight`], and `Path` with connectivity 4 and nothing blocked | the map's words and its coast | a few candidates for each coast cell, at most |
    /// | [`Route::Euclidean`], [`Route::Edge`] | the coast, times a logarithm | a few bytes for each coast cell |
    ///
    /// Costs whose sum is too great for an `f64` are refused with [`Error::CostOverflow`](crate::Error::CostOverflow).
    pub fn network(&self, options: &BridgeOptions) -> Result<Network> {
        let bridges = self.grow_forest(options, Goal::Spanning)?;
        // Counts of cells cannot overflow, and on a busy map adding them up takes a twentieth of the time.
        let counts_cells = matches!(options.route, Route::Path | Route::Straight);
        Ok(Network::new(
            if counts_cells { bridges } else { bridges.if_finite()? },
            self.count(),
            options.route,
        ))
    }

    /// For each region that has a bridge, its shortest, in the order of the regions.
    /// [`from_id`](Bridge::from_id) is that region.
    ///
    /// They are picked from the [network](Self::network), in its time, and with as much memory again for the bridges.
    pub fn nearest(&self, options: &BridgeOptions) -> Result<Bridges> {
        let forest = self.grow_forest(options, Goal::Spanning)?;
        let (spans, sources) = first_of_each(forest.spans(), self.count())?;
        forest.pick(spans, &sources)?.if_finite()
    }

    fn grow_forest(&self, options: &BridgeOptions, goal: Goal) -> Result<Bridges> {
        options.check(&self.options.geometry)?;
        if options.route == Route::Straight {
            self.refuse_given("the straight route")?;
        }
        let mut forest = Forest::new(self.count(), goal, options.greatest_length())?;
        let is_open_ground =
            self.connectivity() == Connectivity::Four && !self.grid.may_have_blocked() && !self.is_given();
        let lines = || Courses::Drawn(LineCells::of_route(self, options.route));
        let courses = match options.route {
            Route::Ground | Route::Cost => {
                Courses::Flooded(voronoi::grow(self, &options.terrain(self)?, &mut forest)?)
            }
            _ if forest.is_complete() => lines(),
            Route::Euclidean | Route::Edge => {
                euclidean::forest::grow(self, options.route, &mut forest)?;
                lines()
            }
            Route::Straight => {
                sweep::grow_straight(self, options.min_length.unwrap_or(1), &mut forest)?;
                lines()
            }
            Route::Path if is_open_ground => {
                sweep::grow_bent(self, &mut forest)?;
                lines()
            }
            Route::Path => {
                let terrain = options.terrain(self)?;
                voronoi::grow(self, &terrain, &mut forest)?;
                Courses::Straightest(terrain)
            }
        };
        Ok(Bridges::new(forest.into_spans(), courses))
    }
}

/// For each region that is in a list of bridges, the first that it is in, turned to start from it; and the index of
/// that bridge in the list.
fn first_of_each(list: &[Span], region_count: u32) -> Result<(Vec<Span>, Vec<usize>)> {
    let mut first = memory::collect((0..region_count).map(|_| None))?;
    for (index, span) in (0..list.len() as u32).zip(list) {
        first[span.from as usize - 1].get_or_insert(index);
        first[span.to as usize - 1].get_or_insert(index);
    }
    let mut spans = Vec::new();
    let mut sources = Vec::new();
    for (region, index) in (1..).zip(first) {
        let Some(index) = index else { continue };
        let span = list[index as usize];
        memory::push(&mut spans, if span.from == region { span } else { span.reversed() })?;
        memory::push(&mut sources, index as usize)?;
    }
    Ok((spans, sources))
}
