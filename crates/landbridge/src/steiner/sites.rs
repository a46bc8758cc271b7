//! From opened cells back to the map: dropping those that are not needed, and describing the rest as sites.

use std::cmp::Reverse;

use crate::grid::cell::At;
use crate::steiner::graph::{Graph, Node};
use crate::steiner::leave_out::Joined;
use crate::steiner::model::Model;
use crate::steiner::model::scale::Scale;
use crate::steiner::ranked::Ranked;
use crate::steiner::work::Work;
use landbridge_support::bit_set::BitSet;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::{memory, union_find};

/// A connected piece of opened cells.
#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    cells: Vec<At>,
    area: f64,
    cost: f64,
    region_count: u32,
    gain_area: f64,
}

impl Site {
    pub(super) const EMPTY: Self =
        Self { cells: Vec::new(), area: 0.0, cost: 0.0, region_count: 0, gain_area: 0.0 };

    /// The `(row, col)` of its cells, in scan order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone + '_ {
        self.cells.iter().map(|at| at.pair())
    }

    /// Its area on the ground.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// The cost of its cells.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The number of regions that it touches.
    pub fn region_count(&self) -> u32 {
        self.region_count
    }

    /// The area of the land that is cut off if this site alone stays closed: cut off from the
    /// [start](crate::RestoreOptions::start), or without one from the largest part that is left.
    pub fn gain_area(&self) -> f64 {
        self.gain_area
    }
}

/// The cells that stay, rising, when each of `opened` is dropped if the rest join the same regions, dearest
/// first. A tree needs all its cells, but cells that touch on the map without an edge in the tree may not.
///
/// None of those that stay can be dropped: each was needed even when more cells were there.
pub(super) fn needed_cells(model: &Model, graph: &Graph, opened: &[Node]) -> Result<Vec<Node>> {
    let job = Job::new(model.land.regions.control(), "checking the cells", steps_to_leave_out(opened.len()));
    let nodes = graph.regions().chain(opened.iter().copied()).map(|node| node as usize);
    let nodes = Ranked::new(BitSet::of(graph.len(), nodes)?)?;
    let graph = graph.subgraph(&nodes)?;
    let mut cells = memory::collect(graph.cells())?;
    cells.sort_unstable_by_key(|&cell| (Reverse(graph.cost(cell)), cell));

    let mut joined = Joined::new(&graph, &model.land.areas)?;
    let all_joins = joined.with(&cells, |joined| joined.join_count());
    let mut needed = Vec::new();
    memory::reserve(&mut needed, cells.len())?;
    let mut keep = |without: &Joined, cell| {
        let is_needed = without.join_count() < all_joins;
        if is_needed {
            needed.push(nodes.member(cell) as Node);
        }
        is_needed
    };
    joined.leave_each_out(&cells, &mut keep, &mut Work::new(&job))?;
    needed.sort_unstable();
    Ok(needed)
}

/// The sites of `opened`, which is rising, in scan order; and the group of each region.
pub(super) fn describe(
    model: &Model,
    scale: Scale,
    opened: &[Node],
    start: Option<Node>,
) -> Result<(Vec<Site>, Vec<u32>)> {
    let land = &model.land;
    let mut sites = connected_pieces(model, opened)?;
    // The land's nodes, with each site as one cell between those that it touches.
    let mut graph = Graph::default();
    graph.reset(land.node_count(), sites.len())?;
    for site in &mut sites {
        let around = site.cells.iter().flat_map(|&at| land.around(at));
        let mut touched = memory::gather(around.filter_map(|at| land.region_at(at)))?;
        touched.sort_unstable();
        touched.dedup();
        graph.push_cell(0, touched.iter().map(|&region| land.nodes[region as usize]))?;
        site.region_count = touched.len() as u32;
        site.area = area_of(model, &site.cells);
        site.cost = scale.sum(&model.costs_at(site.cells.iter().copied())?);
    }
    graph.finish()?;
    measure_gains(model, &graph, start, &mut sites)?;
    let groups = graph.components()?;
    Ok((sites, memory::collect(land.nodes.iter().map(|&node| groups[node as usize]))?))
}

/// The sites, with nothing but their cells.
fn connected_pieces(model: &Model, opened: &[Node]) -> Result<Vec<Site>> {
    let positions = memory::collect(opened.iter().map(|&cell| model.position(cell)))?;
    let touching = (0..).zip(&positions).flat_map(|(index, &at)| {
        let neighbours = model.land.around(at).filter_map(|at| positions.binary_search(&at).ok());
        neighbours.map(move |other| (index, other as u32))
    });
    let numbers = union_find::number_sets(positions.len(), touching)?;
    let site_count = numbers.iter().copied().max().unwrap_or(0);
    let mut sites = memory::collect((0..site_count).map(|_| Site::EMPTY))?;
    for (&at, number) in positions.iter().zip(numbers) {
        memory::push(&mut sites[number as usize - 1].cells, at)?;
    }
    Ok(sites)
}

fn area_of(model: &Model, cells: &[At]) -> f64 {
    let geometry = &model.land.regions.options.geometry;
    match geometry.uniform_size() {
        Some(cell) => cell.area * cells.len() as f64,
        None => cells.iter().map(|at| geometry.size_in(at.row as usize).area).sum(),
    }
}

/// `graph` has a cell for each site.
fn measure_gains(model: &Model, graph: &Graph, start: Option<Node>, sites: &mut [Site]) -> Result<()> {
    let job = Job::new(model.land.regions.control(), "ranking the sites", steps_to_leave_out(sites.len()));
    let cells = memory::collect(graph.cells())?;
    let mut joined = Joined::new(graph, &model.land.areas)?;
    let areas_with =
        joined.with(&cells, |joined| memory::collect(cells.iter().map(|&cell| joined.area_at(cell))))?;
    let mut measure = |without: &Joined, cell: Node| {
        let index = (cell - graph.cells().start) as usize;
        let area_without = match start {
            Some(start) => without.area_at(start),
            None => graph.neighbours(cell).map(|node| without.area_at(node)).max().unwrap_or(0),
        };
        sites[index].gain_area = model.land.ground_area(areas_with[index] - area_without);
        true
    };
    joined.leave_each_out(&cells, &mut measure, &mut Work::new(&job))
}

fn steps_to_leave_out(count: usize) -> usize {
    count * (count.max(1).ilog2() as usize + 2)
}
