//! The K-cycle, which guesses the voltages that some currents cause. It works in `f32` throughout.

use landbridge_support::error::Result;
use landbridge_support::job::Job;

use crate::current::lanes::Lanes;
use crate::current::multigrid::graph::Graph;
use crate::current::multigrid::hierarchy::Hierarchy;
use crate::current::multigrid::level::{Level, Wiring};
use crate::current::multigrid::vector::{Scalars, Values, Vector, blend, dot, ratio};

/// A visit to a level takes as long as sweeping this many more nodes would.
const VISIT_COST: f64 = 32.0;

/// The vectors of conjugate gradients on a level below the grid.
pub(super) struct Workspace<const N: usize> {
    /// The current that is not yet accounted for at each node.
    residual: Vector<N>,
    /// The cycle's guess at the voltages that the residual causes.
    guess: Vector<N>,
    /// The voltages along which the last step went.
    direction: Vector<N>,
    /// The current that those voltages drive. A cycle also uses it as spare room.
    driven: Vector<N>,
}

impl<const N: usize> Workspace<N> {
    pub(super) fn new(nodes: usize) -> Result<Self> {
        let vector = || Vector::zeros(nodes);
        Ok(Self { residual: vector()?, guess: vector()?, direction: vector()?, driven: vector()? })
    }
}

/// The levels under the one in hand.
pub(super) struct Below<'a, const N: usize> {
    levels: &'a [Level<Graph>],
    workspaces: &'a mut [Workspace<N>],
    /// The nodes that one visit to the next level may sweep. It keeps a hierarchy that shrinks slowly from taking
    /// twice as long with each level.
    allowance: f64,
}

impl<W: Wiring> Level<W> {
    /// Sets the guess from the residual, and gives their dot product. The grid itself needs no `spare` room.
    pub(super) fn cycle<const N: usize>(
        &self,
        residual: &[Values<N>],
        guess: &mut [Values<N>],
        spare: &mut [Values<N>],
        below: &mut Below<'_, N>,
        job: &Job<'_>,
    ) -> Scalars<N> {
        let coarse_amps = &mut *below.workspaces[0].residual;
        self.each_band::<_, N, 0>(
            job,
            self.split(guess).zip(self.split(spare)).zip(self.split_coarse(coarse_amps)),
            #[inline(always)]
            |band, ((guess, spare), coarse_amps)| {
                coarse_amps.fill(Values::zero());
                self.wiring.descend(
                    self.view(band),
                    &residual[band.nodes.clone()],
                    guess,
                    coarse_amps,
                    spare,
                );
                []
            },
        );
        // Both sweeps take the far end of a seam as it was before they began, so bands need not wait for each other.
        for seam in &self.seams {
            for (near, far) in [(0, 1), (1, 0)] {
                coarse_amps[seam.aggregates[near] as usize] +=
                    guess[seam.ends[far] as usize] * seam.conductance;
            }
        }

        below.solve(job);

        let coarse_volts = &*below.workspaces[0].guess;
        let far_volts: Vec<_> = (self.seams.iter())
            .map(|seam| {
                [1, 0].map(|far| guess[seam.ends[far] as usize] + coarse_volts[seam.aggregates[far] as usize])
            })
            .collect();
        for (seam, far_volts) in self.seams.iter().zip(far_volts) {
            for (near, volts) in seam.ends.into_iter().zip(far_volts) {
                guess[near as usize] += volts * (seam.conductance * self.inverse[near as usize]);
            }
        }
        self.each_band(
            job,
            self.split(guess).zip(self.split(spare)),
            #[inline(always)]
            |band, (guess, spare)| {
                self.wiring.ascend(self.view(band), &coarse_volts[band.aggregates.clone()], guess, spare);
                [dot(guess, &residual[band.nodes.clone()])]
            },
        )[0]
    }

    /// Adds the currents through the seams to `amps`, and gives their dot products with `volts` and with `other`.
    pub(super) fn drive_seams<const N: usize>(
        &self,
        volts: &[Values<N>],
        other: &[Values<N>],
        amps: &mut [Values<N>],
    ) -> [Scalars<N>; 2] {
        let mut sums = [Scalars::zero(); 2];
        for seam in &self.seams {
            let [a, b] = seam.ends.map(|end| end as usize);
            let current = (volts[a] - volts[b]) * seam.conductance;
            amps[a] += current;
            amps[b] -= current;
            sums[0] += (current * (volts[a] - volts[b])).map(f64::from);
            sums[1] += (current * (other[a] - other[b])).map(f64::from);
        }
        sums
    }
}

impl<'a, const N: usize> Below<'a, N> {
    /// The levels under the grid. No level may take longer than the grid does, unless that is tiny.
    pub(super) fn new(hierarchy: &'a Hierarchy<'_>, workspaces: &'a mut [Workspace<N>]) -> Self {
        Self {
            levels: &hierarchy.coarser,
            workspaces,
            allowance: (hierarchy.finest.len() as f64).max(1000.0),
        }
    }

    /// Turns the next level's residual into its guess, by two steps of conjugate gradients.
    fn solve(&mut self, job: &Job<'_>) {
        let ([level, levels @ ..], [work, workspaces @ ..]) = (self.levels, &mut *self.workspaces) else {
            return;
        };
        if levels.is_empty() {
            return;
        }
        let steps = if 2.0 * (level.len() as f64 + VISIT_COST) <= self.allowance { 2.0 } else { 1.0 };
        let mut below = Below { levels, workspaces, allowance: self.allowance / steps };
        let one = Lanes([1.0; N]);

        let gain = level.cycle(&work.residual, &mut work.guess, &mut work.driven, &mut below, job);
        if steps == 1.0 {
            return;
        }
        let [first_energy, _] = level.drive_guess(work, job);
        let first_step = ratio(gain, first_energy);
        std::mem::swap(&mut work.guess, &mut work.direction);
        level.blend(&mut work.residual, one, &work.driven, first_step * -1.0, job);

        let gain = level.cycle(&work.residual, &mut work.guess, &mut work.driven, &mut below, job);
        let [energy, overlap] = level.drive_guess(work, job);
        let turn = ratio(overlap, first_energy);
        // A second guess that only repeats the first has nothing but rounding errors to add.
        let fresh =
            energy.zip(turn * overlap, |all, old| if all - old > 1e-4 * all { all - old } else { 0.0 });
        let second_step = ratio(gain, fresh);
        level.blend(&mut work.guess, second_step, &work.direction, first_step - second_step * turn, job);
    }
}

impl Level<Graph> {
    /// Sets `driven` to the current that the guess drives, and gives its dot products with the guess and the direction.
    fn drive_guess<const N: usize>(&self, work: &mut Workspace<N>, job: &Job<'_>) -> [Scalars<N>; 2] {
        let Workspace { guess, direction, driven, .. } = work;
        let within = self.each_band(
            job,
            self.split(driven),
            #[inline(always)]
            |band, driven| {
                let guess = &guess[band.nodes.clone()];
                self.wiring.drive(band.nodes.clone(), guess, driven);
                [dot(driven, guess), dot(driven, &direction[band.nodes.clone()])]
            },
        );
        let between = self.drive_seams(guess, direction, driven);
        [within[0] + between[0], within[1] + between[1]]
    }

    fn blend<const N: usize>(
        &self,
        a: &mut [Values<N>],
        keep: Scalars<N>,
        b: &[Values<N>],
        add: Scalars<N>,
        job: &Job<'_>,
    ) {
        self.each_band::<_, N, 0>(
            job,
            self.split(a),
            #[inline(always)]
            |band, a| {
                blend(a, keep, &b[band.nodes.clone()], add);
                []
            },
        );
    }
}
