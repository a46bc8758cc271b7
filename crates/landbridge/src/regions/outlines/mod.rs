//! Regions as polygons that follow the sides of their cells.

mod edges;
mod pieces;
pub(crate) mod views;

use std::fmt;

use crate::grid::Grid;
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::outlines::edges::Edges;
use crate::regions::outlines::pieces::{Pieces, RunSource};
use crate::regions::outlines::views::Outline;
use crate::regions::runs::Run;
use landbridge_support::control::Control;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::Job;
use landbridge_support::memory;

/// The outlines of regions, or of other sets of cells.
///
/// An [`Outline`] has one [`Polygon`](crate::Polygon) for each piece whose cells are joined side to side, under
/// either connectivity. That makes it a valid multipolygon by the OGC's rules: no ring touches itself, and two
/// rings share single corners at most.
///
/// They hold four bytes for each corner. Tracing them takes ten, and four more for each run of cells.
///
/// ```
/// use landbridge::{LabelOptions, Regions};
///
/// let map = ["###",
///            "#.#",
///            "##."].join(" ");
/// let outlines = Regions::label(map.parse()?, &LabelOptions::new())?.outlines()?;
/// let polygon = outlines.get(0).unwrap().polygons().next().unwrap();
/// let rings: Vec<Vec<_>> = polygon.rings().map(|ring| ring.corners().collect()).collect();
/// assert_eq!(rings[0], [(0, 0), (3, 0), (3, 2), (2, 2), (2, 3), (0, 3), (0, 0)]);
/// assert_eq!(rings[1], [(1, 2), (2, 2), (2, 1), (1, 1), (1, 2)]);
/// # Ok::<(), landbridge::Error>(())
/// ```
#[derive(Clone)]
pub struct Outlines {
    /// Every second corner of each ring: those at which it turns from along a row to along a column.
    corners: Vec<At>,
    /// Where each ring begins among the corners, and where the last ends.
    ring_starts: Vec<usize>,
    /// The same for polygons among the rings.
    polygon_starts: Vec<usize>,
    /// The same for outlines among the polygons.
    outline_starts: Vec<usize>,
}

impl Regions {
    /// The outline of each region; region `n` is at index `n - 1`. It takes one pass over the map's bits, and
    /// beyond that time and memory that follow the length of the coast.
    pub fn outlines(&self) -> Result<Outlines> {
        let mut outlines = Outlines::empty();
        let rows = self.grid.rows();
        let list_runs = |row, runs: &mut Vec<Run>| {
            if row < rows {
                self.list_runs(row, runs);
            }
        };
        let job = Job::new(self.control(), "tracing outlines", 2 * rows);
        outlines.append(self.count(), &RunSource { rows: 0..=rows, list_runs }, &job)?;
        Ok(outlines)
    }
}

impl Outlines {
    /// One outline for each set of `(row, col)` cells. A set may be empty, may overlap another, and may list
    /// its cells in any order and more than once. Each takes the time of sorting its cells.
    ///
    /// ```
    /// use landbridge::Outlines;
    ///
    /// let outlines = Outlines::of_cells([vec![(0, 0), (1, 1)], vec![], vec![(0, 0), (0, 1)]])?;
    /// assert!(outlines.iter().map(|outline| outline.polygons().len()).eq([2, 0, 1]));
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn of_cells(
        sets: impl IntoIterator<Item = impl IntoIterator<Item = (usize, usize)>>,
    ) -> Result<Self> {
        let control = Control::new();
        let job = Job::new(&control, "tracing outlines", 0);
        let mut outlines = Self::empty();
        for set in sets {
            let cells = sorted_cells(set)?;
            let mut rows = Vec::new();
            for cells in cells.chunk_by(|a, b| a.row == b.row) {
                memory::reserve(&mut rows, 2)?;
                rows.extend([cells[0].row as usize, cells[0].row as usize + 1]);
            }
            rows.dedup();
            let list_runs = |row, runs: &mut Vec<Run>| list_cell_runs(&cells, row as u32, runs);
            outlines.append(1, &RunSource { rows: rows.iter().copied(), list_runs }, &job)?;
        }
        Ok(outlines)
    }

    /// The number of outlines.
    pub fn len(&self) -> usize {
        self.outline_starts.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The outline at an index, counted from 0.
    pub fn get(&self, index: usize) -> Option<Outline<'_>> {
        (index < self.len()).then(|| Outline::new(self, index))
    }

    /// The outlines, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Outline<'_>> + Clone {
        (0..self.len()).map(|index| Outline::new(self, index))
    }

    fn empty() -> Self {
        Self { corners: Vec::new(), ring_starts: vec![0], polygon_starts: vec![0], outline_starts: vec![0] }
    }

    /// Adds the outlines of the regions `1..=region_count`.
    fn append(
        &mut self,
        region_count: u32,
        source: &RunSource<impl Iterator<Item = usize> + Clone, impl Fn(usize, &mut Vec<Run>)>,
        job: &Job<'_>,
    ) -> Result<()> {
        let Pieces { of_run, regions } = Pieces::find(source, job)?;
        let mut edges = Edges::link(source, &of_run, job)?;
        drop(of_run);

        // Among the starts of one piece, the first is on its exterior.
        let region_of = |piece: u32| regions[piece as usize - 1];
        let mut starts = edges.take_starts();
        starts.sort_unstable_by_key(|start| (region_of(start.piece), *start));
        let mut polygons = starts.chunk_by(|a, b| a.piece == b.piece).peekable();
        memory::reserve(&mut self.corners, edges.len())?;
        for region in 1..=region_count {
            while let Some(starts) = polygons.next_if(|starts| region_of(starts[0].piece) == region) {
                for start in starts {
                    if edges.take_ring(start.edge, &mut self.corners) {
                        memory::push(&mut self.ring_starts, self.corners.len())?;
                    }
                }
                memory::push(&mut self.polygon_starts, self.ring_starts.len() - 1)?;
            }
            memory::push(&mut self.outline_starts, self.polygon_starts.len() - 1)?;
            job.tick(region as usize)?;
        }
        Ok(())
    }
}

/// The cells in scan order, each once.
fn sorted_cells(set: impl IntoIterator<Item = (usize, usize)>) -> Result<Vec<At>> {
    let mut cells = Vec::new();
    for (row, col) in set {
        if row.max(col) >= Grid::MAX_SIDE {
            return invalid(format!("the cell at row {row}, column {col} lies outside the largest map"));
        }
        memory::push(&mut cells, At::new(row, col))?;
    }
    cells.sort_unstable();
    cells.dedup();
    Ok(cells)
}

/// Appends the runs that sorted cells make in one row, as region 1.
fn list_cell_runs(cells: &[At], row: u32, runs: &mut Vec<Run>) {
    let cells = &cells[cells.partition_point(|at| at.row < row)..cells.partition_point(|at| at.row <= row)];
    runs.extend(cells.chunk_by(|a, b| a.col + 1 == b.col).map(|run| Run {
        start: run[0].col,
        end: run[0].col + run.len() as u32,
        region: 1,
    }));
}

impl fmt::Debug for Outlines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outlines").field("len", &self.len()).finish_non_exhaustive()
    }
}
