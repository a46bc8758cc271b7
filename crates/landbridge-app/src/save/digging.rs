//! What `fill` may erase on a map of symbols.
//!
//! Whatever is not land is gap, and on a game's map that is the player and the stairs as well as the rock. So unless
//! the user has said what may be dug, only the commonest symbol is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use landbridge::Cell;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::message;
use landbridge_io::raster::Raster;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::view::figure::Position;

use crate::landscape::Landscape;

/// Refuses to fill cells that hold another symbol than the commonest that is not land.
pub(super) fn check(map: &Raster<'_>, cells: &[Position], landscape: &Landscape) -> Result<()> {
    // A cost table names every symbol that is gap.
    let has_cost_table = landscape.costs().is_some_and(|costs| costs.map_name().is_none());
    if map.alphabet == Alphabet::Numbers || landscape.names_gap || has_cost_table {
        return Ok(());
    }
    let whole = map.whole();
    let block = map.read(&whole)?;
    let symbol_at = |(row, col): Position| map.alphabet.symbol(block.values.number(whole.index(row, col)));
    // The symbols of land are gap too where a region was too small, and are then no loss.
    let mut counts = BTreeMap::new();
    let (mut of_land, mut of_gap) = (BTreeSet::new(), BTreeSet::new());
    for cell @ (row, col) in (0..map.rows).flat_map(|row| (0..map.cols).map(move |col| (row, col))) {
        let Some(symbol) = symbol_at(cell) else { continue };
        *counts.entry(symbol).or_insert(0u64) += 1;
        match landscape.grid().get(row, col) {
            Some(Cell::Land) if landscape.given_ids().is_none() => _ = of_land.insert(symbol),
            Some(Cell::Gap) => _ = of_gap.insert(symbol),
            _ => {}
        }
    }
    let Some(&commonest) = of_gap.difference(&of_land).min_by_key(|symbol| Reverse(counts[symbol])) else {
        return Ok(());
    };
    let erased: BTreeSet<_> = cells.iter().filter_map(|&cell| symbol_at(cell)).collect();
    let erased: String = erased.difference(&of_land).filter(|&&symbol| symbol != commonest).collect();
    if erased.is_empty() {
        return Ok(());
    }
    let listed: Vec<_> = erased.chars().map(|symbol| format!("'{symbol}'")).collect();
    Err(Error::usage(message![
        option!(fill),
        " would erase ",
        listed.join(", "),
        ". To dig only '{commonest}', add ",
        option!(gap).set_to(commonest),
        "; or name there each symbol that may be dug"
    ]))
}
