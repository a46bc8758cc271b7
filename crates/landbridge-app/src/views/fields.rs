//! The fields of a user's own shapes, as further columns of the table that describes those shapes.

use std::collections::HashSet;
use std::sync::Arc;

use landbridge_io::error::Result;
use landbridge_io::vector::field::Value;
use landbridge_io::vector::shapes::Shapes;
use landbridge_io::view::table::{ColumnKind, Field, Table};

use crate::landscape::Landscape;

/// A dBase table has no more. Tags from OpenStreetMap may make thousands, nearly all of them empty.
const MOST_FIELDS: usize = 255;

/// A GeoPackage's layers have these columns of their own, and a GeoDataFrame the last.
const RESERVED: [&str; 3] = ["fid", "geom", "geometry"];
/// What GDAL calls the column that numbers the rows of a database.
const ROW_NUMBERS: [&str; 2] = ["fid", "ogc_fid"];

/// Appends the fields of the shapes that gave the regions, if any did, to a table with a row for each region.
pub fn of_regions<'a>(table: Table<'a>, landscape: &'a Landscape) -> Result<Table<'a>> {
    Ok(match landscape.features()? {
        Some((layer, features)) => with_fields(table, layer, features),
        None => table,
    })
}

/// `features` has those of each row. A row has the value that all its features share, or else none.
///
/// A field whose name is taken, in whatever case, gets a number, as in `area_1`. If it only repeats that column, as
/// the field of the ids does, it is left out.
pub fn with_fields<'a>(mut table: Table<'a>, layer: &'a Shapes, features: Vec<Vec<u32>>) -> Table<'a> {
    let features = Arc::new(features);
    let own = table.columns.iter().map(|column| column.name.to_lowercase());
    let mut taken: HashSet<_> = own.chain(RESERVED.map(String::from)).collect();
    // A GeoPackage's row numbers can be asked for as a field, but are none of the user's.
    let fields = layer.field_names().into_iter().enumerate().filter(|(_, name)| !ROW_NUMBERS.contains(name));
    for (field, name) in fields.take(MOST_FIELDS) {
        let features = features.clone();
        let value = move |row: usize| {
            let mut values = features[row].iter().map(|&feature| layer.value(field, feature));
            values.next().filter(|&first| values.all(|other| other == first)).unwrap_or(&Value::Null)
        };
        let kind = kind_of((0..table.len).map(&value));
        let entry = move |row| entry(value(row), kind);
        let namesake = table.columns.iter().find(|column| column.name.to_lowercase() == name.to_lowercase());
        if namesake.is_some_and(|column| (0..table.len).all(|row| column.get(row) == entry(row))) {
            continue;
        }
        let plain: String =
            name.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
        let mut names = [plain.clone()].into_iter().chain((1..).map(|number| format!("{plain}_{number}")));
        let free = names.find(|name| !name.is_empty() && taken.insert(name.to_lowercase()));
        table = table.column(free.unwrap_or_default(), kind, entry);
    }
    table
}

/// Whole numbers with some missing are measures, since arrays of whole numbers have no empty entry.
fn kind_of<'v>(values: impl Iterator<Item = &'v Value>) -> ColumnKind {
    values.fold(ColumnKind::Whole, |kind, value| match (kind, value) {
        (ColumnKind::Text, _) | (_, Value::Text(_)) => ColumnKind::Text,
        (_, Value::Int(_)) => kind,
        _ => ColumnKind::Measure,
    })
}

fn entry(value: &Value, kind: ColumnKind) -> Field {
    match (value, kind) {
        (Value::Null, _) => Field::Empty,
        (&Value::Int(whole), ColumnKind::Whole) => Field::whole(whole),
        (_, ColumnKind::Measure) => value.to_f64().map_or(Field::Empty, Field::measure),
        _ => Field::Text(value.to_string().into()),
    }
}
