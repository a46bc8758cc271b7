//! What the user said about a map, kept so that a report can tell its reader.

use serde::{Deserialize, Serialize};

use crate::landscape::request::MapRequest;
use crate::options::input::Input;
use crate::words::without_folder;

/// Each text is the user's own, or the name of a file without its folder.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    pub land: Option<String>,
    pub gap: Option<String>,
    pub blocked: Option<String>,
    pub min_cells: u64,
    /// In the map's unit squared.
    pub min_area: f64,
    pub regions: Option<String>,
    pub costs: Option<String>,
    /// Whether the map is only the ground around some shapes.
    pub is_blank: bool,
}

/// What stands for a mask or shapes that a program gave.
const HELD: &str = "(given in Python)";

impl Origin {
    pub(super) fn new(request: &MapRequest, min_area: f64) -> Self {
        let options = &request.regions;
        let file = |input: &Input| without_folder(&text_of(input)).to_owned();
        let costs =
            request.costs.cost_map.iter().chain(&request.costs.cost).map(|input| match input.path() {
                Some(path) if path.exists() => file(input),
                _ => text_of(input),
            });
        Self {
            land: options.land.as_ref().map(text_of),
            gap: options.gap.as_ref().map(text_of),
            blocked: options.block.as_ref().map(text_of),
            min_cells: options.min_cells.unwrap_or(0),
            min_area,
            is_blank: request.source.shapes().is_some(),
            regions: options.regions.as_ref().map(file),
            costs: costs.reduce(|map, table| format!("{map} and {table}")),
        }
    }
}

fn text_of(input: &Input) -> String {
    match input {
        Input::Text(text) => text.to_string_lossy().into(),
        Input::Values(values) => values.join(","),
        Input::Prices(prices) => {
            prices.iter().map(|(value, cost)| format!("{value}={cost}")).collect::<Vec<_>>().join(",")
        }
        _ => HELD.into(),
    }
}
