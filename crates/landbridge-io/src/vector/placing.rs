//! Moving shapes into the columns and rows of a map.
//!
//! Each vertex is reprojected, and edges stay straight, as in GDAL. Two things need care. What lies far from the
//! map is [cut off](reach) first. And every projection has a seam, such as the date line, across which neighbours
//! land at opposite ends: on a map of longitudes a path goes on past it, and on any other it is refused.

use landbridge::Control;
use landbridge_support::job::Job;

use crate::error::{Error, Result, bail};
use crate::geo::Georeference;
use crate::geo::crs::Crs;
use crate::geo::reprojection::Reprojection;
use crate::geo::transform::Transform;
use crate::message::{Warn, message};
use crate::vector::date_line::{gather, unwrapped};
use crate::vector::extent::{Extent, Point};
use crate::vector::geometry::{Geometry, Kind, Part, edges};
use crate::vector::reach::{self, SAMPLE_STEPS, between};
use crate::vector::shapes::{Shapes, in_feature};

/// Enough parts to be worth a task.
const TASK_PARTS: usize = 256;

/// Only an edge that comes out longer than so many metres is suspected of crossing a seam.
const LONG_EDGE: f64 = 2e6;

/// A map, as far as shapes are concerned.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) transform: Transform,
    pub(super) crs: Option<&'a Crs>,
    /// In its own coordinates.
    pub(super) extent: Extent,
    /// Whether the parts beside the map are placed too, so that they can be measured.
    pub(super) keeps_outside: bool,
    /// Whether a polygon holds every cell whose inside it overlaps.
    pub(super) polygons_are_barriers: bool,
}

impl<'a> Frame<'a> {
    pub(super) fn new(place: &'a Georeference, (rows, cols): (usize, usize)) -> Self {
        let cells = Transform { origin: [0.0, 0.0], across: [1.0, 0.0], down: [0.0, 1.0] };
        let transform = place.transform.unwrap_or(cells);
        let corners = [(0, 0), (0, cols), (rows, 0), (rows, cols)];
        let extent = Extent::of(&corners.map(|(row, col)| transform.point(row as f64, col as f64)));
        let crs = place.crs.as_ref().filter(|crs| place.transform.is_some() && !crs.is_local());
        Self { rows, cols, transform, crs, extent, keeps_outside: false, polygons_are_barriers: false }
    }

    /// Adds a part that is in the map's coordinates, unless it lies outside the map. Longitudes repeat, so the part
    /// is also tried a turn to the east and to the west: a map may run from 0 to 360 degrees.
    pub(super) fn add(
        &self,
        kind: Kind,
        feature: u32,
        paths: &[impl AsRef<[Point]>],
        placed: &mut Geometry,
    ) -> Result<()> {
        let extent = Extent::of(paths.iter().flat_map(AsRef::as_ref));
        let shifts = match self.crs.and_then(Crs::full_turn) {
            Some(turn) => &[0.0, -turn, turn][..],
            None => &[0.0],
        };
        let is_on_map = |shift: &f64| extent.moved_east(*shift).overlaps(&self.extent);
        let outside = (self.keeps_outside && !shifts.iter().any(is_on_map)).then_some(0.0);
        for shift in shifts.iter().copied().filter(is_on_map).chain(outside) {
            for path in paths {
                placed.add_path(path.as_ref().iter().map(|&[x, y]| self.transform.locate([x + shift, y])))?;
            }
            placed.end_part(kind, feature)?;
        }
        Ok(())
    }

    /// Its own cells as a box of columns and rows. On a map that goes right round the Earth, the box has no sides.
    pub(super) fn cells(&self) -> Extent {
        let [width, _] = self.transform.cell_size();
        let goes_round =
            self.crs.and_then(Crs::full_turn).is_some_and(|turn| self.extent.size(0) + width / 2.0 > turn);
        let margin = if goes_round { f64::MAX } else { 0.0 };
        Extent { min: [-margin, 0.0], max: [self.cols as f64 + margin, self.rows as f64] }
    }

    /// Points that are spread evenly over it, row by row.
    fn samples(&self) -> impl Iterator<Item = Point> {
        let steps =
            |len: usize| (0..=SAMPLE_STEPS).map(move |step| (step * len) as f64 / SAMPLE_STEPS as f64);
        steps(self.rows).flat_map(move |row| steps(self.cols).map(move |col| self.transform.point(row, col)))
    }
}

/// The parts that may touch the map, in their order, in batches.
pub(super) fn place(
    shapes: &Shapes,
    map: &Frame<'_>,
    control: &Control,
    warn: Warn<'_>,
) -> Result<Vec<Geometry>> {
    shapes.notes.iter().for_each(|note| warn(message![&shapes.name, ": {note}"]));
    let projector = Projector::new(shapes, map, warn)?;
    let geometry = &shapes.geometry;
    let turn = shapes.crs.as_ref().or(map.crs).and_then(Crs::full_turn);
    let job = Job::new(control, "placing shapes", geometry.parts.len());
    job.map(geometry.parts.chunks(TASK_PARTS), |parts| {
        let mut placed = Geometry::default();
        for part in parts {
            let unwrapped = turn.and_then(|turn| unwrapped(geometry, part, turn));
            let paths: Vec<_> = match &unwrapped {
                Some(paths) => paths.iter().map(Vec::as_slice).collect(),
                None => geometry.paths(part).collect(),
            };
            let added = match &projector {
                Some(projector) => projector.add(part, &paths, &mut placed),
                None => map.add(part.kind, part.feature, &paths, &mut placed),
            };
            added.map_err(|error| in_feature(error, part.feature))?;
        }
        job.advance(parts.len())?;
        Ok(placed)
    })
}

/// Reprojects shapes to a map that has another CRS.
struct Projector<'a> {
    map: &'a Frame<'a>,
    crs: &'a Crs,
    own_crs: &'a Crs,
    reprojection: Reprojection,
    reach: Vec<Extent>,
}

impl<'a> Projector<'a> {
    /// `None` if the shapes are in the map's coordinates already.
    fn new(shapes: &'a Shapes, map: &'a Frame<'a>, warn: Warn<'_>) -> Result<Option<Self>> {
        let name = &shapes.name;
        let (own, crs) = match (shapes.crs.as_ref().filter(|crs| !crs.is_local()), map.crs) {
            (Some(own), Some(crs)) => (own, crs),
            (own, _) => {
                let lacking = if own.is_none() { "it has" } else { "the map has" };
                warn(message!["{name} is taken to be in the map's coordinates, since {lacking} no CRS"]);
                return Ok(None);
            }
        };
        let reprojection = Reprojection::new(own, crs)?;
        if reprojection.is_identity() {
            return Ok(None);
        }
        let samples: Vec<_> = map.samples().map(|point| reprojection.point_back(point)).collect();
        if let Some(middle) = samples[samples.len() / 2] {
            let [width, height] = map.transform.cell_size();
            let cell = width.min(height) * crs.metres_per_unit();
            reprojection.warn_of_datums(middle, cell, &|warning| warn(message!["{name}: ", warning]));
        }
        Ok(Some(Self { map, crs, own_crs: own, reprojection, reach: reach::boxes(&samples, own) }))
    }

    fn add(&self, part: &Part, own_paths: &[&[Point]], placed: &mut Geometry) -> Result<()> {
        let extent = Extent::of(own_paths.iter().copied().flatten());
        for reach in self.reach.iter().filter(|reach| reach.overlaps(&extent)) {
            let paths = own_paths.iter().filter(|_| part.kind != Kind::Points);
            let reach =
                reach::grown(reach, paths.flat_map(|path| edges(path, part.kind.has_rings())), self.own_crs);
            let near = own_paths.iter().map(|path| reach::cut(path, part.kind, &reach, self.own_crs));
            let near = near.filter(|path| !path.is_empty());
            let mut paths = near.map(|path| self.project(path, part.kind)).collect::<Result<Vec<_>>>()?;
            if let Some(turn) = self.crs.full_turn() {
                gather(&mut paths, turn);
            }
            self.map.add(part.kind, part.feature, &paths, placed)?;
        }
        Ok(())
    }

    fn project(&self, mut path: Vec<Point>, kind: Kind) -> Result<Vec<Point>> {
        if kind.has_rings() && path.first() != path.last() {
            path.push(path[0]);
        }
        let mut images = path.iter().map(|&point| self.image(point)).collect::<Result<Vec<_>>>()?;
        let turn = self.crs.full_turn();
        // What has been added to longitudes, for the times that the path has crossed the date line.
        let mut shift = 0.0;
        for index in (1..path.len()).filter(|_| kind != Kind::Points) {
            let before = [images[index - 1][0] - shift, images[index - 1][1]];
            if self.crosses_seam([path[index - 1], path[index]], [before, images[index]])? {
                let Some(turn) = turn else {
                    bail!("it crosses the seam of the map's projection: cut it there, or clip it to the map")
                };
                shift += turn.copysign(before[0] - images[index][0]);
            }
            images[index][0] += shift;
        }
        // A ring that ends a turn from its start goes around a pole, and is closed by way of that pole.
        if let Some(turn) = turn.filter(|_| kind.has_rings() && shift != 0.0) {
            let [start, latitude] = images[0];
            let pole = (turn / 4.0).copysign(latitude);
            images.extend([[start + shift, pole], [start, pole]]);
        }
        Ok(images)
    }

    fn image(&self, point: Point) -> Result<Point> {
        let no_place = || Error::data(format_args!("its vertex {point:?} has no place in {}", self.crs));
        // A vertex on the rim of a world map may be rounded to just beyond it. This moves it in by centimetres.
        let further_in = || self.reprojection.point(point.map(|coordinate| coordinate * (1.0 - 1e-9)));
        self.reprojection.point(point).or_else(further_in).ok_or_else(no_place)
    }

    /// Halving an edge shortens its image, unless there is a jump in it. So the longer half is followed until it is
    /// short, or until it is still long although its ends are all but one point.
    fn crosses_seam(&self, mut ends: [Point; 2], mut images: [Point; 2]) -> Result<bool> {
        let metres =
            |a: Point, b: Point| ((a[0] - b[0]).abs() + (a[1] - b[1]).abs()) * self.crs.metres_per_unit();
        for _ in 0..48 {
            if metres(images[0], images[1]) < LONG_EDGE {
                return Ok(false);
            }
            let middle = between(ends[0], ends[1], 0.5);
            let image = self.image(middle)?;
            let nearer = usize::from(metres(images[1], image) < metres(images[0], image));
            ends[nearer] = middle;
            images[nearer] = image;
        }
        Ok(true)
    }
}
