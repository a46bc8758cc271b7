//! A map scaled down for the eye, in which even one cell of land shows.
//!
//! Each row of tiles first sums its rows of cells column by column, which is a loop that is vectorised
//! whatever the tiles' width. Only those sums are then shared among the tiles.

use std::ops::Range;

use bytemuck::Zeroable;
use landbridge::Cell;
use landbridge_io::error::Result;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::tiling::Tiling;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory::{collect, zeroed};
use landbridge_support::simd::vectorised;

use crate::landscape::Landscape;
use crate::landscape::costs::Costs;
use crate::views::depiction::Shading;

/// So many cells are painted at a time, to stay in the cache.
const BATCH_CELLS: usize = 1 << 16;

#[derive(Debug, Clone, Copy, Zeroable)]
pub struct Tile {
    /// The highest-numbered region in it, or 0. That favours small regions over the large ones around them.
    pub region: u32,
    /// The mean cost of its gap cells, or NaN.
    pub cost: f32,
    /// In 255ths, rounded down.
    land: u8,
    blocked: u8,
}

impl Tile {
    /// Among its cells.
    pub fn land_share(&self) -> f64 {
        f64::from(self.land) / 255.0
    }

    /// Among those of its cells that are not land.
    pub fn blocked_share(&self) -> f64 {
        f64::from(self.blocked) / 255.0
    }
}

/// The tiles of a map. With `costs`, the cells that they block count as blocked.
pub fn overview(landscape: &Landscape, tiling: Tiling, costs: Option<&Costs>) -> Result<Vec<Tile>> {
    let (grid, cols) = (landscape.grid(), landscape.grid().cols());
    let needs_kinds = costs.is_some() || grid.count(Cell::Blocked) > 0;
    by_tile_row(landscape, tiling, |rows, tiles| {
        let batch = batch_rows(&rows, cols);
        let mut labels = zeroed(batch * cols)?;
        let mut kinds = collect(std::iter::repeat_n(Cell::Gap, if needs_kinds { batch * cols } else { 0 }))?;
        let mut sums = ColumnSums::new(cols, costs.is_some())?;
        for rows in pieces(rows.clone(), batch) {
            let labels = &mut labels[..rows.len() * cols];
            landscape.fill_labels(rows.start, labels)?;
            labels.chunks(cols).for_each(|labels| sums.add_labels(labels));
            if needs_kinds {
                let kinds = &mut kinds[..labels.len()];
                grid.read_rows(rows.start, kinds)?;
                rows.zip(kinds.chunks(cols)).for_each(|(row, kinds)| sums.add_kinds(row, kinds, costs));
            }
        }
        for (index, tile) in tiles.iter_mut().enumerate() {
            *tile = sums.tile(rows.len(), tiling.cols.cells_of(index));
        }
        Ok(())
    })
}

/// The value that matters most in each tile of a layer of `f32`, or NaN where it has none.
pub fn tiles_of_layer(
    landscape: &Landscape,
    tiling: Tiling,
    layer: &Layer<'_>,
    shading: Shading,
) -> Result<Vec<f32>> {
    let cols = landscape.grid().cols();
    let foremost = |a: f32, b: f32| match shading {
        Shading::Detour => a.min(b),
        Shading::Current | Shading::CurrentOverLand | Shading::Gain => a.max(b),
        Shading::Change => {
            if a.is_nan() || b.abs() > a.abs() {
                b
            } else {
                a
            }
        }
    };
    by_tile_row(landscape, tiling, |rows, tiles| {
        let batch = batch_rows(&rows, cols);
        let mut values = zeroed::<f32>(batch * cols)?;
        let mut labels = zeroed::<u32>(if shading == Shading::Current { batch * cols } else { 0 })?;
        let mut best = collect(std::iter::repeat_n(f32::NAN, cols))?;
        for rows in pieces(rows, batch) {
            let values = &mut values[..rows.len() * cols];
            layer.paint(rows.start, bytemuck::cast_slice_mut(values))?;
            if let Some(labels) = labels.get_mut(..values.len()) {
                landscape.fill_labels(rows.start, labels)?;
                values
                    .iter_mut()
                    .zip(labels)
                    .filter(|(_, label)| **label != 0)
                    .for_each(|(value, _)| *value = f32::NAN);
            }
            for values in values.chunks(cols) {
                best.iter_mut().zip(values).for_each(|(best, &value)| *best = foremost(*best, value));
            }
        }
        for (index, tile) in tiles.iter_mut().enumerate() {
            *tile = best[tiling.cols.cells_of(index)].iter().copied().fold(f32::NAN, foremost);
        }
        Ok(())
    })
}

/// Lets `fill` set each row of tiles from its rows of cells, in parallel.
fn by_tile_row<T: Zeroable + Send>(
    landscape: &Landscape,
    tiling: Tiling,
    fill: impl Fn(Range<usize>, &mut [T]) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let mut tiles = zeroed(tiling.tile_count())?;
    let job = Job::new(&landscape.control, "drawing", tiling.rows.tiles);
    job.map(tiles.chunks_mut(tiling.cols.tiles.max(1)).enumerate(), |(row, tiles)| -> Result<()> {
        fill(tiling.rows.cells_of(row), tiles)?;
        Ok(job.advance(1)?)
    })?;
    Ok(tiles)
}

fn batch_rows(rows: &Range<usize>, cols: usize) -> usize {
    (BATCH_CELLS / cols).clamp(1, rows.len())
}

/// What each column holds in some rows.
struct ColumnSums {
    highest_region: Vec<u32>,
    land: Vec<u32>,
    blocked: Vec<u32>,
    /// The sum of the gap cells' costs, and the number of them. It is empty without costs.
    costs: Vec<[f64; 2]>,
}

impl ColumnSums {
    fn new(cols: usize, has_costs: bool) -> Result<Self> {
        let costs = zeroed(if has_costs { cols } else { 0 })?;
        Ok(Self { highest_region: zeroed(cols)?, land: zeroed(cols)?, blocked: zeroed(cols)?, costs })
    }

    fn add_labels(&mut self, labels: &[u32]) {
        vectorised(
            #[inline(always)]
            || {
                for ((highest, land), &label) in
                    self.highest_region.iter_mut().zip(&mut self.land).zip(labels)
                {
                    *highest = label.max(*highest);
                    *land += u32::from(label != 0);
                }
            },
        );
    }

    fn add_kinds(&mut self, row: usize, kinds: &[Cell], costs: Option<&Costs>) {
        for (blocked, &kind) in self.blocked.iter_mut().zip(kinds) {
            *blocked += u32::from(kind == Cell::Blocked);
        }
        let Some(costs) = costs else { return };
        for col in (0..kinds.len()).filter(|&col| kinds[col] == Cell::Gap) {
            let cost = costs.get(row, col);
            if cost.is_finite() {
                self.costs[col] = [self.costs[col][0] + cost, self.costs[col][1] + 1.0];
            }
            self.blocked[col] += u32::from(cost == f64::INFINITY);
        }
    }

    fn tile(&self, rows: usize, cols: Range<usize>) -> Tile {
        let sum = |counts: &[u32]| counts[cols.clone()].iter().copied().map(u64::from).sum::<u64>();
        let cells = rows as u64 * cols.len() as u64;
        let land = sum(&self.land);
        let costs = self.costs.get(cols.clone()).unwrap_or_default();
        let [total_cost, priced] =
            costs.iter().fold([0.0; 2], |sum, more| [sum[0] + more[0], sum[1] + more[1]]);
        Tile {
            region: self.highest_region[cols.clone()].iter().copied().max().unwrap_or(0),
            cost: (total_cost / priced) as f32,
            land: (255 * land / cells) as u8,
            blocked: (255 * sum(&self.blocked) / (cells - land).max(1)) as u8,
        }
    }
}
