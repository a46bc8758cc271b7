//! What the searches from all regions at once share.
//!
//! Each gap cell is claimed by its nearest region. Where the claims of two regions meet there is a bridge,
//! and the spanning forest of those bridges is that of all bridges (Mehlhorn 1988).

use super::answer::{CellLists, Span};
use super::forest::Forest;
use crate::cell::At;
use crate::control::{Job, pieces};
use crate::regions::{Rows, Window};
use crate::{Grid, Regions, Result, bits, memory};

/// Numbers the gap cells, so that a search keeps nothing for land and blocked cells. They are numbered in
/// tiles of 8 by 8, so that a cell's neighbours are close to it in memory whichever way a front moves.
pub(super) struct GapIndex {
    row_tiles: usize,
    /// The gap cells of each tile, a byte a row, and how many come before it. Empty tiles surround the map.
    tiles: Vec<([u8; 8], usize)>,
    pub(super) count: usize,
}

impl GapIndex {
    fn new(grid: &Grid) -> Result<Self> {
        let row_tiles = grid.cols().div_ceil(8) + 1;
        let mut tiles = memory::zeroed::<([u8; 8], usize)>((grid.rows().div_ceil(8) + 2) * row_tiles + 1)?;
        let mut count = 0;
        for (rows, tiles) in pieces(0..grid.rows(), 8).zip(tiles[row_tiles + 1..].chunks_mut(row_tiles)) {
            for row in rows {
                for (gap, tiles) in grid.gap_row(row).zip(tiles.chunks_mut(8)) {
                    tiles.iter_mut().zip(gap.to_le_bytes()).for_each(|(tile, byte)| tile.0[row % 8] = byte);
                }
            }
            for (gap, before) in tiles {
                *before = count;
                count += bits::count(u64::from_le_bytes(*gap));
            }
        }
        Ok(Self { row_tiles, tiles, count })
    }

    /// Whether a cell is gap, and its number if so; if not, some number up to `count`. `at` may be one step
    /// off the map.
    #[inline(always)]
    pub(super) fn probe(&self, at: At) -> (bool, usize) {
        let (row, col) = (at.row.wrapping_add(8) as usize, at.col.wrapping_add(8) as usize);
        let (gap, before) = self.tiles[row / 8 * self.row_tiles + col / 8];
        let (gap, bit) = (u64::from_le_bytes(gap), 1 << (row % 8 * 8 + col % 8));
        (gap & bit != 0, before + bits::count(gap & (bit - 1)))
    }

    /// The number of a gap cell.
    #[inline(always)]
    pub(super) fn get(&self, at: At) -> Option<usize> {
        let (is_gap, number) = self.probe(at);
        is_gap.then_some(number)
    }
}

/// What is known of a gap cell, in five bytes.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, packed)]
pub(super) struct Claim {
    /// 0 until the cell is reached.
    pub(super) region: u32,
    /// The step that leads back to the region in the low three bits, and the search's own flag above them.
    marks: u8,
}

impl Claim {
    #[inline(always)]
    pub(super) fn new(region: u32, step_back: usize, flag: bool) -> Self {
        Self { region, marks: step_back as u8 | u8::from(flag) << 3 }
    }

    #[inline(always)]
    pub(super) fn step_back(self) -> usize {
        usize::from(self.marks & 7)
    }

    #[inline(always)]
    pub(super) fn flag(self) -> bool {
        self.marks >> 3 == 1
    }
}

/// A cell, gap or land, on each side of the border between two regions' claims.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Meeting {
    pub(super) cells: [At; 2],
    pub(super) regions: [u32; 2],
}

pub(super) struct Flood<'a> {
    pub(super) forest: &'a mut Forest,
    pub(super) gaps: GapIndex,
    pub(super) claims: Vec<Claim>,
    pub(super) cells: CellLists,
    trail: Vec<At>,
}

impl<'a> Flood<'a> {
    pub(super) fn new(grid: &Grid, forest: &'a mut Forest) -> Result<Self> {
        let gaps = GapIndex::new(grid)?;
        let claims = memory::zeroed(gaps.count + 1)?;
        Ok(Self { forest, gaps, claims, cells: CellLists::default(), trail: Vec::new() })
    }

    /// Calls `seed(self, cell, its number, the regions around)` for each gap cell that touches land, until
    /// the forest is complete.
    #[inline(always)]
    pub(super) fn seed(
        &mut self,
        regions: &Regions,
        mut seed: impl FnMut(&mut Self, At, usize, &Rows<u32>) -> Result<()>,
    ) -> Result<()> {
        let job = Job::new(regions.control(), "finding shores", regions.grid.rows());
        let mut window = Window::new(regions)?;
        for rows in pieces(0..regions.grid.rows(), regions.strip_rows().div_ceil(4)) {
            if self.forest.is_complete() {
                break;
            }
            job.advance(rows.len())?;
            regions.control().isa.run(
                #[inline(always)]
                |isa| {
                    window.visit_shore(
                        isa,
                        rows,
                        1,
                        #[inline(always)]
                        |at, around| seed(self, at, self.gaps.probe(at).1, around),
                    )
                },
            )?;
        }
        Ok(())
    }

    /// Adds the bridge through a meeting to the forest, if it is needed.
    #[inline(always)]
    pub(super) fn join(&mut self, meeting: Meeting, length: f64) -> Result<()> {
        let [from, to] = meeting.regions;
        if self.forest.are_apart(from, to) { self.trace(meeting, length) } else { Ok(()) }
    }

    fn trace(&mut self, Meeting { cells, regions: [from, to] }: Meeting, length: f64) -> Result<()> {
        self.trail.clear();
        let [start, end] = cells.map(|mut at| {
            self.trail.reverse();
            while let Some(gap) = self.gaps.get(at) {
                self.trail.push(at);
                at = at.step(self.claims[gap].step_back());
            }
            at
        });
        if start > end {
            self.trail.reverse();
        }
        if self.forest.join(Span { from, to, start, end, length }) {
            self.cells.push(&self.trail)
        } else {
            Ok(())
        }
    }
}
