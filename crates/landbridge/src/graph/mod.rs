//! How much each region, and each link, matters to the connectivity of the whole: the indices PC and IIC.
//!
//! Both sum, over all pairs of nodes, the two weights times a reach that falls with the pair's distance. So
//! they split by source: `tree` finds the shortest paths from one, `reach` weighs them, `removal` finds what
//! each node and link is worth to them, and `ranker` adds up all the sources.

mod adjacency;
mod frontier;
pub(crate) mod importance;
pub(crate) mod options;
mod ranker;
mod reach;
mod removal;
mod totals;
mod tree;

use crate::bridges::links::Links;
use crate::bridges::options::BridgeOptions;
use crate::graph::importance::Importance;
use crate::graph::options::{Index, RankOptions};
use crate::graph::ranker::{Ranker, checked_sum};
use crate::regions::Regions;
use landbridge_support::control::Control;
use landbridge_support::error::{Result, invalid};
use landbridge_support::memory;

/// With no greatest length given, links end where their probability falls to this.
const LEAST_PROBABILITY: f64 = 0.01;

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
    /// Finds the [links](Self::links), and ranks them and the regions as [`rank_graph`] does. A region's
    /// weight is its area, unless [others](RankOptions::weights) are given.
    ///
    /// For [`Index::Pc`] links reach the [greatest length](BridgeOptions::max_length), or without one the
    /// length whose probability is 0.01. For [`Index::Iic`] they reach the dispersal length, and no other may
    /// be given.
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
        rank_with_forecast(self, bridges, options, |_| ())
    }
}

/// [`Regions::rank`], which first tells `forecast` about how many steps it will take.
pub fn rank_with_forecast(
    regions: &Regions,
    bridges: &BridgeOptions,
    options: &RankOptions,
    forecast: impl FnOnce(f64),
) -> Result<Ranking> {
    options.check()?;
    let max_length = match (options.index, bridges.max_length) {
        (Index::Pc, given) => given.unwrap_or(options.length_with(LEAST_PROBABILITY)),
        (Index::Iic, None) => options.dispersal,
        (Index::Iic, Some(_)) => {
            return invalid("for IIC the greatest length of a link is the dispersal length");
        }
    };
    let weights = match &options.weights {
        Some(weights) => weights.clone(),
        None => memory::collect(regions.table()?.iter().map(|region| region.area()))?.into(),
    };
    if weights.len() != regions.count() as usize {
        return invalid(format!("there are {} weights for {} regions", weights.len(), regions.count()));
    }
    checked_sum(&weights)?;

    let links = regions.links(&bridges.clone().max_length(max_length))?;
    let triples = links.bridges().iter().map(|link| (link.from_id(), link.to_id(), link.length()));
    let ranker = Ranker::new(&weights, triples, options, regions.control())?;
    forecast(ranker.estimate_work()?);
    Ok(Ranking { importance: ranker.rank()?, links, max_length })
}

/// The exact importance of every node and every link of any graph.
///
/// Node `n` has the weight `weights[n - 1]`, and a link is `(from, to, length)`; it may be crossed both ways.
/// [`RankOptions::weights`] is not used.
///
/// It takes one search from each node, so its time follows the pairs of nodes that links connect: about the
/// square of the largest group. A [cutoff](RankOptions::cutoff) leaves only the pairs within it. Each thread's
/// memory follows the nodes and the links.
///
/// ```
/// use landbridge::{Control, Index, RankOptions, rank_graph};
///
/// let links = [(1, 2, 80.0), (2, 3, 60.0), (1, 3, 250.0)];
/// let options = RankOptions::new(100.0).index(Index::Iic);
/// let importance = rank_graph(&[3.0, 1.0, 3.0], &links, &options, &Control::new())?;
/// assert_eq!(importance.numerator(), 31.0);
/// assert_eq!(importance.links()[2], 0.0);
/// # Ok::<(), landbridge::Error>(())
/// ```
pub fn rank_graph(
    weights: &[f64],
    links: &[(u32, u32, f64)],
    options: &RankOptions,
    control: &Control,
) -> Result<Importance> {
    options.check()?;
    Ranker::new(weights, links.iter().copied(), options, control)?.rank()
}
