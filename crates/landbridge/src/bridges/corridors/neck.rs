//! The fewest cells of a corridor whose blocking parts its two regions.
//!
//! By Menger's theorem they are as many as the most chains between the regions that share no cell. Those are
//! found as a greatest flow. Each cell has an *entry* and an *exit*, and each entry is fed by one thing: the
//! first region, a neighbour's exit, or, while no chain uses the cell, its own exit.
//!
//! A chain that takes an entry makes the exit that fed it *loose*, and that exit must then take another entry,
//! or touch the second region. So one rule both walks over unused cells and reroutes other chains. This is the method
//! of push and relabel: every entry has a *distance*, which is at most its number of such moves from the second
//! region, and a loose exit takes the entry with the least. All chains set out at once and give way to each other, so
//! none walls the rest in. Now and then one search makes the distances exact, and a wide corridor needs two or three.
//! When no loose exit leads anywhere, the neck is the cells whose exit can still reach the second region, and whose
//! entry cannot.
//!
//! ```text
//!   A . . x . . B
//!   A . . n . . B      Six cells touch the regions, but every chain passes n.
//!   A . . x . . B
//! ```

use std::collections::VecDeque;

use crate::grid::cell::At;
use crate::terrain::Terrain;
use landbridge_support::connectivity::STEPS;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::Job;
use landbridge_support::memory;

/// The feeder of an entry at which a chain begins.
const FIRST_REGION: u32 = u32::MAX;
/// The distance of an entry that leads nowhere.
const CLOSED: u32 = u32::MAX;

/// The neck of `cells`, both in scan order. `touches` says whether a cell touches each of the two regions.
pub(super) fn neck(
    cells: &[At],
    terrain: &Terrain,
    touches: impl Fn(At) -> [bool; 2],
    job: &Job<'_>,
) -> Result<Vec<At>> {
    let mut flow = Flow::new(cells, terrain, touches)?;
    while flow.measure_distances() {
        job.advance(0)?;
        flow.push_chains();
    }
    let is_open = |entry: u32| flow.distances[entry as usize] != CLOSED;
    let exit_leads_on = |cell: usize| flow.touches_second[cell] || flow.around(cell).any(is_open);
    let in_neck = |&cell: &usize| !is_open(cell as u32) && exit_leads_on(cell);
    Ok((0..cells.len()).filter(in_neck).map(|cell| cells[cell]).collect())
}

/// Cells are named by their indices.
struct Flow {
    /// For each exit, `width` entries that it could feed: its neighbours', and its own, which also stands in for
    /// the neighbours outside the corridor or behind a barrier.
    entries: Vec<u32>,
    width: usize,
    loose: VecDeque<u32>,
    touches_second: Vec<bool>,
    feeders: Vec<u32>,
    /// The entry that each exit feeds. One that is loose or feeds the second region keeps its last.
    fed: Vec<u32>,
    distances: Vec<u32>,
    /// The entries that have distances, nearest first.
    reached: Vec<u32>,
}

impl Flow {
    fn new(cells: &[At], terrain: &Terrain, touches: impl Fn(At) -> [bool; 2]) -> Result<Self> {
        let Ok(count) = u32::try_from(cells.len()) else {
            return invalid(format!("a corridor may have at most {} cells", u32::MAX));
        };
        let steps = terrain.steps();
        let mut flow = Self {
            entries: memory::with_capacity(cells.len() * (steps + 1))?,
            width: steps + 1,
            loose: VecDeque::new(),
            touches_second: memory::with_capacity(cells.len())?,
            feeders: memory::collect(0..count)?,
            fed: memory::collect(0..count)?,
            distances: memory::zeroed(cells.len())?,
            reached: memory::with_capacity(cells.len())?,
        };
        // The neighbours in one direction are in scan order too, so a cursor for each finds them all.
        let place = |at: At, (down, across): (i32, i32)| (at.row as i32 + down, at.col as i32 + across);
        let mut cursors = [0; 8];
        for (cell, &at) in (0..).zip(cells) {
            let mut is_surrounded = true;
            for (step, cursor) in cursors[..steps].iter_mut().enumerate() {
                let wanted = place(at, STEPS[step]);
                *cursor +=
                    cells[*cursor..].iter().take_while(|&&other| place(other, (0, 0)) < wanted).count();
                let is_found = cells.get(*cursor).is_some_and(|&other| place(other, (0, 0)) == wanted)
                    && terrain.allows(at, step);
                flow.entries.push(if is_found { *cursor as u32 } else { cell });
                is_surrounded &= is_found;
            }
            flow.entries.push(cell);
            let [first, second] = if is_surrounded { [false; 2] } else { touches(at) };
            flow.touches_second.push(second);
            if first {
                flow.feeders[cell as usize] = FIRST_REGION;
                flow.loose.extend((!second).then_some(cell));
            }
        }
        Ok(flow)
    }

    /// A cell and its neighbours: the entries that its exit could feed, and the exits that could feed its entry.
    #[inline(always)]
    fn around(&self, cell: usize) -> impl Iterator<Item = u32> {
        self.entries[cell * self.width..][..self.width].iter().copied()
    }

    /// A breadth-first search back from the second region. Says whether it reaches any loose exit.
    fn measure_distances(&mut self) -> bool {
        self.distances.fill(CLOSED);
        self.reached.clear();
        for exit in (0..self.fed.len()).filter(|&exit| self.touches_second[exit]) {
            if self.feeders[self.fed[exit] as usize] == exit as u32 {
                self.distances[self.fed[exit] as usize] = 0;
                self.reached.push(self.fed[exit]);
            }
        }
        let mut index = 0;
        while let Some(&entry) = self.reached.get(index) {
            index += 1;
            let distance = self.distances[entry as usize] + 1;
            for &exit in &self.entries[entry as usize * self.width..][..self.width] {
                let before = self.fed[exit as usize];
                if self.distances[before as usize] == CLOSED && self.feeders[before as usize] == exit {
                    self.distances[before as usize] = distance;
                    self.reached.push(before);
                }
            }
        }
        let mut loose = std::mem::take(&mut self.loose);
        loose
            .retain(|&exit| self.around(exit as usize).any(|entry| self.distances[entry as usize] != CLOSED));
        self.loose = loose;
        !self.loose.is_empty()
    }

    /// Each chain in turn runs on for as long as it comes nearer. They stop after about the work of a search.
    fn push_chains(&mut self) {
        let mut pushes = 0;
        while pushes < self.reached.len()
            && let Some(mut exit) = self.loose.pop_front()
        {
            let mut last_distance = CLOSED;
            while let Some((distance, freed)) = self.push(exit as usize) {
                pushes += 1;
                if self.touches_second[freed as usize] {
                    break;
                }
                if distance >= last_distance {
                    self.loose.push_back(freed);
                    break;
                }
                (exit, last_distance) = (freed, distance);
            }
        }
    }

    /// Lets a loose exit take its nearest entry, if any leads on. Gives that entry's distance and the exit that fed it.
    #[inline(always)]
    fn push(&mut self, exit: usize) -> Option<(u32, u32)> {
        let choices = || self.around(exit).map(|entry| (self.distances[entry as usize], entry));
        let (distance, entry) = choices().min().filter(|&(distance, _)| distance != CLOSED)?;
        // Whatever takes this entry next will send the exit on to its second choice.
        let second =
            choices().filter(|&(_, other)| other != entry).fold(CLOSED, |least, (own, _)| least.min(own));
        self.distances[entry as usize] = second.saturating_add(1);
        self.fed[exit] = entry;
        Some((distance, std::mem::replace(&mut self.feeders[entry as usize], exit as u32)))
    }
}
