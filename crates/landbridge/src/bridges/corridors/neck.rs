//! The fewest cells of a corridor whose blocking parts its two regions.
//!
//! By Menger's theorem they are as many as the most chains between the regions that share no cell. Those are
//! found as a greatest flow. Each cell has an *entry* and an *exit*, and each entry is fed by one thing: the
//! first region, a neighbour's exit, or, while no chain uses the cell, its own exit.
//!
//! A new chain that takes an entry frees the exit that fed it, and that exit must then find another entry,
//! or reach the second region. So one rule both walks over unused cells and reroutes old chains. Each round
//! numbers the entries by their distance in such moves, and then adds all the chains it can that go
//! straight up those levels (Dinitz 1970). When no chain is left, the neck is the cells whose entry can
//! still be reached, and whose exit cannot.
//!
//! ```text
//!   A . . x . . B
//!   A . . n . . B      Six cells touch the regions, but every chain passes n.
//!   A . . x . . B
//! ```

use crate::grid::cell::At;
use crate::support::connectivity::STEPS;
use crate::support::error::{Result, invalid};
use crate::support::job::Job;
use crate::support::memory;

/// The feeder of an entry at which a chain begins.
const FIRST_REGION: u32 = u32::MAX;
/// The level of an entry that cannot be reached, or that this round has tried.
const NO_LEVEL: u32 = u32::MAX;

/// The neck of `cells`, both in scan order. `touches` says whether a cell touches each of the two regions.
pub(super) fn neck(
    cells: &[At],
    steps: usize,
    touches: impl Fn(At) -> [bool; 2],
    job: &Job<'_>,
) -> Result<Vec<At>> {
    let mut flow = Flow::new(cells, steps, touches)?;
    while flow.number_levels() {
        job.advance(0)?;
        flow.add_chains()?;
    }
    let mut is_exit_reached = memory::zeroed::<bool>(cells.len())?;
    for exit in flow.reached.iter().filter_map(|&entry| flow.freed_exit(entry)) {
        is_exit_reached[exit] = true;
    }
    let in_neck = |&cell: &usize| flow.levels[cell] != NO_LEVEL && !is_exit_reached[cell];
    Ok((0..cells.len()).filter(in_neck).map(|cell| cells[cell]).collect())
}

/// Cells are named by their indices.
struct Flow {
    /// For each exit, `width` entries that it could feed: its neighbours', and its own, which also stands in for
    /// the neighbours outside the corridor.
    entries: Vec<u32>,
    width: usize,
    /// The cells that touch the first region.
    starts: Vec<u32>,
    touches_second: Vec<bool>,
    feeders: Vec<u32>,
    levels: Vec<u32>,
    /// The entries that have levels, lowest first.
    reached: Vec<u32>,
}

impl Flow {
    fn new(cells: &[At], steps: usize, touches: impl Fn(At) -> [bool; 2]) -> Result<Self> {
        let Ok(count) = u32::try_from(cells.len()) else {
            return invalid(format!("a corridor may have at most {} cells", u32::MAX));
        };
        let mut flow = Self {
            entries: memory::with_capacity(cells.len() * (steps + 1))?,
            width: steps + 1,
            starts: Vec::new(),
            touches_second: memory::with_capacity(cells.len())?,
            feeders: memory::collect(0..count)?,
            levels: memory::zeroed(cells.len())?,
            reached: memory::with_capacity(cells.len())?,
        };
        // The neighbours in one direction are in scan order too, so a cursor for each finds them all.
        let place = |at: At, (down, across): (i32, i32)| (at.row as i32 + down, at.col as i32 + across);
        let mut cursors = [0; 8];
        for (cell, &at) in (0..).zip(cells) {
            let mut is_surrounded = true;
            for (cursor, &step) in cursors.iter_mut().zip(&STEPS[..steps]) {
                let wanted = place(at, step);
                *cursor +=
                    cells[*cursor..].iter().take_while(|&&other| place(other, (0, 0)) < wanted).count();
                let is_found = cells.get(*cursor).is_some_and(|&other| place(other, (0, 0)) == wanted);
                flow.entries.push(if is_found { *cursor as u32 } else { cell });
                is_surrounded &= is_found;
            }
            flow.entries.push(cell);
            let [first, second] = if is_surrounded { [false; 2] } else { touches(at) };
            flow.touches_second.push(second);
            if first {
                memory::push(&mut flow.starts, cell)?;
            }
        }
        Ok(flow)
    }

    /// The exit that is freed by taking an entry.
    #[inline(always)]
    fn freed_exit(&self, entry: u32) -> Option<usize> {
        let feeder = self.feeders[entry as usize];
        (feeder != FIRST_REGION).then_some(feeder as usize)
    }

    /// A breadth-first search from the first region. Says whether it reaches the second.
    fn number_levels(&mut self) -> bool {
        self.levels.fill(NO_LEVEL);
        self.reached.clear();
        self.reached.extend(&self.starts);
        self.starts.iter().for_each(|&entry| self.levels[entry as usize] = 0);
        let mut reaches_second = false;
        let mut index = 0;
        while let Some(&entry) = self.reached.get(index) {
            index += 1;
            let Some(exit) = self.freed_exit(entry) else { continue };
            reaches_second |= self.touches_second[exit];
            for &next in &self.entries[exit * self.width..][..self.width] {
                if self.levels[next as usize] == NO_LEVEL {
                    self.levels[next as usize] = self.levels[entry as usize] + 1;
                    self.reached.push(next);
                }
            }
        }
        reaches_second
    }

    /// A depth-first search from each start. An entry is tried once: it is then in a chain, or leads nowhere.
    fn add_chains(&mut self) -> Result<()> {
        let mut path = Vec::new();
        for index in 0..self.starts.len() {
            path.push(self.starts[index]);
            while let Some(&entry) = path.last() {
                let Some(exit) = self.freed_exit(entry) else {
                    path.pop();
                    continue;
                };
                if self.touches_second[exit] {
                    let mut feeder = FIRST_REGION;
                    for entry in path.drain(..) {
                        feeder = std::mem::replace(&mut self.feeders[entry as usize], feeder);
                    }
                    break;
                }
                let entries = &self.entries[exit * self.width..][..self.width];
                match entries.iter().find(|&&next| self.levels[next as usize] as usize == path.len()) {
                    Some(&next) => {
                        self.levels[next as usize] = NO_LEVEL;
                        memory::push(&mut path, next)?;
                    }
                    None => drop(path.pop()),
                }
            }
        }
        Ok(())
    }
}
