//! The figure's colours as the styles of tables, for a GIS. A ramp becomes a few classes between round numbers,
//! which a user can read in a legend and change.

use landbridge_io::error::Result;
use landbridge_io::view::colour::{Colour, FAINT_INK, INK};
use landbridge_io::view::figure::Key;
use landbridge_io::view::shape::ShapeKind;
use landbridge_io::view::table::Table;
use landbridge_io::view::table_style::{Class, Labels, Sorting, TableStyle};
use landbridge_support::memory::collect;

use crate::answer::Answer;
use crate::figure::ground::unit_of;
use crate::figure::marks::CROWD;
use crate::figure::palette::{ANSWER, DETOUR, IMPORTANCE, LAND, WEIGHT};
use crate::figure::rows::{foremost, numbers};
use crate::figure::scale::{Scale, in_words};
use crate::figure::{Drawing, NUMBERED, PICTURE, blank};
use crate::views::depiction::{Callouts, Depiction, Marks, RegionColours, Shading};
use crate::views::vocabulary::for_reader;

/// Widths are in millimetres.
const HAIRLINE: f64 = 0.1;
/// The table whose first rows a figure's callouts point out.
pub(super) const CALLED_OUT: &str = "pinch_points";

impl Answer {
    /// One of its tables, with the style for it.
    pub fn styled<'a>(&self, table: Table<'a>) -> Result<(Table<'a>, TableStyle)> {
        let depiction = self.findings.depiction(&self.landscape);
        let mut style = match (&depiction.marks, &depiction.callouts) {
            _ if table.name == "regions" => self.style_of_regions(&table, &depiction)?,
            (Some(marks), _) if marks.table == table.name => {
                self.style_of_marks(&table, marks, &depiction)?
            }
            (_, Some(callouts)) if table.name == CALLED_OUT => style_of_callouts(&table, callouts),
            _ => style_of_undrawn(&table, &depiction),
        };
        let texts = style.classes.iter_mut().map(|class| &mut class.label).chain([&mut style.meaning]);
        texts.for_each(|text| *text = for_reader(text, self.landscape.unit()));
        Ok((table, style))
    }

    fn style_of_regions(&self, table: &Table<'_>, depiction: &Depiction) -> Result<TableStyle> {
        let mut labels = None;
        let style = match (&depiction.regions, &depiction.layer) {
            _ if table.len == 0 => None,
            (RegionColours::By(measure), _) => {
                let rows = foremost(table.len, NUMBERED, numbers(table, measure.column)?);
                labels = Some(Labels { column: "id", rows: Some(rows) });
                let scale = |values: &[f64]| Scale::new(IMPORTANCE, values.iter().copied());
                ranges(table, (measure.column, None), (&measure.meaning, 1.0), scale, |_| HAIRLINE)?
            }
            // A GeoPackage has no raster, so each region shows the mean of its cells.
            (_, Some(layer @ (_, Shading::Change))) => {
                self.like_layer(table, ("reachable_after", Some("reachable_before")), layer)?
            }
            (RegionColours::Alike, _) => None,
            (RegionColours::Distinct | RegionColours::ByGroup, _) => Some(self.colours_that_tell_apart()?),
        };
        if table.len > 0 && self.landscape.name_of(1).is_some() {
            labels = Some(Labels { column: "name", rows: None });
        }
        Ok(TableStyle { labels, ..style.unwrap_or_else(|| alike(Class::new("region", LAND, HAIRLINE))) })
    }

    /// These colours depend on which regions are neighbours, so they are taken from the figure itself.
    fn colours_that_tell_apart(&self) -> Result<TableStyle> {
        let needs_table = |depiction: &Depiction, name: &str| name == "regions" && depiction.uses(name);
        let drawing = Drawing::new(self, self.landscape.window(), PICTURE, needs_table)?;
        let mut figure = blank("", "", String::new(), drawing.frame.clone(), drawing.tiling);
        let colours = drawing.colour_regions(&mut figure)?;
        let mut classes = Vec::new();
        for entry in &figure.legend {
            let Key::Area(own) = &entry.key else { continue };
            let labels = [&*entry.meaning].into_iter().chain(std::iter::repeat(" "));
            classes
                .extend(own.iter().zip(labels).map(|(&colour, label)| Class::new(label, colour, HAIRLINE)));
        }
        let class_of =
            |colour: &Colour| classes.iter().position(|class| class.colour == *colour).unwrap_or(0);
        let sorting = Sorting::ByRow(collect(colours.iter().map(|colour| class_of(colour) as u8))?);
        Ok(TableStyle { meaning: "regions".into(), sorting, classes, outlined: None, labels: None })
    }

    fn style_of_marks(&self, table: &Table<'_>, marks: &Marks, depiction: &Depiction) -> Result<TableStyle> {
        let is_crowded = table.len > CROWD;
        // The widths of the least mark and of the greatest. The outline of a small site is what makes it seen.
        let (least, greatest) = match table.shape_kind {
            ShapeKind::Point => (1.2, 3.0),
            ShapeKind::Line | ShapeKind::Lines => (0.15, 1.4),
            ShapeKind::Polygons => (0.3, 0.8),
        };
        let style = match (&marks.weight, &depiction.layer) {
            (_, Some(layer @ (_, Shading::Gain))) => self.like_layer(table, ("gain", None), layer)?,
            (Some(weight), _) => {
                let scale = |values: &[f64]| Scale::new(WEIGHT, values.iter().copied());
                let width = |share: f64| least + (greatest - least) * share.powi(2);
                ranges(table, (weight.column, None), (&weight.meaning, 1.0), scale, width)?
            }
            _ => None,
        };
        let colour = if depiction.layer.is_some() { INK } else { ANSWER };
        let width = if is_crowded { least * 1.5 } else { least.midpoint(greatest) };
        let mut style = style.unwrap_or_else(|| alike(Class::new(&marks.meaning, colour, width)));
        // As in the figure, a crowd of marks that weigh nothing would bury the map.
        if let (Sorting::Ranges { bounds, .. }, Some(_)) = (&style.sorting, &marks.weight) {
            style.classes[0].is_shown = !(is_crowded && bounds[1] == 0.0);
        }
        if let Some(number) = marks.number.as_ref().filter(|number| number.column != "from_id") {
            let order = marks.order.map(|column| numbers(table, column)).transpose()?;
            let filter = marks.only_where.map(|column| numbers(table, column)).transpose()?;
            let mut rows =
                foremost(table.len, NUMBERED, |row| order.as_ref().map_or(0.0, |order| order(row)));
            rows.retain(|&row| filter.as_ref().is_none_or(|filter| filter(row) > 0.0));
            style.labels = (!rows.is_empty()).then_some(Labels { column: number.column, rows: Some(rows) });
        }
        style.outlined = marks.only_where.filter(|_| !marks.is_only_foremost);
        Ok(style)
    }

    /// Classes in the colours that the figure gives to its layer.
    fn like_layer(
        &self,
        table: &Table<'_>,
        values: Difference,
        (meaning, shading): &(String, Shading),
    ) -> Result<Option<TableStyle>> {
        let (unit, size) = unit_of(*shading, self.landscape.unit());
        ranges(
            table,
            values,
            (&format!("{meaning}{unit}"), size),
            |_| self.scale_of_layer(*shading),
            |_| HAIRLINE,
        )
    }
}

/// The rows that the figure points out are large and numbered.
fn style_of_callouts(table: &Table<'_>, Callouts { meaning, cells }: &Callouts) -> TableStyle {
    let bounds = [0, cells.len(), table.len.max(cells.len())].map(|rank| rank as f64).into();
    TableStyle {
        meaning: meaning.clone(),
        sorting: Sorting::Ranges { column: "rank", less: None, bounds },
        classes: vec![Class::new(meaning, ANSWER, 2.6), Class::new("weaker ones", ANSWER, 1.3)],
        outlined: None,
        labels: (!cells.is_empty())
            .then(|| Labels { column: "rank", rows: Some((0..cells.len()).collect()) }),
    }
}

/// A table that the figure leaves out is faint, but corridors stand in for their raster.
fn style_of_undrawn(table: &Table<'_>, depiction: &Depiction) -> TableStyle {
    let (colour, width) = match (table.shape_kind, &depiction.layer) {
        (ShapeKind::Polygons, Some((_, Shading::Detour))) => (DETOUR[1], HAIRLINE),
        (ShapeKind::Polygons, _) => (LAND, HAIRLINE),
        (ShapeKind::Point, _) => (FAINT_INK, 1.2),
        (ShapeKind::Line | ShapeKind::Lines, _) => (FAINT_INK, 0.25),
    };
    alike(Class { is_faint: true, ..Class::new("", colour, width) })
}

fn alike(class: Class) -> TableStyle {
    let meaning = class.label.clone();
    TableStyle { meaning, sorting: Sorting::Alike, classes: vec![class], outlined: None, labels: None }
}

/// A column, and perhaps another that is taken from it.
type Difference = (&'static str, Option<&'static str>);

/// Classes of some values, unless they are all the same. Their labels count in units of `size`. `width` is given
/// how far along the ramp a class is.
fn ranges(
    table: &Table<'_>,
    (column, less): Difference,
    (meaning, size): (&str, f64),
    scale: impl Fn(&[f64]) -> Result<Option<Scale>>,
    width: impl Fn(f64) -> f64,
) -> Result<Option<TableStyle>> {
    let (own, other) = (numbers(table, column)?, less.map(|less| numbers(table, less)).transpose()?);
    let values =
        collect((0..table.len).map(|row| own(row) - other.as_ref().map_or(0.0, |other| other(row))))?;
    let Some(scale) = scale(&values)?.filter(|scale| !scale.is_flat()) else { return Ok(None) };
    let mut bounds = scale.steps();
    // A logarithmic ramp starts above the least values, and the ends of a layer's are rounded.
    let last = bounds.len() - 1;
    bounds[0] = values.iter().copied().fold(bounds[0], f64::min);
    bounds[last] = values.iter().copied().fold(bounds[last], f64::max);
    if bounds[0] == 0.0 {
        bounds.insert(0, 0.0);
    }
    let class = |ends: &[f64]| {
        let [lower, upper] = [ends[0] / size, ends[1] / size].map(in_words);
        let label = if ends[0] == ends[1] { lower } else { format!("{lower} to {upper}") };
        let share = scale.share(ends[0]).midpoint(scale.share(ends[1]));
        Class::new(label, scale.colour_at(share), width(share))
    };
    let mut classes: Vec<_> = bounds.windows(2).map(class).collect();
    // QGIS gives a legend no title.
    classes[0].label += &format!(": {meaning}");
    let sorting = Sorting::Ranges { column, less, bounds };
    Ok(Some(TableStyle { meaning: meaning.into(), sorting, classes, outlined: None, labels: None }))
}
