//! A labelled map, with all that its file said about it.

use landbridge::{Cell, ClassRegions, Connectivity, Control, Grid, LabelOptions, Region, Regions};

use crate::cells::costs::Costs;
use crate::cells::selection::Classifier;
use crate::error::{Error, Result};
use crate::geo::Georeference;
use crate::geo::amount::Area;
use crate::geo::units::{GroundScale, Unit};
use crate::message::Warn;
use crate::raster::Raster;
use crate::raster::value_set::Alphabet;
use crate::raster::values::Values;
use crate::{CostSource, Field, Selection};

/// How a raster becomes regions.
#[derive(Default)]
#[allow(missing_docs)]
pub struct Settings<'a> {
    pub selection: Selection<'a>,
    pub connectivity: Connectivity,
    pub min_cells: u64,
    pub min_area: Option<Area>,
    /// Width and height in metres.
    pub cell_size: Option<[f64; 2]>,
    pub by_class: bool,
    pub costs: Option<CostSource<'a>>,
    /// Whether a GeoTIFF may be written, which must tell nodata from other blocked cells.
    pub keep_nodata: bool,
    pub control: Control,
}

pub(crate) enum Patches {
    Plain(Regions),
    /// With an empty list of values that knows their type, and what they are written in.
    ByClass(ClassRegions, Values<'static>, Alphabet),
}

/// Asks the same of either kind of regions.
macro_rules! either {
    ($patches:expr, $regions:ident => $body:expr) => {
        match $patches {
            Patches::Plain($regions) => $body,
            Patches::ByClass($regions, ..) => $body,
        }
    };
}

/// Which of the blocked cells are nodata.
enum Nodata {
    None,
    AllBlocked,
    /// Those that are blocked in this grid too.
    Some(Grid),
}

/// A map's regions, with their place on the ground.
pub struct Landscape {
    pub(crate) name: String,
    pub(crate) patches: Patches,
    pub(crate) georeference: Georeference,
    pub(crate) ground: GroundScale,
    pub(crate) costs: Option<Costs>,
    pub(crate) control: Control,
    connectivity: Connectivity,
    nodata: Nodata,
    /// The options that were given, for advice.
    names_land: bool,
    names_blocked: bool,
    drops_regions: bool,
}

impl Landscape {
    /// Reads and labels a raster.
    pub fn new(raster: Raster<'_>, settings: Settings<'_>, warn: Warn<'_>) -> Result<Self> {
        let name = raster.name.clone();
        Self::build(raster, settings, warn).map_err(|error| error.in_file(name))
    }

    /// Labels cells that have no values and no place, with the default settings.
    pub fn of_grid(name: &str, grid: Grid, connectivity: Connectivity, control: Control) -> Result<Self> {
        let georeference = Georeference::default();
        let options = LabelOptions::new().connectivity(connectivity).control(control.clone());
        Ok(Self {
            name: name.into(),
            ground: GroundScale::new(&georeference, (grid.rows(), grid.cols()), None, &drop)?,
            patches: Patches::Plain(Regions::label(grid, &options)?),
            georeference,
            costs: None,
            control,
            connectivity,
            nodata: Nodata::None,
            names_land: false,
            names_blocked: false,
            drops_regions: false,
        })
    }

    fn build(mut raster: Raster<'_>, settings: Settings<'_>, warn: Warn<'_>) -> Result<Self> {
        let Settings { selection, connectivity, min_cells, control, .. } = settings;
        let classifier = Classifier::new(&selection, &raster)?;
        let ground = GroundScale::new(&raster.georeference, raster.shape(), settings.cell_size, warn)?;
        let min_area = settings
            .min_area
            .map_or(Ok(0.0), |area| area.0.in_unit(ground.unit, crate::message::Setting::MinArea))?;
        let is_plain_area = settings.min_area.is_some_and(|area| !area.0.is_metric) && min_area > 0.0;
        if is_plain_area && ground.unit == Unit::Metre && ground.cell_area.is_some_and(|cell| min_area < cell)
        {
            warn(format!(
                "--min-area {min_area} is in square metres, and less than a cell: write {min_area}ha for hectares"
            ).into());
        }
        let nodata_value = selection.nodata_value(&raster)?;
        let costs = settings
            .costs
            .map(|source| Costs::new(source, &mut raster, nodata_value, &control, warn))
            .transpose()?;
        let classes = settings.by_class.then(|| raster.hold(&control)).transpose()?;

        let grid = classifier.grid(&raster, &control)?;
        let names_blocked = selection.block.is_some() || selection.gap.is_some();
        let nodata = match (selection.nodata_as_gap, names_blocked) {
            (false, false) => Nodata::AllBlocked,
            (false, true) if settings.keep_nodata => {
                Nodata::Some(classifier.only_nodata().grid(&raster, &control)?)
            }
            _ => Nodata::None,
        };

        let options =
            LabelOptions::new().connectivity(connectivity).geometry(ground.geometry).control(control.clone());
        let options = options.min_cells(min_cells).min_area(min_area);
        let Raster { name, georeference, alphabet, sample_type, cols, .. } = raster;
        let patches = match classes {
            None => Patches::Plain(Regions::label(grid, &options)?),
            Some(held) => {
                let regions =
                    ClassRegions::label(grid, |row, col| held.values.key(row * cols + col), &options)?;
                Patches::ByClass(regions, Values::zeros(sample_type, 0)?, alphabet)
            }
        };
        let (names_land, drops_regions) = (selection.land.is_some(), min_cells > 1 || min_area > 0.0);
        Ok(Self {
            name,
            patches,
            georeference,
            ground,
            costs,
            control,
            connectivity,
            nodata,
            names_land,
            names_blocked,
            drops_regions,
        })
    }

    /// The map's cells.
    pub fn grid(&self) -> &Grid {
        either!(&self.patches, regions => regions.grid())
    }

    /// The number of regions.
    pub fn count(&self) -> u32 {
        either!(&self.patches, regions => regions.count())
    }

    /// The cells of each region.
    pub fn sizes(&self) -> Result<&[u64]> {
        Ok(either!(&self.patches, regions => regions.sizes())?)
    }

    /// The measures of each region.
    pub fn measures(&self) -> Result<Vec<Region>> {
        Ok(either!(&self.patches, regions => regions.table())?)
    }

    /// Fills whole rows with region numbers.
    pub fn fill_labels(&self, first_row: usize, out: &mut [u32]) -> Result<()> {
        Ok(either!(&self.patches, regions => regions.fill_labels(first_row, out))?)
    }

    /// The regions, for the questions that cannot be asked by class.
    pub fn regions(&self) -> Result<&Regions> {
        match &self.patches {
            Patches::Plain(regions) => Ok(regions),
            Patches::ByClass(..) => {
                Err(Error::usage("regions by class can only be asked for their nearest neighbours"))
            }
        }
    }

    /// The regions, for [`landbridge::internal::renumber`].
    pub fn regions_mut(&mut self) -> Option<&mut Regions> {
        if let Patches::Plain(regions) = &mut self.patches { Some(regions) } else { None }
    }

    /// The connectivity that the map was labelled with.
    pub fn connectivity(&self) -> Connectivity {
        self.connectivity
    }

    /// The unit of lengths, and squared of areas.
    pub fn unit(&self) -> Unit {
        self.ground.unit
    }

    /// The area of a cell, if all have the same.
    pub fn cell_area(&self) -> Option<f64> {
        self.ground.cell_area
    }

    /// Whether the breach map needs 64 bits.
    pub fn has_wide_counts(&self) -> bool {
        self.grid().rows() as u64 * self.grid().cols() as u64 > u32::MAX.into()
    }

    /// Why an answer is probably not what was meant. `needs_gap` says that it is made of gap cells.
    pub fn doubt(&self, needs_gap: bool) -> Option<String> {
        let has = |kind| self.grid().count(kind) > 0;
        let advice = match self.count() {
            0 if self.drops_regions => "no region is left: check --land, and lower --min-cells or --min-area",
            0 if has(Cell::Blocked) && !self.names_blocked => {
                "no cell is land: choose the land with --land, and check --nodata, since nodata is never land"
            }
            0 => "no cell is land: choose the land with --land; the command 'info' lists the map's values",
            _ if matches!(self.patches, Patches::ByClass(..)) || has(Cell::Gap) => return None,
            _ if !has(Cell::Blocked) && !self.names_land => {
                "every cell is land, since none is 0: choose the land with --land"
            }
            _ if !has(Cell::Blocked) || !needs_gap => return None,
            _ if self.names_blocked => "no cell is gap: check --gap and --block, or try --nodata-as gap",
            _ => {
                "no cell is gap, since all that is not land is nodata: try --nodata-as gap, or choose the land with --land"
            }
        };
        Some(format!("{}: {advice}", self.name))
    }

    /// A grid whose blocked cells are the nodata that stayed blocked, if there is any.
    pub(crate) fn nodata(&self) -> Option<&Grid> {
        let grid = match &self.nodata {
            Nodata::None => return None,
            Nodata::AllBlocked => self.grid(),
            Nodata::Some(grid) => grid,
        };
        (grid.count(Cell::Blocked) > 0).then_some(grid)
    }

    /// The value of the region at `index`, if the regions are by class.
    pub(crate) fn class_of(&self, index: usize) -> Field {
        let Patches::ByClass(regions, values, alphabet) = &self.patches else { return Field::Empty };
        let value = values.number_of_key(regions.classes()[index]);
        alphabet.symbol(value).map_or(Field::Number(value), Field::Symbol)
    }
}
