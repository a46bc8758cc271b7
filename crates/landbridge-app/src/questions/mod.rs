//! One file for each question: its options, its call to the engine, and the views of what it finds.

pub mod breach;
pub mod bridges;
pub mod compare;
pub mod corridors;
pub mod flow;
mod forecast;
pub mod join;
pub mod label;
pub mod plan;
pub mod prioritize;
pub mod rank;
pub mod restore;

use clap::{ArgMatches, Args, Command};
use landbridge_io::error::Result;
use landbridge_io::message::Setting;

use crate::answer::Question;
use crate::options::{self, Value};
use crate::questions::bridges::BridgeQuestion;
use crate::questions::bridges::wide::WideQuestion;

/// Every question, in the order of the command's help.
pub const QUESTIONS: &[Declaration] = &[
    declare::<label::Label>("label", &[GIVEN, BY_CLASS], "Find the regions: the connected pieces of land"),
    declare::<rank::Rank>(
        "rank",
        &[GIVEN, COSTS, MOVES],
        "Find how much each region and each link matters to connectivity, by PC or IIC",
    ),
    declare::<compare::Compare>(
        "compare",
        &[GIVEN, COSTS, MOVES],
        "Find what a road, a planting or a later date does to connectivity, and who loses by it",
    ),
    declare::<prioritize::Prioritize>(
        "prioritize",
        &[GIVEN, COSTS, MOVES, FILL],
        "Choose the parcels to plant or protect, or the crossings to build, that do most for a species",
    ),
    declare::<corridors::Corridors>(
        "corridors",
        &[GIVEN, COSTS, MOVES],
        "Find the band of nearly shortest ways around each bridge, and its narrowest place",
    ),
    declare::<flow::Flow>(
        "flow",
        &[GIVEN, COSTS, MOVES],
        "Find the electric current between the regions, or everywhere, and its pinch points",
    ),
    declare::<BridgeQuestion<bridges::Nearest>>(
        "nearest",
        &[GIVEN, COSTS, MOVES, FILL, BY_CLASS],
        "Find each region's shortest bridge to another",
    ),
    declare::<WideQuestion<bridges::Links>>(
        "links",
        &[GIVEN, COSTS, MOVES, FILL],
        "Find the shortest bridge of every pair of regions",
    ),
    declare::<WideQuestion<bridges::Network>>(
        "network",
        &[GIVEN, COSTS, MOVES, FILL],
        "Find the bridges of least total length that join all regions",
    ),
    declare::<BridgeQuestion<bridges::Shortest>>(
        "bridge",
        &[GIVEN, COSTS, MOVES, FILL],
        "Find the shortest bridge between any two regions",
    ),
    declare::<join::Join>(
        "join",
        &[GIVEN, COSTS, FILL],
        "Choose the cheapest cells that join all regions, with a proven bound",
    ),
    declare::<restore::Restore>(
        "restore",
        &[GIVEN, COSTS, FILL],
        "Choose the cells that physically make the largest region for a budget; for a species, see prioritize",
    ),
    declare::<breach::Breach>(
        "breach",
        &[],
        "Find how large a region each gap cell would make if it were opened",
    ),
    declare::<plan::Plan>(
        "plan",
        &[FILL],
        "Choose cells to open, one after another, each joining the most land",
    ),
];

/// Options of a map or of its outputs that only some questions can use.
pub type OptionGroup = &'static [Setting];

pub const GIVEN: OptionGroup = &[option!(regions), option!(id)];
const BY_CLASS: OptionGroup = &[option!(by_class)];
const COSTS: OptionGroup = &[option!(cost), option!(cost_map)];
const MOVES: OptionGroup = &[option!(moves), option!(squeeze)];
const FILL: OptionGroup = &[option!(fill)];
const GROUPS: &[OptionGroup] = &[GIVEN, BY_CLASS, COSTS, MOVES, FILL];

/// The options that are of no use to a command which takes only these groups.
pub fn left_out(takes: &[OptionGroup]) -> impl Iterator<Item = Setting> {
    GROUPS.iter().filter(|group| !takes.contains(group)).flat_map(|group| group.iter().copied())
}

/// What the front ends know of a question before it is asked.
pub struct Declaration {
    pub name: &'static str,
    pub takes: &'static [OptionGroup],
    pub about: &'static str,
    /// Adds its own options to a command.
    pub augment: fn(Command) -> Command,
    pub from_matches: fn(&ArgMatches) -> Result<Box<dyn Question>, clap::Error>,
    pub from_values: fn(Vec<(String, Value)>) -> Asked,
}

type Asked = Result<Box<dyn Question>>;

impl Declaration {
    pub fn named(name: &str) -> Option<&'static Self> {
        QUESTIONS.iter().find(|question| question.name == name)
    }
}

const fn declare<Q: Question + Args + 'static>(
    name: &'static str,
    takes: &'static [OptionGroup],
    about: &'static str,
) -> Declaration {
    Declaration {
        name,
        takes,
        about,
        augment: Q::augment_args,
        from_matches: |matches| Ok(Box::new(Q::from_arg_matches(matches)?)),
        from_values: |values| Ok(Box::new(options::parse::<Q>(values)?)),
    }
}
