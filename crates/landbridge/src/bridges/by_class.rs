//! Each region's nearest neighbour of its own class.

use crate::bridges::bridge::{BridgeCells, Bridges, CellLists, Span};
use crate::bridges::options::BridgeOptions;
use crate::regions::Regions;
use crate::regions::classes::ClassRegions;
use crate::regions::table::Run;
use crate::support::error::Result;
use crate::support::memory;

impl ClassRegions {
    /// For each region, its shortest bridge to a region of the same class, in the order of the regions. Land
    /// of other classes counts as gap on the way. The map is searched once for each class.
    pub fn nearest(&self, options: &BridgeOptions) -> Result<Bridges> {
        options.check(&self.regions.options.geometry)?;
        let mut by_class = Vec::new();
        let mut runs = Vec::new();
        for row in 0..self.grid().rows() {
            self.regions.list_runs(row, &mut runs);
            memory::reserve(&mut by_class, runs.len())?;
            by_class.extend(runs.drain(..).map(|run| (row as u32, run)));
        }
        let class = |(_, run): &(u32, Run)| self.classes()[run.region as usize - 1];
        by_class.sort_unstable_by_key(|entry| (class(entry), entry.1.region));

        let has_two_regions = |runs: &&[(u32, Run)]| runs[0].1.region != runs[runs.len() - 1].1.region;
        let parts = by_class.chunk_by(|a, b| class(a) == class(b)).filter(has_two_regions).map(|runs| {
            let mut grid = self.grid().without_land()?;
            runs.iter()
                .for_each(|(row, run)| grid.land.set(*row as usize, run.start as usize..run.end as usize));
            // Alone, the class's regions keep their order.
            let ids = runs.chunk_by(|a, b| a.1.region == b.1.region).map(|runs| runs[0].1.region).collect();
            Ok((Regions::label(grid, &self.regions.options.clone().min_cells(0).min_area(0.0))?, ids))
        });
        nearest_of_parts(parts, options)
    }
}

/// The nearest bridges within each of several maps, as one list. Each map comes with the numbers that its
/// regions have in that list.
fn nearest_of_parts(
    parts: impl Iterator<Item = Result<(Regions, Vec<u32>)>>,
    options: &BridgeOptions,
) -> Result<Bridges> {
    let (mut spans, mut lists) = (Vec::new(), CellLists::default());
    for part in parts {
        let (regions, ids) = part?;
        let nearest = regions.nearest(options)?;
        for (index, &span) in nearest.spans().iter().enumerate() {
            memory::push(
                &mut spans,
                Span { from: ids[span.from as usize - 1], to: ids[span.to as usize - 1], ..span },
            )?;
            lists.push(&nearest.cells_of(index)?)?;
        }
    }
    let mut order = memory::collect(0..spans.len())?;
    order.sort_unstable_by_key(|&index| spans[index].from);
    let sorted = memory::collect(order.iter().map(|&index| spans[index]))?;
    Bridges::new(spans, BridgeCells::Listed(lists)).pick(sorted, &order)
}
