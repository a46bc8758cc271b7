//! Kruskal's algorithm on the meetings that are final.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bridges::bridge::Span;
use crate::bridges::flood::voronoi::diagram::Diagram;
use crate::bridges::flood::voronoi::distance::Distance;
use crate::bridges::flood::voronoi::meetings::{Meeting, Meetings};
use crate::bridges::forest::Forest;
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::support::memory;

impl<D: Distance, const N: usize> Diagram<'_, D, N> {
    /// Adds to the forest the meetings that no pending label can change. Each bridge has the two cells of its
    /// meeting in place of its ends.
    pub(super) fn choose_bridges(&mut self, forest: &mut Forest) -> Result<()> {
        self.find_meetings(forest.groups())?;
        let bound = self.least_pending().map_or(D::UNREACHED, D::there_and_back);
        if bound == D::UNREACHED {
            self.tiles.iter_mut().for_each(|tile| tile.labels = Vec::new());
        }

        // Each tile's meetings are in order, so a heap of the tiles merges them.
        let lists =
            memory::collect(self.tiles.iter().map(|tile| tile.meetings.as_deref().unwrap_or_default()))?;
        let job =
            Job::new(self.regions.control(), "choosing bridges", lists.iter().map(|list| list.len()).sum());
        let mut firsts = Vec::new();
        memory::reserve(&mut firsts, lists.len())?;
        firsts.extend(
            (0..).zip(&lists).filter_map(|(tile, list)| Some(Reverse((list.first()?.distance, tile, 0)))),
        );
        let mut heap = BinaryHeap::from(firsts);
        let mut seen = 0;
        while let Some(Reverse((distance, tile, first))) = heap.pop()
            && distance < bound
            && !forest.is_complete()
        {
            let list = lists[tile];
            let mut next = first;
            while let Some(meeting) = list.get(next).filter(|meeting| meeting.distance == distance) {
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
            if let Some(meeting) = list.get(next) {
                heap.push(Reverse((meeting.distance, tile, next)));
            }
        }
        Ok(())
    }

    /// Brings up to date the meetings of the tiles that have been visited.
    fn find_meetings(&mut self, groups: &[u32]) -> Result<()> {
        let stale = (0..self.tiles.len()).filter(|&tile| self.tiles[tile].meetings.is_none());
        let mut tiles = Vec::new();
        stale.into_iter().try_for_each(|tile| memory::push(&mut tiles, tile))?;
        let across = self.tiling.across();
        let mut bands = Vec::new();
        tiles
            .chunk_by(|a, b| a / across == b / across)
            .try_for_each(|band| memory::push(&mut bands, band))?;

        let job = Job::new(self.regions.control(), "comparing bridges", tiles.len());
        let found = job.map_with(bands.into_iter(), Meetings::new, |meetings, band| {
            self.meetings_of_band(band, groups, meetings, &job)
        })?;
        for (&tile, meetings) in tiles.iter().zip(found.into_iter().flatten()) {
            self.tiles[tile].meetings = Some(meetings);
        }
        Ok(())
    }

    fn meetings_of_band(
        &self,
        band: &[usize],
        groups: &[u32],
        meetings: &mut Meetings<D>,
        job: &Job<'_>,
    ) -> Result<Vec<Vec<Meeting<D>>>> {
        let has_shore = band.iter().any(|&tile| self.tiles[tile].has_shore);
        let land = has_shore.then(|| self.locator(band[0])).transpose()?;
        let mut found = Vec::new();
        for &number in band {
            job.advance(1)?;
            let tile = &self.tiles[number];
            let rim = self.rim(number, [u32::MAX; 8])?;
            let labels = tile.labels.iter().chain(&rim).copied();
            // Without a shore, a tile has only the regions of its border.
            let mut seen = labels.clone().map(|label| groups[label.region as usize]);
            let first = seen.next();
            if !tile.has_shore && seen.all(|group| Some(group) == first) {
                memory::push(&mut found, Vec::new())?;
                continue;
            }
            let forest = self.with_spread(
                #[inline(always)]
                |isa, spread| {
                    spread.window.lay_out(isa, self.tiling.bounds(number), land.as_ref());
                    spread.window.restore(&tile.steps, labels)?;
                    meetings.forest::<N>(isa, &spread.window, groups, self.limit)
                },
            )?;
            memory::push(&mut found, forest)?;
        }
        Ok(found)
    }
}
