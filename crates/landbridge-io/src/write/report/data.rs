//! What the report's script draws from.
//!
//! The map is the figure's tiles as an image, so it is as quick to draw for a million regions as for ten. A
//! second raster says which region each tile holds, for pointing. Marks are shapes, and stay sharp.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use landbridge_support::job::Job;
use serde_json::{Value, json};

use crate::error::Result;
use crate::raster::window::Window;
use crate::view::figure::{Figure, Label};
use crate::view::report::{Heading, Report, Sheet, SheetRow};
use crate::view::shape::{Point, Shape};
use crate::write::report::{css, png_url};
use crate::write::{Context, picture};

/// `whole` is the report's figure of the whole map.
pub(super) fn of(report: &Report, whole: &Figure, context: &Context<'_>) -> Result<Value> {
    let Figure { frame, tiling, colours, borders, labels, title, .. } = whole;
    let job = Job::new(context.control, "writing", 2 + report.sheets.len());
    let tiles = [tiling.cols.tiles, tiling.rows.tiles];
    let image = if colours.is_empty() { None } else { Some(picture::encode(tiles, colours, title)?) };
    job.advance(1)?;
    let tile_regions = deflated(&report.tile_regions)?;
    job.advance(1)?;
    let mut tables = Vec::new();
    for sheet in &report.sheets {
        tables.push(sheet_data(sheet, whole));
        job.advance(1)?;
    }
    let to_pixels = frame.to_pixels;
    let Window { rows, cols } = &report.figure.frame.window;
    Ok(json!({
        "frame": {
            "cells": [tiling.cols.cells, tiling.rows.cells],
            "tiles": tiles,
            "size": frame.size,
            "matrix": ([to_pixels.across, to_pixels.down, to_pixels.origin].as_flattened()),
            "unit": frame.unit.name(),
            "groundPerPixel": frame.ground_per_pixel,
            "scaleRemark": frame.scale_remark,
        },
        "answerCorners": [cols.start, rows.start, cols.end, rows.start, cols.end, rows.end, cols.start, rows.end],
        "image": image.map(|png| png_url(&png)),
        "tileRegions": BASE64_STANDARD.encode(tile_regions),
        "borders": borders.iter().map(|ends| flat(ends)).collect::<Value>(),
        "labels": labels.iter().map(label_data).collect::<Value>(),
        "tables": tables,
    }))
}

/// The numbers are little-endian words.
fn deflated(numbers: &[u32]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
    for chunk in numbers.chunks(1 << 16) {
        let words: Vec<_> = chunk.iter().map(|number| number.to_le_bytes()).collect();
        encoder.write_all(words.as_flattened())?;
    }
    Ok(encoder.finish()?)
}

/// A row is an array, since names in each would take more room than the entries do.
fn sheet_data(sheet: &Sheet, figure: &Figure) -> Value {
    let row = |SheetRow { entries, mark }: &SheetRow| {
        json!([mark.row, entries, lines_of(&mark.shape), css(mark.colour), rounded(mark.width)])
    };
    let column = |Heading { title, unit, is_number, .. }: &Heading| json!({"title": title, "unit": unit, "isNumber": is_number});
    json!({
        "name": sheet.table,
        "title": sheet.title,
        "length": sheet.len,
        "hasAreas": sheet.rows.iter().any(|row| matches!(row.mark.shape, Shape::Polygons(_))),
        "isHollow": figure.marks.iter().any(|set| set.table == sheet.table && set.is_hollow),
        "columns": sheet.headings.iter().map(column).collect::<Value>(),
        "rows": sheet.rows.iter().map(row).collect::<Value>(),
    })
}

/// Any shape becomes lines. A point is a line that stays where it is.
fn lines_of(shape: &Shape) -> Value {
    match shape {
        Shape::Absent | Shape::Empty => json!([]),
        Shape::Point(point) => json!([flat(&[*point; 2])]),
        Shape::Lines(lines) => lines.iter().map(|line| flat(line)).collect(),
        Shape::Polygons(polygons) => polygons.iter().flatten().map(|ring| flat(ring)).collect(),
    }
}

/// A line as `x, y, x, y...`.
fn flat(line: &[Point]) -> Value {
    line.as_flattened().iter().map(|&number| rounded(number)).collect()
}

/// Rounds to a tenth, in as few characters as that takes.
fn rounded(number: f64) -> Value {
    let tenths = (number * 10.0).round();
    if tenths % 10.0 == 0.0 { ((tenths / 10.0) as i64).into() } else { (tenths / 10.0).into() }
}

fn label_data(Label { at, number, name, colour, stands_aside, row }: &Label) -> Value {
    json!({"at": at, "number": number, "name": name, "colour": css(*colour), "standsAside": stands_aside, "row": row})
}
