//! `join`: the cheapest tree that holds every region, in each part of the map that is connected.

mod rounds;
mod trees;

use crate::regions::Regions;
use crate::steiner::answers::Join;
use crate::steiner::forecast;
use crate::steiner::graph::Graph;
use crate::steiner::model::Model;
use crate::steiner::model::costs::OpeningCosts;
use crate::steiner::model::land::Land;
use crate::steiner::model::reach::CandidateCells;
use crate::steiner::model::scale::Scale;
use crate::steiner::options::JoinOptions;
use crate::steiner::sites;
use crate::steiner::work::Work;
use landbridge_support::error::{Error, Result};
use landbridge_support::job::Job;

impl Regions {
    /// Cheap cells to open so that all the regions that can be joined become one, and a proven bound on how
    /// cheap that can be. Paths may share cells and meet in the open, so it never costs more than the cells
    /// of the [`Route::Path`](crate::Route::Path) network.
    ///
    /// It is a Steiner tree, found by local search and bounded by dual ascent. Time grows about in step with
    /// the gap cells: a few seconds for a million. Memory is about 80 bytes for each, and more than
    /// [`Join::MAX_CELLS`] of them are refused.
    ///
    /// ```
    /// use landbridge::{JoinOptions, LabelOptions, Regions};
    ///
    /// let map = ".#.
    ///            #.#
    ///            .#.";
    /// let join = Regions::label(map.parse()?, &LabelOptions::new())?.join(&JoinOptions::new())?;
    /// assert_eq!(join.sites()[0].cells().collect::<Vec<_>>(), [(1, 1)]);
    /// assert_eq!((join.cost(), join.group_count(), join.is_optimal()), (1.0, 1, true));
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn join(&self, options: &JoinOptions) -> Result<Join> {
        let model = self.joining_model(options)?;
        let (graph, scale) = scaled_graph(&model)?;
        let (opened, bound) = rounds::solve(&model, &graph, options.effort.into())?;

        let opened = sites::needed_cells(&model, &graph, &opened)?;
        let cost = scale.sum(&model.costs_of(&opened)?);
        if cost.is_infinite() {
            return Err(Error::CostOverflow);
        }
        let (sites, groups) = sites::describe(&model, scale, &opened, None)?;
        Ok(Join { sites, groups, cost, cost_bound: scale.cost(bound).min(cost) })
    }

    /// About how many seconds of one core [`join`](Self::join) will take. A small map gets a bound instead, of well
    /// under a minute.
    pub fn join_seconds(&self, options: &JoinOptions) -> Result<f64> {
        forecast::seconds(self, options.effort, || Ok(self.joining_model(options)?.reach.len()))
    }

    fn joining_model<'a>(&'a self, options: &'a JoinOptions) -> Result<Model<'a>> {
        options.check()?;
        let land = Land::new(self)?;
        let costs = OpeningCosts::of(options);
        Ok(Model { reach: CandidateCells::everywhere(&land, &costs)?, land, costs })
    }
}

/// The graph, in a unit that is fine enough.
///
/// A few huge costs, as barriers are often given, would round all the others down to 0. So costs are capped
/// at four times that of a first tree. That keeps the bound true, since it lowers costs; and no later tree
/// holds a capped cell, since the start is within twice the best, and the search only improves on it.
fn scaled_graph(model: &Model) -> Result<(Graph, Scale)> {
    let mut costs = model.cell_costs()?;
    let mut cap = costs.iter().copied().fold(0.0, f64::max);
    loop {
        let scale = Scale::fitting(&costs);
        let graph = model.graph(|cost| scale.round_down(cost.min(cap)))?;
        if scale.is_exact {
            return Ok((graph, scale));
        }
        let job = Job::new(model.land.regions.control(), "scaling the costs", 8 * graph.len());
        let cells = trees::first(&graph, &trees::roots(&graph)?, &mut Work::new(&job))?.cells()?;
        let lower_cap = (4.0 * scale.sum(&model.costs_of(&cells)?)).max(f64::MIN_POSITIVE);
        if lower_cap >= cap / 2.0 {
            return Ok((graph, scale));
        }
        cap = lower_cap;
        costs.iter_mut().for_each(|cost| *cost = cost.min(cap));
    }
}
