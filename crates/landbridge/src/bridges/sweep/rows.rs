//! Taking the sweep down the rows, on one thread or on several.

use std::ops::Range;

use crate::bridges::sweep::candidates::{Candidate, Candidates, Lengths};
use crate::bridges::sweep::columns::Columns;
use crate::bridges::sweep::marked::Marked;
use crate::bridges::sweep::recent_lanes::RecentLanes;
use crate::regions::Regions;
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::simd::Isa;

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
    pub(super) regions: &'a Regions,
    pub(super) lengths: Lengths,
    pub(super) lanes: RecentLanes,
    pub(super) columns: Columns,
    pub(super) marked: Marked,
    pub(super) offered: Candidates,
}

impl<'a, const BENDS: bool> Sweep<'a, BENDS> {
    fn new(regions: &'a Regions, lengths: Lengths, columns: Columns) -> Result<Self> {
        Ok(Self {
            regions,
            lengths,
            lanes: RecentLanes::new(regions)?,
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
        let regions = self.regions;
        if let Some(above) = rows.start.checked_sub(1) {
            self.lanes.move_to(regions, above);
        }
        regions.control().isa.run(
            #[inline(always)]
            |isa| {
                for rows in pieces(rows, regions.strip_rows()) {
                    job.advance(rows.len())?;
                    for row in rows {
                        if self.lengths.greatest < self.lengths.least {
                            return Ok(());
                        }
                        self.look_from(isa, row)?;
                        after_row(self)?;
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn look_from(&mut self, isa: Isa, row: usize) -> Result<()> {
        self.lanes.move_to(self.regions, row);
        self.look_down(isa, row)?;
        self.look_across(isa, row)?;
        if BENDS {
            self.look_around_corners::<-1>(isa, row)?;
            self.look_around_corners::<1>(isa, row)?;
        }
        Ok(())
    }
}
