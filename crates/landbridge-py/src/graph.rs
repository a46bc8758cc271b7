//! The native side of `rank_graph`.

use landbridge::{Index, RankOptions};
use pyo3::prelude::*;

use crate::work;

/// The numerator, each node's importance with its three parts, and each link's importance.
type Importances = (f64, Vec<[f64; 4]>, Vec<f64>);

/// `species` is the dispersal distance, whether the index is IIC, the probability and the cutoff.
#[pyfunction]
pub(crate) fn rank_graph(
    py: Python<'_>,
    weights: Vec<f64>,
    links: Vec<(u32, u32, f64)>,
    species: (f64, bool, f64, f64),
    threads: usize,
) -> PyResult<Importances> {
    let (dispersal, is_iic, probability, cutoff) = species;
    let index = if is_iic { Index::Iic } else { Index::Pc };
    let options = RankOptions::new(dispersal).index(index).probability(probability).cutoff(cutoff);
    work::run(py, |_| {
        let importance = landbridge::rank_graph(&weights, &links, &options, &work::interruptible(threads))?;
        let nodes =
            importance.nodes().iter().map(|node| [node.total(), node.intra(), node.flux(), node.connector()]);
        Ok((importance.numerator(), nodes.collect(), importance.links().to_vec()))
    })
}
