//! Threads, progress and cancellation.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use crate::*;
use landbridge_support::job::Job;

#[test]
fn one_thread_means_the_callers_own() {
    let control = Control::new().threads(1);
    let threads = Job::new(&control, "testing", 0).map(0..100, |_| Ok::<_, Error>(thread::current().id()));
    assert_eq!(threads, Ok(vec![thread::current().id(); 100]));
    assert_eq!([1, 3].map(|threads| Control::new().threads(threads).threads_for(100)), [1, 3]);
}

#[test]
fn two_threads_work_at_once() {
    let (control, (sender, receiver)) = (Control::new().threads(2), mpsc::channel());
    let receiver = Mutex::new(receiver);
    // The first task can end well only if the second runs while it waits.
    let met = Job::new(&control, "testing", 0).map(0..2, |task| match task {
        0 => receiver.lock().unwrap().recv_timeout(Duration::from_secs(60)).map_err(drop),
        _ => sender.send(()).map_err(drop),
    });
    assert_eq!(met, Ok(vec![(); 2]));
}

#[test]
fn tiny_steps_are_reported_in_batches() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let heard = reports.clone();
    let control = Control::new().on_progress(move |progress| {
        heard.lock().unwrap().push(progress.done);
        ControlFlow::Continue(())
    });
    let job = Job::new(&control, "testing", 40_000);
    (0..40_000).for_each(|step| job.tick(step).unwrap());
    assert_eq!(*reports.lock().unwrap(), [16_384, 32_768]);
}

#[test]
fn every_question_reports_progress_and_can_be_cancelled() {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    let mut control = Control::new().threads(2).on_progress(move |progress| {
        assert!(progress.done <= progress.total && !progress.stage.is_empty());
        if flag.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    control.forced_strip_rows = Some(1);
    let regions =
        Regions::label("#..# .x.. #..#".parse().unwrap(), &LabelOptions::new().control(control)).unwrap();
    stop.store(true, Relaxed);
    let cancelled = Some(Error::Cancelled);
    assert_eq!(regions.sizes().err(), cancelled);
    assert_eq!(regions.table().err(), cancelled);
    assert_eq!(regions.fill_labels(0, &mut [0; 12]).err(), cancelled);
    stop.store(false, Relaxed);
    assert_eq!(regions.sizes().unwrap(), [1; 4]);
    stop.store(true, Relaxed);
    assert_eq!(regions.fill_breach(0, &mut [0u32; 12]).err(), cancelled);
    assert_eq!(regions.plan(3).err(), cancelled);
    for route in [Route::Path, Route::Straight, Route::Euclidean, Route::Cost] {
        assert_eq!(regions.network(&BridgeOptions::new().route(route).costs(|_, _| 1.0)).err(), cancelled);
    }
}
