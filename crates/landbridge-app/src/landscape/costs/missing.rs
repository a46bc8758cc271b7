//! The error for a gap cell whose value the cost table lacks.

use std::sync::{Mutex, PoisonError};

use landbridge::{Cell, Control, Grid};
use landbridge_io::error::{Error, Result};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;

use crate::landscape::costs::Costs;

const MOST_LISTED: usize = 30;

/// Names the value of the cell that the engine refused. It reads the map again to list the other values that
/// have no cost, so that one run tells all that the table needs.
pub(in crate::landscape) fn explain(
    (row, col): (usize, usize),
    costs: &Costs,
    grid: &Grid,
    raster: &Raster<'_>,
    drops_regions: bool,
    control: &Control,
) -> Result<Error> {
    // The value of the refused cell, and the least of those that have no cost, in order.
    let found = Mutex::new((None, Vec::<Number>::new()));
    raster.visit(control, |window, block| {
        let cells = window.rows.clone().flat_map(|row| window.cols.clone().map(move |col| (row, col)));
        let mut previous_key = None;
        for (index, cell) in cells.enumerate() {
            let lacks_cost =
                costs.get(cell.0, cell.1).is_nan() && grid.get(cell.0, cell.1) == Some(Cell::Gap);
            if !lacks_cost || block.is_missing(index) {
                continue;
            }
            let key = Some(block.values.key(index));
            if std::mem::replace(&mut previous_key, key) == key && cell != (row, col) {
                continue;
            }
            let value = block.values.number(index);
            if value.is_nan() {
                continue;
            }
            let (refused, values) = &mut *found.lock().unwrap_or_else(PoisonError::into_inner);
            if cell == (row, col) {
                *refused = Some(value);
            }
            if !values.contains(&value) {
                values.insert(values.partition_point(|&other| other < value), value);
                values.truncate(MOST_LISTED);
            }
        }
        Ok(())
    })?;

    let place = format!("the gap cell at row {row}, column {col}");
    let (refused, values) = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    let Some(refused) = refused else {
        return Ok(Error::data(format_args!(
            "{place} is nodata, which has no cost: add nodata=COST to the cost table"
        )));
    };
    let others = values.into_iter().filter(|&value| value != refused);
    let others: Vec<_> = others.map(|value| raster.alphabet.describe(value)).collect();
    let likewise =
        if others.is_empty() { String::new() } else { format!(". Likewise {}", others.join(", ")) };
    let value = raster.alphabet.describe(refused);
    let key = raster.alphabet.symbol(refused).map_or(refused.to_string(), String::from);
    let small =
        if drops_regions { ". Regions that are too small become gap, and need a cost too" } else { "" };
    // Blocking it by an option would clash with one that makes it land or gap, so the table is the way out.
    Ok(Error::data(format_args!(
        "the value {value} has no cost, and {place} holds it: add it to the cost table, where {key}=inf would block \
         it{small}{likewise}"
    )))
}
