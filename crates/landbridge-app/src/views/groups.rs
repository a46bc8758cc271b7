//! The groups that bridges or opened cells make of the regions.
//!
//! Each function gives a group for each region. They are numbered from 1 in the order of their first regions.

use landbridge::Bridge;
use landbridge_io::error::Result;
use landbridge_io::view::figure::Position;
use landbridge_support::memory::{push, zeroed};
use landbridge_support::union_find::number_sets;

use crate::landscape::Landscape;

pub fn joined_by_bridges(landscape: &Landscape, bridges: impl Iterator<Item = Bridge>) -> Result<Vec<u32>> {
    let pairs = bridges.map(|bridge| (bridge.from_id() - 1, bridge.to_id() - 1));
    Ok(number_sets(landscape.count() as usize, pairs)?)
}

/// `cells` are in scan order. Each is a member of the sets too, after the regions, since a chain of them may
/// join two regions that no one of them touches.
pub fn joined_by_cells(landscape: &Landscape, cells: &[Position]) -> Result<Vec<u32>> {
    let (rows, cols) = landscape.shape();
    let region_count = landscape.count() as usize;
    let touches_corners = landscape.connectivity.neighbours() == 8;
    let mut labels = zeroed::<u32>(3 * cols)?;
    let mut pairs = Vec::new();
    let mut member = region_count as u32;
    for in_row in cells.chunk_by(|a, b| a.0 == b.0) {
        let row = in_row[0].0;
        let near_rows = row.saturating_sub(1)..rows.min(row + 2);
        landscape.fill_labels(near_rows.start, &mut labels[..near_rows.len() * cols])?;
        for &(_, col) in in_row {
            let near_cols = col.saturating_sub(1)..cols.min(col + 2);
            let near = near_rows.clone().flat_map(|row| near_cols.clone().map(move |col| (row, col)));
            for other in near.filter(|other| touches_corners || other.0 == row || other.1 == col) {
                match (labels[(other.0 - near_rows.start) * cols + other.1], cells.binary_search(&other)) {
                    (region @ 1.., _) => push(&mut pairs, (member, region - 1))?,
                    (0, Ok(index)) => push(&mut pairs, (member, (region_count + index) as u32))?,
                    (0, Err(_)) => {}
                }
            }
            member += 1;
        }
    }
    let mut groups = number_sets(region_count + cells.len(), pairs.into_iter())?;
    groups.truncate(region_count);
    Ok(groups)
}
