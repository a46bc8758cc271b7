//! The map afterwards: its own values, with an answer's cells set to one value.

use std::borrow::Cow;

use landbridge::{Cell, Grid};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::message;
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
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
    value: Number,
    sample_type: SampleType,
}

impl Fill {
    pub(super) fn new(text: &str, map: &Raster<'_>) -> Result<Self> {
        let value = one_value(text, &map.alphabet, option!(fill))?;
        let refuse = |why: &str| Err(Error::usage(message![option!(fill).set_to(text), " {why}"]));
        let has_symbols = map.alphabet != Alphabet::Numbers;
        let own_type = match map.sample_type {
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

    /// `cells` are in scan order.
    pub(super) fn layer<'a>(
        self,
        map: &'a Raster<'_>,
        cells: &'a [Position],
        landscape: &Landscape,
    ) -> Result<Layer<'a>> {
        let nodata = landscape.nodata_value;
        let mut layer = Layer::of_bytes(map.shape(), self.sample_type, move |first_row, out| {
            let row_bytes = map.cols * self.sample_type.size();
            let strip = Window { rows: first_row..first_row + out.len() / row_bytes, cols: 0..map.cols };
            let Block { mut values, missing } = map.read(&strip)?;
            values.convert(self.sample_type)?;
            if let (Some(nodata), Some(missing)) = (nodata, missing) {
                for index in (0..missing.len()).filter(|&index| missing[index]) {
                    values.fill(index..index + 1, nodata);
                }
            }
            for &(row, col) in strip.rows.flat_map(|row| in_row(cells, row)) {
                let index = (row - first_row) * map.cols + col;
                values.fill(index..index + 1, self.value);
            }
            out.copy_from_slice(values.bytes());
            Ok(())
        });
        layer.nodata = nodata;
        // With a nodata value that the type holds, the masked cells have been given it.
        if nodata.is_none_or(|nodata| !self.sample_type.holds(nodata)) {
            layer.mask = mask(map, cells, landscape)?.map(Cow::Owned);
        }
        layer.style = Style {
            is_the_map: true,
            has_symbols: map.alphabet != Alphabet::Numbers,
            palette: map.palette.clone(),
            text: map.text_style.clone(),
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
