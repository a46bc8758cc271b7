//! Putting a shapefile together from its parts, which lie in a folder or in a zip archive.

use std::fs;
use std::path::{Path, PathBuf};

use landbridge_support::job::Job;

use crate::error::{Error, Result, bail};
use crate::message::message;
use crate::read::side_files::{has_extension, replaced};
use crate::read::text::line::decode;
use crate::vector::formats::dbf::DbfTable;
use crate::vector::formats::shp;
use crate::vector::shapes::Shapes;

/// The parts are the shapes, their index, their table, their CRS, and the encoding of the table.
const PARTS: [&str; 5] = ["shp", "shx", "dbf", "prj", "cpg"];

/// Users pick any of the parts that a shapefile must have.
pub(super) fn is_part(path: &Path) -> bool {
    has_extension(path, &PARTS[..3])
}

pub(super) fn files(path: &Path) -> Vec<PathBuf> {
    PARTS.iter().filter_map(|extension| replaced(path, extension)).collect()
}

pub(super) fn read(path: &Path, job: &Job<'_>) -> Result<Shapes> {
    assemble(job, |extension| Ok(replaced(path, extension).map(fs::read).transpose()?))
}

/// `part` gives the content of the part with an extension, if there is one.
pub(super) fn assemble(
    job: &Job<'_>,
    mut part: impl FnMut(&str) -> Result<Option<Vec<u8>>>,
) -> Result<Shapes> {
    let Some(shp) = part("shp")? else { bail!("its .shp file is missing") };
    let records = shp::records(&shp, part("shx")?.as_deref())?;
    let mut shapes = Shapes::default();
    shapes.read_prj(part("prj")?.as_deref().map(decode).as_deref());

    let (dbf, code_page) = (part("dbf")?, part("cpg")?);
    let code_page = code_page.as_deref().map(decode);
    let table = dbf.as_deref().map(|dbf| DbfTable::open(dbf, code_page.as_deref(), &mut shapes.fields));
    let in_table = |error: Error| Error::new(error.kind(), message!["its .dbf file: ", error.message()]);
    let table = table.transpose().map_err(in_table)?;
    if let Some(count) = table.as_ref().map(DbfTable::len).filter(|&count| count != records.len()) {
        let note = format!("it has {} shapes, but its .dbf file has {count} records", records.len());
        shapes.notes.push(note + ": check that its fields belong to its shapes");
    }
    for (index, record) in records.into_iter().enumerate() {
        // The shape of a deleted record is still in the `.shp` file.
        if !table.as_ref().is_some_and(|table| table.is_deleted(index)) {
            let feature =
                shapes.add_feature(job, |geometry, feature| shp::read(record, geometry, feature))?;
            table.iter().try_for_each(|table| table.copy_record(index, feature, &mut shapes.fields))?;
        }
    }
    Ok(shapes)
}
