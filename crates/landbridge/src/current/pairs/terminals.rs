//! The small circuit that is left between the regions of a group when all other cells are eliminated.

use landbridge_support::error::Result;
use landbridge_support::memory;

use crate::current::circuit::Circuit;
use crate::current::multigrid::Fields;
use crate::current::pairs::groups::Group;

/// The voltage of each member while one ampere flows from another to the last member, which is at 0 volts.
pub(super) struct Terminals {
    count: usize,
    /// The row is the member at which the ampere is fed in. The matrix is symmetric.
    volts: Vec<f64>,
}

impl Terminals {
    /// Field `j` has 1 volt on member `j`, and 0 on the rest. So the current that it sends into another member is
    /// the conductance between the two.
    pub(super) fn new<const N: usize>(
        group: &Group,
        circuit: &Circuit,
        batches: &[Fields<N>],
    ) -> Result<Self> {
        let count = group.regions.len();
        let mut conductances: Vec<f64> = memory::zeroed(count * count)?;
        for (stretch, member) in &group.land {
            for (node, (other, conductance)) in group
                .nodes(circuit, stretch)
                .flat_map(|node| circuit.neighbours(node).map(move |edge| (node, edge)))
            {
                for (sums, fields) in conductances[member * count..][..count].chunks_mut(N).zip(batches) {
                    let amps = (fields.volts[other] - fields.volts[node]) * f64::from(conductance);
                    sums.iter_mut().zip(amps.0).for_each(|(sum, amps)| *sum += amps);
                }
            }
        }
        // A field's error is in proportion to its current, so the fainter field gives each conductance best.
        let strength = |field: usize| {
            if field + 1 == count { f64::INFINITY } else { -conductances[field * count + field] }
        };
        let strengths: Vec<f64> = (0..count).map(strength).collect();
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            let (member, field) = if strengths[a] <= strengths[b] { (b, a) } else { (a, b) };
            conductances[a * count + b] = conductances[member * count + field].max(0.0);
        }
        Ok(Self { count, volts: invert(conductances, count)? })
    }

    /// The voltage of each member, with one ampere fed in at `member`.
    pub(super) fn volts(&self, member: usize) -> &[f64] {
        &self.volts[member * self.count..][..self.count]
    }

    pub(super) fn resistance(&self, a: usize, b: usize) -> f64 {
        (self.volts(a)[a] - self.volts(a)[b]) + (self.volts(b)[b] - self.volts(a)[b])
    }

    /// No pair puts a greater voltage on this member, and so none takes a greater multiple of its field.
    pub(super) fn greatest_volts(&self, member: usize) -> f64 {
        self.volts(member)[member]
    }
}

/// Gaussian elimination on the conductances above the diagonal. Each pivot is the sum of its node's conductances, so
/// nothing is ever subtracted, and the faintest link keeps all its digits.
fn invert(mut conductances: Vec<f64>, count: usize) -> Result<Vec<f64>> {
    let mut totals = vec![0.0; count];
    for node in 0..count - 1 {
        let (row, later) = conductances[node * count..].split_at_mut(count);
        // Rough fields may miss a faint link. The member then seems very far, which asks for better fields.
        totals[node] = row[node + 1..].iter().sum::<f64>().max(1e-100);
        for (other, other_row) in (node + 1..).zip(later.chunks_mut(count)) {
            let share = row[other] / totals[node];
            other_row[other + 1..]
                .iter_mut()
                .zip(&row[other + 1..])
                .for_each(|(sum, edge)| *sum += share * edge);
        }
    }
    let mut volts: Vec<f64> = memory::zeroed(count * count)?;
    for node in (0..count - 1).rev() {
        let edges = &conductances[node * count..][node + 1..count];
        for fed in (node..count - 1).rev() {
            let pull: f64 =
                edges.iter().zip(&volts[fed * count + node + 1..]).map(|(edge, volts)| edge * volts).sum();
            let own = (pull + f64::from(u8::from(fed == node))) / totals[node];
            (volts[fed * count + node], volts[node * count + fed]) = (own, own);
        }
    }
    Ok(volts)
}
