//! A landscape as bytes, for Python's pickles. They pass between processes of one version, and are not a format.
//!
//! Grids and labels are kept as runs. The regions are found again from them, which gives the same numbers.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use landbridge::{Cell, ClassRegions, Connectivity, Control, Grid, LabelOptions, Regions};
use landbridge_io::error::{Error, ErrorKind, Result};
use landbridge_io::geo::Georeference;
use landbridge_io::geo::units::GroundScale;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::raster::values::SampleType;
use landbridge_io::raster::window::WINDOW_CELLS;
use landbridge_support::job::Job;
use landbridge_support::memory::{collect, push, zeroed};
use serde::{Deserialize, Serialize};

use crate::landscape::advice::Advisor;
use crate::landscape::costs::Costs;
use crate::landscape::edits::Burnt;
use crate::landscape::given::register::Register;
use crate::landscape::nodata::Masked;
use crate::landscape::origin::Origin;
use crate::landscape::study_area::StudyArea;
use crate::landscape::{Landscape, RegionSet};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
struct Snapshot<'a> {
    name: Cow<'a, str>,
    origin: Cow<'a, Origin>,
    burns: Cow<'a, [Burnt]>,
    position: Cow<'a, Georeference>,
    given_cell_size: Option<[f64; 2]>,
    touches_corners: bool,
    moves_to_corners: Option<bool>,
    squeeze: bool,
    has_barriers: bool,
    names_land: bool,
    shape: (usize, usize),
    cells: Runs,
    labels: Labels<'a>,
    /// `Some(None)` if all the blocked cells are masked.
    masked: Option<Option<Runs>>,
    nodata_in_row: Cow<'a, Option<Vec<u32>>>,
    nodata_value: Option<Number>,
    clipped_cells: u64,
    study_area: Option<StudyArea>,
    uncovered_cells: Option<u64>,
    nodata_became_gap: bool,
    names_gap: bool,
    checksum: Option<u64>,
    cut_ids: Cow<'a, [u32]>,
    piece_origins: Cow<'a, [(u32, u32)]>,
    advisor: Option<Advisor>,
}

#[derive(Serialize, Deserialize)]
enum Labels<'a> {
    Found,
    /// The ids.
    Given(Runs),
    /// The numbers, and the class of each.
    ByClass(Runs, Cow<'a, [u64]>, SampleType, Cow<'a, Alphabet>),
}

/// For each row, its values with their lengths.
#[derive(Serialize, Deserialize)]
struct Runs(Vec<Vec<(u32, u32)>>);

impl Runs {
    fn new(landscape: &Landscape, mut read_row: impl FnMut(usize, &mut [u32]) -> Result<()>) -> Result<Self> {
        let (rows, cols) = landscape.shape();
        let job = Job::new(&landscape.control, "copying", rows);
        let mut values = zeroed(cols)?;
        let mut all = Vec::new();
        for row in 0..rows {
            read_row(row, &mut values)?;
            let mut runs = Vec::new();
            values.chunk_by(u32::eq).try_for_each(|run| push(&mut runs, (run[0], run.len() as u32)))?;
            push(&mut all, runs)?;
            job.advance(1)?;
        }
        Ok(Self(all))
    }

    fn of_grid(landscape: &Landscape, grid: &Grid) -> Result<Self> {
        let mut cells = collect((0..grid.cols()).map(|_| Cell::Gap))?;
        Self::new(landscape, |row, values| {
            grid.read_rows(row, &mut cells)?;
            values.iter_mut().zip(&cells).for_each(|(value, &cell)| *value = cell as u32);
            Ok(())
        })
    }

    /// Fills whole rows with what `convert` makes of their values.
    fn fill<T: Clone>(&self, first_row: usize, mut out: &mut [T], convert: impl Fn(u32) -> T) -> Result<()> {
        for &(value, len) in self.0[first_row..].iter().flatten() {
            let Some(run) = out.split_off_mut(..len as usize) else { break };
            run.fill(convert(value));
        }
        Ok(())
    }

    fn to_grid(&self, (rows, cols): (usize, usize), control: &Control) -> Result<Grid> {
        Grid::from_strips(rows, cols, WINDOW_CELLS / cols.max(1), control, |strip| {
            let mut values = zeroed::<u8>(strip.rows().len() * cols)?;
            self.fill(strip.rows().start, &mut values, |value| value as u8)?;
            let kind =
                |value| if value == Cell::Blocked as u8 { Cell::Blocked } else { Cell::land_if(value != 0) };
            Ok(if cols == 0 { Ok(()) } else { strip.fill(strip.rows().start, 0..cols, &values, kind) }?)
        })
    }
}

impl Landscape {
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        let ids = || Runs::new(self, |row, out| self.fill_ids(row, out));
        let labels = match &self.regions {
            RegionSet::Plain(_) if self.given_ids().is_some() => Labels::Given(ids()?),
            RegionSet::Plain(_) => Labels::Found,
            RegionSet::ByClass { regions, sample_type, alphabet } => {
                Labels::ByClass(ids()?, regions.classes().into(), *sample_type, Cow::Borrowed(alphabet))
            }
        };
        let snapshot = Snapshot {
            name: (&self.name).into(),
            origin: Cow::Borrowed(&self.origin),
            burns: (&self.burns).into(),
            position: Cow::Borrowed(&self.position),
            given_cell_size: self.given_cell_size,
            touches_corners: self.connectivity == Connectivity::Eight,
            moves_to_corners: self.moves.map(|moves| moves == Connectivity::Eight),
            squeeze: self.squeeze,
            has_barriers: self.has_barriers,
            names_land: self.names_land,
            shape: self.shape(),
            cells: Runs::of_grid(self, self.grid())?,
            labels,
            masked: match &self.masked {
                Masked::None => None,
                Masked::AllBlocked => Some(None),
                Masked::Some(grid) => Some(Some(Runs::of_grid(self, grid)?)),
            },
            nodata_in_row: Cow::Borrowed(&self.nodata_in_row),
            nodata_value: self.nodata_value,
            clipped_cells: self.clipped_cells,
            study_area: self.study_area.clone(),
            uncovered_cells: self.uncovered_cells,
            nodata_became_gap: self.nodata_became_gap,
            names_gap: self.names_gap,
            checksum: self.checksum,
            cut_ids: (&self.cut_ids).into(),
            piece_origins: (&self.piece_origins).into(),
            advisor: self.advisor,
        };
        let whole = (VERSION, snapshot, &self.register, &self.costs, self.resistance.get());
        // Measuring first lets a lack of memory be an error.
        let mut bytes = zeroed(postcard::experimental::serialized_size(&whole).map_err(Error::data)?)?;
        postcard::to_slice(&whole, &mut bytes).map_err(Error::data)?;
        Ok(bytes)
    }

    pub fn from_snapshot(bytes: &[u8], control: Control) -> Result<Self> {
        let unreadable = || {
            let cause = "this pickle is from another version of landbridge: pickles are not for keeping";
            Error::new(ErrorKind::Data, cause)
        };
        let Ok((VERSION, rest)) = postcard::take_from_bytes::<&str>(bytes) else { return Err(unreadable()) };
        let (snapshot, register, costs, resistance): (
            Snapshot<'_>,
            Option<Arc<Register>>,
            Option<Costs>,
            Option<Costs>,
        ) = postcard::from_bytes(rest).map_err(|_| unreadable())?;

        let shape = snapshot.shape;
        let neighbours = |has_corners| if has_corners { Connectivity::Eight } else { Connectivity::Four };
        let connectivity = neighbours(snapshot.touches_corners);
        let scale = GroundScale::new(&snapshot.position, shape, snapshot.given_cell_size, &drop)?;
        let options =
            LabelOptions::new().connectivity(connectivity).geometry(scale.geometry).control(control.clone());
        let grid = snapshot.cells.to_grid(shape, &control)?;
        let strip_rows = WINDOW_CELLS / size_of::<u64>() / shape.1.max(1);
        let regions = match snapshot.labels {
            Labels::Found => RegionSet::Plain(Regions::label(grid, &options)?),
            Labels::Given(ids) => {
                RegionSet::Plain(Regions::given(grid, strip_rows, &options, |row, out| {
                    ids.fill(row, out, |id| id)
                })?)
            }
            Labels::ByClass(numbers, classes, sample_type, alphabet) => {
                let class_of = |number: u32| number.checked_sub(1).map_or(0, |index| classes[index as usize]);
                let regions = ClassRegions::from_strips(grid, strip_rows, &options, |row, out| {
                    numbers.fill(row, out, class_of)
                })?;
                RegionSet::ByClass { regions, sample_type, alphabet: alphabet.into_owned() }
            }
        };
        let masked = match snapshot.masked {
            None => Masked::None,
            Some(None) => Masked::AllBlocked,
            Some(Some(cells)) => Masked::Some(cells.to_grid(shape, &control)?),
        };
        Ok(Self {
            name: snapshot.name.into(),
            origin: snapshot.origin.into_owned(),
            burns: snapshot.burns.into(),
            position: snapshot.position.into_owned(),
            scale,
            given_cell_size: snapshot.given_cell_size,
            moves: snapshot.moves_to_corners.map(neighbours),
            squeeze: snapshot.squeeze,
            has_barriers: snapshot.has_barriers,
            names_land: snapshot.names_land,
            connectivity,
            control,
            regions,
            clipped_cells: snapshot.clipped_cells,
            study_area: snapshot.study_area,
            uncovered_cells: snapshot.uncovered_cells,
            nodata_became_gap: snapshot.nodata_became_gap,
            names_gap: snapshot.names_gap,
            checksum: snapshot.checksum,
            cut_ids: snapshot.cut_ids.into(),
            piece_origins: snapshot.piece_origins.into(),
            register,
            costs,
            resistance: resistance.map_or_else(OnceLock::new, OnceLock::from),
            nodata_value: snapshot.nodata_value,
            masked,
            nodata_in_row: snapshot.nodata_in_row.into_owned(),
            advisor: snapshot.advisor,
            values: None,
        })
    }
}
