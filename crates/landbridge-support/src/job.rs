//! Running one stage of a long call: in pieces, in parallel, and until it is cancelled.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::control::{Control, Progress};
use crate::error::{Error, Result};

/// Work that cannot take one core so many seconds is not worth a closer forecast.
pub const SHORT_SECONDS: f64 = 40.0;

/// Cuts `whole` into pieces of `size`, or of 1 if that is 0; the last may be shorter.
pub fn pieces(whole: Range<usize>, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
    let size = size.max(1);
    whole.clone().step_by(size).map(move |start| start..whole.end.min(start.saturating_add(size)))
}

/// One stage of a long call.
pub struct Job<'a> {
    control: &'a Control,
    stage: &'static str,
    total: u64,
    done: AtomicU64,
    cancelled: AtomicBool,
}

impl<'a> Job<'a> {
    /// A stage with `total` units of work.
    pub fn new(control: &'a Control, stage: &'static str, total: usize) -> Self {
        Self {
            control,
            stage,
            total: total as u64,
            done: AtomicU64::new(0),
            cancelled: AtomicBool::new(false),
        }
    }

    /// Reports `work` more units, and fails once the job is cancelled.
    pub fn advance(&self, work: usize) -> Result<()> {
        let Some(hook) = &self.control.hook else { return Ok(()) };
        let done = (self.done.fetch_add(work as u64, Relaxed) + work as u64).min(self.total);
        if self.cancelled.load(Relaxed)
            || hook(Progress { stage: self.stage, done, total: self.total }).is_break()
        {
            self.cancelled.store(true, Relaxed);
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// For loops of tiny steps: reports once in many values of `step`.
    #[inline]
    pub fn tick(&self, step: usize) -> Result<()> {
        const BATCH: usize = 1 << 14;
        if (step + 1).is_multiple_of(BATCH) { self.advance(BATCH) } else { Ok(()) }
    }

    /// Runs the tasks in parallel and gives their results in order, or the error of the first that failed.
    ///
    /// Threads live only for the call. A pool would not survive `fork`, which Python programs rely on.
    pub fn map<T, R: Send, E: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        self.map_with(tasks, || (), |(), task| work(task))
    }

    /// [`map`](Self::map), where each thread makes some scratch memory once and lends it to each of its tasks.
    pub fn map_with<S, T, R: Send, E: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        new_scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let threads = self.control.threads_for(tasks.len());
        if threads == 1 {
            let mut scratch = new_scratch();
            return tasks.map(|task| work(&mut scratch, task)).collect();
        }
        let queue = Mutex::new(tasks.enumerate());
        let failed = AtomicBool::new(false);
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            let mut scratch = new_scratch();
            let mut results = Vec::new();
            while !failed.load(Relaxed)
                && let Some((index, task)) = next()
            {
                let result = work(&mut scratch, task);
                failed.fetch_or(result.is_err(), Relaxed);
                results.push((index, result));
            }
            results
        };
        let mut results = thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            let helpers: Vec<_> =
                (1..threads).map_while(|_| thread::Builder::new().spawn_scoped(scope, drain).ok()).collect();
            let mut results = drain();
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// As [`map`](Self::map), but hands each result to `gather` as soon as all before it have been handed over,
    /// so that only a few are held at a time.
    pub fn map_in_order<T, R: Send, E: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T) -> Result<R, E> + Sync,
        gather: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let gathering = Mutex::new((0, BTreeMap::new(), gather));
        self.map(tasks.enumerate(), |(index, task)| {
            let result = work(task)?;
            let (next, waiting, gather) = &mut *gathering.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(next) {
                gather(result)?;
                *next += 1;
            }
            Ok(())
        })
        .map(drop)
    }
}
