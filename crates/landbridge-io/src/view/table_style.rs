//! How a GIS is to draw a table.

use crate::view::colour::Colour;

/// The columns that a style names are landbridge's own.
pub struct TableStyle {
    /// What its colours mean.
    pub meaning: String,
    pub sorting: Sorting,
    pub classes: Vec<Class>,
    /// The rows that have more than 0 of this column get a bold outline.
    pub outlined: Option<&'static str>,
    pub labels: Option<Labels>,
}

/// How a row finds its class.
pub enum Sorting {
    /// There is only one.
    Alike,
    /// By the first column, less the second if there is one. Class `n` lies between bounds `n` and `n + 1`.
    Ranges { column: &'static str, less: Option<&'static str>, bounds: Vec<f64> },
    /// Each row has its own, of at most 26.
    ByRow(Vec<u8>),
}

pub struct Class {
    pub label: String,
    pub colour: Colour,
    /// That of a dot, a line or an outline, in millimetres.
    pub width: f64,
    /// Whether it lets what lies under it show through.
    pub is_faint: bool,
    /// Whether it is drawn until the user says otherwise.
    pub is_shown: bool,
}

impl Class {
    pub fn new(label: impl Into<String>, colour: Colour, width: f64) -> Self {
        Self { label: label.into(), colour, width, is_faint: false, is_shown: true }
    }
}

/// A column whose entries are written on the map.
pub struct Labels {
    pub column: &'static str,
    /// Only these rows are labelled, or else all.
    pub rows: Option<Vec<usize>>,
}
