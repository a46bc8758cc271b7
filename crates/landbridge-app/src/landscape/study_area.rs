//! The part of a map that a clip keeps.
//!
//! The map becomes the smallest window around the clip's cells. The rest of that window is *clipped away*: it is
//! missing like nodata, but it is always blocked, and it counts towards no share or area.

use std::path::Path;
use std::sync::Arc;

use landbridge::Control;
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::Georeference;
use landbridge_io::geo::transform::Transform;
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::window::{WINDOW_CELLS, Window};
use landbridge_io::vector::clip::ClipCells;
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::shapes::Shapes;
use serde::{Deserialize, Serialize};

use crate::landscape::Landscape;
use crate::options::input::Input;
use crate::words::{counted, percent};

/// The file's position, or for a map that has only a cell size, one that puts its lower left corner at the origin.
/// That is the whole map's corner, even if `map` has been cut to a study area. The shapes that go in and every
/// output have these coordinates.
pub(super) fn position(
    map: &Raster<'_>,
    cell_size: Option<[f64; 2]>,
    study_area: Option<&StudyArea>,
) -> Georeference {
    let (row, col) = study_area.map_or((0, 0), |area| area.window.corner());
    let (rows, _) = study_area.map_or(map.shape(), StudyArea::whole_shape);
    let sized = |[width, height]: [f64; 2]| Transform {
        origin: [col as f64 * width, (rows - row) as f64 * height],
        across: [width, 0.0],
        down: [0.0, -height],
    };
    let Georeference { transform, crs } = map.georeference.clone();
    Georeference { transform: transform.or(cell_size.map(sized)), crs }
}

/// Numbers between commas are a box, unless a file has that name.
fn corners(clip: &Path) -> Option<Vec<f64>> {
    let numbers: Option<_> = clip.to_str()?.split(',').map(|word| word.trim().parse().ok()).collect();
    numbers.filter(|_| !clip.exists())
}

/// A clip's cells on one map. It is cheap to clone.
#[derive(Clone, Serialize, Deserialize)]
pub struct StudyArea {
    whole_position: Georeference,
    whole_shape: (usize, usize),
    pub(super) window: Window,
    /// Counted from the window's corner.
    cover: Arc<Cover>,
    cells_beyond_edge: u64,
}

impl StudyArea {
    pub(super) fn new(
        clip: &Input,
        (position, shape): (&Georeference, (usize, usize)),
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let (name, ClipCells { on_map: cover, beyond_edge }) = match clip.path().and_then(corners).as_deref()
        {
            Some(&[west, south, east, north]) if west < east && south < north => {
                let corners = [west, south, east, north];
                let name = "the box to clip to";
                (
                    name.into(),
                    ClipCells::of_box(corners, position, shape, control)
                        .map_err(|error| error.in_file(name))?,
                )
            }
            Some(_) => {
                let form = " takes a box as XMIN,YMIN,XMAX,YMAX, with each minimum below its maximum";
                return Err(Error::usage(message![option!(clip), form]));
            }
            None => {
                let shapes = Shapes::open(&clip.shapes(option!(clip))?, control)?;
                if !shapes.has_polygons() {
                    let cause =
                        message!["it holds no polygon, and ", option!(clip), " keeps what is inside one"];
                    return Err(Error::data(cause).in_file(shapes.name));
                }
                let cover = ClipCells::of_shapes(&shapes, position, shape, control, warn)?;
                (shapes.name, cover)
            }
        };
        let Some(window) = cover.bounds() else {
            return Err(Error::data("it is so small that no cell's centre is inside it").in_file(name));
        };
        let cover = Arc::new(cover.crop(&window)?);
        Ok(Self {
            whole_position: position.clone(),
            whole_shape: shape,
            window,
            cover,
            cells_beyond_edge: beyond_edge,
        })
    }

    /// Whether a clip is a box, and not the path of shapes.
    pub(super) fn is_box(clip: &Path) -> bool {
        corners(clip).is_some()
    }

    /// How many cells of the window are clipped away.
    pub fn clipped_cells(&self) -> u64 {
        self.window.len() as u64 - self.cover.cell_count()
    }

    /// For each cell of a part of the window, whether it is clipped away.
    pub(super) fn clipped_in(&self, part: &Window) -> Result<Vec<bool>> {
        self.cover.outside(part)
    }

    /// The rows and columns of the map before it was clipped.
    pub(super) fn whole_shape(&self) -> (usize, usize) {
        self.whole_shape
    }

    /// Whether a raster has the cells that the map had before it was clipped.
    pub(super) fn is_part_of(&self, raster: &Raster<'_>) -> bool {
        let (rows, cols) = self.whole_shape;
        raster.shape() == self.whole_shape
            && raster.georeference.differs_from(&self.whole_position, rows, cols).is_none()
    }

    /// The window of the whole map, with the cells that are clipped away as missing.
    pub(super) fn cut_out<'a>(&self, whole: Raster<'a>) -> Raster<'a> {
        let map = whole.crop(&self.window);
        if self.clipped_cells() == 0 {
            return map;
        }
        let area = self.clone();
        map.edit(move |window, block| {
            block.add_missing(area.clipped_in(window)?);
            Ok(())
        })
    }

    /// Crops a raster of costs or ids as the map was cropped, if it has the whole map's cells.
    pub(super) fn crop_companion<'a>(&self, raster: Raster<'a>) -> Raster<'a> {
        if self.is_part_of(&raster) { raster.crop(&self.window) } else { raster }
    }

    /// How many cells of the clip no file covers: those beyond the map's edge, and those between its tiles.
    pub(super) fn uncovered_cells(&self, map: &Raster<'_>, warn: Warn<'_>) -> Result<u64> {
        let mut count = self.cells_beyond_edge;
        for window in map.whole().chunks(WINDOW_CELLS) {
            let Some(is_uncovered) = map.uncovered_in(&window) else { continue };
            let inside = self.cover.runs_in(&window).flat_map(|(cells, _)| &is_uncovered[cells]);
            count += inside.filter(|&&is_uncovered| is_uncovered).count() as u64;
        }
        if count > 0 {
            let share = percent(count, self.cover.cell_count() + self.cells_beyond_edge);
            let cells = counted(count, "cell");
            warn(message![
                &map.name,
                ": no file covers {share} of the area of ",
                option!(clip),
                ", which is {cells}"
            ]);
        }
        Ok(count)
    }
}

/// Where shapes are placed. That is on the whole map, so that one layer of roads serves every study area, even one
/// that it does not reach.
pub struct Site<'a> {
    /// The map's position and size, after any clip.
    pub(super) position: &'a Georeference,
    pub(super) shape: (usize, usize),
    pub(super) cell_size: Option<[f64; 2]>,
    pub(super) study_area: Option<&'a StudyArea>,
    pub(super) control: &'a Control,
}

impl Landscape {
    /// Where further shapes are to be placed.
    pub fn site(&self) -> Site<'_> {
        let (position, study_area, control) = (&self.position, self.study_area.as_ref(), &self.control);
        Site { position, shape: self.shape(), cell_size: self.given_cell_size, study_area, control }
    }
}

impl Site<'_> {
    /// The position and the size of the map before its clip.
    pub fn whole(&self) -> (&Georeference, (usize, usize)) {
        self.study_area.map_or((self.position, self.shape), |area| (&area.whole_position, area.whole_shape))
    }

    /// What the clip keeps of some cells of the whole map.
    pub fn kept(&self, whole: Cover) -> Result<Cover> {
        let Some(area) = self.study_area else { return Ok(whole) };
        whole.crop(&area.window)?.within(&area.cover)
    }
}
