//! GeoJSON in the map's own coordinates, with the `crs` member of 2008, which GDAL and QGIS still honour.

use std::io::Write;

use landbridge::internal::Job;
use serde_json::{Value, json};

use super::date_line::DateLine;
use crate::error::Result;
use crate::message::Warn;
use crate::{Answer, Landscape, Table};

/// Writes a line for each bridge, or a point for each cell, with the columns of its table.
pub fn write_geojson(
    landscape: &Landscape,
    answer: &Answer,
    out: &mut impl Write,
    warn: Warn<'_>,
) -> Result<()> {
    let table = Table::new(landscape, answer)?;
    let transform = landscape.georeference.transform;
    let date_line = DateLine::of(landscape, answer);
    let centre = |(row, col): (usize, usize)| {
        let (row, col) = (row as f64, col as f64);
        transform.map_or([col + 0.5, row + 0.5], |transform| transform.centre(row, col))
    };
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    if let Some(name) = crs_name(landscape, warn) {
        write!(out, r#""crs":{},"#, json!({"type": "name", "properties": {"name": name}}))?;
    }
    write!(out, r#""features":["#)?;
    let job = Job::new(&landscape.control, "writing", table.len);
    let mut separator = "";
    for row in 0..table.len {
        job.tick(row)?;
        let geometry = match (table.ends)(row) {
            None => continue,
            Some([start, end]) if start == end => json!({"type": "Point", "coordinates": centre(start)}),
            Some(ends) => line(ends.map(centre), date_line.filter(|line| line.is_crossed_by(ends))),
        };
        write!(
            out,
            "{separator}\n{}",
            json!({"type": "Feature", "properties": table.json_row(row), "geometry": geometry})
        )?;
        separator = ",";
    }
    Ok(writeln!(out, "\n]}}")?)
}

fn crs_name(landscape: &Landscape, warn: Warn<'_>) -> Option<String> {
    let place = &landscape.georeference;
    let lost: String = match (place.transform, &place.crs) {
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
            }
        },
    };
    warn(lost.into());
    None
}

fn line([start, end]: [[f64; 2]; 2], crossed: Option<DateLine>) -> Value {
    let Some(DateLine { west, turn, .. }) = crossed else {
        return json!({"type": "LineString", "coordinates": [start, end]});
    };
    let (leaves, enters) = if start[0] < end[0] { (west, west + turn) } else { (west + turn, west) };
    let (before, after) = ((leaves - start[0]).abs(), (end[0] - enters).abs());
    let y = start[1] + (end[1] - start[1]) * before / (before + after);
    json!({"type": "MultiLineString", "coordinates": [[start, [leaves, y]], [[enters, y], end]]})
}
