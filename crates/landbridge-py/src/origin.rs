//! Where a landscape came from, so that its values can be read again.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use landbridge_app::landscape::MapValues;
use landbridge_io::error::{Error, Result};
use landbridge_io::raster::Raster;
use landbridge_io::read::raw::ArrayLayout;
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use send_wrapper::SendWrapper;

use crate::source::{ARRAY_NAME, Reading};
use crate::work;

/// It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Origin {
    /// A [`Reading`], or just an array of bytes.
    pub(crate) reading: Arc<Py<PyAny>>,
    /// The working folder at the time, which relative paths are taken from.
    pub(crate) folder: Option<PathBuf>,
    /// It gives coordinates to a map that has none, and so places the map's clip and burns.
    pub(crate) cell_size: Option<[f64; 2]>,
    pub(crate) threads: usize,
    /// The files that an output must not replace.
    pub(crate) inputs: Arc<[PathBuf]>,
    /// Of the files that are read again. A pickle has none, since another machine may have its own copies.
    pub(crate) stamps: Arc<[Stamp]>,
}

/// What shows that a file has been written to.
#[derive(PartialEq)]
pub(crate) struct Stamp {
    path: PathBuf,
    len: u64,
    modified: SystemTime,
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            path: path::absolute(path).ok()?,
            len: metadata.len(),
            modified: metadata.modified().ok()?,
        })
    }

    /// A file that is gone gets the error of opening it.
    fn is_outdated(&self) -> bool {
        Self::of(&self.path).is_some_and(|now| now != *self)
    }
}

impl MapValues for Origin {
    fn lend(&self, borrower: &mut dyn FnMut(&mut Raster<'_>) -> Result<()>) -> Result<()> {
        if let Some(stamp) = self.stamps.iter().find(|stamp| stamp.is_outdated()) {
            return Err(Error::data("it has changed since it was labelled").in_file(stamp.path.display()));
        }
        let lent = Python::attach(|py| -> PyResult<_> {
            if let Ok(array) = self.reading.extract::<PyReadonlyArray2<'_, u8>>(py) {
                let layout = ArrayLayout {
                    shape: (array.shape()[0], array.shape()[1]),
                    dtype: "|u1".into(),
                    fortran_order: false,
                };
                let raster = Raster::from_array(ARRAY_NAME, array.as_slice()?, &layout, None);
                return Ok(raster.and_then(|mut raster| borrower(&mut raster)));
            }
            let control = work::interruptible(self.threads);
            let reading: Reading<'_> = self.reading.extract(py)?;
            let opener = reading.opener(&self.folder.clone().unwrap_or_default(), &control)?;
            // Letting go of the GIL asks for `Send`, although the work stays on this thread.
            let mut borrower = SendWrapper::new(borrower);
            Ok(py.detach(move || {
                // Its warnings were given when it was first read.
                let (raster, edits) = opener.open(&drop)?;
                borrower(&mut edits.place(&raster, self.cell_size, &control, &drop)?.apply(raster)?)
            }))
        });
        lent.map_err(Error::data)?
    }
}
