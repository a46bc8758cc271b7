//! Where a map's cells fall in a picture, so that the ground keeps its shape.

use std::ops::Range;

use crate::geo::Georeference;
use crate::geo::transform::Transform;
use crate::geo::units::{GroundScale, TrueSizes, Unit};
use crate::raster::window::Window;
use crate::view::figure::round_below;
use crate::view::shape::Point;
use crate::view::tiling::{Axis, Tiling};

/// The most pixels that a map takes, across and down.
const ROOM: [f64; 2] = [1600.0, 1300.0];
const LARGEST_CELL: f64 = 64.0;
/// A map that would be thinner is widened, until it can be seen.
const THINNEST_MAP: f64 = 16.0;
const LONGEST_SCALE_BAR: f64 = 360.0;

#[derive(Clone)]
pub struct Frame {
    /// The rows and columns of the map that it shows.
    pub window: Window,
    /// The width and height of the upright box around the map, in pixels.
    pub size: [usize; 2],
    /// From cells to pixels, which count from the top left of that box.
    pub to_pixels: Transform,
    pub unit: Unit,
    /// The ground that one pixel covers from left to right, in the unit.
    pub ground_per_pixel: f64,
    /// Where that is true, unless it is everywhere and in every direction.
    pub scale_remark: Option<String>,
}

impl Frame {
    /// North is up if the map has a CRS, and else its first row is. A map in longitude and latitude has the
    /// shape that is true along its middle row.
    pub fn new(window: Window, position: &Georeference, scale: &GroundScale) -> Self {
        let [rows, cols] = [&window.rows, &window.cols].map(|range| range.len().max(1) as f64);
        let [top, left] = [window.rows.start as f64, window.cols.start as f64];
        let middle_row = window.rows.start + window.rows.len().saturating_sub(1) / 2;
        let [across, down] = ground_steps(middle_row, position, scale);
        let extent = [0, 1].map(|axis| cols * across[axis].abs() + rows * down[axis].abs());
        let cell_side = length(across).max(length(down));
        let mut cell_pixels = (cell_side * (ROOM[0] / extent[0]).min(ROOM[1] / extent[1])).min(LARGEST_CELL);
        // With a whole number of pixels to a cell, all cells look alike.
        if cell_pixels >= 2.0 {
            cell_pixels = cell_pixels.floor();
        }
        let true_size = extent.map(|extent| extent / cell_side * cell_pixels);
        let size = true_size.map(|pixels| pixels.round().max(THINNEST_MAP));
        let [across, down] =
            [across, down].map(|step| [0, 1].map(|axis| step[axis] / extent[axis] * size[axis]));
        let origin = [0, 1].map(|axis| {
            let corner = -(cols * across[axis]).min(0.0) - (rows * down[axis]).min(0.0);
            corner - left * across[axis] - top * down[axis]
        });

        let is_widened = true_size.iter().any(|pixels| pixels.round() < THINNEST_MAP);
        let parallel = scale.geometry.latitude(top + rows / 2.0).map(name_parallel);
        let projected = (scale.true_sizes < TrueSizes::AreasAndLengths).then(|| "as projected".into());
        Self {
            window,
            size: size.map(|pixels| pixels as usize),
            to_pixels: Transform { origin, across, down },
            unit: scale.unit,
            ground_per_pixel: extent[0] / size[0],
            scale_remark: parallel.or(projected).or_else(|| is_widened.then(|| "from left to right".into())),
        }
    }

    /// The pixel of a point `[col, row]`.
    pub fn pixel(&self, [col, row]: Point) -> Point {
        self.to_pixels.point(row, col)
    }

    /// The shorter side of a cell, in pixels.
    pub fn cell_pixels(&self) -> f64 {
        let [width, height] = self.to_pixels.cell_size();
        width.min(height)
    }

    /// Whether single cells are large enough to be told apart.
    pub fn shows_cells(&self) -> bool {
        self.cell_pixels() >= 8.0
    }

    /// The finest tiles that all show when the picture is enlarged `zoom` times.
    pub fn tiling(&self, zoom: f64) -> Tiling {
        let [width, height] = self.to_pixels.cell_size();
        let axis = |cells: &Range<usize>, side: f64| {
            Axis::at_most(cells.clone(), (cells.len() as f64 * side * zoom).round() as usize)
        };
        Tiling { rows: axis(&self.window.rows, height), cols: axis(&self.window.cols, width) }
    }

    /// A round length on the ground, in pixels and in words.
    pub fn scale_bar(&self) -> (f64, String) {
        let length = round_below(self.ground_per_pixel * LONGEST_SCALE_BAR.min(self.size[0] as f64));
        let (number, unit) = match self.unit {
            Unit::Metre if length >= 1e3 => (length / 1e3, "km"),
            Unit::Metre => (length, "m"),
            Unit::Map => (length, if length == 1.0 { "map unit" } else { "map units" }),
            Unit::Cell => (length, if length == 1.0 { "cell" } else { "cells" }),
        };
        // In 32 bits, the error of a negative power of ten is rounded away.
        let words = format!("{} {unit} {}", number as f32, self.scale_remark.as_deref().unwrap_or_default());
        (length / self.ground_per_pixel, words.trim_end().into())
    }
}

/// The steps on the ground to the next column and to the next row, each as so far right and so far down.
fn ground_steps(middle: usize, position: &Georeference, scale: &GroundScale) -> [Point; 2] {
    let distance = scale.geometry.distance();
    let height = distance((middle, 0), (middle + 1, 0));
    // A row at a pole has no width.
    let width = distance((middle, 0), (middle, 1)).max(height * 1e-9);
    match position.transform.filter(|_| position.crs.is_some()) {
        Some(Transform { across, down, .. }) => [(across, width), (down, height)]
            .map(|(step @ [east, north], side)| [east / length(step) * side, -north / length(step) * side]),
        None => [[width, 0.0], [0.0, height]],
    }
}

fn length([x, y]: Point) -> f64 {
    x.hypot(y)
}

fn name_parallel(latitude: f64) -> String {
    match latitude.round() as i32 {
        0 => "at the equator".into(),
        north @ 1.. => format!("at {north}° N"),
        south => format!("at {}° S", -south),
    }
}
