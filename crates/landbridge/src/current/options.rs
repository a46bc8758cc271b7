//! What conducts, and where the current comes from.

use std::fmt;
use std::sync::Arc;

use landbridge_support::connectivity::Connectivity;

use crate::terrain::{CostAt, Movement};

/// What is averaged between two neighbouring cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Average {
    /// Their costs, as for two resistors in series.
    #[default]
    Resistance,
    /// The inverses of their costs. A barrier that is one cell thick then holds little back.
    Conductance,
}

/// How a map conducts.
#[derive(Clone, Default)]
pub struct FlowOptions {
    pub(super) movement: Movement,
    pub(super) average: Average,
    pub(super) window: Option<MovingWindow>,
}

impl FlowOptions {
    /// Current between regions, where every cell that is not blocked costs 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// The resistance of each cell, by its row and column. It is above 0, and infinity blocks a gap cell. A land cell
    /// whose cost is NaN or infinite has the least cost on the map.
    pub fn costs(mut self, cost_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static) -> Self {
        self.movement.costs = Some(Arc::new(cost_at));
        self
    }

    /// The neighbours that a cell is joined to. They are those of the map's connectivity unless this is called.
    pub fn moves(mut self, moves: Connectivity) -> Self {
        self.movement.moves = Some(moves);
        self
    }

    /// Whether current may pass diagonally between two blocked cells, as it does in Circuitscape.
    pub fn squeeze(mut self, squeeze: bool) -> Self {
        self.movement.squeeze = squeeze;
        self
    }

    /// What is averaged between two neighbours.
    pub fn average(mut self, average: Average) -> Self {
        self.average = average;
        self
    }

    /// Asks for the current everywhere, and not between regions.
    pub fn everywhere(mut self, window: MovingWindow) -> Self {
        self.window = Some(window);
        self
    }
}

impl fmt::Debug for FlowOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowOptions")
            .field("average", &self.average)
            .field("window", &self.window)
            .finish_non_exhaustive()
    }
}

/// A disc that moves over the map, as in Omniscape. At each place, the sources in it send current to its centre.
#[derive(Clone)]
pub struct MovingWindow {
    pub(super) radius: f64,
    pub(super) stride: Option<usize>,
    pub(super) sources: Option<Arc<CostAt>>,
    pub(super) normalize: bool,
}

impl MovingWindow {
    /// A disc of this radius, in the geometry's unit. Each land cell is a source of strength 1.
    pub fn new(radius: f64) -> Self {
        Self { radius, stride: None, sources: None, normalize: false }
    }

    /// The odd number of cells from one centre to the next.
    pub fn stride(mut self, cells: usize) -> Self {
        self.stride = Some(cells);
        self
    }

    /// The stride for a radius of so many cells, unless another is set: the greatest odd number up to a tenth, or 1.
    pub fn default_stride(radius_in_cells: f64) -> usize {
        let tenth = (radius_in_cells / 10.0 * (1.0 + 1e-9)) as usize;
        tenth.saturating_sub(1) | 1
    }

    /// The strength of each cell as a source, by its row and column. It is finite and 0 or more, and NaN counts as 0.
    pub fn sources(mut self, strength_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static) -> Self {
        self.sources = Some(Arc::new(strength_at));
        self
    }

    /// Whether to divide by the current that there would be if every cost were 1.
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.normalize = normalize;
        self
    }
}

impl fmt::Debug for MovingWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MovingWindow")
            .field("radius", &self.radius)
            .field("stride", &self.stride)
            .finish_non_exhaustive()
    }
}
