//! The summary of `info`.

use landbridge_io::{Field, Info, Output, Unit};

use super::words::{self, counted, grouped, percent};

pub(crate) fn info_summary(name: &str, info: &Info, outputs: &[Output]) -> String {
    let (rows, cols) = info.shape;
    let cells = rows as u64 * cols as u64;
    let unit = match info.unit {
        _ if info.is_lon_lat => "degrees, measured in metres on the ellipsoid",
        Unit::Metre => "m",
        _ => "map units",
    };
    let nodata = match (info.nodata, info.nodata_cells) {
        (Field::Empty, 0) => "none".into(),
        (Field::Empty, masked) => counted(masked, "cell"),
        (value, count) => format!("{}, in {}", text(value), counted(count, "cell")),
    };
    let mut lines = vec![
        format!("{name}: {} of {}", counted(rows, "row"), counted(cols, "cell")),
        format!(
            "Format:    {}, {}, {}",
            info.format.name(),
            info.type_name,
            counted(info.band_count, "band")
        ),
        format!(
            "Cell size: {}",
            info.cell_size.map_or("none".into(), |[width, height]| format!("{width} x {height} {unit}"))
        ),
        format!("CRS:       {}", info.crs.as_ref().map_or("none".into(), ToString::to_string)),
        format!("Nodata:    {nodata}"),
    ];
    match &info.values {
        None => lines.push(format!(
            "Values:    from {} to {}, too many to list; choose the land as a range, such as --land 0.5..",
            text(info.min),
            text(info.max)
        )),
        Some(values) if values.is_empty() => lines.push("Values:    none".into()),
        Some(values) => {
            let mut rows = vec![["value", "cells", "share"].map(String::from).to_vec()];
            rows.extend(
                values.iter().map(|&(value, count)| vec![text(value), grouped(count), percent(count, cells)]),
            );
            lines.extend(words::table(&rows));
        }
    }
    words::page(lines, outputs)
}

fn text(field: Field) -> String {
    match field {
        Field::Empty => String::new(),
        Field::Number(number) => number.to_string(),
        Field::Symbol(symbol) => format!("'{symbol}'"),
    }
}
