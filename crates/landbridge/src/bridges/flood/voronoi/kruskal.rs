//! Kruskal's algorithm on the meetings that are final.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bridges::flood::voronoi::diagram::Diagram;
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::forest::Forest;
use crate::bridges::span::Span;
use landbridge_support::error::{Error, Result};
use landbridge_support::job::Job;
use landbridge_support::memory;

impl<D: Distance, const N: usize> Diagram<'_, D, N> {
    /// Offers the forest the meetings that no pending label can change, and forgets them. Each bridge has the two
    /// cells of its meeting in place of its ends.
    pub(super) fn choose_bridges(&mut self, forest: &mut Forest) -> Result<()> {
        let bound = self.least_pending().map_or(D::UNREACHED, D::there_and_back);
        if bound == D::UNREACHED {
            self.tiles.iter_mut().for_each(|tile| tile.labels = Vec::new());
        }
        let mut final_count = 0;
        let mut firsts = Vec::new();
        for (number, tile) in self.tiles.iter().enumerate() {
            let meetings = &tile.interior.meetings;
            if let Some(first) = meetings.first().filter(|first| first.distance < bound) {
                memory::push(&mut firsts, Reverse((first.distance, number, 0)))?;
                final_count += meetings.partition_point(|meeting| meeting.distance < bound);
            }
        }

        // Each tile's meetings are in order, so a heap of the tiles merges them.
        let job = Job::new(self.regions.control(), "choosing bridges", final_count);
        let mut heap = BinaryHeap::from(firsts);
        let mut seen = 0;
        while let Some(Reverse((distance, tile, mut next))) = heap.pop()
            && !forest.is_complete()
        {
            let meetings = &mut self.tiles[tile].interior.meetings;
            while let Some(meeting) = meetings.get(next).filter(|meeting| meeting.distance == distance) {
                let [from, to] = meeting.regions;
                if forest.are_apart(from, to) {
                    if distance.length().is_infinite() {
                        return Err(Error::CostOverflow);
                    }
                    let [start, end] = meeting.cells(self.tiling, tile);
                    forest.join(Span { from, to, start, end, length: distance.length() });
                }
                job.tick(seen)?;
                seen += 1;
                next += 1;
            }
            match meetings.get(next).filter(|meeting| meeting.distance < bound) {
                Some(meeting) => heap.push(Reverse((meeting.distance, tile, next))),
                None => drop(meetings.drain(..next)),
            }
        }
        Ok(())
    }
}
