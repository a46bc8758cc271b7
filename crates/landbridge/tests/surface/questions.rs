//! Ranking and corridors.

use std::fmt::Debug;
use std::hash::Hash;

use landbridge::{
    Between, BridgeOptions, Bridges, Control, Corridor, CorridorOptions, Corridors, Importance, Index, Links,
    NodeImportance, RankOptions, Ranking, Regions, Result, Slack, rank_graph,
};

use crate::_is_list_of;

traits! {
    Index, Between: Debug, Copy, Eq, Hash, Default;
    NodeImportance, Slack: Debug, Copy, PartialEq;
    Importance, Corridor: Debug, Clone, PartialEq;
    RankOptions, Ranking, Corridors: Debug, Clone;
    CorridorOptions: Debug, Clone, Default;
}

type Link = (u32, u32, f64);

signatures! {
    Regions::rank: fn(&Regions, &BridgeOptions, &RankOptions) -> Result<Ranking>;
    rank_graph: fn(&[f64], &[Link], &RankOptions, &Control) -> Result<Importance>;

    Index::Pc: Index;
    Index::Iic: Index;

    RankOptions::new: fn(f64) -> RankOptions;
    RankOptions::index: fn(RankOptions, Index) -> RankOptions;
    RankOptions::probability: fn(RankOptions, f64) -> RankOptions;
    RankOptions::cutoff: fn(RankOptions, f64) -> RankOptions;
    RankOptions::weights: fn(RankOptions, Vec<f64>) -> RankOptions;
    RankOptions::probability_of: fn(&RankOptions, f64) -> f64;

    Ranking::links: fn(&Ranking) -> &Links;
    Ranking::max_length: fn(&Ranking) -> f64;
    Ranking::importance: fn(&Ranking) -> &Importance;

    Importance::numerator: fn(&Importance) -> f64;
    Importance::equivalent_area: fn(&Importance) -> f64;
    Importance::nodes: fn(&Importance) -> &[NodeImportance];
    Importance::links: fn(&Importance) -> &[f64];

    NodeImportance::total: fn(&NodeImportance) -> f64;
    NodeImportance::intra: fn(&NodeImportance) -> f64;
    NodeImportance::flux: fn(&NodeImportance) -> f64;
    NodeImportance::connector: fn(&NodeImportance) -> f64;
}

signatures! {
    Regions::corridors: fn(&Regions, &BridgeOptions, &CorridorOptions) -> Result<Corridors>;

    Slack::Length: fn(f64) -> Slack;
    Slack::Share: fn(f64) -> Slack;
    Between::Network: Between;
    Between::Links: Between;

    CorridorOptions::new: fn() -> CorridorOptions;
    CorridorOptions::slack: fn(CorridorOptions, Slack) -> CorridorOptions;
    CorridorOptions::between: fn(CorridorOptions, Between) -> CorridorOptions;

    Corridors::bridges: fn(&Corridors) -> &Bridges;
    Corridors::corridors: fn(&Corridors) -> &[Corridor];
    Corridor::area: fn(&Corridor) -> f64;
}

fn _corridors(corridors: &Corridors, corridor: &Corridor) {
    _is_list_of::<((usize, usize), f64)>(corridors.least_detours());
    _is_list_of::<(usize, usize)>(corridor.cells());
    _is_list_of::<f64>(corridor.detours());
    _is_list_of::<(usize, usize)>(corridor.neck());
}

#[test]
fn the_default_choices_stay() {
    assert_eq!((Index::default(), Between::default()), (Index::Pc, Between::Network));
}
