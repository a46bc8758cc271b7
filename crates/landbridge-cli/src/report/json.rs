//! `--json`. Keys may be added, but never renamed or removed.

use landbridge::{Bridges, Cell};
use landbridge_io::{Answer, Info, Landscape, Question, Result, Table};
use serde_json::{Value, json};

pub(crate) fn json(landscape: &Landscape, answer: &Answer) -> Result<String> {
    let grid = landscape.grid();
    let mut object = json!({
        "rows": grid.rows(),
        "cols": grid.cols(),
        "connectivity": landscape.connectivity().neighbours(),
        "unit": landscape.unit().name(),
        "region_count": landscape.count(),
        "land_cells": grid.count(Cell::Land),
        "largest_cells": landscape.sizes()?.iter().max().unwrap_or(&0),
    });
    if let Some(question) = answer.question() {
        object["route"] = question.route_name().into();
        object["length_unit"] = question.length_unit(landscape.unit()).into();
    }
    let mut add_totals = |question, bridges: &Bridges| {
        object["bridge_count"] = bridges.len().into();
        object["total_length"] = length(question, bridges.total_length());
    };
    match answer {
        Answer::Regions => {}
        Answer::Bridge(question, bridge) => {
            object["bridge"] = json!(bridge.as_ref().map(|bridge| json!({
                "from_id": bridge.from_id(),
                "to_id": bridge.to_id(),
                "length": length(question, bridge.length()),
                "start": bridge.start(),
                "end": bridge.end(),
                "cells": bridge.cells(),
            })));
        }
        Answer::Nearest(question, bridges) => add_totals(question, bridges),
        Answer::Network(question, network) => {
            add_totals(question, network.bridges());
            object["group_count"] = network.group_count().into();
        }
        Answer::Breach => object["largest_if_opened"] = landscape.regions()?.largest_if_opened()?.into(),
        Answer::Plan(_) => {
            let table = Table::new(landscape, answer)?;
            let step =
                |row| Value::from_iter(table.json_row(row).into_iter().filter(|(key, _)| key != "step"));
            object["steps"] = (0..table.len).map(step).collect();
        }
    }
    Ok(line(&object))
}

pub(crate) fn info_json(info: &Info) -> String {
    let values = info.values.as_ref().map(|values| {
        values
            .iter()
            .map(|&(value, cells)| json!({"value": Value::from(value), "cells": cells}))
            .collect::<Value>()
    });
    line(&json!({
        "rows": info.shape.0,
        "cols": info.shape.1,
        "format": info.format.name(),
        "type": info.type_name,
        "band_count": info.band_count,
        "unit": info.unit.name(),
        "cell_size": info.cell_size,
        "cell_size_unit": if info.is_lon_lat { "degree" } else { info.unit.name() },
        "crs": info.crs.as_ref().map(ToString::to_string),
        "nodata": Value::from(info.nodata),
        "nodata_cells": info.nodata_cells,
        "min": Value::from(info.min),
        "max": Value::from(info.max),
        "values": values,
    }))
}

fn length(question: &Question, length: f64) -> Value {
    if question.counts_cells() { (length as u64).into() } else { length.into() }
}

/// In ASCII, so that no text from a file can act on a terminal.
fn line(object: &Value) -> String {
    let mut line = String::new();
    for unit in object.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => line.push(byte.into()),
            _ => line += &format!("\\u{unit:04x}"),
        }
    }
    line + "\n"
}
