//! Threads, progress and cancellation.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};
use std::thread;

use crate::simd::Isa;

/// About a millisecond of work: enough to pay for a thread, little enough to cancel promptly.
const STRIP_CELLS: usize = 1 << 20;

type Hook = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// How long calls run: on how many threads, and who hears of their progress.
#[derive(Clone, Default)]
pub struct Control {
    threads: usize,
    pub(super) hook: Option<Arc<Hook>>,
    #[doc(hidden)]
    pub isa: Isa,
    /// Lets tests put seams through small maps.
    #[doc(hidden)]
    pub forced_strip_rows: Option<usize>,
    /// Likewise for the tiles of a flood. It is a power of two.
    #[doc(hidden)]
    pub forced_tile_side: Option<usize>,
}

/// How far a long call has come. A call may pass through several stages.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, in words for people. The wording may change.
    pub stage: &'static str,
    /// The work done in this stage, at most `total`.
    pub done: u64,
    /// The most work that this stage can take.
    pub total: u64,
}

impl Control {
    /// All cores, and no hook.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most `threads` threads; 0 means one for each core. Small maps never start a thread.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Calls `hook` often, from any of the working threads. If it breaks, the call ends with
    /// [`Error::Cancelled`](crate::error::Error::Cancelled).
    pub fn on_progress(mut self, hook: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        self.hook = Some(Arc::new(hook));
        self
    }

    /// The threads worth starting for so many tasks.
    #[doc(hidden)]
    pub fn threads_for(&self, tasks: usize) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        match self.threads {
            _ if tasks < 2 => 1,
            0 => tasks.min(*CORES),
            threads => tasks.min(threads),
        }
    }

    /// The rows that make one task.
    #[doc(hidden)]
    pub fn strip_rows(&self, cols: usize) -> usize {
        self.forced_strip_rows.unwrap_or((STRIP_CELLS / cols.max(64)).max(8))
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("threads", &self.threads).finish_non_exhaustive()
    }
}
