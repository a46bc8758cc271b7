//! What a report calls each table and column, and what its columns and terms mean.
//!
//! A column that is not here is a user's own field, and is shown as it is.

use Quantity::{Area, AreaInCells, Cells, Cost, Distance, Length, PerCent, Plain};

/// What the numbers of a column are, which gives them their unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quantity {
    /// A count, an id, a price, or another number that has no unit of ours.
    Plain,
    Cells,
    Area,
    /// A count of cells that reads better as an area.
    AreaInCells,
    /// A length on the ground.
    Distance,
    /// A length in the unit of the answer's route.
    Length,
    Cost,
    PerCent,
}

/// A column's name, title, quantity and meaning. A name such as `sites.gain_area` holds only in that table.
type ColumnEntry = (&'static str, &'static str, Quantity, &'static str);

#[rustfmt::skip]
const COLUMNS: &[ColumnEntry] = &[
    ("area", "Area", Area, ""),
    ("perimeter", "Perimeter", Distance, "The length of its edge, around any holes too."),
    ("value", "Map value", Plain, "The value that its cells have in the map."),
    ("group", "Group", Plain, "Regions with the same number are joined to each other."),
    ("length", "Length", Length, "How far it is across the gap between the two regions."),
    ("ground_length", "Along the ground", Distance,
        "The distance along its course, from a cell of one region to a cell of the other."),
    ("probability", "Chance of crossing", Plain, "How likely an animal is to cross it, from 0 to 1."),
    ("dPC", "Importance (dPC)", PerCent, IMPORTANCE),
    ("dPCintra", "As land", PerCent, INTRA),
    ("dPCflux", "As a neighbour", PerCent, FLUX),
    ("dPCconnector", "As a stepping stone", PerCent, CONNECTOR),
    ("dIIC", "Importance (dIIC)", PerCent, IMPORTANCE),
    ("dIICintra", "As land", PerCent, INTRA),
    ("dIICflux", "As a neighbour", PerCent, FLUX),
    ("dIICconnector", "As a stepping stone", PerCent, CONNECTOR),
    ("best_rank", "Best rank", Plain, "Its highest place at any of the dispersal distances; 1 matters most."),
    ("worst_rank", "Worst rank", Plain, "Its lowest place at any of them."),
    ("dispersal", "Dispersal distance", Length, ""),
    ("neck_cells", "Width of neck", Cells, "The fewest cells whose loss would cut the corridor."),
    ("cost", "Cost", Cost, "The sum of the costs of its cells."),
    ("region_count", "Regions touched", Plain, ""),
    ("sites.gain_area", "Land that depends on it", Area,
        "How much smaller the joined region would be without this site."),
    ("gain_area", "Land joined", Area, "The land that it would add to the largest region that it touches."),
    ("merged_cells", "Region that it makes", AreaInCells, "The size of the joined region afterwards."),
    ("loss", "Share of connectivity lost", PerCent,
        "How much of the whole map's connectivity its land loses. A gain is negative."),
    ("lost_area", "Land lost", Area, "How much of it is no longer land afterwards."),
    ("pieces", "Pieces left", Plain, "How many regions it is in afterwards."),
    ("reachable_before", "Within reach before", Area,
        "The land that an animal there can reach, with each region counted by the chance of getting to it."),
    ("reachable_after", "Within reach after", Area, "The same afterwards, on average over its cells."),
    ("price", "Price", Plain, "As it was given, in the unit of the budget."),
    ("gain", "Gain alone", Area, "The connected area that it is worth by itself, on today's map."),
    ("gain_in_plan", "Gain in the plan", Area, "The connected area that the plan would lose without it. It is empty for those that are not chosen."),
    ("chosen", "Chosen", Plain, "1 if it is in the plan, and 0 if not."),
    ("resistance", "Resistance", Cost,
        "How hard it is to get from one to the other, by all ways together. More ways make it less."),
    ("current", "Current", Plain, "How much movement passes through it."),
];

const IMPORTANCE: &str = "The share of the whole map's connectivity that would be lost without it.";
const INTRA: &str = "The part of its importance that comes from movement within it (called intra).";
const FLUX: &str = "The part that comes from journeys that start or end in it (flux).";
const CONNECTOR: &str =
    "The part that comes from journeys between other regions that pass through it (connector).";

/// The columns that a report does not show. A row's name, its location and its area say the same.
#[rustfmt::skip]
pub const UNSHOWN_COLUMNS: &[&str] = &[
    "id", "name", "step", "rank", "site", "from_id", "from_name", "to_id", "to_name",
    "row", "col", "x", "y", "start_row", "start_col", "end_row", "end_col",
    "min_row", "min_col", "max_row", "max_col", "centroid_row", "centroid_col", "centroid_x", "centroid_y",
    "cells", "gain_cells",
];

/// A table's name, its title, and the word for one of its rows.
const TABLES: &[(&str, &str, &str)] = &[
    ("regions", "Regions", "Region"),
    ("regions_after", "Regions afterwards", "Region"),
    ("bridges", "Bridges", "Bridge"),
    ("bridges_after", "Bridges afterwards", "Bridge"),
    ("corridors", "Corridors", "Corridor"),
    ("necks", "Cells of necks", "Neck"),
    ("sites", "Sites", "Site"),
    ("cells", "Cells", "Cell"),
    ("candidates", "Candidates", "Candidate"),
    ("pairs", "Pairs of regions", "Pair"),
    ("pinch_points", "Pinch points", "Pinch point"),
    ("pinch_points", "Pinch points", "Pinch point"),
    ("sweep", "By dispersal distance", "Region"),
];

/// A report explains each of these that its question, its answer or its legend uses.
#[rustfmt::skip]
pub const TERMS: &[(&str, &str)] = &[
    ("Group", "Regions that are joined to each other, directly or by way of others."),
    ("Dispersal distance", "How wide a gap between regions the species is taken to cross, as a rule."),
    ("Connectivity", "How likely it is that an animal could get from one spot of land to another, both picked at \
        random."),
    ("Connected area", "The size of a single region that would give the same connectivity as all of them do. It \
        is less than the land's area wherever gaps hinder movement. Ecologists call it ECA."),
    ("Stepping stone", "A region that animals pass through on their way between others."),
    ("Corridor", "The band of ground between two regions that holds all the ways that are nearly as good as the \
        best."),
    ("Neck", "A corridor's narrowest place. Where the corridor runs in several branches, its neck has a piece in \
        each, and their widths are added."),
    ("Site", "A cell, or a strip of cells, that would be turned into land."),
    ("Cost units", "A measure of how hard the ground is to cross or to change. They are neither metres nor money, \
        unless the costs were given as such."),
    ("Current", "The amount of movement that passes through a place. It is worked out as for electric current, \
        which takes every way at once, and the easier ways more."),
    ("Pinch point", "A place where more of the movement crowds together than anywhere near it."),
    ("Crossing", "A stretch of a barrier, such as a road, that is made into land, as by a planted overpass. Its id is \
        only a name."),
    ("Study area", "The area for which connectivity is worked out. Land outside it counts for nothing itself, but \
        animals may pass through it."),
];

/// What a bridge is on the route of that name.
pub fn bridge(route: &str) -> &'static str {
    match route {
        "edge" => {
            "The shortest straight line from the edge of one region to that of another, over anything between."
        }
        "euclidean" => "The shortest straight line between cells of two regions, over anything between.",
        "straight" => "The shortest way from one region to another along a single row or column of the map.",
        "cost" => {
            "The easiest way from one region to another, where some kinds of ground cost more to cross than others."
        }
        _ => "The shortest way from one region to another, going around any barriers.",
    }
}

pub struct Meaning {
    pub title: &'static str,
    pub quantity: Quantity,
    /// It is empty where the title says it all.
    pub meaning: &'static str,
}

pub fn column(table: &str, name: &str) -> Option<Meaning> {
    let entry = |name: &str| COLUMNS.iter().find(|entry| entry.0 == name);
    let &(_, title, quantity, meaning) = entry(&format!("{table}.{name}")).or_else(|| entry(name))?;
    Some(Meaning { title, quantity, meaning })
}

/// A table's title, and the word for one of its rows.
pub fn table(name: &'static str) -> (&'static str, &'static str) {
    TABLES.iter().find(|entry| entry.0 == name).map_or((name, "Row"), |&(_, title, row)| (title, row))
}
