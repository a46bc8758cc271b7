//! An answer as a figure or a report, drawn from its [`Depiction`] and its tables. Nothing here knows a
//! question.

mod close_up;
mod columns;
mod ground;
mod marks;
mod neighbours;
mod notes;
pub mod palette;
mod region_labels;
mod regions;
mod report;
pub mod rows;
pub mod scale;
mod sheets;
pub mod stack;
mod styles;

use landbridge_io::error::Result;
use landbridge_io::geo::units::Unit;
use landbridge_io::message::printable;
use landbridge_io::raster::window::Window;
use landbridge_io::view::figure::Figure;
use landbridge_io::view::frame::Frame;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::Table;
use landbridge_io::view::tiling::Tiling;

use crate::answer::Answer;
use crate::figure::marks::add_callouts;
use crate::landscape::Landscape;
use crate::views::depiction::Depiction;
use crate::views::no_such_table;
use crate::views::overview::{Tile, overview, tiles_of_layer};
use crate::views::places::Places;
use crate::views::vocabulary::{for_reader, verbatim};
use crate::words::{self, counted, without_folder};

/// So many of the regions, steps or sites that matter most are numbered.
const NUMBERED: usize = 10;

/// How much a figure holds.
#[derive(Clone, Copy)]
struct Limits {
    marks: usize,
    /// How many tiles there may be along one pixel.
    zoom: f64,
}

const PICTURE: Limits = Limits { marks: 100_000, zoom: 1.0 };

impl Answer {
    /// Its figure, under the user's `title` if there is one.
    pub fn figure(&self, title: Option<&str>) -> Result<Figure> {
        Drawing::new(self, self.landscape.window(), PICTURE, Depiction::uses)?.figure_of_answer(title)
    }
}

/// All that the figure of one window of the map is made from.
struct Drawing<'a> {
    answer: &'a Answer,
    landscape: &'a Landscape,
    depiction: Depiction,
    limits: Limits,
    /// Regions are drawn from the tiles, so their table has no outlines.
    tables: Vec<Table<'a>>,
    frame: Frame,
    tiling: Tiling,
    tiles: Vec<Tile>,
    /// The value of the answer's layer in each tile, if that is drawn.
    layer: Vec<f32>,
}

impl<'a> Drawing<'a> {
    fn new(
        answer: &'a Answer,
        window: Window,
        limits: Limits,
        needs_table: fn(&Depiction, &str) -> bool,
    ) -> Result<Self> {
        let landscape = &*answer.landscape;
        let depiction = answer.findings.depiction(landscape);
        let table = |&name| {
            answer.table(Some(name), if name == "regions" { Detail::Columns } else { Detail::Courses })
        };
        let names = answer.profile.tables.iter().filter(|name| needs_table(&depiction, name));
        let tables = names.map(table).collect::<Result<_>>()?;
        let frame = Frame::new(window, &landscape.position, &landscape.scale);
        let tiling = frame.tiling(limits.zoom);
        let tiles = overview(landscape, tiling, answer.costs())?;
        let layer = match &depiction.layer {
            Some((_, shading)) => tiles_of_layer(landscape, tiling, &answer.layer()?, *shading)?,
            None => Vec::new(),
        };
        Ok(Self { answer, landscape, depiction, limits, tables, frame, tiling, tiles, layer })
    }

    fn table(&self, name: &str) -> Result<&Table<'a>> {
        self.tables.iter().find(|table| table.name == name).ok_or_else(|| no_such_table(name))
    }

    /// The figure of this drawing of the whole map, or a close-up that holds it.
    fn figure_of_answer(&self, title: Option<&str>) -> Result<Figure> {
        let whole = self.figure(title)?;
        let Some(window) = self.close_up(&whole) else { return Ok(whole) };
        let close_up = Drawing::new(self.answer, window, PICTURE, Depiction::uses)?.figure(title)?;
        Ok(Figure { whole: Some(Box::new(whole)), ..close_up })
    }

    fn figure(&self, title: Option<&str>) -> Result<Figure> {
        let worded = |text: &str| for_reader(text, self.landscape.unit());
        let title = title.map_or_else(|| worded(&self.depiction.title), printable);
        let mut figure =
            blank(&title, &self.landscape.name, worded(&self.caption()), self.frame.clone(), self.tiling);
        let region_colours = self.colour_regions(&mut figure)?;
        self.paint_tiles(&region_colours, &mut figure)?;
        if self.landscape.given_ids().is_some() {
            self.draw_borders(&mut figure)?;
        }
        if let Some(marks) = &self.depiction.marks {
            self.add_marks(marks, &mut figure)?;
        }
        self.label_regions(&mut figure)?;
        if let Some(callouts) = &self.depiction.callouts {
            add_callouts(callouts, &mut figure);
        }
        figure.legend.iter_mut().for_each(|entry| entry.meaning = worded(&entry.meaning));
        Ok(figure)
    }

    /// `29 regions, on 10.8 km by 6 km around 33.52° N, 82.21° W`.
    fn caption(&self) -> String {
        let Frame { window: Window { rows, cols }, size, ground_per_pixel, unit, .. } = &self.frame;
        let extent = match unit {
            Unit::Cell => in_cells((rows.len(), cols.len())),
            Unit::Metre if size[0].max(size[1]) as f64 * ground_per_pixel >= 1e3 => {
                size.map(|pixels| words::rounded(pixels as f64 * ground_per_pixel / 1e3) + " km").join(" by ")
            }
            _ => size.map(|pixels| words::length(pixels as f64 * ground_per_pixel, unit.name())).join(" by "),
        };
        let middle = [cols, rows].map(|range| (range.start + range.end) as f64 / 2.0);
        let place = Places::of(self.landscape).degrees_in_words(middle, 2);
        let place = place.map_or(String::new(), |place| format!(" around {place}"));
        let burnt = self.landscape.burns.iter().map(|burnt| &burnt.name);
        let regions = counted(self.landscape.count(), "region");
        let is_whole = self.frame.window == self.landscape.window();
        let shown = if is_whole { " in" } else { "; a close-up of" };
        format!("{}{regions}{shown} {extent}{place}", after_burning(burnt))
    }
}

/// A figure with nothing in it yet. It names the map without its folder, so that it does not depend on where
/// it was made.
pub fn blank(title: &str, map_name: &str, caption: String, frame: Frame, tiling: Tiling) -> Figure {
    Figure {
        title: title.into(),
        source: printable(without_folder(map_name)),
        caption,
        frame,
        tiling,
        colours: Vec::new(),
        borders: Vec::new(),
        marks: Vec::new(),
        labels: Vec::new(),
        legend: Vec::new(),
        whole: None,
    }
}

/// What a caption begins with, so that the figure of a scenario does not pass for that of the map.
pub fn after_burning<'a>(shapes: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<_> = shapes.into_iter().map(|name| verbatim(without_folder(name))).collect();
    if names.is_empty() { String::new() } else { format!("with {} drawn in, ", names.join(" and ")) }
}

/// `440 rows of 678 cells`.
pub fn in_cells((rows, cols): (usize, usize)) -> String {
    format!("{} of {}", counted(rows, "row"), counted(cols, "cell"))
}
