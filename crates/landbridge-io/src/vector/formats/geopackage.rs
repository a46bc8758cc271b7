//! The feature tables of a GeoPackage (OGC 12-128r19), which is an SQLite database.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use landbridge_support::job::Job;

use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};

use crate::error::{Error, Result, bail};
use crate::geo::crs::Crs;
use crate::vector::field::{TextFault, Value};
use crate::vector::formats::bytes::Bytes;
use crate::vector::formats::{foreign, wkb};
use crate::vector::shapes::{LayerChoice, Shapes};

/// A layer may be a view, which is a program that need never end. So SQLite may take only so many steps, and give
/// so many bytes: a number for any file, and more for each byte of it. A plain table needs about one of either.
const STEPS: (u64, u64) = (20_000_000, 50);
const BYTES: (u64, u64) = (32 << 20, 10);
const ENDLESS: &str = "its layer is a view that computes far more than the file holds: export it as a table";

/// A row of `gpkg_geometry_columns`.
struct FeatureTable {
    table: String,
    geometry_column: String,
    srs_id: i64,
}

/// SQLite needs a file, so what is unpacked or piped goes to a temporary one.
pub(super) fn read_stream(mut stream: impl Read, layer: LayerChoice<'_>, job: &Job<'_>) -> Result<Shapes> {
    let mut file = tempfile::NamedTempFile::new()?;
    while io::copy(&mut stream.by_ref().take(1 << 20), &mut file)? > 0 {
        job.advance(0)?;
    }
    read(file.path(), layer, job)
}

pub(super) fn read(path: &Path, layer: LayerChoice<'_>, job: &Job<'_>) -> Result<Shapes> {
    let (mut database, file_len) = open(path)?;
    let most_bytes = BYTES.0 + BYTES.1 * file_len;
    limit(&mut database, STEPS.0 + STEPS.1 * file_len, most_bytes).map_err(unreadable)?;
    let has = |table| database.table_exists(None, table).map_err(unreadable);
    let file = layer.file.display();
    let tables =
        if has("gpkg_geometry_columns")? { layers(&database).map_err(unreadable)? } else { Vec::new() };
    if tables.is_empty() && has("geometry_columns")? {
        return Err(foreign::conversion("a SpatiaLite database", file));
    } else if tables.is_empty() {
        bail!("it has no layer of shapes. Convert a raster in it with: gdal_translate {file} map.tif");
    }
    let names: Vec<_> = tables.iter().map(|table| &*table.table).collect();
    let table = &tables[layer.among(&names)?];
    Ok(Shapes { crs: crs(&database, table.srs_id)?, ..features(&database, table, most_bytes, job)? })
}

fn limit(database: &mut Connection, most_steps: u64, most_bytes: u64) -> rusqlite::Result<()> {
    const INTERVAL: i32 = 1000;
    let mut steps = 0;
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, most_bytes.try_into().unwrap_or(i32::MAX))?;
    database.progress_handler(
        INTERVAL,
        Some(move || {
            steps += INTERVAL as u64;
            steps > most_steps
        }),
    )
}

fn unreadable(error: rusqlite::Error) -> Error {
    if matches!(error.sqlite_error_code(), Some(ErrorCode::OperationInterrupted | ErrorCode::TooBig)) {
        return Error::data(ENDLESS);
    }
    Error::data(format_args!("it cannot be read as a GeoPackage: {error}"))
}

/// Opens a database, and gives its length.
///
/// SQLite leaves `-wal` and `-shm` files beside some databases, unless it is told that they cannot change. But it
/// then ignores such a file that is there already, which holds the edits of a program that has the layer open.
fn open(path: &Path) -> Result<(Connection, u64)> {
    let path = fs::canonicalize(path)?;
    let mut log = path.clone().into_os_string();
    log.push("-wal");
    let log_len = fs::metadata(log).map_or(0, |log| log.len());
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags =
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let database = Connection::open_with_flags(format!("file:{escaped}?immutable={}", log_len == 0), flags);
    Ok((database.map_err(unreadable)?, fs::metadata(path)?.len() + log_len))
}

fn layers(database: &Connection) -> rusqlite::Result<Vec<FeatureTable>> {
    let mut query =
        database.prepare("SELECT table_name, column_name, srs_id FROM gpkg_geometry_columns LIMIT 100000")?;
    query
        .query_map([], |row| {
            Ok(FeatureTable { table: row.get(0)?, geometry_column: row.get(1)?, srs_id: row.get(2)? })
        })?
        .collect()
}

fn crs(database: &Connection, srs_id: i64) -> Result<Option<Crs>> {
    let spellings = |row: &rusqlite::Row<'_>| {
        let code = format!(
            "{}:{}",
            row.get::<_, String>("organization")?,
            row.get::<_, i64>("organization_coordsys_id")?
        );
        // The second column is an extension, for what only the second version of well-known text can say.
        let texts = ["definition", "definition_12_063"].map(|column| row.get::<_, String>(column).ok());
        Ok((texts, code))
    };
    let query = "SELECT * FROM gpkg_spatial_ref_sys WHERE srs_id = ?1 AND srs_id NOT IN (-1, 0)";
    let row = database.query_row(query, [srs_id], spellings).optional().map_err(unreadable)?;
    let Some((texts, code)) = row else { return Ok(None) };
    match texts.into_iter().flatten().find(|text| text.contains('[')) {
        Some(text) => text.parse().map(Some),
        None if code.to_ascii_uppercase().starts_with("NONE:") => Ok(None),
        None => code.parse().map(Some),
    }
}

fn features(database: &Connection, layer: &FeatureTable, most_bytes: u64, job: &Job<'_>) -> Result<Shapes> {
    let query = format!(r#"SELECT * FROM "{}""#, layer.table.replace('"', r#""""#));
    let mut query = database.prepare(&query).map_err(unreadable)?;
    let geometry_column = query.column_index(&layer.geometry_column).map_err(unreadable)?;
    let mut shapes = Shapes::default();
    let columns = query.column_names().enumerate().filter(|&(column, _)| column != geometry_column);
    let fields: Vec<_> = columns.map(|(column, name)| (column, shapes.fields.add(name))).collect();

    let mut bytes = 0;
    let mut rows = query.query([]).map_err(unreadable)?;
    while let Some(row) = rows.next().map_err(unreadable)? {
        let len = |column| {
            row.get_ref(column).ok().and_then(|stored| stored.as_bytes().ok()).map_or(0, <[u8]>::len) as u64
                + 1
        };
        bytes += 16 + (0..=fields.len()).map(len).sum::<u64>();
        if bytes > most_bytes {
            bail!("{ENDLESS}");
        }
        let feature = shapes.add_feature(job, |geometry, feature| {
            match row.get_ref(geometry_column).map_err(unreadable)? {
                ValueRef::Null => Ok(()),
                ValueRef::Blob(blob) => wkb::read(without_header(blob)?, geometry, feature),
                _ => bail!("its geometry is not binary"),
            }
        })?;
        for &(column, field) in &fields {
            let stored = row.get_ref(column).map_err(unreadable)?;
            if matches!(stored, ValueRef::Text(text) if str::from_utf8(text).is_err()) {
                shapes.fields.doubt(field, || TextFault::Garbled("UTF-8".into()));
            }
            shapes.fields.set(field, feature, value(stored))?;
        }
    }
    Ok(shapes)
}

/// Before the well-known binary come `GP`, a version, flags, the id of a CRS, and perhaps a bounding box.
fn without_header(blob: &[u8]) -> Result<&[u8]> {
    let mut bytes = Bytes::little_endian(blob);
    let &[b'G', b'P', _, flags, ..] = bytes.take(8)? else {
        bail!("its geometry is not in a GeoPackage's form")
    };
    let Some(box_len) = [0, 32, 48, 48, 64].get(usize::from(flags >> 1 & 7)) else {
        bail!("its geometry has a damaged header")
    };
    bytes.take(*box_len)?;
    Ok(bytes.rest)
}

fn value(stored: ValueRef<'_>) -> Value {
    match stored {
        ValueRef::Null | ValueRef::Blob(_) => Value::Null,
        ValueRef::Integer(value) => Value::Int(value),
        ValueRef::Real(value) => Value::Float(value),
        ValueRef::Text(text) => Value::Text(String::from_utf8_lossy(text).into()),
    }
}
