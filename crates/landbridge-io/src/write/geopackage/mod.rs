//! Tables as the layers of a GeoPackage, each with a spatial index and a style for QGIS.
//!
//! SQLite needs a file with a name, and an output has none until it is whole. So the database is built in a
//! temporary file, and then copied.

mod qml;

use std::io;

use landbridge_support::job::Job;
use rusqlite::types::Value;
use rusqlite::{Connection, params};
use tempfile::NamedTempFile;

use crate::error::{Error, ErrorKind, Result};
use crate::geo::crs::Crs;
use crate::message::message;
use crate::raster::number::Number;
use crate::view::shape::{Bounds, ShapeKind, union};
use crate::view::table::{Column, ColumnKind, Field, Table};
use crate::view::table_style::TableStyle;
use crate::write::{Context, OutputFormat, Sink, Tables, Writer, wkb};

pub(super) const FORMAT: OutputFormat = OutputFormat::new(&["gpkg"], Writer::Tables(write));

/// The ids that GDAL gives to no CRS, and to the first CRS that has no code.
const UNDEFINED_ID: i32 = 99_999;
const USER_DEFINED_ID: i32 = 100_000;
const UNDEFINED_WKT: &str = r#"LOCAL_CS["Undefined SRS",LOCAL_DATUM["unknown",32767],UNIT["unknown",0],AXIS["Easting",EAST],AXIS["Northing",NORTH]]"#;

/// The format needs a time of the last change. A fixed one keeps the bytes the same on every run.
pub(super) const LAST_CHANGE: &str = "1970-01-01T00:00:00.000Z";

fn write(tables: Tables<'_, '_>, context: &Context<'_>, out: &mut Sink<'_>) -> Result<()> {
    let temporary = NamedTempFile::new().map_err(|error| {
        Error::new(ErrorKind::System(error.kind()), format_args!("no temporary file could be made: {error}"))
    })?;
    let (mut file, path) = temporary.into_parts();
    let database = Connection::open(&path).map_err(failure)?;
    // With no journal, SQLite never uses the name again.
    database.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN").map_err(failure)?;
    // Where an open file can lose its name, not even a killed process leaves it behind.
    let _path = (!cfg!(unix)).then_some(path);

    database.execute_batch(include_str!("schema.sql")).map_err(failure)?;
    let crs_id = add_crs(&database, context)?;
    database.execute_batch(include_str!("styles.sql")).map_err(failure)?;
    for table in tables {
        let (table, style) = table?;
        add_layer(&database, &table, crs_id, context)?;
        add_style(&database, &table, &style)?;
    }
    // The styles are listed last, since a program that is asked for no layer opens the first.
    let statement = "INSERT INTO gpkg_contents (table_name, data_type, identifier, last_change)
                     VALUES ('layer_styles', 'attributes', 'layer_styles', ?1)";
    database.execute(statement, [LAST_CHANGE]).map_err(failure)?;
    database.execute_batch("COMMIT").map_err(failure)?;
    database.close().map_err(|(_, error)| failure(error))?;
    io::copy(&mut file, out)?;
    Ok(())
}

fn failure(error: rusqlite::Error) -> Error {
    let kind = match error.sqlite_error_code() {
        Some(rusqlite::ErrorCode::OutOfMemory) => io::ErrorKind::OutOfMemory,
        _ => io::ErrorKind::Other,
    };
    let folder = std::env::temp_dir();
    Error::new(
        ErrorKind::System(kind),
        format_args!("it could not be built in {}: {error}", folder.display()),
    )
}

/// Adds WGS 84, which every GeoPackage lists, and the map's CRS, whose id it gives.
fn add_crs(database: &Connection, Context { position, warn, .. }: &Context<'_>) -> Result<i32> {
    let add = |name: &str, id: i32, organization: &str, wkt: &str| {
        let statement = "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?1, ?2, ?3, ?2, ?4, NULL)";
        database.execute(statement, params![name, id, organization, wkt]).map(|_| id).map_err(failure)
    };
    let wgs84: Crs = "EPSG:4326".parse()?;
    add(&wgs84.name, 4326, "EPSG", wgs84.to_wkt().unwrap_or_default())?;
    match (position.transform, &position.crs) {
        (None, _) => warn("the map has no position, so x and y are its columns and rows".into()),
        (_, None) => {}
        (_, Some(crs)) => match crs.to_wkt() {
            Some(wkt) => {
                let code = crs.epsg.and_then(|code| i32::try_from(code).ok());
                let (id, organization) = code.map_or((USER_DEFINED_ID, "NONE"), |code| (code, "EPSG"));
                // The second version of well-known text may stand only in the column of an extension.
                let first_version = crs.to_wkt1();
                add(&crs.name, id, organization, first_version.as_deref().unwrap_or("undefined"))?;
                if first_version.is_none() {
                    database.execute_batch(include_str!("crs_wkt.sql")).map_err(failure)?;
                    let statement =
                        "UPDATE gpkg_spatial_ref_sys SET definition_12_063 = ?1 WHERE srs_id = ?2";
                    database.execute(statement, params![wkt, id]).map_err(failure)?;
                }
                return Ok(id);
            }
            None => warn(message![
                "the CRS {crs} cannot be expressed in a GeoPackage, and is lost: assign it in your GIS"
            ]),
        },
    }
    add("Undefined SRS", UNDEFINED_ID, "GDAL", UNDEFINED_WKT)
}

/// The names of tables are landbridge's own. Users' text is a bound value, or a column's name in quotes.
fn add_layer(database: &Connection, table: &Table<'_>, crs_id: i32, context: &Context<'_>) -> Result<()> {
    let name = table.name;
    let geometry_type = match table.shape_kind {
        ShapeKind::Point => "POINT",
        ShapeKind::Line => "LINESTRING",
        ShapeKind::Lines => "MULTILINESTRING",
        ShapeKind::Polygons => "MULTIPOLYGON",
    };
    let declare = |column: &Column<'_>| {
        format!(", \"{}\" {}", column.name.replace('"', "\"\""), column_type(column, table.len))
    };
    let columns: String = table.columns.iter().map(declare).collect();
    let definitions = format!(
        "CREATE TABLE {name} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom {geometry_type}{columns});
         CREATE VIRTUAL TABLE \"rtree_{name}_geom\" USING rtree(id, minx, maxx, miny, maxy)"
    );
    database.execute_batch(&definitions).map_err(failure)?;

    let extent = add_rows(database, table, crs_id, context)?;
    let [min_x, max_x, min_y, max_y] = extent.map_or([None; 4], |extent| extent.map(Some));
    let statement = "INSERT INTO gpkg_contents VALUES (?1, 'features', ?1, '', ?2, ?3, ?4, ?5, ?6, ?7)";
    let contents = params![name, LAST_CHANGE, min_x, min_y, max_x, max_y, crs_id];
    database.execute(statement, contents).map_err(failure)?;
    let statement = "INSERT INTO gpkg_geometry_columns VALUES (?1, 'geom', ?2, ?3, 0, 0)";
    database.execute(statement, params![name, geometry_type, crs_id]).map_err(failure)?;
    // The triggers come last, since they call functions that only a GIS has.
    database.execute_batch(&include_str!("index.sql").replace("LAYER", name)).map_err(failure)
}

fn add_style(database: &Connection, table: &Table<'_>, style: &TableStyle) -> Result<()> {
    let statement =
        "INSERT INTO layer_styles VALUES (NULL, '', '', ?1, 'geom', ?1, ?2, '', 1, ?3, '', NULL, ?4)";
    let row = params![table.name, qml::of(style, table.shape_kind), style.meaning, LAST_CHANGE];
    database.execute(statement, row).map(drop).map_err(failure)
}

/// Fills a layer and its index, and gives the bounds of all its shapes.
fn add_rows(
    database: &Connection,
    table: &Table<'_>,
    crs_id: i32,
    context: &Context<'_>,
) -> Result<Option<Bounds>> {
    let prepare = |statement: String| database.prepare(&statement).map_err(failure);
    let mut add_row =
        prepare(format!("INSERT INTO {} VALUES (?, ?{})", table.name, ", ?".repeat(table.columns.len())))?;
    let mut add_to_index = prepare(format!("INSERT INTO rtree_{}_geom VALUES (?, ?, ?, ?, ?)", table.name))?;
    let mut extent = None;
    let mut blob = Vec::new();
    let job = Job::new(context.control, "writing", table.len);
    for (row, fid) in (0..table.len).zip(1i64..) {
        job.advance(1)?;
        let shape = table.shape(row)?;
        let bounds = shape.bounds();
        if let Some(bounds @ [min_x, max_x, min_y, max_y]) = bounds {
            extent = Some(union(extent.unwrap_or(bounds), bounds));
            add_to_index.execute((fid, min_x, max_x, min_y, max_y)).map_err(failure)?;
            blob.clear();
            append_header(crs_id, bounds, &mut blob);
            wkb::append(&shape, table.shape_kind, &mut blob);
        }
        add_row.raw_bind_parameter(1, fid).map_err(failure)?;
        add_row.raw_bind_parameter(2, bounds.map(|_| &blob)).map_err(failure)?;
        for (place, column) in (3..).zip(&table.columns) {
            add_row.raw_bind_parameter(place, value(column.get(row))).map_err(failure)?;
        }
        add_row.raw_execute().map_err(failure)?;
    }
    Ok(extent)
}

/// What comes before a geometry's well-known binary.
fn append_header(crs_id: i32, bounds: Bounds, out: &mut Vec<u8>) {
    const VERSION: u8 = 0;
    const LITTLE_ENDIAN_WITH_BOUNDS: u8 = 0b11;
    out.extend([b'G', b'P', VERSION, LITTLE_ENDIAN_WITH_BOUNDS]);
    out.extend(crs_id.to_le_bytes());
    out.extend(bounds.map(f64::to_le_bytes).as_flattened());
}

fn column_type(column: &Column<'_>, len: usize) -> &'static str {
    let has = |test: fn(Value) -> bool| (0..len).any(|row| test(value(column.get(row))));
    match column.kind {
        ColumnKind::Id | ColumnKind::Whole => "INTEGER",
        ColumnKind::Measure => "REAL",
        ColumnKind::Text => "TEXT",
        ColumnKind::Value if has(|value| matches!(value, Value::Text(_))) => "TEXT",
        ColumnKind::Value if has(|value| matches!(value, Value::Real(_))) => "REAL",
        ColumnKind::Value => "INTEGER",
    }
}

fn value(field: Field) -> Value {
    match field {
        Field::Empty => Value::Null,
        // SQLite has no unsigned integers, and a float would merge neighbouring classes.
        Field::Number(Number::Int(whole)) => {
            whole.try_into().map_or_else(|_| Value::Text(whole.to_string()), Value::Integer)
        }
        Field::Number(Number::Float(float)) => Value::Real(float),
        Field::Symbol(symbol) => Value::Text(symbol.into()),
        Field::Text(text) => Value::Text(text.to_string()),
    }
}
