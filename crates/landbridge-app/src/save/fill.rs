//! The map afterwards: its own values, with an answer's cells set to one value.

use std::borrow::Cow;

use landbridge::{Cell, Grid};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::message;
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::scaling::Stored;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::raster::values::{Block, SampleType};
use landbridge_io::raster::window::Window;
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::{Layer, Style};

use crate::landscape::Landscape;
use crate::options::input::one_value;
use crate::views::cells::in_row;

/// A value that a map can be filled with, and the type in which the map is then written.
#[derive(Clone, Copy)]
pub(super) struct Fill {
    /// On a map with a scale, it is the number that is stored.
    value: Number,
    sample_type: SampleType,
}

impl Fill {
    pub(super) fn new(text: &str, map: &Raster<'_>) -> Result<Self> {
        let value = one_value(text, &map.alphabet, option!(fill))?;
        let refuse = |why: &str| Err(Error::usage(message![option!(fill).set_to(text), " {why}"]));
        let (value, stored_type, nodata) = match map.stored {
            Some(stored) => (stored.number_for(value), stored.sample_type, stored.nodata),
            None => (value, map.sample_type, map.nodata),
        };
        if value.is_nan() || nodata == Some(value) {
            return refuse("is the map's nodata, so the cells would be lost");
        }
        let has_symbols = map.alphabet != Alphabet::Numbers;
        let own_type = match stored_type {
            _ if has_symbols => SampleType::Unsigned(4),
            SampleType::Bool => SampleType::BYTE,
            SampleType::Float(2) => SampleType::Float(4),
            other => other,
        };
        let sample_type = own_type.holding(value);
        match &map.text_style {
            // Text has no type to keep.
            None if !own_type.holds(value) => {
                refuse(&format!("does not fit the map's type, {}", own_type.name()))
            }
            None => Ok(Self { value, sample_type: own_type }),
            Some(style) if style.separator.is_none() && !has_symbols && value.to_string().len() > 1 => {
                refuse("is not one digit, and the map's cells have nothing between them")
            }
            Some(style) if style.separator.is_some() && style.separator == map.alphabet.symbol(value) => {
                refuse("is what separates the map's cells")
            }
            Some(_) => Ok(Self { value, sample_type }),
        }
    }

    /// `cells` are in scan order. A map with a scale keeps it if the format `holds_scaling`, and else has its values.
    pub(super) fn layer<'a>(
        self,
        map: &'a Raster<'_>,
        cells: &'a [Position],
        holds_scaling: bool,
        landscape: &Landscape,
    ) -> Result<Layer<'a>> {
        let stored = map.stored.filter(|_| holds_scaling);
        let Self { value: fill, sample_type } = match map.stored {
            Some(Stored { scaling, .. }) if !holds_scaling => Self {
                value: Number::Float(scaling.apply()(self.value.to_f64())),
                sample_type: SampleType::Float(8),
            },
            _ => self,
        };
        let nodata = stored.map_or(landscape.nodata_value, |stored| stored.nodata);
        let mut layer = Layer::of_bytes(map.shape(), sample_type, move |first_row, out| {
            let row_bytes = map.cols * sample_type.size();
            let strip = Window { rows: first_row..first_row + out.len() / row_bytes, cols: 0..map.cols };
            let mut block = map.read(&strip)?;
            stored.map_or(Ok(()), |stored| stored.scaling.undo(&mut block))?;
            let Block { mut values, missing } = block;
            values.convert(sample_type)?;
            if let (Some(nodata), Some(missing)) = (nodata, missing) {
                for index in (0..missing.len()).filter(|&index| missing[index]) {
                    values.fill(index..index + 1, nodata);
                }
            }
            for &(row, col) in strip.rows.flat_map(|row| in_row(cells, row)) {
                let index = (row - first_row) * map.cols + col;
                values.fill(index..index + 1, fill);
            }
            out.copy_from_slice(values.bytes());
            Ok(())
        });
        layer.nodata = nodata;
        // With a nodata value that the type holds, the masked cells have been given it.
        if nodata.is_none_or(|nodata| !sample_type.holds(nodata)) {
            layer.mask = mask(map, cells, landscape)?.map(Cow::Owned);
        }
        layer.style = Style {
            is_the_map: true,
            has_symbols: map.alphabet != Alphabet::Numbers,
            palette: map.palette.clone(),
            bit_depth: map.bit_depth,
            text: map.text_style.clone(),
            scaling: stored.map(|stored| stored.scaling),
        };
        Ok(layer)
    }
}

/// A grid whose blocked cells are those that the map masks and the answer does not fill, if there are any.
fn mask(map: &Raster<'_>, cells: &[Position], landscape: &Landscape) -> Result<Option<Grid>> {
    let control = map.control(&landscape.control);
    let grid = Grid::from_strips(map.rows, map.cols, map.window_shape().0, &control, |strip| {
        for window in map.windows_in(strip.rows()) {
            if let Some(missing) = map.read(&window)?.missing {
                let kind = |is_missing| if is_missing { Cell::Blocked } else { Cell::Gap };
                strip.fill(window.rows.start, window.cols, &missing, kind)?;
            }
        }
        for &(row, col) in strip.rows().flat_map(|row| in_row(cells, row)) {
            strip.fill(row, col..col + 1, &[Cell::Gap], |kind| kind)?;
        }
        Ok::<_, Error>(())
    })?;
    Ok((grid.count(Cell::Blocked) > 0).then_some(grid))
}
