//! A report as one HTML file, which holds its own style, script and data, and may load nothing else.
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
use crate::raster::number::Number;
use crate::view::colour::Colour;
use crate::view::figure::{Figure, Key, Label, LegendEntry, Mark, MarkSet};
use crate::view::report::Report;
use crate::view::shape::{Point, Shape};
use crate::view::table::{ColumnKind, Field, Table};
use crate::write::{Context, OutputFormat, Sink, Writer, picture};

pub(super) const FORMAT: OutputFormat = OutputFormat::new(&["html", "htm"], Writer::Report(write));

/// Each name between two `%%` stands for a part of the report.
const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");
/// Each imports only from those before it.
const MODULES: [&str; 7] = [
    include_str!("elements.js"),
    include_str!("places.js"),
    include_str!("viewport.js"),
    include_str!("map.js"),
    include_str!("legend.js"),
    include_str!("tables.js"),
    include_str!("main.js"),
];

/// JavaScript would round a greater whole number.
const GREATEST_EXACT: i128 = 1 << 53;

fn write(report: &Report<'_>, context: &Context<'_>, out: &mut Sink<'_>) -> Result<()> {
    let figure = &report.figure;
    // Only the page is searched for names, so that no text of the user's is ever taken for one.
    for (index, piece) in PAGE.split("%%").enumerate() {
        let text = match piece {
            _ if index % 2 == 0 => piece.into(),
            "title" => escaped(&figure.title),
            "subtitle" => escaped(&format!("{}: {}", figure.source, figure.caption)),
            "summary" => report.summary.iter().map(|line| summary_line(line)).collect::<Vec<_>>().join("\n"),
            "command" => escaped(&report.command),
            "version" => env!("CARGO_PKG_VERSION").into(),
            "omissions" => {
                report.omissions.iter().map(|note| format!("<li>{}</li>", escaped(note))).collect()
            }
            "style" => format!("<style>\n{STYLE}</style>"),
            "script" => format!("<script type=\"module\">\n{}</script>", script()),
            // In JSON a `<` can only be in a string, and without one nothing can end the element.
            "data" => {
                let json = data(report, context)?.to_string().replace('<', "\\u003c");
                format!("<script type=\"application/json\" id=\"data\">{json}</script>")
            }
            _ => unreachable!("the page names no other part"),
        };
        out.write_all(text.as_bytes())?;
    }
    Ok(())
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// An indented line is a row of a table, which must not be wrapped.
fn summary_line(line: &str) -> String {
    if line.starts_with(' ') { format!("<span>{}</span>", escaped(line)) } else { escaped(line) }
}

/// The modules as one, in which they need no imports.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn data(report: &Report<'_>, context: &Context<'_>) -> Result<Value> {
    let Figure { frame, tiling, colours, marks, labels, legend, title, .. } = &report.figure;
    let job = Job::new(context.control, "writing", 2 + report.tables.len());
    let tiles = [tiling.cols.tiles, tiling.rows.tiles];
    let image = if colours.is_empty() { None } else { Some(picture::encode(tiles, colours, title)?) };
    job.advance(1)?;
    let tile_regions = deflated(&report.tile_regions)?;
    job.advance(1)?;
    let mut tables = Vec::new();
    for table in &report.tables {
        let is_its_own = |set: &&MarkSet| set.table == table.name;
        if let Some(set) = marks.iter().chain(&report.hidden_marks).find(is_its_own) {
            tables.push(table_data(table, &set.marks));
        }
        job.advance(1)?;
    }
    let to_pixels = frame.to_pixels;
    Ok(json!({
        "frame": {
            "cells": [frame.shape.1, frame.shape.0],
            "tiles": tiles,
            "size": frame.size,
            "matrix": ([to_pixels.across, to_pixels.down, to_pixels.origin].as_flattened()),
            "unit": frame.unit.name(),
            "groundPerPixel": frame.ground_per_pixel,
            "scaleRemark": frame.scale_remark,
        },
        "image": image.map(|png| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))),
        "tileRegions": BASE64_STANDARD.encode(tile_regions),
        "drawnTables": marks.iter().map(|set| set.table).collect::<Value>(),
        "labels": labels.iter().map(label_data).collect::<Value>(),
        "legend": legend.iter().map(legend_data).collect::<Value>(),
        "tables": tables,
    }))
}

/// As little-endian words.
fn deflated(numbers: &[u32]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(3));
    for chunk in numbers.chunks(1 << 16) {
        let words: Vec<_> = chunk.iter().map(|number| number.to_le_bytes()).collect();
        encoder.write_all(words.as_flattened())?;
    }
    Ok(encoder.finish()?)
}

/// A row is an array, since names in each would take more room than the entries do.
fn table_data(table: &Table<'_>, marks: &[Mark]) -> Value {
    let entry = |field| match field {
        Field::Number(Number::Int(whole)) if whole.abs() > GREATEST_EXACT => whole.to_string().into(),
        field => Value::from(field),
    };
    let row = |mark: &Mark| {
        let entries: Value = table.columns.iter().map(|column| entry(column.get(mark.row))).collect();
        json!([mark.row, entries, lines_of(&mark.shape), css(mark.colour), rounded(mark.width)])
    };
    let columns = table.columns.iter().map(|column| {
        json!({"name": column.name, "isText": column.kind == ColumnKind::Text, "isMeasure": column.kind == ColumnKind::Measure})
    });
    json!({
        "name": table.name,
        "length": table.len,
        "hasAreas": marks.iter().any(|mark| matches!(mark.shape, Shape::Polygons(_))),
        "columns": columns.collect::<Value>(),
        "rows": marks.iter().map(row).collect::<Value>(),
    })
}

/// Any shape as lines of `x, y, x, y...`. A point is a line that stays where it is.
fn lines_of(shape: &Shape) -> Value {
    let flat =
        |line: &Vec<Point>| line.as_flattened().iter().map(|&number| rounded(number)).collect::<Value>();
    match shape {
        Shape::Absent | Shape::Empty => json!([]),
        Shape::Point(point) => json!([flat(&vec![*point; 2])]),
        Shape::Lines(lines) => lines.iter().map(flat).collect(),
        Shape::Polygons(polygons) => polygons.iter().flatten().map(flat).collect(),
    }
}

/// To a tenth, in as few characters as that takes.
fn rounded(number: f64) -> Value {
    let tenths = (number * 10.0).round();
    if tenths % 10.0 == 0.0 { ((tenths / 10.0) as i64).into() } else { (tenths / 10.0).into() }
}

fn css([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn label_data(Label { at, number, name, colour, stands_aside }: &Label) -> Value {
    json!({"at": at, "number": number, "name": name, "colour": css(*colour), "standsAside": stands_aside})
}

fn legend_data(LegendEntry { key, meaning }: &LegendEntry) -> Value {
    let (kind, colours, more) = match key {
        Key::Area(colours) => ("area", &colours[..], Value::Null),
        Key::Line(colour) => ("line", std::slice::from_ref(colour), Value::Null),
        Key::Dot(colour) => ("dot", std::slice::from_ref(colour), Value::Null),
        Key::Number(number, colour) => ("number", std::slice::from_ref(colour), json!(number)),
        Key::Ramp { colours, ticks } => ("ramp", *colours, json!(ticks)),
    };
    let colours: Value = colours.iter().copied().map(css).collect();
    json!({"kind": kind, "colours": colours, "text": more, "meaning": meaning})
}
