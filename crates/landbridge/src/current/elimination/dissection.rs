//! The order in which the cells of a shape are eliminated. It does not depend on their conductances.

use std::ops::Range;

use landbridge_support::error::Result;
use landbridge_support::memory;

use crate::current::circuit::Circuit;
use crate::current::elimination::{ROW_TILE, Row};

/// A rectangle of at most so many cells is not cut again.
const LEAF_CELLS: usize = 12;
const ABSENT: u32 = u32::MAX;

/// The cells that are eliminated together, and those that they are by then joined to.
///
/// Its matrix has a row for each of its nodes, and then one for the feed. Only the part below the diagonal is used.
pub(super) struct Front {
    /// The number of cuts above it. No two fronts of one depth are in hand at once.
    pub(super) depth: usize,
    /// Its nodes in the order of their elimination. The last is the ground.
    pub(super) nodes: Vec<u32>,
    /// How many of them it eliminates.
    pub(super) pivots: usize,
    /// The circuit's own edges from those.
    pub(super) edges: Vec<Edge>,
    /// The row of its parent's matrix for each of its rows after the pivots.
    pub(super) rows_in_parent: Vec<u32>,
    pub(super) parent_stride: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Its place in the front's matrix.
    pub(super) entry: u32,
    /// Its place in the circuit.
    pub(super) plane: u32,
    pub(super) node: u32,
}

impl Front {
    pub(super) fn rows(&self) -> usize {
        self.nodes.len() + 1
    }

    /// The distance between rows of its matrix, which leaves room for a tile to run over.
    pub(super) fn stride(&self) -> usize {
        self.rows() + ROW_TILE
    }

    /// The entries of the pivots' columns.
    pub(super) fn factor_len(&self) -> usize {
        self.pivots * self.rows() - self.pivots * (self.pivots + 1) / 2
    }
}

/// The fronts of a shape, each after those inside it.
pub(in crate::current) struct Dissection {
    pub(super) fronts: Vec<Front>,
    /// The entries of the largest matrix of each depth.
    pub(super) matrix_lens: Vec<usize>,
}

impl Dissection {
    /// The shape has the columns `spans[row]` of each row of a circuit `cols` wide, and `ground` is one of its cells.
    pub(in crate::current) fn new(
        spans: &[Range<usize>],
        cols: usize,
        ground: (usize, usize),
    ) -> Result<Self> {
        let pitch = Circuit::pitch_for(cols);
        let ground = (ground.0 * pitch + 1 + ground.1) as u32;
        let places = memory::collect(std::iter::repeat_n(ABSENT, (spans.len() + 1) * pitch))?;
        let mut cutter = Cutter { spans, pitch, ground, places, fronts: Vec::new() };
        cutter.cut(0..spans.len(), 0..cols, &[ground], 0, 0);
        let mut matrix_lens = vec![0; cutter.fronts.iter().map(|front| front.depth + 1).max().unwrap_or(0)];
        for front in &cutter.fronts {
            matrix_lens[front.depth] = matrix_lens[front.depth].max(front.stride().pow(2));
        }
        Ok(Self { fronts: cutter.fronts, matrix_lens })
    }

    pub(super) fn factor_len(&self) -> usize {
        self.fronts.iter().map(Front::factor_len).sum()
    }

    /// The memory that solving takes.
    pub(in crate::current) fn bytes(&self) -> f64 {
        ((self.factor_len() + self.matrix_lens.iter().sum::<usize>()) * size_of::<Row>()) as f64
    }
}

struct Cutter<'a> {
    spans: &'a [Range<usize>],
    pitch: usize,
    ground: u32,
    /// Each node's row in the front whose edges are being listed.
    places: Vec<u32>,
    fronts: Vec<Front>,
}

impl Cutter<'_> {
    /// Adds the fronts of a rectangle, whose parent's front has the nodes `outer`.
    fn cut(
        &mut self,
        rows: Range<usize>,
        cols: Range<usize>,
        outer: &[u32],
        parent_stride: usize,
        depth: usize,
    ) {
        let Some((rows, cols)) = self.shrink(rows, cols) else { return };
        let (middle_row, middle_col) = (rows.start.midpoint(rows.end), cols.start.midpoint(cols.end));
        let (line, halves) = if rows.len() * cols.len() <= LEAF_CELLS {
            ((rows.clone(), cols.clone()), vec![])
        } else if rows.len() >= cols.len() {
            let halves = [rows.start..middle_row, middle_row + 1..rows.end].map(|rows| (rows, cols.clone()));
            ((middle_row..middle_row + 1, cols.clone()), halves.to_vec())
        } else {
            let halves = [cols.start..middle_col, middle_col + 1..cols.end].map(|cols| (rows.clone(), cols));
            ((rows.clone(), middle_col..middle_col + 1), halves.to_vec())
        };
        let cells = line.0.flat_map(|row| overlap(&self.spans[row], &line.1).map(move |col| (row, col)));
        let mut nodes: Vec<u32> = cells
            .map(|(row, col)| (row * self.pitch + 1 + col) as u32)
            .filter(|&node| node != self.ground)
            .collect();
        let pivots = nodes.len();

        let is_kept = |node: u32| {
            let (row, col) = (node as usize / self.pitch, node as usize % self.pitch - 1);
            node == self.ground
                || ((rows.start..rows.end + 2).contains(&(row + 1))
                    && (cols.start..cols.end + 2).contains(&(col + 1)))
        };
        let mut rows_in_parent: Vec<u32> =
            (0..outer.len() as u32).filter(|&row| is_kept(outer[row as usize])).collect();
        nodes.extend(rows_in_parent.iter().map(|&row| outer[row as usize]));
        rows_in_parent.push(outer.len() as u32);

        let mut front = Front { depth, nodes, pivots, edges: Vec::new(), rows_in_parent, parent_stride };
        self.list_edges(&mut front);
        for (rows, cols) in halves {
            self.cut(rows, cols, &front.nodes, front.stride(), depth + 1);
        }
        self.fronts.push(front);
    }

    /// The least rectangle that holds the shape's cells within this one, if there are any.
    fn shrink(&self, rows: Range<usize>, cols: Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
        let parts = rows
            .map(|row| (row..row + 1, overlap(&self.spans[row], &cols)))
            .filter(|part| !part.1.is_empty());
        parts.reduce(|a, b| (a.0.start..b.0.end, a.1.start.min(b.1.start)..a.1.end.max(b.1.end)))
    }

    fn list_edges(&mut self, front: &mut Front) {
        (0..).zip(&front.nodes).for_each(|(place, &node)| self.places[node as usize] = place);
        for (pivot, &node) in (0..).zip(&front.nodes[..front.pivots]) {
            for (plane, back) in (0..).zip(Circuit::backs(self.pitch).map(|back| back as u32)) {
                for other in [node.checked_sub(back), Some(node + back)].into_iter().flatten() {
                    let place = self.places[other as usize];
                    if place != ABSENT && place > pivot {
                        front.edges.push(Edge {
                            entry: place * front.stride() as u32 + pivot,
                            plane,
                            node: node.max(other),
                        });
                    }
                }
            }
        }
        front.nodes.iter().for_each(|&node| self.places[node as usize] = ABSENT);
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}
