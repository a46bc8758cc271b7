//! An answer's tables as a report lists them: the most important row first, and in each row its name, its key
//! columns and its location before the rest.

use std::collections::HashMap;

use landbridge_io::error::Result;
use landbridge_io::view::colour::INK;
use landbridge_io::view::figure::{Figure, Mark};
use landbridge_io::view::report::{Heading, Sheet, SheetRow};
use landbridge_io::view::shape::Shape;
use landbridge_io::view::table::Table;

use crate::figure::Drawing;
use crate::figure::columns::columns_of;
use crate::figure::rows::{foremost, numbers};
use crate::views::account::{Account, Listing, Order};
use crate::views::glossary;
use crate::views::places::Places;
use crate::views::vocabulary::for_reader;
use crate::words::grouped;

/// A report lists at most so many rows of each table.
pub(super) const MOST_ROWS: usize = 20_000;

impl Drawing<'_> {
    /// `figure` is this drawing's.
    pub(super) fn sheets(&self, account: &Account, figure: &Figure) -> Result<Vec<Sheet>> {
        let places = Places::of(self.landscape);
        let is_unlisted =
            |table: &&Table<'_>| account.listings.iter().all(|listing| listing.table != table.name);
        let others = self.tables.iter().filter(is_unlisted).map(|table| (usual_listing(table), false));
        let listings = account.listings.iter().map(|listing| (listing.clone(), true)).chain(others);
        let worded = |text: &str| for_reader(text, self.landscape.unit());
        let sheet = |(listing, is_key): (Listing, bool)| {
            let table = self.table(listing.table)?;
            let rows = foremost_rows(table, &listing)?;
            let columns = columns_of(table, &rows, &listing, account, self.answer, &places)?;
            let row = |(place, mark): (usize, Mark)| SheetRow {
                entries: columns.iter().map(|column| column.entries[place].clone()).collect(),
                mark,
            };
            Ok(Sheet {
                table: table.name,
                title: worded(glossary::table(table.name).0),
                caption: caption(table.len, listing.order, columns.get(1).map(|column| &column.heading)),
                is_key,
                rows: (0..).zip(self.marks_of_rows(table, &rows, figure)?).map(row).collect(),
                headings: columns.into_iter().map(|column| column.heading).collect(),
                len: table.len,
                omission: (table.len > rows.len()).then(|| omission(table.len)),
            })
        };
        listings.map(sheet).collect()
    }

    /// The marks that the figure has for some rows, and marks of no width for those that it lacks.
    fn marks_of_rows(&self, table: &Table<'_>, rows: &[usize], figure: &Figure) -> Result<Vec<Mark>> {
        if table.name == "regions" {
            return boxes(table, rows);
        }
        let drawn = figure.marks.iter().filter(|set| set.table == table.name).flat_map(|set| &set.marks);
        let mut marks: HashMap<_, _> = drawn.map(|mark| (mark.row, mark.clone())).collect();
        let others: Vec<_> = rows.iter().copied().filter(|row| !marks.contains_key(row)).collect();
        marks.extend(self.marks_of(table, &others, INK, 0.0)?.into_iter().map(|mark| (mark.row, mark)));
        Ok(rows.iter().filter_map(|row| marks.remove(row)).collect())
    }
}

/// A table that the account does not list has its largest or longest rows first.
fn usual_listing(table: &Table<'_>) -> Listing {
    let size = ["area", "length"].into_iter().find(|name| numbers(table, name).is_ok());
    let order = if size.is_some() { Order::GreatestFirst } else { Order::AsListed };
    Listing { table: table.name, key_columns: Vec::from_iter(size), order, locations: None }
}

fn foremost_rows(table: &Table<'_>, listing: &Listing) -> Result<Vec<usize>> {
    if listing.order == Order::AsListed {
        return Ok((0..table.len.min(MOST_ROWS)).collect());
    }
    let key = numbers(table, listing.key_columns[0])?;
    Ok(foremost(table.len, MOST_ROWS, |row| match (listing.order, key(row)) {
        (Order::LeastFirst, 0.0) => f64::NAN,
        (Order::LeastFirst, key) => -key,
        (_, key) => key,
    }))
}

/// `key` is the heading of the first key column.
fn caption(len: usize, order: Order, key: Option<&Heading>) -> String {
    let count = format!("{} in all", grouped(len));
    match (order, key.filter(|_| len > 1)) {
        (Order::GreatestFirst, Some(key)) => {
            format!("{count}, in order of “{}”, the greatest first.", key.title)
        }
        (Order::LeastFirst, Some(key)) => format!("{count}, in order of “{}”, the least first.", key.title),
        _ => count + ".",
    }
}

fn omission(len: usize) -> String {
    let [all, listed, left_out] = [len, MOST_ROWS, len - MOST_ROWS].map(grouped);
    format!("Of the {all} rows, this page has the first {listed}, and leaves out {left_out}.")
}

/// The tiles have the regions' shapes, so their boxes are enough.
fn boxes(regions: &Table<'_>, rows: &[usize]) -> Result<Vec<Mark>> {
    let sides = ["min_col", "min_row", "max_col", "max_row"].map(|column| numbers(regions, column));
    let sides = sides.into_iter().collect::<Result<Vec<_>>>()?;
    let mark = |&row: &usize| {
        let [left, top] = [sides[0](row), sides[1](row)];
        let [right, bottom] = [sides[2](row) + 1.0, sides[3](row) + 1.0];
        let ring = vec![[left, top], [left, bottom], [right, bottom], [right, top], [left, top]];
        Mark { row, shape: Shape::Polygons(vec![vec![ring]]), colour: INK, width: 0.0 }
    };
    Ok(rows.iter().map(mark).collect())
}
