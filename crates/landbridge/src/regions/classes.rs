//! Regions of equal value. Strips are labelled apart, and then stitched at their seams.

use std::fmt;

use crate::grid::Grid;
use crate::grid::plane::Plane;
use crate::regions::Regions;
use crate::regions::class_strip::ClassStrip;
use crate::regions::cuts::CutStrip;
use crate::regions::labels::Labels;
use crate::regions::options::LabelOptions;
use crate::regions::outlines::Outlines;
use crate::regions::runs::touching_runs;
use crate::regions::table::Region;
use landbridge_support::error::{Error, Result};
use landbridge_support::job::Job;
use landbridge_support::{bits, memory, union_find};

/// The regions of a map in which each class of land forms its own, as FRAGSTATS finds patches. They are
/// numbered together, in scan order.
///
/// It holds the grid, one more bit a cell, four bytes for each run of one class, and eight for each region.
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
    /// Their runs have cuts, as those of given regions do.
    pub(crate) regions: Regions,
    classes: Vec<u64>,
}

impl ClassRegions {
    /// Finds the regions. `class_of(row, col)` is asked once for each land cell, on the calling thread.
    /// [`from_strips`](Self::from_strips) is quicker for a large map.
    pub fn label(
        mut grid: Grid,
        class_of: impl Fn(usize, usize) -> u64,
        options: &LabelOptions,
    ) -> Result<Self> {
        options.check(&grid)?;
        let mut cuts = Plane::new(grid.rows(), grid.cols())?;
        let mut strips = Strips::new();
        let strip_rows = options.control.strip_rows(grid.cols());
        let job = Job::new(&options.control, "labelling", grid.rows());
        for mut strip in CutStrip::all(&mut grid, &mut cuts, strip_rows) {
            let mut image = memory::zeroed(strip.cells())?;
            for (index, row) in strip.rows.clone().enumerate() {
                let classes = &mut image[index * strip.cols..];
                bits::ones_in(strip.land(index)).for_each(|col| classes[col] = class_of(row, col));
            }
            strips.append(label_strip(&mut strip, &image, options, &job)?)?;
        }
        strips.stitch(grid, cuts, options)
    }

    /// Finds the regions on all threads, from an image of classes that is never held whole.
    ///
    /// `fill_classes(first_row, classes)` is called for each strip of `strip_rows` rows, in parallel, or in order
    /// on one thread. What it gives for cells that are not land is ignored. A narrow `T` is quicker.
    ///
    /// ```
    /// use landbridge::{ClassRegions, Error, LabelOptions};
    ///
    /// let cover: [[u8; 3]; 2] = [[41, 82, 82], [41, 41, 11]];
    /// let patches = ClassRegions::from_strips("### ##.".parse()?, 1, &LabelOptions::new(), |row, classes| {
    ///     classes.copy_from_slice(&cover[row]);
    ///     Ok::<_, Error>(())
    /// })?;
    /// assert_eq!((patches.classes(), patches.sizes()?), (&[41, 82][..], &[3, 2][..]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn from_strips<T: Copy + Default + Eq + Into<u64>, E: From<Error> + Send>(
        mut grid: Grid,
        strip_rows: usize,
        options: &LabelOptions,
        fill_classes: impl Fn(usize, &mut [T]) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        options.check(&grid)?;
        let mut cuts = Plane::new(grid.rows(), grid.cols())?;
        let mut strips = Strips::new();
        let job = Job::new(&options.control, "labelling", grid.rows());
        job.map_in_order(
            CutStrip::all(&mut grid, &mut cuts, strip_rows),
            |mut strip| {
                let mut image = memory::collect(std::iter::repeat_n(T::default(), strip.cells()))?;
                fill_classes(strip.rows.start, &mut image)?;
                Ok::<_, E>(label_strip(&mut strip, &image, options, &job)?)
            },
            |strip| Ok(strips.append(strip)?),
        )?;
        Ok(strips.stitch(grid, cuts, options)?)
    }

    /// The number of regions. They are numbered from 1 to this.
    pub fn count(&self) -> u32 {
        self.regions.count()
    }

    /// The map, with the regions that were too small made gap.
    pub fn grid(&self) -> &Grid {
        self.regions.grid()
    }

    /// The class of each region; region `n` is at index `n - 1`.
    pub fn classes(&self) -> &[u64] {
        &self.classes
    }

    /// As [`Regions::sizes`].
    pub fn sizes(&self) -> Result<&[u64]> {
        self.regions.sizes()
    }

    /// As [`Regions::keep_border`].
    pub fn keep_border(&mut self) -> Result<()> {
        self.regions.keep_border()
    }

    /// As [`Regions::table`].
    pub fn table(&self) -> Result<Vec<Region>> {
        self.regions.table()
    }

    /// As [`Regions::fill_labels`].
    pub fn fill_labels(&self, first_row: usize, out: &mut [u32]) -> Result<()> {
        self.regions.fill_labels(first_row, out)
    }

    /// As [`Regions::outlines`].
    pub fn outlines(&self) -> Result<Outlines> {
        self.regions.outlines()
    }

    /// Drops the classes of the regions that have lost their numbers, or now share an earlier region's.
    fn keep_classes(&mut self, numbers: &[u32]) {
        let mut numbers = numbers[1..].iter();
        let mut kept = 0;
        self.classes.retain(|_| {
            let is_new = numbers.next() == Some(&(kept + 1));
            kept += u32::from(is_new);
            is_new
        });
    }
}

fn label_strip<T: Copy + Eq + Into<u64>>(
    strip: &mut CutStrip<'_>,
    image: &[T],
    options: &LabelOptions,
    job: &Job<'_>,
) -> Result<ClassStrip> {
    job.advance(strip.rows.len())?;
    options.control.isa.run(
        #[inline(always)]
        |isa| ClassStrip::label(isa, strip, image, options.connectivity),
    )
}

/// The strips that have been labelled, from the top. The regions of each are numbered after those above.
struct Strips {
    labels: Labels,
    classes: Vec<u64>,
    first_rows: Vec<usize>,
}

impl Strips {
    fn new() -> Self {
        Self { labels: Labels::empty(), classes: Vec::new(), first_rows: Vec::new() }
    }

    fn append(&mut self, strip: ClassStrip) -> Result<()> {
        if self.classes.len() + strip.classes.len() >= u32::MAX as usize {
            return Err(Error::TooManyRegions);
        }
        memory::push(&mut self.first_rows, self.labels.runs_before.len() - 1)?;
        self.labels.append(&strip.runs, self.classes.len() as u32)?;
        memory::extend(&mut self.classes, strip.classes.into_iter())
    }

    /// Joins the regions of one class that touch across a seam, and drops those that are too small.
    fn stitch(self, grid: Grid, cuts: Plane, options: &LabelOptions) -> Result<ClassRegions> {
        let Self { labels, classes, first_rows } = self;
        let mut regions = Regions::new(grid, options.clone(), labels, Some(cuts));
        let job = Job::new(&options.control, "numbering", first_rows.len());
        let mut numbers = union_find::singletons(classes.len() + 1)?;
        for &seam in first_rows.iter().skip(1) {
            let mut above = Vec::new();
            let mut below = Vec::new();
            regions.list_runs(seam - 1, &mut above);
            regions.list_runs(seam, &mut below);
            for (upper, lower) in touching_runs(&above, &below, options.connectivity) {
                let (upper, lower) = (above[upper].region, below[lower].region);
                if classes[upper as usize - 1] == classes[lower as usize - 1] {
                    union_find::union(&mut numbers, upper, lower);
                }
            }
            job.advance(1)?;
        }
        let region_count = union_find::number_mostly_roots(&mut numbers);
        regions.labels.renumber(region_count, &job, |region| numbers[region as usize])?;
        let mut patches = ClassRegions { regions, classes };
        patches.keep_classes(&numbers);
        let class_of = |region: u32| patches.classes[region as usize - 1];
        if let Some(numbers) = patches.regions.join_across_seam(|a, b| class_of(a) == class_of(b))? {
            patches.keep_classes(&numbers);
        }
        if options.drops_regions() {
            numbers = patches.regions.drop_small()?;
            patches.keep_classes(&numbers);
        }
        Ok(patches)
    }
}

impl fmt::Debug for ClassRegions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClassRegions")
            .field("count", &self.count())
            .field("grid", self.grid())
            .finish_non_exhaustive()
    }
}
