//! The cells of shapes that are regions, which cannot share a cell, and the area that they lose by being cells.
//!
//! Where regions overlap, the one that holds fewer cells lies on top, so that a small reserve within a park is kept.
//! A first scan counts each region's cells as if it were alone. Only if some overlap are they scanned again.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use landbridge::Control;
use landbridge_support::memory::{collect, zeroed};

use crate::error::Result;
use crate::geo::Georeference;
use crate::message::Warn;
use crate::vector::cover::{Cover, later_on_top};
use crate::vector::extent::{Extent, Point};
use crate::vector::geometry::{Geometry, Kind};
use crate::vector::placing::Frame;
use crate::vector::reach::within;
use crate::vector::runs::{Run, uppermost};
use crate::vector::scan::twice_area;
use crate::vector::shapes::Shapes;

/// The cells of regions, and for each row of the map, how many cells' worth they lose there.
pub struct RegionCells {
    pub cover: Cover,
    /// What lies under other regions.
    pub overlapped: Vec<f64>,
    /// What lies beside the map, counted in the row that is nearest.
    pub beyond_edge: Vec<f64>,
    /// What belongs to regions that hold no cell's centre.
    pub too_small: Vec<f64>,
}

impl RegionCells {
    /// `ids` has the region of each feature. Fails if the shapes miss the map altogether.
    pub fn new(
        shapes: &Shapes,
        ids: &[u32],
        (place_of_map, shape): (&Georeference, (usize, usize)),
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        // A region's first feature stands for it.
        let mut first_of_id = HashMap::new();
        let firsts =
            collect(ids.iter().enumerate().map(|(feature, id)| *first_of_id.entry(id).or_insert(feature)))?;
        let region_of = |feature: u32| firsts[feature as usize];
        let counters = |len: usize| collect((0..len).map(|_| AtomicU64::new(0)));
        let (in_region, in_row) = (counters(ids.len())?, counters(shape.0)?);
        let count_and_flatten = |row: usize, mut runs: Vec<Run>| {
            runs.sort_unstable_by_key(|run| (region_of(run.feature), run.start));
            for own in runs.chunk_by(|a, b| region_of(a.feature) == region_of(b.feature)) {
                let cells = cells_in(own);
                in_region[region_of(own[0].feature)].fetch_add(cells, Relaxed);
                in_row[row].fetch_add(cells, Relaxed);
            }
            later_on_top(row, runs)
        };
        let map = Frame { keeps_outside: true, ..Frame::new(place_of_map, shape) };
        let (mut cover, placed) = Cover::place(shapes, &map, count_and_flatten, control, warn)?;

        let size_of = |feature: u32| in_region[region_of(feature)].load(Relaxed);
        let hidden =
            in_row.iter().zip(cover.cells_by_row()).map(|(all, shown)| (all.load(Relaxed) - shown) as f64);
        let overlapped: Vec<_> = hidden.collect();
        if overlapped.iter().any(|&cells| cells > 0.0) {
            let smaller_on_top = |_, runs| uppermost(runs, |feature| Reverse(size_of(feature)));
            cover = Cover::scan(&placed, &map, smaller_on_top, control)?;
        }
        let mut cells =
            Self { cover, overlapped, beyond_edge: zeroed(shape.0)?, too_small: zeroed(shape.0)? };
        if shape.0 > 0 {
            placed
                .iter()
                .for_each(|batch| cells.measure(batch, map.cells(), |feature| size_of(feature) == 0));
        }
        Ok(cells)
    }

    fn measure(&mut self, batch: &Geometry, map: Extent, holds_no_cell: impl Fn(u32) -> bool) {
        for part in batch.parts.iter().filter(|part| part.kind.has_rings()) {
            let extent = Extent::of(batch.points_of(part));
            if map.holds(extent.min) && map.holds(extent.max) && !holds_no_cell(part.feature) {
                continue;
            }
            let row = (extent.middle(1) as usize).min(self.too_small.len() - 1);
            let inside = area(part.kind, batch.paths(part).map(|ring| within(ring, true, &map)));
            self.beyond_edge[row] += (area(part.kind, batch.paths(part)) - inside).max(0.0);
            if holds_no_cell(part.feature) {
                self.too_small[row] += inside;
            }
        }
    }
}

/// The cells in any of some runs, which are in the order of their starts.
fn cells_in(runs: &[Run]) -> u64 {
    let add = |(cells, reached): (u32, u32), run: &Run| {
        (cells + run.end.saturating_sub(run.start.max(reached)), reached.max(run.end))
    };
    runs.iter().fold((0, 0), add).0.into()
}

/// The holes of a polygon lie within its largest ring, and those of oriented rings turn the other way.
fn area(kind: Kind, rings: impl Iterator<Item = impl AsRef<[Point]>>) -> f64 {
    let areas = rings.map(|ring| twice_area(ring.as_ref()) / 2.0);
    if kind == Kind::OrientedRings {
        return areas.sum::<f64>().abs();
    }
    let (largest, all) =
        areas.map(f64::abs).fold((0.0, 0.0), |(largest, all), area| (area.max(largest), all + area));
    (largest - (all - largest)).max(0.0)
}
