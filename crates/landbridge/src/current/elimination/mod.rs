//! Solving many circuits of one shape, without iterating.
//!
//! The plain algorithm is the star-mesh transform. Take out a node whose conductances `w` sum to `d`, join each two of
//! its neighbours by `w[i] w[j] / d`, and share its feed among them. When only the ground is left, put the nodes back
//! in reverse: each one's voltage is the weighted mean of its neighbours', plus its feed over `d`.
//!
//! 1. **Nested dissection.** A line of cells cuts the shape in two, and the halves are eliminated before the line. So
//!    new edges only join cells around one rectangle, whose conductances are a small dense matrix: a *front*.
//! 2. **Lanes.** The order depends only on the shape, since a blocked cell is just a node without conductances. So
//!    eight circuits take the very same steps, in SIMD lanes.
//! 3. **Single precision.** Nothing is ever subtracted, so each new conductance is right to a few roundings, whatever
//!    the contrast. Only the voltages are `f64`, because currents come from their differences.
//! 4. **Tiles.** With `w / √d` stored for `w`, a new conductance is the dot product of two rows of the front. Several
//!    of those are summed at once, in registers.

pub(super) mod dissection;

use bytemuck::{Pod, cast_slice_mut};
use landbridge_support::error::Result;
use landbridge_support::memory;
use landbridge_support::simd::vectorised;

use crate::current::circuit::Circuit;
use crate::current::elimination::dissection::{Dissection, Front};
use crate::current::lanes::{Aligned, Lanes, one_at_a_time};

pub(super) const LANES: usize = 8;
const ROW_TILE: usize = 4;

type Row = Lanes<f32, LANES>;
type Volts = Lanes<f64, LANES>;

/// The memory of one thread.
#[derive(Default)]
pub(super) struct Factors {
    /// The matrix of the front in hand at each depth. All are zeros between solves.
    matrices: Vec<Vec<Aligned>>,
    /// The pivots' columns of every front, row by row.
    columns: Vec<Aligned>,
    volts: Vec<Volts>,
}

impl Factors {
    /// The voltage of each node of each circuit, for the current that is fed in at each node.
    pub(super) fn solve(
        &mut self,
        dissection: &Dissection,
        problems: [(&Circuit, &[f64]); LANES],
    ) -> Result<&[Volts]> {
        self.matrices.resize_with(dissection.matrix_lens.len().max(self.matrices.len()), Vec::new);
        for (matrix, &len) in self.matrices.iter_mut().zip(&dissection.matrix_lens) {
            lengthen(matrix, len)?;
        }
        lengthen(&mut self.columns, dissection.factor_len())?;
        self.volts.clear();
        lengthen(&mut self.volts, problems[0].0.len())?;
        let planes: [[&[f32]; LANES]; 4] =
            std::array::from_fn(|plane| problems.map(|(circuit, _)| circuit.planes()[plane]));
        vectorised(
            #[inline(always)]
            || {
                let (columns, mut end) = (cast_slice_mut(&mut self.columns), 0);
                for front in &dissection.fronts {
                    let (outer, inner) = self.matrices.split_at_mut(front.depth);
                    let matrix = cast_slice_mut(&mut inner[0]);
                    add_circuit(front, &planes, problems.map(|(_, feed)| feed), matrix);
                    eliminate(front, matrix);
                    let parent = outer.last_mut().map(|parent| cast_slice_mut(parent));
                    hand_over(front, matrix, &mut columns[end..], parent);
                    end += front.factor_len();
                }
                let mut sums = Vec::new();
                for front in dissection.fronts.iter().rev() {
                    end -= front.factor_len();
                    put_back(front, &columns[end..][..front.factor_len()], &mut self.volts, &mut sums);
                }
            },
        );
        Ok(&self.volts)
    }
}

fn lengthen<T: Pod>(vector: &mut Vec<T>, len: usize) -> Result<()> {
    memory::extend(vector, std::iter::repeat_n(T::zeroed(), len.saturating_sub(vector.len())))
}

/// Adds the pivots' own edges and feed to what the fronts inside have left.
#[inline(always)]
fn add_circuit(front: &Front, planes: &[[&[f32]; LANES]; 4], feeds: [&[f64]; LANES], matrix: &mut [Row]) {
    for edge in &front.edges {
        let planes = &planes[edge.plane as usize];
        matrix[edge.entry as usize] += Lanes(std::array::from_fn(|lane| planes[lane][edge.node as usize]));
    }
    for (entry, &node) in
        matrix[front.nodes.len() * front.stride()..].iter_mut().zip(&front.nodes[..front.pivots])
    {
        *entry += Lanes(std::array::from_fn(|lane| feeds[lane][node as usize] as f32));
    }
}

/// Takes out the pivots, two columns at a time.
#[inline(always)]
fn eliminate(front: &Front, matrix: &mut [Row]) {
    let (rows, stride, pivots) = (front.rows(), front.stride(), front.pivots);
    for col in (0..rows - 2).step_by(2) {
        for row in (col + 1..rows).step_by(ROW_TILE) {
            add_products(matrix, stride, row, col, col.min(pivots));
        }
        if col < pivots {
            normalise(front, matrix, col);
            let share = matrix[(col + 1) * stride + col];
            for row in matrix[(col + 2) * stride..rows * stride].chunks_exact_mut(stride) {
                let added = row[col] * share;
                row[col + 1] += added;
            }
        }
        if col + 1 < pivots {
            normalise(front, matrix, col + 1);
        }
    }
}

/// To a tile of [`ROW_TILE`] rows and two columns, adds the conductances that the first `len` pivots make.
#[inline(always)]
fn add_products(matrix: &mut [Row], stride: usize, row: usize, col: usize, len: usize) {
    let start_of = |row: usize| &matrix[row * stride..][..len];
    let (rows, cols) = (
        [start_of(row), start_of(row + 1), start_of(row + 2), start_of(row + 3)],
        [start_of(col), start_of(col + 1)],
    );
    let mut sums = [[Row::zero(); 2]; ROW_TILE];
    for pivot in 0..len {
        for down in 0..ROW_TILE {
            sums[down][0] += rows[down][pivot] * cols[0][pivot];
            sums[down][1] += rows[down][pivot] * cols[1][pivot];
        }
    }
    for (down, sums) in sums.into_iter().enumerate() {
        let entries = &mut matrix[(row + down) * stride + col..][..2];
        entries[0] += sums[0];
        entries[1] += sums[1];
    }
}

/// Divides a pivot's column by the root of the sum of its conductances.
#[inline(always)]
fn normalise(front: &Front, matrix: &mut [Row], pivot: usize) {
    let stride = front.stride();
    let mut total = Volts::zero();
    for row in pivot + 1..front.nodes.len() {
        total += matrix[row * stride + pivot].map(f64::from);
    }
    let scale =
        total.map(|total| total as f32).map(|total| if total > 0.0 { 1.0 / total.sqrt() } else { 0.0 });
    for row in pivot + 1..front.rows() {
        matrix[row * stride + pivot] = matrix[row * stride + pivot] * scale;
    }
}

/// Keeps the pivots' columns, adds the rest of the matrix to the parent's, and leaves zeros.
#[inline(always)]
fn hand_over(front: &Front, matrix: &mut [Row], columns: &mut [Row], mut parent: Option<&mut [Row]>) {
    let mut kept = 0;
    for (index, row) in matrix.chunks_exact_mut(front.stride()).enumerate().take(front.rows()) {
        let len = index.min(front.pivots);
        for (entry, column) in row.iter_mut().zip(&mut columns[kept..][..len]) {
            one_at_a_time::<Row>();
            *column = std::mem::replace(entry, Row::zero());
        }
        kept += len;
        if let (Some(parent), Some(rest)) = (&mut parent, index.checked_sub(front.pivots)) {
            let parent_row = &mut parent[front.rows_in_parent[rest] as usize * front.parent_stride..];
            for (entry, &col) in row[len..index].iter_mut().zip(&front.rows_in_parent) {
                parent_row[col as usize] += std::mem::replace(entry, Row::zero());
            }
        }
        row[index] = Row::zero();
    }
}

/// Finds the pivots' voltages from those of the front's other nodes.
#[inline(always)]
fn put_back(front: &Front, mut columns: &[Row], volts: &mut [Volts], sums: &mut Vec<[Volts; 2]>) {
    let mut take_last_row = |len: usize| columns.split_off(columns.len() - len..).unwrap_or_default();
    // Each pivot sums its feed and its neighbours' pulls, and apart from them its conductances. The weights of the
    // mean then add up to 1 in `f64`, and a good conductor's cells differ only as they should.
    sums.clear();
    sums.extend(take_last_row(front.pivots).iter().map(|feed| [feed.map(f64::from), Volts::zero()]));
    for (index, &node) in front.nodes.iter().enumerate().rev() {
        if let Some([pull, total]) = sums.get(index) {
            volts[node as usize] =
                pull.zip(*total, |pull, total| if total > 0.0 { pull / total } else { 0.0 });
        }
        let own = volts[node as usize];
        for ([pull, total], conductance) in sums.iter_mut().zip(take_last_row(index.min(front.pivots))).rev()
        {
            let conductance = conductance.map(f64::from);
            *pull += conductance * own;
            *total += conductance;
        }
    }
}
