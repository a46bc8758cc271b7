//! A map's regions as a graph.

use std::sync::Arc;

use crate::bridges::links::Links;
use crate::bridges::options::BridgeOptions;
use crate::graph::habitat_graph::{HabitatGraph, checked_sum};
use crate::graph::importance::Importance;
use crate::graph::options::RankOptions;
use crate::regions::Regions;
use landbridge_support::error::{Result, invalid};
use landbridge_support::memory;

/// The weights of a map's regions, the links between them, and the graph that those make.
#[derive(Debug)]
pub struct Habitat {
    weights: Arc<Vec<f64>>,
    links: Links,
    max_length: f64,
    graph: HabitatGraph,
}

impl Habitat {
    /// What each region is worth. Region `n` is at index `n - 1`.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The links between the regions.
    pub fn links(&self) -> &Links {
        &self.links
    }

    /// The length past which links do not exist.
    pub fn max_length(&self) -> f64 {
        self.max_length
    }

    /// The graph, whose nodes are the regions and whose links are in the order of [`links`](Self::links).
    pub fn graph(&self) -> &HabitatGraph {
        &self.graph
    }

    /// The graph of the same regions for a species whose links are no longer, without a new search for them. Its
    /// links are those of at most [`options.max_length(bridges)`](RankOptions::max_length), in their order.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, LabelOptions, RankOptions, Regions};
    ///
    /// let regions = Regions::label("#.#.......#".parse()?, &LabelOptions::new())?;
    /// let bridges = BridgeOptions::new();
    /// let habitat = regions.habitat(&bridges, &RankOptions::new(10.0))?;
    /// let slower = habitat.graph_for(&bridges, &RankOptions::new(1.0))?;
    /// assert_eq!(slower.reachability()?.nodes(), [1.5, 1.5, 1.0]);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn graph_for(&self, bridges: &BridgeOptions, options: &RankOptions) -> Result<HabitatGraph> {
        let max_length = options.max_length(bridges)?;
        if max_length > self.max_length {
            return invalid(format!("the links were found up to {}, not {max_length}", self.max_length));
        }
        // As in the search for links, one that is longer only by rounding exists.
        let within = triples(&self.links).filter(|&(.., length)| length <= max_length * (1.0 + 1e-12));
        HabitatGraph::new(&self.weights, memory::gather(within)?, options, &self.graph.control)
    }

    /// Ranks the regions and the links.
    pub fn rank(self) -> Result<Ranking> {
        Ok(Ranking { importance: self.graph.importance()?, links: self.links, max_length: self.max_length })
    }
}

/// Each link's two regions and its length.
pub(crate) fn triples(links: &Links) -> impl ExactSizeIterator<Item = (u32, u32, f64)> {
    links.bridges().iter().map(|link| (link.from_id(), link.to_id(), link.length()))
}

/// The links between a map's regions, and how much each region and each link matters.
#[derive(Debug, Clone)]
pub struct Ranking {
    links: Links,
    max_length: f64,
    importance: Importance,
}

impl Ranking {
    /// The links that were ranked.
    pub fn links(&self) -> &Links {
        &self.links
    }

    /// The length past which links do not exist.
    pub fn max_length(&self) -> f64 {
        self.max_length
    }

    /// The importance of the regions, as nodes, and of the links, in their order.
    pub fn importance(&self) -> &Importance {
        &self.importance
    }
}

impl Regions {
    /// Finds the [links](Self::links) up to [`options.max_length(bridges)`](RankOptions::max_length), and makes
    /// the graph. A region's weight is its area, unless [others](RankOptions::weights) are given.
    pub fn habitat(&self, bridges: &BridgeOptions, options: &RankOptions) -> Result<Habitat> {
        let max_length = options.max_length(bridges)?;
        let weights = match &options.weights {
            Some(weights) => weights.clone(),
            None => memory::collect(self.table()?.iter().map(|region| region.area()))?.into(),
        };
        if weights.len() != self.count() as usize {
            return invalid(format!("there are {} weights for {} regions", weights.len(), self.count()));
        }
        // Wrong weights are refused before the long search.
        checked_sum(&weights)?;
        let links = self.links(&bridges.clone().max_length(max_length))?;
        let graph = HabitatGraph::new(&weights, triples(&links), options, self.control())?;
        Ok(Habitat { weights, links, max_length, graph })
    }

    /// How much each region and each link of the [habitat](Self::habitat) matters.
    ///
    /// ```
    /// use landbridge::{BridgeOptions, LabelOptions, RankOptions, Regions};
    ///
    /// let regions = Regions::label("##.#.##".parse()?, &LabelOptions::new())?;
    /// let ranking = regions.rank(&BridgeOptions::new(), &RankOptions::new(1.0))?;
    /// // 4 + 1 + 4 within the regions, 4 between neighbours, and 2 across the stepping stone.
    /// assert_eq!(ranking.importance().numerator(), 15.0);
    /// let stone = ranking.importance().nodes()[1];
    /// assert!((stone.connector() - 100.0 * 2.0 / 15.0).abs() < 1e-9);
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn rank(&self, bridges: &BridgeOptions, options: &RankOptions) -> Result<Ranking> {
        self.habitat(bridges, options)?.rank()
    }
}
