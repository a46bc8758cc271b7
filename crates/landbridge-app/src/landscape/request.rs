//! All that a user says about a map, and the one place that opens it.

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use landbridge::{Cell, Connectivity, Control};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;

use crate::amount::Area;
use crate::landscape::costs::source::{CostOptions, CostSource};
use crate::landscape::edits::{Burnt, burn_all};
use crate::landscape::given::GivenSource;
use crate::landscape::selection::Selection;
use crate::landscape::source::MapSource;
use crate::landscape::study_area::{Site, StudyArea, position};
use crate::options::input::Input;
use crate::options::{neighbours, whole};

#[derive(Args, Clone)]
pub struct MapRequest {
    #[command(flatten)]
    pub movement: MoveOptions,
    #[command(flatten)]
    pub costs: CostOptions,
    #[command(flatten)]
    pub regions: RegionOptions,
    #[command(flatten)]
    pub source: MapSource,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = whole::<usize>(1), help_heading = None)]
    pub threads: Option<usize>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Regions")]
pub struct RegionOptions {
    /// The land: values such as 41,42,50..59, or symbols such as '.G' [default: all but 0]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    pub land: Option<Input>,
    /// Only these values are gap; the rest that is not land is blocked
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    pub gap: Option<Input>,
    /// The values that may not be crossed or opened
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    pub block: Option<Input>,
    /// Block the outermost cells that are not land
    #[arg(long)]
    pub keep_border: bool,
    /// What nodata cells are [default: blocked, but gap on a map that has no other]
    #[arg(long, value_name = "KIND")]
    pub nodata_as: Option<NodataKind>,
    /// Whether cells touch by their sides (4) or by their corners too (8)
    #[arg(short, long, value_name = "N", default_value = "4", value_parser = neighbours())]
    pub connectivity: Connectivity,
    /// Regions of fewer cells become gap
    #[arg(long, value_name = "N", value_parser = whole::<u64>(0))]
    pub min_cells: Option<u64>,
    /// Regions of less area become gap: 5ha, 2km2, 900m2
    #[arg(long, value_name = "AREA")]
    pub min_area: Option<Area>,
    /// Take the regions from shapes, or from a raster of ids, in place of finding them
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub regions: Option<Input>,
    /// The field that holds each feature's id or name [default: features are numbered from 1]
    #[arg(long, value_name = "FIELD")]
    pub id: Option<String>,
    /// Each land value forms its own regions
    #[arg(long)]
    pub by_class: bool,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Moves")]
pub struct MoveOptions {
    /// Whether a way over the ground steps to 4 neighbours or to 8 [default: 8, but for ground and cost on a map
    /// with no cell size, the connectivity]
    #[arg(long, value_name = "N", value_parser = neighbours())]
    pub moves: Option<Connectivity>,
    /// Let a diagonal step pass between two blocked cells
    #[arg(long)]
    pub squeeze: bool,
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum NodataKind {
    Blocked,
    Gap,
}

/// A map whose files are open and whose edits are placed, but whose values are not yet read.
pub struct OpenMap {
    pub request: MapRequest,
    pub raster: Raster<'static>,
    /// The same raster before its burns.
    pub(super) unburnt: Raster<'static>,
    pub burns: Vec<Burnt>,
    /// The raster has been cut to it.
    pub study_area: Option<StudyArea>,
    /// The files that are read, which no output may replace.
    pub inputs: Vec<PathBuf>,
    pub control: Control,
    pub(super) given: Option<GivenSource<'static>>,
    pub(super) costs: Option<CostSource>,
}

impl MapRequest {
    /// `control` hears of progress, in this and in all later work on the map.
    pub fn open(&self, control: Control, warn: Warn<'_>) -> Result<OpenMap> {
        let Some(shapes) = self.source.shapes() else { return self.open_with_regions(control, warn) };
        if self.regions.regions.is_some() || self.regions.land.is_some() {
            let cause = message![
                "it holds shapes, which are the regions: give a raster, or leave out ",
                option!(regions),
                " and ",
                option!(land)
            ];
            return Err(shapes
                .path()
                .into_iter()
                .fold(Error::usage(cause), |error, path| error.in_file(path.display())));
        }
        let mut request = self.clone();
        request.regions.regions = Some(shapes.clone());
        request.open_with_regions(control, warn)
    }

    fn open_with_regions(&self, control: Control, warn: Warn<'_>) -> Result<OpenMap> {
        self.regions.check()?;
        let control = control.threads(self.threads.unwrap_or(0));
        let RegionOptions { regions, id, .. } = &self.regions;
        let given = regions.as_ref().map(|input| GivenSource::open(input, id.clone(), &control, warn));
        let given = given.transpose()?;
        let whole = self.source.open_whole(&control, warn)?;
        let costs = self.costs.open(&whole, &control, warn)?;
        let MapSource { edits, cell_size, .. } = &self.source;
        let (unburnt, study_area) = edits.clip(whole, *cell_size, &control, warn)?;
        let position = &position(&unburnt, *cell_size, study_area.as_ref());
        let site = Site {
            position,
            shape: unburnt.shape(),
            cell_size: *cell_size,
            study_area: study_area.as_ref(),
            control: &control,
        };
        let blocks = |value| {
            let kind = Selection::new(&self.regions, &unburnt.alphabet)?.kind_of(value, &unburnt)?;
            let price = costs.as_ref().and_then(|costs| costs.price_of(value));
            Ok(kind == Cell::Blocked || kind == Cell::Gap && price == Some(f64::INFINITY))
        };
        let burns = edits.place_burns(&site, &unburnt.alphabet, blocks, warn)?;
        let raster = burn_all(unburnt.clone(), &burns);
        let mut inputs = self.source.files(&raster);
        inputs.extend(given.iter().flat_map(GivenSource::files));
        inputs.extend(costs.iter().flat_map(|costs| costs.files.clone()));
        Ok(OpenMap {
            request: self.clone(),
            raster,
            unburnt,
            burns,
            study_area,
            inputs,
            control,
            given,
            costs,
        })
    }
}

impl RegionOptions {
    /// Refuses to mix the options for regions that are found with those for regions that are given.
    fn check(&self) -> Result<()> {
        let finding = [
            (option!(land), self.land.is_some()),
            (option!(min_cells), self.min_cells.is_some_and(|cells| cells > 0)),
            (option!(min_area), self.min_area.is_some()),
            (option!(by_class), self.by_class),
        ];
        let cause = match (&self.regions, finding.into_iter().find(|&(_, is_set)| is_set)) {
            (Some(_), Some((setting, _))) => message![
                setting,
                " applies to regions that are found, but ",
                option!(regions),
                " gives them: leave one of the two out"
            ],
            (None, _) if self.id.is_some() => {
                message![option!(id), " names a field of ", option!(regions), ", which is not given"]
            }
            _ => return Ok(()),
        };
        Err(Error::usage(cause))
    }
}
