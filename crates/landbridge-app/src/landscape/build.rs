//! From a raster and its settings to a landscape: choose the cells, price them, and find the regions.

use std::sync::{Arc, OnceLock};

use landbridge::{Connectivity, Control, Grid, LabelOptions, Regions};
use landbridge_io::error::Result;
use landbridge_io::geo::Georeference;
use landbridge_io::geo::units::{GroundScale, TrueSizes, Unit};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::values::SampleType;

use crate::amount::{Area, require_true};
use crate::landscape::advice::Advisor;
use crate::landscape::checksum::Checksum;
use crate::landscape::classifier::Classifier;
use crate::landscape::costs::Costs;
use crate::landscape::given::Given;
use crate::landscape::land_values::{LandValues, warn_of_symbol_ranges};
use crate::landscape::nodata::{Masked, NodataCounts};
use crate::landscape::origin::Origin;
use crate::landscape::request::{OpenMap, RegionOptions};
use crate::landscape::selection::Selection;
use crate::landscape::source::MapValues;
use crate::landscape::study_area::{Site, StudyArea, position};
use crate::landscape::{Landscape, RegionSet, classes, companion, either};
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
            MapValues::Open(Arc::new(self.raster.into()))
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
            origin: Origin::default(),
            burns: Vec::new(),
            scale: GroundScale::new(&position, (grid.rows(), grid.cols()), None, &drop)?,
            regions: RegionSet::Plain(Regions::label(grid, &options)?),
            position,
            given_cell_size: None,
            moves: None,
            squeeze: false,
            has_barriers: false,
            names_land: false,
            connectivity,
            control,
            costs: None,
            resistance: OnceLock::new(),
            nodata_value: None,
            clipped_cells: 0,
            study_area: None,
            uncovered_cells: None,
            nodata_became_gap: false,
            names_gap: false,
            checksum: None,
            register: None,
            cut_ids: Vec::new(),
            piece_origins: Vec::new(),
            masked: Masked::None,
            nodata_in_row: None,
            advisor: None,
            values: None,
        })
    }

    /// Labels other cells that lie where this map's do, and have no values.
    pub fn with_grid(&self, grid: Grid) -> Result<Self> {
        self.with_regions(Regions::label(grid, &self.label_options())?)
    }

    pub(super) fn with_regions(&self, regions: Regions) -> Result<Self> {
        Ok(Self {
            position: self.position.clone(),
            scale: GroundScale::new(&self.position, self.shape(), self.given_cell_size, &drop)?,
            regions: RegionSet::Plain(regions),
            ..Self::of_grid(&self.name, Grid::new(0, 0)?, self.connectivity, self.control.clone())?
        })
    }

    fn build(map: &mut OpenMap, keep: Keep, warn: Warn<'_>) -> Result<Self> {
        let OpenMap { request, raster, unburnt, burns, study_area, control, given, costs, .. } = map;
        let RegionOptions { connectivity, by_class, nodata_as, keep_border, .. } = request.regions;
        let (cell_size, min_cells) =
            (request.source.flat_cell_size(raster)?, request.regions.min_cells.unwrap_or(0));
        let array = if let [Input::Array(array)] = &request.source.map[..] { Some(array) } else { None };
        // The owner of a plain array can see what is in it, and an empty one is often no mistake.
        let gives_advice = array.is_none_or(|array| array.nodata.is_some());
        let mut selection = Selection::new(&request.regions, &raster.alphabet)?;
        let mut classifier = Classifier::new(&selection, raster, study_area.clone())?;
        warn_of_symbol_ranges(&selection, &raster.alphabet, warn);
        let scale = GroundScale::new(&raster.georeference, raster.shape(), cell_size, warn)?;
        let min_area = request.regions.min_area.map_or(Ok(0.0), |area| least_area(area, &scale, warn))?;
        let nodata_value = raster.nodata;
        let position = position(raster, cell_size, study_area.as_ref());
        let site = Site {
            position: &position,
            shape: raster.shape(),
            cell_size,
            study_area: study_area.as_ref(),
            control,
        };
        let uncovered_cells = site.study_area.map(|area| area.uncovered_cells(raster, warn)).transpose()?;
        let given = given.take().map(|source| Given::new(source, raster, &site, warn));
        let given = given.transpose().map_err(companion::reword)?;
        let is_given = given.is_some();

        // By class, the land of the other classes is gap.
        let may_have_nodata = nodata_value.is_some()
            || matches!(raster.sample_type, SampleType::Float(_))
            || array.is_none_or(|array| array.mask.is_some());
        let nodata_became_gap = nodata_as.is_none()
            && !by_class
            && may_have_nodata
            && classifier.has_only_nodata_between(unburnt, given.as_ref(), control)?;
        if nodata_became_gap {
            selection.nodata_as_gap = true;
            classifier = Classifier::new(&selection, raster, study_area.clone())?;
        }

        let mut sampling = None;
        let costs = costs.take().map(|mut source| {
            sampling = source.align_to(raster, &site, warn)?;
            source.price_burns(burns, &selection, raster)?;
            Costs::new(source, raster, nodata_value, classifier.blocked_values(), control)
        });
        let costs = costs.transpose().map_err(companion::reword)?;
        if by_class && raster.is_sequential() {
            // Classes are read by all threads at once, which such a file does not allow.
            raster.hold(control)?;
        }

        let blocks_more = selection.names_blocked() || keep_border;
        let blocks_just_nodata = !(blocks_more || is_given || costs.is_some());
        let counts =
            (!blocks_just_nodata).then(|| NodataCounts::new(raster.rows, nodata_value)).transpose()?;
        let checksum = array.map(|_| Checksum::default());
        let land_values = gives_advice.then(|| LandValues::new(&selection, &raster.alphabet));
        let grid = classifier.grid(raster, control, |window, block| {
            if let Some(land_values) = &land_values {
                land_values.look_in(block);
            }
            if let Some(costs) = &costs {
                costs.add_values(window, block);
            }
            if let Some(checksum) = &checksum {
                checksum.add(window, block);
            }
            match &counts {
                Some(counts) if !selection.nodata_as_gap => counts.add(window, block, None),
                Some(counts) if let Some(excluded) = classifier.excluded_in(raster, window)? => {
                    counts.add(window, block, Some(&excluded))
                }
                _ => Ok(()),
            }
        })?;
        if let Some(land_values) = land_values {
            land_values.warn_of_unseen(&raster.name, warn);
        }
        if let Some(sampling) = sampling {
            sampling.warn(&grid, warn);
        }
        let clipped_cells = study_area.as_ref().map_or(0, StudyArea::clipped_cells);
        let mut masked = if selection.uncovered_as_gap && clipped_cells == 0 {
            Masked::None
        } else if !blocks_more {
            Masked::AllBlocked
        } else if keep.nodata {
            Masked::Some(classifier.only_masked().grid(raster, control, |_, _| Ok(()))?)
        } else {
            Masked::None
        };

        let options = LabelOptions::new()
            .connectivity(connectivity)
            .geometry(scale.geometry)
            .control(control.clone())
            .min_cells(min_cells)
            .min_area(min_area);
        let mut cut_ids = Vec::new();
        let mut regions = match &given {
            Some(given) => {
                let regions;
                (regions, cut_ids) = given.regions(grid, burns, &options)?;
                masked = masked.without_land_of(regions.grid(), control)?;
                RegionSet::Plain(regions)
            }
            None if by_class => RegionSet::ByClass {
                regions: classes::label(raster, grid, &options)?,
                sample_type: raster.sample_type,
                alphabet: raster.alphabet.clone(),
            },
            None => RegionSet::Plain(Regions::label(grid, &options)?),
        };
        if keep_border {
            either!(&mut regions, regions => regions.keep_border())?;
        }
        let advisor = gives_advice.then_some(Advisor {
            names_land: selection.land.is_some(),
            names_blocked: selection.names_blocked(),
            has_costs: costs.is_some(),
            drops_regions: min_cells > 1 || min_area > 0.0,
            by_class,
            is_given,
        });
        Ok(Self {
            name: raster.name.clone(),
            origin: Origin::new(request, min_area),
            burns: burns.clone(),
            position,
            scale,
            given_cell_size: cell_size,
            moves: request.movement.moves,
            squeeze: request.movement.squeeze,
            has_barriers: selection.names_blocked(),
            names_land: selection.land.is_some(),
            connectivity,
            control: control.clone(),
            regions,
            clipped_cells,
            study_area: study_area.clone(),
            uncovered_cells,
            nodata_became_gap,
            names_gap: selection.gap.is_some(),
            checksum: checksum.map(Checksum::finish),
            register: given.and_then(|given| given.register()),
            cut_ids,
            piece_origins: Vec::new(),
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

/// In the map's unit squared.
fn least_area(Area(amount): Area, scale: &GroundScale, warn: Warn<'_>) -> Result<f64> {
    require_true(scale, TrueSizes::Areas, option!(min_area))?;
    let area = amount.in_unit(scale.unit, option!(min_area))?;
    let is_less_than_a_cell = area > 0.0 && scale.cell_area.is_some_and(|cell| area < cell);
    if is_less_than_a_cell && !amount.is_metric && scale.unit == Unit::Metre {
        let given = option!(min_area).set_to(area);
        warn(message![given, " is in square metres, and less than a cell: write {area}ha for hectares"]);
    }
    Ok(area)
}
