//! Small maps, and slow solvers for them that are written from the definitions.

use fastrand::Rng;

use crate::grid::Grid;
use crate::grid::cell::Cell;
use crate::grid::geometry::Geometry;
use crate::regions::Regions;
use crate::regions::options::LabelOptions;
use landbridge_support::connectivity::{Connectivity, STEPS};
use landbridge_support::error::Error;

/// A map with a cost for each cell. Cells are numbered in scan order, and regions from 0.
pub(super) struct Sample {
    pub(super) regions: Regions,
    pub(super) cols: usize,
    /// Infinite for all but the gap cells that may be opened.
    pub(super) costs: Vec<f64>,
    /// For each cell, one more than its region, or 0.
    pub(super) labels: Vec<u32>,
    /// The area of each region.
    pub(super) areas: Vec<f64>,
}

impl Sample {
    /// Up to `most_regions` regions, found or given, with or without blocked cells, and costs of some kind.
    pub(super) fn random(rng: &mut Rng, rows: usize, cols: usize, most_regions: u32) -> Self {
        let blocked = rng.choice([0.0, 0.0, 0.15, 0.35]).unwrap();
        let mut cells: Vec<_> =
            (0..rows * cols).map(|_| if rng.f64() < blocked { Cell::Blocked } else { Cell::Gap }).collect();
        let mut ids = vec![0; rows * cols];
        for _ in 0..most_regions {
            let id = rng.u32(1..=most_regions * 2);
            let (row, col) = (rng.usize(..rows), rng.usize(..cols));
            let (height, width) = (rng.usize(1..=1 + rows / 5), rng.usize(1..=1 + cols / 4));
            for cell in (row..rows.min(row + height))
                .flat_map(|row| (col..cols.min(col + width)).map(move |col| row * cols + col))
            {
                (cells[cell], ids[cell]) = (Cell::Land, id);
            }
        }
        let geometries = [
            Geometry::default(),
            Geometry::rectangular(0.7, 30.0).unwrap(),
            Geometry::lon_lat(6378137.0, 1.0 / 298.257223563, 70.0, 1.0, -1.0).unwrap(),
        ];
        let connectivity = rng.choice([Connectivity::Four, Connectivity::Eight]).unwrap();
        let options =
            LabelOptions::new().connectivity(connectivity).geometry(rng.choice(geometries).unwrap());
        let grid = Grid::from_slice(rows, cols, &cells, |cell| cell).unwrap();
        let regions = if rng.u8(..3) == 0 {
            Regions::given(grid, rows, &options, |_, out| {
                out.copy_from_slice(&ids);
                Ok::<_, Error>(())
            })
        } else {
            Regions::label(grid, &options)
        };

        let kind = rng.u8(..7);
        let mut cost = || match kind {
            0 | 1 => 1.0,
            2 => rng.choice([0.0, 1.0, 1.0, 2.0, 5.0, f64::INFINITY]).unwrap(),
            3 => rng.choice([0.0, 0.1, 0.25, 0.7, 1.3]).unwrap(),
            4 => rng.choice([0.0, 0.0, 1.0]).unwrap(),
            5 => 0.2 + rng.f64(),
            _ => rng.choice([1e-3 / 3.0, 1.0, 2.0, 3.0, 1e15]).unwrap(),
        };
        let costs =
            cells.iter().map(|&cell| if cell == Cell::Gap { cost() } else { f64::INFINITY }).collect();
        Self::new(regions.unwrap(), costs)
    }

    pub(super) fn new(regions: Regions, costs: Vec<f64>) -> Self {
        let mut labels = vec![0; costs.len()];
        regions.fill_labels(0, &mut labels).unwrap();
        let areas = regions.table().unwrap().iter().map(|region| region.area()).collect();
        Self { cols: regions.grid().cols(), regions, costs, labels, areas }
    }

    pub(super) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        STEPS[..self.regions.connectivity().neighbours()].iter().filter_map(move |&(down, across)| {
            let row = (cell / self.cols).checked_add_signed(down as isize)?;
            let col = (cell % self.cols).checked_add_signed(across as isize)?;
            (row < self.regions.grid().rows() && col < self.cols).then_some(row * self.cols + col)
        })
    }

    pub(super) fn openable(&self) -> Vec<usize> {
        (0..self.costs.len()).filter(|&cell| self.costs[cell].is_finite()).collect()
    }

    pub(super) fn cost_of(&self, cells: &[usize]) -> f64 {
        cells.iter().map(|&cell| self.costs[cell]).sum()
    }

    /// Opens some cells and labels again: the group of each region, from 1 in the order of their first
    /// regions.
    pub(super) fn groups(&self, opened: &[usize]) -> Vec<u32> {
        let mut is_unvisited: Vec<_> = self.labels.iter().map(|&label| label > 0).collect();
        opened.iter().for_each(|&cell| is_unvisited[cell] = true);
        let cells_of = |label: u32| (0..self.labels.len()).filter(move |&cell| self.labels[cell] == label);
        let mut groups = vec![0; self.areas.len()];
        let mut group = 0;
        while let Some(first) = groups.iter().position(|&group| group == 0) {
            group += 1;
            let mut pending: Vec<_> = cells_of(first as u32 + 1).collect();
            while let Some(cell) = pending.pop() {
                if std::mem::take(&mut is_unvisited[cell]) {
                    pending.extend(self.neighbours(cell));
                    if let Some(region) = self.labels[cell].checked_sub(1)
                        && std::mem::replace(&mut groups[region as usize], group) == 0
                    {
                        pending.extend(cells_of(region + 1));
                    }
                }
            }
        }
        groups
    }

    /// For each set of regions, as bits, the least cost that puts them in one group: by trying every set of
    /// cells.
    pub(super) fn costs_by_trying_all(&self) -> Vec<f64> {
        let openable = self.openable();
        let mut least = vec![f64::INFINITY; 1 << self.areas.len()];
        for choice in 0..1 << openable.len() {
            let opened: Vec<_> = members(choice).map(|index| openable[index]).collect();
            let groups = self.groups(&opened);
            for (set, least) in least.iter_mut().enumerate().skip(1) {
                if members(set).all(|region| groups[region] == groups[set.ilog2() as usize]) {
                    *least = least.min(self.cost_of(&opened));
                }
            }
        }
        least
    }

    /// The same by Dreyfus and Wagner's recurrence in its plainest form, which allows larger maps.
    /// `best[set]` has, for each cell, the least cost of joining it to the set, without the cell's own.
    pub(super) fn costs_by_recurrence(&self) -> Vec<f64> {
        let cells = 0..self.costs.len();
        let own_cost = |cell: usize| if self.labels[cell] > 0 { 0.0 } else { self.costs[cell] };
        let land: Vec<_> = cells.clone().filter(|&cell| self.labels[cell] > 0).collect();
        let mut edges = Vec::new();
        for cell in cells.clone() {
            edges.extend(self.neighbours(cell).map(|other| (cell, other)));
            edges.extend(
                land.iter()
                    .filter(|&&other| self.labels[other] == self.labels[cell])
                    .map(|&other| (cell, other)),
            );
        }
        let mut best = vec![vec![f64::INFINITY; cells.len()]; 1 << self.areas.len()];
        land.iter().for_each(|&cell| best[1 << (self.labels[cell] - 1)][cell] = 0.0);
        for set in 1..best.len() {
            for part in (1..set).filter(|part| part & set == *part) {
                for cell in cells.clone() {
                    best[set][cell] = best[set][cell].min(best[part][cell] + best[set - part][cell]);
                }
            }
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for &(from, to) in &edges {
                    let through = best[set][from] + own_cost(from);
                    has_changed |= through < best[set][to];
                    best[set][to] = best[set][to].min(through);
                }
            }
        }
        best.iter().map(|best| land.iter().map(|&cell| best[cell]).fold(f64::INFINITY, f64::min)).collect()
    }
}

/// The positions of the set bits.
pub(super) fn members(set: usize) -> impl Iterator<Item = usize> {
    landbridge_support::bits::ones(set as u64)
}
