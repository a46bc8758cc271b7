//! The coarser levels, whose nodes are aggregates of any shape.
//!
//! An edge is stored once, at its later end. Each node has room for just so many, and the few that do not fit become
//! seams. So the sweeps have no branch to mispredict.

use std::ops::Range;

use bytemuck::Zeroable;

use crate::current::multigrid::grid::look_up;
use crate::current::multigrid::level::{BandView, Wiring};
use crate::current::multigrid::vector::Values;

const SLOTS: usize = 4;

/// A node's edges to earlier nodes of its band.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Node {
    /// The conductance to the node just before. A sweep keeps that node's voltage in a register.
    previous: f32,
    /// How far back each other neighbour is. An empty slot leads to the node itself, with no conductance.
    backs: [u16; SLOTS],
    conductances: [f32; SLOTS],
    pub(super) leak: f32,
}

impl Node {
    /// Adds an edge to the node so far back, if there is room for it.
    pub(super) fn connect(&mut self, back: usize, conductance: f32) -> bool {
        match (u16::try_from(back), self.backs.iter().position(|&back| back == 0)) {
            (Ok(1), _) => self.previous = conductance,
            (Ok(back), Some(slot)) => (self.backs[slot], self.conductances[slot]) = (back, conductance),
            _ => return false,
        }
        true
    }

    /// The neighbour and the conductance in a slot of the node `index`.
    #[inline(always)]
    fn edge(&self, index: usize, slot: usize) -> (usize, f32) {
        (index - usize::from(self.backs[slot]), self.conductances[slot])
    }

    /// The sum over the slots of the conductance times the neighbour's value.
    #[inline(always)]
    fn pull<const N: usize>(&self, index: usize, values: &[Values<N>]) -> Values<N> {
        let term = |slot| {
            let (other, conductance) = self.edge(index, slot);
            values[other] * conductance
        };
        (term(0) + term(1)) + (term(2) + term(3))
    }
}

pub(super) struct Graph(pub(super) Vec<Node>);

impl Wiring for Graph {
    #[inline(always)]
    fn for_each_edge(&self, nodes: Range<usize>, mut visit: impl FnMut(usize, usize, f32)) {
        for (index, node) in self.0[nodes].iter().enumerate() {
            if node.previous > 0.0 {
                visit(index, index - 1, node.previous);
            }
            for (other, conductance) in
                (0..SLOTS).map(|slot| node.edge(index, slot)).take_while(|edge| edge.0 != index)
            {
                visit(index, other, conductance);
            }
        }
    }

    fn leak(&self, node: usize) -> f32 {
        self.0[node].leak
    }

    #[inline(always)]
    fn drive<const N: usize>(&self, nodes: Range<usize>, volts: &[Values<N>], amps: &mut [Values<N>]) {
        let nodes = &self.0[nodes];
        let (volts, amps) = (&volts[..nodes.len()], &mut amps[..nodes.len()]);
        // A band's first node is the ground, which has no edges.
        amps[0] = Values::zero();
        for index in 1..nodes.len() {
            let (node, own) = (&nodes[index], volts[index]);
            let current = (own - volts[index - 1]) * node.previous;
            amps[index - 1] -= current;
            let mut total = own * node.leak + current;
            for slot in 0..SLOTS {
                let (other, conductance) = node.edge(index, slot);
                let current = (own - volts[other]) * conductance;
                amps[other] -= current;
                total += current;
            }
            amps[index] = total;
        }
    }

    #[inline(always)]
    fn descend<const N: usize>(
        &self,
        band: BandView<'_>,
        amps: &[Values<N>],
        volts: &mut [Values<N>],
        coarse_amps: &mut [Values<N>],
        left_over: &mut [Values<N>],
    ) {
        let nodes = &self.0[band.nodes];
        let (amps, inverse) = (&amps[..nodes.len()], &band.inverse[..nodes.len()]);
        let (volts, left_over) = (&mut volts[..nodes.len()], &mut left_over[..nodes.len()]);
        let mut last = Values::zero();
        (volts[0], left_over[0]) = (last, last);
        for index in 1..nodes.len() {
            let node = &nodes[index];
            last = (amps[index] + node.pull(index, volts)) * inverse[index]
                + last * (node.previous * inverse[index]);
            volts[index] = last;
            left_over[index - 1] = last * node.previous;
            for slot in 0..SLOTS {
                let (other, conductance) = node.edge(index, slot);
                left_over[other] += last * conductance;
            }
        }
        left_over[nodes.len() - 1] = Values::zero();
        for (&aggregate, &amps) in band.aggregate.iter().zip(&*left_over) {
            coarse_amps[aggregate as usize] += amps;
        }
    }

    #[inline(always)]
    fn ascend<const N: usize>(
        &self,
        band: BandView<'_>,
        coarse_volts: &[Values<N>],
        volts: &mut [Values<N>],
        corrections: &mut [Values<N>],
    ) {
        let nodes = &self.0[band.nodes];
        let (volts, corrections) = (&mut volts[..nodes.len()], &mut corrections[..nodes.len()]);
        let inverse = &band.inverse[..nodes.len()];
        look_up(coarse_volts, band.aggregate, corrections);
        let (mut last, mut conductance_to_last) = (Values::zero(), 0.0);
        for index in (1..nodes.len()).rev() {
            let node = &nodes[index];
            let earlier = node.pull(index, corrections) + corrections[index - 1] * node.previous;
            last = volts[index] + earlier * inverse[index] + last * (conductance_to_last * inverse[index]);
            for slot in 0..SLOTS {
                let (other, conductance) = node.edge(index, slot);
                volts[other] += last * (conductance * inverse[other]);
            }
            (volts[index], conductance_to_last) = (last, node.previous);
        }
    }
}
