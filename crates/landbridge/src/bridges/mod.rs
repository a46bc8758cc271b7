//! Bridges between regions. A route's one duty is to grow the minimum spanning [`Forest`]: that is the
//! network, its first bridge is the shortest, and it holds every region's nearest.

mod answer;
mod breadth;
mod candidates;
mod cheapest;
mod euclidean;
mod flood;
mod forest;
mod kdtree;
mod line;
mod options;
mod sorting;
mod sweep;

pub use answer::{Bridge, Bridges, Network};
use answer::{CellLists, Cells, Span};
use forest::{Forest, Goal};
use line::Pen;
pub use options::{BridgeOptions, Route};

use crate::{Connectivity, Regions, Result, memory};

impl Regions {
    /// The shortest of all bridges, if there is one. Which of several equals is chosen may change from one
    /// release to the next.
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
    pub fn network(&self, options: &BridgeOptions) -> Result<Network> {
        Ok(Network::new(self.grow_forest(options, Goal::Spanning)?, self.count()))
    }

    /// For each region that has a bridge, its shortest, in the order of the regions.
    /// [`from_id`](Bridge::from_id) is that region.
    pub fn nearest(&self, options: &BridgeOptions) -> Result<Bridges> {
        let forest = self.grow_forest(options, Goal::Spanning)?;
        let mut shortest = memory::collect((0..self.count()).map(|_| None))?;
        for (index, span) in (0..forest.len() as u32).zip(forest.spans()) {
            shortest[span.from as usize - 1].get_or_insert(index);
            shortest[span.to as usize - 1].get_or_insert(index);
        }
        let mut spans = Vec::new();
        let mut sources = Vec::new();
        for (region, index) in (1..).zip(shortest) {
            let Some(index) = index else { continue };
            let span = forest.spans()[index as usize];
            memory::push(&mut spans, if span.from == region { span } else { span.reversed() })?;
            memory::push(&mut sources, index as usize)?;
        }
        forest.pick(spans, &sources)
    }

    fn grow_forest(&self, options: &BridgeOptions, goal: Goal) -> Result<Bridges> {
        options.check(&self.options.geometry)?;
        let mut forest = Forest::new(self.count(), goal, options.greatest_length())?;
        let is_open_ground = self.connectivity() == Connectivity::Four && !self.grid.may_have_blocked();
        let lines = |period| Cells::Drawn(Pen::new(self.grid.clone(), self.connectivity(), period));
        let cells = match (options.route, options.costs.as_deref()) {
            (Route::Cost, Some(costs)) => Cells::Listed(cheapest::grow(self, costs, &mut forest)?),
            _ if forest.is_complete() => lines(None),
            (Route::Euclidean, _) => {
                euclidean::grow(self, &mut forest)?;
                lines(self.options.geometry.period())
            }
            (Route::Straight, _) => {
                sweep::grow_straight(self, options.min_length.unwrap_or(1), &mut forest)?;
                lines(None)
            }
            _ if is_open_ground => {
                sweep::grow_bent(self, &mut forest)?;
                lines(None)
            }
            _ => Cells::Listed(breadth::grow(self, &mut forest)?),
        };
        Ok(Bridges::new(forest.into_spans(), cells))
    }
}

/// The nearest bridges within each of several maps, as one list. Each map comes with the numbers that its
/// regions have in that list.
pub(crate) fn nearest_of_parts(
    parts: impl Iterator<Item = Result<(Regions, Vec<u32>)>>,
    options: &BridgeOptions,
) -> Result<Bridges> {
    let (mut spans, mut lists) = (Vec::new(), CellLists::default());
    for part in parts {
        let (regions, ids) = part?;
        let nearest = regions.nearest(options)?;
        for (index, &span) in nearest.spans().iter().enumerate() {
            memory::push(
                &mut spans,
                Span { from: ids[span.from as usize - 1], to: ids[span.to as usize - 1], ..span },
            )?;
            lists.push(&nearest.cells_of(index))?;
        }
    }
    let mut order = memory::collect(0..spans.len())?;
    order.sort_unstable_by_key(|&index| spans[index].from);
    let sorted = memory::collect(order.iter().map(|&index| spans[index]))?;
    Bridges::new(spans, Cells::Listed(lists)).pick(sorted, &order)
}
