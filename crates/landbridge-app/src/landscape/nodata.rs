//! What a landscape remembers of the cells that have no value: which to mask in outputs, and how many there are.
//!
//! Usually they are just the blocked cells, and nothing needs to be kept. Cells that are clipped away are among them.

use std::sync::{Mutex, PoisonError};

use landbridge::{Cell, Control, Grid};
use landbridge_io::error::{Error, Result};
use landbridge_io::raster::nodata::Nodata;
use landbridge_io::raster::number::Number;

use landbridge_io::raster::values::{Block, Sample, each_type};
use landbridge_io::raster::window::{WINDOW_CELLS, Window};
use landbridge_support::memory::zeroed;

use crate::landscape::Landscape;

/// Which of the blocked cells outputs mask.
#[derive(Clone)]
pub(super) enum Masked {
    None,
    AllBlocked,
    /// Those that are blocked in this grid.
    Some(Grid),
}

impl Masked {
    /// Unmasks the cells that have become land, as those of given regions do whatever the map holds.
    pub(super) fn without_land_of(self, grid: &Grid, control: &Control) -> Result<Self> {
        let Self::Some(mask) = self else { return Ok(self) };
        let cols = grid.cols();
        let mask = Grid::from_strips(grid.rows(), cols, WINDOW_CELLS / cols.max(1), control, |strip| {
            let mut masked = vec![Cell::Gap; cols];
            let mut cells = masked.clone();
            for row in strip.rows() {
                mask.read_rows(row, &mut masked)?;
                grid.read_rows(row, &mut cells)?;
                for (masked, _) in masked.iter_mut().zip(&cells).filter(|&(_, &cell)| cell == Cell::Land) {
                    *masked = Cell::Gap;
                }
                strip.fill(row, 0..cols, &masked, |cell| cell)?;
            }
            Ok::<_, Error>(())
        })?;
        Ok(Self::Some(mask))
    }
}

/// How many cells of each row have no value. Rows differ in area on a map of longitudes and latitudes.
pub(super) struct NodataCounts {
    declared: Option<Number>,
    in_row: Mutex<Vec<u32>>,
}

impl NodataCounts {
    pub(super) fn new(rows: usize, nodata: Option<Number>) -> Result<Self> {
        Ok(Self { declared: nodata, in_row: Mutex::new(zeroed(rows)?) })
    }

    /// Counts the cells of a window that have no value, or only those of them that are `among` some.
    pub(super) fn add(&self, window: &Window, block: &Block<'_>, among: Option<&[bool]>) -> Result<()> {
        for (row, cells) in window.rows.clone().zip(window.spans(window)) {
            let block = block.slice(cells.clone());
            let count = match among {
                None => each_type!(&block.values, values => self.count(values, block.missing.as_deref())),
                Some(among) => {
                    let is_nodata = block.values.are_nodata(self.declared)?;
                    let cells = among[cells].iter().zip(is_nodata).enumerate();
                    cells
                        .filter(|&(col, (&counts, is_nodata))| counts && (is_nodata || block.is_missing(col)))
                        .count() as u32
                }
            };
            if count > 0 {
                self.in_row.lock().unwrap_or_else(PoisonError::into_inner)[row] += count;
            }
        }
        Ok(())
    }

    fn count<T: Sample>(&self, values: &[T], missing: Option<&[bool]>) -> u32 {
        let nodata = Nodata::among(values, self.declared);
        match missing {
            None => values.iter().map(|&value| u32::from(nodata.holds(value))).sum(),
            Some(missing) => {
                values.iter().zip(missing).map(|(&value, &gone)| u32::from(gone | nodata.holds(value))).sum()
            }
        }
    }

    pub(super) fn finish(self) -> Vec<u32> {
        self.in_row.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Landscape {
    /// A grid whose blocked cells are those clipped away and the nodata that stayed blocked, if there are any.
    pub fn nodata(&self) -> Option<&Grid> {
        let grid = match &self.masked {
            Masked::None => return None,
            Masked::AllBlocked => self.grid(),
            Masked::Some(grid) => grid,
        };
        (grid.count(Cell::Blocked) > 0).then_some(grid)
    }

    /// The map's area in its unit squared, without the nodata that is blocked and what was clipped away.
    pub fn map_area(&self) -> Result<f64> {
        let (rows, cols) = self.shape();
        let mut cells = vec![Cell::Gap; cols];
        let mut area = 0.0;
        for row in 0..rows {
            let nodata = match &self.nodata_in_row {
                Some(counts) => counts[row] as usize,
                None => {
                    self.grid().read_rows(row, &mut cells)?;
                    cells.iter().filter(|&&cell| cell == Cell::Blocked).count()
                }
            };
            area += (cols - nodata) as f64 * self.scale.geometry.cell_area(row);
        }
        Ok(area)
    }
}
