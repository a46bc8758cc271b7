//! Current everywhere, by a moving window.
//!
//! The map is cut into squares. The centre of each is grounded in turn, and the sources in a disc around it feed in
//! the square's own strength. Each thread builds and solves a few windows at a time, and their currents are added in
//! scan order. So the memory is that of the windows in hand and the answer, and threads change nothing.

mod batch;
mod disc;
mod window;

use std::ops::Range;

use landbridge_support::error::{Error, Result, invalid};
use landbridge_support::job::Job;
use landbridge_support::memory;

use crate::current::circuit::Circuit;
use crate::current::conductor::Conductor;
use crate::current::flow::{Flow, FlowForecast};
use crate::current::options::MovingWindow;
use crate::current::windows::batch::{Batches, SpareFactors};
use crate::current::windows::disc::Disc;
use crate::current::windows::window::Window;

/// On a plane, the windows of so many squares are listed at a time.
const SQUARES_IN_SLAB: usize = 1 << 16;

/// The costs that the windows are solved on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ground {
    AsGiven,
    /// Every cell that is not blocked costs 1.
    Even,
}

pub(super) struct Windows<'a> {
    conductor: &'a Conductor<'a>,
    options: &'a MovingWindow,
    stride: usize,
}

/// The centre of a square, and the sum of the strengths of its cells.
struct Target {
    row: usize,
    col: usize,
    strength: f64,
}

impl<'a> Windows<'a> {
    pub(super) fn new(conductor: &'a Conductor<'a>, options: &'a MovingWindow) -> Result<Self> {
        let ((rows, cols), radius) = (conductor.shape(), options.radius);
        if !(radius > 0.0 && radius.is_finite()) {
            return invalid(format!("the radius must be above 0 and finite, not {radius}"));
        }
        let [width, height] = conductor.sides(rows as isize / 2);
        let stride = options.stride.unwrap_or(MovingWindow::default_stride(radius / width.max(height)));
        if stride.is_multiple_of(2) {
            return invalid(format!(
                "the stride must be odd, so that a square has a centre, and {stride} is not"
            ));
        }
        if stride > rows.min(cols).max(1) {
            return invalid(format!(
                "no square of a stride of {stride} cells fits in a map of {rows} x {cols}"
            ));
        }
        let windows = Self { conductor, options, stride };
        windows.check_sources()?;
        Ok(windows)
    }

    fn check_sources(&self) -> Result<()> {
        let (rows, cols) = self.conductor.shape();
        let (mut costs, mut strengths) = (memory::zeroed(cols)?, memory::zeroed(cols)?);
        let job = Job::new(self.conductor.regions.control(), "checking sources", rows);
        for row in (0..rows).filter(|_| self.options.sources.is_some()) {
            self.read(row, 0..cols, &mut costs, &mut strengths);
            if let Some(col) = strengths.iter().position(|strength| !(0.0..1e30).contains(strength)) {
                return invalid(format!(
                    "the source at row {row}, column {col} has a strength of {:?}: it must be 0 or more, and below 1e30",
                    strengths[col]
                ));
            }
            job.advance(1)?;
        }
        Ok(())
    }

    /// Reads the costs and the strengths of part of a row. A blocked cell is no source.
    fn read(&self, row: usize, cols: Range<usize>, costs: &mut [f64], strengths: &mut [f64]) {
        self.conductor.read(row, cols.clone(), costs);
        let land = self.conductor.regions.grid.land.row(row);
        for ((col, &cost), strength) in cols.zip(&*costs).zip(strengths) {
            let given = match &self.options.sources {
                Some(strength_at) => strength_at(row, col),
                None => (land[col / 64] >> (col % 64) & 1) as f64,
            };
            *strength = if cost == f64::INFINITY || given.is_nan() { 0.0 } else { given };
        }
    }

    pub(super) fn flow(&self) -> Result<Flow> {
        let (rows, cols) = self.conductor.shape();
        let mut currents =
            memory::collect(self.sum(0..rows, 0..cols, Ground::AsGiven)?.iter().map(|&amps| amps as f32))?;
        if self.options.normalize {
            for (current, even) in currents.iter_mut().zip(self.sum(0..rows, 0..cols, Ground::Even)?) {
                // Current that is missing on even ground is missing on any, but for rounding errors.
                *current = if even > 0.0 { *current / even as f32 } else { f32::NAN };
            }
        }
        self.conductor.mark_blocked(&mut currents);
        Ok(Flow { currents, pairs: Vec::new(), groups: Vec::new(), region_currents: Vec::new() })
    }

    pub(super) fn forecast(&self) -> Result<FlowForecast> {
        let ((rows, cols), control) = (self.conductor.shape(), self.conductor.regions.control());
        let batches =
            Batches::new(Disc::new(self.conductor, rows / 2, self.options.radius, self.stride)?, control)?;
        let mut count = 0;
        for row in self.centres(0..rows, rows) {
            count += self.targets(&[row], &self.centres(0..cols, cols))?.len();
        }
        let (seconds, bytes) = batches.forecast();
        Ok(FlowForecast {
            seconds: seconds * count as f64 * if self.options.normalize { 2.0 } else { 1.0 },
            bytes: bytes * control.threads_for(count.div_ceil(batches.size())) as f64
                + 12.0 * (rows * cols) as f64,
            stride: Some(self.stride),
        })
    }

    /// The rows or the columns in `part` that have centres, on a side of `len` cells.
    fn centres(&self, part: Range<usize>, len: usize) -> Vec<usize> {
        (self.stride / 2..len.saturating_sub(self.stride / 2))
            .step_by(self.stride)
            .filter(|index| part.contains(index))
            .collect()
    }

    /// The squares with these centres that any current goes to.
    fn targets(&self, rows: &[usize], cols: &[usize]) -> Result<Vec<Target>> {
        let (half, width) = (self.stride / 2, self.conductor.shape().1);
        let (mut costs, mut strengths, mut targets) =
            (memory::zeroed(width)?, memory::zeroed(width)?, Vec::new());
        for &row in rows {
            let mut squares: Vec<_> = cols.iter().map(|&col| Target { row, col, strength: 0.0 }).collect();
            // The centres' own row is read last, so its costs are left to tell which of them are blocked.
            for other in (row - half..=row + half).filter(|&other| other != row).chain([row]) {
                self.read(other, 0..width, &mut costs, &mut strengths);
                for square in &mut squares {
                    square.strength += strengths[square.col - half..=square.col + half].iter().sum::<f64>();
                }
            }
            targets.extend(
                squares.into_iter().filter(|square| square.strength > 0.0 && costs[square.col].is_finite()),
            );
        }
        Ok(targets)
    }

    /// The current of each cell of the map, summed over the windows whose centres are in these rows and columns.
    pub(super) fn sum(&self, rows: Range<usize>, cols: Range<usize>, ground: Ground) -> Result<Vec<f64>> {
        let (conductor, (height, width)) = (self.conductor, self.conductor.shape());
        let (rows, cols) = (self.centres(rows, height), self.centres(cols, width));
        let job = Job::new(conductor.regions.control(), "moving the window", rows.len() * cols.len());
        let (mut total, spare) = (memory::zeroed(height * width)?, SpareFactors::default());
        // On a plane all windows have one shape. On the globe each row of them has its own.
        for alike in rows.chunks(if conductor.is_flat() { usize::MAX } else { 1 }) {
            let disc = Disc::new(conductor, alike[0], self.options.radius, self.stride)?;
            let batches = Batches::new(disc, conductor.regions.control())?;
            let (disc, correction) = (&batches.disc, batches.correction(conductor.rules, &spare)?);
            for slab in alike.chunks(SQUARES_IN_SLAB.div_ceil(cols.len().max(1))) {
                let targets = self.targets(slab, &cols)?;
                job.advance(slab.len() * cols.len() - targets.len())?;
                let solve = |targets| {
                    let windows = <[Target]>::iter(targets).map(|target| self.window(disc, target, ground));
                    let currents = batches.currents(&windows.collect::<Result<Vec<_>>>()?, &spare)?;
                    job.advance(currents.len())?;
                    Ok::<_, Error>(targets.iter().zip(currents))
                };
                job.map_in_order(targets.chunks(batches.size()), solve, |solved| {
                    solved.for_each(|(target, currents)| {
                        self.add(disc, target, &currents, &correction, &mut total)
                    });
                    Ok(())
                })?;
            }
        }
        Ok(total)
    }

    /// Where part of a row of the disc around a target lies on the map: its row and columns, and how many of its
    /// cells fall off to the west.
    fn on_map(
        &self,
        disc: &Disc,
        target: &Target,
        row: usize,
        span: Range<usize>,
    ) -> Option<(usize, Range<usize>, usize)> {
        let (rows, cols) = self.conductor.shape();
        let row = (target.row + row).checked_sub(disc.centre.0).filter(|&row| row < rows)?;
        let [start, end] =
            [span.start, span.end].map(|col| (target.col + col).saturating_sub(disc.centre.1).min(cols));
        Some((row, start..end, disc.centre.1.saturating_sub(target.col + span.start)))
    }

    fn window(&self, disc: &Disc, target: &Target, ground: Ground) -> Result<Window> {
        Window::new(disc, self.conductor.rules, disc.half_stride, |row, span, costs, strengths| {
            if let Some((row, cols, skipped)) = self.on_map(disc, target, row, span) {
                self.read(row, cols, &mut costs[skipped..], &mut strengths[skipped..]);
            }
            if ground == Ground::Even {
                costs.iter_mut().filter(|cost| cost.is_finite()).for_each(|cost| *cost = 1.0);
            }
        })
    }

    fn add(&self, disc: &Disc, target: &Target, currents: &[f32], correction: &[f32], total: &mut [f64]) {
        let (pitch, width) = (Circuit::pitch_for(disc.shape().1), self.conductor.shape().1);
        for (disc_row, span) in disc.spans.iter().enumerate() {
            let Some((row, cols, skipped)) = self.on_map(disc, target, disc_row, span.clone()) else {
                continue;
            };
            let first = disc_row * pitch + 1 + span.start + skipped;
            for ((sum, amps), factor) in
                total[row * width..][cols].iter_mut().zip(&currents[first..]).zip(&correction[first..])
            {
                *sum += f64::from(amps * factor) * target.strength;
            }
        }
    }
}
