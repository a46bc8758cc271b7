//! What may be asked of `prioritize`.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use landbridge_support::error::{Result, invalid};

type QualityAt = dyn Fn(usize, usize) -> f64 + Send + Sync;

/// What [`Regions::prioritize`](crate::Regions::prioritize) may do and spend, and how long it searches.
#[derive(Clone)]
pub struct PriorityOptions {
    pub(super) protects: bool,
    prices: Option<Vec<f64>>,
    pub(super) budget: Option<f64>,
    quality: Option<Arc<QualityAt>>,
    pub(super) effort: u32,
    /// Lets tests take the ways of large problems on small maps.
    pub(crate) limits: Limits,
}

/// The sizes past which a problem is taken in parts, or cut down.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Links are found for at least so many pieces at a time.
    pub(crate) batch_pieces: usize,
    /// The search gets about so many links between candidates, the shortest.
    pub(crate) search_links: f64,
    /// A coarse model of the graph keeps so much land, and a fine one four times as much.
    pub(crate) model_land: usize,
}

impl Default for PriorityOptions {
    fn default() -> Self {
        let limits = Limits { batch_pieces: 4096, search_links: 1e6, model_land: 128 };
        Self { protects: false, prices: None, budget: None, quality: None, effort: 1, limits }
    }
}

impl PriorityOptions {
    /// Candidates are planted and cost 1 each, a cell is worth its area, and there is no budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Candidates are land that is lost unless it is chosen, in place of ground that becomes land if it is. Lost land
    /// is gap, so [costs](crate::BridgeOptions::costs) must price it.
    pub fn protect(mut self, protects: bool) -> Self {
        self.protects = protects;
        self
    }

    /// The price of each candidate, which is 0 or more. Candidate `n` is at index `n - 1`.
    pub fn prices(mut self, prices: Vec<f64>) -> Self {
        self.prices = Some(prices);
        self
    }

    /// The most that the chosen candidates may cost; a sum that is over it only by rounding is within it. Without
    /// a budget every candidate is scored, and none is chosen.
    pub fn budget(mut self, budget: f64) -> Self {
        self.budget = Some(budget);
        self
    }

    /// A cell, by `(row, col)`, is worth its area times this, which is 0 or more. Planted cells are asked about too.
    pub fn quality(mut self, quality_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static) -> Self {
        self.quality = Some(Arc::new(quality_at));
        self
    }

    /// Searches up to `effort` times as long, which is 1 or more.
    pub fn effort(mut self, effort: u32) -> Self {
        self.effort = effort;
        self
    }

    /// Refuses wrong options, and gives the prices of so many candidates.
    pub(super) fn checked_prices(&self, count: usize) -> Result<Vec<f64>> {
        let prices = self.prices.clone().unwrap_or_else(|| vec![1.0; count]);
        if self.effort == 0 {
            invalid("the effort must be 1 or more")
        } else if prices.len() != count {
            invalid(format!("there are {} prices for {count} candidates", prices.len()))
        } else if let Some(amount) = prices.iter().chain(&self.budget).find(|amount| !is_amount(**amount)) {
            invalid(format!("a price or a budget must be a number from 0 to 1e100, and {amount} is not"))
        } else {
            Ok(prices)
        }
    }

    /// The sum of the quality of some cells of a row.
    pub(super) fn quality_of(&self, row: usize, cols: Range<usize>) -> Result<f64> {
        let Some(quality_at) = &self.quality else { return Ok(cols.len() as f64) };
        let checked = cols.map(|col| match quality_at(row, col) {
            quality if is_amount(quality) => Ok(quality),
            quality => invalid(format!(
                "the cell at row {row}, column {col} has the quality {quality}: it must be 0 or more"
            )),
        });
        checked.sum()
    }
}

fn is_amount(number: f64) -> bool {
    (0.0..=1e100).contains(&number)
}

impl fmt::Debug for PriorityOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PriorityOptions")
            .field("protects", &self.protects)
            .field("budget", &self.budget)
            .field("effort", &self.effort)
            .finish_non_exhaustive()
    }
}
