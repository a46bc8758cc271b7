//! One level of the hierarchy: its nodes, cut into bands that threads work on apart.

use std::convert::Infallible;
use std::ops::Range;

use landbridge_support::job::Job;
use landbridge_support::simd::vectorised;

use crate::current::multigrid::vector::{Scalars, Values};

/// The aggregate of the nodes that the next level leaves out. It is held at 0 volts.
pub(super) const GROUND: u32 = 0;

/// A circuit whose unknowns are the voltages of its nodes.
pub(super) struct Level<W> {
    pub(super) wiring: W,
    /// One over the sum of each node's conductances, or 0 for a node whose voltage is held.
    pub(super) inverse: Vec<f32>,
    pub(super) bands: Vec<Band>,
    /// The edges that the wiring leaves out, which are chiefly those between bands.
    pub(super) seams: Vec<Seam>,
    /// Each node's aggregate, counted from the first of its band.
    pub(super) aggregate: Vec<u32>,
}

/// A stretch of nodes. Both of its ranges are multiples of eight.
#[derive(Clone)]
pub(super) struct Band {
    pub(super) nodes: Range<usize>,
    /// The nodes of the next level that are this band's aggregates.
    pub(super) aggregates: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Seam {
    pub(super) ends: [u32; 2],
    /// The node of the next level that holds each end.
    pub(super) aggregates: [u32; 2],
    pub(super) conductance: f32,
}

/// What the steps of a [`Wiring`] know of one band.
pub(super) struct BandView<'a> {
    pub(super) nodes: Range<usize>,
    pub(super) inverse: &'a [f32],
    pub(super) aggregate: &'a [u32],
}

/// The edges within bands. Every slice that these steps take is that of one band.
pub(super) trait Wiring: Sync {
    /// Calls `visit(later, earlier, conductance)` for each edge, with nodes counted from the band's first.
    fn for_each_edge(&self, nodes: Range<usize>, visit: impl FnMut(usize, usize, f32));

    /// The conductance from a node to the ground.
    fn leak(&self, node: usize) -> f32;

    /// Sets `amps` to the current that leaves each node at these voltages.
    ///
    /// It is summed from differences of voltage. Then the rounding errors of a good conductor cancel over it, and do
    /// not drown the faint current that enters it through a poor one.
    fn drive<const N: usize>(&self, nodes: Range<usize>, volts: &[Values<N>], amps: &mut [Values<N>]);

    /// Sets `volts` by a forward sweep of Gauss-Seidel from 0, and adds the current that is left over to
    /// `coarse_amps`. The sweep balances each node against those before it, so what is left comes from those after.
    fn descend<const N: usize>(
        &self,
        band: BandView<'_>,
        amps: &[Values<N>],
        volts: &mut [Values<N>],
        coarse_amps: &mut [Values<N>],
        spare: &mut [Values<N>],
    );

    /// Adds the aggregates' voltages to those that `descend` left, and sweeps backward. That needs no currents: a node
    /// is out of balance only by the correction of those before it, and the whole voltage of those after.
    fn ascend<const N: usize>(
        &self,
        band: BandView<'_>,
        coarse_volts: &[Values<N>],
        volts: &mut [Values<N>],
        spare: &mut [Values<N>],
    );
}

impl<W: Wiring> Level<W> {
    pub(super) fn len(&self) -> usize {
        self.inverse.len()
    }

    pub(super) fn view(&self, band: &Band) -> BandView<'_> {
        let nodes = band.nodes.clone();
        BandView { inverse: &self.inverse[nodes.clone()], aggregate: &self.aggregate[nodes.clone()], nodes }
    }

    /// Cuts a value for each node into those of each band. No values give empty parts.
    pub(super) fn split<'a, T>(&self, mut values: &'a mut [T]) -> impl ExactSizeIterator<Item = &'a mut [T]> {
        self.bands.iter().map(move |band| values.split_off_mut(..band.nodes.len()).unwrap_or_default())
    }

    /// Cuts a value for each node of the next level into those of each band of this one.
    pub(super) fn split_coarse<'a, T>(
        &self,
        mut values: &'a mut [T],
    ) -> impl ExactSizeIterator<Item = &'a mut [T]> {
        self.bands.iter().map(move |band| values.split_off_mut(..band.aggregates.len()).unwrap_or_default())
    }

    /// Runs `work`, which must be `#[inline(always)]`, on each band with its part. The sums that it gives are added
    /// in the order of the bands, so the number of threads changes nothing.
    pub(super) fn each_band<T: Send, const N: usize, const SUMS: usize>(
        &self,
        job: &Job<'_>,
        parts: impl Iterator<Item = T>,
        work: impl Fn(&Band, T) -> [Scalars<N>; SUMS] + Sync,
    ) -> [Scalars<N>; SUMS] {
        let mut sums = vec![[Scalars::zero(); SUMS]; self.bands.len()];
        let (mut tasks, work) = (Vec::<Task<'_>>::with_capacity(sums.len()), &work);
        for ((band, part), sums) in self.bands.iter().zip(parts).zip(&mut sums) {
            tasks.push(Box::new(move || {
                *sums = vectorised(
                    #[inline(always)]
                    || work(band, part),
                );
            }));
        }
        run_all(tasks, job);
        std::array::from_fn(|index| sums.iter().fold(Scalars::zero(), |total, sums| total + sums[index]))
    }
}

/// Tasks are boxed so that the code which runs threads is compiled once, and not for each step and number of lanes.
type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

fn run_all(tasks: Vec<Task<'_>>, job: &Job<'_>) {
    let Ok(_) = job.map(tasks.into_iter(), |task| {
        task();
        Ok::<_, Infallible>(())
    });
}
