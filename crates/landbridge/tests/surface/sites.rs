//! The cells to open: joining all regions, and restoring within a budget.

use std::fmt::Debug;

use landbridge::{Budget, Join, JoinOptions, Regions, Restoration, RestoreOptions, Result, Site};

use crate::_is_list_of;

traits! {
    Join, Restoration, Site: Debug, Clone, PartialEq;
    JoinOptions, RestoreOptions: Debug, Clone, Default;
    Budget: Debug, Copy, PartialEq;
}

signatures! {
    Regions::join: fn(&Regions, &JoinOptions) -> Result<Join>;

    JoinOptions::new: fn() -> JoinOptions;
    JoinOptions::effort: fn(JoinOptions, u32) -> JoinOptions;

    Join::MAX_CELLS: usize;
    Join::sites: fn(&Join) -> &[Site];
    Join::groups: fn(&Join) -> &[u32];
    Join::group_count: fn(&Join) -> u32;
    Join::cost: fn(&Join) -> f64;
    Join::cost_bound: fn(&Join) -> f64;
    Join::is_optimal: fn(&Join) -> bool;

    Site::area: fn(&Site) -> f64;
    Site::cost: fn(&Site) -> f64;
    Site::region_count: fn(&Site) -> u32;
    Site::gain_area: fn(&Site) -> f64;
}

signatures! {
    Regions::restore: fn(&Regions, Budget, &RestoreOptions) -> Result<Restoration>;

    Budget::Cost: fn(f64) -> Budget;
    Budget::Area: fn(f64) -> Budget;

    RestoreOptions::new: fn() -> RestoreOptions;
    RestoreOptions::start: fn(RestoreOptions, usize, usize) -> RestoreOptions;
    RestoreOptions::effort: fn(RestoreOptions, u32) -> RestoreOptions;

    Restoration::sites: fn(&Restoration) -> &[Site];
    Restoration::groups: fn(&Restoration) -> &[u32];
    Restoration::joined_group: fn(&Restoration) -> Option<u32>;
    Restoration::cost: fn(&Restoration) -> f64;
    Restoration::joined_cells: fn(&Restoration) -> u64;
    Restoration::joined_area: fn(&Restoration) -> f64;
    Restoration::area_before: fn(&Restoration) -> f64;
    Restoration::area_bound: fn(&Restoration) -> f64;
    Restoration::is_optimal: fn(&Restoration) -> bool;
}

fn _costs<F: Fn(usize, usize) -> f64 + Send + Sync + 'static>(
    [a, b]: [F; 2],
) -> (JoinOptions, RestoreOptions) {
    (JoinOptions::new().costs(a), RestoreOptions::new().costs(b))
}

fn _cells(site: &Site) {
    _is_list_of::<(usize, usize)>(site.cells());
}
