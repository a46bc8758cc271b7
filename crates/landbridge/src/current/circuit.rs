//! A rectangle of cells as a circuit: the conductance between each cell and its neighbours.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::memory;
use landbridge_support::simd::vectorised;

use crate::current::lanes::one_at_a_time;
use crate::current::options::Average;

/// The conductance between two square cells of the least cost, side by side. It is so great that the energies of
/// the faintest currents stay within the range of `f32`.
pub(super) const BEST_CONDUCTANCE: f64 = (1u64 << 32) as f64;

/// How costs become conductances.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub(super) moves: Connectivity,
    pub(super) squeeze: bool,
    pub(super) average: Average,
}

impl Rules {
    /// The cells between which current can pass are the regions of this connectivity. A diagonal step that may not
    /// squeeze has an open cell beside it, so it joins nothing new.
    pub(super) fn connectivity(self) -> Connectivity {
        if self.squeeze { self.moves } else { Connectivity::Four }
    }

    /// The factors along a row, along a column and across a corner, for cells whose height over their width is
    /// `aspect`. With them, even ground conducts alike in all directions.
    fn factors(self, aspect: f64) -> [f64; 3] {
        if self.moves == Connectivity::Four {
            return [aspect, 1.0 / aspect, 0.0];
        }
        let corner = aspect.min(1.0 / aspect) / SQRT_2;
        [(1.0 + SQRT_2) * aspect - 2.0 * corner, (1.0 + SQRT_2) / aspect - 2.0 * corner, corner]
    }

    /// The conductance between cells of two costs, before its factor. An infinite cost blocks.
    #[inline(always)]
    fn conductance(self, a: f64, b: f64) -> f64 {
        match self.average {
            Average::Resistance => 2.0 / (a + b),
            Average::Conductance if a + b == f64::INFINITY => 0.0,
            Average::Conductance => (a + b) / (2.0 * a * b),
        }
    }
}

/// The conductances from each cell to the four neighbours that come before it in scan order.
///
/// Each row has a blocked cell at both ends, and a blocked row follows the last, so no loop tests for the edge. A
/// *node* is an index into these padded rows.
pub(super) struct Circuit {
    pub(super) rows: usize,
    /// The nodes in a row. It is a multiple of 8, so that rows are whole SIMD vectors.
    pub(super) pitch: usize,
    pub(super) west: Vec<f32>,
    /// The conductances to the north-west, the north and the north-east.
    pub(super) north: [Vec<f32>; 3],
}

impl Circuit {
    pub(super) fn pitch_for(cols: usize) -> usize {
        (cols + 2).next_multiple_of(8)
    }

    /// `read` writes the costs of a row over infinities, and gives the aspect of its cells. None is below `least`.
    pub(super) fn new(
        (rows, cols): (usize, usize),
        rules: Rules,
        least: f64,
        mut read: impl FnMut(usize, &mut [f64]) -> Result<f64>,
    ) -> Result<Self> {
        let pitch = Self::pitch_for(cols);
        let plane = || memory::zeroed((rows + 1) * pitch);
        let mut circuit = Self { rows, pitch, west: plane()?, north: [plane()?, plane()?, plane()?] };
        let (mut above, mut costs) = (vec![f64::INFINITY; pitch], vec![f64::INFINITY; pitch]);
        let mut aspect_above = 1.0;
        for row in 0..rows {
            costs.fill(f64::INFINITY);
            let aspect = read(row, &mut costs[1..=cols])?;
            let [along_row, ..] = rules.factors(aspect);
            let [_, along_column, corner] = rules.factors((aspect + aspect_above) / 2.0);
            let factors = [along_row, along_column, corner].map(|factor| factor * BEST_CONDUCTANCE);
            vectorised(
                #[inline(always)]
                || {
                    let scale = 1.0 / least;
                    costs.iter_mut().for_each(|cost| *cost *= scale);
                    circuit.wire_row(row, rules, factors, &above, &costs);
                },
            );
            (above, costs, aspect_above) = (costs, above, aspect);
        }
        Ok(circuit)
    }

    #[inline(always)]
    fn wire_row(&mut self, row: usize, rules: Rules, factors: [f64; 3], above: &[f64], costs: &[f64]) {
        let [along_row, along_column, corner] = factors;
        let inner = self.inner(row);
        let (len, own) = (inner.len(), &costs[1..][..inner.len()]);
        for (plane, others, factor) in
            [(&mut self.west, costs, along_row), (&mut self.north[1], &above[1..], along_column)]
        {
            let (plane, others) = (&mut plane[inner.clone()], &others[..len]);
            for col in 0..len {
                plane[col] = (factor * rules.conductance(own[col], others[col])) as f32;
            }
        }
        for side in [0, 2] {
            let (plane, others) = (&mut self.north[side][inner.clone()], &above[side..][..len]);
            let (beside, over) = (&costs[side..][..len], &above[1..][..len]);
            for col in 0..len {
                let is_open = rules.squeeze | (beside[col] < f64::INFINITY) | (over[col] < f64::INFINITY);
                let factor = if is_open { corner } else { 0.0 };
                plane[col] = (factor * rules.conductance(own[col], others[col])) as f32;
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.rows * self.pitch
    }

    /// All the conductances, in the order of [`backs`](Self::backs).
    #[inline(always)]
    pub(super) fn planes(&self) -> [&[f32]; 4] {
        [&self.west, &self.north[0], &self.north[1], &self.north[2]]
    }

    /// How many nodes back the neighbours to the west, the north-west, the north and the north-east are.
    #[inline(always)]
    pub(super) fn backs(pitch: usize) -> [usize; 4] {
        [1, pitch + 1, pitch, pitch - 1]
    }

    /// The nodes that a cell is joined to, with the conductance to each.
    pub(super) fn neighbours(&self, node: usize) -> impl Iterator<Item = (usize, f32)> {
        let sides = self.planes().into_iter().zip(Self::backs(self.pitch));
        let both_ways = move |(plane, back): (&[f32], usize)| {
            [(node.wrapping_sub(back), plane[node]), (node + back, plane[node + back])]
        };
        sides.flat_map(both_ways).filter(|edge| edge.1 > 0.0)
    }

    #[inline(always)]
    pub(super) fn node(&self, row: usize, col: usize) -> usize {
        row * self.pitch + 1 + col
    }

    /// The nodes of a row, but for its first and its last.
    #[inline(always)]
    pub(super) fn inner(&self, row: usize) -> Range<usize> {
        row * self.pitch + 1..(row + 1) * self.pitch - 1
    }

    /// The conductances from the inner nodes of a row to their three neighbours above, from the west.
    #[inline(always)]
    pub(super) fn upwards(&self, row: usize) -> [&[f32]; 3] {
        let [west, north, east] = &self.north;
        [&west[self.inner(row)], &north[self.inner(row)], &east[self.inner(row)]]
    }

    /// The conductances from the inner nodes of a row to their three neighbours below, from the west.
    #[inline(always)]
    pub(super) fn downwards(&self, row: usize) -> [&[f32]; 3] {
        let ([west, north, east], start, len) = (&self.north, (row + 1) * self.pitch, self.pitch - 2);
        [&east[start..][..len], &north[start + 1..][..len], &west[start + 2..][..len]]
    }

    /// The conductances from the inner nodes of a row to the west and to the east.
    #[inline(always)]
    pub(super) fn sideways(&self, row: usize) -> [&[f32]; 2] {
        let (start, len) = (row * self.pitch, self.pitch - 2);
        [&self.west[start + 1..][..len], &self.west[start + 2..][..len]]
    }

    /// Sets each inner node of a row of `sums` to the sum of `term(conductance, own value, neighbour's value)` over
    /// its neighbours. `values` are those of the rows `rows`, and neighbours outside them are left out.
    #[inline(always)]
    pub(super) fn sum_around<T: Copy, S: std::ops::Add<Output = S>>(
        &self,
        row: usize,
        (rows, values): (&Range<usize>, &[T]),
        sums: &mut [S],
        term: impl Fn(f32, T, T) -> S,
    ) {
        let len = self.pitch - 2;
        let values_of = |row: usize| &values[(row - rows.start) * self.pitch..][..len + 2];
        let here = values_of(row);
        // The blocked row after the last has no conductances, so it stands in for a row that is left out.
        let nothing = (self.upwards(self.rows), here);
        let (up, above) = if row > rows.start { (self.upwards(row), values_of(row - 1)) } else { nothing };
        let (down, below) =
            if row + 1 < rows.end { (self.downwards(row), values_of(row + 1)) } else { nothing };
        let [west, east] = self.sideways(row);
        let (up, down) = (
            [&up[0][..len], &up[1][..len], &up[2][..len]],
            [&down[0][..len], &down[1][..len], &down[2][..len]],
        );
        let (above, below, sums) = (&above[..len + 2], &below[..len + 2], &mut sums[1..][..len]);
        for col in 0..len {
            one_at_a_time::<T>();
            let own = here[col + 1];
            let upper = term(up[0][col], own, above[col])
                + term(up[1][col], own, above[col + 1])
                + term(up[2][col], own, above[col + 2]);
            let lower = term(down[0][col], own, below[col])
                + term(down[1][col], own, below[col + 1])
                + term(down[2][col], own, below[col + 2]);
            sums[col] =
                upper + lower + (term(west[col], own, here[col]) + term(east[col], own, here[col + 2]));
        }
    }
}
