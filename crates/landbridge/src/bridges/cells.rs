//! The cells of bridges, for callers that must survive a lack of memory.

use rustc_hash::FxHashSet;

use crate::bridges::bridge::{Bridge, BridgeCells, Bridges};
use crate::grid::cell::At;
use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// The most bridges in one task.
const BRIDGES: usize = 1 << 12;

/// [`Bridge::cells`], with an error where that would panic.
pub fn try_cells(bridge: &Bridge) -> Result<Vec<(usize, usize)>> {
    let mut cells = memory::collect(bridge.cells_from_first_end()?.into_iter().map(At::pair))?;
    if bridge.start() > bridge.end() {
        cells.reverse();
    }
    Ok(cells)
}

/// Does at once, in parallel and with progress, the searches that asking for each bridge's cells would do in turn.
pub fn trace_all(bridges: &Bridges, control: &Control) -> Result<()> {
    match bridges.cells() {
        BridgeCells::Traced(tracer) => tracer.trace_all(control),
        _ => Ok(()),
    }
}

/// Every cell that is on a bridge, once, in scan order. Memory follows their number, however many bridges
/// share them.
pub fn cells_of_bridges(bridges: &Bridges, control: &Control) -> Result<Vec<(usize, usize)>> {
    trace_all(bridges, control)?;
    let job = Job::new(control, "tracing bridges", bridges.len());
    let tasks = pieces(0..bridges.len(), BRIDGES.min(bridges.len() / 16));
    let mut all = Vec::new();
    let mut distinct = 0;
    let gather = |cells: FxHashSet<At>| {
        memory::reserve(&mut all, cells.len())?;
        all.extend(cells);
        if all.len() > 4 * distinct {
            distinct = sort_distinct(&mut all);
        }
        Ok(())
    };
    job.map_in_order(tasks, |indices| cells_of_some(bridges, indices, &job), gather)?;
    sort_distinct(&mut all);
    memory::collect(all.into_iter().map(At::pair))
}

fn cells_of_some(bridges: &Bridges, indices: std::ops::Range<usize>, job: &Job<'_>) -> Result<FxHashSet<At>> {
    let mut cells = FxHashSet::default();
    let mut is_new = |at: At| {
        cells.try_reserve(1).map_err(|_| memory::out_of_memory::<At>(cells.len()))?;
        Result::<bool>::Ok(cells.insert(at))
    };
    if let BridgeCells::Flooded(courses) = bridges.cells() {
        for mut half in indices.clone().flat_map(|index| courses.halves(index)) {
            // The rest of a way that has been seen has been seen too.
            while let Some(at) = half.next()
                && is_new(at)?
            {}
        }
        job.advance(indices.len())?;
    } else {
        for index in indices {
            bridges.cells_of(index)?.into_iter().try_for_each(|at| is_new(at).map(drop))?;
            job.advance(1)?;
        }
    }
    Ok(cells)
}

/// Gives their number.
fn sort_distinct(cells: &mut Vec<At>) -> usize {
    cells.sort_unstable_by_key(|at| u64::from(at.row) << 32 | u64::from(at.col));
    cells.dedup();
    cells.len()
}
