//! Bridges as callers see them.

use std::fmt;
use std::sync::Arc;

use crate::bridges::cells::try_cells;
use crate::bridges::flood::trace::Tracer;
use crate::bridges::flood::voronoi::courses::Courses;
use crate::bridges::line::LineCells;
use crate::bridges::options::Route;
use crate::grid::cell::At;
use landbridge_support::error::{Error, Result};

/// A bridge without its cells.
#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) start: At,
    pub(super) end: At,
    pub(super) length: f64,
}

impl Span {
    #[inline(always)]
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, start: self.end, end: self.start, length: self.length }
    }
}

/// The cells of a list of bridges. They run from the end that is first in scan order, so that a bridge
/// keeps its cells when it is reversed.
pub(super) enum BridgeCells {
    /// The gap cells of the line between the ends, drawn on request.
    Drawn(LineCells),
    /// A shortest chain between the ends, searched for on request.
    Traced(Tracer),
    /// The ways back from where two floods met, followed on request.
    Flooded(Courses),
}

impl BridgeCells {
    fn of(&self, index: usize, span: Span) -> Result<Vec<At>> {
        let first = span.start.min(span.end);
        let last = span.start.max(span.end);
        match self {
            Self::Drawn(line) => line.gap_cells(first, last),
            Self::Traced(tracer) => tracer.cells(index),
            Self::Flooded(courses) => courses.cells(index),
        }
    }
}

/// A way from one region to another.
#[derive(Clone)]
pub struct Bridge {
    span: Span,
    index: usize,
    cells: Arc<BridgeCells>,
}

impl Bridge {
    /// The region that it starts from.
    pub fn from_id(&self) -> u32 {
        self.span.from
    }

    /// The region that it reaches.
    pub fn to_id(&self) -> u32 {
        self.span.to
    }

    /// Its length, as its [`Route`] measures it.
    pub fn length(&self) -> f64 {
        self.span.length
    }

    /// The `(row, col)` of the land cell that it starts from.
    pub fn start(&self) -> (usize, usize) {
        self.span.start.pair()
    }

    /// The `(row, col)` of the land cell that it reaches.
    pub fn end(&self) -> (usize, usize) {
        self.span.end.pair()
    }

    /// On [`Route::Edge`], the corner of the start and the corner of the end that its line runs
    /// between. Corner `(row, col)` is the top left one of that cell. Other routes run between centres, and give `None`.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, LabelOptions, Regions, Route};
    ///
    /// let map = "#...
    ///            ...#";
    /// let regions = Regions::label(map.parse()?, &LabelOptions::new())?;
    /// let bridge = regions.bridge(&BridgeOptions::new().route(Route::Edge))?.unwrap();
    /// assert_eq!((bridge.start(), bridge.end()), ((0, 0), (1, 3)));
    /// assert_eq!((bridge.corners(), bridge.length()), (Some([(1, 1), (1, 3)]), 2.0));
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn corners(&self) -> Option<[(usize, usize); 2]> {
        let BridgeCells::Drawn(line) = &*self.cells else { return None };
        Some(line.corners(self.span.start, self.span.end)?.map(At::pair))
    }

    /// The gap cells between the start and the end, in order. They are worked out on each call.
    ///
    /// # Panics
    ///
    /// If there is no memory for them, or if the costs of a [link](crate::Regions::links) have changed.
    pub fn cells(&self) -> Vec<(usize, usize)> {
        try_cells(self).unwrap_or_else(|error| panic!("{error}"))
    }

    pub(super) fn cells_from_first_end(&self) -> Result<Vec<At>> {
        self.cells.of(self.index, self.span)
    }
}

impl fmt::Debug for Bridge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bridge")
            .field("from_id", &self.from_id())
            .field("to_id", &self.to_id())
            .field("length", &self.length())
            .field("start", &self.start())
            .field("end", &self.end())
            .finish()
    }
}

/// A list of bridges. It is cheap to clone.
#[derive(Clone)]
pub struct Bridges {
    spans: Arc<Vec<Span>>,
    cells: Arc<BridgeCells>,
}

impl Bridges {
    /// The number of bridges.
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Whether there is no bridge.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The bridge at `index`, if there is one.
    pub fn get(&self, index: usize) -> Option<Bridge> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The bridges, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Bridge> + DoubleEndedIterator + '_ {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The sum of their lengths.
    pub fn total_length(&self) -> f64 {
        self.spans.iter().fold(0.0, |total, span| total + span.length)
    }

    fn at(&self, index: usize) -> Bridge {
        Bridge { span: self.spans[index], index, cells: self.cells.clone() }
    }

    pub(super) fn new(spans: impl Into<Arc<Vec<Span>>>, cells: BridgeCells) -> Self {
        Self { spans: spans.into(), cells: Arc::new(cells) }
    }

    pub(super) fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// These bridges, unless the sum of their lengths overflows.
    pub(super) fn if_finite(self) -> Result<Self> {
        if self.total_length().is_finite() { Ok(self) } else { Err(Error::CostOverflow) }
    }

    pub(super) fn cells(&self) -> &BridgeCells {
        &self.cells
    }

    pub(super) fn cells_of(&self, index: usize) -> Result<Vec<At>> {
        self.cells.of(index, self.spans[index])
    }

    /// Another list, whose `spans` have the cells of the bridges at `sources` in this one.
    pub(super) fn pick(&self, spans: Vec<Span>, sources: &[usize]) -> Result<Self> {
        if let BridgeCells::Flooded(courses) = &*self.cells {
            return Ok(Self::new(spans, BridgeCells::Flooded(courses.pick(sources)?)));
        }
        Ok(Self { spans: Arc::new(spans), cells: self.cells.clone() })
    }
}

impl fmt::Debug for Bridges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The bridges of least total length that join all the regions that can be joined.
#[derive(Debug, Clone)]
pub struct Network {
    bridges: Bridges,
    region_count: u32,
    route: Route,
}

impl Network {
    pub(super) fn new(bridges: Bridges, region_count: u32, route: Route) -> Self {
        Self { bridges, region_count, route }
    }

    /// The bridges, shortest first, each from its lower-numbered region.
    pub fn bridges(&self) -> &Bridges {
        &self.bridges
    }

    /// The sets of regions that the bridges join; a region with no bridge is one.
    pub fn group_count(&self) -> u32 {
        self.group_count_within(f64::INFINITY)
    }

    /// The groups that there are with only the bridges of at most `length`. One that is longer only by
    /// rounding counts, as it does for [`max_length`](crate::BridgeOptions::max_length).
    pub fn group_count_within(&self, length: f64) -> u32 {
        let length = self.route.with_rounding(length);
        self.region_count - self.bridges.spans.partition_point(|span| span.length <= length) as u32
    }
}
