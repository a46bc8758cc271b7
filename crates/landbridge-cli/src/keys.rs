//! The JSON keys that each command may give, for programs that must know them before a run, as QGIS's modeller
//! must. A test holds these lists to what the commands print.

use serde_json::Value;

const OF_A_MAP: &str = "rows cols connectivity unit region_count land_cells largest_cells uncovered_cells";
const OF_A_ROUTE: &str = "route length_unit";
const OF_BRIDGES: &str = "bridge_count total_length";
const OF_SITES: &str = "opened_cells site_count cost optimal";
const OF_A_CHANGE: &str = "dispersal equivalent_area_before equivalent_area_after";

#[rustfmt::skip]
const KEYS: &[(&str, &[&str])] = &[
    ("info", &["rows cols format type band_count unit cell_size cell_size_unit crs nodata nodata_cells min max values"]),
    ("label", &[OF_A_MAP]),
    ("bridge", &[OF_A_MAP, OF_A_ROUTE, "bridge"]),
    ("nearest", &[OF_A_MAP, OF_A_ROUTE, OF_BRIDGES]),
    ("network", &[OF_A_MAP, OF_A_ROUTE, OF_BRIDGES, "group_count"]),
    ("links", &[OF_A_MAP, OF_A_ROUTE, OF_BRIDGES, "group_count"]),
    ("rank", &[OF_A_MAP, OF_A_ROUTE,
        "index dispersal probability cutoff max_length bridge_count group_count numerator equivalent_area value sweep"]),
    ("compare", &[OF_A_MAP, OF_A_ROUTE, OF_A_CHANGE,
        "region_count_after area_before area_after group_count_before group_count_after"]),
    ("prioritize", &[OF_A_MAP, OF_A_ROUTE, OF_A_CHANGE, "candidate_count chosen_count budget cost optimal"]),
    ("corridors", &[OF_A_MAP, OF_A_ROUTE, "bridge_count corridor_cells group_count"]),
    ("flow", &[OF_A_MAP, "pair_count group_count radius stride largest_current"]),
    ("breach", &[OF_A_MAP, "largest_if_opened"]),
    ("plan", &[OF_A_MAP, "steps"]),
    ("restore", &[OF_A_MAP, OF_SITES, "budget joined_cells joined_area area_bound"]),
    ("join", &[OF_A_MAP, OF_SITES, "group_count cost_bound"]),
];

/// Each key of a command, with the kind of its value. Any value may be null.
pub(crate) fn of(command: &str) -> Value {
    let lists = KEYS.iter().filter(|(name, _)| *name == command).flat_map(|(_, lists)| *lists);
    lists.flat_map(|list| list.split(' ')).map(|key| (key, kind(key))).collect()
}

fn kind(key: &str) -> &'static str {
    match key {
        "unit" | "route" | "length_unit" | "index" | "format" | "type" | "cell_size_unit" | "crs" => "string",
        "cell_size" | "values" | "steps" | "sweep" => "array",
        "bridge" => "object",
        "optimal" => "boolean",
        _ => "number",
    }
}
