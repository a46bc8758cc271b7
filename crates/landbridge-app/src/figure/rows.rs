//! The rows of a table that matter most, and their shapes in a figure.

use landbridge_io::error::{Error, Result};
use landbridge_io::view::shape::{Line, Point, Shape};
use landbridge_io::view::table::{Column, Field, Table};
use landbridge_support::job::Job;

use crate::landscape::Landscape;

/// Enough shapes to be worth a task.
const BATCH: usize = 256;

pub fn column<'a, 'b>(table: &'a Table<'b>, name: &str) -> Result<&'a Column<'b>> {
    let column = table.columns.iter().find(|column| column.name == name);
    column.ok_or_else(|| Error::data(format_args!("the table {} has no {name}", table.name)))
}

/// An entry as it is, with no rounding or grouping.
pub fn text_of(field: Field) -> String {
    match field {
        Field::Empty => String::new(),
        Field::Number(number) => number.to_string(),
        Field::Symbol(symbol) => symbol.into(),
        Field::Text(text) => text.to_string(),
    }
}

/// The entry of each row in a column, or NaN where it is no number.
pub fn numbers<'a>(table: &'a Table<'_>, name: &str) -> Result<impl Fn(usize) -> f64 + use<'a>> {
    let column = column(table, name)?;
    Ok(move |row| if let Field::Number(number) = column.get(row) { number.to_f64() } else { f64::NAN })
}

/// At most `most` of `len` rows, from the greatest `key` down. Among equals the first wins, and NaN is last.
pub fn foremost(len: usize, most: usize, key: impl Fn(usize) -> f64) -> Vec<usize> {
    let order = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    let mut best = Vec::new();
    for row in 0..len {
        best.push((key(row).max(f64::NEG_INFINITY), row));
        if best.len() > 2 * most {
            best.select_nth_unstable_by(most, order);
            best.truncate(most);
        }
    }
    best.sort_unstable_by(order);
    best.into_iter().take(most).map(|(_, row)| row).collect()
}

/// The shapes of some rows, in columns and rows of the map, and without turns finer than `grain` cells.
pub fn shapes(table: &Table<'_>, rows: &[usize], grain: f64, landscape: &Landscape) -> Result<Vec<Shape>> {
    let locate = |point| landscape.position.transform.map_or(point, |transform| transform.locate(point));
    let lines = |lines: Vec<Line>| -> Vec<Line> {
        lines.into_iter().map(|line| simplified(line.into_iter().map(locate), grain)).collect()
    };
    let shape = |&row: &usize| {
        Ok(match table.shape(row)? {
            Shape::Point(point) => Shape::Point(locate(point)),
            Shape::Lines(own) => Shape::Lines(lines(own)),
            Shape::Polygons(polygons) => Shape::Polygons(polygons.into_iter().map(lines).collect()),
            nothing => nothing,
        })
    };
    let job = Job::new(&landscape.control, "drawing", rows.len());
    let batches = job.map(rows.chunks(BATCH), |rows| {
        job.advance(rows.len())?;
        rows.iter().map(shape).collect::<Result<Vec<_>>>()
    })?;
    Ok(batches.into_iter().flatten().collect())
}

/// Leaves out each point that is nearer than `grain` to the last one kept. The ends stay.
fn simplified(points: impl ExactSizeIterator<Item = Point>, grain: f64) -> Line {
    let count = points.len();
    let mut kept = Line::new();
    for (number, [x, y]) in (1..).zip(points) {
        if number == count
            || kept.last().is_none_or(|last| (x - last[0]).abs().max((y - last[1]).abs()) >= grain)
        {
            kept.push([x, y]);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_foremost_rows_are_the_first_after_a_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        let keys: Vec<_> = (0..500).map(|_| random.u8(..40)).collect();
        let mut sorted: Vec<_> = (0..keys.len()).collect();
        sorted.sort_by_key(|&row| std::cmp::Reverse(keys[row]));
        let key = |row: usize| if keys[row] == 0 { f64::NAN } else { keys[row].into() };
        for most in [0, 1, 7, 249, 500, 600] {
            assert_eq!(foremost(keys.len(), most, key), sorted[..most.min(500)]);
        }
    }
}
