//! The candidates of a plan: the eligible cells of each parcel, or of each square of the map.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::{Args, ValueHint};
use landbridge::{Cell, Grid, Region};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::window::{WINDOW_CELLS, Window};
use landbridge_io::view::figure::Position;
use landbridge_support::memory::{collect, gather};

use crate::amount::Area;
use crate::landscape::Landscape;
use crate::options::input::Input;
use crate::route::{LengthKind, MapRoute};
use crate::words::grouped;

/// A plan among more would take hours.
const MOST_CANDIDATES: usize = 1_000_000;

#[derive(Args)]
#[command(next_help_heading = "Candidates")]
pub(super) struct CandidateOptions {
    /// The parcels to choose among, as shapes or as a raster of ids
    #[arg(long, value_name = "SHAPES", value_hint = ValueHint::FilePath)]
    candidates: Option<Input>,
    /// The field that holds each parcel's id or name [default: features are numbered from 1]
    #[arg(long, value_name = "FIELD")]
    candidate_id: Option<String>,
    /// With no parcels, choose among squares of about this area, such as 2ha
    #[arg(long, value_name = "AREA")]
    sites: Option<Area>,
    /// Leave out the squares that have less eligible area [default: half a square, or one cell of a barrier]
    #[arg(long, value_name = "AREA")]
    min_site: Option<Area>,
    /// The values that may be planted; blocked ones, such as a road's, make crossings [default: all gap]
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    only: Option<Input>,
    /// Choose land to protect: that of every other candidate is lost
    #[arg(long)]
    pub(super) protect: bool,
}

/// What choosing a candidate does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Plant,
    /// It plants cells of which some are blocked.
    Cross,
    Protect,
}

pub(super) struct Candidates {
    /// Each of its regions is one candidate.
    pub(super) zones: Landscape,
    pub(super) measures: Vec<Region>,
    /// The cell of each that is nearest to its centroid.
    pub(super) middles: Vec<Position>,
    pub(super) action: Action,
    pub(super) are_parcels: bool,
}

impl CandidateOptions {
    pub(super) fn check(&self) -> Result<()> {
        let (parcels, squares) = (option!(candidates), option!(sites));
        let cause = match (&self.candidates, self.sites) {
            (None, None) => {
                message![
                    "say what to choose among: parcels with ",
                    parcels,
                    ", or squares with ",
                    squares.set_to("2ha")
                ]
            }
            (Some(_), Some(_)) => message![parcels, " and ", squares, " both give candidates: leave one out"],
            (Some(_), None) if self.min_site.is_some() => {
                message![option!(min_site), " applies only to ", squares]
            }
            (None, Some(Area(area))) if !(area.value > 0.0 && area.value.is_finite()) => {
                message![squares, " must be a finite area above 0"]
            }
            (shapes, _)
                if self.candidate_id.is_some()
                    && shapes.as_ref().is_none_or(|input| matches!(input, Input::Array(_))) =>
            {
                message![option!(candidate_id), " names a field of the shapes given to ", parcels]
            }
            _ => return Ok(()),
        };
        Err(Error::usage(cause))
    }

    /// The files that they name.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        self.candidates.iter().flat_map(Input::shape_files).collect()
    }

    pub(super) fn on(&self, landscape: &Landscape, route: &MapRoute, warn: Warn<'_>) -> Result<Candidates> {
        let (eligible, action) = self.eligible_cells(landscape, route)?;
        if eligible.count(Cell::Land) == 0 {
            let cause = match (&self.only, self.protect) {
                (Some(_), false) => message!["no cell outside the land has a value of ", option!(only)],
                (Some(_), true) => message!["no cell of the land has a value of ", option!(only)],
                (None, false) => message!["the map has no gap to plant"],
                (None, true) => message!["the map has no land to protect"],
            };
            return Err(Error::data(message!["there is no candidate: ", cause]));
        }
        let zones = match (&self.candidates, self.sites) {
            (Some(parcels), _) => {
                landscape.parcels(parcels, self.candidate_id.as_deref(), &eligible, warn)?
            }
            (None, area) => self.squares(
                area.map_or(Ok(0.0), |Area(area)| area.in_unit(landscape.unit(), option!(sites)))?,
                &eligible,
                action,
                landscape,
            )?,
        };
        let are_parcels = self.candidates.is_some();
        let cause = match zones.count() as usize {
            0 if are_parcels => {
                let cells = if self.protect { "land" } else { "cell that may be planted" };
                message!["there is no candidate: no parcel of ", option!(candidates), " holds any {cells}"]
            }
            0 => message![
                "there is no candidate: every square has too few eligible cells. Lower ",
                option!(sites),
                " or ",
                option!(min_site)
            ],
            1..=MOST_CANDIDATES => {
                let measures = zones.measures()?;
                return Ok(Candidates {
                    middles: middles(&zones, &measures)?,
                    zones,
                    measures,
                    action,
                    are_parcels,
                });
            }
            count => return Err(too_many(count)),
        };
        Err(Error::data(cause))
    }

    /// A grid whose land is the cells that a candidate may hold.
    fn eligible_cells(&self, landscape: &Landscape, route: &MapRoute) -> Result<(Grid, Action)> {
        let named =
            self.only.as_ref().map(|values| landscape.cells_named(values, option!(only))).transpose()?;
        let costs = (route.lengths == LengthKind::Cost).then(|| landscape.resistance()).transpose()?;
        let ((rows, cols), crosses) = (landscape.shape(), AtomicBool::new(false));
        let grid = Grid::from_strips(rows, cols, WINDOW_CELLS / cols.max(1), &landscape.control, |strip| {
            let (mut kinds, mut is_named) = (vec![Cell::Gap; cols], vec![Cell::Land; cols]);
            for row in strip.rows() {
                landscape.grid().read_rows(row, &mut kinds)?;
                costs.into_iter().for_each(|costs| costs.block(row, &mut kinds));
                named.as_ref().map_or(Ok(()), |named| named.read_rows(row, &mut is_named))?;
                for (kind, &is_named) in kinds.iter_mut().zip(&is_named) {
                    let is_eligible = is_named == Cell::Land
                        && match *kind {
                            Cell::Land => self.protect,
                            Cell::Gap => !self.protect,
                            _ => !self.protect && named.is_some(),
                        };
                    if is_eligible && *kind == Cell::Blocked {
                        crosses.store(true, Relaxed);
                    }
                    *kind = Cell::land_if(is_eligible);
                }
                strip.fill(row, 0..cols, &kinds, |kind| kind)?;
            }
            Ok::<_, Error>(())
        })?;
        let planting = if crosses.into_inner() { Action::Cross } else { Action::Plant };
        Ok((grid, if self.protect { Action::Protect } else { planting }))
    }

    /// Squares keep their numbers when others are left out, so an id is the same place in every plan.
    fn squares(
        &self,
        area: f64,
        eligible: &Grid,
        action: Action,
        landscape: &Landscape,
    ) -> Result<Landscape> {
        let ((rows, cols), geometry) = (landscape.shape(), &landscape.scale.geometry);
        let cell_width = geometry.distance()((rows / 2, 0), (rows / 2, 1));
        let cell_height = geometry.cell_area(rows / 2) / cell_width;
        let [height, width] =
            [cell_height, cell_width].map(|side| (area.sqrt() / side).round().clamp(1.0, 1e9) as usize);
        let fewest = eligible.count(Cell::Land) as usize / (height * width);
        let (down, across) = (rows.div_ceil(height), cols.div_ceil(width));
        if fewest > MOST_CANDIDATES || down * across >= u32::MAX as usize {
            return Err(too_many(if fewest > MOST_CANDIDATES { fewest } else { down * across }));
        }
        let numbered = |is_kept: &(dyn Fn(u32) -> bool + Sync)| {
            landscape.zones(eligible, |strip: &Window, ids| {
                for (row, ids) in strip.rows.clone().zip(ids.chunks_mut(cols)) {
                    let squares = ((row / height * across) as u32 + 1..).zip(ids.chunks_mut(width));
                    squares.filter(|&(id, _)| is_kept(id)).for_each(|(id, ids)| ids.fill(id));
                }
                Ok(())
            })
        };
        let least =
            self.min_site.map(|Area(area)| area.in_unit(landscape.unit(), option!(min_site))).transpose()?;
        let is_enough = |square: &Region| match least {
            Some(least) => square.area() >= least * (1.0 - 1e-12),
            None => action == Action::Cross || 2 * square.cells() >= (height * width) as u64,
        };
        let all = numbered(&|_| true)?;
        let squares = all.given_ids().unwrap_or_default().iter().zip(all.measures()?);
        let kept = gather(squares.filter(|(_, square)| is_enough(square)).map(|(&id, _)| id))?;
        numbered(&|id| kept.binary_search(&id).is_ok())
    }
}

fn too_many(count: usize) -> Error {
    let [count, most] = [count, MOST_CANDIDATES].map(grouped);
    Error::usage(message![
        "there are {count} candidates or more, and the limit is {most}: take larger ones, or a part of the map with ",
        option!(clip)
    ])
}

fn middles(zones: &Landscape, measures: &[Region]) -> Result<Vec<Position>> {
    let (rows, cols) = zones.shape();
    let mut nearest = collect(measures.iter().map(|_| (f64::INFINITY, (0, 0))))?;
    let mut numbers = vec![0; cols];
    for row in 0..rows {
        zones.fill_labels(row, &mut numbers)?;
        for (col, index) in
            (0..).zip(&numbers).filter_map(|(col, number)| Some((col, number.checked_sub(1)? as usize)))
        {
            let (middle_row, middle_col) = measures[index].centroid();
            let distance = (row as f64 - middle_row).powi(2) + (col as f64 - middle_col).powi(2);
            if distance < nearest[index].0 {
                nearest[index] = (distance, (row, col));
            }
        }
    }
    Ok(collect(nearest.into_iter().map(|(_, cell)| cell))?)
}
