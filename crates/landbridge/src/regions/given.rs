//! Regions that the caller gives as an image of ids, such as reserves or parcels.
//!
//! They are kept as found regions are, as bits and a number for each run, so every question reads both alike.
//! The one addition is a plane of cuts, which starts a new run where two ids meet in a row:
//!
//! ```text
//! ids     7 7 3 . 7
//! land    # # # . #
//! cuts    . . # . .
//! runs    2   1   2     the numbers follow the order of the ids
//! ```

use crate::grid::Grid;
use crate::grid::plane::Plane;
use crate::regions::Regions;
use crate::regions::label::Labels;
use crate::regions::options::LabelOptions;
use crate::support::error::{Error, Result, invalid};
use crate::support::job::{Job, pieces};
use crate::support::memory;
use crate::support::simd::REACH;

/// What given regions have beyond found ones.
pub(super) struct Given {
    /// The cells whose left neighbour is land of another region.
    pub(super) cuts: Plane,
    /// The id of each region, rising.
    ids: Vec<u32>,
}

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
        let rows = grid.rows();
        let cols = grid.cols();
        let strip_rows = strip_rows.clamp(1, rows.max(1));
        let strip_words = strip_rows * grid.land.row_words();
        let mut cuts = Plane::new(rows, cols)?;
        let land_strips = grid.land.rows_mut(0..rows).chunks_mut(strip_words);
        let cut_strips = cuts.rows_mut(0..rows).chunks_mut(strip_words);
        let job = Job::new(&options.control, "reading regions", rows);
        let strips = pieces(0..rows, strip_rows).zip(land_strips.zip(cut_strips));
        let strips = job.map(strips, |(own_rows, (land, cuts))| {
            let mut ids = memory::zeroed(own_rows.len() * cols)?;
            fill_ids(own_rows.start, &mut ids)?;
            job.advance(own_rows.len())?;
            Ok::<_, E>(StripRuns::find(&ids, own_rows.len(), land, cuts)?)
        })?;
        grid.unblock_land();
        let ids = distinct_ids(&strips)?;
        let labels = number_runs(strips, &ids, &job)?;
        Ok(Self::new(grid, options.clone(), labels, Some(Given { cuts, ids })))
    }

    /// The ids of [given](Self::given) regions, rising; region `n` is at index `n - 1`. `None` if the regions
    /// were found.
    pub fn given_ids(&self) -> Option<&[u32]> {
        self.given.as_ref().map(|given| &given.ids[..])
    }

    /// Whether a region may lie in several pieces, or touch another.
    pub(crate) fn is_given(&self) -> bool {
        self.given.is_some()
    }

    /// Fails for given regions, for which `what` is not defined.
    pub(crate) fn refuse_given(&self, what: &str) -> Result<()> {
        if self.is_given() { invalid(format!("{what} is not defined for given regions")) } else { Ok(()) }
    }
}

/// The runs of one strip of the image.
#[derive(Default)]
struct StripRuns {
    /// The id of each run, in scan order.
    ids: Vec<u32>,
    /// For each row, how many of the strip's runs lie in it or above it.
    row_ends: Vec<usize>,
    /// The ids, rising, each once.
    distinct: Vec<u32>,
}

impl StripRuns {
    /// Finds the runs of an image of so many rows, and overwrites the strip's words of `land` and `cuts`.
    fn find(image: &[u32], rows: usize, land: &mut [u64], cuts: &mut [u64]) -> Result<Self> {
        let cols = image.len() / rows;
        let row_words = land.len() / rows;
        let mut runs = Self::default();
        for (row, (land, cuts)) in land.chunks_mut(row_words).zip(cuts.chunks_mut(row_words)).enumerate() {
            let mut left = 0;
            for ((ids, land), cuts) in image[row * cols..][..cols].chunks(64).zip(land).zip(cuts) {
                // Most words lie inside one region or outside all, and this test is vectorised.
                if ids.iter().fold(0, |others, id| others | id ^ left) == 0 {
                    *land = if left == 0 { 0 } else { u64::MAX >> (64 - ids.len()) };
                    continue;
                }
                *land = 0;
                for (bit, &id) in ids.iter().enumerate() {
                    *land |= u64::from(id != 0) << bit;
                    if id != 0 && id != left {
                        *cuts |= u64::from(left != 0) << bit;
                        memory::push(&mut runs.ids, id)?;
                    }
                    left = id;
                }
            }
            memory::push(&mut runs.row_ends, runs.ids.len())?;
        }
        runs.distinct = sorted_set(memory::collect(runs.ids.iter().copied())?);
        Ok(runs)
    }
}

fn sorted_set(mut ids: Vec<u32>) -> Vec<u32> {
    ids.sort_unstable();
    ids.dedup();
    ids.shrink_to_fit();
    ids
}

fn distinct_ids(strips: &[StripRuns]) -> Result<Vec<u32>> {
    let mut ids = Vec::new();
    memory::reserve(&mut ids, strips.iter().map(|strip| strip.distinct.len()).sum())?;
    ids.extend(strips.iter().flat_map(|strip| &strip.distinct));
    let ids = sorted_set(ids);
    if ids.last() == Some(&u32::MAX) {
        return invalid(format!("a region's id is {}: the greatest allowed is {}", u32::MAX, u32::MAX - 1));
    }
    Ok(ids)
}

/// Joins the strips, and gives each run the place of its id among `ids`, counted from 1.
fn number_runs(strips: Vec<StripRuns>, ids: &[u32], job: &Job<'_>) -> Result<Labels> {
    let run_count: usize = strips.iter().map(|strip| strip.ids.len()).sum();
    let mut of_run = memory::zeroed(1 + run_count + REACH)?;
    let mut runs_before = vec![0];
    let mut earlier = 0;
    for strip in strips {
        job.advance(0)?;
        for (number, id) in of_run[1 + earlier..].iter_mut().zip(&strip.ids) {
            *number = ids.partition_point(|other| other <= id) as u32;
        }
        memory::reserve(&mut runs_before, strip.row_ends.len())?;
        runs_before.extend(strip.row_ends.iter().map(|end| earlier + end));
        earlier += strip.ids.len();
    }
    Ok(Labels { runs_before, of_run, region_count: ids.len() as u32 })
}
