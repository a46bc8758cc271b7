//! What a picture shows: the map scaled down, and an answer's marks over it.

/// A cell's `(row, col)`.
pub type Position = (usize, usize);

pub struct Figure {
    pub overview: Overview,
    /// The width and height of a cell.
    pub cell_size: [f64; 2],
    /// The cells that the answer builds or opens.
    pub cells: Vec<Position>,
    pub marks: Marks,
}

/// What is drawn over the map.
pub enum Marks {
    None,
    Dots(Vec<Position>),
    /// The greater a dot's weight, the more it stands out.
    WeightedDots(Vec<(Position, u64)>),
    /// Each through points `[col, row]`, where whole numbers are the corners of cells.
    Lines(Vec<Vec<[f64; 2]>>),
}

/// One square of cells.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tile {
    /// The highest-numbered region in it, or 0. That favours small regions over the large ones around them.
    pub region: u32,
    /// How many cells it has.
    pub cells: u64,
    /// How many of them are land.
    pub land: u64,
    /// How many of them are blocked.
    pub blocked: u64,
}

/// A map in squares of `scale` cells a side.
pub struct Overview {
    pub rows: usize,
    pub cols: usize,
    pub scale: usize,
    /// In scan order.
    pub tiles: Vec<Tile>,
}

impl Overview {
    /// The index of the tile that holds a cell.
    pub fn tile_of(&self, (row, col): (usize, usize)) -> usize {
        row / self.scale * self.cols + col / self.scale
    }
}
