//! Grids, their geometry, and what every call shares: control and errors.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{ControlFlow, Range};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use landbridge::{Cell, CellCount, Connectivity, Control, Error, Geometry, Grid, Progress, Result, Strip};

traits! {
    Cell, Connectivity: Debug, Copy, Eq, Hash, UnwindSafe, RefUnwindSafe;
    Connectivity, Control, Geometry: Debug, Clone, Default;
    Geometry, Progress: Debug, Copy, UnwindSafe, RefUnwindSafe;
    Grid: Debug, Display, Clone, FromStr<Err = Error>, UnwindSafe, RefUnwindSafe;
    Strip<'static>: Debug, RefUnwindSafe;
    Error: std::error::Error, Clone, PartialEq, UnwindSafe, RefUnwindSafe;
    u32, u64: CellCount;
}

signatures! {
    Cell::land_if: fn(bool) -> Cell;
    Connectivity::neighbours: fn(Connectivity) -> usize;

    Grid::MAX_SIDE: usize;
    Grid::MAX_CELLS: u64;
    Grid::check_size: fn(usize, usize) -> Result<()>;
    Grid::new: fn(usize, usize) -> Result<Grid>;
    Grid::rows: fn(&Grid) -> usize;
    Grid::cols: fn(&Grid) -> usize;
    Grid::get: fn(&Grid, usize, usize) -> Option<Cell>;
    Grid::read_rows: fn(&Grid, usize, &mut [Cell]) -> Result<()>;
    Grid::count: fn(&Grid, Cell) -> u64;

    Geometry::rectangular: fn(f64, f64) -> Result<Geometry>;
    Geometry::affine: fn([f64; 2], [f64; 2]) -> Result<Geometry>;
    Geometry::lon_lat: fn(f64, f64, f64, f64, f64) -> Result<Geometry>;

    Control::new: fn() -> Control;
    Control::threads: fn(Control, usize) -> Control;

    Error::TooManyRegions: Error;
    Error::TooManyLinks: Error;
    Error::CostOverflow: Error;
    Error::TooManyCells: Error;
    Error::Cancelled: Error;
    Error::InvalidArgument: fn(String) -> Error;
}

const _: () = assert!(Grid::MAX_SIDE >= 1 << 30 && Grid::MAX_CELLS >= 1 << 40);
const _: () = assert!(size_of::<Cell>() == 1);
const _: () = assert!(Cell::Gap as u8 == 0 && Cell::Land as u8 == 1 && Cell::Blocked as u8 == 2);
const _: [Connectivity; 2] = [Connectivity::Four, Connectivity::Eight];

fn _filling<T: Copy>(grid: &mut Grid, strip: &mut Strip<'_>, values: &[T], classify: impl Fn(T) -> Cell) {
    let _: Result<Grid> = Grid::from_slice::<T>(0usize, 0usize, values, &classify);
    let _: Result<()> = grid.fill_rows::<T>(0usize, values, &classify);
    let _: Result<()> = strip.fill::<T>(0usize, 0..0usize, values, &classify);
    let _: Range<usize> = Strip::rows(&*strip);
}

fn _by_strips<E: From<Error> + Send>(
    control: &Control,
    fill: impl Fn(&mut Strip<'_>) -> Result<(), E> + Sync,
) {
    let _: std::result::Result<Grid, E> = Grid::from_strips::<E>(0usize, 0usize, 0usize, control, fill);
}

fn _progress(hook: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static, progress: Progress) {
    let _: Control = Control::new().on_progress(hook);
    let _: (&'static str, u64, u64) = (progress.stage, progress.done, progress.total);
}

fn _errors(result: Result<()>) {
    match result {
        Err(Error::TooLarge { rows, cols, .. }) => _ = [rows, cols, 0usize],
        Err(Error::OutOfMemory { bytes, .. }) => _ = [bytes, 0usize],
        Err(Error::BadCost { row, col, cost, .. }) => _ = ([row, col, 0usize], [cost, 0f64]),
        _ => {}
    }
}

#[test]
fn the_default_connectivity_stays() {
    assert_eq!(Connectivity::default(), Connectivity::Four);
}
