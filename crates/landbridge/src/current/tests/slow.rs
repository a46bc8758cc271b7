//! Current straight from its definition: a dense matrix, solved once for each pair and each window.

use std::f64::consts::SQRT_2;

use crate::current::options::Average;

#[derive(Debug, Clone)]
pub(super) struct Map {
    pub(super) rows: usize,
    pub(super) cols: usize,
    /// A blocked cell's cost is infinite.
    pub(super) costs: Vec<f64>,
    pub(super) diagonals: bool,
    pub(super) squeeze: bool,
    pub(super) average: Average,
    pub(super) aspect: f64,
}

type Matrix = Vec<Vec<f64>>;

impl Map {
    /// The conductances between the nodes that the cells belong to.
    fn circuit(&self, node: &[usize]) -> Matrix {
        let len = node.iter().max().map_or(0, |last| last + 1);
        let (mut matrix, a) = (vec![vec![0.0; len]; len], self.aspect);
        let corner = a.min(1.0 / a) / SQRT_2;
        let cost = |row: usize, col: usize| self.costs[row * self.cols + col];
        for (from, to) in (0..node.len()).flat_map(|from| (0..node.len()).map(move |to| (from, to))) {
            let [(row, col), (to_row, to_col)] = [from, to].map(|cell| (cell / self.cols, cell % self.cols));
            let factor = match (row.abs_diff(to_row), col.abs_diff(to_col), self.diagonals) {
                (0, 1, false) => a,
                (1, 0, false) => 1.0 / a,
                (0, 1, true) => (1.0 + SQRT_2) * a - 2.0 * corner,
                (1, 0, true) => (1.0 + SQRT_2) / a - 2.0 * corner,
                (1, 1, true) if self.squeeze || cost(row, to_col).min(cost(to_row, col)).is_finite() => {
                    corner
                }
                _ => continue,
            };
            let (p, q) = (self.costs[from], self.costs[to]);
            let mean =
                if self.average == Average::Resistance { (p + q) / 2.0 } else { 2.0 / (1.0 / p + 1.0 / q) };
            if (p + q).is_finite() && node[from] != node[to] {
                matrix[node[from]][node[to]] += factor / mean;
            }
        }
        matrix
    }

    /// The resistance of each connected pair of labels, and the current of each cell.
    pub(super) fn between_regions(&self, labels: &[u32]) -> (Vec<(u32, u32, f64)>, Vec<f64>) {
        let node: Vec<_> = (0..labels.len())
            .map(|cell| {
                labels[..cell].iter().position(|&label| label > 0 && label == labels[cell]).unwrap_or(cell)
            })
            .collect();
        let (matrix, count) = (self.circuit(&node), labels.iter().copied().max().unwrap_or(0));
        let (mut pairs, mut total) = (Vec::new(), vec![0.0; labels.len()]);
        for (from, to) in (1..=count).flat_map(|from| (from + 1..=count).map(move |to| (from, to))) {
            let [source, ground] =
                [from, to].map(|region| labels.iter().position(|&label| label == region).unwrap());
            let feed = (0..matrix.len()).map(|node| f64::from(node == source)).collect();
            let volts = solve(matrix.clone(), feed, ground);
            if volts[source] > 0.0 {
                pairs.push((from, to, volts[source]));
                total.iter_mut().zip(&node).for_each(|(sum, &node)| *sum += through(&matrix, &volts, node));
            }
        }
        (pairs, total)
    }

    /// The currents of the window around a cell, whose sources feed in `strength` between them.
    fn window(&self, centre: usize, radius: f64, sources: &[f64], strength: f64) -> Vec<f64> {
        let mut disc = self.clone();
        for (cell, cost) in disc.costs.iter_mut().enumerate() {
            let (down, across) = self.offset(centre, cell);
            if (down as f64 * self.aspect).hypot(across as f64) > radius {
                *cost = f64::INFINITY;
            }
        }
        let feed: Vec<_> = sources
            .iter()
            .zip(&disc.costs)
            .map(|(&amps, cost)| if cost.is_finite() { amps } else { 0.0 })
            .collect();
        let total = feed.iter().sum::<f64>().max(1e-100);
        let matrix = disc.circuit(&(0..feed.len()).collect::<Vec<_>>());
        let volts = solve(matrix.clone(), feed.iter().map(|amps| amps * strength / total).collect(), centre);
        (0..feed.len()).map(|node| through(&matrix, &volts, node)).collect()
    }

    fn offset(&self, from: usize, to: usize) -> (isize, isize) {
        (
            (to / self.cols) as isize - (from / self.cols) as isize,
            (to % self.cols) as isize - (from % self.cols) as isize,
        )
    }

    /// The sum over all windows. Cells are 1 wide, and at least as high.
    pub(super) fn everywhere(&self, sources: &[f64], radius: usize, stride: usize) -> Vec<f64> {
        let (half, reach) = ((stride / 2) as isize, radius as isize);
        let outside_square = |map: &Map, centre: usize, half: isize, sources: &[f64]| -> Vec<f64> {
            let is_own = |(down, across): (isize, isize)| down.abs().max(across.abs()) <= half;
            (0..sources.len())
                .map(|cell| if is_own(map.offset(centre, cell)) { 0.0 } else { sources[cell] })
                .collect()
        };
        let side = 2 * radius + 1;
        let even = Map { rows: side, cols: side, costs: vec![1.0; side * side], ..self.clone() };
        let [one, each] = [(half, (stride * stride) as f64), (0, 1.0)].map(|(half, strength)| {
            even.window(
                side * side / 2,
                radius as f64,
                &outside_square(&even, side * side / 2, half, &even.costs),
                strength,
            )
        });
        let at = |image: &[f64], down: isize, across: isize| match down.abs().max(across.abs()) <= reach {
            true => image[(down + reach) as usize * side + (across + reach) as usize],
            false => 0.0,
        };
        let correction = |(down, across): (isize, isize)| {
            let square = (-half..=half).flat_map(|y| (-half..=half).map(move |x| (down + y, across + x)));
            let (every, one): (f64, _) = (square.map(|(y, x)| at(&each, y, x)).sum(), at(&one, down, across));
            if one > 0.0 { every / one } else { 1.0 }
        };

        let sources: Vec<_> = sources
            .iter()
            .zip(&self.costs)
            .map(|(&amps, cost)| if cost.is_finite() { amps } else { 0.0 })
            .collect();
        let mut total = vec![0.0; sources.len()];
        for (row, col) in
            (0..self.rows / stride).flat_map(|row| (0..self.cols / stride).map(move |col| (row, col)))
        {
            let centre = (row * stride + stride / 2) * self.cols + col * stride + stride / 2;
            let others = outside_square(self, centre, half, &sources);
            let strength = sources.iter().zip(&others).map(|(all, other)| all - other).sum();
            for (cell, amps) in self.window(centre, radius as f64, &others, strength).into_iter().enumerate()
            {
                total[cell] += amps * correction(self.offset(centre, cell));
            }
        }
        total
    }
}

/// The voltages, by Gaussian elimination. A node that is not joined to the ground has 0.
fn solve(mut matrix: Matrix, mut feed: Vec<f64>, ground: usize) -> Vec<f64> {
    let mut joined = vec![ground];
    for index in 0..matrix.len() {
        if let Some(&node) = joined.get(index) {
            let new: Vec<_> = (0..matrix.len())
                .filter(|other| matrix[node][*other] > 0.0 && !joined.contains(other))
                .collect();
            joined.extend(new);
        }
    }
    let total = |matrix: &Matrix, index: usize| {
        joined[..index].iter().map(|&other| matrix[joined[index]][other]).sum::<f64>()
    };
    for index in (1..joined.len()).rev() {
        let (node, total) = (joined[index], total(&matrix, index));
        let edges: Vec<_> = joined[..index]
            .iter()
            .map(|&other| (other, matrix[node][other]))
            .filter(|edge| edge.1 > 0.0)
            .collect();
        for &(a, to_a) in &edges {
            feed[a] += feed[node] * to_a / total;
            edges.iter().for_each(|&(b, to_b)| matrix[a][b] += to_a * to_b / total);
        }
    }
    let mut volts = vec![0.0; matrix.len()];
    for (index, &node) in joined.iter().enumerate().skip(1) {
        let pull: f64 = joined[..index].iter().map(|&other| matrix[node][other] * volts[other]).sum();
        volts[node] = (feed[node] + pull) / total(&matrix, index);
    }
    volts
}

/// The greater of what enters a node and what leaves it by its edges.
fn through(matrix: &Matrix, volts: &[f64], node: usize) -> f64 {
    let amps = matrix[node].iter().zip(volts).map(|(conductance, other)| conductance * (volts[node] - other));
    let (leaving, entering) =
        amps.fold((0.0, 0.0), |(out, into), amps| (out + amps.max(0.0), into - amps.min(0.0)));
    f64::max(leaving, entering)
}
