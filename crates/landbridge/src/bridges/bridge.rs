//! Bridges as callers see them.

use std::fmt;
use std::sync::Arc;

use landbridge_support::error::{Error, Result};
use landbridge_support::memory;

use crate::bridges::courses::Courses;
use crate::bridges::span::Span;
use crate::grid::cell::At;

/// A way from one region to another.
#[derive(Clone)]
pub struct Bridge {
    span: Span,
    index: usize,
    courses: Arc<Courses>,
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

    /// The length, as the [`Route`](crate::Route) measures it.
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

    /// On [`Route::Edge`](crate::Route::Edge), the corner of the start and the corner of the end that its line runs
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
        let Courses::Drawn(line) = &*self.courses else { return None };
        Some(line.corners(self.span.start, self.span.end)?.map(At::pair))
    }

    /// The gap cells between the start and the end, in order. Making those of a chain land joins its regions.
    /// They are worked out on each call.
    ///
    /// # Panics
    ///
    /// If there is no memory for them, or if the costs of a [link](crate::Regions::links) have changed.
    pub fn cells(&self) -> Vec<(usize, usize)> {
        self.try_cells().unwrap_or_else(|error| panic!("{error}"))
    }

    /// Gives the [cells](Self::cells), or an error where that would panic.
    pub fn try_cells(&self) -> Result<Vec<(usize, usize)>> {
        self.in_own_order(self.courses.cells(self.index, &self.span)?)
    }

    /// The gap cells that the bridge passes through, in order: its [cells](Self::cells), but for those that lie
    /// beside [diagonal steps](crate::BridgeOptions::moves).
    pub fn course(&self) -> Result<Vec<(usize, usize)>> {
        self.in_own_order(self.courses.course(self.index, &self.span)?)
    }

    /// Turns cells that run from the first end in scan order to run from the start.
    fn in_own_order(&self, cells: Vec<At>) -> Result<Vec<(usize, usize)>> {
        let mut cells = memory::collect(cells.into_iter().map(At::pair))?;
        if self.span.start > self.span.end {
            cells.reverse();
        }
        Ok(cells)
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
    courses: Arc<Courses>,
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
        Bridge { span: self.spans[index], index, courses: self.courses.clone() }
    }

    pub(super) fn new(spans: impl Into<Arc<Vec<Span>>>, courses: Courses) -> Self {
        Self { spans: spans.into(), courses: Arc::new(courses) }
    }

    pub(super) fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// These bridges, unless the sum of their lengths overflows.
    pub(super) fn if_finite(self) -> Result<Self> {
        if self.total_length().is_finite() { Ok(self) } else { Err(Error::CostOverflow) }
    }

    pub(super) fn courses(&self) -> &Courses {
        &self.courses
    }

    /// Another list, whose `spans` have the cells of the bridges at `sources` in this one.
    pub(super) fn pick(&self, spans: Vec<Span>, sources: &[usize]) -> Result<Self> {
        if let Courses::Flooded(courses) = &*self.courses {
            return Ok(Self::new(spans, Courses::Flooded(courses.pick(sources)?)));
        }
        Ok(Self { spans: Arc::new(spans), courses: self.courses.clone() })
    }
}

impl fmt::Debug for Bridges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
