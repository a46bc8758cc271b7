//! A map as a conductor: the resistance of each cell, and the shape of the cells of each row.

use std::ops::Range;

use landbridge_support::error::{Error, Result, invalid};
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

use crate::current::circuit::Rules;
use crate::current::options::FlowOptions;
use crate::regions::Regions;
use crate::terrain::CostAt;

/// Past this ratio of the greatest cost to the least, conductances would leave the range of `f32`.
const MAX_CONTRAST: f64 = 1e24;

pub(super) struct Conductor<'a> {
    pub(super) regions: &'a Regions,
    pub(super) rules: Rules,
    costs: Option<&'a CostAt>,
    /// The least cost on the map.
    pub(super) least: f64,
    /// The width and the height of the cells of each row. On a plane one row stands for all.
    sides: Vec<[f64; 2]>,
}

impl<'a> Conductor<'a> {
    /// Checks the cost of every cell, so that a wrong one is refused whether or not current reaches it.
    pub(super) fn new(regions: &'a Regions, options: &'a FlowOptions) -> Result<Self> {
        let geometry = &regions.options.geometry;
        if geometry.is_sheared() {
            return invalid("current cannot be found on sheared cells: warp the map to rectangular ones");
        }
        let rows = if geometry.uniform_size().is_some() { 1 } else { regions.grid.rows().max(1) };
        let sizes = (0..rows).map(|row| geometry.size_in(row));
        let moves = options.movement.moves.unwrap_or(regions.connectivity());
        let mut conductor = Self {
            regions,
            rules: Rules { moves, squeeze: options.movement.squeeze, average: options.average },
            costs: options.movement.costs.as_deref(),
            least: f64::INFINITY,
            sides: memory::collect(sizes.map(|size| [size.area / size.side, size.side]))?,
        };
        let [least, greatest] = conductor.cost_range()?;
        if greatest / least > MAX_CONTRAST {
            return Err(Error::NotConverged);
        }
        conductor.least = if least.is_finite() { least } else { 1.0 };
        Ok(conductor)
    }

    /// The least and the greatest finite cost.
    fn cost_range(&self) -> Result<[f64; 2]> {
        let (rows, cols) = self.shape();
        let job = Job::new(self.regions.control(), "checking costs", rows);
        let ranges = job.map(pieces(0..rows, self.regions.strip_rows()), |rows| {
            let (mut least, mut greatest, mut costs) = (f64::INFINITY, 0.0, memory::zeroed(cols)?);
            for row in rows.clone() {
                self.read(row, 0..cols, &mut costs);
                for (col, &cost) in costs.iter().enumerate() {
                    if cost.is_nan() || cost < 0.0 {
                        return Err(Error::BadCost { row, col, cost });
                    } else if cost < 1e-300 {
                        return Err(Error::NoResistance { row, col });
                    } else if cost.is_finite() && !(least..=greatest).contains(&cost) {
                        (least, greatest) = (cost.min(least), cost.max(greatest));
                    }
                }
            }
            job.advance(rows.len())?;
            Ok([least, greatest])
        })?;
        Ok(ranges.into_iter().fold([f64::INFINITY, 0.0], |a, b| [a[0].min(b[0]), a[1].max(b[1])]))
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        (self.regions.grid.rows(), self.regions.grid.cols())
    }

    pub(super) fn is_flat(&self) -> bool {
        self.sides.len() == 1
    }

    /// The width and the height of the cells of a row, or of the nearest row of the map.
    pub(super) fn sides(&self, row: isize) -> [f64; 2] {
        self.sides[(row.max(0) as usize).min(self.sides.len() - 1)]
    }

    /// The height of the cells of a row over their width.
    pub(super) fn aspect(&self, row: isize) -> f64 {
        let [width, height] = self.sides(row);
        height / width
    }

    /// Sets the blocked cells of an image of the map to NaN.
    pub(super) fn mark_blocked(&self, image: &mut [f32]) {
        let mut costs = vec![0.0; self.shape().1];
        for (row, values) in image.chunks_mut(costs.len().max(1)).enumerate() {
            self.read(row, 0..costs.len(), &mut costs);
            values
                .iter_mut()
                .zip(&costs)
                .filter(|(_, cost)| cost.is_infinite())
                .for_each(|(value, _)| *value = f32::NAN);
        }
    }

    /// Reads the costs of part of a row. Those of blocked cells are infinite.
    pub(super) fn read(&self, row: usize, cols: Range<usize>, costs: &mut [f64]) {
        let (land, blocked) = (self.regions.grid.land.row(row), self.regions.grid.blocked_row(row));
        let is_set = |words: &[u64], col: usize| words[col / 64] >> (col % 64) & 1 == 1;
        for (col, cost) in cols.zip(costs) {
            *cost = match self.costs {
                _ if is_set(blocked, col) => f64::INFINITY,
                Some(cost_at) => cost_at(row, col),
                None => 1.0,
            };
            if (cost.is_nan() || *cost == f64::INFINITY) && is_set(land, col) {
                *cost = self.least;
            }
        }
    }
}
