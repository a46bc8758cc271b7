//! An answer as a figure or a report, drawn from its [`Depiction`] and its tables. Nothing here knows a
//! question.

mod ground;
mod marks;
mod neighbours;
pub mod palette;
mod region_labels;
mod regions;
mod report;
pub mod rows;
pub mod scale;

use std::path::Path;

use landbridge_io::error::Result;
use landbridge_io::message::printable;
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
use crate::views::overview::{Tile, overview};
use crate::words::counted;

/// So many of the regions, steps or sites that matter most are numbered.
const NUMBERED: usize = 10;

/// How much a figure holds.
struct Limits {
    marks: usize,
    /// How many tiles there may be along one pixel.
    zoom: f64,
}

impl Answer {
    pub fn figure(&self) -> Result<Figure> {
        let limits = Limits { marks: 100_000, zoom: 1.0 };
        Drawing::new(self, limits, Depiction::uses)?.figure()
    }
}

/// All that a figure is made from.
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
}

impl<'a> Drawing<'a> {
    fn new(answer: &'a Answer, limits: Limits, needs_table: fn(&Depiction, &str) -> bool) -> Result<Self> {
        let landscape = &*answer.landscape;
        let depiction = answer.findings.depiction(landscape);
        let table = |&name| {
            answer.table(Some(name), if name == "regions" { Detail::Columns } else { Detail::Courses })
        };
        let names = answer.profile.tables.iter().filter(|name| needs_table(&depiction, name));
        let tables = names.map(table).collect::<Result<_>>()?;
        let frame = Frame::new(landscape.shape(), &landscape.position, &landscape.scale);
        let tiling = frame.tiling(limits.zoom);
        let tiles = overview(landscape, tiling, answer.costs())?;
        Ok(Self { answer, landscape, depiction, limits, tables, frame, tiling, tiles })
    }

    fn table(&self, name: &str) -> Result<&Table<'a>> {
        self.tables.iter().find(|table| table.name == name).ok_or_else(|| no_such_table(name))
    }

    fn figure(&self) -> Result<Figure> {
        let Landscape { name, connectivity, .. } = self.landscape;
        let regions = counted(self.landscape.count(), "region");
        let caption = format!(
            "{}{regions} with connectivity {}, in {}",
            after_burning(&self.landscape.burnt),
            connectivity.neighbours(),
            in_cells(self.frame.shape)
        );
        let mut figure = blank(&self.depiction.title, name, caption, self.frame.clone(), self.tiling);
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
        Ok(figure)
    }
}

/// A figure with nothing in it yet. It names the map without its folder, so that it does not depend on where
/// it was made.
pub fn blank(title: &str, map_name: &str, caption: String, frame: Frame, tiling: Tiling) -> Figure {
    Figure {
        title: title.into(),
        source: without_folder(map_name),
        caption,
        frame,
        tiling,
        colours: Vec::new(),
        borders: Vec::new(),
        marks: Vec::new(),
        labels: Vec::new(),
        legend: Vec::new(),
    }
}

/// What a caption begins with, so that the figure of a scenario does not pass for that of the map.
pub fn after_burning(shapes: &[String]) -> String {
    let names: Vec<_> = shapes.iter().map(|name| without_folder(name)).collect();
    if names.is_empty() { String::new() } else { format!("after burning in {}, ", names.join(" and ")) }
}

fn without_folder(name: &str) -> String {
    printable(Path::new(name).file_name().and_then(|name| name.to_str()).unwrap_or(name))
}

/// `440 rows of 678 cells`.
pub fn in_cells((rows, cols): (usize, usize)) -> String {
    format!("{} of {}", counted(rows, "row"), counted(cols, "cell"))
}
