//! A map's own values as a figure: classes in the file's palette or in distinct colours, and any other values
//! along a ramp. Each tile shows the cell in its middle, since a mean of classes is no class.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use landbridge::Control;
use landbridge_io::error::Result;
use landbridge_io::geo::units::{GroundScale, Unit};
use landbridge_io::raster::Raster;
use landbridge_io::raster::nodata::Nodata;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::values::{Block, Sample, Values, each_type};
use landbridge_io::raster::window::Window;
use landbridge_io::view::colour::{Colour, INK, mix};
use landbridge_io::view::figure::{Figure, Key, LegendEntry};
use landbridge_io::view::frame::Frame;
use landbridge_io::view::table::Field;
use landbridge_io::view::tiling::{Axis, Tiling};
use landbridge_support::memory::collect;

use crate::figure::palette::{BLOCKED, DISTINCT, GAP, VALUES, pale};
use crate::figure::scale::Scale;
use crate::figure::{after_burning, blank, in_cells};
use crate::info::{Info, text};
use crate::landscape::request::OpenMap;
use crate::views::vocabulary::for_reader;
use crate::words::{counted, percent};

/// So many classes get colours of their own, and a place in the legend.
const MOST_CLASSES: usize = 4 * DISTINCT.len();

impl Info {
    /// Reads the raster again. `map` is the one that this was made from.
    pub fn figure(&self, map: &OpenMap) -> Result<Figure> {
        let raster = &map.raster;
        let scale = GroundScale::new(&raster.georeference, self.shape, map.request.source.cell_size, &drop)?;
        let window = Window { rows: 0..self.shape.0, cols: 0..self.shape.1 };
        let frame = Frame::new(window, &raster.georeference, &scale);
        let tiling = frame.tiling(1.0);
        let nodata = raster.nodata;
        let samples = sample(raster, tiling, nodata, &map.control)?;
        let caption = format!(
            "{}{}, of type {}",
            after_burning(map.burns.iter().map(|burnt| &burnt.name)),
            in_cells(self.shape),
            self.type_name
        );
        let mut figure =
            blank("The map's values", &self.name, for_reader(&caption, Unit::Cell), frame, tiling);

        let no_values = Values::zeros(raster.sample_type, 0)?;
        let colour_of: Box<dyn Fn(f64) -> Colour + '_> = match self.classes(&raster.palette) {
            Some(classes) => {
                figure.legend = self.legend_of(&classes);
                let key = |value| each_type!(&no_values, values => class_key(values, value));
                let colours: HashMap<_, _> =
                    classes.iter().map(|class| (key(class.value), class.colour)).collect();
                Box::new(move |value| colours.get(&key(value)).copied().unwrap_or(GAP))
            }
            None => {
                let scale = Scale::new(VALUES, samples.iter().copied())?;
                if let Some(scale) = &scale {
                    figure.legend.push(scale.entry("Value"));
                }
                Box::new(move |value| scale.as_ref().map_or(GAP, |scale| scale.colour(value)))
            }
        };
        figure.colours =
            collect(samples.iter().map(|&value| if value.is_nan() { BLOCKED } else { colour_of(value) }))?;
        if self.nodata_cells + self.clipped_cells > 0 {
            figure.legend.push(Key::Area(vec![BLOCKED]).means("no data"));
        }
        Ok(figure)
    }

    /// In the order of their values, unless they are too many numbers to be classes.
    fn classes(&self, palette: &[Colour]) -> Option<Vec<Class<'_>>> {
        let values = self.values.as_ref()?;
        let has_symbols = matches!(values.first(), Some((Field::Symbol(_), _)));
        if palette.is_empty() && !has_symbols && values.len() > MOST_CLASSES {
            return None;
        }
        let mut order: Vec<_> = (0..values.len()).collect();
        order.sort_by_key(|&index| Reverse(values[index].1));
        let mut classes = Vec::new();
        for (rank, index) in order.into_iter().enumerate() {
            let (field, cells) = &values[index];
            let (value, colour) = match *field {
                Field::Symbol(symbol) => (u32::from(symbol).into(), None),
                Field::Number(Number::Int(whole)) if !palette.is_empty() => {
                    (whole as f64, usize::try_from(whole).ok().and_then(|index| palette.get(index)).copied())
                }
                // 0 is the gap unless the user says otherwise, so it looks like it.
                Field::Number(number) => (number.to_f64(), (number.to_f64() == 0.0).then_some(GAP)),
                Field::Empty | Field::Text(_) => continue,
            };
            classes.push(Class {
                field,
                value,
                cells: *cells,
                rank,
                colour: colour.unwrap_or(class_colour(rank)),
            });
        }
        classes.sort_by(|a, b| a.value.total_cmp(&b.value));
        Some(classes)
    }

    fn legend_of(&self, classes: &[Class<'_>]) -> Vec<LegendEntry> {
        let all_cells = self.shape.0 as u64 * self.shape.1 as u64 - self.clipped_cells;
        let (listed, rare): (Vec<_>, Vec<_>) = classes.iter().partition(|class| class.rank < MOST_CLASSES);
        let entry = |class: &Class<'_>| {
            Key::Area(vec![class.colour]).means(format!(
                "{} ({})",
                text(class.field),
                percent(class.cells, all_cells)
            ))
        };
        let mut legend: Vec<_> = listed.into_iter().map(entry).collect();
        if !rare.is_empty() {
            let colours = rare.iter().take(DISTINCT.len()).map(|class| class.colour).collect();
            legend.push(Key::Area(colours).means(counted(rare.len(), "rarer value")));
        }
        legend
    }
}

struct Class<'a> {
    field: &'a Field,
    value: f64,
    cells: u64,
    /// From 0 for the commonest.
    rank: usize,
    colour: Colour,
}

/// The distinct colours, and then paler and darker shades of them.
fn class_colour(rank: usize) -> Colour {
    let colour = DISTINCT[rank % DISTINCT.len()];
    match rank / DISTINCT.len() % 4 {
        0 => colour,
        1 => mix(colour, INK, 0.45),
        2 => pale(colour),
        _ => mix(colour, INK, 0.75),
    }
}

/// The same for a value of the map and for that value as it is listed, which for a short float has fewer digits.
fn class_key<T: Sample>(_of_its_type: &[T], value: f64) -> u64 {
    T::from_f64(value).key()
}

/// The value in the middle of each tile, or NaN for nodata.
fn sample(
    raster: &Raster<'_>,
    tiling: Tiling,
    nodata: Option<Number>,
    control: &Control,
) -> Result<Vec<f64>> {
    let samples = Mutex::new(collect(std::iter::repeat_n(f64::NAN, tiling.tile_count()))?);
    raster.visit(control, |window, block| {
        let cols = middles_within(tiling.cols, &window.cols);
        for (tile_row, row) in middles_within(tiling.rows, &window.rows) {
            let mut samples = samples.lock().unwrap_or_else(PoisonError::into_inner);
            for &(tile_col, col) in &cols {
                samples[tile_row * tiling.cols.tiles + tile_col] =
                    value_at(block, window.index(row, col), nodata);
            }
        }
        Ok(())
    })?;
    Ok(samples.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Each tile whose middle is among some cells, with that middle.
fn middles_within(axis: Axis, cells: &Range<usize>) -> Vec<(usize, usize)> {
    let Some(last) = cells.clone().last() else { return Vec::new() };
    let middles = (axis.tile_of(cells.start)..=axis.tile_of(last)).map(|tile| (tile, axis.middle_of(tile)));
    middles.filter(|(_, middle)| cells.contains(middle)).collect()
}

fn value_at(block: &Block<'_>, index: usize, nodata: Option<Number>) -> f64 {
    each_type!(&block.values, values => {
        let value = values[index];
        let is_nodata = block.is_missing(index) || Nodata::among(values, nodata).holds(value);
        if is_nodata { f64::NAN } else { Sample::to_f64(value) }
    })
}
