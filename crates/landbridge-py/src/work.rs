//! Running Rust work from Python: without the GIL, stopped by Ctrl-C, with errors and warnings of Python's own.

use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::io;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use landbridge::Control;
use landbridge_io::error::{Error, ErrorKind, Result};
use landbridge_io::message::Warn;
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

use crate::spelling::spelt;

/// Taking the GIL may mean waiting for another thread, so signals are not looked for more often than this.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    /// Set only within [`run`], on the thread that Python has called, since no other can run its signal handlers.
    static NEXT_SIGNAL_CHECK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What a signal handler raised.
    static INTERRUPTION: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// A control whose work, inside [`run`], ends when a signal handler raises.
pub(crate) fn interruptible(threads: usize) -> Control {
    Control::new().threads(threads).on_progress(|_| {
        if NEXT_SIGNAL_CHECK.get().is_some_and(|due| Instant::now() >= due) {
            let raised = Python::try_attach(|py| py.check_signals().err()).flatten();
            NEXT_SIGNAL_CHECK.set(Some(Instant::now() + SIGNAL_INTERVAL));
            if raised.is_some() {
                INTERRUPTION.set(raised);
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    })
}

pub(crate) fn run<T: Send>(py: Python<'_>, work: impl FnOnce(Warn<'_>) -> Result<T> + Send) -> PyResult<T> {
    NEXT_SIGNAL_CHECK.set(Some(Instant::now() + SIGNAL_INTERVAL));
    let (outcome, notes) = py.detach(|| {
        let notes = RefCell::new(Vec::new());
        (catch_unwind(AssertUnwindSafe(|| work(&|note| notes.borrow_mut().push(note)))), notes.into_inner())
    });
    NEXT_SIGNAL_CHECK.set(None);
    if let Some(raised) = INTERRUPTION.take() {
        return Err(raised);
    }
    for note in notes {
        // The level is that of the user's call: one Python function lies between.
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(spelt(&note))?, 2)?;
    }
    outcome
        .map_err(|_| PyRuntimeError::new_err("landbridge has met a fault of its own; please report it"))?
        .map_err(raise)
}

pub(crate) fn raise(error: Error) -> PyErr {
    let message = spelt(&error.message());
    match error.kind() {
        ErrorKind::Usage | ErrorKind::Data => PyValueError::new_err(message),
        ErrorKind::System(io::ErrorKind::OutOfMemory) => PyMemoryError::new_err(message),
        ErrorKind::System(kind) => io::Error::new(kind, message).into(),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(message),
    }
}
