//! The measures of regions, summed run by run.

use std::ops::RangeInclusive;

use crate::grid::geometry::CellSize;
use crate::regions::Regions;
use crate::regions::runs::Run;
use crate::regions::seam::EastOfSeam;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

/// The measures of one region. Areas and lengths are in the unit of the map's [`Geometry`](crate::Geometry).
///
/// ```
/// use landbridge::{Geometry, LabelOptions, Regions};
///
/// let options = LabelOptions::new().geometry(Geometry::rectangular(10.0, 40.0)?);
/// let table = Regions::label(".###".parse()?, &options)?.table()?;
/// assert_eq!((table[0].area(), table[0].perimeter()), (1200.0, 140.0));
/// assert_eq!((table[0].cols(), table[0].centroid()), (1..=3, (0.0, 2.0)));
/// # Ok::<(), landbridge::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Region {
    cells: u64,
    area: f64,
    /// The length of the outline that lies along rows, and of that which lies along columns.
    outline: [f64; 2],
    rows: [u32; 2],
    cols: [u32; 2],
    position_sums: [f64; 2],
}

impl Region {
    const EMPTY: Self = Self {
        cells: 0,
        area: 0.0,
        outline: [0.0; 2],
        rows: [u32::MAX, 0],
        cols: [u32::MAX, 0],
        position_sums: [0.0; 2],
    };

    /// The number of its cells.
    pub fn cells(&self) -> u64 {
        self.cells
    }

    /// Its area on the ground.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The length of every cell side that does not face the same region, holes and the map's edge included.
    pub fn perimeter(&self) -> f64 {
        self.outline[0] + self.outline[1]
    }

    /// The rows that it spans.
    pub fn rows(&self) -> RangeInclusive<usize> {
        self.rows[0] as usize..=self.rows[1] as usize
    }

    /// The columns that it spans.
    pub fn cols(&self) -> RangeInclusive<usize> {
        self.cols[0] as usize..=self.cols[1] as usize
    }

    /// The mean `(row, col)` of its cells. For a region across the seam of a world map, it is taken across the seam.
    pub fn centroid(&self) -> (f64, f64) {
        self.position_sums.map(|sum| sum / self.cells as f64).into()
    }

    fn add(&mut self, row: u32, run: Run, cells_under_itself: u32, cell: CellSize) {
        let len = f64::from(run.end - run.start);
        self.cells += u64::from(run.end - run.start);
        self.area += len * cell.area;
        self.outline[0] += len * (cell.top + cell.bottom) - 2.0 * f64::from(cells_under_itself) * cell.top;
        self.outline[1] += 2.0 * cell.side;
        self.rows = [self.rows[0].min(row), row];
        self.cols = [self.cols[0].min(run.start), self.cols[1].max(run.end - 1)];
        self.position_sums[0] += len * f64::from(row);
        self.position_sums[1] += len * f64::from(run.start + run.end - 1) / 2.0;
    }
}

/// Measures regions from their runs.
pub(super) fn measure(regions: &Regions) -> Result<Vec<Region>> {
    let options = &regions.options;
    let rows = regions.grid.rows();
    // On a plane, whole cells and sides are counted and scaled once, so that no rounding builds up.
    const UNIT: CellSize = CellSize { area: 1.0, top: 1.0, bottom: 1.0, side: 1.0 };
    let uniform = options.geometry.uniform_size();
    let mut table = memory::collect((0..regions.count()).map(|_| Region::EMPTY))?;
    let (mut above, mut runs) = (Vec::<Run>::new(), Vec::new());
    let job = Job::new(&options.control, "measuring", rows);
    let sides = regions.beside_seam()?;
    let mut east_of_seam = EastOfSeam::new(&sides, regions.grid.cols());
    for row in 0..rows {
        let cell = if uniform.is_some() { UNIT } else { options.geometry.size_in(row) };
        regions.list_runs(row, &mut runs);
        let mut first_above = 0;
        for &run in &runs {
            first_above += above[first_above..].iter().take_while(|upper| upper.end <= run.start).count();
            let overlapping = above[first_above..].iter().take_while(|upper| upper.start < run.end);
            let shared = overlapping.filter(|upper| upper.region == run.region);
            let shared = shared.map(|upper| upper.end.min(run.end) - upper.start.max(run.start)).sum();
            table[run.region as usize - 1].add(row as u32, run, shared, cell);
        }
        if let Some(&[first, _]) = sides.get(row).filter(|&&[first, last]| first != 0 && first == last) {
            table[first as usize - 1].outline[1] -= 2.0 * cell.side;
        }
        east_of_seam.add(&runs);
        std::mem::swap(&mut above, &mut runs);
        runs.clear();
        job.advance(1)?;
    }
    for (region, eastern_cells) in east_of_seam.counts() {
        let Region { cells, position_sums: [_, col_sum], .. } = &mut table[region as usize - 1];
        let turn = options.geometry.period().unwrap_or_default().round();
        let unwrapped = *col_sum + turn * eastern_cells as f64;
        let is_east = unwrapped / *cells as f64 > regions.grid.cols() as f64 - 0.5;
        *col_sum = if is_east { unwrapped - turn * *cells as f64 } else { unwrapped };
    }
    let scale = uniform.unwrap_or(UNIT);
    for region in &mut table {
        region.area *= scale.area;
        region.outline = [region.outline[0] * scale.top, region.outline[1] * scale.side];
    }
    Ok(table)
}
