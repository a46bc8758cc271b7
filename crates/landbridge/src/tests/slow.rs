//! The definitions, written as plainly as possible.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::grid::cell::Cell;
use landbridge_support::connectivity::Connectivity;

pub(super) type Position = (usize, usize);

/// The shortest bridge of each pair of regions that has one.
pub(super) type Distances = BTreeMap<(u32, u32), f64>;

#[derive(Clone, Debug)]
pub(super) struct Map {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) cells: Vec<Cell>,
    pub(super) connectivity: Connectivity,
}

impl Map {
    pub(super) fn index(&self, (row, col): Position) -> usize {
        row * self.cols + col
    }

    pub(super) fn position(&self, index: usize) -> Position {
        (index / self.cols, index % self.cols)
    }

    fn shifted(&self, index: usize, down: isize, across: isize) -> Option<usize> {
        let (row, col) = self.position(index);
        let (row, col) = (row.checked_add_signed(down)?, col.checked_add_signed(across)?);
        (row < self.rows && col < self.cols).then(|| self.index((row, col)))
    }

    /// The cells that touch one, by the map's connectivity.
    pub(super) fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        self.around(index, self.connectivity)
    }

    pub(super) fn around(&self, index: usize, connectivity: Connectivity) -> impl Iterator<Item = usize> {
        let steps = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        let count = if connectivity == Connectivity::Four { 4 } else { 8 };
        steps.into_iter().take(count).filter_map(move |(down, across)| self.shifted(index, down, across))
    }

    pub(super) fn labels(&self) -> Vec<u32> {
        self.labels_by_class(&vec![0; self.cells.len()])
    }

    pub(super) fn labels_by_class(&self, classes: &[u64]) -> Vec<u32> {
        let (mut labels, mut count) = (vec![0; self.cells.len()], 0);
        for first in 0..self.cells.len() {
            if self.cells[first] == Cell::Land && labels[first] == 0 {
                count += 1;
                let mut stack = vec![first];
                while let Some(cell) = stack.pop() {
                    if self.cells[cell] == Cell::Land && labels[cell] == 0 && classes[cell] == classes[first]
                    {
                        labels[cell] = count;
                        stack.extend(self.neighbours(cell));
                    }
                }
            }
        }
        labels
    }

    pub(super) fn without_small(&self, labels: &[u32], min_cells: u64) -> Self {
        let (sizes, mut map) = (sizes(labels), self.clone());
        for (cell, &label) in map.cells.iter_mut().zip(labels) {
            if label != 0 && sizes[label as usize - 1] < min_cells {
                *cell = Cell::Gap;
            }
        }
        map
    }

    fn touched(&self, labels: &[u32], cell: usize) -> BTreeSet<usize> {
        self.neighbours(cell).filter(|&n| labels[n] != 0).map(|n| labels[n] as usize - 1).collect()
    }

    pub(super) fn breach(&self) -> Vec<u64> {
        let labels = self.labels();
        let sizes = sizes(&labels);
        let opened = |cell| 1 + self.touched(&labels, cell).iter().map(|&region| sizes[region]).sum::<u64>();
        (0..labels.len()).map(|cell| if self.cells[cell] == Cell::Gap { opened(cell) } else { 0 }).collect()
    }

    /// Each gap cell that touches two regions, with its gain in cells and in area, and its merged cells.
    pub(super) fn openings(&self, row_areas: &[f64]) -> Vec<(Position, u64, f64, u64)> {
        let labels = self.labels();
        let sizes = sizes(&labels);
        let mut areas = vec![0.0; sizes.len()];
        for (cell, &label) in labels.iter().enumerate().filter(|&(_, &label)| label != 0) {
            areas[label as usize - 1] += row_areas[cell / self.cols];
        }
        let gaps = (0..labels.len()).filter(|&cell| self.cells[cell] == Cell::Gap);
        gaps.filter_map(|cell| {
            let mut touched: Vec<_> = self.touched(&labels, cell).into_iter().collect();
            touched.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
            let (&largest, others) = touched.split_first().filter(|(_, others)| !others.is_empty())?;
            let gain_cells = others.iter().map(|&region| sizes[region]).sum();
            let gain_area = others.iter().map(|&region| areas[region]).sum();
            Some((self.position(cell), gain_cells, gain_area, 1 + gain_cells + sizes[largest]))
        })
        .collect()
    }

    /// Labels the whole map again after each step.
    pub(super) fn plan(&self, row_areas: &[f64]) -> Vec<(Position, u64, f64, u64)> {
        let (mut map, mut plan) = (self.clone(), Vec::new());
        let better = |best: (_, _, f64, _), next: (_, _, f64, _)| {
            if next.2 > best.2 * (1.0 + 1e-13) { next } else { best }
        };
        while let Some(step) = map.openings(row_areas).into_iter().reduce(better) {
            map.cells[self.index(step.0)] = Cell::Land;
            plan.push(step);
        }
        plan
    }

    /// The sides of a cell that face another region or none: top, bottom, left, right.
    pub(super) fn open_sides(&self, labels: &[u32], cell: usize) -> [bool; 4] {
        let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)];
        sides.map(|(down, across)| self.shifted(cell, down, across).is_none_or(|n| labels[n] != labels[cell]))
    }

    pub(super) fn straight_distances(&self, labels: &[u32], min_length: u64) -> Distances {
        let mut distances = Distances::new();
        for start in (0..labels.len()).filter(|&cell| labels[cell] != 0) {
            for (down, across) in [(0, 1), (1, 0)] {
                let line = (1..).map_while(|steps| self.shifted(start, down * steps, across * steps));
                if let Some((length, end)) = line.enumerate().find(|&(_, cell)| self.cells[cell] != Cell::Gap)
                    && length as u64 >= min_length
                {
                    note(&mut distances, labels[start], labels[end], length as f64);
                }
            }
        }
        distances
    }

    /// One search from each region, over gap cells only. A `step` that cannot be taken is infinite.
    pub(super) fn chain_distances(&self, labels: &[u32], step: impl Fn(usize, usize) -> f64) -> Distances {
        let mut distances = Distances::new();
        for region in 1..=sizes(labels).len() as u32 {
            let sources = (0..labels.len()).filter(|&cell| labels[cell] == region);
            let mut queue: BinaryHeap<_> = sources.map(|cell| Reverse((0u64, cell))).collect();
            let mut seen = vec![false; labels.len()];
            while let Some(Reverse((bits, cell))) = queue.pop() {
                if std::mem::replace(&mut seen[cell], true) {
                    continue;
                }
                for next in self.around(cell, Connectivity::Eight) {
                    let length = f64::from_bits(bits) + step(cell, next);
                    match self.cells[next] {
                        _ if length.is_infinite() => {}
                        Cell::Gap => queue.push(Reverse((length.to_bits(), next))),
                        _ => note(&mut distances, region, labels[next], length),
                    }
                }
            }
        }
        distances
    }

    /// Every pair of land cells.
    pub(super) fn line_distances(&self, labels: &[u32], distance: impl Fn(usize, usize) -> f64) -> Distances {
        let land: Vec<_> = (0..labels.len()).filter(|&cell| labels[cell] != 0).collect();
        let mut distances = Distances::new();
        for (&a, &b) in land.iter().flat_map(|a| land.iter().map(move |b| (a, b))) {
            if labels[a] < labels[b] {
                note(&mut distances, labels[a], labels[b], distance(a, b));
            }
        }
        distances
    }
}

fn note(distances: &mut Distances, a: u32, b: u32, length: f64) {
    if a != 0 && b != 0 && a != b {
        let known = distances.entry((a.min(b), a.max(b))).or_insert(length);
        *known = known.min(length);
    }
}

pub(super) fn sizes(labels: &[u32]) -> Vec<u64> {
    let mut sizes = vec![0; labels.iter().copied().max().unwrap_or(0) as usize];
    labels.iter().filter(|&&label| label != 0).for_each(|&label| sizes[label as usize - 1] += 1);
    sizes
}

/// The lengths in a minimum spanning forest, shortest first. They are the same in every such forest.
pub(super) fn forest_lengths(region_count: usize, distances: &Distances) -> Vec<f64> {
    let mut pairs: Vec<_> = distances.iter().collect();
    pairs.sort_by(|a, b| a.1.total_cmp(b.1));
    let (mut groups, mut lengths): (Vec<_>, _) = ((0..=region_count).collect(), Vec::new());
    for (&(a, b), &length) in pairs {
        let (a, b) = (groups[a as usize], groups[b as usize]);
        if a != b {
            groups.iter_mut().filter(|group| **group == a).for_each(|group| *group = b);
            lengths.push(length);
        }
    }
    lengths
}

/// Each region that has a bridge, with the length of its shortest.
pub(super) fn nearest_lengths(distances: &Distances) -> BTreeMap<u32, f64> {
    let mut nearest = BTreeMap::new();
    for (&(a, b), &length) in distances {
        for region in [a, b] {
            nearest.entry(region).and_modify(|known| *known = length.min(*known)).or_insert(length);
        }
    }
    nearest
}
