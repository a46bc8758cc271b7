//! A labelled map, with all that its file and its user said about it.

mod advice;
pub mod amounts;
mod blank;
pub mod build;
pub mod checksum;
mod classes;
mod classifier;
mod companion;
pub mod costs;
pub mod edits;
pub mod given;
mod identity;
mod land_values;
mod nodata;
pub mod origin;
mod parcels;
pub mod quality;
pub mod request;
mod selection;
mod snapshot;
pub mod source;
pub mod study_area;

use std::sync::{Arc, OnceLock};

use landbridge::{ClassRegions, Connectivity, Control, Grid, LabelOptions, Region, Regions};
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::Georeference;
use landbridge_io::geo::units::{GroundScale, Unit};
use landbridge_io::message::{Message, Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::raster::values::SampleType;
use landbridge_io::raster::window::Window;
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::Point;

use crate::landscape::advice::Advisor;
use crate::landscape::checksum::Checksum;
use crate::landscape::costs::Costs;
use crate::landscape::edits::Burnt;
use crate::landscape::given::register::Register;
use crate::landscape::nodata::Masked;
use crate::landscape::origin::Origin;
use crate::landscape::source::MapValues;
use crate::landscape::study_area::StudyArea;

/// A map's regions, with their place on the ground.
pub struct Landscape {
    /// What messages call the map.
    pub name: String,
    pub origin: Origin,
    /// What was burnt into the map, in order.
    pub burns: Vec<Burnt>,
    pub position: Georeference,
    pub scale: GroundScale,
    pub given_cell_size: Option<[f64; 2]>,
    pub connectivity: Connectivity,
    /// The steps of ways over the ground, if the user has chosen them.
    pub moves: Option<Connectivity>,
    /// Whether a diagonal step may pass between two blocked cells.
    pub squeeze: bool,
    /// Whether the user has said which cells are blocked.
    pub has_barriers: bool,
    /// Whether the user has said which cells are land.
    pub names_land: bool,
    pub control: Control,
    pub regions: RegionSet,
    /// How many of its cells lie outside the clip. They are blocked, and count towards no share.
    pub clipped_cells: u64,
    /// How many cells of the clip no file covers, if there is a clip.
    pub uncovered_cells: Option<u64>,
    /// Whether nodata is gap because the map has no other.
    pub nodata_became_gap: bool,
    /// Whether the user said which cells are gap.
    pub names_gap: bool,
    /// The checksum of its values, if they are an array that the user may change.
    pub checksum: Option<u64>,
    /// The one that the user named, or else the map's own.
    pub nodata_value: Option<Number>,
    study_area: Option<StudyArea>,
    /// For regions that are given as shapes.
    register: Option<Arc<Register>>,
    /// The ids of the given regions that burns have cut into more pieces, rising.
    cut_ids: Vec<u32>,
    /// The id of each piece that has been split from such a region, rising, with the id of that region.
    piece_origins: Vec<(u32, u32)>,
    costs: Option<Costs>,
    /// The map's own values as costs, once a route has needed them.
    resistance: OnceLock<Costs>,
    masked: Masked,
    /// The count of nodata cells in each row, unless they are just the blocked cells.
    nodata_in_row: Option<Vec<u32>>,
    advisor: Option<Advisor>,
    pub values: Option<MapValues>,
}

pub enum RegionSet {
    Plain(Regions),
    /// A class is the key of a value of this type.
    ByClass {
        regions: ClassRegions,
        sample_type: SampleType,
        alphabet: Alphabet,
    },
}

/// Asks the same of either kind of regions.
macro_rules! either {
    ($set:expr, $regions:ident => $body:expr) => {
        match $set {
            RegionSet::Plain($regions) => $body,
            RegionSet::ByClass { regions: $regions, .. } => $body,
        }
    };
}
use either;

impl Landscape {
    /// The map's cells.
    pub fn grid(&self) -> &Grid {
        either!(&self.regions, regions => regions.grid())
    }

    /// The map's rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.grid().rows(), self.grid().cols())
    }

    /// All of the map.
    pub fn window(&self) -> Window {
        Window { rows: 0..self.grid().rows(), cols: 0..self.grid().cols() }
    }

    /// The number of regions.
    pub fn count(&self) -> u32 {
        either!(&self.regions, regions => regions.count())
    }

    /// The cells of each region.
    pub fn sizes(&self) -> Result<&[u64]> {
        Ok(either!(&self.regions, regions => regions.sizes())?)
    }

    /// The measures of each region.
    pub fn measures(&self) -> Result<Vec<Region>> {
        Ok(either!(&self.regions, regions => regions.table())?)
    }

    /// Fills whole rows with region numbers.
    pub fn fill_labels(&self, first_row: usize, out: &mut [u32]) -> Result<()> {
        Ok(either!(&self.regions, regions => regions.fill_labels(first_row, out))?)
    }

    /// The regions, for the questions that cannot be asked by class.
    pub fn plain_regions(&self) -> Result<&Regions> {
        match &self.regions {
            RegionSet::Plain(regions) => Ok(regions),
            RegionSet::ByClass { .. } => {
                Err(Error::usage("regions by class can only be asked for their nearest neighbours"))
            }
        }
    }

    /// The options with which its regions were labelled, but for their least size.
    fn label_options(&self) -> LabelOptions {
        LabelOptions::new()
            .connectivity(self.connectivity)
            .geometry(self.scale.geometry)
            .control(self.control.clone())
    }

    /// The unit of lengths, and squared of areas.
    pub fn unit(&self) -> Unit {
        self.scale.unit
    }

    /// The coordinates of a point so many rows and columns from the map's first corner. On a map with no
    /// position they are the columns and rows themselves.
    pub fn point(&self, row: f64, col: f64) -> Point {
        self.position.transform.map_or([col, row], |transform| transform.point(row, col))
    }

    /// The coordinates of a cell's centre.
    pub fn centre(&self, (row, col): Position) -> Point {
        self.point(row as f64 + 0.5, col as f64 + 0.5)
    }

    /// The costs that the user gave.
    pub fn costs(&self) -> Option<&Costs> {
        self.costs.as_ref()
    }

    /// The costs of the `cost` route: those that the user gave, or else the map's own values.
    pub fn resistance(&self) -> Result<&Costs> {
        if let Some(costs) = self.costs.as_ref().or(self.resistance.get()) {
            return Ok(costs);
        }
        let costs = self.with_values(|map| {
            if !map.palette.is_empty() {
                return Err(Error::usage(message![
                    "it has a palette, so its values are classes and not costs: give each a cost with ",
                    option!(cost),
                    ", or give a raster of costs with ",
                    option!(cost_map)
                ]));
            }
            Costs::of_values(map, self.nodata_value, &self.control)
        })?;
        Ok(self.resistance.get_or_init(|| costs))
    }

    /// Lends the map's values to `work`.
    pub fn with_values<T>(&self, work: impl FnOnce(&mut Raster<'_>) -> Result<T>) -> Result<T> {
        let fault = |cause| Error::data(cause).in_file(&self.name);
        let values = self.values.as_ref().ok_or_else(|| fault("the map's values are not at hand"))?;
        values.lend(&self.burns, &self.control, |raster| {
            let checksum = self.checksum.map(|_| Checksum::of(raster, &self.control)).transpose()?;
            if raster.shape() == self.shape() && checksum == self.checksum {
                work(raster)
            } else {
                Err(fault("it has changed since it was labelled"))
            }
        })
    }

    /// An error of the engine, with the option to try, or what only the files can tell about a refused cost.
    pub fn explain(&self, error: landbridge::Error) -> Error {
        if error == landbridge::Error::TooManyLinks {
            return Error::data(message![error, "; leave out the long ones with ", option!(max_length)]);
        }
        let (landbridge::Error::BadCost { row, col, .. }, Some(costs)) = (&error, &self.costs) else {
            return error.into();
        };
        if let Some(name) = costs.map_name() {
            return Error::from(error).in_file(name);
        }
        let drops_regions = self.advisor.is_some_and(|advisor| advisor.drops_regions);
        self.with_values(|raster| {
            costs::missing::explain((*row, *col), costs, self.grid(), raster, drops_regions, &self.control)
        })
        .unwrap_or_else(|_| error.into())
    }

    /// Warns if there is no gap for an answer that is made of gap cells.
    pub fn advise_on_gap(&self, warn: Warn<'_>) {
        self.advise(Advisor::on_gap, warn);
    }

    /// Whether the user blocked cells, and wants to hear if that has no effect.
    pub fn names_blocked(&self) -> bool {
        self.advisor.is_some_and(|advisor| advisor.names_blocked)
    }

    fn advise(&self, topic: fn(Advisor, &Grid, u32) -> Option<Message>, warn: Warn<'_>) {
        if let Some(advice) = self.advisor.and_then(|advisor| topic(advisor, self.grid(), self.count())) {
            warn(message![&self.name, ": ", advice]);
        }
    }
}
