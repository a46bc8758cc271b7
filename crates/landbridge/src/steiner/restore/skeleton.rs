//! The few cells of a large problem that good plans are mostly made of.
//!
//! Nearly all of a map's gap is open ground and coves that no good plan enters. A plan goes from region to
//! neighbouring region by their cheapest bridge, or by a star where three or four come close. So the search begins on
//! those cells alone. That is a guess, and no bound comes from it.

use crate::steiner::ranked::Ranked;
use crate::steiner::restore::problem::Problem;
use crate::steiner::search::stars::Zones;
use crate::steiner::work::Work;
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::{memory, union_find};

/// A skeleton has about one cell for so many nodes of its problem.
const NODES_PER_CELL: usize = 32;

/// The part of a problem with all its regions, the bridges of their spanning forest, and the cheapest other bridges
/// and stars.
pub(super) fn skeleton(problem: &Problem, work: &mut Work) -> Result<Problem> {
    let zones = Zones::new(&problem.graph, work)?;
    let mut stars = zones.bridges(work)?;
    memory::extend(&mut stars, zones.stars(work)?.into_iter())?;
    // A star is about as useful as a bridge that costs the same for each region that it gains. Six
    // times that cost is a whole number.
    stars.sort_by_key(|star| 6 * star.cost / (star.regions().len() as u64 - 1));

    let mut kept = BitSet::of(problem.graph.len(), 0..problem.areas.len())?;
    let mut groups = union_find::singletons(problem.areas.len())?;
    let mut cell_count = 0;
    for star in &stars {
        let mut is_wanted = cell_count < problem.graph.len() / NODES_PER_CELL;
        if let &[a, b] = star.regions() {
            is_wanted |= union_find::find(&mut groups, a) != union_find::find(&mut groups, b);
            union_find::union(&mut groups, a, b);
        }
        for &cell in star.cells.iter().filter(|_| is_wanted) {
            cell_count += usize::from(!kept.contains(cell as usize));
            kept.insert(cell as usize);
        }
    }
    problem.part(&Ranked::new(kept)?, work)
}
