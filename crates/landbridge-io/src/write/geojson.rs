//! GeoJSON in the map's own coordinates, with the `crs` member of 2008, which GDAL and QGIS still honour.

use std::io::{self, Write};

use landbridge_support::job::Job;
use serde_json::{Value, json, to_writer};

use crate::error::Result;
use crate::view::shape::{Detail, Shape};
use crate::view::table::Table;
use crate::write::{Context, OutputFormat, Writer};

pub(super) const FORMAT: OutputFormat = OutputFormat::new(
    &["geojson"],
    Writer::Table(Detail::Courses, |table, context, out| write(table, context, out)),
);

/// Writes a feature for each row that is on the map.
pub fn write(table: &Table<'_>, context: &Context<'_>, out: &mut impl Write) -> Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    if let Some(name) = crs_name(context) {
        write!(out, r#""crs":{},"#, json!({"type": "name", "properties": {"name": name}}))?;
    }
    write!(out, r#""features":["#)?;
    let job = Job::new(context.control, "writing", table.len);
    let mut separator = "";
    for row in 0..table.len {
        job.advance(1)?;
        let shape = table.shape(row)?;
        if shape == Shape::Absent {
            continue;
        }
        let properties = Value::from(table.json_row(row));
        write!(out, "{separator}\n{{\"type\":\"Feature\",\"properties\":{properties},\"geometry\":")?;
        write_geometry(&shape, out)?;
        write!(out, "}}")?;
        separator = ",";
    }
    Ok(writeln!(out, "\n]}}")?)
}

/// Coordinates go straight to the stream: as JSON values they would take many times their size.
fn write_geometry(shape: &Shape, out: &mut impl Write) -> io::Result<()> {
    macro_rules! geometry {
        ($kind:literal, $coordinates:expr) => {{
            write!(out, r#"{{"type":"{}","coordinates":"#, $kind)?;
            to_writer(&mut *out, $coordinates)?;
            write!(out, "}}")
        }};
    }
    match shape {
        Shape::Absent | Shape::Empty => write!(out, "null"),
        Shape::Point(point) => geometry!("Point", point),
        Shape::Lines(lines) if lines.len() == 1 => geometry!("LineString", &lines[0]),
        Shape::Lines(lines) => geometry!("MultiLineString", lines),
        Shape::Polygons(polygons) if polygons.len() == 1 => geometry!("Polygon", &polygons[0]),
        Shape::Polygons(polygons) => geometry!("MultiPolygon", polygons),
    }
}

fn crs_name(Context { position, warn, .. }: &Context<'_>) -> Option<String> {
    let lost = match (position.transform, &position.crs) {
        (None, _) => "the map has no position, so x and y are its columns and rows".into(),
        (_, None) => {
            "the map has no CRS, so a GIS will take x and y for longitude and latitude until it is told one"
                .into()
        }
        (_, Some(crs)) => match (crs.epsg, &crs.wkt) {
            (Some(4326), _) => return Some("urn:ogc:def:crs:OGC:1.3:CRS84".into()),
            (Some(code), _) => return Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            (None, Some(wkt)) => return Some(wkt.clone()),
            (None, None) => {
                format!("the CRS {crs} cannot be expressed in GeoJSON, and is lost: assign it in your GIS")
                    .into()
            }
        },
    };
    warn(lost);
    None
}
