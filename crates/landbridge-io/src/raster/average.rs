//! The mean of a finer raster in each cell of a map.
//!
//! Each of its cells counts towards the map's cell that holds its centre. Sums are taken window by window and added up
//! in the order of the windows, so the number of threads changes no rounding.

use landbridge::Control;
use landbridge_support::job::Job;
use landbridge_support::memory::{collect, push};

use crate::error::Result;
use crate::raster::Raster;
use crate::raster::resample::CentreMapping;
use crate::raster::values::{Block, SampleType, Values};
use crate::raster::window::Window;

/// Each side of the map is located in so many steps, to find the part of the raster that lies under it.
const STEPS: usize = 32;

/// The values that fall in one cell.
#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    count: u32,
}

impl Sum {
    /// A negative value is no cost or weight. It stays as it is, so that it is refused and not hidden in a mean.
    fn plus(self, other: Self) -> Self {
        match (self.total < 0.0, other.total < 0.0) {
            (true, _) => self,
            (_, true) => other,
            _ => Self { total: self.total + other.total, count: self.count.saturating_add(other.count) },
        }
    }
}

impl Raster<'_> {
    /// Whether one of the map's cells, which `onto_self` places in it, is longer than its own along either side.
    pub(super) fn is_finer_than(&self, (rows, cols): (usize, usize), onto_self: &CentreMapping) -> bool {
        let spans_more = |(row, col): (usize, usize)| {
            let at = |down, across| onto_self.locate(row + down, col + across, self.cols);
            let (here, next) = (at(0, 0)?, [at(0, 1)?, at(1, 0)?]);
            Some(next.iter().any(|next| (next[0] - here[0]).hypot(next[1] - here[1]) > 1.01))
        };
        lattice((rows, cols)).any(|cell| spans_more(cell) == Some(true))
    }

    /// Its mean in each of a map's cells, where a cell with no value counts as `nodata_as`. A cell that holds none of
    /// its centres keeps the value that it has in `at_centres`.
    pub(super) fn means(
        &self,
        (rows, cols): (usize, usize),
        [onto_self, onto_map]: [&CentreMapping; 2],
        at_centres: Block<'static>,
        nodata_as: f64,
        control: &Control,
    ) -> Result<Block<'static>> {
        let under = self.part_under((rows, cols), onto_self);
        let windows = self.source.windows(&under, self.cols);
        let control = self.control(control);
        let job = Job::new(&control, "averaging", windows.len());
        let sum_window = |window: &Window| -> Result<Vec<(usize, Sum)>> {
            let values = self.plain_values(self.read(window)?, nodata_as)?;
            let mut sums: Vec<(usize, Sum)> = Vec::new();
            for (place, total) in onto_map.locate_window(window, cols).zip(values) {
                let is_on_map = |&[col, row]: &[f64; 2]| {
                    (0.0..rows as f64).contains(&row) && (0.0..cols as f64).contains(&col)
                };
                let Some([col, row]) = place.filter(is_on_map) else { continue };
                let (cell, one) = (row as usize * cols + col as usize, Sum { total, count: 1 });
                match sums.last_mut() {
                    Some((last, sum)) if *last == cell => *sum = sum.plus(one),
                    _ => push(&mut sums, (cell, one))?,
                }
            }
            job.advance(1)?;
            Ok(sums)
        };
        let mut sums = collect((0..rows * cols).map(|_| Sum::default()))?;
        job.map_in_order(windows.iter(), sum_window, |part| {
            part.into_iter().for_each(|(cell, sum)| sums[cell] = sums[cell].plus(sum));
            Ok(())
        })?;
        let mut means = self.plain_values(at_centres, nodata_as)?;
        for (mean, sum) in means.iter_mut().zip(sums).filter(|(_, sum)| sum.count > 0) {
            *mean = sum.total / f64::from(sum.count);
        }
        Ok(Values::F64(means.into()).into())
    }

    fn plain_values(&self, mut block: Block<'_>, nodata_as: f64) -> Result<Vec<f64>> {
        block.add_missing(block.values.are_nodata(self.nodata)?);
        block.values.convert(SampleType::Float(8))?;
        let values = bytemuck::cast_slice::<_, f64>(block.values.bytes()).iter().enumerate();
        Ok(collect(values.map(|(index, &value)| if block.is_missing(index) { nodata_as } else { value }))?)
    }

    /// A window that holds all its cells under the map.
    fn part_under(&self, (rows, cols): (usize, usize), onto_self: &CentreMapping) -> Window {
        let places = lattice((rows, cols)).map(|(row, col)| onto_self.locate(row, col, self.cols));
        let Some(places) = places.collect::<Option<Vec<_>>>() else { return self.whole() };
        let range = |axis: usize| {
            let along = || places.iter().map(|place| place[axis]);
            let (least, most) =
                (along().fold(f64::INFINITY, f64::min), along().fold(f64::NEG_INFINITY, f64::max));
            // The lattice runs through centres, and a side may bulge between two of its points.
            let margin = (most - least) / STEPS.min(rows).min(cols).max(1) as f64 + 1.0;
            (least - margin) as usize..(most + margin) as usize + 1
        };
        Window { rows: range(1), cols: range(0) }.intersection(&self.whole())
    }
}

/// Cells that are spread evenly over a map, up to the row and the column just past its last.
fn lattice((rows, cols): (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..=STEPS)
        .flat_map(move |down| (0..=STEPS).map(move |across| (down * rows / STEPS, across * cols / STEPS)))
}
