//! The cells of a blank map around some shapes.

use crate::error::{Error, Result, bail};
use crate::geo::Georeference;
use crate::geo::crs::{Crs, Measure};
use crate::geo::reprojection::Reprojection;
use crate::geo::transform::Transform;
use crate::vector::extent::{Extent, Point};
use crate::vector::geometry::edges;
use crate::vector::shapes::Shapes;

/// So many cells are left free on each side, so that a way can lead round every shape.
const MARGIN: f64 = 2.0;

/// With the margins, and round sizes that are at most 2.5 times apart, the longer side has 4,000 to 10,000 cells.
const LEAST_CELLS: f64 = 3996.0;

/// An edge bends when it is reprojected, so it is followed in steps of at most so many degrees.
const STEP_DEGREES: f64 = 0.25;

impl Shapes {
    /// The place, rows and columns of a map that holds them all. It is in their CRS, or for longitude and latitude in
    /// an equal-area one about their middle. `cell_size` is in metres, if their unit is known.
    pub fn surroundings(&self, cell_size: Option<[f64; 2]>) -> Result<(Georeference, (usize, usize))> {
        let (crs, extent) = self.flat_extent().map_err(|error| error.in_file(&self.name))?;
        let metres = crs.as_ref().map_or(1.0, Crs::metres_per_unit);
        let size = cell_size.unwrap_or([round_size(metres * extent.size(0).max(extent.size(1))); 2]);
        let size = size.map(|side| side / metres);
        let first = [0, 1].map(|axis| (extent.min[axis] / size[axis]).floor() - MARGIN);
        let last = [0, 1].map(|axis| (extent.max[axis] / size[axis]).ceil() + MARGIN);
        let transform =
            Transform::new([first[0] * size[0], last[1] * size[1]], [size[0], 0.0], [0.0, -size[1]])?;
        let [cols, rows] = [0, 1].map(|axis| (last[axis] - first[axis]) as usize);
        Ok((Georeference { transform: Some(transform), crs }, (rows, cols)))
    }

    fn flat_extent(&self) -> Result<(Option<Crs>, Extent)> {
        if self.geometry.points.is_empty() {
            bail!("it holds no shape");
        }
        let Some(own @ Crs { measure: Some(Measure::Degrees { degrees, .. }), .. }) = &self.crs else {
            return Ok((self.crs.clone(), Extent::of(&self.geometry.points)));
        };
        let local = equal_area_about(middle(&self.geometry.points, *degrees))?;
        let reprojection = Reprojection::new(own, &local)?;
        let mut extent = Extent::of(&[]);
        let mut hold = |point| -> Result<()> {
            let too_wide = || {
                Error::data("it reaches too far round the Earth for one flat map: give a raster as the map")
            };
            let [x, y] = reprojection.point(point).ok_or_else(too_wide)?;
            let Extent { min, max } = extent;
            extent = Extent { min: [min[0].min(x), min[1].min(y)], max: [max[0].max(x), max[1].max(y)] };
            Ok(())
        };
        self.geometry.points.iter().try_for_each(|&point| hold(point))?;
        for part in self.geometry.parts.iter().filter(|part| part.kind.has_rings()) {
            for [from, to] in self.geometry.paths(part).flat_map(|path| edges(path, true)) {
                let span = degrees * (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
                let steps = if span < 180.0 { (span / STEP_DEGREES).ceil() } else { 0.0 };
                for step in 1..steps as usize {
                    hold([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step as f64 / steps))?;
                }
            }
        }
        Ok((Some(local), extent))
    }
}

/// The longitude and latitude, in degrees, of the middle of the points' box in space, which the date line cannot upset.
fn middle(points: &[Point], degrees: f64) -> Point {
    let (mut least, mut greatest) = ([1f64; 3], [-1f64; 3]);
    for point in points {
        let [lon, lat] = point.map(|angle| (angle * degrees).to_radians());
        for (axis, value) in [lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin()].into_iter().enumerate()
        {
            (least[axis], greatest[axis]) = (least[axis].min(value), greatest[axis].max(value));
        }
    }
    let [x, y, z] = [0, 1, 2].map(|axis| least[axis].midpoint(greatest[axis]));
    [y.atan2(x), z.atan2(x.hypot(y))].map(f64::to_degrees)
}

fn equal_area_about([lon, lat]: Point) -> Result<Crs> {
    let wgs84: Crs = "EPSG:4326".parse()?;
    let base = wgs84.to_wkt().unwrap_or_default();
    format!(
        r#"PROJCS["Local equal-area",{base},PROJECTION["Lambert_Azimuthal_Equal_Area"],PARAMETER["latitude_of_center",{lat:.2}],PARAMETER["longitude_of_center",{lon:.2}],PARAMETER["false_easting",0],PARAMETER["false_northing",0],UNIT["metre",1]]"#
    )
    .parse()
}

/// The greatest of 1, 2 or 5 times a power of ten that gives a side of this length enough cells.
fn round_size(length: f64) -> f64 {
    let most = length / LEAST_CELLS;
    if !most.is_normal() {
        return 1.0;
    }
    let power = 10f64.powf(most.log10().floor());
    [5.0, 2.0].map(|digit| digit * power).into_iter().find(|&size| size <= most).unwrap_or(power)
}
