//! What may be asked of `join` and `restore`.

use std::fmt;
use std::sync::Arc;

use landbridge_support::error::{Result, invalid};

use crate::terrain::CostAt;

/// How [`Regions::join`](crate::Regions::join) prices cells, and how long it searches.
#[derive(Clone)]
pub struct JoinOptions {
    pub(super) costs: Option<Arc<CostAt>>,
    pub(super) effort: u32,
}

impl Default for JoinOptions {
    fn default() -> Self {
        Self { costs: None, effort: 1 }
    }
}

impl JoinOptions {
    /// Every gap cell costs 1, and the effort is 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cost of opening each gap cell, by `(row, col)`. It is 0 or more; infinity blocks the cell. A cell
    /// may be asked about more than once, and must get the same answer.
    pub fn costs(mut self, cost_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static) -> Self {
        self.costs = Some(Arc::new(cost_at));
        self
    }

    /// Searches up to `effort` times as long, which is 1 or more. A search ends once its answer is proven
    /// best.
    pub fn effort(mut self, effort: u32) -> Self {
        self.effort = effort;
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.effort == 0 { invalid("the effort must be 1 or more") } else { Ok(()) }
    }
}

impl fmt::Debug for JoinOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinOptions").field("effort", &self.effort).finish_non_exhaustive()
    }
}

/// The most that [`Regions::restore`](crate::Regions::restore) may spend. A sum that is over it only by
/// rounding, as three times 0.1 is over 0.3 in binary, is within it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Budget {
    /// A sum of [costs](RestoreOptions::costs), or a number of cells if none are given.
    Cost(f64),
    /// An area, in the unit of the map's [`Geometry`](crate::Geometry). Each cell costs its own area.
    Area(f64),
}

/// How [`Regions::restore`](crate::Regions::restore) prices cells, where it starts, and how long it searches.
#[derive(Debug, Clone)]
pub struct RestoreOptions {
    pub(super) common: JoinOptions,
    pub(super) start: Option<(usize, usize)>,
    /// A graph of more nodes is searched as a large one. Tests lower it.
    pub(super) large_nodes: usize,
}

impl Default for RestoreOptions {
    fn default() -> Self {
        Self { common: JoinOptions::default(), start: None, large_nodes: 250_000 }
    }
}

impl RestoreOptions {
    /// Every gap cell costs 1, the region may be anywhere, and the effort is 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`JoinOptions::costs`]. Only cells within reach of the budget are asked about. It cannot go with
    /// [`Budget::Area`].
    pub fn costs(mut self, cost_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static) -> Self {
        self.common = self.common.costs(cost_at);
        self
    }

    /// A land cell that the restored region must hold.
    pub fn start(mut self, row: usize, col: usize) -> Self {
        self.start = Some((row, col));
        self
    }

    /// As [`JoinOptions::effort`].
    pub fn effort(mut self, effort: u32) -> Self {
        self.common = self.common.effort(effort);
        self
    }
}
