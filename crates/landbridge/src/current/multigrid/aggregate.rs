//! Choosing the nodes that become one node of the next level.
//!
//! An aggregate may only hold nodes whose voltages a sweep leaves nearly equal. Two sets of nodes are such if the
//! conductance `w` between them is a fair share of all the conductance, `d` and `D`, of either: the *strength*
//! `w (1/d + 1/D)` must pass a threshold. So no aggregate spans a barrier, however thin or winding it is.

use landbridge_support::error::Result;
use landbridge_support::memory;

use crate::current::multigrid::level::{Band, GROUND, Level, Wiring};

const MAX_MEMBERS: usize = 4;
const LEAST_STRENGTH: f32 = 0.2;
/// A sweep alone settles a node that leaks this share of its conductance to the ground.
const GROUNDED_SHARE: f32 = 0.8;
const UNDECIDED: u32 = u32::MAX;

/// Sets the aggregate of each node of a band, and gives their number, which counts the ground.
pub(super) fn aggregate_band<W: Wiring>(
    level: &Level<W>,
    band: &Band,
    aggregate: &mut [u32],
) -> Result<usize> {
    let (neighbours, inverse) = (Neighbours::new(level, band)?, &level.inverse[band.nodes.clone()]);
    let mut least_strength = LEAST_STRENGTH;
    loop {
        for (index, node) in band.nodes.clone().enumerate() {
            let is_settled =
                inverse[index] == 0.0 || level.wiring.leak(node) * inverse[index] >= GROUNDED_SHARE;
            aggregate[index] = if is_settled { GROUND } else { UNDECIDED };
        }
        let undecided = aggregate.iter().filter(|&&aggregate| aggregate == UNDECIDED).count();
        let count = grow_aggregates(&neighbours, inverse, least_strength, aggregate)?;
        // A level that is a single band must shrink, or there would be no last level.
        if level.bands.len() > 1 || 4 * (count - 1) <= 3 * undecided || least_strength == 0.0 {
            return Ok(count);
        }
        least_strength /= 2.0;
    }
}

/// From each undecided node in turn, adds the strongest undecided neighbour until the aggregate is full.
fn grow_aggregates(
    neighbours: &Neighbours,
    inverse: &[f32],
    least_strength: f32,
    aggregate: &mut [u32],
) -> Result<usize> {
    // Each aggregate has the sum of the conductances of its nodes. The first is the ground.
    let mut totals = vec![0.0];
    // The conductance from the growing aggregate to each node, and the nodes for which that is not 0.
    let mut ties: Vec<f32> = memory::zeroed(aggregate.len())?;
    let mut candidates: Vec<u32> = Vec::new();
    for seed in 0..aggregate.len() {
        if aggregate[seed] != UNDECIDED {
            continue;
        }
        let (mut newest, mut total) = (seed, 0.0);
        for members in 1.. {
            aggregate[newest] = totals.len() as u32;
            total += 1.0 / inverse[newest];
            if members == MAX_MEMBERS {
                break;
            }
            ties[newest] = 0.0;
            for &(other, conductance) in neighbours.of(newest) {
                if aggregate[other as usize] == UNDECIDED {
                    if ties[other as usize] == 0.0 {
                        candidates.push(other);
                    }
                    ties[other as usize] += conductance;
                }
            }
            let (mut best, own_inverse) = ((least_strength, seed), 1.0 / total);
            for other in candidates.iter().map(|&other| other as usize) {
                let strength = ties[other] * (own_inverse + inverse[other]);
                best = std::hint::select_unpredictable(strength > best.0, (strength, other), best);
            }
            if best.1 == seed {
                break;
            }
            newest = best.1;
        }
        candidates.drain(..).for_each(|other| ties[other as usize] = 0.0);
        // A node that is left alone joins a full aggregate if it can, or rough ground would hardly shrink.
        let homes = if newest == seed { neighbours.of(seed) } else { &[] };
        let tie_to = |home: u32| {
            homes.iter().filter(|edge| aggregate[edge.0 as usize] == home).map(|edge| edge.1).sum::<f32>()
        };
        let strongest = (homes.iter().map(|edge| aggregate[edge.0 as usize]))
            .filter(|&home| home != GROUND && home != UNDECIDED)
            .map(|home| (tie_to(home) * (inverse[seed] + 1.0 / totals[home as usize]), home))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        match strongest {
            Some((strength, home)) if strength > least_strength => {
                aggregate[seed] = home;
                totals[home as usize] += total;
            }
            _ => totals.push(total),
        }
    }
    Ok(totals.len())
}

/// Lists of `(node, conductance)`, one for each node.
pub(super) struct Neighbours {
    starts: Vec<u32>,
    entries: Vec<(u32, f32)>,
}

impl Neighbours {
    /// The edges of a band, from both of their ends.
    fn new<W: Wiring>(level: &Level<W>, band: &Band) -> Result<Self> {
        let mut entries = memory::with_capacity(8 * band.nodes.len())?;
        level.wiring.for_each_edge(band.nodes.clone(), |later, earlier, conductance| {
            entries.extend([
                (later as u32, earlier as u32, conductance),
                (earlier as u32, later as u32, conductance),
            ]);
        });
        Self::sort(band.nodes.len(), &entries)
    }

    /// Sorts entries of `(owner, node, conductance)` by counting.
    pub(super) fn sort(owners: usize, unsorted: &[(u32, u32, f32)]) -> Result<Self> {
        let mut starts: Vec<u32> = memory::zeroed(owners + 2)?;
        unsorted.iter().for_each(|entry| starts[entry.0 as usize + 2] += 1);
        (2..starts.len()).for_each(|owner| starts[owner] += starts[owner - 1]);
        let mut entries = memory::zeroed(unsorted.len())?;
        for &(owner, node, conductance) in unsorted {
            let next = &mut starts[owner as usize + 1];
            entries[*next as usize] = (node, conductance);
            *next += 1;
        }
        Ok(Self { starts, entries })
    }

    pub(super) fn of(&self, owner: usize) -> &[(u32, f32)] {
        &self.entries[self.starts[owner] as usize..self.starts[owner + 1] as usize]
    }
}
