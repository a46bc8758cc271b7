//! `restore`: the tree of greatest area that costs no more than a budget.
//!
//! | module | job |
//! | --- | --- |
//! | `plans` | good plans: grow a tree, cut it to the budget, make it cheaper, and grow again |
//! | `cut` | the best part of a tree for a budget |
//! | `relaxation` | a bound on the area, from the regions' shares |
//! | `problem` | a graph with areas, and the removal of nodes that no better plan holds |
//! | `subproblem` | a set of plans, and how it is split |
//! | `rooted`, `unrooted` | one step of the branch and bound, for plans with and without a known region |
//! | `skeleton` | the part of a large problem on which the search begins |
//! | `branch` | the order of the steps, and when to stop |

mod branch;
mod cut;
mod plans;
mod problem;
mod relaxation;
mod rooted;
mod skeleton;
mod subproblem;
mod unrooted;

use std::sync::Arc;

use crate::grid::cell::{At, Cell};
use crate::regions::Regions;
use crate::steiner::answers::Restoration;
use crate::steiner::forecast;
use crate::steiner::graph::{Graph, Node};
use crate::steiner::model::Model;
use crate::steiner::model::costs::OpeningCosts;
use crate::steiner::model::land::Land;
use crate::steiner::model::reach::CandidateCells;
use crate::steiner::model::scale::Scale;
use crate::steiner::options::{Budget, RestoreOptions};
use crate::steiner::restore::branch::Limits;
use crate::steiner::restore::plans::Plan;
use crate::steiner::restore::problem::Problem;
use crate::steiner::sites;
use landbridge_support::error::{Result, invalid};

impl Regions {
    /// The cells to open, within a budget, that put the greatest area of land in one region, and a proven
    /// bound on that area. Opened cells do not count as land, and none is opened that is not needed.
    ///
    /// It is a branch and bound over Steiner trees, which stops when its plan is proven best or after a fixed
    /// amount of work: a few seconds, and longer where millions of gap cells are within reach of the budget.
    /// Memory is about 140 bytes for each of those, and more than [`Join::MAX_CELLS`](crate::Join::MAX_CELLS)
    /// of them are refused.
    ///
    /// ```
    /// use landbridge::{Budget, LabelOptions, Regions, RestoreOptions};
    ///
    /// let regions = Regions::label("#.####..###".parse()?, &LabelOptions::new())?;
    /// let plan = regions.restore(Budget::Cost(2.0), &RestoreOptions::new())?;
    /// assert_eq!(plan.sites()[0].cells().collect::<Vec<_>>(), [(0, 6), (0, 7)]);
    /// assert_eq!((plan.joined_cells(), plan.is_optimal()), (7, true));
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn restore(&self, budget: Budget, options: &RestoreOptions) -> Result<Restoration> {
        let (model, budget, start) = self.restoring_model(budget, options)?;
        if self.count() == 0 {
            return Ok(Restoration::EMPTY);
        }
        let scale = Scale::fitting(&model.cell_costs()?);
        let limits = Limits { effort: options.common.effort.into(), large_nodes: options.large_nodes };
        let solve = |graph| solve(&model, graph, scale.budget(budget), start, limits);

        // With costs rounded down, every true plan is allowed, so the bound holds. In the rare case that the
        // plan then overspends, costs that are rounded up give one that cannot.
        let (mut plan, bound) = solve(model.graph(|cost| scale.round_down(cost))?)?;
        if !scale.is_within(&model.costs_of(&plan.cells)?, budget) {
            plan = solve(model.graph(|cost| scale.round_up(cost))?)?.0;
        }

        let (mut sites, groups) = sites::describe(&model, scale, &plan.cells, start)?;
        sites.sort_by(|a, b| b.gain_area().total_cmp(&a.gain_area()));
        let land = &model.land;
        let joined_group = land.nodes.iter().position(|&node| node == plan.root).map(|region| groups[region]);
        let joined_sizes =
            self.sizes()?.iter().zip(&groups).filter(|&(_, &group)| Some(group) == joined_group);
        Ok(Restoration {
            cost: scale.sum(&model.costs_of(&plan.cells)?).min(budget),
            joined_cells: joined_sizes.map(|(cells, _)| cells).sum(),
            joined_area: land.ground_area(plan.area),
            area_before: land.ground_area(land.areas[start.unwrap_or_else(|| largest(&land.areas)) as usize]),
            area_bound: land.ground_area(bound),
            sites,
            groups,
            joined_group,
        })
    }

    /// About how many seconds of one core [`restore`](Self::restore) will take. A small map gets a bound instead, of
    /// well under a minute.
    pub fn restore_seconds(&self, budget: Budget, options: &RestoreOptions) -> Result<f64> {
        let cells_in_reach = || Ok(self.restoring_model(budget, options)?.0.reach.len());
        forecast::seconds(self, options.common.effort, cells_in_reach)
    }

    /// The model, the budget in its costs, and the node of the start.
    fn restoring_model<'a>(
        &'a self,
        budget: Budget,
        options: &'a RestoreOptions,
    ) -> Result<(Model<'a>, f64, Option<Node>)> {
        options.common.check()?;
        let (budget, costs) = match budget {
            Budget::Cost(cost) => (cost, OpeningCosts::of(&options.common)),
            Budget::Area(area) if options.common.costs.is_none() => (area, OpeningCosts::areas(self)?),
            Budget::Area(_) => return invalid("a budget that is an area cannot go with costs"),
        };
        if !(budget.is_finite() && budget >= 0.0) {
            return invalid(format!("the budget must be a finite number, 0 or more, and {budget} is not"));
        }
        let land = Land::new(self)?;
        let start = options.start.map(|(row, col)| start_node(&land, row, col)).transpose()?;
        let reach = CandidateCells::within(&land, &costs, budget, start)?;
        Ok((Model { reach, land, costs }, budget, start))
    }
}

fn start_node(land: &Land, row: usize, col: usize) -> Result<Node> {
    let grid = land.regions.grid();
    let trouble = match grid.get(row, col) {
        None => format!("outside the map of {} rows and {} columns", grid.rows(), grid.cols()),
        Some(cell) => match land.node_at(At::new(row, col)) {
            Some(node) => return Ok(node),
            None if cell == Cell::Blocked => "a blocked cell".into(),
            None => "a gap cell".into(),
        },
    };
    invalid(format!("the start must be land, and row {row}, column {col} is {trouble}"))
}

/// The first of the regions of greatest area.
fn largest(areas: &[u64]) -> Node {
    (0..areas.len()).rev().max_by_key(|&region| areas[region]).unwrap_or(0) as Node
}

/// A plan with no needless cell, and a bound on the area of any.
fn solve(
    model: &Model,
    graph: Graph,
    budget: u64,
    start: Option<Node>,
    limits: Limits,
) -> Result<(Plan, u64)> {
    let problem = Arc::new(Problem::new(graph, &model.land.areas, budget)?);
    let (mut plan, bound) = branch::solve(&problem, start, limits, model.land.regions.control())?;
    plan.cells = sites::needed_cells(model, &problem.graph, &plan.cells)?;
    Ok((plan, bound))
}
