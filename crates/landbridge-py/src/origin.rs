//! Where a landscape came from, so that its values can be read again.

use std::path::PathBuf;
use std::sync::Arc;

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
}

impl MapValues for Origin {
    fn lend(&self, borrower: &mut dyn FnMut(&mut Raster<'_>) -> Result<()>) -> Result<()> {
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
