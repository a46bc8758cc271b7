//! The layers that other programs have put into a GeoPackage, which replacing the file would lose.

use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::error::{Error, Result};
use crate::write::geopackage::LAST_CHANGE;

/// A layer that we wrote, and that nobody has edited, still has our fixed time of the last change. A project that QGIS
/// has saved there counts as a layer, and styles do not. A file that is no GeoPackage has none.
pub fn layers_of_others(path: &Path) -> Result<Vec<String>> {
    let list = || {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let has_table = |name: &str| {
            database.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?1")?.exists([name])
        };
        let mut layers = Vec::new();
        if has_table("gpkg_contents")? {
            let query = "SELECT table_name FROM gpkg_contents WHERE last_change IS NOT ?1 AND table_name != 'layer_styles'";
            layers = database
                .prepare(query)?
                .query_map([LAST_CHANGE], |row| row.get(0))?
                .collect::<Result<_, _>>()?;
        }
        layers.extend(has_table("qgis_projects")?.then(|| "qgis_projects".into()));
        Ok(layers)
    };
    list().or_else(|error: rusqlite::Error| match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => Ok(Vec::new()),
        _ => Err(Error::data(format_args!(
            "it cannot be checked for layers that replacing it would lose: {error}"
        ))),
    })
}
