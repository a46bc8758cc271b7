//! How a text map was written, so that it can be written back alike.

/// What a text map has besides its cells.
#[derive(Debug, Clone, PartialEq)]
pub struct TextStyle {
    /// What stands between two cells, if anything does.
    pub separator: Option<char>,
    pub header: TextHeader,
}

/// The lines above the rows that a program which reads the map may need. Titles and names are not kept.
#[derive(Debug, Clone, PartialEq)]
pub enum TextHeader {
    None,
    /// `N`
    Rows,
    /// `N M`
    RowsAndColumns,
    /// With the word after `type`.
    MovingAi(String),
}

impl TextHeader {
    /// Its lines for a map of this size, each with its end.
    pub fn text(&self, rows: usize, cols: usize) -> String {
        match self {
            Self::None => String::new(),
            Self::Rows => format!("{rows}\n"),
            Self::RowsAndColumns => format!("{rows} {cols}\n"),
            Self::MovingAi(kind) => format!("type {kind}\nheight {rows}\nwidth {cols}\nmap\n"),
        }
    }
}
