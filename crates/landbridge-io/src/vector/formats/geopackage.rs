//! The feature tables of a GeoPackage (OGC 12-128r19), which is an SQLite database.

use std::fs;
use std::path::Path;

use landbridge_support::job::Job;
use landbridge_support::memory::push;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, OptionalExtension};

use crate::error::{Error, Result, bail};
use crate::geo::crs::Crs;
use crate::vector::field::{Field, Value};
use crate::vector::formats::bytes::Bytes;
use crate::vector::formats::{choose_layer, decode, wkb};
use crate::vector::shapes::Shapes;

/// A row of `gpkg_geometry_columns`.
struct FeatureTable {
    table: String,
    geometry_column: String,
    srs_id: i64,
}

pub(super) fn read(path: &Path, wanted: Option<&str>, job: &Job<'_>) -> Result<Shapes> {
    let database = open(path)?;
    let layers = layers(&database).map_err(unreadable)?;
    let names: Vec<_> = layers.iter().map(|layer| &*layer.table).collect();
    let layer = &layers[choose_layer(path, wanted, &names)?];
    Ok(Shapes { crs: crs(&database, layer.srs_id)?, ..features(&database, layer, job)? })
}

fn unreadable(error: rusqlite::Error) -> Error {
    Error::data(format_args!("it cannot be read as a GeoPackage: {error}"))
}

/// SQLite leaves `-wal` and `-shm` files beside some databases, unless it is told that they cannot change. But it
/// then ignores such a file that is there already, which holds the edits of a program that has the layer open.
fn open(path: &Path) -> Result<Connection> {
    let path = fs::canonicalize(path)?;
    let mut log = path.clone().into_os_string();
    log.push("-wal");
    let is_immutable = fs::metadata(log).map_or(true, |log| log.len() == 0);
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags =
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(format!("file:{escaped}?immutable={is_immutable}"), flags).map_err(unreadable)
}

fn layers(database: &Connection) -> rusqlite::Result<Vec<FeatureTable>> {
    if !database.table_exists(None, "gpkg_geometry_columns")? {
        return Ok(Vec::new());
    }
    let mut query = database.prepare("SELECT table_name, column_name, srs_id FROM gpkg_geometry_columns")?;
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

fn features(database: &Connection, layer: &FeatureTable, job: &Job<'_>) -> Result<Shapes> {
    let query = format!(r#"SELECT * FROM "{}""#, layer.table.replace('"', r#""""#));
    let mut query = database.prepare(&query).map_err(unreadable)?;
    let geometry_column = query.column_index(&layer.geometry_column).map_err(unreadable)?;
    let mut fields: Vec<_> = query.column_names().map(Field::named).enumerate().collect();
    fields.remove(geometry_column);

    let mut shapes = Shapes::default();
    let mut rows = query.query([]).map_err(unreadable)?;
    while let Some(row) = rows.next().map_err(unreadable)? {
        shapes.add_feature(job, |geometry, feature| {
            match row.get_ref(geometry_column).map_err(unreadable)? {
                ValueRef::Null => Ok(()),
                ValueRef::Blob(blob) => wkb::read(without_header(blob)?, geometry, feature),
                _ => bail!("its geometry is not binary"),
            }
        })?;
        for (column, field) in &mut fields {
            push(&mut field.values, value(row.get_ref(*column).map_err(unreadable)?))?;
        }
    }
    Ok(Shapes { fields: fields.into_iter().map(|(_, field)| field).collect(), ..shapes })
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
        ValueRef::Text(text) => Value::Text(decode(text).into()),
    }
}
