//! One visit to a tile: flood or correct it, find its meetings, and give back what it is to keep.

use crate::bridges::flood::voronoi::back_steps::BackSteps;
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::meetings::{Meeting, Meetings};
use crate::bridges::flood::voronoi::shores::Rings;
use crate::bridges::flood::voronoi::spread::Spread;
use crate::bridges::flood::voronoi::tiling::TileBounds;
use crate::bridges::flood::voronoi::window::{CHANGED, Label, STEP, Window};
use crate::grid::cell::At;
use landbridge_support::error::Result;
use landbridge_support::simd::Isa;
use landbridge_support::{bits, memory};

/// What a tile keeps for itself.
pub(super) struct Interior<D> {
    pub(super) steps: BackSteps,
    /// The tile's meetings, shortest first.
    pub(super) meetings: Vec<Meeting<D>>,
}

impl<D> Default for Interior<D> {
    fn default() -> Self {
        Self { steps: BackSteps::default(), meetings: Vec::new() }
    }
}

/// What a visit gives.
pub(super) struct Visit<D> {
    pub(super) interior: Interior<D>,
    /// The labels that the tile keeps, for its neighbours to see. Those that have changed come last.
    pub(super) labels: Vec<Label<D>>,
    pub(super) changes: Changes<D>,
    /// About how many cells it has dealt with.
    pub(super) work: usize,
}

/// The labels that a visit has changed.
pub(super) struct Changes<D> {
    pub(super) count: u32,
    /// For each side and corner of the tile, in the order of `STEPS`, the least distance of those on it.
    pub(super) least: [D; 8],
}

impl<D: Distance> Changes<D> {
    fn of(labels: &[Label<D>], tile: &TileBounds) -> Self {
        let mut least = [D::UNREACHED; 8];
        for label in labels {
            for side in bits::ones(tile.sides_at(label.at)) {
                least[side] = least[side].min(label.distance);
            }
        }
        Self { count: labels.len() as u32, least }
    }
}

/// A thread's memory for visiting tiles, on a map whose cells have `N` neighbours.
pub(super) struct Visitor<'a, D: Distance, const N: usize> {
    spread: Spread<'a, D, N>,
    rings: Rings,
    isa: Isa,
    meetings: Meetings<D>,
}

impl<'a, D: Distance, const N: usize> Visitor<'a, D, N> {
    pub(super) fn new(window: Window<'a, D>, isa: Isa) -> Self {
        Self { isa, spread: Spread::new(window), rings: Rings::default(), meetings: Meetings::new() }
    }

    /// The first visit: from the tile's shores, or if it has none, from the labels on its `rim`.
    pub(super) fn flood(&mut self, tile: TileBounds, rim: &[Label<D>], limit: D) -> Result<Visit<D>> {
        let work = tile.cells();
        let spread = &mut self.spread;
        spread.start(limit);
        let steps = self.isa.run(
            #[inline(always)]
            |isa| {
                spread.window.lay_out(isa, tile);
                self.rings.seed::<D, N>(&mut spread.window, &mut spread.queue, limit)?;
                spread.run::<false>(rim, &BackSteps::default())?;
                self.meetings.note_all::<N>(isa, &spread.window, limit);
                self.meetings.note_rim::<N>(&mut spread.window, rim);
                spread.window.back_steps()
            },
        )?;
        self.finish(Interior { steps, meetings: Vec::new() }, work)
    }

    /// A later visit, which lowers labels wherever those on the `rim` give better ones.
    pub(super) fn correct(
        &mut self,
        tile: TileBounds,
        mut interior: Interior<D>,
        kept: &[Label<D>],
        rim: &[Label<D>],
        limit: D,
    ) -> Result<Visit<D>> {
        let spread = &mut self.spread;
        spread.start(limit);
        spread.window.reopen(tile, kept);
        self.isa.run(
            #[inline(always)]
            |_| {
                spread.run::<true>(rim, &interior.steps)?;
                let window = &spread.window;
                for cell in spread.changed.iter().map(|&cell| cell as usize) {
                    let step = window.states[cell] & STEP;
                    interior.steps.set(&window.terrain.grid, &window.tile, window.position(cell), step);
                    for step in 0..N {
                        self.meetings.note(window, cell, step);
                    }
                }
                self.meetings.note_rim::<N>(&mut spread.window, rim);
                Result::<()>::Ok(())
            },
        )?;
        let work = rim.len() + self.spread.changed.len();
        self.finish(interior, work)
    }

    fn finish(&mut self, mut interior: Interior<D>, work: usize) -> Result<Visit<D>> {
        let window = &mut self.spread.window;
        interior.meetings = self.meetings.merge(window, interior.meetings, self.spread.limit)?;
        keep_border(window);

        let has_changed = |cell: &&u32| window.states[**cell as usize] & CHANGED != 0;
        let label = |&cell: &u32| Label {
            at: window.position(cell as usize),
            region: window.regions[cell as usize],
            distance: window.distances[cell as usize],
        };
        let mut labels = memory::with_capacity(window.kept.len())?;
        labels.extend(window.kept.iter().filter(|cell| !has_changed(cell)).map(label));
        let unchanged = labels.len();
        labels.extend(window.kept.iter().filter(has_changed).map(label));
        let changes = Changes::of(&labels[unchanged..], &window.tile);
        Ok(Visit { interior, labels, changes, work })
    }
}

/// Keeps the labels that have changed of the cells that touch another tile.
fn keep_border<D: Distance>(window: &mut Window<'_, D>) {
    let grid = &window.terrain.grid;
    let TileBounds { rows, cols } = window.tile.clone();
    let sides = [
        (rows.start > 0, At::new(rows.start, cols.start), 1, cols.len()),
        (rows.end < grid.rows(), At::new(rows.end - 1, cols.start), 1, cols.len()),
        (cols.start > 0, At::new(rows.start, cols.start), window.stride, rows.len()),
        (cols.end < grid.cols(), At::new(rows.start, cols.end - 1), window.stride, rows.len()),
    ];
    for (_, first, step, len) in sides.into_iter().filter(|&(is_seam, ..)| is_seam) {
        for cell in (window.cell(first)..).step_by(step).take(len) {
            if window.states[cell] & CHANGED != 0 {
                window.keep(cell);
            }
        }
    }
}
