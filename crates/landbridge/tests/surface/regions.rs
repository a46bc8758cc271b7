//! Finding regions, and their measures, images and outlines.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};

use landbridge::{
    CellCount, ClassRegions, Connectivity, Control, Error, Geometry, Grid, LabelOptions, Opening, Outline,
    Outlines, Polygon, Region, Regions, Result, Ring,
};

use crate::_is_list_of;

traits! {
    Regions, ClassRegions: Debug;
    LabelOptions: Debug, Clone, Default;
    Region: Debug, Clone, PartialEq, UnwindSafe, RefUnwindSafe;
    Opening: Debug, Copy, PartialEq, UnwindSafe, RefUnwindSafe;
    Outlines: Debug, Clone;
    Outline<'static>, Polygon<'static>, Ring<'static>: Debug, Copy;
}

signatures! {
    LabelOptions::new: fn() -> LabelOptions;
    LabelOptions::connectivity: fn(LabelOptions, Connectivity) -> LabelOptions;
    LabelOptions::geometry: fn(LabelOptions, Geometry) -> LabelOptions;
    LabelOptions::control: fn(LabelOptions, Control) -> LabelOptions;
    LabelOptions::min_cells: fn(LabelOptions, u64) -> LabelOptions;
    LabelOptions::min_area: fn(LabelOptions, f64) -> LabelOptions;

    Regions::label: fn(Grid, &LabelOptions) -> Result<Regions>;
    Regions::given_ids: fn(&Regions) -> Option<&[u32]>;
    Regions::count: fn(&Regions) -> u32;
    Regions::grid: fn(&Regions) -> &Grid;
    Regions::connectivity: fn(&Regions) -> Connectivity;
    Regions::sizes: fn(&Regions) -> Result<&[u64]>;
    Regions::table: fn(&Regions) -> Result<Vec<Region>>;
    Regions::fill_labels: fn(&Regions, usize, &mut [u32]) -> Result<()>;
    Regions::outlines: fn(&Regions) -> Result<Outlines>;
    Regions::largest_if_opened: fn(&Regions) -> Result<u64>;
    Regions::openings: fn(&Regions) -> Result<Vec<Opening>>;
    Regions::plan: fn(&Regions, usize) -> Result<Vec<Opening>>;

    ClassRegions::count: fn(&ClassRegions) -> u32;
    ClassRegions::grid: fn(&ClassRegions) -> &Grid;
    ClassRegions::classes: fn(&ClassRegions) -> &[u64];
    ClassRegions::sizes: fn(&ClassRegions) -> Result<&[u64]>;
    ClassRegions::table: fn(&ClassRegions) -> Result<Vec<Region>>;
    ClassRegions::fill_labels: fn(&ClassRegions, usize, &mut [u32]) -> Result<()>;
    ClassRegions::outlines: fn(&ClassRegions) -> Result<Outlines>;

    Region::cells: fn(&Region) -> u64;
    Region::area: fn(&Region) -> f64;
    Region::perimeter: fn(&Region) -> f64;
    Region::rows: fn(&Region) -> RangeInclusive<usize>;
    Region::cols: fn(&Region) -> RangeInclusive<usize>;
    Region::centroid: fn(&Region) -> (f64, f64);

    Opening::position: fn(&Opening) -> (usize, usize);
    Opening::gain_cells: fn(&Opening) -> u64;
    Opening::gain_area: fn(&Opening) -> f64;
    Opening::merged_cells: fn(&Opening) -> u64;

    Outlines::len: fn(&Outlines) -> usize;
    Outlines::is_empty: fn(&Outlines) -> bool;
    Outlines::get: fn(&Outlines, usize) -> Option<Outline<'_>>;
}

fn _breach<T: CellCount>(regions: &Regions, out: &mut [T]) -> Result<()> {
    regions.fill_breach::<T>(0usize, out)
}

fn _given<E: From<Error> + Send>(
    grid: Grid,
    options: &LabelOptions,
    fill: impl Fn(usize, &mut [u32]) -> Result<(), E> + Sync,
) -> Result<Regions, E> {
    Regions::given::<E>(grid, 0usize, options, fill)
}

fn _by_class(
    grid: Grid,
    class_of: impl Fn(usize, usize) -> u64,
    options: &LabelOptions,
) -> Result<ClassRegions> {
    ClassRegions::label(grid, class_of, options)
}

fn _by_class_in_strips<T: Copy + Default + Eq + Into<u64>, E: From<Error> + Send>(
    grid: Grid,
    options: &LabelOptions,
    fill: impl Fn(usize, &mut [T]) -> Result<(), E> + Sync,
) -> Result<ClassRegions, E> {
    ClassRegions::from_strips::<T, E>(grid, 0usize, options, fill)
}

fn _of_cells(sets: impl IntoIterator<Item = impl IntoIterator<Item = (usize, usize)>>) -> Result<Outlines> {
    Outlines::of_cells(sets)
}

fn _outlines<'a>(outlines: &'a Outlines, outline: Outline<'a>, polygon: Polygon<'a>, ring: Ring<'a>) {
    _is_list_of::<Outline<'a>>(outlines.iter());
    _is_list_of::<Polygon<'a>>(outline.polygons());
    _is_list_of::<Ring<'a>>(polygon.rings());
    _is_list_of::<(usize, usize)>(ring.corners().rev());
}
