//! The cells of a study area: those on the map, and how many more there would be if the map went on.

use landbridge::Control;

use crate::error::Result;
use crate::geo::Georeference;
use crate::message::Warn;
use crate::raster::window::Window;
use crate::vector::cover::{Cover, later_on_top, missed};
use crate::vector::extent::Extent;
use crate::vector::geometry::{Geometry, Kind};
use crate::vector::placing::Frame;
use crate::vector::shapes::Shapes;

/// Cells are counted up to so many rows and columns beyond the map, which bounds the time that counting takes.
const FARTHEST: f64 = 5e5;

/// The cells that a clip holds.
pub struct ClipCells {
    pub on_map: Cover,
    pub beyond_edge: u64,
}

impl ClipCells {
    /// Fails if the shapes miss the map altogether.
    pub fn of_shapes(
        shapes: &Shapes,
        place_of_map: &Georeference,
        shape: (usize, usize),
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let map = Frame { keeps_outside: true, ..Frame::new(place_of_map, shape) };
        let (on_map, placed) = Cover::place(shapes, &map, later_on_top, control, warn)?;
        Ok(Self { on_map, beyond_edge: cells_beyond(placed, &map, control)? })
    }

    /// The box is in the map's coordinates: the least x and y, and then the greatest.
    pub fn of_box(
        [west, south, east, north]: [f64; 4],
        place_of_map: &Georeference,
        shape: (usize, usize),
        control: &Control,
    ) -> Result<Self> {
        let map = Frame { keeps_outside: true, ..Frame::new(place_of_map, shape) };
        let corners = [[west, south], [west, north], [east, north], [east, south]];
        let mut placed = vec![Geometry::default()];
        map.add(Kind::Polygon, 0, &[corners], &mut placed[0])?;
        let on_map = Cover::scan(&placed, &map, later_on_top, control)?;
        if on_map.misses(&placed, &map) {
            return Err(missed(Extent::of(&corners), None, &map));
        }
        Ok(Self { on_map, beyond_edge: cells_beyond(placed, &map, control)? })
    }
}

/// Scans the shapes again on a map that has grown to hold them.
fn cells_beyond(mut placed: Vec<Geometry>, map: &Frame<'_>, control: &Control) -> Result<u64> {
    let (own, shapes) = (map.cells(), Extent::of(placed.iter().flat_map(|batch| &batch.points)));
    let margin = |overhang: f64| overhang.round().clamp(0.0, FARTHEST) as usize;
    let [left, top] = [0, 1].map(|axis| margin(own.min[axis] - shapes.min[axis]));
    let [right, bottom] = [0, 1].map(|axis| margin(shapes.max[axis] - own.max[axis]));
    if left + top + right + bottom == 0 {
        return Ok(0);
    }
    for [col, row] in placed.iter_mut().flat_map(|batch| &mut batch.points) {
        *col += left as f64;
        *row += top as f64;
    }
    let grown = Frame { rows: top + map.rows + bottom, cols: left + map.cols + right, ..*map };
    let all = Cover::scan(&placed, &grown, later_on_top, control)?;
    let on_map = all.crop(&Window { rows: top..top + map.rows, cols: left..left + map.cols })?;
    Ok(all.cell_count() - on_map.cell_count())
}
