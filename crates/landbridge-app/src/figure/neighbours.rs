//! Colours for the areas of a picture, so that neighbours differ.
//!
//! Every empty tile goes to the nearest area, and two areas are neighbours where they then meet. That makes
//! a planar graph, which always has a node with at most five neighbours. Take such nodes away until none is
//! left, and put them back in reverse: each then finds one of six colours free (Kempe's method). An area
//! in several pieces can spoil that, and may then share its colour with a neighbour.

use std::collections::VecDeque;

use landbridge_io::error::Result;
use landbridge_io::view::tiling::Tiling;
use landbridge_support::memory::{push, zeroed};

use crate::figure::palette::DISTINCT;

const COLOURS: usize = DISTINCT.len();

/// An index of [`DISTINCT`] for each area from 0 to `count`. `areas` has that of each tile, or 0 for none.
pub(super) fn distinct_colours(mut areas: Vec<u32>, count: u32, tiling: Tiling) -> Result<Vec<u8>> {
    spread(&mut areas, tiling);
    let graph = Graph::of_tiles(&areas, tiling)?;
    // Counted from 1, so that 0 is none yet.
    let mut colours = zeroed::<u8>(count as usize + 1)?;
    for area in graph.order_of_removal(count)?.into_iter().rev() {
        let taken = graph.neighbours(area).fold(0u8, |taken, other| taken | 1 << colours[other as usize]);
        // Each area starts at another colour, so that all are used about as often.
        let mut choices = (0..COLOURS).map(|step| 1 + ((area as usize + step) % COLOURS) as u8);
        colours[area as usize] = choices.find(|colour| taken & 1 << colour == 0).unwrap_or(1);
    }
    colours.iter_mut().for_each(|colour| *colour = colour.saturating_sub(1));
    Ok(colours)
}

/// A breadth-first search from all the areas at once.
fn spread(areas: &mut [u32], tiling: Tiling) {
    let mut queue: VecDeque<_> = (0..areas.len() as u32).filter(|&tile| areas[tile as usize] != 0).collect();
    while let Some(tile) = queue.pop_front() {
        for next in tiling.neighbours(tile as usize) {
            if areas[next] == 0 {
                areas[next] = areas[tile as usize];
                queue.push_back(next as u32);
            }
        }
    }
}

/// Every pair of neighbours, both ways round, in order.
struct Graph(Vec<(u32, u32)>);

impl Graph {
    fn of_tiles(areas: &[u32], tiling: Tiling) -> Result<Self> {
        let mut pairs = Vec::new();
        for (tile, &area) in areas.iter().enumerate() {
            for other in tiling.neighbours(tile).map(|next| areas[next]) {
                if other != area && pairs.last() != Some(&(area, other)) {
                    push(&mut pairs, (area, other))?;
                }
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        Ok(Self(pairs))
    }

    fn neighbours(&self, area: u32) -> impl Iterator<Item = u32> {
        let from_first = &self.0[self.0.partition_point(|pair| pair.0 < area)..];
        from_first.iter().take_while(move |pair| pair.0 == area).map(|pair| pair.1)
    }

    /// The areas that have neighbours. As far as can be, each has fewer after it than there are colours.
    fn order_of_removal(&self, count: u32) -> Result<Vec<u32>> {
        let mut degrees = zeroed::<u32>(count as usize + 1)?;
        self.0.iter().for_each(|pair| degrees[pair.0 as usize] += 1);
        let is_crowded = |degree: u32| degree as usize >= COLOURS;
        let areas = || self.0.chunk_by(|a, b| a.0 == b.0).map(|pairs| pairs[0].0);
        let mut order: Vec<_> = areas().filter(|&area| !is_crowded(degrees[area as usize])).collect();
        let mut removed = 0;
        while let Some(&area) = order.get(removed) {
            removed += 1;
            for other in self.neighbours(area) {
                let degree = &mut degrees[other as usize];
                if is_crowded(*degree) && !is_crowded(*degree - 1) {
                    order.push(other);
                }
                *degree -= 1;
            }
        }
        order.extend(areas().filter(|&area| is_crowded(degrees[area as usize])));
        Ok(order)
    }
}

#[cfg(test)]
mod tests {
    use landbridge_io::view::tiling::Axis;

    use super::*;

    #[test]
    fn scattered_areas_differ_from_all_that_they_border() {
        let mut random = fastrand::Rng::with_seed(1);
        let tiling = Tiling { rows: Axis::at_most(0..40, 40), cols: Axis::at_most(0..50, 50) };
        for count in [1, 2, 7, 60, 400, 2000] {
            let mut areas: Vec<u32> = (1..=2000).map(|area| if area <= count { area } else { 0 }).collect();
            random.shuffle(&mut areas);
            let colours = distinct_colours(areas.clone(), count, tiling).unwrap();
            spread(&mut areas, tiling);
            for (tile, &area) in areas.iter().enumerate() {
                for other in tiling.neighbours(tile).map(|next| areas[next]).filter(|&other| other != area) {
                    assert_ne!(colours[area as usize], colours[other as usize], "{count} areas");
                }
            }
        }
    }
}
