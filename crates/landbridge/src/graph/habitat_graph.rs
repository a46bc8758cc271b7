//! A weighted graph that is checked and sifted once, and can then be asked many things.

use std::fmt;

use crate::graph::adjacency::{Adjacency, Link};
use crate::graph::kernel::Kernel;
use crate::graph::options::{Index, RankOptions};
use crate::graph::tour::tour;
use landbridge_support::control::Control;
use landbridge_support::error::{Error, MAX_LINKS, Result, invalid};
use landbridge_support::memory;

/// Weighted nodes, the links between them, and how well a species moves along those.
///
/// Each question visits each node as a source. For PC it searches only what differs from the source before, which on
/// a map is a small part of the graph. For IIC its time follows the pairs of nodes that links connect: about the
/// square of the largest group. Each thread's memory follows the nodes and the links.
///
/// ```
/// use landbridge::{Control, HabitatGraph, RankOptions};
///
/// let graph = HabitatGraph::new(&[4.0, 2.0], [(1, 2, 100.0)], &RankOptions::new(100.0), &Control::new())?;
/// let reachability = graph.reachability()?;
/// assert_eq!(reachability.nodes(), [4.0 + 2.0 / 2.0, 2.0 + 4.0 / 2.0]);
/// assert_eq!(reachability.numerator(), graph.importance()?.numerator());
/// # Ok::<(), landbridge::Error>(())
/// ```
pub struct HabitatGraph {
    pub(super) control: Control,
    /// Each given node has its number here. Those with weight come first, and neighbours in number are near each other.
    pub(super) numbers: Vec<u32>,
    pub(super) weighted_count: usize,
    /// These are the links that can matter while one node or link is removed. Their lengths are in ticks.
    pub(super) links: Adjacency,
    /// These are the ones among them that are needed while nothing is removed.
    pub(super) backbone: Adjacency,
    /// Each of `links` has its index here, among the `given_link_count` that were given.
    pub(super) origins: Vec<u32>,
    pub(super) given_link_count: usize,
    /// The weights are in units of `weight_unit`, a power of 2 that brings their sum between 1 and 2.
    pub(super) weights: Vec<f64>,
    pub(super) weight_unit: f64,
    pub(super) kernel: Kernel,
}

/// How much of a graph's weight each node reaches, and so how well the whole is connected.
#[derive(Debug, Clone, PartialEq)]
pub struct Reachability {
    pub(super) numerator: f64,
    pub(super) nodes: Vec<f64>,
}

impl Reachability {
    /// The sum of each node's weight times the weight that it reaches. But for rounding it is
    /// [`Importance::numerator`](crate::Importance::numerator).
    pub fn numerator(&self) -> f64 {
        self.numerator
    }

    /// The weight of one node that would be as well connected: the square root of the numerator.
    pub fn equivalent_area(&self) -> f64 {
        self.numerator.sqrt()
    }

    /// For each node, the sum of every node's weight times its reach, with the node's own. Node `n` is at index
    /// `n - 1`.
    pub fn nodes(&self) -> &[f64] {
        &self.nodes
    }
}

impl HabitatGraph {
    /// Node `n` has the weight `weights[n - 1]`, and a link is `(from, to, length)`; it may be crossed both ways.
    /// [`RankOptions::weights`] is not used.
    pub fn new(
        weights: &[f64],
        links: impl IntoIterator<Item = (u32, u32, f64), IntoIter: ExactSizeIterator>,
        options: &RankOptions,
        control: &Control,
    ) -> Result<Self> {
        options.check()?;
        let weight_sum = Some(checked_sum(weights)?).filter(|&sum| sum > 0.0).unwrap_or(1.0);
        let links = links.into_iter();
        let given_link_count = links.len();
        let mut links = checked_links(weights.len(), links, options)?;
        // Where all links are of one length, none has a way around.
        let may_drop_links = options.index == Index::Pc;
        if may_drop_links {
            links = Adjacency::new(weights.len(), &links)?.needed_links(1, control)?;
        }

        // All the pairs whose reach is below this add up to less than the rounding of the lightest node's own
        // part, so leaving them out changes no node's importance. The floor keeps every reach fit to divide by.
        let lightest = weights.iter().copied().filter(|&weight| weight > 0.0).fold(weight_sum, f64::min);
        let negligible = (f64::EPSILON / 4.0 * (lightest / weight_sum).powi(2)).max(1e-200);
        let kernel = Kernel::new(options, negligible);
        links.retain_mut(|link| kernel.ticks_of(link.length).map(|ticks| link.length = ticks).is_some());

        let mut tour = tour(weights.len(), &links)?;
        tour.sort_by_key(|&node| weights[node as usize] == 0.0);
        let mut numbers = memory::zeroed(weights.len())?;
        tour.iter().zip(0..).for_each(|(&node, number)| numbers[node as usize] = number);
        let origins = memory::collect(links.iter().map(|link| link.id))?;
        for (link, id) in links.iter_mut().zip(0..) {
            *link = Link { ends: link.ends.map(|end| numbers[end as usize]), id, ..*link };
        }
        let needed = Adjacency::new(weights.len(), &links)?;
        if may_drop_links {
            links = needed.needed_links(0, control)?;
        }
        let weight_unit = weight_sum.log2().floor().exp2();
        Ok(Self {
            control: control.clone(),
            numbers,
            weighted_count: weights.iter().filter(|&&weight| weight > 0.0).count(),
            links: needed,
            backbone: Adjacency::new(weights.len(), &links)?,
            origins,
            given_link_count,
            weights: memory::collect(tour.iter().map(|&node| weights[node as usize] / weight_unit))?,
            weight_unit,
            kernel,
        })
    }
}

impl fmt::Debug for HabitatGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HabitatGraph")
            .field("node_count", &self.weights.len())
            .field("link_count", &self.given_link_count)
            .finish_non_exhaustive()
    }
}

/// The sum of the weights, which must be fit to square.
pub(crate) fn checked_sum(weights: &[f64]) -> Result<f64> {
    if let Some(weight) = weights.iter().find(|weight| !(0.0..=f64::MAX).contains(*weight)) {
        return invalid(format!("a weight must be a finite number, 0 or more, and {weight} is not"));
    }
    match weights.iter().sum() {
        _ if weights.len() >= u32::MAX as usize => Err(Error::TooManyRegions),
        sum @ (0.0 | 1e-150..1e150) => Ok(sum),
        sum => invalid(format!("the weights add up to {sum:e}, whose square cannot be held: scale them")),
    }
}

/// The links that exist for the index, with their lengths as it measures them.
fn checked_links(
    node_count: usize,
    links: impl ExactSizeIterator<Item = (u32, u32, f64)>,
    options: &RankOptions,
) -> Result<Vec<Link>> {
    if links.len() > MAX_LINKS {
        return Err(Error::TooManyLinks);
    }
    let mut checked = memory::with_capacity(links.len())?;
    for (id, (from, to, length)) in (0..).zip(links) {
        if from == to || from.min(to) == 0 || from.max(to) as usize > node_count {
            return invalid(format!(
                "a link must join two of the nodes 1 to {node_count}, not {from} and {to}"
            ));
        }
        if !(0.0..=f64::MAX).contains(&length) {
            return invalid(format!(
                "a link's length must be a finite number, 0 or more, and {length} is not"
            ));
        }
        let length = match options.index {
            Index::Pc => length.abs(),
            Index::Iic if length <= options.dispersal * (1.0 + 1e-12) => 1.0,
            Index::Iic => continue,
        };
        checked.push(Link { ends: [from - 1, to - 1], length, id });
    }
    Ok(checked)
}
