//! Electric current over a map, whose costs are resistances.
//!
//! [`pairs`] passes it between regions, as Circuitscape does, and [`windows`] everywhere, as Omniscape does. Both turn
//! cells into a [`circuit`], and find its voltages by [`multigrid`]. Windows that are small enough are quicker by
//! [`elimination`].

mod circuit;
mod conductor;
mod elimination;
pub(crate) mod flow;
mod lanes;
mod multigrid;
pub(crate) mod options;
mod pairs;
mod pieces;
#[cfg(test)]
mod tests;
mod windows;

use std::ops::Range;

use landbridge_support::error::{Result, invalid};

use crate::current::conductor::Conductor;
use crate::current::flow::{Flow, FlowForecast};
use crate::current::options::FlowOptions;
use crate::current::windows::Windows;
use crate::regions::Regions;

impl Regions {
    /// Passes one ampere between each connected pair of regions in turn, or else moves a window over the map, and
    /// sums the currents. Resistances are right to 1e-6, and currents to 1e-5 of the cell's current plus the mean.
    ///
    /// ```
    /// use landbridge::{FlowOptions, LabelOptions, Regions};
    ///
    /// let regions = Regions::label("#..#".parse()?, &LabelOptions::new())?;
    /// let flow = regions.flow(&FlowOptions::new().costs(|_, _| 2.0))?;
    /// assert!((flow.pairs[0].resistance - 6.0).abs() < 1e-6);
    /// assert!((flow.currents[1] - 1.0).abs() < 1e-5);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn flow(&self, options: &FlowOptions) -> Result<Flow> {
        let conductor = Conductor::new(self, options)?;
        match &options.window {
            Some(window) => Windows::new(&conductor, window)?.flow(),
            None => pairs::flow(&conductor),
        }
    }

    /// What [`flow`](Self::flow) would take. This only looks at each cell, and finds the same faults in the options.
    pub fn flow_forecast(&self, options: &FlowOptions) -> Result<FlowForecast> {
        let conductor = Conductor::new(self, options)?;
        match &options.window {
            Some(window) => Windows::new(&conductor, window)?.forecast(),
            None => pairs::forecast(&conductor),
        }
    }

    /// The sum for each cell over only those windows whose centres are in these rows and columns, for a map that is
    /// shared among machines. It is not normalised, and is 0 for a blocked cell.
    pub fn window_currents(
        &self,
        options: &FlowOptions,
        rows: Range<usize>,
        cols: Range<usize>,
    ) -> Result<Vec<f64>> {
        let Some(window) = &options.window else { return invalid("the options have no moving window") };
        Windows::new(&Conductor::new(self, options)?, window)?.sum(rows, cols, windows::Ground::AsGiven)
    }
}
