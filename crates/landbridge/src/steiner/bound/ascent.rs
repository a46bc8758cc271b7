//! Which sets the bound raises. Any would be right; these make it tight, and quick to find.
//!
//! - W is all the nodes that reach t by arcs of reduced cost 0, and d is the least reduced cost into it. A
//!   run of such raises is Dijkstra's algorithm, backwards from t, so the arcs are changed once, after the
//!   run.
//! - A raise gains d however many arcs it spends, so the set with the fewest arcs into it goes first.
//! - If W takes in the root, t is done. If it takes in a region s whose own set still grows, that set is
//!   inside W and cheaper to raise, so t waits for s.
//! - In `restore` a region is worth only so much, and has a *prize* that limits its share. A raise is paid by
//!   any of the regions in W. When they have nothing left, t gives up, and those that waited for it go on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use crate::steiner::bound::{Duals, State};
use crate::steiner::graph::Node;
use crate::steiner::queue::Queue;
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// An ascent may stop at any time, and does after this many steps for each node.
const MOST_STEPS_A_NODE: u64 = 2000;

impl Duals<'_> {
    /// Raises sets until each region is connected or gives up. With `rng`, their order is partly random.
    pub(in crate::steiner) fn ascend(
        &mut self,
        roots: &[Node],
        prizes: Vec<u64>,
        mut rng: Option<&mut Rng>,
        work: &mut Work,
    ) -> Result<()> {
        let graph = self.graph;
        self.states.fill(State::Growing);
        roots.iter().for_each(|&root| self.states[root as usize] = State::Connected);
        let weights =
            memory::collect(graph.regions().map(|_| rng.as_mut().map_or(1, |rng| rng.u8(8..48).into())))?;
        let turns =
            graph.regions().map(|region| Reverse((graph.degree(region) * weights[region as usize], region)));
        let mut ascent = Ascent {
            duals: self,
            prizes,
            waiters: memory::collect(graph.regions().map(|_| Vec::new()))?,
            // Each region is here at most once, so it never grows.
            turns: memory::collect(turns)?.into(),
            weights,
            queue: Queue::default(),
            distances: memory::collect((0..graph.len()).map(|_| u64::MAX))?,
            is_inside: memory::zeroed(graph.len())?,
            seen: Vec::new(),
            payers: Vec::new(),
        };
        work.add(graph.len())?;
        let limit = work.steps() + MOST_STEPS_A_NODE * graph.len() as u64;
        while work.steps() < limit
            && let Some(Reverse((_, region))) = ascent.turns.pop()
        {
            if ascent.duals.states[region as usize] == State::Growing {
                ascent.take_turn(region, work)?;
            }
        }
        Ok(())
    }
}

struct Ascent<'a, 'g> {
    duals: &'a mut Duals<'g>,
    /// What each region can still pay.
    prizes: Vec<u64>,
    /// The regions that wait for each region.
    waiters: Vec<Vec<Node>>,
    /// What each arc into a region's set counts for.
    weights: Vec<usize>,
    /// The growing regions, by the weight of the arcs into their sets when those were last seen.
    turns: BinaryHeap<Reverse<(usize, Node)>>,

    // The search of one turn. A node is inside W from the time when the raises add up to its distance.
    queue: Queue,
    distances: Vec<u64>,
    is_inside: Vec<bool>,
    seen: Vec<Node>,
    /// The regions in W that have something left.
    payers: Vec<Node>,
}

impl Ascent<'_, '_> {
    /// Raises the set of `region` until it is done, must wait, or has clearly more arcs than the next set.
    /// Each turn must find its set again, and that margin makes the turns few.
    fn take_turn(&mut self, region: Node, work: &mut Work) -> Result<()> {
        let most_weight = self.turns.peek().map_or(usize::MAX, |&Reverse((next, _))| next + next / 4);
        let mut arcs = 0;
        let mut raised = 0;
        self.offer(region, 0)?;
        let state = loop {
            let Some((distance, node)) = self.queue.pop() else {
                // No arc enters W, so any raise is allowed. This happens only where there is no root.
                raised += self.pay(u64::MAX);
                break State::GaveUp;
            };
            if self.is_inside[node as usize] {
                continue;
            }
            if distance > raised {
                if arcs * self.weights[region as usize] > most_weight {
                    break State::Growing;
                }
                raised += self.pay(distance - raised);
                if raised < distance {
                    break State::GaveUp;
                }
            }
            if self.duals.graph.is_region(node) {
                let leader = self.leader(node);
                match self.duals.states[leader as usize] {
                    State::Connected => break State::Connected,
                    State::Growing if leader != region => break State::WaitingFor(leader),
                    _ if self.prizes[node as usize] > 0 => memory::push(&mut self.payers, node)?,
                    _ => {}
                }
            }
            work.add(2 * self.duals.graph.degree(node))?;
            arcs = arcs.wrapping_add_signed(self.take_in(node, distance)?);
        };
        self.charge_arcs(raised);
        self.end_turn(region, state, arcs)
    }

    /// The region that this one waits for in the end; itself if it does not wait.
    fn leader(&self, mut region: Node) -> Node {
        while let State::WaitingFor(next) = self.duals.states[region as usize] {
            region = next;
        }
        region
    }

    /// Moves up to `amount` from the prizes in W to the shares, and says how much there was.
    fn pay(&mut self, amount: u64) -> u64 {
        let mut owed = amount;
        while owed > 0
            && let Some(&payer) = self.payers.last()
        {
            let prize = &mut self.prizes[payer as usize];
            let part = owed.min(*prize);
            *prize -= part;
            owed -= part;
            self.duals.shares[payer as usize] += part;
            if *prize == 0 {
                self.payers.pop();
            }
        }
        amount - owed
    }

    /// Puts a node inside W, and gives the change in the number of arcs that enter W.
    #[inline(always)]
    fn take_in(&mut self, node: Node, distance: u64) -> Result<isize> {
        let graph = self.duals.graph;
        self.is_inside[node as usize] = true;
        let cost = graph.cost(node) * self.duals.scale;
        let mut change = 0;
        for (index, tail) in graph.neighbours(node).enumerate() {
            if self.is_inside[tail as usize] {
                change -= 1;
            } else {
                change += 1;
                let paid = if cost == 0 { 0 } else { self.duals.paid[self.duals.first_arc(node) + index] };
                self.offer(tail, distance + cost - u64::from(paid))?;
            }
        }
        Ok(change)
    }

    #[inline(always)]
    fn offer(&mut self, node: Node, distance: u64) -> Result<()> {
        let known = &mut self.distances[node as usize];
        if distance < *known {
            if std::mem::replace(known, distance) == u64::MAX {
                memory::push(&mut self.seen, node)?;
            }
            self.queue.push(distance, node)?;
        }
        Ok(())
    }

    /// Takes the turn's raises off the arcs, and clears its search. An arc entered W from when its head came
    /// inside until its tail did. The tail was offered the head's distance plus the reduced cost, so that is
    /// never more than the arc has left.
    fn charge_arcs(&mut self, raised: u64) {
        let graph = self.duals.graph;
        for &node in &self.seen {
            let entered = self.distances[node as usize];
            if entered >= raised {
                continue;
            }
            if graph.is_region(node) {
                self.duals.raised_around[node as usize] += raised - entered;
                continue;
            }
            let first_arc = self.duals.first_arc(node);
            for (tail, paid) in graph.neighbours(node).zip(&mut self.duals.paid[first_arc..]) {
                *paid += self.distances[tail as usize].min(raised).saturating_sub(entered) as u32;
            }
        }
        for node in self.seen.drain(..) {
            self.distances[node as usize] = u64::MAX;
            self.is_inside[node as usize] = false;
        }
        self.queue.clear();
        self.payers.clear();
    }

    fn end_turn(&mut self, region: Node, state: State, arcs: usize) -> Result<()> {
        self.duals.states[region as usize] = state;
        match state {
            State::Growing => self.turns.push(Reverse((arcs * self.weights[region as usize], region))),
            State::WaitingFor(leader) => memory::push(&mut self.waiters[leader as usize], region)?,
            // Those that waited end the same way, unless they can pay to go on.
            State::Connected | State::GaveUp => {
                let mut waiters = std::mem::take(&mut self.waiters[region as usize]);
                while let Some(waiter) = waiters.pop() {
                    if state == State::GaveUp && self.prizes[waiter as usize] > 0 {
                        self.end_turn(waiter, State::Growing, arcs)?;
                    } else {
                        self.duals.states[waiter as usize] = state;
                        memory::reserve(&mut waiters, self.waiters[waiter as usize].len())?;
                        waiters.append(&mut self.waiters[waiter as usize]);
                    }
                }
            }
        }
        Ok(())
    }
}
