//! One window: a circuit whose centre is grounded, and the current that its sources feed in.

use std::ops::Range;

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;
use landbridge_support::simd::vectorised;

use crate::current::circuit::{BEST_CONDUCTANCE, Circuit, Rules};
use crate::current::multigrid::hierarchy::Hierarchy;
use crate::current::multigrid::{Fields, Solver, TOLERANCE};
use crate::current::pieces::Pieces;
use crate::current::windows::disc::Disc;

/// The sources of a window feed in this much between them, so that its voltages are near 1.
const TOTAL_FEED: f64 = BEST_CONDUCTANCE;

pub(super) struct Window {
    pub(super) circuit: Circuit,
    /// The current that is fed in at each node.
    pub(super) feed: Vec<f64>,
    ground: usize,
}

impl Window {
    /// `read(row, cols, costs, strengths)` fills in those cells of the disc that are on the map. No cell within
    /// `quiet` rows and columns of the centre is a source. The centre must not be blocked.
    pub(super) fn new(
        disc: &Disc,
        rules: Rules,
        quiet: usize,
        read: impl Fn(usize, Range<usize>, &mut [f64], &mut [f64]),
    ) -> Result<Self> {
        let ((rows, cols), (centre_row, centre_col)) = (disc.shape(), disc.centre);
        let pitch = Circuit::pitch_for(cols);
        let mut costs = memory::collect(std::iter::repeat_n(f64::INFINITY, rows * cols))?;
        let mut feed: Vec<f64> = memory::zeroed(rows * pitch)?;
        let mut pieces = Pieces::new(rules.connectivity());
        for (row, (costs, feed)) in costs.chunks_exact_mut(cols).zip(feed.chunks_exact_mut(pitch)).enumerate()
        {
            let (span, feed) = (&disc.spans[row], &mut feed[1..]);
            read(row, span.clone(), &mut costs[span.clone()], &mut feed[span.clone()]);
            if row.abs_diff(centre_row) <= quiet {
                feed[centre_col - quiet..=centre_col + quiet].fill(0.0);
            }
            pieces.add_row(costs)?;
        }

        // A source that is cut off from the centre keeps its share, which is lost, as it is in Omniscape.
        let total = fold_in_lanes(&feed, 0.0, |a, b| a + b);
        let scale = if total > 0.0 { TOTAL_FEED / total } else { 0.0 };
        feed.iter_mut().for_each(|amps| *amps *= scale);
        let joined = pieces.piece_at(centre_row, centre_col);
        for (_, row, run) in pieces.runs().filter(|(piece, ..)| *piece != joined) {
            costs[row * cols..][run.clone()].fill(f64::INFINITY);
            feed[row * pitch + 1..][run].fill(0.0);
        }

        // The scale is the window's own, so that its answer is the same in any map that holds it.
        let least = fold_in_lanes(&costs, f64::INFINITY, |a, b| if a < b { a } else { b });
        let circuit = Circuit::new((rows, cols), rules, least, |row, out| {
            out.copy_from_slice(&costs[row * cols..][..cols]);
            Ok(disc.aspects[row])
        })?;
        Ok(Self { ground: circuit.node(centre_row, centre_col), circuit, feed })
    }

    /// The voltage of each node, by multigrid.
    pub(super) fn solve(&self, control: &Control) -> Result<Vec<f64>> {
        let hierarchy =
            Hierarchy::new(&self.circuit, std::iter::once(self.ground..self.ground + 1), control)?;
        let (mut solver, mut fields) =
            (Solver::<1>::new(&hierarchy)?, Fields::new(memory::zeroed(self.circuit.len())?));
        let goal = [(TOLERANCE * self.feed.iter().sum::<f64>()).powi(2) / BEST_CONDUCTANCE];
        while !fields.meet(goal) {
            solver.improve(&mut fields, &self.feed, goal, &Job::new(control, "solving a window", 0))?;
        }
        Ok(bytemuck::cast_vec(fields.volts))
    }

    /// The current of each node at these voltages, for one ampere from all the sources.
    pub(super) fn currents(&self, volts: &[f64]) -> Result<Vec<f32>> {
        let (circuit, mut currents) = (&self.circuit, memory::zeroed(self.circuit.len())?);
        vectorised(
            #[inline(always)]
            || {
                for (row, sums) in currents.chunks_exact_mut(circuit.pitch).enumerate() {
                    circuit.sum_around(row, (&(0..circuit.rows), volts), sums, |conductance, own, other| {
                        conductance * ((own - other) as f32).abs()
                    });
                }
                // All that crosses the ground's edges is also drawn off there.
                currents[self.ground] *= 2.0;
                for (current, &fed) in currents.iter_mut().zip(&self.feed) {
                    *current = (*current + fed as f32) * (0.5 / TOTAL_FEED) as f32;
                }
            },
        );
        Ok(currents)
    }
}

/// Folds every eighth value apart, so that no step waits for the one before.
fn fold_in_lanes(values: &[f64], start: f64, combine: impl Fn(f64, f64) -> f64) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let lanes = blocks
        .iter()
        .fold([start; 8], |lanes, block| std::array::from_fn(|lane| combine(lanes[lane], block[lane])));
    lanes.iter().chain(rest).fold(start, |a, &b| combine(a, b))
}
