//! Finding the region of each run: parts of the map are labelled apart, then stitched at their seams.

use std::ops::Range;

use super::bands::Bands;
use crate::bits::{Ripple, count, prefixes};
use crate::control::{Job, pieces};
use crate::simd::REACH;
use crate::{Connectivity, Control, Error, Grid, Result, memory, sets};

/// The runs of a part are counted in 32 bits.
const PART_CELLS: usize = 1 << 31;

/// The region of every run.
pub(crate) struct Labels {
    /// For each band, and once more for the end, how many runs come before it.
    pub(crate) runs_before: Vec<usize>,
    /// Indexed by run, from 1, and padded for painting.
    pub(crate) of_run: Vec<u32>,
    pub(crate) region_count: u32,
}

impl Labels {
    pub(crate) fn new(grid: &Grid, connectivity: Connectivity, control: &Control) -> Result<Self> {
        let bands = Bands::new(&grid.land, connectivity);
        let band_count = bands.covering(grid.rows());
        let strip = bands.covering(control.strip_rows(grid.cols()));
        let job = Job::new(control, "labelling", 2 * band_count);
        let runs_before = count_runs(bands, band_count, strip, control, &job)?;
        let of_run = memory::zeroed(1 + runs_before[band_count] + REACH)?;
        let mut labels = Self { runs_before, of_run, region_count: 0 };

        let share = band_count.div_ceil(control.threads_for(band_count.div_ceil(strip)));
        let part_bands =
            control.forced_strip_rows.map_or(share.min(PART_CELLS / grid.cols().max(1)), |_| strip);
        let parts: Vec<_> = pieces(0..band_count, part_bands).collect();
        let counts = job.map(labels.split(&parts).into_iter(), |mut part| {
            bands.run(
                control.isa,
                #[inline(always)]
                |_, bands| {
                    part.link(bands, strip, &job)?;
                    part.number(bands, strip, &job)
                },
            )
        })?;
        labels.region_count = match counts[..] {
            [] => 0,
            [count] => count,
            _ => labels.stitch(bands, &parts, &counts, &job)?,
        };
        Ok(labels)
    }

    /// The runs of a band.
    #[inline(always)]
    pub(crate) fn runs_in(&self, band: usize) -> Range<usize> {
        self.runs_before[band] + 1..self.runs_before[band + 1] + 1
    }

    /// The regions of a band's runs, from index 1, and of all the runs after them.
    #[inline(always)]
    pub(crate) fn since_band(&self, band: usize) -> &[u32] {
        &self.of_run[self.runs_before[band]..]
    }

    fn split(&mut self, parts: &[Range<usize>]) -> Vec<Part<'_>> {
        let mut rest = &mut self.of_run[1..];
        let split_one = |bands: &Range<usize>| {
            let runs_before = &self.runs_before[..];
            let runs;
            (runs, rest) =
                std::mem::take(&mut rest).split_at_mut(runs_before[bands.end] - runs_before[bands.start]);
            Part { bands: bands.clone(), runs_before, runs }
        };
        parts.iter().map(split_one).collect()
    }

    /// Turns each part's own numbers into the map's, and gives the number of regions.
    fn stitch(
        &mut self,
        bands: Bands<'_>,
        parts: &[Range<usize>],
        counts: &[u32],
        job: &Job<'_>,
    ) -> Result<u32> {
        let mut offsets = vec![0u32];
        for (part, &count) in counts.iter().enumerate() {
            offsets.push(offsets[part].checked_add(count).ok_or(Error::TooManyRegions)?);
        }
        let mut numbers = sets::singletons(offsets[parts.len()] as usize + 1)?;
        for (part, seam) in parts.iter().map(|part| part.start).enumerate().skip(1) {
            bands.contacts(seam, [self.runs_before[seam - 1], self.runs_before[seam]], |_, upper, lower| {
                sets::union(
                    &mut numbers,
                    offsets[part - 1] + self.of_run[upper],
                    offsets[part] + self.of_run[lower],
                );
            });
        }
        let region_count = sets::number_mostly_roots(&mut numbers);

        // In slices, so that every thread has work although the first part often needs none.
        let mut slices = Vec::new();
        for (part, offset) in self.split(parts).into_iter().zip(offsets.windows(2)) {
            let numbers = &numbers[offset[0] as usize..=offset[1] as usize];
            if offset[0] != 0 || numbers.iter().zip(0..).any(|(&number, own)| number != own) {
                slices.extend(part.runs.chunks_mut(1 << 18).map(|runs| (runs, numbers)));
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
    bands: Bands<'_>,
    band_count: usize,
    strip: usize,
    control: &Control,
    job: &Job<'_>,
) -> Result<Vec<usize>> {
    let mut runs_before = memory::zeroed::<usize>(band_count + 1)?;
    job.map(pieces(0..band_count, strip).zip(runs_before[1..].chunks_mut(strip)), |(own, counts)| {
        bands.run(
            control.isa,
            #[inline(always)]
            |_, bands| {
                for (band, count) in own.zip(counts) {
                    *count = bands.run_count(band);
                }
            },
        );
        job.advance(0)
    })?;
    for band in 0..band_count {
        runs_before[band + 1] += runs_before[band];
    }
    Ok(runs_before)
}

/// Consecutive bands that one thread labels. Its runs are counted from 0.
struct Part<'a> {
    bands: Range<usize>,
    runs_before: &'a [usize],
    /// First each run's parent in a union-find, then its region's number within the part.
    runs: &'a mut [u32],
}

impl Part<'_> {
    #[inline(always)]
    fn runs_in(&self, bands: Range<usize>) -> Range<usize> {
        let earlier = self.runs_before[self.bands.start];
        self.runs_before[bands.start] - earlier..self.runs_before[bands.end] - earlier
    }

    /// Puts touching runs into one set.
    #[inline(always)]
    fn link(&mut self, bands: Bands<'_>, strip: usize, job: &Job<'_>) -> Result<()> {
        let mut merges: Vec<[u32; 2]> = Vec::new();
        for strip in pieces(self.bands.clone(), strip) {
            job.advance(strip.len())?;
            for band in strip {
                let own = self.runs_in(band..band + 1);
                for (parent, run) in self.runs[own.clone()].iter_mut().zip(own.start as u32..) {
                    *parent = run;
                }
                if band == self.bands.start {
                    continue;
                }
                let above = self.runs_in(band - 1..band);
                if merges.len() <= above.len() {
                    merges = memory::zeroed(2 * above.len() + 1)?;
                }
                let (parents, pending, mut pending_count) = (&mut *self.runs, &mut merges[..], 0);
                bands.contacts(
                    band,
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
                    sets::union(parents, a, b);
                }
                if pending_count * 6 > own.len() {
                    // Hands the next band fresh roots, so that it does not find the same merges again.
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
    fn number(&mut self, bands: Bands<'_>, strip: usize, job: &Job<'_>) -> Result<u32> {
        let (mut count, mut order) = (0, Vec::new());
        for strip in pieces(self.bands.clone(), strip) {
            job.advance(strip.len())?;
            if !bands.is_paired() {
                let runs = self.runs_in(strip);
                count = sets::number(self.runs, runs, count);
                continue;
            }
            for band in strip {
                let (runs, earlier) = (self.runs_in(band..band + 1), count);
                count = sets::number(self.runs, runs.clone(), count);
                if count - earlier > 1 {
                    order.clear();
                    order.resize((count - earlier) as usize + 1, 0);
                    put_top_row_first(bands, band, &mut self.runs[runs], earlier, &mut order);
                }
            }
        }
        Ok(count)
    }
}

/// The regions that begin in a band of two rows, those above `earlier`, were numbered by their leftmost
/// columns. Scan order puts those with a cell in the top row first. `order` is zeroed, with a slot for each
/// of them after one that all older regions share.
#[inline(always)]
fn put_top_row_first(bands: Bands<'_>, band: usize, labels: &mut [u32], earlier: u32, order: &mut [u32]) {
    let mut last = earlier;
    let mut assign = |slot: &mut u32| {
        last += u32::from(*slot == 0);
        *slot = std::hint::select_unpredictable(*slot == 0, last, *slot);
    };
    order[0] = u32::MAX;
    let (mut run, mut ripple) = (0, Ripple::default());
    for word in bands.words(band) {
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
