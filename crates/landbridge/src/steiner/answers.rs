//! What `join` and `restore` give back.

use crate::steiner::sites::Site;
use landbridge_support::error::MAX_CELLS_IN_REACH;

/// The cells that join all the regions that can be joined: the answer of
/// [`Regions::join`](crate::Regions::join).
#[derive(Debug, Clone, PartialEq)]
pub struct Join {
    pub(super) sites: Vec<Site>,
    pub(super) groups: Vec<u32>,
    pub(super) cost: f64,
    pub(super) cost_bound: f64,
}

impl Join {
    /// The most gap cells that `join` takes, and the most that may be within reach of `restore`'s budget.
    pub const MAX_CELLS: usize = MAX_CELLS_IN_REACH;

    /// The connected pieces of opened cells, in the scan order of their first cells.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// The group that each region is in once the cells are open; region `n` is at index `n - 1`. Groups are
    /// numbered from 1 in the order of their first regions.
    pub fn groups(&self) -> &[u32] {
        &self.groups
    }

    /// The number of groups, which no choice of cells makes smaller.
    pub fn group_count(&self) -> u32 {
        self.groups.iter().copied().max().unwrap_or(0)
    }

    /// The cost of the opened cells.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// A proven bound: nothing cheaper joins the same regions.
    pub fn cost_bound(&self) -> f64 {
        self.cost_bound
    }

    /// Whether the cost meets its bound. An answer may be the best without this proof.
    pub fn is_optimal(&self) -> bool {
        self.cost_bound == self.cost
    }
}

/// The cells that make the largest region for a budget: the answer of
/// [`Regions::restore`](crate::Regions::restore). Areas count the land that was there, and not the opened
/// cells.
#[derive(Debug, Clone, PartialEq)]
pub struct Restoration {
    pub(super) sites: Vec<Site>,
    pub(super) groups: Vec<u32>,
    pub(super) joined_group: Option<u32>,
    pub(super) cost: f64,
    pub(super) joined_cells: u64,
    pub(super) joined_area: f64,
    pub(super) area_before: f64,
    pub(super) area_bound: f64,
}

impl Restoration {
    pub(super) const EMPTY: Self = Self {
        sites: Vec::new(),
        groups: Vec::new(),
        joined_group: None,
        cost: 0.0,
        joined_cells: 0,
        joined_area: 0.0,
        area_before: 0.0,
        area_bound: 0.0,
    };

    /// The connected pieces of opened cells, by falling [gain](Site::gain_area), and then in scan order.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// As [`Join::groups`].
    pub fn groups(&self) -> &[u32] {
        &self.groups
    }

    /// The group that is the restored region; none if the map has no land.
    pub fn joined_group(&self) -> Option<u32> {
        self.joined_group
    }

    /// The cost of the opened cells, at most the budget.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The number of land cells in the restored region.
    pub fn joined_cells(&self) -> u64 {
        self.joined_cells
    }

    /// The area of the land in the restored region.
    pub fn joined_area(&self) -> f64 {
        self.joined_area
    }

    /// The area that needs no budget: that of the region at the start, or else of the largest.
    pub fn area_before(&self) -> f64 {
        self.area_before
    }

    /// A proven bound: no choice within the budget joins more.
    pub fn area_bound(&self) -> f64 {
        self.area_bound
    }

    /// Whether the joined area meets its bound. An answer may be the best without this proof.
    pub fn is_optimal(&self) -> bool {
        self.area_bound == self.joined_area
    }
}
