//! How much an answer's cells take from each of the map's values, so that planting on a road does not go unseen.

use std::collections::HashMap;

use landbridge_io::error::{ErrorKind, Result};
use landbridge_io::geo::units::Unit;
use landbridge_io::message::Message;
use landbridge_io::raster::Raster;
use landbridge_io::raster::nodata::Nodata;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::raster::values::each_type;
use landbridge_io::view::figure::Position;
use landbridge_support::job::{Job, pieces};

use crate::landscape::Landscape;
use crate::words::{self, counted};

/// The summary lists so many values.
const LISTED_VALUES: usize = 8;

/// A line such as `This takes 1.8 ha from value 82, 0.18 ha from value 71.` There is no such line on a map of symbols, or
/// once the map's values have changed. `cells` are in scan order.
pub fn describe(landscape: &Landscape, cells: &[Position]) -> Result<Option<Message>> {
    let taken = match landscape.with_values(|map| by_value(map, cells, landscape)) {
        Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
        Ok(taken) if !taken.is_empty() => taken,
        _ => return Ok(None),
    };
    let amount =
        |area| words::area(area, landscape.unit()).unwrap_or_else(|| words::length(area, Unit::Cell.name()));
    let (listed, others) = taken.split_at(taken.len().min(LISTED_VALUES));
    let name = |value: &Option<Number>| value.map_or("nodata".into(), |value| format!("value {value}"));
    let mut parts: Vec<_> =
        listed.iter().map(|(value, area)| format!("{} from {}", amount(*area), name(value))).collect();
    if !others.is_empty() {
        let area = others.iter().map(|(_, area)| area).sum();
        parts.push(format!("{} from {}", amount(area), counted(others.len(), "other value")));
    }
    Ok(Some(format!("This takes {}.", parts.join(", ")).into()))
}

/// Each value, or `None` for nodata, with its area, the greatest first. Only the windows that hold a cell are read.
fn by_value(
    map: &Raster<'_>,
    cells: &[Position],
    landscape: &Landscape,
) -> Result<Vec<(Option<Number>, f64)>> {
    let rows = if map.alphabet == Alphabet::Numbers { map.rows } else { 0 };
    let job = Job::new(&landscape.control, "reading", rows);
    let mut taken = Vec::new();
    let mut index_of_key = HashMap::new();
    for strip in pieces(0..rows, map.window_shape().0) {
        let [first, end] = [strip.start, strip.end].map(|edge| cells.partition_point(|&(row, _)| row < edge));
        job.advance(strip.len())?;
        for window in map.windows_in(strip) {
            let is_inside = |(row, col): &&Position| window.rows.contains(row) && window.cols.contains(col);
            let mut inside = cells[first..end].iter().filter(is_inside).peekable();
            let Some(block) = inside.peek().map(|_| map.read(&window)).transpose()? else { continue };
            for &(row, col) in inside {
                let at = window.index(row, col);
                let is_nodata =
                    each_type!(&block.values, values => Nodata::among(values, map.nodata).holds(values[at]));
                let key = (!is_nodata && !block.is_missing(at)).then(|| block.values.key(at));
                let index = *index_of_key.entry(key).or_insert_with(|| {
                    taken.push((key.map(|_| block.values.number(at)), 0.0));
                    taken.len() - 1
                });
                taken[index].1 += landscape.scale.geometry.cell_area(row);
            }
        }
    }
    taken.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(taken)
}
