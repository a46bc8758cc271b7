//! Straight bridges within classes: a walk along each row and each column, which remembers the last land of
//! each class.

use std::ops::Range;

use crate::bridges::by_class::ClassMap;
use crate::bridges::span::Span;
use crate::grid::cell::{At, Cell};
use landbridge_support::error::Result;
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory;

/// The last land of one class.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct LastOfClass {
    stretch: u64,
    at: At,
    region: u32,
}

/// One task's walks. A *stretch* is a part of a line with no blocked cell. Counting them, from 1, saves
/// forgetting the last land of every class at the end of each.
struct Walker {
    stretch: u64,
    last: Vec<LastOfClass>,
}

/// Each region's nearest, in the order of the regions.
pub(super) fn nearest(map: &ClassMap<'_>) -> Result<Vec<Span>> {
    let grid = &map.regions.grid;
    let mut nearest = memory::collect((0..map.regions.count()).map(|_| None::<Span>))?;
    let job = Job::new(map.regions.control(), "finding bridges", grid.rows() + grid.cols());
    for (is_row, lines, len) in [(true, grid.rows(), grid.cols()), (false, grid.cols(), grid.rows())] {
        let walk_lines = |lines: Range<usize>| {
            let mut walker = Walker { stretch: 0, last: memory::zeroed(map.class_count + 1)? };
            let mut spans = Vec::new();
            for line in lines.clone() {
                let cells =
                    (0..len).map(|along| if is_row { At::new(line, along) } else { At::new(along, line) });
                walker.walk(map, cells, &mut spans)?;
            }
            job.advance(lines.len())?;
            Ok(spans)
        };
        // A task has at least a cell for each class, which pays for its table.
        let task_lines = map.regions.control().strip_rows(len).max(map.class_count / len.max(1));
        job.map_in_order(pieces(0..lines, task_lines), walk_lines, |spans| {
            for span in spans.into_iter().flat_map(|span: Span| [span, span.reversed()]) {
                let known = &mut nearest[span.from as usize - 1];
                if known.is_none_or(|known| span.length < known.length) {
                    *known = Some(span);
                }
            }
            Ok(())
        })?;
    }
    memory::gather(nearest.into_iter().flatten())
}

impl Walker {
    /// Appends the bridges along one row or column.
    fn walk(
        &mut self,
        map: &ClassMap<'_>,
        cells: impl Iterator<Item = At>,
        spans: &mut Vec<Span>,
    ) -> Result<()> {
        let lengths = map.options.min_length.unwrap_or(1) as f64..=map.options.greatest_length();
        self.stretch += 1;
        for at in cells {
            let region = map.locator.region_at(at);
            if region == 0 {
                let cell = map.regions.grid.at(at);
                self.stretch += u64::from(cell == Some(Cell::Blocked));
                continue;
            }
            let here = LastOfClass { stretch: self.stretch, at, region };
            let last = std::mem::replace(&mut self.last[map.class_of(region) as usize], here);
            if last.region != region && last.stretch == self.stretch {
                let length = f64::from((at.row - last.at.row) + (at.col - last.at.col) - 1);
                if lengths.contains(&length) {
                    memory::push(
                        spans,
                        Span { from: last.region, to: region, start: last.at, end: at, length },
                    )?;
                }
            }
        }
        Ok(())
    }
}
