//! A table's rows as marks: bold where there are few, and fine where bold ones would hide the map.

use landbridge_io::error::Result;
use landbridge_io::view::colour::{Colour, INK};
use landbridge_io::view::figure::{Figure, Key, Label, Mark, MarkSet};
use landbridge_io::view::frame::Frame;
use landbridge_io::view::shape::{Point, Shape, ShapeKind};
use landbridge_io::view::table::{ColumnKind, Table};

use crate::figure::palette::{ANSWER, WEIGHT};
use crate::figure::rows::{column, foremost, numbers, shapes, text_of};
use crate::figure::scale::{Scale, in_words};
use crate::figure::{Drawing, NUMBERED};
use crate::views::depiction::{Callouts, Marks, Measure};
use crate::views::glossary;
use crate::views::places::centre_of;
use crate::words::grouped;

/// Only so many marks grow with their weight, since where most weigh alike, large ones would hide everything.
const MOST_ENLARGED: usize = 200;
const WEIGHTLESS_WIDTH: f64 = 0.5;
/// Among more marks than this, those that weigh nothing are not drawn, since they would bury the map.
pub(super) const CROWD: usize = 300;
/// The label of a pair of regions is wide, so only so many are given.
const NAMED_PAIRS: usize = 3;
const OUTLINE_WIDTH: f64 = 2.5;

impl Drawing<'_> {
    pub(super) fn add_marks(&self, wanted: &Marks, figure: &mut Figure) -> Result<()> {
        let table = self.table(wanted.table)?;
        let (rows, count) = self.rows_to_mark(table, wanted)?;
        // Red is taken where a layer is drawn.
        let colour = if self.depiction.layer.is_some() { INK } else { ANSWER };
        let drawn_count = drawn_count(wanted, table, &rows)?;
        let is_hollow = table.shape_kind == ShapeKind::Polygons && self.depiction.layer.is_some();
        let width_among =
            |count| if is_hollow { OUTLINE_WIDTH } else { usual_width(table.shape_kind, count, &self.frame) };
        let mut marks = self.marks_of(table, &rows[..drawn_count], colour, width_among(drawn_count))?;
        if marks.iter().any(|mark| anchor(&mark.shape).is_some()) {
            let key = match table.shape_kind {
                ShapeKind::Point => Key::Dot(colour),
                ShapeKind::Line | ShapeKind::Lines => Key::Line(colour),
                ShapeKind::Polygons if is_hollow => Key::Outline(colour),
                ShapeKind::Polygons => Key::Area(vec![colour]),
            };
            figure.legend.push(key.means(meaning(wanted, drawn_count, count)));
            let boldest = width_among(1);
            if let Some(weight) = &wanted.weight {
                weigh(&mut marks, table, weight, boldest, figure)?;
            }
            if let Some(number) = &wanted.number {
                number_foremost(&mut marks, table, number, boldest, figure)?;
            }
        }
        marks.iter_mut().for_each(|mark| embolden_if_short(mark, &figure.frame));
        figure.marks.push(MarkSet { table: table.name, marks, is_hollow });
        Ok(())
    }

    /// As many of the wanted rows as may be drawn, the most important first; and how many are wanted.
    fn rows_to_mark(&self, table: &Table<'_>, wanted: &Marks) -> Result<(Vec<usize>, usize)> {
        let filter = wanted.only_where.map(|column| numbers(table, column)).transpose()?;
        let order = wanted.order.map(|column| numbers(table, column)).transpose()?;
        let is_wanted = |row| filter.as_ref().is_none_or(|filter| filter(row) > 0.0);
        let count = (0..table.len).filter(|&row| is_wanted(row)).count();
        let key = |row| match &order {
            _ if !is_wanted(row) => f64::NAN,
            Some(order) => order(row).max(f64::MIN),
            None => 0.0,
        };
        let count = if wanted.is_only_foremost { count.min(NUMBERED) } else { count };
        Ok((foremost(table.len, count.min(self.limits.marks), key), count))
    }

    /// Marks for some rows, all alike.
    pub(super) fn marks_of(
        &self,
        table: &Table<'_>,
        rows: &[usize],
        colour: Colour,
        width: f64,
    ) -> Result<Vec<Mark>> {
        let grain = self.tiling.rows.cells_per_tile().min(self.tiling.cols.cells_per_tile()) / 2.0;
        let shapes = shapes(table, rows, grain, self.landscape)?;
        Ok(rows.iter().zip(shapes).map(|(&row, shape)| Mark { row, shape, colour, width }).collect())
    }
}

/// How many of the `rows`, which are in the order of their weights, are drawn.
fn drawn_count(wanted: &Marks, table: &Table<'_>, rows: &[usize]) -> Result<usize> {
    let Some(weight) = wanted.weight.as_ref().filter(|_| rows.len() > CROWD) else { return Ok(rows.len()) };
    let weight_of = numbers(table, weight.column)?;
    Ok(rows.partition_point(|&row| weight_of(row) > 0.0))
}

fn usual_width(kind: ShapeKind, count: usize, frame: &Frame) -> f64 {
    // How far apart the marks would be if they were spread evenly.
    let spacing = ((frame.size[0] * frame.size[1]) as f64 / count.max(1) as f64).sqrt();
    let cell = frame.cell_pixels();
    let dot = (spacing / 9.0).clamp(2.0, 12.0);
    match kind {
        ShapeKind::Point => dot.max(cell * 0.4),
        ShapeKind::Line | ShapeKind::Lines => (spacing / 16.0).clamp(1.0, 6.0).max(cell * 0.2),
        // An outline adds only what one cell lacks to be as large as a dot.
        ShapeKind::Polygons => (dot * 0.7 - cell).max(1.0),
    }
}

/// A line that is no longer than it is wide is seen as a dot, and needs the size of one.
fn embolden_if_short(mark: &mut Mark, frame: &Frame) {
    if let (Shape::Lines(_), Some([left, right, top, bottom])) = (&mark.shape, mark.shape.bounds())
        && (right - left).max(bottom - top) * frame.cell_pixels() < 2.0 * mark.width
    {
        mark.width *= 1.5;
    }
}

fn meaning(wanted: &Marks, drawn: usize, all: usize) -> String {
    let (meaning, count, total) = (&wanted.meaning, grouped(drawn), grouped(all));
    match wanted.order.and_then(|column| glossary::column(wanted.table, column)) {
        _ if drawn == all => meaning.clone(),
        Some(column) => format!("{meaning} (the top {count} of {total}, by “{}”)", column.title),
        None => format!("{meaning} (the first {count} of {total})"),
    }
}

fn weigh(
    marks: &mut [Mark],
    table: &Table<'_>,
    weight: &Measure,
    boldest: f64,
    figure: &mut Figure,
) -> Result<()> {
    let weight_of = numbers(table, weight.column)?;
    let scale = Scale::new(WEIGHT, marks.iter().map(|mark| weight_of(mark.row)))?;
    let Some(scale) = scale.filter(|scale| !scale.is_flat()) else { return Ok(()) };
    for (place, mark) in marks.iter_mut().enumerate() {
        let weight = weight_of(mark.row);
        let least = if weight > 0.0 { mark.width * 0.8 } else { WEIGHTLESS_WIDTH };
        let growth = if place < MOST_ENLARGED { scale.share(weight).powi(2) } else { 0.0 };
        mark.colour = scale.colour(weight);
        mark.width = least * (1.0 - growth) + boldest * 1.2 * growth;
    }
    figure.legend.push(scale.entry(&weight.meaning));
    Ok(())
}

fn number_foremost(
    marks: &mut [Mark],
    table: &Table<'_>,
    number: &Measure,
    boldest: f64,
    figure: &mut Figure,
) -> Result<()> {
    let (own, number_of) = (column(table, number.column)?, numbers(table, number.column)?);
    let other_end = column(table, "to_id").ok().filter(|_| number.column == "from_id");
    let number_in = |row| match (own.kind, other_end) {
        (_, Some(other_end)) => [own, other_end].map(|end| text_of(end.get(row))).join("–"),
        (ColumnKind::Measure, _) => in_words(number_of(row)),
        _ => text_of(own.get(row)),
    };
    // A ramp's light end would be too faint for text.
    let colour = if marks.iter().all(|mark| mark.colour == INK) { INK } else { ANSWER };
    let mut labels = Vec::new();
    for mark in marks.iter_mut().take(if other_end.is_some() { NAMED_PAIRS } else { NUMBERED }) {
        mark.width = boldest * 1.3;
        if let Some(at) = anchor(&mark.shape) {
            let row = Some((table.name, mark.row));
            labels.push(Label {
                at,
                number: number_in(mark.row),
                name: None,
                colour,
                stands_aside: true,
                row,
            });
        }
    }
    if let Some(first) = labels.first() {
        figure.legend.push(Key::Number(first.number.clone(), first.colour).means(&number.meaning));
    }
    figure.labels.splice(0..0, labels);
    Ok(())
}

pub(super) fn add_callouts(Callouts { meaning, cells }: &Callouts, figure: &mut Figure) {
    if let Some((_, words)) = cells.first() {
        figure.legend.push(Key::Number(words.clone(), ANSWER).means(meaning));
    }
    figure.labels.extend(cells.iter().map(|(cell, words)| Label {
        at: centre_of(*cell),
        number: words.clone(),
        name: None,
        colour: ANSWER,
        stands_aside: true,
        row: None,
    }));
}

/// A point of a shape, near its middle.
fn anchor(shape: &Shape) -> Option<Point> {
    let line = match shape {
        Shape::Absent | Shape::Empty => return None,
        Shape::Point(point) => return Some(*point),
        Shape::Lines(lines) => lines.first()?,
        Shape::Polygons(polygons) => polygons.get(polygons.len() / 2)?.first()?,
    };
    // The middle of a rectangle is between opposite corners. Any other ring may bend away from its middle.
    let is_rectangle = line.len() == 5 && line[0] == line[4];
    let before = if is_rectangle { 0 } else { (line.len() - 1) / 2 };
    Some([0, 1].map(|axis| line[before][axis].midpoint(line[line.len() / 2][axis])))
}
