//! Finding the region of each run: parts of the map are labelled apart, then stitched at their seams.

use std::ops::Range;

use crate::grid::Grid;
use crate::regions::labels::{Labels, SLICE_RUNS};
use crate::regions::lanes::Lanes;
use crate::support::bits::{Ripple, count, prefixes};
use crate::support::connectivity::Connectivity;
use crate::support::control::Control;
use crate::support::error::{Error, Result};
use crate::support::job::{Job, pieces};
use crate::support::simd::REACH;
use crate::support::{memory, union_find};

/// The runs of a part are counted in 32 bits.
const PART_CELLS: usize = 1 << 31;

impl Labels {
    pub(super) fn find(grid: &Grid, connectivity: Connectivity, control: &Control) -> Result<Self> {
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
            lanes.run(
                control.isa,
                #[inline(always)]
                |_, lanes| {
                    part.link(lanes, strip, &job)?;
                    part.number(lanes, strip, &job)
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

fn count_runs(
    lanes: Lanes<'_>,
    lane_count: usize,
    strip: usize,
    control: &Control,
    job: &Job<'_>,
) -> Result<Vec<usize>> {
    let mut runs_before = memory::zeroed::<usize>(lane_count + 1)?;
    job.map(pieces(0..lane_count, strip).zip(runs_before[1..].chunks_mut(strip)), |(own, counts)| {
        lanes.run(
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

/// Consecutive lanes that one thread labels. Its runs are counted from 0.
struct Part<'a> {
    lanes: Range<usize>,
    runs_before: &'a [usize],
    /// First each run's parent in a union-find, then its region's number within the part.
    runs: &'a mut [u32],
}

impl Part<'_> {
    #[inline(always)]
    fn runs_in(&self, lanes: Range<usize>) -> Range<usize> {
        let earlier = self.runs_before[self.lanes.start];
        self.runs_before[lanes.start] - earlier..self.runs_before[lanes.end] - earlier
    }

    /// Puts touching runs into one set.
    #[inline(always)]
    fn link(&mut self, lanes: Lanes<'_>, strip: usize, job: &Job<'_>) -> Result<()> {
        let mut merges: Vec<[u32; 2]> = Vec::new();
        for strip in pieces(self.lanes.clone(), strip) {
            job.advance(strip.len())?;
            for lane in strip {
                let own = self.runs_in(lane..lane + 1);
                for (parent, run) in self.runs[own.clone()].iter_mut().zip(own.start as u32..) {
                    *parent = run;
                }
                if lane == self.lanes.start {
                    continue;
                }
                let above = self.runs_in(lane - 1..lane);
                if merges.len() <= above.len() {
                    merges = memory::zeroed(2 * above.len() + 1)?;
                }
                let (parents, pending, mut pending_count) = (&mut *self.runs, &mut merges[..], 0);
                lanes.contacts(
                    lane,
                    [above.start, own.start],
                    #[inline(always)]
                    |is_first, upper, lower| {
                        let parent = parents[upper - 1];
                        if is_first {
                            parents[lower - 1] = parent;
                        } else {
                            // Whether a merge is needed cannot be predicted, so it is noted without a branch.
                            pending[pending_count] = [parent, parents[lower - 1]];
                            pending_count += usize::from(parent != parents[lower - 1]);
                        }
                    },
                );
                for &[a, b] in &pending[..pending_count] {
                    union_find::union(parents, a, b);
                }
                if pending_count * 6 > own.len() {
                    // Hands the next lane fresh roots, so that it does not find the same merges again.
                    for run in own {
                        parents[run] = parents[parents[run] as usize];
                    }
                }
            }
        }
        Ok(())
    }

    /// Numbers the sets in the scan order of their first cells, and gives their count.
    #[inline(always)]
    fn number(&mut self, lanes: Lanes<'_>, strip: usize, job: &Job<'_>) -> Result<u32> {
        let (mut count, mut order) = (0, Vec::new());
        for strip in pieces(self.lanes.clone(), strip) {
            job.advance(strip.len())?;
            if !lanes.is_paired() {
                let runs = self.runs_in(strip);
                count = union_find::number(self.runs, runs, count);
                continue;
            }
            for lane in strip {
                let (runs, earlier) = (self.runs_in(lane..lane + 1), count);
                count = union_find::number(self.runs, runs.clone(), count);
                if count - earlier > 1 {
                    order.clear();
                    order.resize((count - earlier) as usize + 1, 0);
                    put_top_row_first(lanes, lane, &mut self.runs[runs], earlier, &mut order);
                }
            }
        }
        Ok(count)
    }
}

/// The regions that begin in a lane of two rows, those above `earlier`, were numbered by their leftmost
/// columns. Scan order puts those with a cell in the top row first. `order` is zeroed, with a slot for each
/// of them after one that all older regions share.
#[inline(always)]
fn put_top_row_first(lanes: Lanes<'_>, lane: usize, labels: &mut [u32], earlier: u32, order: &mut [u32]) {
    let mut last = earlier;
    let mut assign = |slot: &mut u32| {
        last += u32::from(*slot == 0);
        *slot = std::hint::select_unpredictable(*slot == 0, last, *slot);
    };
    order[0] = u32::MAX;
    let (mut run, mut ripple) = (0, Ripple::default());
    for word in lanes.words(lane) {
        for prefix in prefixes(ripple.first_after(word.starts, word.top)) {
            let label = labels[run + count(word.starts & prefix) - 1];
            assign(&mut order[label.saturating_sub(earlier) as usize]);
        }
        run += count(word.starts);
    }
    order.iter_mut().for_each(assign);
    for label in labels {
        let renumbered = order[label.saturating_sub(earlier) as usize];
        *label = std::hint::select_unpredictable(*label > earlier, renumbered, *label);
    }
}
