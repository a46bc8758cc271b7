//! A map's values, whatever they are stored in, read one window at a time.

mod average;
mod block;
mod crop;
mod edit;
pub mod format;
pub mod nodata;
pub mod number;
pub mod resample;
pub mod sample;
pub mod scaling;
pub mod source;
pub(crate) mod stream;
pub mod style;
#[cfg(test)]
mod tests;
pub mod value_set;
pub mod values;
pub mod window;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use landbridge::{Control, Grid};
use landbridge_support::job::{Job, pieces};

use crate::error::{Error, Result, bail};
use crate::geo::Georeference;
use crate::message::{Remedy, message};
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::scaling::{Scaling, Stored};
use crate::raster::source::{Held, Source, Stacking};
use crate::raster::style::TextStyle;
use crate::raster::value_set::Alphabet;
use crate::raster::values::{Block, SampleType};
use crate::raster::window::Window;

/// A map's values, and what its file says about them. A clone reads from the same source.
#[derive(Clone)]
pub struct Raster<'a> {
    pub name: String,
    pub format: Format,
    pub rows: usize,
    pub cols: usize,
    pub sample_type: SampleType,
    pub alphabet: Alphabet,
    pub nodata: Option<Number>,
    pub band_count: usize,
    /// The bands that must agree, of which the first is used.
    pub bands: Range<usize>,
    /// Its place on the ground.
    pub georeference: Georeference,
    /// Every file that it is read from, with side files and tiles.
    pub files: Vec<PathBuf>,
    /// The red, green and blue of each value from 0. It is empty unless the file has one.
    pub palette: Vec<[u8; 3]>,
    /// The bits of each value, in an image that has fewer than its type.
    pub bit_depth: Option<u8>,
    /// For a text grid or a Moving AI map.
    pub text_style: Option<TextStyle>,
    /// For each band, where they have their own.
    band_nodata: Vec<Option<Number>>,
    pub(crate) stacking: Stacking,
    /// The scale and offset of each band that has them, until they are [applied](Self::scaled).
    pub band_scalings: Vec<Option<Scaling>>,
    /// How its values were stored, if they have been scaled.
    pub stored: Option<Stored>,
    /// The parts of a mosaic that its files cover.
    pub(crate) footprint: Option<Vec<Window>>,
    source: Arc<dyn Source + 'a>,
    held: Option<Arc<Block<'static>>>,
}

impl<'a> Raster<'a> {
    /// One band of numbers, with no nodata value and no place.
    pub fn new(
        format: Format,
        (rows, cols): (usize, usize),
        sample_type: SampleType,
        source: impl Source + 'a,
    ) -> Result<Self> {
        Grid::check_size(rows, cols)?;
        Ok(Self {
            name: String::new(),
            format,
            rows,
            cols,
            sample_type,
            alphabet: Alphabet::Numbers,
            nodata: None,
            band_count: 1,
            bands: 0..1,
            georeference: Georeference::default(),
            files: Vec::new(),
            palette: Vec::new(),
            bit_depth: None,
            text_style: None,
            band_nodata: Vec::new(),
            stacking: Stacking::default(),
            band_scalings: Vec::new(),
            stored: None,
            footprint: None,
            source: Arc::new(source),
            held: None,
        })
    }

    /// For formats that are read whole.
    pub fn from_block(
        format: Format,
        shape: (usize, usize),
        sample_type: SampleType,
        block: Block<'static>,
    ) -> Result<Self> {
        let block = Arc::new(block);
        Ok(Self {
            held: Some(block.clone()),
            ..Self::new(
                format,
                shape,
                sample_type,
                Held { block, whole: Window { rows: 0..shape.0, cols: 0..shape.1 } },
            )?
        })
    }

    /// Its rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// The window of all its cells.
    pub fn whole(&self) -> Window {
        Window { rows: 0..self.rows, cols: 0..self.cols }
    }

    /// For each cell of a window, whether no file covers it. `None` if files cover them all.
    pub fn uncovered_in(&self, window: &Window) -> Option<Vec<bool>> {
        let parts = self.footprint.as_ref()?.iter().map(|place| place.intersection(window));
        let mut uncovered = vec![true; window.len()];
        for part in parts.filter(|part| !part.is_empty()) {
            window.spans(&part).for_each(|cells| uncovered[cells].fill(false));
        }
        uncovered.contains(&true).then_some(uncovered)
    }

    /// Puts another source around its own.
    fn wrap<S: Source + 'a>(self, wrap: impl FnOnce(Arc<dyn Source + 'a>) -> S) -> Self {
        Self { source: Arc::new(wrap(self.source)), held: None, ..self }
    }

    /// For a source of several bands, which must agree until one is chosen.
    pub(crate) fn with_bands(self, band_count: usize) -> Self {
        Self { band_count, bands: 0..band_count, ..self }
    }

    /// Gives each band its own nodata value.
    pub(crate) fn set_band_nodata(&mut self, band_nodata: Vec<Option<Number>>) {
        self.band_nodata = band_nodata;
        self.nodata = self.nodata_of(self.bands.start);
    }

    /// The nodata value of a band, counted from 0.
    pub(crate) fn nodata_of(&self, band: usize) -> Option<Number> {
        self.band_nodata.get(band).copied().unwrap_or(self.nodata)
    }

    /// Chooses a band, counted from 1.
    pub fn choose_band(&mut self, band: usize) -> Result<()> {
        if !(1..=self.band_count).contains(&band) {
            let cause =
                format!("there is no band {band}: bands count from 1, and the map has {}", self.band_count);
            return Err(Error::usage(cause).in_file(&self.name));
        }
        self.bands = band - 1..band;
        self.nodata = self.nodata_of(band - 1);
        Ok(())
    }

    /// The rows that one thread should read at a time, and the columns of their widest window.
    pub fn window_shape(&self) -> (usize, usize) {
        self.source.window_shape(self.cols)
    }

    /// The windows in which some rows are best read. Each may have only some of the rows.
    pub fn windows_in(&self, rows: Range<usize>) -> impl Iterator<Item = Window> + use<> {
        self.source.windows(&Window { rows, cols: 0..self.cols }, self.cols).into_iter()
    }

    /// Whether it is slow unless one thread reads it from the top down.
    pub fn is_sequential(&self) -> bool {
        self.source.is_sequential()
    }

    /// `control`, with no more threads than can read at once.
    pub fn control(&self, control: &Control) -> Control {
        if self.is_sequential() { control.clone().threads(1) } else { control.clone() }
    }

    /// The values of any rectangle within it.
    pub fn read(&self, window: &Window) -> Result<Block<'_>> {
        let mut blocks = self.source.read(window, self.bands.clone())?;
        if blocks.iter().any(|block| block.values.len() != window.len()) {
            bail!("the file is damaged: it holds another number of cells than it says");
        }
        let first = blocks.swap_remove(0);
        if blocks.iter().any(|other| bands_differ(&first, other)) {
            let count = self.band_count;
            return Err(Error::data(
                message!["its {count} bands differ"].advising(Remedy::ChooseBand, "chooses one, from 1"),
            ));
        }
        Ok(first)
    }

    /// As [`read`](Self::read), for a band counted from 0, whichever is chosen.
    pub(crate) fn read_band(&self, window: &Window, band: usize) -> Result<Block<'_>> {
        Ok(self.source.read(window, band..band + 1)?.swap_remove(0))
    }

    /// Calls `visit` for every window, in parallel.
    pub fn visit(
        &self,
        control: &Control,
        visit: impl Fn(&Window, &Block<'_>) -> Result<()> + Sync,
    ) -> Result<()> {
        let control = self.control(control);
        let job = Job::new(&control, "reading", self.rows);
        let strips = job.map(pieces(0..self.rows, self.window_shape().0), |rows| {
            self.windows_in(rows.clone()).try_for_each(|window| visit(&window, &self.read(&window)?))?;
            Ok(job.advance(rows.len())?)
        });
        strips.map(drop)
    }

    /// Keeps all the values in memory, for questions that look cells up. Later reads come from there.
    pub fn hold(&mut self, control: &Control) -> Result<Arc<Block<'static>>> {
        if let Some(held) = &self.held {
            return Ok(held.clone());
        }
        let place = self.whole();
        let whole = Mutex::new(Block::zeros(self.sample_type, place.len())?);
        self.visit(control, |window, block| {
            whole.lock().unwrap_or_else(PoisonError::into_inner).paste(&place, block, window)
        })?;
        let block = Arc::new(whole.into_inner().unwrap_or_else(PoisonError::into_inner));
        self.source = Arc::new(Held { block: block.clone(), whole: place });
        self.bands = 0..1;
        Ok(self.held.insert(block).clone())
    }
}

/// What lies under a mask does not count: a transparent cell may have any colour.
fn bands_differ(a: &Block<'_>, b: &Block<'_>) -> bool {
    let differs_at = |index| !a.is_missing(index) && a.values.key(index) != b.values.key(index);
    a.values.bytes() != b.values.bytes() && (0..a.values.len()).any(differs_at)
}
