//! What one needs to know of a raster to choose its land.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use landbridge::Control;

use crate::error::Result;
use crate::geo::crs::Crs;
use crate::geo::units::{GroundScale, Unit};
use crate::message::Warn;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::value_set::ValueSet;
use crate::raster::values::{Block, Sample, Values, each_type};
use crate::{Field, Selection};

/// More values than this are not listed.
const MOST_VALUES: usize = 1000;

/// A raster's size, place and values.
#[allow(missing_docs)]
pub struct Info {
    pub shape: (usize, usize),
    pub format: Format,
    pub type_name: String,
    pub band_count: usize,
    pub unit: Unit,
    /// Width and height, in the unit or in degrees.
    pub cell_size: Option<[f64; 2]>,
    pub is_lon_lat: bool,
    pub crs: Option<Crs>,
    pub nodata: Field,
    pub nodata_cells: u64,
    pub min: Field,
    pub max: Field,
    /// Each value with its cells, in order, unless there are too many.
    pub values: Option<Vec<(Field, u64)>>,
}

impl Info {
    /// Reads the raster once.
    pub fn new(
        raster: &Raster<'_>,
        selection: &Selection<'_>,
        cell_size: Option<[f64; 2]>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        Self::gather(raster, selection, cell_size, control, warn).map_err(|error| error.in_file(&raster.name))
    }

    fn gather(
        raster: &Raster<'_>,
        selection: &Selection<'_>,
        cell_size: Option<[f64; 2]>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let ground = GroundScale::new(&raster.georeference, raster.shape(), cell_size, warn)?;
        let nodata = selection.nodata_value(raster)?;
        let nodata_values = nodata.map(ValueSet::nodata).unwrap_or_default();
        let whole = Mutex::new(Tally::default());
        raster.visit(control, |_, block| {
            let tally = each_type!(&block.values, values => Tally::of(values, block, &nodata_values));
            whole.lock().unwrap_or_else(PoisonError::into_inner).add(tally);
            Ok(())
        })?;
        let tally = whole.into_inner().unwrap_or_else(PoisonError::into_inner);

        let field = |value: Number| raster.alphabet.symbol(value).map_or(Field::Number(value), Field::Symbol);
        let kind = Values::zeros(raster.sample_type, 0)?;
        let mut values: Vec<_> =
            tally.cells.iter().map(|(&key, &cells)| (kind.number_of_key(key), cells)).collect();
        values.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let is_symbols = raster.alphabet.symbol(Number::Int(0)).is_some();
        Ok(Self {
            shape: raster.shape(),
            format: raster.format,
            type_name: if is_symbols { "symbol".into() } else { raster.sample_type.name() },
            band_count: raster.band_count,
            unit: ground.unit,
            cell_size: ground.cell_size,
            is_lon_lat: ground.is_lon_lat,
            crs: raster.georeference.crs.clone(),
            nodata: nodata.map_or(Field::Empty, field),
            nodata_cells: tally.nodata_cells,
            min: tally.range.map_or(Field::Empty, |(min, _)| field(min)),
            max: tally.range.map_or(Field::Empty, |(_, max)| field(max)),
            values: (values.len() <= MOST_VALUES)
                .then(|| values.into_iter().map(|(value, cells)| (field(value), cells)).collect()),
        })
    }
}

#[derive(Default)]
struct Tally {
    /// By [`Sample::key`]. Counting stops once there are too many.
    cells: HashMap<u64, u64>,
    nodata_cells: u64,
    range: Option<(Number, Number)>,
}

impl Tally {
    fn of<T: Sample>(values: &[T], block: &Block<'_>, nodata: &ValueSet) -> Self {
        let (mut tally, mut range, mut start) = (Self::default(), None, 0);
        let nodata = nodata.ranges::<T>().next();
        // Bytes are counted in an array, which is much quicker on noisy maps.
        let mut byte_cells = [0; 256];
        for run in values.chunk_by(|a, b| a == b) {
            let (value, cells) = (run[0], start..start + run.len());
            start = cells.end;
            let is_nodata = value.is_nan() || nodata.is_some_and(|(low, high)| low <= value && value <= high);
            let masked = block
                .missing
                .as_ref()
                .map_or(0, |missing| missing[cells].iter().filter(|&&is_missing| is_missing).count());
            let valid = if is_nodata { 0 } else { run.len() - masked };
            tally.nodata_cells += (run.len() - valid) as u64;
            if valid > 0 {
                range = Some(widened(range, value, value));
                match byte_cells.get_mut(value.key() as usize) {
                    Some(cells) => *cells += valid as u64,
                    None => tally.count(value.key(), valid as u64),
                }
            }
        }
        (0..)
            .zip(byte_cells)
            .filter(|&(_, cells)| cells > 0)
            .for_each(|(key, cells)| tally.count(key, cells));
        tally.range =
            range.map(|(min, max)| (T::from_key(min.key()).number(), T::from_key(max.key()).number()));
        tally
    }

    fn count(&mut self, key: u64, cells: u64) {
        if self.cells.len() <= MOST_VALUES {
            *self.cells.entry(key).or_default() += cells;
        }
    }

    fn add(&mut self, other: Self) {
        other.cells.into_iter().for_each(|(key, cells)| self.count(key, cells));
        self.nodata_cells += other.nodata_cells;
        self.range = other.range.map(|(min, max)| widened(self.range, min, max)).or(self.range);
    }
}

fn widened<T: PartialOrd + Copy>(range: Option<(T, T)>, low: T, high: T) -> (T, T) {
    range.map_or((low, high), |(min, max)| {
        (if low < min { low } else { min }, if high > max { high } else { max })
    })
}
