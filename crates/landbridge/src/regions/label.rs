//! Finding the region of each run, on all threads.
//!
//! The runs of each lane are counted first, which gives every run its place in one list. The map is then cut into a
//! [`Part`] for each thread, which labels its stretch of the list as if the rest were not there. Last, the parts are
//! stitched: their regions are numbered one part after another, those that touch across a seam are joined, and the
//! numbers are closed up. A joined region takes the place of its earliest piece, which keeps the scan order.

use std::ops::Range;

use crate::grid::Grid;
use crate::regions::labels::{Labels, SLICE_RUNS};
use crate::regions::lanes::Lanes;
use crate::regions::part::Part;
use landbridge_support::connectivity::Connectivity;
use landbridge_support::control::Control;
use landbridge_support::error::{Error, Result};
use landbridge_support::job::{Job, pieces};
use landbridge_support::simd::REACH;
use landbridge_support::{memory, union_find};

/// The runs of a part are counted in 31 bits.
const PART_CELLS: usize = 1 << 31;

impl Labels {
    pub(super) fn find(grid: &Grid, connectivity: Connectivity, control: &Control) -> Result<Self> {
        if grid.cols() == 1 {
            return Self::find_in_column(grid, connectivity, control);
        }
        let lanes = Lanes::new(&grid.land, None, connectivity);
        let lane_count = lanes.covering(grid.rows());
        let strip = lanes.covering(control.strip_rows(grid.cols()));
        let job = Job::new(control, "labelling", 2 * lane_count);
        let runs_before = count_runs(lanes, lane_count, strip, control, &job)?;
        let of_run = memory::zeroed(1 + runs_before[lane_count] + REACH)?;
        let mut labels = Self { runs_before, of_run, region_count: 0 };

        let share = lane_count.div_ceil(control.threads_for(lane_count.div_ceil(strip)));
        let part_lanes =
            control.forced_strip_rows.map_or(share.min(PART_CELLS / grid.cols().max(1)), |_| strip);
        let parts: Vec<_> = pieces(0..lane_count, part_lanes).collect();
        let counts = job.map(labels.split(&parts).into_iter(), |mut part| {
            lanes.run_uncut(
                control.isa,
                #[inline(always)]
                |isa, lanes| {
                    part.link(lanes, strip, &job)?;
                    part.number(isa, lanes, strip, &job)
                },
            )
        })?;
        labels.region_count = match counts[..] {
            [] => 0,
            [count] => count,
            _ => labels.stitch(lanes, &parts, &counts, &job)?,
        };
        Ok(labels)
    }

    /// Lends each part its own runs.
    fn split(&mut self, parts: &[Range<usize>]) -> Vec<Part<'_>> {
        let mut rest = &mut self.of_run[1..];
        let split_one = |lanes: &Range<usize>| {
            let runs_before = &self.runs_before[..];
            let runs;
            (runs, rest) =
                std::mem::take(&mut rest).split_at_mut(runs_before[lanes.end] - runs_before[lanes.start]);
            Part { lanes: lanes.clone(), runs_before, runs }
        };
        parts.iter().map(split_one).collect()
    }

    /// Turns each part's own numbers into the map's, and gives the number of regions.
    fn stitch(
        &mut self,
        lanes: Lanes<'_>,
        parts: &[Range<usize>],
        counts: &[u32],
        job: &Job<'_>,
    ) -> Result<u32> {
        // Region `n` of a part is member `offsets[part] + n` of the union-find.
        let mut offsets = vec![0u32];
        for (part, &count) in counts.iter().enumerate() {
            offsets.push(offsets[part].checked_add(count).ok_or(Error::TooManyRegions)?);
        }
        let mut numbers = union_find::singletons(offsets[parts.len()] as usize + 1)?;
        for (part, seam) in parts.iter().map(|part| part.start).enumerate().skip(1) {
            lanes.contacts(seam, [self.runs_before[seam - 1], self.runs_before[seam]], |_, upper, lower| {
                union_find::union(
                    &mut numbers,
                    offsets[part - 1] + self.of_run[upper],
                    offsets[part] + self.of_run[lower],
                );
            });
        }
        let region_count = union_find::number_mostly_roots(&mut numbers);

        // In slices, so that every thread has work although the first part often needs none.
        let mut slices = Vec::new();
        for (part, offset) in self.split(parts).into_iter().zip(offsets.windows(2)) {
            let numbers = &numbers[offset[0] as usize..=offset[1] as usize];
            if offset[0] != 0 || numbers.iter().zip(0..).any(|(&number, own)| number != own) {
                slices.extend(part.runs.chunks_mut(SLICE_RUNS).map(|runs| (runs, numbers)));
            }
        }
        job.map(slices.into_iter(), |(runs, numbers)| {
            runs.iter_mut().for_each(|run| *run = numbers[*run as usize]);
            job.advance(0)
        })?;
        Ok(region_count)
    }
}

/// For each lane, and once more for the end, how many runs come before it.
fn count_runs(
    lanes: Lanes<'_>,
    lane_count: usize,
    strip: usize,
    control: &Control,
    job: &Job<'_>,
) -> Result<Vec<usize>> {
    let mut runs_before = memory::zeroed::<usize>(lane_count + 1)?;
    job.map(pieces(0..lane_count, strip).zip(runs_before[1..].chunks_mut(strip)), |(own, counts)| {
        lanes.run_uncut(
            control.isa,
            #[inline(always)]
            |_, lanes| {
                for (lane, count) in own.zip(counts) {
                    *count = lanes.run_count(lane);
                }
            },
        );
        job.advance(0)
    })?;
    for lane in 0..lane_count {
        runs_before[lane + 1] += runs_before[lane];
    }
    Ok(runs_before)
}
