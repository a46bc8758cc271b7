//! Chains of candidates, which may be worth much together and nothing alone.
//!
//! Dijkstra's algorithm runs from one node through land and candidates alike, and counts a candidate's price as
//! more length. A high rate for that gives cheap chains with long hops, and a low one gives dear, close chains.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::planning::search::draft::Draft;

/// No hop, and no whole way, is longer than this. Beyond, too little gets through to pay for a chain.
const LONGEST_HOP: f32 = 2.0;
const LONGEST_WAY: f32 = 4.0;

/// The best way yet to a node.
#[derive(Clone, Copy)]
struct Way {
    /// This is the length plus the price at the search's rate.
    key: f32,
    length: f32,
    price: f64,
    previous: u32,
}

const UNREACHED: Way = Way { key: f32::INFINITY, length: 0.0, price: 0.0, previous: u32::MAX };

/// One search after another, in the same memory.
#[derive(Default)]
pub(super) struct ChainFinder {
    ways: Vec<Way>,
    queue: BinaryHeap<Reverse<u64>>,
}

impl ChainFinder {
    /// The `count` chains from `source`, a node of the draft, that promise most for their price. Each is a list of
    /// two or more candidates that are not chosen, and costs at most `greatest_price`.
    pub(super) fn chains_from(
        &mut self,
        draft: &mut Draft<'_>,
        source: u32,
        length_per_price: f64,
        greatest_price: f64,
        count: usize,
    ) -> Vec<Vec<u32>> {
        let Some(start) = draft.places[source as usize] else { return Vec::new() };
        let ends = self.search(draft, source, length_per_price, greatest_price);
        let promises = ends.into_iter().filter_map(|end| {
            let (way, slot) = (self.ways[end as usize], draft.places[end as usize]?.slot);
            let rise = f64::from(-way.length).exp() - draft.row(start.slot)[slot];
            (rise > 0.0).then(|| (rise * draft.reached_from(slot) / way.price, end))
        });
        let mut promises: Vec<_> = promises.collect();
        draft.work += (promises.len() * draft.row(start.slot).len()) as u64;
        promises.sort_by(|a, b| b.0.total_cmp(&a.0));
        let chains = promises.iter().map(|&(_, end)| self.chain_to(draft, end));
        chains.filter(|chain| chain.len() > 1).take(count).collect()
    }

    /// Gives the nodes of the draft whose best way arrives from a candidate that is not chosen.
    fn search(
        &mut self,
        draft: &mut Draft<'_>,
        source: u32,
        length_per_price: f64,
        greatest_price: f64,
    ) -> Vec<u32> {
        let model = draft.model;
        self.ways.clear();
        self.ways.resize(model.weights.len(), UNREACHED);
        self.ways[source as usize].key = 0.0;
        self.queue.push(Reverse(source.into()));
        let mut ends = Vec::new();
        let mut step_count = 0;
        while let Some(Reverse(next)) = self.queue.pop() {
            let (node, way) = (next as u32, self.ways[next as u32 as usize]);
            if (next >> 32) as u32 != way.key.to_bits() {
                continue;
            }
            let owner = unchosen_owner(draft, node);
            if owner.is_none() && node != source && unchosen_owner(draft, way.previous).is_some() {
                ends.push(node);
            }
            let longest = LONGEST_HOP.min(LONGEST_WAY - way.length);
            for step in model.steps[node as usize].iter().take_while(|step| step.length <= longest) {
                step_count += 1;
                let known = &mut self.ways[step.head as usize];
                if way.key + step.length >= known.key {
                    continue;
                }
                let bought = unchosen_owner(draft, step.head).filter(|&next| Some(next) != owner);
                let price = bought.map_or(0.0, |candidate| model.problem.prices[candidate as usize]);
                let key = way.key + step.length + (price * length_per_price) as f32;
                if key < known.key && way.price + price <= greatest_price {
                    *known = Way {
                        key,
                        length: way.length + step.length,
                        price: way.price + price,
                        previous: node,
                    };
                    self.queue.push(Reverse(u64::from(key.to_bits()) << 32 | u64::from(step.head)));
                    step_count += 10;
                }
            }
        }
        draft.work += 25 * step_count + 4 * self.ways.len() as u64;
        ends
    }

    fn chain_to(&self, draft: &Draft<'_>, end: u32) -> Vec<u32> {
        let previous = |&node: &u32| Some(self.ways[node as usize].previous).filter(|&node| node != u32::MAX);
        let nodes = std::iter::successors(Some(end), previous);
        let mut chain: Vec<_> = nodes.filter_map(|node| unchosen_owner(draft, node)).collect();
        chain.sort_unstable();
        chain.dedup();
        chain
    }
}

#[inline(always)]
fn unchosen_owner(draft: &Draft<'_>, node: u32) -> Option<u32> {
    let owner = (!draft.model.is_land(node)).then(|| draft.model.owner(node));
    owner.filter(|&owner| !draft.is_chosen[owner as usize])
}
