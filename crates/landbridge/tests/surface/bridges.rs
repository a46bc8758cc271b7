//! Bridges, networks and links.

use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use landbridge::{Bridge, BridgeOptions, Bridges, ClassRegions, Links, Network, Regions, Result, Route};

traits! {
    Route: Debug, Copy, Eq, Hash, Default, UnwindSafe, RefUnwindSafe;
    BridgeOptions: Debug, Clone, Default;
    Bridge, Bridges, Network: Debug, Clone, UnwindSafe, RefUnwindSafe;
    Links: Debug, Clone;
}

signatures! {
    Route::Path: Route;
    Route::Straight: Route;
    Route::Euclidean: Route;
    Route::Cost: Route;
    Route::Edge: Route;

    BridgeOptions::new: fn() -> BridgeOptions;
    BridgeOptions::route: fn(BridgeOptions, Route) -> BridgeOptions;
    BridgeOptions::min_length: fn(BridgeOptions, u64) -> BridgeOptions;
    BridgeOptions::max_length: fn(BridgeOptions, f64) -> BridgeOptions;

    Regions::bridge: fn(&Regions, &BridgeOptions) -> Result<Option<Bridge>>;
    Regions::network: fn(&Regions, &BridgeOptions) -> Result<Network>;
    Regions::nearest: fn(&Regions, &BridgeOptions) -> Result<Bridges>;
    Regions::links: fn(&Regions, &BridgeOptions) -> Result<Links>;
    ClassRegions::nearest: fn(&ClassRegions, &BridgeOptions) -> Result<Bridges>;

    Bridge::from_id: fn(&Bridge) -> u32;
    Bridge::to_id: fn(&Bridge) -> u32;
    Bridge::length: fn(&Bridge) -> f64;
    Bridge::start: fn(&Bridge) -> (usize, usize);
    Bridge::end: fn(&Bridge) -> (usize, usize);
    Bridge::cells: fn(&Bridge) -> Vec<(usize, usize)>;

    Bridges::len: fn(&Bridges) -> usize;
    Bridges::is_empty: fn(&Bridges) -> bool;
    Bridges::get: fn(&Bridges, usize) -> Option<Bridge>;
    Bridges::total_length: fn(&Bridges) -> f64;

    Network::bridges: fn(&Network) -> &Bridges;
    Network::group_count: fn(&Network) -> u32;
    Network::group_count_within: fn(&Network, f64) -> u32;

    Links::MAX_LEN: usize;
    Links::bridges: fn(&Links) -> &Bridges;
    Links::group_count: fn(&Links) -> u32;
    Links::groups_within: fn(&Links, f64) -> Result<Vec<u32>>;
}

fn _costs(
    options: BridgeOptions,
    cost_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static,
) -> BridgeOptions {
    options.costs(cost_at)
}

fn _iter(bridges: &Bridges) -> impl ExactSizeIterator<Item = Bridge> + DoubleEndedIterator + Send + Sync {
    bridges.iter()
}

#[test]
fn the_default_route_stays() {
    assert_eq!(Route::default(), Route::Path);
}
