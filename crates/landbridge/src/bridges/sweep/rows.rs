//! Taking the sweep down the rows, on one thread or on several.

use std::ops::Range;

use crate::bridges::sweep::candidates::{Candidate, Candidates, Endpoint, Lengths};
use crate::bridges::sweep::columns::Columns;
use crate::bridges::sweep::marked::Marked;
use crate::grid::cell::At;
use crate::regions::Regions;
use crate::regions::locator::WordRuns;
use landbridge_support::bits::LeftShift;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// Gives the bridges of each row to `take`, which may narrow the lengths that are wanted. It ends when none
/// is.
pub(super) fn sweep_in_order<const BENDS: bool>(
    regions: &Regions,
    lengths: Lengths,
    mut take: impl FnMut(&[Candidate], &mut Lengths) -> Result<()>,
) -> Result<()> {
    let job = Job::new(regions.control(), "finding bridges", regions.grid.rows());
    let mut sweep = Sweep::<BENDS>::new(regions, lengths, Columns::new(regions)?)?;
    sweep.run(0..regions.grid.rows(), &job, |sweep| {
        take(sweep.offered.as_slice(), &mut sweep.lengths)?;
        sweep.offered.clear();
        Ok(())
    })
}

/// Gives all the bridges to `take`, in the order of [`sweep_in_order`].
pub(super) fn sweep_in_parallel<const BENDS: bool>(
    regions: &Regions,
    lengths: Lengths,
    mut take: impl FnMut(&[Candidate]) -> Result<()> + Send,
) -> Result<()> {
    // A strip starts by copying the columns, which must be little beside its sweep.
    let strips = pieces(0..regions.grid.rows(), 4 * regions.strip_rows());
    if regions.control().threads_for(strips.len()) == 1 {
        return sweep_in_order::<BENDS>(regions, lengths, |candidates, _| take(candidates));
    }
    let mut columns = Columns::new(regions)?;
    let starts = strips.map(|rows| {
        let at_top = columns.try_clone()?;
        regions.control().isa.run(
            #[inline(always)]
            |_| columns.skip(regions, rows.clone()),
        )?;
        Ok((rows, at_top))
    });
    let job = Job::new(regions.control(), "finding bridges", regions.grid.rows());
    let sweep_strip = |start: Result<_>| {
        let (rows, columns) = start?;
        let mut sweep = Sweep::<BENDS>::new(regions, lengths, columns)?;
        sweep.run(rows, &job, |_| Ok(()))?;
        Ok(sweep.offered)
    };
    job.map_in_order(starts, sweep_strip, |offered| take(offered.as_slice()))
}

/// One thread's sweep. With `BENDS`, bridges may turn a corner.
pub(super) struct Sweep<'a, const BENDS: bool> {
    pub(super) lengths: Lengths,
    pub(super) above: Row<'a>,
    pub(super) row: Row<'a>,
    pub(super) columns: Columns,
    pub(super) marked: Marked,
    pub(super) offered: Candidates,
}

impl<'a, const BENDS: bool> Sweep<'a, BENDS> {
    fn new(regions: &'a Regions, lengths: Lengths, columns: Columns) -> Result<Self> {
        Ok(Self {
            lengths,
            above: Row::new(regions)?,
            row: Row::new(regions)?,
            columns,
            marked: Marked::new(regions.grid.land.row_words())?,
            offered: Candidates::default(),
        })
    }

    fn run(
        &mut self,
        rows: Range<usize>,
        job: &Job<'_>,
        mut after_row: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let regions = self.row.regions;
        if let Some(above) = rows.start.checked_sub(1) {
            self.row.move_to(above);
        }
        regions.control().isa.run(
            #[inline(always)]
            |_| {
                for rows in pieces(rows, regions.strip_rows()) {
                    job.advance(rows.len())?;
                    for row in rows {
                        if self.lengths.greatest < self.lengths.least {
                            return Ok(());
                        }
                        self.look_from(row)?;
                        after_row(self)?;
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn look_from(&mut self, row: usize) -> Result<()> {
        std::mem::swap(&mut self.above, &mut self.row);
        self.row.move_to(row);
        // No bridge begins or ends in a word that is all land, or all gap, as it is to its left and above.
        let grid = &*self.row.regions.grid;
        let words =
            grid.land.row(row).iter().zip(grid.land.row(row.wrapping_sub(1))).zip(grid.blocked_row(row));
        let mut shift = LeftShift::default();
        self.marked.choose_words(
            words.map(|((&land, up), blocked)| (land ^ up) | (land ^ shift.left(land)) | blocked),
        );
        self.look_down(row)?;
        self.look_across(row)?;
        if BENDS {
            self.look_around_corners::<-1>(row)?;
            self.look_around_corners::<1>(row)?;
        }
        Ok(())
    }
}

/// The regions of one row's land.
pub(super) struct Row<'a> {
    pub(super) regions: &'a Regions,
    row: usize,
    words: Vec<WordRuns>,
}

impl<'a> Row<'a> {
    fn new(regions: &'a Regions) -> Result<Self> {
        Ok(Self { regions, row: 0, words: memory::zeroed(regions.grid.land.row_words())? })
    }

    #[inline(always)]
    fn move_to(&mut self, row: usize) {
        self.row = row;
        for (slot, (_, runs)) in self.words.iter_mut().zip(self.regions.land_words(row)) {
            *slot = runs;
        }
    }

    /// The region in a column that has land.
    #[inline(always)]
    pub(super) fn region(&self, col: usize) -> u32 {
        self.regions.region_in(self.words[col / 64], col % 64)
    }

    /// The cell in a column that has land.
    #[inline(always)]
    pub(super) fn land(&self, col: usize) -> Endpoint {
        Endpoint { at: At::new(self.row, col), region: self.region(col) }
    }
}
