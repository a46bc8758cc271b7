//! Finding the cells of a bridge again, from its two ends and its length.
//!
//! No chain between two regions is shorter than their bridge, so the best chain between its ends is one of
//! its length. The search for it drops every cell from which even the cheapest steps, in a straight line,
//! would arrive too late.

use crate::bridges::flood::search::Search;
use crate::bridges::flood::terrain::Terrain;
use crate::bridges::line::LineCells;
use crate::grid::cell::At;
use crate::support::control::Control;
use crate::support::error::{Result, invalid};
use crate::support::job::Job;
use crate::support::memory;

/// The length may have been summed in another order, and so have been rounded otherwise.
const ROUNDING: f64 = 1e-9;

impl Terrain {
    /// The gap cells of a shortest chain, of `length`, from the land cell `first` to the land cell `last`,
    /// which comes later in scan order. Of equally short chains it is one with the fewest cells.
    pub(in crate::bridges) fn trace(&self, first: At, last: At, length: f64) -> Result<Vec<At>> {
        let fewest_cells = self.fewest_steps(first, last).saturating_sub(1);
        if fewest_cells == 0 && length == 0.0 {
            return Ok(Vec::new());
        }
        if self.counts_cells() && length == f64::from(fewest_cells) {
            let line = LineCells::new(self.grid.clone(), self.connectivity, None).gap_cells(first, last)?;
            if line.len() == fewest_cells as usize {
                return Ok(line);
            }
        }

        let limit = length * (1.0 + ROUNDING);
        let mut search = Search::new(self);
        search.run(&[first], &Job::new(&Control::new(), "tracing", 0), |arrival| {
            let steps_between_gaps = self.fewest_steps(arrival.at, last).saturating_sub(1);
            arrival.length + f64::from(steps_between_gaps) * self.least_step <= limit
        })?;
        if search.length_to(last).is_none() {
            return invalid("the costs have changed since the bridge was found");
        }
        let mut cells = Vec::new();
        for at in search.chain_back(last).skip(1).take_while(|&at| at != first) {
            memory::push(&mut cells, at)?;
        }
        cells.reverse();
        Ok(cells)
    }
}
