//! The minimum spanning forest of the `Path`, `Ground` and `Cost` routes.
//!
//! # The plain algorithm
//!
//! Give each gap cell a *label*: its nearest region, and its distance from it. Dijkstra's algorithm from all
//! the land at once finds them, and a *back step* for each cell, which leads towards that region. Where two
//! neighbours have different regions they *meet*: their ways back make a bridge, and the minimum spanning forest of those
//! bridges is one of all bridges (Mehlhorn 1988).
//!
//! # In tiles
//!
//! Labels for a whole map would take many bytes a cell, and one thread. So:
//!
//! 1. Each tile is flooded from its own shores, as if it were alone ([`shores`], [`spread`]). It then keeps only
//!    its back steps, in four bits a gap cell, the labels of its border, and the forest of its own meetings
//!    ([`meetings`]). Any other label can be recalled ([`window`]).
//! 2. A tile is *pending* when a label next to it has changed. A [`visit`] floods on from such labels, through the
//!    cells that they improve, and may make other tiles pending in turn ([`diagram`]). When none is, no step
//!    anywhere improves a label, so the labels are those of the plain algorithm.
//! 3. The tiles' forests are merged ([`kruskal`]), and back steps lead to the bridges' ends ([`courses`]).
//!
//! ```text
//! map, in tiles of 4    ..#. .... #
//! regions after 1       1111 2222 2       The middle tile sees only the land on its right.
//! distances after 1     2101 4321 0
//! regions after 2       1111 1222 2       The label 1 on its rim improves its first cell.
//! distances after 2     2101 2321 0       2 and 3 meet, for a bridge of 5 cells.
//! ```
//!
//! Steps 2 and 3 take turns, so that the flood stops soon after the forest is complete, and open water beyond
//! that is never entered. If the least pending distance is *d*, no label below *d* can change. A meeting below
//! 2*d* rests only on such labels, so all those meetings are final.
//!
//! The tiles, and the order of their visits, depend on the map alone, so threads change no answer.

mod back_steps;
pub(in crate::bridges) mod courses;
mod diagram;
mod distance;
mod kruskal;
mod meetings;
mod shores;
mod spread;
mod tiling;
mod visit;
mod window;

use crate::bridges::flood::voronoi::back_steps::BackSteps;
use crate::bridges::flood::voronoi::courses::FloodCourses;
use crate::bridges::flood::voronoi::diagram::Diagram;
use crate::bridges::flood::voronoi::distance::{CostDistance, Distance};
use crate::bridges::flood::voronoi::tiling::Tiling;
use crate::bridges::forest::Forest;
use crate::bridges::span::Span;
use crate::regions::Regions;
use crate::regions::locator::Locator;
use crate::terrain::Terrain;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;

/// Larger tiles have less border, and smaller ones stay in the cache.
const TILE_SIDE: usize = 512;

/// Grows the forest, and gives the cells of its bridges.
pub(in crate::bridges) fn grow(
    regions: &Regions,
    terrain: &Terrain,
    forest: &mut Forest,
) -> Result<FloodCourses> {
    for ([from, to], [start, end]) in terrain.contacts(regions)? {
        forest.join(Span { from, to, start, end, length: 0.0 });
    }
    let tiling = Tiling::new(&regions.grid, regions.control().forced_tile_side.unwrap_or(TILE_SIDE));
    let steps = match (terrain.counts_cells(), terrain.moves) {
        _ if forest.is_complete() => Vec::new(),
        (true, Connectivity::Four) => flood::<u32, 4>(regions, terrain, tiling, forest)?,
        (true, Connectivity::Eight) => flood::<u32, 8>(regions, terrain, tiling, forest)?,
        (false, Connectivity::Four) => flood::<CostDistance, 4>(regions, terrain, tiling, forest)?,
        (false, Connectivity::Eight) => flood::<CostDistance, 8>(regions, terrain, tiling, forest)?,
    };
    FloodCourses::new(terrain.clone(), tiling, steps, forest.spans_mut(), regions.control())
}

/// Gives the back steps of each tile.
fn flood<D: Distance, const N: usize>(
    regions: &Regions,
    terrain: &Terrain,
    tiling: Tiling,
    forest: &mut Forest,
) -> Result<Vec<BackSteps>> {
    // With no greatest length, a sum that overflows must be seen, so that it can be refused.
    let limit = D::at_most(if forest.max_length < f64::MAX { forest.max_length } else { f64::INFINITY });
    let land = Locator::new(regions)?;
    let mut diagram = Diagram::<D, N>::new(&land, terrain, tiling, limit)?;
    diagram.flood_shores(forest.goal)?;
    let job = Job::new(regions.control(), "extending bridges", tiling.count());
    loop {
        // Choosing looks at every tile, so it waits for work that is worth as much.
        let enough = diagram.work + 64 * tiling.count();
        while diagram.least_pending().is_some() && diagram.work <= enough {
            diagram.visit_nearest(&job)?;
        }
        diagram.choose_bridges(forest)?;
        if forest.is_complete() || diagram.least_pending().is_none() {
            return memory::collect(diagram.tiles.into_iter().map(|tile| tile.interior.steps));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LabelOptions;
    use crate::bridges::forest::Goal;

    #[test]
    fn the_drawing_holds() {
        let regions = Regions::label("..#.....#".parse().unwrap(), &LabelOptions::new()).unwrap();
        let terrain = Terrain::counting_cells(&regions, false);
        let land = Locator::new(&regions).unwrap();
        let mut diagram = Diagram::<u32, 4>::new(&land, &terrain, Tiling::new(&regions.grid, 4), 99).unwrap();
        let middle_border = |diagram: &Diagram<u32, 4>| {
            let labels = diagram.tiles[1].labels.iter();
            labels.map(|label| (label.at.col, label.region, label.distance)).collect::<Vec<_>>()
        };
        diagram.flood_shores(Goal::Spanning).unwrap();
        assert_eq!(middle_border(&diagram), [(4, 2, 4), (7, 2, 1)]);
        while diagram.least_pending().is_some() {
            diagram.visit_nearest(&Job::new(regions.control(), "", 0)).unwrap();
        }
        assert_eq!(middle_border(&diagram), [(7, 2, 1), (4, 1, 2)]);

        let mut forest = Forest::new(2, Goal::Spanning, 99.0).unwrap();
        diagram.choose_bridges(&mut forest).unwrap();
        let meeting = forest.into_spans()[0];
        assert_eq!((meeting.start.col, meeting.end.col, meeting.length), (4, 5, 5.0));
    }
}
