//! The seam of a map that goes right round the globe, where its last column meets its first.
//!
//! The map is labelled as if it had edges there, and then the regions that meet across the seam are joined. Such a
//! region lies in several pieces on the grid, as a given one may. No chain of gap cells crosses the seam.

use landbridge_support::connectivity::Connectivity;
use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::{memory, union_find};
use rustc_hash::FxHashMap;

use crate::regions::Regions;
use crate::regions::runs::Run;

impl Regions {
    /// For each row, the regions of its first and its last cell, or 0. It is empty if the map has no seam.
    pub(super) fn beside_seam(&self) -> Result<Vec<[u32; 2]>> {
        let cols = self.grid.cols();
        let rows = if cols > 0 && self.options.geometry.goes_round(cols) { self.grid.rows() } else { 0 };
        let region_at = |row: usize, col: usize| {
            let word = self.grid.land.get(row, col).then(|| self.land_words(row).nth(col / 64)).flatten();
            word.map_or(0, |(_, word)| self.region_in(word, col % 64))
        };
        memory::collect((0..rows).map(|row| [region_at(row, 0), region_at(row, cols - 1)]))
    }

    /// Joins the regions that meet across the seam and are `alike`. If any are joined, it gives each old region's
    /// new number, indexed from 1.
    pub(super) fn join_across_seam(&mut self, alike: impl Fn(u32, u32) -> bool) -> Result<Option<Vec<u32>>> {
        let sides = self.beside_seam()?;
        let reach = usize::from(self.connectivity() == Connectivity::Eight);
        let pairs = sides.iter().enumerate().flat_map(|(row, &[first, _])| {
            let near = &sides[row.saturating_sub(reach)..sides.len().min(row + reach + 1)];
            near.iter().map(move |&[_, last]| (first, last))
        });
        let mut pairs = pairs.filter(|&(a, b)| a != 0 && b != 0 && a != b && alike(a, b)).peekable();
        if pairs.peek().is_none() {
            return Ok(None);
        }
        let mut numbers = union_find::singletons(self.count() as usize + 1)?;
        for (a, b) in pairs {
            union_find::union(&mut numbers, a, b);
        }
        let count = union_find::number_mostly_roots(&mut numbers);
        let job = Job::new(&self.options.control, "numbering", 0);
        self.labels.renumber(count, &job, |region| numbers[region as usize])?;
        Ok(Some(numbers))
    }
}

/// The map's columns are cut into so many sectors, to find where a region leaves the globe's circle open.
const SECTORS: usize = 64;

/// Finds how many cells of each region that lies on both sides of the seam are east of it. A mean of columns has to
/// count those a turn further on.
pub(super) struct EastOfSeam {
    cols: usize,
    /// For each such region, the cells of the runs that begin in each sector, or `None` where it has no cell.
    sectors: FxHashMap<u32, Vec<Option<u64>>>,
}

impl EastOfSeam {
    pub(super) fn new(sides: &[[u32; 2]], cols: usize) -> Self {
        let mut western: Vec<_> = sides.iter().map(|&[_, last]| last).filter(|&last| last != 0).collect();
        western.sort_unstable();
        let on_both =
            sides.iter().map(|&[first, _]| first).filter(|first| western.binary_search(first).is_ok());
        Self { cols, sectors: on_both.map(|region| (region, vec![None; SECTORS.min(cols)])).collect() }
    }

    pub(super) fn add(&mut self, runs: &[Run]) {
        if self.sectors.is_empty() {
            return;
        }
        for run in runs {
            let Some(sectors) = self.sectors.get_mut(&run.region) else { continue };
            let [first, last] = [run.start, run.end - 1].map(|col| col as usize * sectors.len() / self.cols);
            sectors[first..=last].iter_mut().for_each(|cells| *cells = cells.or(Some(0)));
            sectors[first] = sectors[first].map(|cells| cells + u64::from(run.end - run.start));
        }
    }

    /// Each region with its cells before the first sector that it leaves open. One that leaves none is left out.
    pub(super) fn counts(&self) -> impl Iterator<Item = (u32, u64)> {
        let open = self.sectors.iter().filter(|(_, sectors)| sectors.contains(&None));
        open.map(|(&region, sectors)| (region, sectors.iter().map_while(|&cells| cells).sum()))
    }
}
