//! What a picture shows: a map in coloured tiles, marks and labels over it, and the words around it.
//!
//! Its points are `[col, row]`, where whole numbers are the corners of cells.

use crate::view::colour::Colour;
use crate::view::frame::Frame;
use crate::view::shape::{Point, Shape};
use crate::view::tiling::Tiling;

/// A cell's `(row, col)`.
pub type Position = (usize, usize);

pub struct Figure {
    pub title: String,
    /// What the map's file is called.
    pub source: String,
    /// A few words about the map.
    pub caption: String,
    pub frame: Frame,
    pub tiling: Tiling,
    /// That of each tile.
    pub colours: Vec<Colour>,
    /// The sides of tiles at which regions touch.
    pub borders: Vec<[Point; 2]>,
    /// Later ones lie over earlier ones.
    pub marks: Vec<MarkSet>,
    /// The most important first, since the last may find no room.
    pub labels: Vec<Label>,
    pub legend: Vec<LegendEntry>,
    /// The figure of the whole map, if this one shows only the part that holds the answer.
    pub whole: Option<Box<Figure>>,
}

/// The rows of one table on the map.
pub struct MarkSet {
    pub table: &'static str,
    /// The most important first. They lie over the others.
    pub marks: Vec<Mark>,
    /// Whether polygons are only outlined, so that the colours under them show.
    pub is_hollow: bool,
}

#[derive(Clone)]
pub struct Mark {
    /// Its row in the table.
    pub row: usize,
    pub shape: Shape,
    pub colour: Colour,
    /// That of a dot, a line or an outline, in pixels. A mark of no width is not drawn.
    pub width: f64,
}

/// A number at a point of the map.
pub struct Label {
    pub at: Point,
    pub number: String,
    /// From a user's file.
    pub name: Option<String>,
    pub colour: Colour,
    /// Whether it stands beside its point, with a line to it, so as not to hide what is there.
    pub stands_aside: bool,
    /// The table and the row that it names, if it names one.
    pub row: Option<(&'static str, usize)>,
}

pub struct LegendEntry {
    pub key: Key,
    pub meaning: String,
}

/// The sample that a legend explains.
pub enum Key {
    /// Colours of the map, side by side.
    Area(Vec<Colour>),
    Line(Colour),
    Dot(Colour),
    Outline(Colour),
    /// A label's number.
    Number(String, Colour),
    /// Evenly spaced colours, and the numbers at some places from 0 to 1 along them.
    Ramp {
        colours: &'static [Colour],
        ticks: Vec<(f64, String)>,
    },
}

impl Key {
    pub fn means(self, meaning: impl Into<String>) -> LegendEntry {
        LegendEntry { key: self, meaning: meaning.into() }
    }
}

/// The greatest of 1, 2 or 5 times a power of ten that is at most `limit`.
pub fn round_below(limit: f64) -> f64 {
    let power = 10f64.powi(limit.log10().floor() as i32);
    [5.0, 2.0].map(|digit| digit * power).into_iter().find(|&round| round <= limit).unwrap_or(power)
}
