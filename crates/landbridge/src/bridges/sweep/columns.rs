//! What the sweep remembers of the rows above: the last land in each column.

use std::ops::Range;

use crate::regions::Regions;
use landbridge_support::error::Result;
use landbridge_support::{bits, memory};

/// The last land of a column.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct LastLand {
    /// The row after it; 0 if the column has had none.
    pub(super) gap_since: u32,
    pub(super) region: u32,
}

pub(super) struct Columns {
    /// The sweep writes these where land ends, so that land which goes on down costs nothing.
    pub(super) last: Vec<LastLand>,
    /// The bits of the columns that have had land since their last blocked cell.
    pub(super) open: Vec<u64>,
}

impl Columns {
    /// The columns as they are above the map.
    pub(super) fn new(regions: &Regions) -> Result<Self> {
        let grid = &regions.grid;
        Ok(Self { last: memory::zeroed(grid.cols())?, open: memory::zeroed(grid.land.row_words())? })
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            last: memory::collect(self.last.iter().copied())?,
            open: memory::collect(self.open.iter().copied())?,
        })
    }

    /// Moves past some rows without sweeping them. It looks up from the last, and only until it has met land
    /// or a blocked cell in every column.
    #[inline(always)]
    pub(super) fn skip(&mut self, regions: &Regions, rows: Range<usize>) -> Result<()> {
        let mut met = memory::zeroed::<u64>(self.open.len())?;
        let mut unmet = self.last.len();
        for row in rows.rev() {
            let words = regions.land_words(row).zip(regions.grid.blocked_row(row)).zip(&mut met);
            for (index, (((land, runs), blocked), met)) in words.enumerate() {
                let first_met = (land | blocked) & !*met;
                if first_met == 0 {
                    continue;
                }
                *met |= first_met;
                unmet -= bits::count(first_met);
                self.open[index] = self.open[index] & !first_met | land & first_met;
                for bit in bits::ones(land & first_met) {
                    let region = regions.region_in(runs, bit);
                    self.last[64 * index + bit] = LastLand { gap_since: row as u32 + 1, region };
                }
            }
            if unmet == 0 {
                break;
            }
        }
        Ok(())
    }
}
