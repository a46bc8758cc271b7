//! What a bridge is, and which bridges exist.

use std::fmt;
use std::sync::Arc;

use crate::grid::geometry::Geometry;
use crate::regions::Regions;
use crate::terrain::{Movement, Terrain};
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::{Result, invalid};

/// What a bridge is, and how it is measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Route {
    /// Any chain of gap cells, around blocked cells. Its length is the number of its cells. Of equally short chains
    /// between the same ends, the one nearest to the straight line is taken.
    #[default]
    Path,
    /// A chain of gap cells in one row or one column, with land at both ends of that line. Its length is
    /// the number of its cells.
    Straight,
    /// The line between two cell centres, over whatever lies between. Its length is the ground distance,
    /// and its cells are the gap cells under it. On an ellipsoid it is chosen by its chord, measured by its
    /// geodesic, and may cross the date line. Sheared cells are refused.
    Euclidean,
    /// Any chain of gap cells, around blocked cells. Its length is the sum, over its steps from land to
    /// land, of the step's ground length times the mean of its two cells' [costs](BridgeOptions::costs).
    /// Land costs 0. Of equally cheap chains, one with the fewest cells is taken.
    Cost,
    /// The shortest line between the outlines of two regions, over whatever lies between. It runs between
    /// [corners](crate::Bridge::corners) of its start and its end, and is 0 long where they share one. In all
    /// else it is like [`Euclidean`](Self::Euclidean).
    Edge,
    /// The shortest way around blocked cells, in the unit of the map's [`Geometry`]. It is [`Cost`](Self::Cost)
    /// with every gap cell at 1.
    Ground,
}

impl Route {
    /// A limit on lengths, with room for rounding: three steps of 0.1 are a hair more than 0.3 in binary.
    pub(super) fn with_rounding(self, length: f64) -> f64 {
        if matches!(self, Self::Path | Self::Straight) { length } else { length * (1.0 + 1e-12) }
    }
}

/// Which bridges exist.
#[derive(Clone, Default)]
pub struct BridgeOptions {
    pub(crate) route: Route,
    is_route_named: bool,
    pub(crate) min_length: Option<u64>,
    pub(crate) max_length: Option<f64>,
    pub(crate) movement: Movement,
}

impl BridgeOptions {
    /// [`Route::Path`], of any length.
    pub fn new() -> Self {
        Self::default()
    }

    /// What a bridge is.
    pub fn route(mut self, route: Route) -> Self {
        self.route = route;
        self.is_route_named = true;
        self
    }

    /// Bridges of fewer cells do not exist. For [`Route::Straight`] only.
    pub fn min_length(mut self, cells: u64) -> Self {
        self.min_length = Some(cells);
        self
    }

    /// Longer bridges do not exist. One that is longer only by rounding does.
    pub fn max_length(mut self, length: f64) -> Self {
        self.max_length = Some(length);
        self
    }

    /// The cost of each gap cell by `(row, col)`, for [`Route::Cost`], which is then the route unless another
    /// is named. A cost is 0 or more; infinity blocks the cell.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, LabelOptions, Regions};
    ///
    /// let map = "#.#
    ///            ...";
    /// let regions = Regions::label(map.parse()?, &LabelOptions::new())?;
    /// let options = BridgeOptions::new().costs(|row, _| [10.0, 1.0][row]);
    /// let detour = regions.bridge(&options)?.unwrap();
    /// assert_eq!((detour.length(), detour.cells()), (3.0, vec![(1, 0), (1, 1), (1, 2)]));
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn costs(mut self, cost_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static) -> Self {
        self.movement.costs = Some(Arc::new(cost_at));
        if !self.is_route_named {
            self.route = Route::Cost;
        }
        self
    }

    /// The steps of [`Route::Ground`] and [`Route::Cost`]. They are those of the map's connectivity by default,
    /// and always on [`Route::Path`].
    ///
    /// With 8 moves and connectivity 4, regions that meet at a corner have a bridge of length 0, and a bridge's
    /// [cells](crate::Bridge::cells) include one beside each diagonal step.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, Connectivity, LabelOptions, Regions, Route};
    ///
    /// let map = "#..
    ///            ...
    ///            ..#";
    /// let regions = Regions::label(map.parse()?, &LabelOptions::new())?;
    /// let options = BridgeOptions::new().route(Route::Ground).moves(Connectivity::Eight);
    /// let bridge = regions.bridge(&options)?.unwrap();
    /// assert_eq!((bridge.length(), bridge.course()?), (2f64.sqrt(), vec![(1, 1)]));
    /// assert_eq!(bridge.cells(), [(0, 1), (1, 1), (1, 2)]);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn moves(mut self, moves: Connectivity) -> Self {
        self.movement.moves = Some(moves);
        self
    }

    /// Whether a diagonal step may pass between two blocked cells. By default it may not, so that a barrier
    /// holds even where it is drawn as a diagonal line.
    pub fn squeeze(mut self, squeeze: bool) -> Self {
        self.movement.squeeze = squeeze;
        self
    }

    /// The map as a route whose bridges are chains of cells measures it.
    pub(crate) fn terrain(&self, regions: &Regions) -> Result<Terrain> {
        match self.route {
            Route::Path => Ok(Terrain::counting_cells(regions, self.movement.squeeze)),
            Route::Ground => Terrain::new(regions, &Movement { costs: None, ..self.movement.clone() }),
            _ => Terrain::new(regions, &self.movement),
        }
    }

    /// The greatest length, with room for rounding; `f64::MAX` if there is none.
    pub(crate) fn greatest_length(&self) -> f64 {
        self.max_length.map_or(f64::MAX, |length| self.route.with_rounding(length).min(f64::MAX))
    }

    pub(crate) fn check(&self, geometry: &Geometry) -> Result<()> {
        match self.route {
            route if route != Route::Straight && self.min_length.is_some() => {
                invalid("a least length applies only to the straight route")
            }
            _ if self.max_length.is_some_and(|length| length.is_nan() || length < 0.0) => {
                invalid("the greatest length must be 0 or more")
            }
            Route::Cost if self.movement.costs.is_none() => invalid("the cost route needs costs"),
            Route::Euclidean if geometry.is_sheared() => {
                invalid("the euclidean route needs rectangular cells, and this map's are sheared")
            }
            Route::Edge if geometry.is_sheared() => {
                invalid("the edge route needs rectangular cells, and this map's are sheared")
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for BridgeOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BridgeOptions")
            .field("route", &self.route)
            .field("min_length", &self.min_length)
            .field("max_length", &self.max_length)
            .field("moves", &self.movement.moves)
            .field("squeeze", &self.movement.squeeze)
            .finish_non_exhaustive()
    }
}
