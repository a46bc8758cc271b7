//! An answer as a raster, painted a few rows at a time.

use std::ops::Range;

use bytemuck::Pod;
use landbridge::internal::{Job, pieces, zeroed};
use landbridge::{Cell, CellCount};

use crate::error::Result;
use crate::geo::transform::Transform;
use crate::raster::window::WINDOW_CELLS;
use crate::{Answer, Landscape};

/// An unsigned type that rasters are written in.
pub(super) trait Pixel: Pod + Eq + Send + Sync + itoa::Integer + Into<u64> {}

impl<T: Pod + Eq + Send + Sync + itoa::Integer + Into<u64>> Pixel for T {}

type Paint<'a, T> = Box<dyn Fn(usize, &mut [T]) -> Result<()> + Sync + 'a>;

pub(super) struct Layer<'a, T> {
    pub(super) landscape: &'a Landscape,
    pub(super) rows: usize,
    pub(super) cols: usize,
    paint: Paint<'a, T>,
}

impl<'a> Layer<'a, u32> {
    pub(super) fn labels(landscape: &'a Landscape) -> Self {
        Self::new(landscape, |row, out| landscape.fill_labels(row, out))
    }
}

impl<'a> Layer<'a, u8> {
    /// 1 for land, 2 for the answer's cells, and else 0.
    pub(super) fn marks(landscape: &'a Landscape, answer: &Answer) -> Result<Self> {
        let (grid, cols) = (landscape.grid(), landscape.grid().cols());
        let marked = answer.sorted_cells(cols)?;
        Ok(Self::new(landscape, move |first_row, out| {
            let mut cells = vec![Cell::Gap; cols];
            for (row, out) in (first_row..).zip(out.chunks_mut(cols.max(1))) {
                grid.read_rows(row, &mut cells)?;
                out.iter_mut().zip(&cells).for_each(|(out, &cell)| *out = (cell == Cell::Land).into());
            }
            let [from, to] =
                [0, out.len()].map(|offset| marked.partition_point(|&cell| cell < first_row * cols + offset));
            marked[from..to].iter().for_each(|cell| out[cell - first_row * cols] = 2);
            Ok(())
        }))
    }
}

impl<'a, T: Pixel> Layer<'a, T> {
    fn new(landscape: &'a Landscape, paint: impl Fn(usize, &mut [T]) -> Result<()> + Sync + 'a) -> Self {
        Self {
            landscape,
            rows: landscape.grid().rows(),
            cols: landscape.grid().cols(),
            paint: Box::new(paint),
        }
    }

    pub(super) fn breach(landscape: &'a Landscape) -> Result<Self>
    where
        T: CellCount,
    {
        let regions = landscape.regions()?;
        Ok(Self::new(landscape, |row, out| Ok(regions.fill_breach(row, out)?)))
    }

    /// The input's position; for a map that has only a cell size, its lower left corner at the origin.
    pub(super) fn transform(&self) -> Option<Transform> {
        let sized = |[width, height]: [f64; 2]| Transform {
            origin: [0.0, self.rows as f64 * height],
            across: [width, 0.0],
            down: [0.0, -height],
        };
        self.landscape.georeference.transform.or(self.landscape.ground.cell_size.map(sized))
    }

    pub(super) fn for_each_strip(&self, mut write: impl FnMut(&[T]) -> Result<()>) -> Result<()> {
        self.for_each_band(4 * WINDOW_CELLS / self.cols.max(1), |_, values, _| write(values))
    }

    pub(super) fn for_each_band(
        &self,
        rows: usize,
        mut write: impl FnMut(Range<usize>, &[T], &Job<'_>) -> Result<()>,
    ) -> Result<()> {
        let job = Job::new(&self.landscape.control, "writing", self.rows);
        let mut buffer = zeroed(rows.clamp(1, self.rows.max(1)) * self.cols)?;
        for rows in pieces(0..self.rows, rows) {
            let values = &mut buffer[..rows.len() * self.cols];
            (self.paint)(rows.start, values)?;
            write(rows.clone(), values, &job)?;
            job.advance(rows.len())?;
        }
        Ok(())
    }
}
