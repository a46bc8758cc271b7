//! What a change of the land does to connectivity, and to whom.
//!
//! A land cell's *reachable worth* is that of its region, as a node of the habitat graph. The index's numerator is
//! the sum, over the cells, of their own worth times that. So a walk over the cells of both maps gives each region's
//! share of the change, however regions were cut or merged.

use std::sync::Arc;

use landbridge_support::error::{Result, invalid};
use landbridge_support::job::Job;
use landbridge_support::memory::{collect, zeroed};
use rustc_hash::FxHashSet;

use crate::bridges::options::BridgeOptions;
use crate::graph::habitat::{Habitat, triples};
use crate::graph::habitat_graph::{HabitatGraph, Reachability};
use crate::graph::options::RankOptions;
use crate::regions::Regions;
use crate::regions::worth::{QualityAt, sum_of_quality};

/// How a species moves on each of two maps, and what their cells are worth to it.
#[derive(Clone)]
pub struct CompareOptions {
    species: RankOptions,
    bridges: [BridgeOptions; 2],
    quality: Option<Arc<QualityAt>>,
}

impl CompareOptions {
    /// Both maps have these `bridges`, and a cell is worth its area. `species` may have no weights of its own.
    pub fn new(bridges: BridgeOptions, species: RankOptions) -> Self {
        Self { species, bridges: [bridges.clone(), bridges], quality: None }
    }

    /// The second map has other bridges, as when its costs differ.
    pub fn bridges_after(mut self, bridges: BridgeOptions) -> Self {
        self.bridges[1] = bridges;
        self
    }

    /// A cell is worth its area times `quality_at(row, col)`, which is 0 or more.
    pub fn quality(mut self, quality_at: impl Fn(usize, usize) -> f64 + Send + Sync + 'static) -> Self {
        self.quality = Some(Arc::new(quality_at));
        self
    }

    fn habitat_of(&self, regions: &Regions, bridges: &BridgeOptions) -> Result<Habitat> {
        let mut species = self.species.clone();
        if let Some(quality_at) = &self.quality {
            species = species.weights(regions.worths(&**quality_at)?);
        }
        regions.habitat(bridges, &species)
    }
}

/// What becomes of one region of the first map.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct RegionChange {
    /// The area of its cells that are no longer land.
    pub lost_area: f64,
    /// The number of regions afterwards that share a cell with it.
    pub pieces: u32,
    /// The sum over all regions of their worth times their reach from it.
    pub reachable_before: f64,
    /// The mean of the same over its cells afterwards, where a cell that is lost reaches nothing.
    pub reachable_after: f64,
    /// The per cent of the numerator before that its cells lose. A gain is negative.
    pub loss: f64,
}

/// Three parts that add up to the change in equivalent area.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Causes {
    /// The change from taking away the worth of the land that is lost, with the links as they were.
    pub lost_land: f64,
    /// The change from giving the land that remains its new regions and links.
    pub connections: f64,
    /// The change from then adding the worth of the new land.
    pub new_land: f64,
}

/// One of the two maps of a [`Comparison`].
#[derive(Debug)]
pub struct ComparedMap {
    habitat: Habitat,
    reachability: Reachability,
    /// The worth that each region has in cells that are land on both maps.
    lasting_worth: Vec<f64>,
    /// Whether some of its land is not land on the other map.
    has_own_land: bool,
}

impl ComparedMap {
    fn new(habitat: Habitat) -> Result<Self> {
        let reachability = habitat.graph().reachability()?;
        let lasting_worth = zeroed(habitat.weights().len())?;
        Ok(Self { habitat, reachability, lasting_worth, has_own_land: false })
    }

    /// The regions' worths and links.
    pub fn habitat(&self) -> &Habitat {
        &self.habitat
    }

    /// The index, and what each region reaches.
    pub fn reachability(&self) -> &Reachability {
        &self.reachability
    }

    /// The reachable worth of a cell of the region `number`, which is 0 for a cell that is not land.
    pub fn reachable_from(&self, number: u32) -> f64 {
        number.checked_sub(1).map_or(0.0, |index| self.reachability.nodes()[index as usize])
    }

    fn lasting_equivalent_area(&self, species: &RankOptions) -> Result<f64> {
        if !self.has_own_land {
            return Ok(self.reachability.equivalent_area());
        }
        let (links, control) = (triples(self.habitat.links()), &self.habitat.graph().control);
        Ok(HabitatGraph::new(&self.lasting_worth, links, species, control)?.reachability()?.equivalent_area())
    }
}

/// Two maps on the same cells, and what each region of the first loses.
#[derive(Debug)]
pub struct Comparison {
    before: ComparedMap,
    after: ComparedMap,
    changes: Vec<RegionChange>,
    species: RankOptions,
}

impl Comparison {
    /// The first map.
    pub fn before(&self) -> &ComparedMap {
        &self.before
    }

    /// The second map.
    pub fn after(&self) -> &ComparedMap {
        &self.after
    }

    /// What becomes of each region of the first map. Region `n` is at index `n - 1`.
    pub fn changes(&self) -> &[RegionChange] {
        &self.changes
    }

    /// Why the equivalent area has changed. This may take as long again as the comparison did.
    pub fn causes(&self) -> Result<Causes> {
        let before = self.before.lasting_equivalent_area(&self.species)?;
        let after = self.after.lasting_equivalent_area(&self.species)?;
        Ok(Causes {
            lost_land: before - self.before.reachability.equivalent_area(),
            connections: after - before,
            new_land: self.after.reachability.equivalent_area() - after,
        })
    }
}

impl Regions {
    /// How connectivity changes from these regions to those of `after`, which has the same rows and columns.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, CompareOptions, LabelOptions, RankOptions, Regions};
    ///
    /// let before = Regions::label("#####".parse()?, &LabelOptions::new())?;
    /// let after = Regions::label("##x##".parse()?, &LabelOptions::new())?;
    /// let options = CompareOptions::new(BridgeOptions::new(), RankOptions::new(10.0));
    /// let road = before.compare(&after, &options)?;
    /// assert_eq!(road.after().reachability().numerator(), 8.0);
    /// assert_eq!((road.changes()[0].pieces, road.changes()[0].loss), (2, 68.0));
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn compare(&self, after: &Regions, options: &CompareOptions) -> Result<Comparison> {
        self.habitat_pair(after, options)?.compare()
    }

    /// The first half of [`compare`](Self::compare): the links of both maps, which tell how long the rest will take.
    pub fn habitat_pair<'a>(
        &'a self,
        after: &'a Regions,
        options: &'a CompareOptions,
    ) -> Result<HabitatPair<'a>> {
        let (rows, cols) = (self.grid().rows(), self.grid().cols());
        if (rows, cols) != (after.grid().rows(), after.grid().cols()) {
            return invalid("the maps to compare must have the same rows and columns");
        }
        if options.species.weights.is_some() {
            return invalid("a comparison takes the quality of cells, not the weights of regions");
        }
        let habitats =
            [options.habitat_of(self, &options.bridges[0])?, options.habitat_of(after, &options.bridges[1])?];
        Ok(HabitatPair { maps: [self, after], habitats, options })
    }
}

/// The habitats of two maps that are about to be compared.
pub struct HabitatPair<'a> {
    maps: [&'a Regions; 2],
    habitats: [Habitat; 2],
    options: &'a CompareOptions,
}

impl HabitatPair<'_> {
    /// About how many seconds of one core [`compare`](Self::compare) will take.
    pub fn seconds(&self) -> Result<f64> {
        self.habitats.iter().map(|habitat| habitat.graph().reachability_seconds()).sum()
    }

    /// How connectivity changes from the first map to the second.
    pub fn compare(self) -> Result<Comparison> {
        let Self { maps: [before, after], habitats: [was, now], options } = self;
        let (mut was, mut now) = (ComparedMap::new(was)?, ComparedMap::new(now)?);
        let (rows, cols) = (before.grid().rows(), before.grid().cols());
        let mut changes = collect((0..before.count()).map(|_| RegionChange::default()))?;
        let mut overlaps = FxHashSet::default();

        let job = Job::new(before.control(), "comparing", rows);
        let (mut old_row, mut new_row) = (zeroed::<u32>(cols)?, zeroed::<u32>(cols)?);
        for row in 0..rows {
            before.fill_labels(row, &mut old_row)?;
            after.fill_labels(row, &mut new_row)?;
            let cell_area = before.options.geometry.cell_area(row);
            let mut col = 0;
            while col < cols {
                let (old, new, start) = (old_row[col], new_row[col], col);
                while col < cols && (old_row[col], new_row[col]) == (old, new) {
                    col += 1;
                }
                if old == 0 {
                    now.has_own_land |= new != 0;
                    continue;
                }
                let cells = (col - start) as f64;
                let quality = options.quality.as_deref().map(|at| sum_of_quality(at, row, start..col));
                let worth = cell_area * quality.unwrap_or(Ok(cells))?;
                let change = &mut changes[old as usize - 1];
                change.reachable_after += cells * now.reachable_from(new);
                change.loss += worth * (was.reachable_from(old) - now.reachable_from(new));
                if new == 0 {
                    change.lost_area += cells * cell_area;
                    was.has_own_land = true;
                } else {
                    change.pieces += u32::from(overlaps.insert((old, new)));
                    was.lasting_worth[old as usize - 1] += worth;
                    now.lasting_worth[new as usize - 1] += worth;
                }
            }
            job.advance(1)?;
        }

        let numerator = was.reachability.numerator();
        for ((change, &cells), number) in changes.iter_mut().zip(before.sizes()?).zip(1..) {
            change.reachable_before = was.reachable_from(number);
            change.reachable_after /= cells as f64;
            change.loss = if numerator > 0.0 { 100.0 * change.loss / numerator } else { 0.0 };
        }
        Ok(Comparison { before: was, after: now, changes, species: options.species.clone() })
    }
}
