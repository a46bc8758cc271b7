//! What each cell is worth for its area: a raster of habitat quality, and the shapes outside which nothing counts.

use std::sync::Arc;

use landbridge::{Cell, Grid};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::window::{WINDOW_CELLS, Window};
use landbridge_io::vector::clip::ClipCells;
use landbridge_io::vector::shapes::Shapes;

use crate::landscape::Landscape;
use crate::landscape::amounts::AmountAt;
use crate::options::input::Input;
use crate::words;

/// Less of the shapes than this may lie beyond the map without a warning, as at a ragged border.
const NOTABLE_SHARE: f64 = 0.001;

/// It is cheap to clone.
#[derive(Clone)]
pub struct Quality {
    values: Option<AmountAt>,
    /// The cells inside are this grid's land.
    inside: Option<Arc<Grid>>,
    /// The area of the map, or of its part inside the shapes.
    pub map_area: f64,
}

impl Quality {
    /// `None` if neither is given.
    pub fn new(
        weight_map: Option<&Input>,
        within: Option<&Input>,
        landscape: &Landscape,
        warn: Warn<'_>,
    ) -> Result<Option<Self>> {
        let values = weight_map.map(|input| landscape.amounts(input, warn)).transpose()?;
        let (inside, map_area) = match within {
            Some(input) => inside(input, landscape, warn).map(|(grid, area)| (Some(Arc::new(grid)), area))?,
            None if values.is_some() => (None, landscape.map_area()?),
            None => return Ok(None),
        };
        Ok(Some(Self { values, inside, map_area }))
    }

    /// Whether worth is no longer an area.
    pub fn has_values(&self) -> bool {
        self.values.is_some()
    }

    /// A grid whose land is the cells inside the shapes, if there are any.
    pub fn inside(&self) -> Option<&Arc<Grid>> {
        self.inside.as_ref()
    }

    /// The quality as the engine takes it.
    pub fn lookup(&self) -> impl Fn(usize, usize) -> f64 + Send + Sync + 'static {
        let Self { values, inside, .. } = self.clone();
        move |row, col| {
            let is_outside = inside.as_ref().is_some_and(|inside| inside.get(row, col) != Some(Cell::Land));
            if is_outside { 0.0 } else { values.as_ref().map_or(1.0, |values| values(row, col)) }
        }
    }
}

/// The cells inside, and their area without the map's nodata.
fn inside(input: &Input, landscape: &Landscape, warn: Warn<'_>) -> Result<(Grid, f64)> {
    let (control, (rows, cols)) = (&landscape.control, landscape.shape());
    let shapes = Shapes::open(&input.shapes(option!(within))?, control)?;
    if !shapes.has_polygons() {
        let cause = message!["it holds no polygon, and ", option!(within), " counts what is inside one"];
        return Err(Error::data(cause).in_file(shapes.name));
    }
    let ClipCells { on_map: cover, beyond_edge } =
        ClipCells::of_shapes(&shapes, &landscape.position, (rows, cols), control, warn)?;
    let inside = Grid::from_strips(rows, cols, WINDOW_CELLS / cols.max(1), control, |strip| {
        let window = Window { rows: strip.rows(), cols: 0..cols };
        let is_outside = cover.outside(&window)?;
        Ok::<_, Error>(
            strip.fill(window.rows.start, 0..cols, &is_outside, |is_outside| Cell::land_if(!is_outside))?,
        )
    })?;
    let (mut area, mut masked) = (0.0, vec![Cell::Gap; cols]);
    for row in 0..rows {
        landscape.nodata().map_or(Ok(()), |nodata| nodata.read_rows(row, &mut masked))?;
        let runs = cover.runs_in(&Window { rows: row..row + 1, cols: 0..cols });
        let cells = runs.flat_map(|(run, _)| &masked[run]).filter(|&&cell| cell != Cell::Blocked).count();
        area += cells as f64 * landscape.scale.geometry.cell_area(row);
    }
    // A blank map ends only where the regions do, so the ground beyond its edge is known to hold none.
    let beyond = beyond_edge as f64 * landscape.scale.geometry.cell_area(rows / 2);
    if landscape.origin.is_blank {
        area += beyond;
    } else if beyond > NOTABLE_SHARE * area {
        let share = words::per_cent(100.0 * beyond / (area + beyond));
        warn(message![&shapes.name, ": {share} of it lies beyond the map's edge, and is not counted"]);
    }
    if area == 0.0 {
        return Err(Error::data("it holds no cell of the map").in_file(shapes.name));
    }
    Ok((inside, area))
}
