//! The map as planes of bits, and how its cells lie on the ground.

pub(crate) mod cell;
pub(crate) mod cylinder;
pub(crate) mod geometry;
pub(crate) mod plane;
mod standing_room;
pub(crate) mod strip;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use crate::grid::cell::{At, Cell};
use crate::grid::plane::Plane;
use crate::grid::strip::{Strip, whole_rows};
use landbridge_support::control::Control;
use landbridge_support::error::{Error, MAX_CELLS, MAX_SIDE, Result, invalid};
use landbridge_support::job::{Job, pieces};
use landbridge_support::simd::{Isa, vectorised};

/// A map of land, gap and blocked cells. It takes one bit a cell, and a second if any cell is blocked.
///
/// A small one can be drawn, with `#` for land, `.` for gap and `x` for blocked:
///
/// ```
/// use landbridge::{Cell, Grid};
///
/// let drawn: Grid = "#.x
///                    .##".parse()?;
/// let heights = [9, 0, -1, 0, 4, 7];
/// let filled = Grid::from_slice(2, 3, &heights, |h| if h < 0 { Cell::Blocked } else { Cell::land_if(h > 0) })?;
/// assert_eq!(drawn.to_string(), filled.to_string());
/// assert_eq!(filled.get(0, 2), Some(Cell::Blocked));
/// # Ok::<(), landbridge::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    rows: usize,
    cols: usize,
    pub(crate) land: Plane,
    pub(crate) blocked: Option<Arc<Plane>>,
}

impl Grid {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = MAX_SIDE;
    /// The most cells.
    pub const MAX_CELLS: u64 = MAX_CELLS;

    /// Checks a size against the limits, without allocating.
    pub fn check_size(rows: usize, cols: usize) -> Result<()> {
        let fits = rows.max(cols) <= Self::MAX_SIDE && rows as u64 * cols as u64 <= Self::MAX_CELLS;
        if fits { Ok(()) } else { Err(Error::TooLarge { rows, cols }) }
    }

    /// A map of gap cells, to be filled with [`fill_rows`](Self::fill_rows).
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        Self::check_size(rows, cols)?;
        Ok(Self { rows, cols, land: Plane::new(rows, cols)?, blocked: None })
    }

    /// A map of `rows * cols` values in scan order. A simple `classify` is vectorised.
    pub fn from_slice<T: Copy>(
        rows: usize,
        cols: usize,
        values: &[T],
        classify: impl Fn(T) -> Cell,
    ) -> Result<Self> {
        if rows.checked_mul(cols) != Some(values.len()) {
            return invalid(format!("{} values do not make {rows} rows of {cols}", values.len()));
        }
        let mut grid = Self::new(rows, cols)?;
        grid.fill_rows(0, values, classify)?;
        Ok(grid)
    }

    /// A map filled in parallel: `fill` is called once for each strip of `strip_rows` rows.
    ///
    /// ```
    /// use landbridge::{Cell, Control, Grid};
    ///
    /// let grid = Grid::from_strips(4, 3, 2, &Control::new(), |strip| {
    ///     let first_row = strip.rows().start;
    ///     strip.fill(first_row, 1..3, &[1, 0, 0, 1], |value| Cell::land_if(value == 1))
    /// })?;
    /// assert_eq!(grid.to_string(), ".#.\n..#\n.#.\n..#\n");
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn from_strips<E: From<Error> + Send>(
        rows: usize,
        cols: usize,
        strip_rows: usize,
        control: &Control,
        fill: impl Fn(&mut Strip<'_>) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        let mut grid = Self::new(rows, cols)?;
        let strip_rows = strip_rows.clamp(1, rows.max(1));
        let strip_words = strip_rows * grid.land.row_words();
        let strips = pieces(0..rows, strip_rows).zip(grid.land.rows_mut(0..rows).chunks_mut(strip_words));
        let blocked = Mutex::new(&mut grid.blocked);
        let job = Job::new(control, "reading", rows);
        job.map(strips, |(own_rows, land)| {
            let mut strip = Strip::new(own_rows, cols, land, control.isa);
            fill(&mut strip)?;
            strip.store_blocked(rows, &mut blocked.lock().unwrap_or_else(PoisonError::into_inner))?;
            Ok::<_, E>(job.advance(strip.rows().len())?)
        })?;
        Ok(grid)
    }

    /// Replaces whole rows, from `first_row` on, with `values` in scan order.
    pub fn fill_rows<T: Copy>(
        &mut self,
        first_row: usize,
        values: &[T],
        classify: impl Fn(T) -> Cell,
    ) -> Result<()> {
        let rows = self.rows_of(first_row, values.len())?;
        let land = self.land.rows_mut(rows.clone());
        let mut strip = Strip::new(rows, self.cols, land, Isa::default());
        strip.fill(first_row, 0..self.cols, values, classify)?;
        strip.store_blocked(self.rows, &mut self.blocked)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// A cell, or `None` outside the map.
    #[inline]
    pub fn get(&self, row: usize, col: usize) -> Option<Cell> {
        if row >= self.rows || col >= self.cols {
            None
        } else if self.blocked.as_ref().is_some_and(|blocked| blocked.get(row, col)) {
            Some(Cell::Blocked)
        } else {
            Some(Cell::land_if(self.land.get(row, col)))
        }
    }

    /// Changes a cell. A position outside the map is refused.
    pub fn set(&mut self, row: usize, col: usize, cell: Cell) -> Result<()> {
        let Some(old) = self.get(row, col) else {
            return invalid(format!(
                "row {row}, column {col} is outside a map of {} x {} cells",
                self.rows, self.cols
            ));
        };
        if (old == Cell::Blocked) != (cell == Cell::Blocked) {
            self.blocked_mut()?.put(row, col, cell == Cell::Blocked);
        }
        self.land.put(row, col, cell == Cell::Land);
        Ok(())
    }

    /// Copies whole rows, from `first_row` on, into `out`.
    pub fn read_rows(&self, first_row: usize, out: &mut [Cell]) -> Result<()> {
        for (row, out) in self.rows_of(first_row, out.len())?.zip(out.chunks_mut(self.cols.max(1))) {
            out.fill(Cell::Gap);
            for (words, kind) in [(self.land.row(row), Cell::Land), (self.blocked_row(row), Cell::Blocked)] {
                for (&word, out) in words.iter().zip(out.chunks_mut(64)) {
                    if word == u64::MAX {
                        out.fill(kind)
                    } else {
                        landbridge_support::bits::ones(word).for_each(|bit| out[bit] = kind)
                    }
                }
            }
        }
        Ok(())
    }

    /// How many cells are of this kind.
    pub fn count(&self, kind: Cell) -> u64 {
        let count = |plane: &Plane| {
            vectorised(
                #[inline(always)]
                || plane.count(),
            )
        };
        match kind {
            Cell::Land => count(&self.land),
            Cell::Blocked => self.blocked.as_deref().map_or(0, count),
            Cell::Gap => self.cells() - self.count(Cell::Land) - self.count(Cell::Blocked),
        }
    }

    /// [`get`](Self::get), for a position.
    #[inline(always)]
    pub(crate) fn at(&self, at: At) -> Option<Cell> {
        self.get(at.row as usize, at.col as usize)
    }

    pub(crate) fn cells(&self) -> u64 {
        self.rows as u64 * self.cols as u64
    }

    /// The rows that `len` values fill, from `first_row` on.
    pub(crate) fn rows_of(&self, first_row: usize, len: usize) -> Result<Range<usize>> {
        whole_rows(first_row, len, self.cols, 0..self.rows)
    }

    /// The same blocked cells, and no land.
    pub(crate) fn without_land(&self) -> Result<Self> {
        Ok(Self { blocked: self.blocked.clone(), ..Self::new(self.rows, self.cols)? })
    }

    /// Makes sure that no cell is blocked as well as land, after land has been written straight to its plane.
    pub(crate) fn unblock_land(&mut self) {
        let Some(blocked) = &mut self.blocked else { return };
        let blocked = Arc::make_mut(blocked).rows_mut(0..self.rows);
        for (blocked, land) in blocked.iter_mut().zip(self.land.rows_mut(0..self.rows)) {
            *blocked &= !*land;
        }
    }

    fn blocked_mut(&mut self) -> Result<&mut Plane> {
        let plane = self.blocked.take().map_or_else(|| Plane::new(self.rows, self.cols).map(Arc::new), Ok)?;
        Ok(Arc::make_mut(self.blocked.insert(plane)))
    }

    /// Blocks the outermost cells that are gap.
    pub(crate) fn block_border(&mut self) -> Result<()> {
        for row in 0..self.rows {
            let is_outermost = row == 0 || row + 1 == self.rows;
            let stride = if is_outermost { 1 } else { self.cols.saturating_sub(1).max(1) };
            for col in (0..self.cols).step_by(stride) {
                if self.get(row, col) == Some(Cell::Gap) {
                    self.set(row, col, Cell::Blocked)?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn may_have_blocked(&self) -> bool {
        self.blocked.is_some()
    }

    #[inline(always)]
    pub(crate) fn blocked_row(&self, row: usize) -> &[u64] {
        self.blocked.as_ref().map_or(self.land.empty_row(), |blocked| blocked.row(row))
    }

    /// The words of a row's gap cells.
    #[inline(always)]
    pub(crate) fn gap_row(&self, row: usize) -> impl Iterator<Item = u64> {
        let (whole_words, rest) = (self.cols / 64, (1 << (self.cols % 64)) - 1);
        let words = self.land.row(row).iter().zip(self.blocked_row(row)).enumerate();
        words.map(move |(index, (land, blocked))| {
            !(land | blocked) & if index < whole_words { u64::MAX } else { rest }
        })
    }
}

impl FromStr for Grid {
    type Err = Error;

    /// Reads rows of `#`, `.` and `x`, separated by white space.
    fn from_str(drawing: &str) -> Result<Self> {
        let rows: Vec<&str> = drawing.split_whitespace().collect();
        let cols = rows.first().map_or(0, |row| row.len());
        if let Some(row) =
            rows.iter().position(|row| row.len() != cols || row.contains(|c| !"#.x".contains(c)))
        {
            return invalid(format!(
                "row {row} of the drawing is not {cols} of the symbols '#', '.' and 'x'"
            ));
        }
        Self::from_slice(rows.len(), cols, rows.concat().as_bytes(), |symbol| match symbol {
            b'x' => Cell::Blocked,
            _ => Cell::land_if(symbol == b'#'),
        })
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.rows).try_for_each(|row| {
            let symbols = (0..self.cols).map(|col| match self.get(row, col) {
                Some(Cell::Land) => '#',
                Some(Cell::Blocked) => 'x',
                _ => '.',
            });
            writeln!(f, "{}", symbols.collect::<String>())
        })
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid").field("rows", &self.rows).field("cols", &self.cols).finish_non_exhaustive()
    }
}
