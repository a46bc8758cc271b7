//! From a raster and its settings to a landscape: choose the cells, price them, and find the regions.

use std::sync::OnceLock;

use landbridge::{Connectivity, Control, Grid, LabelOptions, Regions};
use landbridge_io::error::Result;
use landbridge_io::geo::Georeference;
use landbridge_io::geo::units::{GroundScale, Unit};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;

use crate::amount::Area;
use crate::landscape::advice::Advisor;
use crate::landscape::classifier::Classifier;
use crate::landscape::costs::Costs;
use crate::landscape::costs::sampling::Sampling;
use crate::landscape::costs::source::CostSource;
use crate::landscape::given::Given;
use crate::landscape::land_values::{LandValues, warn_of_symbol_ranges};
use crate::landscape::nodata::{Masked, NodataCounts};
use crate::landscape::origin::Origin;
use crate::landscape::request::{OpenMap, RegionOptions};
use crate::landscape::selection::Selection;
use crate::landscape::source::MapValues;
use crate::landscape::study_area::{StudyArea, position};
use crate::landscape::{Landscape, RegionSet, classes, companion};
use crate::options::input::Input;

/// What a landscape keeps for the work that will follow.
#[derive(Clone, Copy)]
pub struct Keep {
    /// The open raster, which may be the largest thing in memory. Otherwise it is opened again if it is needed.
    pub raster: bool,
    /// Which of the blocked cells are nodata.
    pub nodata: bool,
}

impl OpenMap {
    /// Reads and labels the map.
    pub fn label(mut self, keep: Keep, warn: Warn<'_>) -> Result<Landscape> {
        let built = Landscape::build(&mut self, keep, warn);
        let mut landscape = built.map_err(|error| error.in_file(&self.raster.name))?;
        landscape.advise(Advisor::on_land, warn);
        landscape.values = Some(if keep.raster {
            MapValues::Open(Box::new(self.raster.into()))
        } else {
            MapValues::closed(&self.request.source, &self.raster)
        });
        Ok(landscape)
    }
}

impl Landscape {
    /// Labels cells that have no values and no place, with the default settings.
    pub fn of_grid(name: &str, grid: Grid, connectivity: Connectivity, control: Control) -> Result<Self> {
        let position = Georeference::default();
        let options = LabelOptions::new().connectivity(connectivity).control(control.clone());
        Ok(Self {
            name: name.into(),
            burnt: Vec::new(),
            origin: Origin::default(),
            scale: GroundScale::new(&position, (grid.rows(), grid.cols()), None, &drop)?,
            regions: RegionSet::Plain(Regions::label(grid, &options)?),
            position,
            given_cell_size: None,
            moves: None,
            squeeze: false,
            has_barriers: false,
            connectivity,
            control,
            costs: None,
            resistance: OnceLock::new(),
            nodata_value: None,
            clipped_cells: 0,
            register: None,
            masked: Masked::None,
            nodata_in_row: None,
            advisor: None,
            values: None,
        })
    }

    fn build(map: &mut OpenMap, keep: Keep, warn: Warn<'_>) -> Result<Self> {
        let (study_area, control) = (map.study_area.clone(), map.control.clone());
        let OpenMap { request, raster, given, costs, .. } = map;
        let RegionOptions { connectivity, by_class, .. } = request.regions;
        let (cell_size, min_cells) = (request.source.cell_size, request.regions.min_cells.unwrap_or(0));
        let is_given = given.is_some();
        // The owner of a plain array can see what is in it, and an empty one is often no mistake.
        let gives_advice =
            !matches!(&request.source.map[..], [Input::Array(array)] if array.nodata.is_none());
        let selection = Selection::new(&request.regions, &raster.alphabet)?;
        let classifier = Classifier::new(&selection, raster, study_area.clone())?;
        warn_of_symbol_ranges(&selection, &raster.alphabet, warn);
        let scale = GroundScale::new(&raster.georeference, raster.shape(), cell_size, warn)?;
        let min_area = request.regions.min_area.map_or(Ok(0.0), |area| least_area(area, &scale, warn))?;
        let nodata_value = raster.nodata;
        let position = position(raster, cell_size, study_area.as_ref());
        let given = given
            .take()
            .map(|source| Given::new(source, raster, &position, study_area.as_ref(), &control, warn));
        let given = given.transpose().map_err(companion::reword)?;
        let (costs, sampling) = fit_costs(costs.take(), raster, study_area.as_ref(), &control, warn)?;
        let costs = costs.map(|source| {
            Costs::new(source, raster, nodata_value, classifier.blocked_values(), &control, warn)
        });
        let costs = costs.transpose().map_err(companion::reword)?;
        if by_class && raster.is_sequential() {
            // Classes are read by all threads at once, which such a file does not allow.
            raster.hold(&control)?;
        }

        let blocks_just_nodata =
            !(selection.nodata_as_gap || selection.names_blocked() || is_given || costs.is_some());
        let counts =
            (!blocks_just_nodata).then(|| NodataCounts::new(raster.rows, nodata_value)).transpose()?;
        let land_values = gives_advice.then(|| LandValues::new(&selection, &raster.alphabet));
        let grid = classifier.grid(raster, &control, |window, block| {
            if let Some(land_values) = &land_values {
                land_values.look_in(block);
            }
            if let Some(costs) = &costs {
                costs.add_values(window, block);
            }
            if let Some(counts) = &counts {
                counts.add(window, block);
            }
        })?;
        if let Some(land_values) = land_values {
            land_values.warn_of_unseen(&raster.name, warn);
        }
        if let Some(sampling) = sampling {
            sampling.warn(&grid, warn);
        }
        let clipped_cells = study_area.as_ref().map_or(0, StudyArea::clipped_cells);
        let mut masked = if selection.nodata_as_gap && clipped_cells == 0 {
            Masked::None
        } else if !selection.names_blocked() {
            Masked::AllBlocked
        } else if keep.nodata {
            Masked::Some(classifier.only_masked().grid(raster, &control, |_, _| {})?)
        } else {
            Masked::None
        };

        let options = LabelOptions::new()
            .connectivity(connectivity)
            .geometry(scale.geometry)
            .control(control.clone())
            .min_cells(min_cells)
            .min_area(min_area);
        let mut register = None;
        let regions = match given {
            Some(given) => {
                let regions;
                (regions, register) = given.into_regions(grid, &options).map_err(companion::reword)?;
                masked = masked.without_land_of(regions.grid(), &control)?;
                RegionSet::Plain(regions)
            }
            None if by_class => RegionSet::ByClass {
                regions: classes::label(raster, grid, &options)?,
                sample_type: raster.sample_type,
                alphabet: raster.alphabet.clone(),
            },
            None => RegionSet::Plain(Regions::label(grid, &options)?),
        };
        let advisor = gives_advice.then_some(Advisor {
            names_land: selection.land.is_some(),
            names_blocked: selection.names_blocked(),
            drops_regions: min_cells > 1 || min_area > 0.0,
            by_class,
            is_given,
        });
        Ok(Self {
            name: raster.name.clone(),
            burnt: raster.burnt.clone(),
            origin: Origin::new(request, min_area),
            position,
            scale,
            given_cell_size: cell_size,
            moves: request.movement.moves,
            squeeze: request.movement.squeeze,
            has_barriers: selection.names_blocked(),
            connectivity,
            control,
            regions,
            clipped_cells,
            register,
            costs,
            resistance: OnceLock::new(),
            nodata_value,
            masked,
            nodata_in_row: counts.map(NodataCounts::finish),
            advisor,
            values: None,
        })
    }
}

/// Brings a raster of costs onto the map's cells. Other costs need nothing.
fn fit_costs<'a>(
    source: Option<CostSource<'a>>,
    map: &Raster<'_>,
    study_area: Option<&StudyArea>,
    control: &Control,
    warn: Warn<'_>,
) -> Result<(Option<CostSource<'a>>, Option<Sampling>)> {
    let Some(CostSource::Map(costs)) = source else { return Ok((source, None)) };
    let mut costs = match study_area {
        Some(area) => area.crop_companion(*costs),
        None => *costs,
    };
    let sampling = Sampling::apply(&mut costs, map, control, warn).map_err(companion::reword)?;
    Ok((Some(CostSource::Map(Box::new(costs))), sampling))
}

/// In the map's unit squared.
fn least_area(Area(amount): Area, scale: &GroundScale, warn: Warn<'_>) -> Result<f64> {
    let area = amount.in_unit(scale.unit, option!(min_area))?;
    let is_less_than_a_cell = area > 0.0 && scale.cell_area.is_some_and(|cell| area < cell);
    if is_less_than_a_cell && !amount.is_metric && scale.unit == Unit::Metre {
        let given = option!(min_area).set_to(area);
        warn(message![given, " is in square metres, and less than a cell: write {area}ha for hectares"]);
    }
    Ok(area)
}
