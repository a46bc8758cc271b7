//! A raster's values at the centres of another grid's cells, which may be in another CRS.
//!
//! Plainly, each centre is reprojected, and the cell that it falls in is looked up. Two things make that quick.
//! Along a short run of a row, reprojection is nearly linear, so most centres are interpolated: only those that
//! land too near a cell's edge to be sure of are reprojected. And the raster is read in pieces as they are hit,
//! so one that is far larger than the grid costs only what lies under it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use landbridge::Control;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory::zeroed;

use crate::error::{Result, bail};
use crate::geo::crs::Crs;
use crate::geo::reprojection::Reprojection;
use crate::geo::transform::Transform;
use crate::message::{Message, Warn, message};
use crate::raster::Raster;
use crate::raster::values::{Block, SampleType};
use crate::raster::window::{WINDOW_CELLS, Window};

/// How many centres of a row are interpolated between two that are reprojected.
const RUN_CELLS: usize = 64;
/// The least distance from an edge, in cells, at which an interpolated centre is trusted.
const LEAST_MARGIN: f64 = 0.005;

/// Takes the centres of a grid's cells to places in a raster.
pub(super) struct CentreMapping {
    grid: Transform,
    /// From the grid's CRS to the raster's, unless they are the same.
    reprojection: Option<Reprojection>,
    raster: Transform,
    /// If the raster is in longitude and latitude, 360 degrees in its unit.
    full_turn: Option<f64>,
}

impl CentreMapping {
    /// If either has no CRS, they are taken to agree.
    fn new(
        (raster, transform): (&Raster<'_>, Transform),
        (map, grid): (&Raster<'_>, Transform),
        warn: Warn<'_>,
    ) -> Result<Self> {
        let warn = &|note: Message| warn(message![&raster.name, ": ", note]);
        let mut reprojection = None;
        match (&map.georeference.crs, &raster.georeference.crs) {
            (Some(from), Some(to)) => {
                let onto = Reprojection::new(from, to)?;
                let middle = grid.point(map.rows as f64 / 2.0, map.cols as f64 / 2.0);
                let [width, height] = transform.cell_size();
                onto.warn_of_datums(middle, width.min(height) * to.metres_per_unit(), warn);
                reprojection = Some(onto).filter(|onto| !onto.is_identity());
            }
            (None, None) => {}
            _ => warn("only one of it and the map has a CRS, so they are taken to agree".into()),
        }
        let full_turn = raster.georeference.crs.as_ref().and_then(Crs::full_turn);
        Ok(Self { grid, reprojection, raster: transform, full_turn })
    }

    /// The fractional column and row, in a raster of `cols` columns, of a centre.
    pub(super) fn locate(&self, row: usize, col: usize, cols: usize) -> Option<[f64; 2]> {
        let centre = self.grid.centre(row as f64, col as f64);
        let [mut x, y] = self.reprojection.as_ref().map_or(Some(centre), |onto| onto.point(centre))?;
        if let Some(turn) = self.full_turn {
            // Rasters run from -180 to 180 degrees, or from 0 to 360: take the longitude nearest to the middle.
            let middle = self.raster.point(0.0, cols as f64 / 2.0)[0];
            x -= ((x - middle) / turn).round() * turn;
        }
        Some(self.raster.locate([x, y]))
    }

    /// The same for the centres of a window, in scan order, as nearly as it takes to tell each one's cell.
    pub(super) fn locate_window(
        &self,
        window: &Window,
        cols: usize,
    ) -> impl Iterator<Item = Option<[f64; 2]>> {
        window.rows.clone().flat_map(move |row| {
            let runs = window.cols.clone().step_by(RUN_CELLS);
            runs.flat_map(move |first| self.locate_run(row, first, cols)).take(window.cols.len())
        })
    }

    /// [`locate`](Self::locate) for a run of a row, as nearly as it takes to tell the cell.
    fn locate_run(&self, row: usize, first: usize, cols: usize) -> impl Iterator<Item = Option<[f64; 2]>> {
        let between =
            |[a, b]: [[f64; 2]; 2], share: f64| [0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis]));
        let line = || {
            self.reprojection.as_ref()?;
            let [start, middle, end] =
                [0, RUN_CELLS / 2, RUN_CELLS].map(|step| self.locate(row, first + step, cols));
            let (ends, middle) = ([start?, end?], middle?);
            // A gently curved line is farthest from its chord near the middle. Twice that is to be safe. Where
            // the line breaks, as at the date line, the margin is so wide that no centre is trusted.
            let chord = between(ends, 0.5);
            Some((ends, LEAST_MARGIN + 2.0 * (chord[0] - middle[0]).abs().max((chord[1] - middle[1]).abs())))
        };
        let line = line();
        (0..RUN_CELLS).map(move |step| {
            let guess = line.and_then(|(ends, margin)| {
                let guess = between(ends, step as f64 / RUN_CELLS as f64);
                guess.iter().all(|at| (at - at.round()).abs() > margin).then_some(guess)
            });
            guess.or_else(|| self.locate(row, first + step, cols))
        })
    }
}

/// What a map's cell takes from a raster that is finer than the map.
#[derive(Clone, Copy)]
pub enum Finer {
    /// The value at its centre, as from a coarser one.
    Centre,
    /// The mean of the values within it, as a 64-bit float, in which a cell that has none counts as `nodata_as`.
    Mean { nodata_as: f64 },
}

/// What is to be said of a raster that had to be sampled.
pub struct Resampling {
    /// How its cells differed from the map's.
    pub difference: String,
    /// For each cell, whether its centre is outside the raster that was sampled.
    pub is_outside: Vec<bool>,
    /// Whether each cell has a mean, and not the value at its centre.
    pub is_averaged: bool,
}

impl Raster<'_> {
    /// Brings it onto a map's cells, unless it has them already. Each then has the value at its centre, or is
    /// missing if that lies outside, and all are held in memory.
    pub fn align_to(
        &mut self,
        map: &Raster<'_>,
        finer: Finer,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Option<Resampling>> {
        let other_size = (self.shape() != map.shape())
            .then(|| format!("it has {} x {} cells, not {} x {}", self.rows, self.cols, map.rows, map.cols));
        let other_place = || self.georeference.differs_from(&map.georeference, map.rows, map.cols);
        let Some(difference) = other_size.or_else(other_place) else { return Ok(None) };
        let (Some(theirs), Some(own)) = (map.georeference.transform, self.georeference.transform) else {
            bail!(
                "it does not lie on the map's cells: {difference}. It can be sampled only if both have a position"
            );
        };
        let mapping = CentreMapping::new((self, own), (map, theirs), warn)?;
        let shape = map.shape();
        if self.is_sequential() {
            self.hold(control)?;
        }
        let grid = Window { rows: 0..shape.0, cols: 0..shape.1 };
        let cache = PieceCache::new(self);
        let whole = Mutex::new(Block::zeros(self.sample_type, grid.len())?);
        let mut is_outside = zeroed(grid.len())?;
        let strip_rows = (WINDOW_CELLS / 16 / shape.1.max(1)).max(1);
        let strips =
            pieces(grid.rows.clone(), strip_rows).zip(is_outside.chunks_mut(strip_rows * shape.1.max(1)));
        let job = Job::new(control, "sampling", shape.0);
        job.map(strips, |(rows, is_outside)| -> Result<()> {
            let strip = Window { rows, cols: grid.cols.clone() };
            let block = cache.sample(&mapping, &strip, is_outside)?;
            whole.lock().unwrap_or_else(PoisonError::into_inner).paste(&grid, &block, &strip)?;
            Ok(job.advance(strip.rows.len())?)
        })?;
        if !is_outside.contains(&false) {
            bail!(
                "it misses the map: it spans {}, and the map {}",
                self.describe_extent(),
                map.describe_extent()
            );
        }
        let block = whole.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (block, sample_type, nodata, is_averaged) = match finer {
            Finer::Mean { nodata_as } if self.is_finer_than(shape, &mapping) => {
                let onto_map = CentreMapping::new((map, theirs), (self, own), &drop)?;
                let means = self.means(shape, [&mapping, &onto_map], block, nodata_as, control)?;
                (means, SampleType::Float(8), None, true)
            }
            _ => (block, self.sample_type, self.nodata, false),
        };
        let mut raster = Raster::from_block(self.format, shape, sample_type, block)?;
        raster.georeference = map.georeference.clone();
        raster.name = self.name.clone();
        raster.nodata = nodata;
        raster.alphabet = self.alphabet.clone();
        drop(cache);
        *self = raster;
        Ok(Some(Resampling { difference, is_outside, is_averaged }))
    }

    fn describe_extent(&self) -> String {
        let Some(transform) = self.georeference.transform else { return "no place".into() };
        let [first, last] = [transform.origin, transform.point(self.rows as f64, self.cols as f64)];
        format!("{first:?} to {last:?}")
    }
}

type CachedPiece<'a> = Arc<(Window, Block<'a>)>;

/// The pieces of a raster that have been read, by their row and column among the pieces.
struct PieceCache<'a> {
    raster: &'a Raster<'a>,
    shape: (usize, usize),
    capacity: usize,
    pieces: Mutex<HashMap<(usize, usize), CachedPiece<'a>>>,
}

impl<'a> PieceCache<'a> {
    fn new(raster: &'a Raster<'a>) -> Self {
        let (rows, cols) = raster.window_shape();
        let rows = rows.clamp(1, raster.rows.max(1));
        let shape = (rows, cols.min(4 * WINDOW_CELLS / rows).max(1));
        // A row of the grid may cross all the pieces of a row, or a slanted line of them.
        let capacity = (4 * raster.cols.div_ceil(shape.1)).max(128 * WINDOW_CELLS / (shape.0 * shape.1));
        Self { raster, shape, capacity, pieces: Mutex::default() }
    }

    fn piece_at(&self, row: usize, col: usize) -> Result<CachedPiece<'a>> {
        let key = (row / self.shape.0, col / self.shape.1);
        let lock = || self.pieces.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(piece) = lock().get(&key) {
            return Ok(piece.clone());
        }
        let place = Window { rows: 0..self.shape.0, cols: 0..self.shape.1 };
        let place =
            place.moved((key.0 * self.shape.0, key.1 * self.shape.1)).intersection(&self.raster.whole());
        let block = self.raster.read(&place)?;
        let mut pieces = lock();
        if pieces.len() >= self.capacity {
            pieces.clear();
        }
        Ok(pieces.entry(key).insert_entry(Arc::new((place, block))).get().clone())
    }

    fn sample(
        &self,
        mapping: &CentreMapping,
        strip: &Window,
        is_outside: &mut [bool],
    ) -> Result<Block<'static>> {
        let Raster { rows, cols, sample_type, .. } = *self.raster;
        let places = mapping.locate_window(strip, cols);
        let is_inside =
            |&[col, row]: &[f64; 2]| (0.0..rows as f64).contains(&row) && (0.0..cols as f64).contains(&col);

        let mut block = Block::zeros(sample_type, strip.len())?;
        let mut last: Option<CachedPiece<'_>> = None;
        for (index, place) in places.enumerate() {
            let Some([col, row]) = place.filter(is_inside).map(|place| place.map(|at| at as usize)) else {
                is_outside[index] = true;
                block.missing_mut()?[index] = true;
                continue;
            };
            let (place, piece) = &**match &mut last {
                Some(piece) if piece.0.rows.contains(&row) && piece.0.cols.contains(&col) => piece,
                other => other.insert(self.piece_at(row, col)?),
            };
            let from = place.index(row, col);
            block.values.copy_from(index, &piece.values, from..from + 1);
            if piece.is_missing(from) {
                block.missing_mut()?[index] = true;
            }
        }
        Ok(block)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interpolated_centres_fall_in_the_cells_that_reprojected_ones_do() {
        let north_up = |origin, size: f64| Transform::new(origin, [size, 0.0], [0.0, -size]).unwrap();
        for (from, grid, to, raster, full_turn) in [
            ("EPSG:32633", north_up([2e5, 5e6], 30.0), "EPSG:3035", north_up([4e6, 3e6], 100.0), None),
            ("EPSG:4326", north_up([-10.0, 70.0], 0.1), "EPSG:3035", north_up([2e6, 6e6], 1e3), None),
            // Across the date line.
            (
                "EPSG:32660",
                north_up([7e5, 1e5], 500.0),
                "EPSG:4326",
                north_up([-180.0, 90.0], 0.1),
                Some(360.0),
            ),
        ] {
            let reprojection = Reprojection::new(&from.parse().unwrap(), &to.parse().unwrap()).unwrap();
            let mapping = CentreMapping { grid, reprojection: Some(reprojection), raster, full_turn };
            let cell = |place: Option<[f64; 2]>| place.unwrap().map(f64::floor);
            for (row, first) in (0..300).map(|run| (run, run % 6 * RUN_CELLS)) {
                let plain = (first..first + RUN_CELLS).map(|col| cell(mapping.locate(row, col, 3600)));
                assert!(mapping.locate_run(row, first, 3600).map(cell).eq(plain), "{from} {row}");
            }
        }
    }
}
