//! The runs of cells that features hold in one row.

use std::collections::BinaryHeap;

use landbridge_support::memory::push;
use serde::{Deserialize, Serialize};

use crate::error::Result;

/// Neighbouring cells of one row that one feature holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) start: u32,
    pub(super) end: u32,
    /// Counted from 0.
    pub(super) feature: u32,
}

/// The parts of a row's runs that lie from one column up to another.
pub(super) fn between(runs: &[Run], left: u32, right: u32) -> impl Iterator<Item = Run> {
    let first = runs.partition_point(|run| run.end <= left);
    let inside = runs[first..].iter().take_while(move |run| run.start < right);
    inside.map(move |run| Run { start: run.start.max(left), end: run.end.min(right), ..*run })
}

/// What shows of overlapping runs, where the feature of greater `height` lies on top, or else the later one.
///
/// It goes from left to right, with the runs that have begun in a heap. The top one that has not ended shows until
/// it ends or another begins.
pub(super) fn uppermost<H: Ord + Copy>(mut runs: Vec<Run>, height: impl Fn(u32) -> H) -> Result<Box<[Run]>> {
    runs.sort_unstable_by_key(|run| run.start);
    let mut waiting = runs.into_iter().peekable();
    let mut begun = BinaryHeap::new();
    let mut shown: Vec<Run> = Vec::new();
    let mut col = 0;
    loop {
        while let Some(run) = waiting.next_if(|run| run.start <= col) {
            begun.push((height(run.feature), run.feature, run.end));
        }
        while begun.peek().is_some_and(|&(.., end)| end <= col) {
            begun.pop();
        }
        let next_start = waiting.peek().map(|run| run.start);
        let Some(&(_, feature, end)) = begun.peek() else {
            let Some(start) = next_start else { return Ok(shown.into()) };
            col = start;
            continue;
        };
        let end = end.min(next_start.unwrap_or(end));
        match shown.last_mut() {
            Some(last) if last.end == col && last.feature == feature => last.end = end,
            _ => push(&mut shown, Run { start: col, end, feature })?,
        }
        col = end;
    }
}
