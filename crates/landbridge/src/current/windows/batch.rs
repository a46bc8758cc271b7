//! Solving windows of one shape, by whichever method suits its size.

use std::sync::{Mutex, PoisonError};

use landbridge_support::control::Control;
use landbridge_support::error::Result;
use landbridge_support::memory;

use crate::current::circuit::{Circuit, Rules};
use crate::current::elimination::dissection::Dissection;
use crate::current::elimination::{self, Factors};
use crate::current::multigrid;
use crate::current::windows::disc::Disc;
use crate::current::windows::window::Window;

/// Elimination takes more memory and time for each cell as a disc grows. Past this many cells, multigrid is used.
const MAX_ELIMINATED_CELLS: usize = 200_000;

pub(super) struct Batches {
    pub(super) disc: Disc,
    dissection: Option<Dissection>,
    /// Multigrid runs on the thread that has the window, and reports no progress of its own.
    one_thread: Control,
}

/// The memory that threads have finished with. It is too large to ask the system for with each batch.
#[derive(Default)]
pub(super) struct SpareFactors(Mutex<Vec<Factors>>);

impl Batches {
    pub(super) fn new(disc: Disc, control: &Control) -> Result<Self> {
        // Tests force bands in order to reach multigrid with small windows.
        let is_small = disc.cell_count() <= MAX_ELIMINATED_CELLS && control.forced_strip_rows.is_none();
        let dissection =
            is_small.then(|| Dissection::new(&disc.spans, disc.shape().1, disc.centre)).transpose()?;
        let mut one_thread = Control::new().threads(1);
        one_thread.forced_strip_rows = control.forced_strip_rows;
        Ok(Self { disc, dissection, one_thread })
    }

    /// The windows that are best solved together.
    pub(super) fn size(&self) -> usize {
        if self.dissection.is_some() { elimination::LANES } else { 1 }
    }

    /// The seconds for one window, and the bytes for one thread.
    pub(super) fn forecast(&self) -> (f64, f64) {
        let (cells, nodes) =
            (self.disc.cell_count() as f64, (self.disc.shape().0 * self.disc.shape().1) as f64);
        match &self.dissection {
            Some(dissection) => (cells * (6e-8 + 2e-10 * cells.sqrt()), dissection.bytes() + 350.0 * nodes),
            None => (nodes * multigrid::seconds_per_node(1), nodes * (multigrid::bytes_per_node(1) + 30.0)),
        }
    }

    /// The currents of at most [`size`](Self::size) windows.
    pub(super) fn currents(&self, windows: &[Window], spare: &SpareFactors) -> Result<Vec<Vec<f32>>> {
        let Some(dissection) = &self.dissection else {
            return windows.iter().map(|window| window.currents(&window.solve(&self.one_thread)?)).collect();
        };
        let spare = || spare.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut factors = spare().pop().unwrap_or_default();
        let problems = std::array::from_fn(|lane| &windows[lane % windows.len()])
            .map(|window| (&window.circuit, &window.feed[..]));
        let volts = factors.solve(dissection, problems)?;
        let currents = (windows.iter().enumerate())
            .map(|(lane, window)| window.currents(&memory::collect(volts.iter().map(|volts| volts.0[lane]))?))
            .collect();
        spare().push(factors);
        currents
    }

    /// Omniscape's correction for the stride, which is a factor for each node. On even ground, it turns the current of
    /// one window into that of a window on every cell of its square.
    pub(super) fn correction(&self, rules: Rules, spare: &SpareFactors) -> Result<Vec<f32>> {
        let ((rows, cols), half) = (self.disc.shape(), self.disc.half_stride);
        let pitch = Circuit::pitch_for(cols);
        let mut correction = memory::collect(std::iter::repeat_n(1.0, rows * pitch))?;
        if half == 0 {
            return Ok(correction);
        }
        let even = |quiet| {
            Window::new(&self.disc, rules, quiet, |_, _, costs, strengths| {
                costs.fill(1.0);
                strengths.fill(1.0);
            })
        };
        let mut currents = Vec::new();
        for windows in [even(half)?, even(0)?].chunks(self.size()) {
            currents.extend(self.currents(windows, spare)?);
        }
        let (one, each, square) = (&currents[0], &currents[1], (2 * half + 1).pow(2) as f64);
        let around = |index: usize, len: usize| index.saturating_sub(half)..(index + half + 1).min(len);
        for row in 0..rows {
            let mut columns = vec![0.0; pitch];
            for other in around(row, rows) {
                columns
                    .iter_mut()
                    .zip(&each[other * pitch..])
                    .for_each(|(sum, &amps)| *sum += f64::from(amps));
            }
            for col in (0..pitch).filter(|col| one[row * pitch + col] > 0.0) {
                let every: f64 = columns[around(col, pitch)].iter().sum();
                correction[row * pitch + col] = (every / square / f64::from(one[row * pitch + col])) as f32;
            }
        }
        Ok(correction)
    }
}
