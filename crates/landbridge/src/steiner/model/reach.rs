//! The gap cells that an answer could open. Everything else keeps memory for these alone.

use crate::grid::Grid;
use crate::grid::cell::{At, Cell};
use crate::steiner::graph::Node;
use crate::steiner::model::costs::OpeningCosts;
use crate::steiner::model::land::Land;
use crate::steiner::queue::Queue;
use crate::steiner::ranked::Ranked;
use landbridge_support::bit_set::BitSet;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::{Error, MAX_CELLS_IN_REACH, Result};
use landbridge_support::job::Job;
use landbridge_support::sorting::counting_sort;
use landbridge_support::{bits, memory};

/// More than the rounding in any sum of costs here. To reach a little too far does no harm.
const MARGIN: f64 = 1.0 + 1e-6;

/// A set of gap cells, numbered in scan order.
pub(in crate::steiner) struct CandidateCells {
    rows: usize,
    cols: usize,
    /// A cell is `row * cols + col`.
    cells: Ranked,
}

impl CandidateCells {
    /// Every gap cell that its cost does not block.
    pub(in crate::steiner) fn everywhere(land: &Land, costs: &OpeningCosts) -> Result<Self> {
        let grid = land.regions.grid();
        if matches!(costs, OpeningCosts::Equal(_)) && grid.count(Cell::Gap) > MAX_CELLS_IN_REACH as u64 {
            return Err(Error::TooManyCells);
        }
        let job = Job::new(land.regions.control(), "finding the cells within reach", grid.rows());
        let mut found = Found::new(grid)?;
        for row in 0..grid.rows() {
            job.advance(1)?;
            for at in gaps_in(grid, row, 0, grid.cols()) {
                if costs.at(at)?.is_finite() {
                    found.insert(at)?;
                }
            }
        }
        found.into_reach()
    }

    /// The cells that a plan for `budget` could need, by Dijkstra's algorithm with land crossed for free.
    ///
    /// With a `start`, those are the cells that the budget reaches from there. Without, the search runs from
    /// all the land, and half as far: a needed cell is on a way between two regions, and one of its two sides
    /// costs at most half the budget.
    pub(in crate::steiner) fn within(
        land: &Land,
        costs: &OpeningCosts,
        budget: f64,
        start: Option<Node>,
    ) -> Result<Self> {
        let grid = land.regions.grid();
        let shores = Shores::new(land)?;
        let job = Job::new(
            land.regions.control(),
            "finding the cells within reach",
            grid.count(Cell::Gap) as usize,
        );
        let mut search = CandidateSearch {
            costs,
            limit: budget * MARGIN,
            found: Found::new(grid)?,
            queue: Queue::default(),
        };
        let mut is_reached = memory::zeroed::<bool>(land.node_count() as usize)?;
        for node in start.map_or(0..land.node_count(), |start| start..start + 1) {
            job.advance(0)?;
            is_reached[node as usize] = true;
            shores.of(node).try_for_each(|at| search.offer(at, 0.0))?;
        }
        let farthest = if start.is_some() { search.limit } else { search.limit / 2.0 };
        let mut step = 0;
        while let Some((key, at)) = search.queue.pop()
            && let distance = f64::from_bits(key)
            && distance <= farthest
        {
            job.tick(step)?;
            step += 1;
            for neighbour in land.around(at) {
                if grid.get(neighbour.row as usize, neighbour.col as usize) == Some(Cell::Gap) {
                    search.offer(neighbour, distance)?;
                } else if let Some(node) = land.node_at(neighbour)
                    && !std::mem::replace(&mut is_reached[node as usize], true)
                {
                    shores.of(node).try_for_each(|at| search.offer(at, distance))?;
                }
            }
        }
        search.found.into_reach()
    }

    pub(in crate::steiner) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = At> {
        self.cells.iter().map(|cell| At::new(cell / self.cols, cell % self.cols))
    }

    #[inline(always)]
    pub(super) fn rank(&self, at: At) -> Option<u32> {
        let (row, col) = at.pair();
        if row < self.rows && col < self.cols { self.cells.rank(row * self.cols + col) } else { None }
    }

    pub(super) fn cell(&self, rank: u32) -> At {
        let cell = self.cells.member(rank);
        At::new(cell / self.cols, cell % self.cols)
    }
}

/// A [`CandidateCells`] while it grows.
struct Found<'a> {
    grid: &'a Grid,
    cells: BitSet,
    count: usize,
}

impl<'a> Found<'a> {
    fn new(grid: &'a Grid) -> Result<Self> {
        Ok(Self { grid, cells: BitSet::new(grid.rows().saturating_mul(grid.cols()))?, count: 0 })
    }

    fn number(&self, at: At) -> usize {
        at.row as usize * self.grid.cols() + at.col as usize
    }

    fn insert(&mut self, at: At) -> Result<()> {
        self.cells.insert(self.number(at));
        self.count += 1;
        if self.count > MAX_CELLS_IN_REACH { Err(Error::TooManyCells) } else { Ok(()) }
    }

    fn into_reach(self) -> Result<CandidateCells> {
        Ok(CandidateCells { rows: self.grid.rows(), cols: self.grid.cols(), cells: Ranked::new(self.cells)? })
    }
}

struct CandidateSearch<'a> {
    costs: &'a OpeningCosts<'a>,
    limit: f64,
    found: Found<'a>,
    /// The keys are the bits of distances, which sort as the distances do.
    queue: Queue<At>,
}

impl CandidateSearch<'_> {
    /// A cell costs the same from every side, so its first offer is its best, and one bit a cell is enough.
    #[inline]
    fn offer(&mut self, at: At, distance_before: f64) -> Result<()> {
        if !self.found.cells.contains(self.found.number(at)) {
            let distance = distance_before + self.costs.at(at)?;
            if distance <= self.limit && distance.is_finite() {
                self.found.insert(at)?;
                self.queue.push(distance.to_bits(), at)?;
            }
        }
        Ok(())
    }
}

/// The runs of each node's land, from which its shore is found without a look at the cells inside it.
struct Shores<'a> {
    grid: &'a Grid,
    corner_reach: usize,
    /// The node, the row, and the first and the last column plus one, sorted by node.
    runs: Vec<[u32; 4]>,
}

impl<'a> Shores<'a> {
    fn new(land: &Land<'a>) -> Result<Self> {
        let grid = land.regions.grid();
        let job = Job::new(land.regions.control(), "finding shores", grid.rows());
        let mut unsorted = Vec::new();
        let mut in_row = Vec::new();
        for row in 0..grid.rows() {
            job.advance(1)?;
            land.regions.list_runs(row, &mut in_row);
            for run in in_row.drain(..) {
                memory::push(
                    &mut unsorted,
                    [land.nodes[run.region as usize - 1], row as u32, run.start, run.end],
                )?;
            }
        }
        let mut runs = Vec::new();
        counting_sort(&unsorted, land.node_count() as usize, |run| run[0] as usize, &mut runs)?;
        Ok(Self { grid, corner_reach: usize::from(land.regions.connectivity() == Connectivity::Eight), runs })
    }

    /// The gap cells that touch a node's land, some of them more than once.
    fn of(&self, node: Node) -> impl Iterator<Item = At> {
        let runs = &self.runs[self.runs.partition_point(|run| run[0] < node)..];
        runs.iter().take_while(move |run| run[0] == node).flat_map(move |run| {
            let [_, row, start, end] = run.map(|number| number as usize);
            (row.saturating_sub(1)..self.grid.rows().min(row + 2)).flat_map(move |near_row| {
                let reach = if near_row == row { 1 } else { self.corner_reach };
                gaps_in(self.grid, near_row, start.saturating_sub(reach), self.grid.cols().min(end + reach))
            })
        })
    }
}

/// The gap cells of a row, from column `start` up to `end`.
fn gaps_in(grid: &Grid, row: usize, start: usize, end: usize) -> impl Iterator<Item = At> {
    let (land, blocked) = (grid.land.row(row), grid.blocked_row(row));
    (start / 64..end.div_ceil(64)).flat_map(move |word| {
        let from = u64::MAX << start.saturating_sub(word * 64);
        let to = bits::through((end - 1 - word * 64).min(63));
        bits::ones(!(land[word] | blocked[word]) & from & to).map(move |bit| At::new(row, word * 64 + bit))
    })
}
