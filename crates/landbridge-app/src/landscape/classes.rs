//! Regions by class: the map's values are read once more, strip by strip, so that they are never held whole.

use landbridge::{ClassRegions, Grid, LabelOptions};
use landbridge_io::error::Result;
use landbridge_io::match_values;
use landbridge_io::raster::Raster;
use landbridge_io::raster::values::{Sample, Values};
use landbridge_io::raster::window::Window;

/// The regions of equal value among the land of `grid`. A region's class is the [`Sample::key`] of its value, cut to
/// the width of the value's type, which loses nothing. The raster must not be sequential.
pub(super) fn label(raster: &Raster<'_>, grid: Grid, options: &LabelOptions) -> Result<ClassRegions> {
    match Values::zeros(raster.sample_type, 0)?.sample_type().size() {
        1 => label_as(raster, grid, options, |key| key as u8),
        2 => label_as(raster, grid, options, |key| key as u16),
        4 => label_as(raster, grid, options, |key| key as u32),
        _ => label_as(raster, grid, options, |key| key),
    }
}

fn label_as<T: Copy + Default + Eq + Into<u64>>(
    raster: &Raster<'_>,
    grid: Grid,
    options: &LabelOptions,
    class_of_key: impl Fn(u64) -> T + Sync,
) -> Result<ClassRegions> {
    ClassRegions::from_strips(grid, raster.window_shape().0, options, |first_row, classes| {
        let rows = first_row..first_row + classes.len() / raster.cols.max(1);
        let strip = Window { rows: rows.clone(), cols: 0..raster.cols };
        for window in raster.windows_in(rows) {
            let block = raster.read(&window)?;
            for (to, from) in strip.spans(&window).zip(window.spans(&window)) {
                match_values!(&block.values, values => {
                    for (class, value) in classes[to].iter_mut().zip(&values[from]) {
                        *class = class_of_key(value.key());
                    }
                });
            }
        }
        Ok(())
    })
}
