//! How the process ends when it cannot go on: on Ctrl-C, and when memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The status that shells give a process ended by Ctrl-C.
pub(crate) const INTERRUPTED: u8 = 130;

static IS_WRITING: AtomicBool = AtomicBool::new(false);
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// The map's name, once the command is running.
static SUBJECT: Mutex<Option<String>> = Mutex::new(None);

pub(crate) fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// Elsewhere Ctrl-C ends the process at once. During `write` it cancels the work, so that unfinished files
/// are removed.
pub(crate) fn while_writing<T>(write: impl FnOnce() -> T) -> T {
    IS_WRITING.store(true, Relaxed);
    // Without the handler, Ctrl-C still ends the process.
    _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Relaxed) || !IS_WRITING.load(Relaxed) {
            std::process::exit(INTERRUPTED.into());
        }
    });
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: ignoring a signal runs no code. Past a limit on file size, a write now fails with an error.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    let result = write();
    IS_WRITING.store(false, Relaxed);
    result
}

/// Names the map in the message of [`Allocator`], which from now on ends the process if memory runs out.
pub(crate) fn set_subject(name: Option<&str>) {
    let name = name.map(landbridge_io::message::printable);
    if let Ok(mut subject) = SUBJECT.lock() {
        *subject = name;
    }
}

/// The system's allocator, but while the command works on a map, a refusal ends it with a message and status 1.
/// Rust would abort, and the decoders that we use allocate without asking whether they may fail.
pub struct Allocator;

fn granted(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        out_of_memory(bytes);
    }
    memory
}

/// Outside the command, the caller hears of the refusal, so that Python can raise an exception.
#[cold]
fn out_of_memory(bytes: usize) {
    if let Ok(Some(subject)) = SUBJECT.lock().as_deref() {
        let megabytes = bytes.div_ceil(1_000_000);
        _ = writeln!(
            io::stderr(),
            "error: {subject}: not enough memory: {megabytes} MB more could not be had"
        );
        std::process::exit(1)
    }
}

#[allow(unsafe_code)]
// SAFETY: every call is passed on to `System` unchanged, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(memory, layout, new_size) }, new_size)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
