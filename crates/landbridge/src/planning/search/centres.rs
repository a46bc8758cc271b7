//! Which candidates lie near each other. It only guides the search, so rows and columns serve as distances.

use std::collections::BinaryHeap;

use landbridge_support::error::Result;
use landbridge_support::memory;

/// A neighbourhood has so many candidates.
const NEIGHBOURS: usize = 12;

pub(in crate::planning) struct Centres {
    /// Each candidate's row and column.
    points: Vec<[f32; 2]>,
    /// The candidates, from the top of the map down.
    by_row: Vec<u32>,
}

impl Centres {
    pub(in crate::planning) fn new(points: impl ExactSizeIterator<Item = (f64, f64)>) -> Result<Self> {
        let points = memory::collect(points.map(|(row, col)| [row as f32, col as f32]))?;
        let mut by_row = memory::collect(0..points.len() as u32)?;
        by_row.sort_by_key(|&candidate| points[candidate as usize][0].to_bits());
        Ok(Self { points, by_row })
    }

    /// The bits of the squared distance between two candidates, which sort as it does.
    pub(super) fn separation(&self, a: u32, b: u32) -> u32 {
        let [a, b] = [a, b].map(|candidate| self.points[candidate as usize]);
        ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).to_bits()
    }

    /// A candidate and those nearest to it. The scan goes up and then down, until rows alone are too far.
    pub(super) fn neighbourhood(&self, candidate: u32) -> impl Iterator<Item = u32> + use<> {
        let row = |candidate: u32| self.points[candidate as usize][0];
        let (above, below) =
            self.by_row.split_at(self.by_row.partition_point(|&other| row(other) < row(candidate)));
        let mut nearest = BinaryHeap::from([(u32::MAX, candidate); NEIGHBOURS]);
        let mut offer = |&other: &u32| {
            let Some(mut farthest) = nearest.peek_mut() else { return false };
            *farthest = (self.separation(candidate, other), other).min(*farthest);
            (row(other) - row(candidate)).powi(2).to_bits() <= farthest.0
        };
        below.iter().all(&mut offer);
        above.iter().rev().all(&mut offer);
        nearest.into_iter().map(|(_, other)| other)
    }
}
