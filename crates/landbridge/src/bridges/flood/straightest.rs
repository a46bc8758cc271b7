//! Of the equally short chains between the ends of a `Path` bridge, the one nearest to the straight line.
//!
//! A cell's *drift* is its distance from that line, and the chain with the least sum of drifts is taken. Mostly
//! the line itself is clear, and nothing need be searched. Otherwise one search counts the steps from the start to
//! each cell. The shortest chains are the ways back from the end on which that count falls by one at every
//! step, and Dijkstra's algorithm finds the one among them that drifts least.
//!
//! ```text
//! . . . . . . .      With connectivity 8, any chain that gains a column at each step is shortest.
//! . . . c . . .
//! # c c x c c #
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use landbridge_support::connectivity::Connectivity;
use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;
use rustc_hash::FxHashMap;

use crate::bridges::flood::search::Search;
use crate::bridges::line::LineCells;
use crate::bridges::span::Span;
use crate::grid::cell::{At, Cell};
use crate::terrain::Terrain;

/// The first search of a bridge keeps within so many cells of its line.
const FIRST_BAND: f64 = 32.0;

/// The cells of a bridge's line, from its first end in scan order, if they are a chain of the bridge's length.
pub(in crate::bridges) fn clear_line(terrain: &Terrain, span: &Span) -> Result<Option<Vec<At>>> {
    let [first, last] = span.ends();
    let cells = LineCells::new(terrain.grid.clone(), terrain.moves, None).course([first, last])?;
    let mut steps = [first].into_iter().chain(cells.iter().copied()).zip(cells.iter().copied().chain([last]));
    // No chain has fewer cells than the line, so one that has enough gap cells has no others.
    let is_clear =
        cells.len() == span.length as usize && steps.all(|step| terrain.allows_between(step.into()));
    Ok(is_clear.then_some(cells))
}

/// The cells of a bridge, from its first end in scan order.
///
/// The shortest chains of a long bridge may cover much of the map. So they are looked for in a band along the
/// line, which is widened until it holds one.
pub(in crate::bridges) fn course(terrain: &Terrain, span: &Span) -> Result<Vec<At>> {
    if let Some(cells) = clear_line(terrain, span)? {
        return Ok(cells);
    }
    let [end, start] = span.ends();
    let span = Span { start, end, ..*span };
    let (step_count, drift) = (span.length as u64 + 1, drift(&span));
    let unwatched = Control::new();
    let job = Job::new(&unwatched, "tracing bridges", 0);
    let mut search = Search::new(terrain);
    let mut band = FIRST_BAND;
    while search.length_to(end).is_none() {
        search.run(&[start], &job, |arrival| {
            u64::from(arrival.steps) + fewest_steps(terrain, arrival.at, end) <= step_count
                && drift(arrival.at) <= band
        })?;
        band *= 4.0;
    }
    end.walk(&steps_back(terrain, &search, &span)?)
}

/// The steps from a bridge's end to each of its gap cells in turn. `search` must have reached that end, from
/// sources among which the start is nearest to it.
pub(super) fn steps_back(terrain: &Terrain, search: &Search<'_>, span: &Span) -> Result<Vec<u8>> {
    let drift = drift(span);
    // Every way into a cell adds the same drift, so the first to arrive is the best.
    let mut steps_into = FxHashMap::default();
    let mut queue = BinaryHeap::from([Reverse((0, span.length as u64 + 1, span.end))]);
    while let Some(Reverse((sum_bits, count, at))) = queue.pop()
        && at != span.start
    {
        for step in (0..terrain.steps()).filter(|&step| terrain.allows(at, step)) {
            let next = at.step(step);
            let leads_back = fewest_steps(terrain, next, span.start) < count
                && (next == span.start || terrain.grid.at(next) == Some(Cell::Gap))
                && !steps_into.contains_key(&next)
                && search.length_to(next) == Some((count - 1) as f64);
            if leads_back {
                memory::reserve_entry(&mut steps_into)?;
                steps_into.insert(next, step as u8);
                // The bits of sums sort as the sums do, since none is negative.
                queue.push(Reverse(((f64::from_bits(sum_bits) + drift(next)).to_bits(), count - 1, next)));
            }
        }
    }
    let mut at = span.start;
    let from_start = std::iter::from_fn(|| {
        let step = *steps_into.get(&at)?;
        at = at.step(usize::from(step ^ 1));
        Some(step)
    });
    let mut steps = memory::gather(from_start.skip(1))?;
    steps.reverse();
    Ok(steps)
}

/// A function for the distance, in cells, from a cell to the line through a bridge's ends.
fn drift(span: &Span) -> impl Fn(At) -> f64 + use<> {
    let start = span.start;
    let offset =
        move |at: At| [f64::from(at.row) - f64::from(start.row), f64::from(at.col) - f64::from(start.col)];
    let [rows, cols] = offset(span.end);
    let length = (rows * rows + cols * cols).sqrt();
    move |at| {
        let [down, across] = offset(at);
        (down * cols - across * rows).abs() / length
    }
}

/// The steps between two cells if nothing is in the way.
fn fewest_steps(terrain: &Terrain, a: At, b: At) -> u64 {
    let [rows, cols] = [a.row.abs_diff(b.row), a.col.abs_diff(b.col)].map(u64::from);
    if terrain.moves == Connectivity::Four { rows + cols } else { rows.max(cols) }
}
