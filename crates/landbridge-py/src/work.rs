//! Running Rust work from Python: without the GIL, stopped by Ctrl-C, with errors and warnings of Python's own.

use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::io;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use landbridge::Control;
use landbridge_app::spelling::Spelling;
use landbridge_io::error::{Error, ErrorKind, Result};
use landbridge_io::message::{Message, Warn};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

/// Taking the GIL may mean waiting for another thread, so signals are not looked for more often than this.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    /// Set only within [`run`], on the thread that Python has called, since no other can run its signal handlers.
    static NEXT_SIGNAL_CHECK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What a signal handler raised, or a warning that the program has made an error.
    static INTERRUPTION: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// A control whose work, inside [`run`], ends when a signal handler raises.
pub(crate) fn interruptible(threads: usize) -> Control {
    Control::new().threads(threads).on_progress(|_| {
        if NEXT_SIGNAL_CHECK.get().is_some_and(|due| Instant::now() >= due) {
            Python::try_attach(|py| py.check_signals().map_err(interrupt));
            NEXT_SIGNAL_CHECK.set(Some(Instant::now() + SIGNAL_INTERVAL));
        }
        if INTERRUPTION.with_borrow(Option::is_some) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })
}

fn interrupt(raised: PyErr) {
    INTERRUPTION.with_borrow_mut(|first| _ = first.get_or_insert(raised));
}

pub(crate) fn run<T: Send>(py: Python<'_>, work: impl FnOnce(Warn<'_>) -> Result<T> + Send) -> PyResult<T> {
    NEXT_SIGNAL_CHECK.set(Some(Instant::now() + SIGNAL_INTERVAL));
    // Warnings are given at once, since one may say that the work will be long.
    let warn_now = |note| _ = Python::try_attach(|py| warn(py, &note).map_err(interrupt));
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(|| work(&warn_now))));
    NEXT_SIGNAL_CHECK.set(None);
    if let Some(raised) = INTERRUPTION.take() {
        return Err(raised);
    }
    outcome
        .map_err(|_| PyRuntimeError::new_err("landbridge has met a fault of its own; please report it"))?
        .map_err(raise)
}

/// The warning points at the user's call, past the package's own functions.
fn warn(py: Python<'_>, note: &Message) -> PyResult<()> {
    let mut frame = py.import("sys")?.call_method0("_getframe")?;
    let mut level = 1;
    while !frame.is_none() {
        let module = frame.getattr("f_globals")?.call_method1("get", ("__name__",))?.to_string();
        if !module.starts_with("landbridge.") {
            break;
        }
        frame = frame.getattr("f_back")?;
        level += 1;
    }
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(Spelling::Keywords.spell(note))?, level)
}

pub(crate) fn raise(error: Error) -> PyErr {
    let message = Spelling::Keywords.spell(&error.message());
    match error.kind() {
        ErrorKind::Usage | ErrorKind::Data => PyValueError::new_err(message),
        ErrorKind::System(io::ErrorKind::OutOfMemory) => PyMemoryError::new_err(message),
        ErrorKind::System(kind) => io::Error::new(kind, message).into(),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(message),
    }
}
