//! Solving a circuit: the voltages at which the currents balance at every node that is not held.
//!
//! The plain algorithm is Gauss-Seidel: sweep over the nodes, and set each to the mean of its neighbours, weighted by
//! their conductances. A sweep soon evens out errors between neighbours, but a broad error takes as many sweeps as it
//! has cells. The rest of this module mends that.
//!
//! 1. **Multigrid.** Solder the nodes together in fours. A broad error is half as broad in that smaller circuit, which
//!    is treated in the same way, and so on until nothing is left. A *cycle* sweeps forward, lets the next level
//!    correct what remains, and sweeps backward.
//! 2. **Aggregates follow the conductances**, so barriers and contrasts do not slow it. See [`aggregate`].
//! 3. **Conjugate gradients.** Soldering makes a circuit conduct too well, so its correction is too small. Each level
//!    therefore runs two cycles, and takes their best combination: this is Notay's K-cycle. The grid itself goes on
//!    in that way until the error is small enough. The work halves with each level, so it is linear in the cells.
//! 4. **Mixed precision.** Only the voltages are `f64`. A *round* finds their true residual, and removes most of it
//!    in `f32`. So rounding can slow the solver, but cannot make it stop at a wrong answer.
//! 5. **Lanes.** Up to eight sets of voltages share each look at the circuit, in SIMD lanes.
//! 6. **Bands.** Threads take bands of rows, which are the same for any number of threads. See [`level`].

mod aggregate;
mod cycle;
mod graph;
mod grid;
pub(super) mod hierarchy;
mod level;
mod vector;

use landbridge_support::error::{Error, Result};
use landbridge_support::job::Job;

use crate::current::lanes::Lanes;
use crate::current::multigrid::cycle::{Below, Workspace};
use crate::current::multigrid::hierarchy::Hierarchy;
use crate::current::multigrid::level::Wiring;
use crate::current::multigrid::vector::{Scalars, Vector, accumulate, blend, dot, ratio};

/// The error of voltages is measured by its energy. They are right when that is at most the energy of this share of
/// the whole current, in the best conductor.
pub(super) const TOLERANCE: f64 = 1e-7;
/// A round ends when it has cut the energy of the error to this share, which `f32` can still follow.
const ROUND_GAIN: f64 = 1e-9;
const MAX_STEPS_IN_ROUND: usize = 300;
/// When `f64` can do no better, this many times the goal's energy is accepted. Such an error is spread evenly over
/// the cells, while the goal allows for one that has peaks.
const ROUNDING_ALLOWANCE: f64 = 1e3;

/// The steps that most maps take.
pub(super) const USUAL_STEPS: usize = 22;

/// The memory of the circuit, its levels and a solver, without the voltages.
pub(super) fn bytes_per_node(lanes: usize) -> f64 {
    38.0 + 18.0 * lanes as f64
}

/// The time that one core takes to solve a batch on most maps.
pub(super) fn seconds_per_node(lanes: usize) -> f64 {
    4e-7 + 8e-8 * lanes as f64
}

/// Solves `N` problems on one circuit at a time.
pub(super) struct Solver<'a, const N: usize> {
    hierarchy: &'a Hierarchy<'a>,
    /// These are as in a [`Workspace`], but the guess makes way for the current that the direction drives.
    residual: Vector<N>,
    guess: Vector<N>,
    direction: Vector<N>,
    coarser: Vec<Workspace<N>>,
}

/// The voltages of `N` problems, as far as they have been solved.
pub(super) struct Fields<const N: usize> {
    pub(super) volts: Vec<Lanes<f64, N>>,
    /// The energy of each lane's error when it was last measured. It can only have fallen since.
    error: [f64; N],
    /// The same before the last round that took any steps.
    error_before: [f64; N],
}

impl<const N: usize> Fields<N> {
    /// The held nodes keep the voltages that they are given here.
    pub(super) fn new(volts: Vec<Lanes<f64, N>>) -> Self {
        Self { volts, error: [f64::INFINITY; N], error_before: [f64::INFINITY; N] }
    }

    pub(super) fn meet(&self, goal: [f64; N]) -> bool {
        (0..N).all(|lane| self.error[lane] <= goal[lane])
    }

    /// Notes the errors at the start of a round, and tells whether all are small enough. It fails if one is not, and
    /// the last round did not cut it.
    fn record(&mut self, errors: [f64; N], goal: [f64; N]) -> Result<bool> {
        for lane in 0..N {
            let error = errors[lane].abs();
            self.error[lane] = match error {
                _ if error <= goal[lane] || error < self.error_before[lane] / 2.0 => error,
                _ if error <= ROUNDING_ALLOWANCE * goal[lane] => 0.0,
                _ => return Err(Error::NotConverged),
            };
        }
        if !self.meet(goal) {
            self.error_before = errors.map(f64::abs);
        }
        Ok(self.meet(goal))
    }
}

impl<'a, const N: usize> Solver<'a, N> {
    pub(super) fn new(hierarchy: &'a Hierarchy<'a>) -> Result<Self> {
        let coarser =
            hierarchy.coarser.iter().map(|level| Workspace::new(level.len())).collect::<Result<_>>()?;
        let vector = || Vector::zeros(hierarchy.finest.len());
        Ok(Self { hierarchy, residual: vector()?, guess: vector()?, direction: vector()?, coarser })
    }

    /// Runs one round towards errors of the energies `goal`. `feed` is the current fed in at each node, or is empty.
    pub(super) fn improve(
        &mut self,
        fields: &mut Fields<N>,
        feed: &[f64],
        goal: [f64; N],
        job: &Job<'_>,
    ) -> Result<()> {
        self.find_residual(&fields.volts, feed, job);
        let (level, mut last_error, mut target) = (&self.hierarchy.finest, Scalars::zero(), goal);
        let mut below = Below::new(self.hierarchy, &mut self.coarser);
        let (residual, guess, direction) = (&mut self.residual, &mut self.guess, &mut self.direction);
        let one = Lanes([1.0; N]);
        for step in 0..MAX_STEPS_IN_ROUND {
            // The cycle's guess is close to the error itself, so its product with the residual is the error's energy.
            let error = level.cycle(residual, guess, &mut [], &mut below, job);
            if step == 0 {
                if fields.record(error.0, goal)? {
                    return Ok(());
                }
                // A step follows the last test and cuts the energy severalfold, so the target can be above the goal.
                target = std::array::from_fn(|lane| (4.0 * goal[lane]).max(ROUND_GAIN * error.0[lane]));
            }
            let (turn, driven) = (ratio(error, last_error), &mut *guess);
            let [within] = level.each_band(
                job,
                level.split(direction).zip(level.split(driven)),
                #[inline(always)]
                |band, (direction, driven)| {
                    blend(direction, turn, driven, one);
                    level.wiring.drive(band.nodes.clone(), direction, driven);
                    [dot(direction, driven)]
                },
            );
            let length = ratio(error, within + level.drive_seams(direction, direction, driven)[0]);
            level.each_band::<_, N, 0>(
                job,
                level.split(&mut fields.volts).zip(level.split(residual)),
                #[inline(always)]
                |band, (volts, residual)| {
                    accumulate(volts, &direction[band.nodes.clone()], length);
                    blend(residual, one, &driven[band.nodes.clone()], length * -1.0);
                    []
                },
            );
            job.advance(1)?;
            if (0..N).all(|lane| error.0[lane] <= target[lane]) {
                break;
            }
            last_error = error;
        }
        Ok(())
    }

    /// Sets the residual to the current that gathers at each node, summed in `f64`.
    fn find_residual(&mut self, volts: &[Scalars<N>], feed: &[f64], job: &Job<'_>) {
        let (level, circuit) = (&self.hierarchy.finest, self.hierarchy.finest.wiring);
        level.each_band::<_, N, 0>(
            job,
            level.split(&mut self.residual),
            #[inline(always)]
            |band, residual| {
                let mut inflow = vec![Scalars::zero(); circuit.pitch];
                for (row, residual) in
                    (band.nodes.start / circuit.pitch..).zip(residual.chunks_exact_mut(circuit.pitch))
                {
                    circuit.sum_around(
                        row,
                        (&(0..circuit.rows), volts),
                        &mut inflow,
                        |conductance, own, other| (other - own) * f64::from(conductance),
                    );
                    for (inflow, &fed) in inflow.iter_mut().zip(feed.iter().skip(row * circuit.pitch)) {
                        *inflow += Lanes([fed; N]);
                    }
                    for (residual, inflow) in residual.iter_mut().zip(&inflow) {
                        *residual = inflow.map(|amps| amps as f32);
                    }
                }
                []
            },
        );
    }
}
