//! Regions that the caller gives as an image of ids, such as reserves or parcels.

use crate::grid::Grid;
use crate::grid::plane::Plane;
use crate::regions::Regions;
use crate::regions::cuts::{CutStrip, StripRuns};
use crate::regions::labels::Labels;
use crate::regions::options::LabelOptions;
use landbridge_support::error::{Error, Result, invalid};
use landbridge_support::job::Job;
use landbridge_support::simd::{Isa, mark_pairs};
use landbridge_support::{bits, memory};

impl Regions {
    /// Takes the regions from an image of ids, in which 0 is none. Each id is one region, even if it lies in
    /// several pieces or touches another. Regions are numbered from 1 in the order of their ids.
    ///
    /// Cells with an id become land, even blocked ones, and the rest of the grid's land becomes gap.
    ///
    /// `fill_ids(first_row, ids)` is lent zeros for each strip of `strip_rows` rows, in parallel, or in order
    /// on one thread, so the whole image is never held. The regions take one more bit a cell than found ones.
    ///
    /// The id `u32::MAX` and options that drop small regions are refused. So are the breach map,
    /// [`openings`](Self::openings) and [`plan`](Self::plan) of such regions.
    ///
    /// ```
    /// use landbridge::{Error, LabelOptions, Regions};
    ///
    /// let parcels = [70, 70, 30, 0, 70];
    /// let regions = Regions::given("#.x#.".parse()?, 1, &LabelOptions::new(), |_first_row, ids| {
    ///     ids.copy_from_slice(&parcels);
    ///     Ok::<_, Error>(())
    /// })?;
    /// assert_eq!(regions.given_ids(), Some(&[30, 70][..]));
    /// assert_eq!(regions.sizes()?, [1, 3]);
    /// assert_eq!(regions.grid().to_string(), "###.#\n");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn given<E: From<Error> + Send>(
        mut grid: Grid,
        strip_rows: usize,
        options: &LabelOptions,
        fill_ids: impl Fn(usize, &mut [u32]) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        options.check(&grid)?;
        if options.drops_regions() {
            return Ok(invalid("given regions cannot be dropped for their size")?);
        }
        let mut cuts = Plane::new(grid.rows(), grid.cols())?;
        let mut labels = Labels::empty();
        let mut ids = Vec::new();
        let job = Job::new(&options.control, "reading regions", grid.rows());
        job.map_in_order(
            CutStrip::all(&mut grid, &mut cuts, strip_rows),
            |mut strip| {
                let mut image = memory::zeroed(strip.cells())?;
                fill_ids(strip.rows.start, &mut image)?;
                job.advance(strip.rows.len())?;
                let runs = options.control.isa.run(
                    #[inline(always)]
                    |isa| find_runs(isa, &mut strip, &image),
                )?;
                let strip_ids = sorted_set(memory::collect(runs.values.iter().copied())?);
                Ok::<_, E>((runs, strip_ids))
            },
            |(runs, strip_ids)| {
                memory::extend(&mut ids, strip_ids.into_iter())?;
                Ok(labels.append(&runs, 0)?)
            },
        )?;
        let ids = sorted_set(ids);
        if ids.last() == Some(&u32::MAX) {
            return Ok(invalid(format!("the id {} is too large: the limit is {}", u32::MAX, u32::MAX - 1))?);
        }
        labels.renumber(ids.len() as u32, &job, |id| ids.partition_point(|&other| other <= id) as u32)?;
        grid.unblock_land();
        Ok(Self { given_ids: Some(ids), ..Self::new(grid, options.clone(), labels, Some(cuts)) })
    }

    /// The ids of [given](Self::given) regions, rising; region `n` is at index `n - 1`. `None` if the regions
    /// were found.
    pub fn given_ids(&self) -> Option<&[u32]> {
        self.given_ids.as_deref()
    }

    /// Whether a region may lie in several pieces, or touch another. Regions by class count as given.
    pub(crate) fn is_given(&self) -> bool {
        self.cuts.is_some()
    }

    /// Fails for given regions, for which `what` is not defined.
    pub(crate) fn refuse_given(&self, what: &str) -> Result<()> {
        if self.is_given() { invalid(format!("{what} is not defined for given regions")) } else { Ok(()) }
    }
}

/// Overwrites a strip's land and cuts from its image, and gives the id of each run.
#[inline(always)]
fn find_runs(isa: Isa, strip: &mut CutStrip<'_>, image: &[u32]) -> Result<StripRuns> {
    let mut runs = StripRuns::default();
    let mut starts = memory::zeroed(strip.row_words)?;
    for row in 0..strip.rows.len() {
        let ids = &image[row * strip.cols..][..strip.cols];
        mark_pairs(isa, ids, ids, |&id, _| id != 0, strip.land_mut(row));
        strip.cut(isa, row, ids, &mut starts);
        for col in bits::ones_in(&starts) {
            memory::push(&mut runs.values, ids[col])?;
        }
        memory::push(&mut runs.row_ends, runs.values.len())?;
    }
    Ok(runs)
}

fn sorted_set(mut ids: Vec<u32>) -> Vec<u32> {
    ids.sort_unstable();
    ids.dedup();
    ids.shrink_to_fit();
    ids
}
