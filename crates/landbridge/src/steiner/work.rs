//! Counting work. Searches stop after so many steps, never seconds, so every machine gives the same answer.

use landbridge_support::error::Result;
use landbridge_support::job::Job;

/// The steps that one task has taken, each about one look at a neighbour. They are its progress too.
pub(super) struct Work<'a> {
    job: &'a Job<'a>,
    steps: u64,
    reported: u64,
    is_progress: bool,
}

impl<'a> Work<'a> {
    pub(super) fn new(job: &'a Job<'a>) -> Self {
        Self { job, steps: 0, reported: 0, is_progress: true }
    }

    /// The work of a task beside the one whose steps the job counts.
    pub(super) fn unreported(job: &'a Job<'a>) -> Self {
        Self { is_progress: false, ..Self::new(job) }
    }

    /// Counts `steps` more, and fails once the job is cancelled.
    #[inline(always)]
    pub(super) fn add(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps - self.reported < 1 << 17 { Ok(()) } else { self.report() }
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    /// Tells the job of the steps since the last report.
    #[cold]
    pub(super) fn report(&mut self) -> Result<()> {
        let steps = self.steps - std::mem::replace(&mut self.reported, self.steps);
        self.job.advance(if self.is_progress { steps as usize } else { 0 })
    }
}

/// [`Job::map`], but on this thread alone if the tasks have too few nodes in all to pay for another.
pub(super) fn map<T, R: Send>(
    job: &Job,
    node_count: usize,
    tasks: impl ExactSizeIterator<Item = T> + Send,
    run: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if node_count < 4000 { tasks.map(run).collect() } else { job.map(tasks, run) }
}

/// Runs two different tasks side by side.
pub(super) fn both<A: Send, B: Send>(
    job: &Job,
    node_count: usize,
    first: impl FnOnce() -> Result<A> + Send,
    second: impl FnOnce() -> Result<B> + Send,
) -> Result<(A, B)> {
    let (mut a, mut b) = (None, None);
    let tasks: [Box<dyn FnOnce() -> Result<()> + Send>; 2] = [
        Box::new(|| first().map(|result| a = Some(result))),
        Box::new(|| second().map(|result| b = Some(result))),
    ];
    map(job, node_count, tasks.into_iter(), |task| task())?;
    Ok(a.zip(b).expect("neither task failed"))
}
