//! Windows does not let a file be replaced while a program such as QGIS has it open.

use std::path::Path;

use landbridge_io::error::Result;

/// Refuses an existing file that could not be replaced now. Finding that out by renaming would leave the
/// temporary file behind, and perhaps some outputs new and others old.
#[cfg(windows)]
pub(super) fn check(path: &Path) -> Result<()> {
    use std::io::ErrorKind::{NotFound, ResourceBusy};
    use std::os::windows::fs::OpenOptionsExt;

    use landbridge_io::error::{Error, ErrorKind};

    const WRITE_AND_DELETE: u32 = 0x4001_0000;
    const SHARING_VIOLATION: i32 = 32;
    match std::fs::OpenOptions::new().access_mode(WRITE_AND_DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Err(Error::new(
            ErrorKind::System(ResourceBusy),
            "another program has it open: close it there (in QGIS, remove its layers), or choose another name",
        )),
        Err(error) if error.kind() != NotFound => Err(error.into()),
        _ => Ok(()),
    }
}

/// Elsewhere, a program that has the file open keeps the old one.
#[cfg(not(windows))]
pub(super) fn check(_: &Path) -> Result<()> {
    Ok(())
}
