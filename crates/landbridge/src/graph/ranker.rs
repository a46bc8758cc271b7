//! Walking a graph's sources on all threads, and adding up what they find.

use std::ops::Range;

use crate::graph::habitat_graph::{HabitatGraph, Reachability};
use crate::graph::importance::{Importance, NodeImportance};
use crate::graph::kernel::Kernel;
use crate::graph::ledger::Ledger;
use crate::graph::totals::Totals;
use crate::graph::walker::{Walked, Walker};
use crate::graph::worth::Worth;
use crate::graph::worth::exponential::ExponentialWorth;
use crate::graph::worth::harmonic::HarmonicWorth;
use landbridge_support::error::{Result, invalid};
use landbridge_support::job::{Job, SHORT_SECONDS, pieces};
use landbridge_support::memory;

/// One core takes about so many steps of a walk in a second.
const STEPS_PER_SECOND: f64 = 1e8;
/// A search and all its removals take about so many steps for each node and link.
const STEPS_PER_ITEM: f64 = 10.0;
/// The walks of a sample, and the sources of each.
const SAMPLE: [usize; 2] = [8, 24];

impl HabitatGraph {
    /// The index and what each node reaches. Nothing is removed, so it is quicker than
    /// [`importance`](Self::importance).
    pub fn reachability(&self) -> Result<Reachability> {
        let tasks = [0..self.weighted_count, self.weighted_count..self.weights.len()];
        let tasks = memory::gather(tasks.into_iter().flat_map(|sources| self.tasks(sources)))?;
        let others = others(self.walk("measuring connectivity", &tasks, None)?)?;
        let reached = |&node: &u32| (self.weights[node as usize] + others[node as usize]) * self.weight_unit;
        Ok(Reachability {
            numerator: self.numerator(&others) * self.weight_unit * self.weight_unit,
            nodes: memory::collect(self.numbers.iter().map(reached))?,
        })
    }

    /// The exact importance of every node and every link. It is an error if every weight is 0.
    pub fn importance(&self) -> Result<Importance> {
        if self.weighted_count == 0 && !self.weights.is_empty() {
            return invalid("every weight is 0, so there is nothing to lose and nothing to rank");
        }
        let losses = self.no_losses()?;
        let tasks = memory::collect(self.tasks(0..self.weighted_count))?;
        let others = others(self.walk("ranking", &tasks, Some(&losses))?)?;
        let losses = losses.into_floats()?;
        let (node_losses, link_losses) = losses.split_at(self.weights.len());

        let numerator = self.numerator(&others);
        let per_cent = |part: f64| 100.0 * (part / numerator);
        let nodes = memory::collect(self.numbers.iter().map(|&node| {
            let weight = self.weights[node as usize];
            NodeImportance {
                intra: per_cent(weight * weight),
                flux: per_cent(2.0 * weight * others.get(node as usize).unwrap_or(&0.0)),
                connector: per_cent(node_losses[node as usize]),
            }
        }))?;
        let mut links = memory::zeroed(self.given_link_count)?;
        for (&origin, &loss) in self.origins.iter().zip(link_losses) {
            links[origin as usize] = per_cent(loss);
        }
        Ok(Importance { numerator: numerator * self.weight_unit * self.weight_unit, nodes, links })
    }

    /// About how many seconds of one core [`reachability`](Self::reachability) will take, from a sample of its work.
    /// A small graph gets a bound instead, of well under a minute.
    pub fn reachability_seconds(&self) -> Result<f64> {
        self.forecast(self.weights.len(), None)
    }

    /// The same forecast for [`importance`](Self::importance).
    pub fn importance_seconds(&self) -> Result<f64> {
        self.forecast(self.weighted_count, Some(&self.no_losses()?))
    }

    fn forecast(&self, source_count: usize, losses: Option<&Totals>) -> Result<f64> {
        let items = self.weights.len() + self.links.link_count();
        let bound = source_count as f64 * items as f64 * STEPS_PER_ITEM / STEPS_PER_SECOND;
        if bound < SHORT_SECONDS {
            return Ok(bound);
        }
        let [walks, sources] = SAMPLE;
        let parts = pieces(0..source_count, source_count.div_ceil(walks));
        let sample: Vec<_> = parts.map(|part| part.start..part.end.min(part.start + sources)).collect();
        let walked = self.walk("forecasting", &sample, losses)?;
        let task_len = source_count as f64 / self.tasks(0..source_count).len() as f64;
        let per_source = walked.iter().map(|Walked { steps, .. }| {
            let later = steps[1..].iter().sum::<usize>() as f64 / (steps.len() - 1).max(1) as f64;
            steps[0] as f64 / task_len + later
        });
        Ok(per_source.sum::<f64>() / walked.len() as f64 * source_count as f64 / STEPS_PER_SECOND)
    }

    fn no_losses(&self) -> Result<Totals> {
        Totals::new(self.weights.len() + self.links.link_count())
    }

    /// The tasks do not follow the threads, since the sums within one are rounded. Each begins with a whole search,
    /// which costs as much as ten or twenty later sources.
    fn tasks(&self, sources: Range<usize>) -> impl ExactSizeIterator<Item = Range<usize>> {
        pieces(sources, (self.weights.len() / 32).clamp(128, 1024))
    }

    fn numerator(&self, others: &[f64]) -> f64 {
        self.weights.iter().zip(others).fold(0.0, |sum, (weight, others)| sum + weight * (weight + others))
    }

    /// Each removal's loss is added to `losses`, if there are any.
    fn walk(
        &self,
        stage: &'static str,
        tasks: &[Range<usize>],
        losses: Option<&Totals>,
    ) -> Result<Vec<Walked>> {
        let job = Job::new(&self.control, stage, tasks.iter().map(Range::len).sum());
        match &self.kernel {
            Kernel::Exponential(kernel) => {
                self.walk_with(|| ExponentialWorth::new(kernel, &self.weights), &job, tasks, losses)
            }
            Kernel::Harmonic => self.walk_with(|| HarmonicWorth::new(&self.weights), &job, tasks, losses),
        }
    }

    fn walk_with<W: Worth>(
        &self,
        new_worth: impl Fn() -> Result<W> + Sync,
        job: &Job<'_>,
        tasks: &[Range<usize>],
        losses: Option<&Totals>,
    ) -> Result<Vec<Walked>> {
        let new_walker =
            || Walker::new(self, new_worth()?, losses.map(|_| Ledger::new(&self.links)).transpose()?);
        job.map_with(tasks.iter(), new_walker, |walker, sources| {
            let walker = walker.as_mut().map_err(|error| error.clone())?;
            let walked = walker.walk(sources.clone(), job)?;
            if let Some((losses, ledger)) = losses.zip(walker.ledger.as_mut()) {
                losses.take(&mut ledger.losses);
            }
            Ok(walked)
        })
    }
}

fn others(walked: Vec<Walked>) -> Result<Vec<f64>> {
    memory::concat(walked.into_iter().map(|walked| walked.others).collect())
}
