//! Regions of equal value.

use std::fmt;

use crate::grid::Grid;
use crate::regions::options::LabelOptions;
use crate::regions::table::{self, Region, Run};
use crate::support::connectivity::Connectivity;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::{bits, memory, union_find};

/// The regions of a map in which each class of land forms its own, as FRAGSTATS finds patches. They are
/// numbered together, in scan order.
///
/// ```
/// use landbridge::{BridgeOptions, ClassRegions, LabelOptions};
///
/// let cover = [41, 41, 82, 41];
/// let patches = ClassRegions::label("####".parse()?, |_, col| cover[col], &LabelOptions::new())?;
/// assert_eq!(patches.classes(), [41, 82, 41]);
/// let nearest = patches.nearest(&BridgeOptions::new())?;
/// assert!(nearest.iter().map(|bridge| (bridge.from_id(), bridge.to_id())).eq([(1, 3), (3, 1)]));
/// # Ok::<(), landbridge::Error>(())
/// ```
pub struct ClassRegions {
    pub(crate) grid: Grid,
    pub(crate) options: LabelOptions,
    pub(crate) runs: Vec<Run>,
    /// For each row, and once more for the end, how many runs come before it.
    runs_before: Vec<usize>,
    classes: Vec<u64>,
    sizes: Vec<u64>,
}

impl ClassRegions {
    /// Finds the regions. `class_of(row, col)` is asked once for each land cell.
    pub fn label(grid: Grid, class_of: impl Fn(usize, usize) -> u64, options: &LabelOptions) -> Result<Self> {
        options.check(&grid)?;
        let runs_before = memory::zeroed(grid.rows() + 1)?;
        let options = options.clone();
        let mut regions =
            Self { grid, options, runs: Vec::new(), runs_before, classes: Vec::new(), sizes: Vec::new() };
        let class_of_run = regions.find_runs(class_of)?;
        regions.number_runs(&class_of_run)?;
        if regions.options.drops_regions() {
            regions.drop_small()?;
        }
        regions.sizes = memory::zeroed(regions.classes.len())?;
        for run in &regions.runs {
            regions.sizes[run.region as usize - 1] += u64::from(run.end - run.start);
        }
        Ok(regions)
    }

    /// The number of regions. They are numbered from 1 to this.
    pub fn count(&self) -> u32 {
        self.classes.len() as u32
    }

    /// The map, with the regions that were too small made gap.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The class of each region; region `n` is at index `n - 1`.
    pub fn classes(&self) -> &[u64] {
        &self.classes
    }

    /// As [`Regions::sizes`](crate::Regions::sizes).
    pub fn sizes(&self) -> Result<&[u64]> {
        Ok(&self.sizes)
    }

    /// As [`Regions::table`](crate::Regions::table).
    pub fn table(&self) -> Result<Vec<Region>> {
        table::measure(self.count(), self.grid.rows(), &self.options, |row, runs| {
            runs.extend(self.runs_in(row))
        })
    }

    /// As [`Regions::fill_labels`](crate::Regions::fill_labels).
    pub fn fill_labels(&self, first_row: usize, out: &mut [u32]) -> Result<()> {
        let rows = self.grid.rows_of(first_row, out.len())?;
        for (row, out) in rows.zip(out.chunks_mut(self.grid.cols().max(1))) {
            out.fill(0);
            for run in self.runs_in(row) {
                out[run.start as usize..run.end as usize].fill(run.region);
            }
        }
        Ok(())
    }

    pub(crate) fn runs_in(&self, row: usize) -> &[Run] {
        &self.runs[self.runs_before[row]..self.runs_before[row + 1]]
    }

    /// Cuts the land into runs of one class, and gives their classes.
    fn find_runs(&mut self, class_of: impl Fn(usize, usize) -> u64) -> Result<Vec<u64>> {
        let mut classes = Vec::new();
        let job = Job::new(&self.options.control, "labelling", self.grid.rows());
        for row in 0..self.grid.rows() {
            let land = self.grid.land.row(row).iter().enumerate();
            for col in land.flat_map(|(index, &word)| bits::ones(word).map(move |bit| 64 * index + bit)) {
                let (class, col) = (class_of(row, col), col as u32);
                match self.runs[self.runs_before[row]..].last_mut() {
                    Some(run) if run.end == col && classes.last() == Some(&class) => run.end += 1,
                    _ => {
                        memory::push(&mut self.runs, Run { start: col, end: col + 1, region: 0 })?;
                        memory::push(&mut classes, class)?;
                    }
                }
            }
            self.runs_before[row + 1] = self.runs.len();
            job.advance(1)?;
        }
        Ok(classes)
    }

    fn number_runs(&mut self, class_of_run: &[u64]) -> Result<()> {
        let reach = u32::from(self.options.connectivity == Connectivity::Eight);
        let mut numbers = union_find::singletons(self.runs.len())?;
        let job = Job::new(&self.options.control, "numbering", self.grid.rows());
        for rows in self.runs_before.windows(3) {
            let mut above = rows[0]..rows[1];
            for lower in rows[1]..rows[2] {
                let run = self.runs[lower];
                above.start +=
                    above.clone().take_while(|&upper| self.runs[upper].end + reach <= run.start).count();
                for upper in above.clone().take_while(|&upper| self.runs[upper].start < run.end + reach) {
                    if class_of_run[upper] == class_of_run[lower] {
                        union_find::union(&mut numbers, upper as u32, lower as u32);
                    }
                }
            }
            job.advance(1)?;
        }
        union_find::number(&mut numbers, 0..self.runs.len(), 0);
        for ((run, number), &class) in self.runs.iter_mut().zip(numbers).zip(class_of_run) {
            run.region = number;
            if number as usize > self.classes.len() {
                memory::push(&mut self.classes, class)?;
            }
        }
        Ok(())
    }

    fn drop_small(&mut self) -> Result<()> {
        let numbers =
            self.options.survivors(self.table()?.iter().map(|region| (region.cells(), region.area())))?;
        let mut survives = numbers[1..].iter().map(|&number| number != 0);
        self.classes.retain(|_| survives.next() == Some(true));
        self.grid = self.grid.without_land()?;
        let (mut seen, mut kept) = (0, 0);
        for row in 0..self.grid.rows() {
            for index in std::mem::replace(&mut seen, self.runs_before[row + 1])..seen {
                let run = Run { region: numbers[self.runs[index].region as usize], ..self.runs[index] };
                if run.region != 0 {
                    self.grid.land.set(row, run.start as usize..run.end as usize);
                    self.runs[kept] = run;
                    kept += 1;
                }
            }
            self.runs_before[row + 1] = kept;
        }
        self.runs.truncate(kept);
        Ok(())
    }
}

impl fmt::Debug for ClassRegions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClassRegions")
            .field("count", &self.count())
            .field("grid", &self.grid)
            .finish_non_exhaustive()
    }
}
