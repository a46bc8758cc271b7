//! The columns of a report's table, in words: each with its title and unit, and its entries as text.

use landbridge_io::error::Result;
use landbridge_io::geo::units::Unit;
use landbridge_io::raster::number::Number;
use landbridge_io::view::report::Heading;
use landbridge_io::view::shape::Point;
use landbridge_io::view::table::{Column, ColumnKind, Field, Table};
use landbridge_support::job::Job;

use crate::answer::Answer;
use crate::figure::rows::{column, numbers, text_of};
use crate::figure::scale::in_words;
use crate::landscape::Landscape;
use crate::views::account::{Account, Listing};
use crate::views::glossary::{self, Meaning, Quantity, UNSHOWN_COLUMNS};
use crate::views::places::{Places, centre_of};
use crate::views::vocabulary::for_reader;
use crate::words::{per_cent, unit_name};

pub(super) struct WordedColumn {
    pub(super) heading: Heading,
    pub(super) entries: Vec<String>,
}

/// The names of some rows, their key columns, their locations, and then the other columns that have entries.
pub(super) fn columns_of(
    table: &Table<'_>,
    rows: &[usize],
    listing: &Listing,
    account: &Account,
    answer: &Answer,
    places: &Places<'_>,
) -> Result<Vec<WordedColumn>> {
    let landscape = &*answer.landscape;
    let length_unit = answer.findings.route().map_or("cell", |route| route.length_unit);
    let is_shown = |column: &&Column<'_>| {
        let name = &*column.name;
        // A route that is measured on the ground would give its lengths twice.
        let is_repeated = name == "ground_length" && length_unit == landscape.unit().name();
        let has_entries = rows.is_empty() || rows.iter().any(|&row| column.get(row) != Field::Empty);
        has_entries
            && !(is_repeated || UNSHOWN_COLUMNS.contains(&name) || account.hidden_columns.contains(&name))
    };
    let worded = |column, is_key| word(table, column, rows, is_key, landscape, length_unit);
    let keys = listing.key_columns.iter().map(|name| column(table, name)).collect::<Result<Vec<_>>>()?;
    let others = table.columns.iter().filter(|column| !listing.key_columns.contains(&&*column.name));

    let mut columns = vec![names(table, rows, landscape.unit())];
    columns.extend(keys.into_iter().filter(is_shown).map(|column| worded(column, true)));
    columns.extend(
        points(table, listing, landscape)
            .map(|points| locations(points, rows, landscape, places))
            .transpose()?,
    );
    columns.extend(others.filter(is_shown).map(|column| worded(column, false)));
    Ok(columns)
}

fn word(
    table: &Table<'_>,
    column: &Column<'_>,
    rows: &[usize],
    is_key: bool,
    landscape: &Landscape,
    length_unit: &str,
) -> WordedColumn {
    let unit = landscape.unit();
    let is_number = column.kind != ColumnKind::Text;
    let Some(Meaning { title, quantity, meaning }) = glossary::column(table.name, &column.name) else {
        let title = column.name.to_string();
        let heading = Heading { title, unit: String::new(), meaning: String::new(), is_number, is_key };
        return WordedColumn { heading, entries: rows.iter().map(|&row| text_of(column.get(row))).collect() };
    };
    let (unit_name, divisor) = match (quantity, unit) {
        (Quantity::Plain, _) => ("", 1.0),
        (Quantity::AreaInCells, Unit::Metre) if let Some(area) = landscape.scale.cell_area => {
            ("ha", 1e4 / area)
        }
        (Quantity::Cells | Quantity::AreaInCells, _) | (Quantity::Area, Unit::Cell) => ("cells", 1.0),
        (Quantity::Area, Unit::Metre) => ("ha", 1e4),
        (Quantity::Area, Unit::Map) => ("square map units", 1.0),
        (Quantity::Distance, _) => (unit_name(unit.name()), 1.0),
        (Quantity::Length, _) => (unit_name(length_unit), 1.0),
        (Quantity::Cost, _) => (unit_name("cost"), 1.0),
        (Quantity::PerCent, _) => ("%", 1.0),
    };
    let (title, meaning) = match quantity {
        Quantity::Length if length_unit == "cost" && title == "Length" => (
            "Cost of crossing",
            "How hard it is to cross the gap between the two regions. It is not a distance.",
        ),
        _ => (title, meaning),
    };
    let entry = |&row: &usize| match (column.get(row), column.kind) {
        (Field::Number(number), _) if quantity == Quantity::PerCent => {
            per_cent(number.to_f64()).trim_end_matches('%').into()
        }
        (Field::Number(number @ Number::Float(_)), ColumnKind::Measure) => {
            in_words(number.to_f64() / divisor)
        }
        (Field::Number(number), _) if quantity != Quantity::Plain => in_words(number.to_f64() / divisor),
        (field, _) => text_of(field),
    };
    let [title, meaning] = [title, meaning].map(|text| for_reader(text, unit));
    let heading = Heading { title, unit: unit_name.into(), meaning, is_number, is_key };
    WordedColumn { heading, entries: rows.iter().map(entry).collect() }
}

/// A row is called by its id and name, or by those of the two regions that it lies between, or else by its
/// place in the list.
fn names(table: &Table<'_>, rows: &[usize], unit: Unit) -> WordedColumn {
    let has = |name| column(table, name).is_ok();
    let (noun, parts, meaning): (_, &[&str], _) = match glossary::table(table.name).1 {
        noun if has("id") => (noun, &["id", "name"], ""),
        noun if has("from_id") => (
            noun,
            &["from_id", "from_name", "–", "to_id", "to_name"],
            "The two regions that it lies between.",
        ),
        _ if has("step") => ("Step", &["step"], ""),
        _ if has("site") => ("Cell of site", &["site"], ""),
        noun => (noun, &[], ""),
    };
    let name = |(place, &row): (usize, &usize)| {
        let part = |&part: &&str| match column(table, part).map(|column| column.get(row)) {
            Ok(Field::Empty) => part.ends_with("id").then(|| "none".into()),
            Ok(field) => Some(text_of(field)),
            Err(_) => (part == "–").then(|| part.into()),
        };
        let words: Vec<String> = parts.iter().filter_map(part).collect();
        if words.is_empty() { (place + 1).to_string() } else { words.join(" ") }
    };
    let [title, meaning] = [noun, meaning].map(|text| for_reader(text, unit));
    let heading = Heading { title, unit: String::new(), meaning, is_number: false, is_key: true };
    WordedColumn { heading, entries: rows.iter().enumerate().map(name).collect() }
}

type PointOf<'a> = Box<dyn Fn(usize) -> Option<Point> + 'a>;

/// The point of each row, and what that is, if the listing or the table says where its rows are.
fn points<'a>(
    table: &'a Table<'_>,
    listing: &'a Listing,
    landscape: &Landscape,
) -> Option<(PointOf<'a>, &'static str)> {
    if let Some((meaning, cells)) = &listing.locations {
        return Some((Box::new(|row| cells[row].map(centre_of)), meaning));
    }
    let sources = [
        (["centroid_col", "centroid_row"], "Its centre, which for a bent shape may lie outside it"),
        (["col", "row"], "Where it is"),
        (["start_col", "start_row"], "Where it leaves the first region"),
        (["x", "y"], "A point in it"),
    ];
    let transform = landscape.position.transform;
    sources.into_iter().find_map(|([across, down], meaning)| {
        let [x, y] = [numbers(table, across).ok()?, numbers(table, down).ok()?];
        let transform = if across == "x" { Some(transform?) } else { None };
        let point_of = move |row| {
            let point = Some([x(row), y(row)]).filter(|point| !point[0].is_nan())?;
            Some(transform.map_or(point.map(|index| index + 0.5), |transform| transform.locate(point)))
        };
        Some((Box::new(point_of) as PointOf<'a>, meaning))
    })
}

fn locations(
    (point_of, meaning): (PointOf<'_>, &str),
    rows: &[usize],
    landscape: &Landscape,
    places: &Places<'_>,
) -> Result<WordedColumn> {
    let job = Job::new(&landscape.control, "locating rows", rows.len());
    let location = |&row: &usize| {
        job.advance(1)?;
        Ok(point_of(row).map_or(String::new(), |point| places.location(point)))
    };
    let system = match places.has_degrees() {
        true => "as latitude and longitude, which a web map or a GPS takes",
        false => "in rows and columns of the map, counted from 0",
    };
    let meaning = for_reader(&format!("{meaning}, {system}."), landscape.unit());
    let heading =
        Heading { title: "Location".into(), unit: String::new(), meaning, is_number: false, is_key: true };
    Ok(WordedColumn { heading, entries: rows.iter().map(location).collect::<Result<_>>()? })
}
