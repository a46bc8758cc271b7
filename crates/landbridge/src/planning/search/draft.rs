//! A plan that grows and shrinks like a stack, and always knows the reach of all its pairs.
//!
//! It scores a piece as [`gains`](crate::planning::gains) does, with a matrix in place of the sweeps. Adding the
//! piece rewrites the rows of its sources, and the old rows are kept for taking it back.

use landbridge_support::error::Result;
use landbridge_support::memory;
use landbridge_support::simd::vectorised;

use crate::planning::gains::{BETTER, dot, reach_through, visit_sources};
use crate::planning::hierarchy::{LANES, greater};
use crate::planning::search::model::Model;

/// Where a node is in the matrix: in a *slot*, or so near to one that it counts as part of it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) slot: usize,
    pub(super) reach: f64,
}

/// What taking a piece back must restore.
struct Undo {
    piece: usize,
    slot_count: usize,
    saved_row_count: usize,
    /// The piece added its weight to this slot, which had this before.
    merged_into: Option<(usize, f64)>,
}

pub(super) struct Draft<'a> {
    pub(super) model: &'a Model<'a>,
    /// The candidates, in the order that they were added.
    pub(super) chosen: Vec<u32>,
    pub(super) is_chosen: Vec<bool>,
    /// The gain and the cost of nothing, of the first candidate, of the first two, and so on.
    totals: Vec<(f64, f64)>,
    /// About how many numbers have been read. Time follows it, and it is the same on every run.
    pub(super) work: u64,

    /// Slot `n` has the row `reach[n * stride..]`, with as many values as there are `weights`.
    reach: Vec<f64>,
    stride: usize,
    weights: Vec<f64>,
    pub(super) places: Vec<Option<Place>>,
    undos: Vec<Undo>,
    saved_slots: Vec<usize>,
    saved_rows: Vec<f64>,

    /// These describe the piece that was scored last.
    ports: Vec<Place>,
    from_piece: Vec<f64>,
    sources: Vec<usize>,
    spare: Vec<f64>,
}

impl<'a> Draft<'a> {
    /// Once `piece_slots` pieces have slots of their own, each further one counts as part of its nearest port.
    pub(super) fn new(model: &'a Model<'a>, piece_slots: usize) -> Result<Self> {
        // An odd number of cache lines keeps a column from falling into a few sets of the cache.
        let stride =
            model.weights.len().min(model.land_count.saturating_add(piece_slots)).next_multiple_of(LANES)
                | LANES;
        let place = |node| (node < model.land_count).then_some(Place { slot: node, reach: 1.0 });
        let (chosen, weights, undos, saved_slots, saved_rows) = Default::default();
        let (ports, from_piece, sources, spare) = Default::default();
        let mut draft = Self {
            model,
            chosen,
            is_chosen: memory::zeroed(model.pieces.len())?,
            totals: vec![(0.0, 0.0)],
            work: 0,
            reach: memory::zeroed(stride * stride)?,
            stride,
            weights,
            places: memory::collect((0..model.weights.len()).map(place))?,
            undos,
            saved_slots,
            saved_rows,
            ports,
            from_piece,
            sources,
            spare,
        };
        draft.reset_to([]);
        Ok(draft)
    }

    /// What the plan adds to the numerator.
    pub(super) fn gain(&self) -> f64 {
        self.totals[self.chosen.len()].0
    }

    pub(super) fn cost(&self) -> f64 {
        self.totals[self.chosen.len()].1
    }

    /// The reach from a slot to each.
    #[inline(always)]
    pub(super) fn row(&self, slot: usize) -> &[f64] {
        &self.reach[slot * self.stride..][..self.weights.len()]
    }

    /// The weight that a slot reaches.
    pub(super) fn reached_from(&self, slot: usize) -> f64 {
        dot(self.row(slot), &self.weights)
    }

    /// Becomes the plan of these candidates.
    pub(super) fn reset_to(&mut self, candidates: impl IntoIterator<Item = u32>) {
        let land_count = self.model.land_count;
        self.chosen.drain(..).for_each(|candidate| self.is_chosen[candidate as usize] = false);
        self.undos.drain(..).for_each(|undo| self.places[undo.piece] = None);
        self.totals.truncate(1);
        self.saved_slots.clear();
        self.saved_rows.clear();
        self.weights.clear();
        self.weights.extend(&self.model.weights[..land_count]);
        for (row, start) in self.reach.chunks_mut(self.stride).zip(self.model.reach.chunks(land_count.max(1)))
        {
            row[..land_count].copy_from_slice(start);
        }
        self.work += self.model.reach.len() as u64;
        self.keep(candidates);
    }

    /// Adds those of `candidates` that are not chosen. Neither they nor any before can then be taken back.
    pub(super) fn keep(&mut self, candidates: impl IntoIterator<Item = u32>) {
        for candidate in candidates {
            if !self.is_chosen[candidate as usize] {
                self.push(candidate);
                self.saved_slots.clear();
                self.saved_rows.clear();
            }
        }
    }

    /// The price of those of `candidates` that are not chosen.
    pub(super) fn price_of(&self, candidates: &[u32]) -> f64 {
        let new = candidates.iter().filter(|&&candidate| !self.is_chosen[candidate as usize]);
        new.map(|&candidate| self.model.problem.prices[candidate as usize]).sum()
    }

    /// Adds a candidate so that it can be taken back.
    pub(super) fn push(&mut self, candidate: u32) {
        let mut gain = self.gain() + self.model.corrections[candidate as usize];
        for piece in self.model.pieces[candidate as usize].clone() {
            gain += self.score(piece);
            self.add(piece);
        }
        self.totals.push((gain, self.cost() + self.model.problem.prices[candidate as usize]));
        self.chosen.push(candidate);
        self.is_chosen[candidate as usize] = true;
    }

    /// Takes back all but the first `len` candidates.
    pub(super) fn truncate(&mut self, len: usize) {
        while self.chosen.len() > len
            && let Some(candidate) = self.chosen.pop()
        {
            self.is_chosen[candidate as usize] = false;
            self.totals.pop();
            self.take_back(self.undos.len() - self.model.pieces[candidate as usize].len());
        }
    }

    /// What those of `candidates` that are not chosen would add together.
    pub(super) fn gain_of(&mut self, candidates: &[u32]) -> f64 {
        let (model, undo_count) = (self.model, self.undos.len());
        let (mut gain, mut last_piece) = (0.0, None);
        for &candidate in candidates {
            if !self.is_chosen[candidate as usize] {
                gain += model.corrections[candidate as usize];
                for piece in model.pieces[candidate as usize].clone() {
                    // The last piece need only be scored.
                    last_piece.replace(piece).into_iter().for_each(|last| self.add(last));
                    gain += self.score(piece);
                }
            }
        }
        self.take_back(undo_count);
        gain
    }

    /// No plan that holds this one gains less from the weight of `candidate`.
    pub(super) fn least_gain_of(&mut self, candidate: u32) -> f64 {
        self.model.pieces[candidate as usize].clone().map(|piece| self.score_weight(piece)).sum()
    }

    /// What the plan with all of `candidates` would lose without each. Halving takes few additions.
    pub(super) fn list_losses(&mut self, candidates: &[u32], losses: &mut Vec<f64>) {
        if candidates.len() < 2 {
            return losses.extend(candidates.first().map(|_| self.gain_of(candidates)));
        }
        let (first, second) = candidates.split_at(candidates.len() / 2);
        for (half, other) in [(first, second), (second, first)] {
            other.iter().for_each(|&candidate| self.push(candidate));
            self.list_losses(half, losses);
            self.truncate(self.chosen.len() - other.len());
        }
    }

    /// Finds a piece's ports and its reach. Gives what the pairs that hold the piece would add.
    #[inline(always)]
    fn score_weight(&mut self, piece: usize) -> f64 {
        self.ports.clear();
        for step in &self.model.steps[piece] {
            if let Some(Place { slot, reach }) = self.places[step.head as usize] {
                let reach = reach * step.reach;
                if self.ports.iter().all(|via| reach > via.reach * self.reach[via.slot * self.stride + slot])
                {
                    self.ports.push(Place { slot, reach });
                }
            }
        }
        let mut from_piece = std::mem::take(&mut self.from_piece);
        from_piece.clear();
        from_piece.resize(self.weights.len(), 0.0);
        let entries: Vec<_> = self.ports.iter().map(|port| (self.row(port.slot), port.reach)).collect();
        let reached = reach_through(&entries, &mut from_piece, &self.weights);
        self.from_piece = from_piece;
        self.work +=
            (300 + 4 * self.model.steps[piece].len() + (2 + self.ports.len()) * self.weights.len()) as u64;
        let weight = self.model.weights[piece];
        weight * (weight + 2.0 * reached)
    }

    /// Finds a piece's ports, its reach and its sources. Gives all that it would add.
    fn score(&mut self, piece: usize) -> f64 {
        vectorised(
            #[inline(always)]
            || self.score_weight(piece) + self.score_pairs(),
        )
    }

    #[inline(always)]
    fn score_pairs(&mut self) -> f64 {
        self.sources.clear();
        let row = |slot: usize| &self.reach[slot * self.stride..][..self.weights.len()];
        let is_shortcut = |a: &Place, b: &Place| a.reach * b.reach > BETTER * row(a.slot)[b.slot];
        if !self.ports.iter().any(|a| self.ports.iter().any(|b| is_shortcut(a, b))) {
            return 0.0;
        }
        let entries: Vec<_> = self.ports.iter().map(|port| (row(port.slot), port.reach)).collect();
        self.spare.clear();
        self.spare.resize(self.weights.len(), 0.0);
        visit_sources(&entries, &self.from_piece, &mut self.spare, |slot| self.sources.push(slot));

        // A pair of two sources is met from both ends, and any other once.
        self.spare.iter_mut().zip(&self.weights).for_each(|(counted, weight)| *counted = 2.0 * weight);
        self.sources.iter().for_each(|&source| self.spare[source] = self.weights[source]);
        let mut gain = 0.0;
        for &source in &self.sources {
            let rise = weighted_rise(row(source), self.from_piece[source], &self.from_piece, &self.spare);
            gain += self.weights[source] * rise;
        }
        self.work += ((8 + 2 * self.ports.len() + self.sources.len()) * self.weights.len()) as u64;
        gain
    }

    /// Adds the piece that was scored last.
    fn add(&mut self, piece: usize) {
        let slot_count = self.weights.len();
        let mut undo = Undo { piece, slot_count, saved_row_count: self.saved_slots.len(), merged_into: None };
        for index in 0..self.sources.len() {
            let source = self.sources[index];
            let row = &mut self.reach[source * self.stride..][..slot_count];
            self.saved_slots.push(source);
            self.saved_rows.extend_from_slice(row);
            let first_leg = self.from_piece[source];
            row.iter_mut()
                .zip(&self.from_piece)
                .for_each(|(known, leg)| *known = greater(*known, first_leg * leg));
            self.mirror(source);
        }
        let weight = self.model.weights[piece];
        self.places[piece] = match self.ports.first() {
            Some(&port) if port.reach == 1.0 || slot_count == self.stride => {
                undo.merged_into = Some((port.slot, self.weights[port.slot]));
                self.weights[port.slot] += weight * port.reach;
                Some(port)
            }
            None if slot_count == self.stride => None,
            _ => {
                self.from_piece.push(1.0);
                self.weights.push(weight);
                self.reach[slot_count * self.stride..][..=slot_count].copy_from_slice(&self.from_piece);
                self.mirror(slot_count);
                Some(Place { slot: slot_count, reach: 1.0 })
            }
        };
        self.undos.push(undo);
    }

    /// Takes back all but the first `len` pieces.
    fn take_back(&mut self, len: usize) {
        while self.undos.len() > len
            && let Some(Undo { piece, slot_count, saved_row_count, merged_into }) = self.undos.pop()
        {
            self.places[piece] = None;
            self.weights.truncate(slot_count);
            merged_into.into_iter().for_each(|(slot, weight)| self.weights[slot] = weight);
            while self.saved_slots.len() > saved_row_count
                && let Some(slot) = self.saved_slots.pop()
            {
                let start = self.saved_rows.len() - slot_count;
                self.reach[slot * self.stride..][..slot_count].copy_from_slice(&self.saved_rows[start..]);
                self.saved_rows.truncate(start);
                self.mirror(slot);
            }
        }
    }

    /// Copies a slot's row into its column.
    fn mirror(&mut self, slot: usize) {
        for other in 0..self.weights.len() {
            self.reach[other * self.stride + slot] = self.reach[slot * self.stride + other];
        }
        self.work += 6 * self.weights.len() as u64;
    }
}

/// The sum of each weight times how much `first_leg * last_leg` is above the reach that is `known`.
#[inline(always)]
fn weighted_rise(known: &[f64], first_leg: f64, last_legs: &[f64], weights: &[f64]) -> f64 {
    let [known, last_legs, weights] = [known, last_legs, weights].map(<[f64]>::as_chunks::<LANES>);
    let rise = |known: f64, last_leg: f64, weight: f64| weight * greater(first_leg * last_leg - known, 0.0);
    let mut sums = [0.0; LANES];
    for ((known, last_legs), weights) in known.0.iter().zip(last_legs.0).zip(weights.0) {
        for lane in 0..LANES {
            sums[lane] += rise(known[lane], last_legs[lane], weights[lane]);
        }
    }
    let rest = known.1.iter().zip(last_legs.1).zip(weights.1);
    rest.fold(sums.iter().sum(), |sum, ((&known, &last_leg), &weight)| sum + rise(known, last_leg, weight))
}
