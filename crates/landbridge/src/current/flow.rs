//! What the question of current gives.

/// The current over a map.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Flow {
    /// The current of each cell, in scan order, summed over all pairs or all windows. It is NaN for a blocked cell.
    /// Between regions, a region's cells have the region's.
    pub currents: Vec<f32>,
    /// The pairs of regions between which current can pass, in order. A moving window has none.
    pub pairs: Vec<Pair>,
    /// The group of region `n` is at index `n - 1`. Groups are numbered from 1 in the order of their first regions.
    /// It is empty for a moving window.
    pub groups: Vec<u32>,
    /// The current through each region, summed over all pairs, and indexed like the groups.
    pub region_currents: Vec<f64>,
}

/// Two regions between which current can pass.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// The region of the lower number.
    pub from: u32,
    /// The region of the higher number.
    pub to: u32,
    /// The volts that drive one ampere between them. Its unit is that of the costs.
    pub resistance: f64,
}

/// What a question of current will take, roughly.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FlowForecast {
    /// The time on one core of a recent processor.
    pub seconds: f64,
    /// The memory at its peak.
    pub bytes: f64,
    /// The stride of the moving window, if there is one.
    pub stride: Option<usize>,
}
