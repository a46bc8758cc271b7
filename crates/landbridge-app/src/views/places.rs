//! Where something is, for people: by latitude and longitude wherever the map's CRS gives them.

use landbridge::Region;
use landbridge_io::geo::reprojection::Reprojection;
use landbridge_io::message::Message;
use landbridge_io::view::figure::Position;
use landbridge_io::view::frame::Frame;
use landbridge_io::view::shape::Point;

use crate::landscape::Landscape;
use crate::words;

const COMPASS: [[&str; 3]; 3] = [
    ["north-west", "north", "north-east"],
    ["west", "middle", "east"],
    ["south-west", "south", "south-east"],
];

/// Its points are `[col, row]`, where whole numbers are the corners of cells.
pub struct Places<'a> {
    landscape: &'a Landscape,
    to_degrees: Option<Reprojection>,
}

pub fn centre_of((row, col): Position) -> Point {
    [col as f64 + 0.5, row as f64 + 0.5]
}

impl<'a> Places<'a> {
    pub fn of(landscape: &'a Landscape) -> Self {
        let crs = landscape.position.crs.as_ref().filter(|_| landscape.position.transform.is_some());
        Self { landscape, to_degrees: crs.and_then(Reprojection::to_wgs84) }
    }

    pub fn has_degrees(&self) -> bool {
        self.to_degrees.is_some()
    }

    /// Latitude and longitude on WGS 84, as web maps and GPS have them.
    fn degrees(&self, [col, row]: Point) -> Option<[f64; 2]> {
        let [longitude, latitude] = self.to_degrees.as_ref()?.point(self.landscape.point(row, col))?;
        Some([latitude, (longitude + 180.0).rem_euclid(360.0) - 180.0])
    }

    /// For a summary: `row 3, column 4 (latitude 33.51234, longitude -82.12345)`.
    pub fn describe(&self, cell: Position) -> String {
        let degrees = self.degrees(centre_of(cell));
        let degrees = degrees.map(|[north, east]| format!(" (latitude {north:.5}, longitude {east:.5})"));
        words::position(cell) + &degrees.unwrap_or_default()
    }

    /// A summary's table of cells, which ends in the columns that say where each is. A row with no cell stands
    /// for rows that are left out.
    pub fn table<Row: IntoIterator<Item = String>>(
        &self,
        header: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = (Row, Option<Position>)>,
    ) -> Vec<Message> {
        let place = ["row", "column", "latitude", "longitude"].into_iter().take(if self.has_degrees() {
            4
        } else {
            2
        });
        let header: Vec<_> = header.into_iter().map(Into::into).chain(place.map(String::from)).collect();
        let width = header.len();
        let line = |(entries, cell): (Row, Option<Position>)| {
            let degrees = cell.and_then(|cell| self.degrees(centre_of(cell)));
            let indices = cell.into_iter().flat_map(|(row, col)| [row.to_string(), col.to_string()]);
            let degrees = degrees.into_iter().flatten().map(|angle| format!("{angle:.5}"));
            let place = indices.chain(degrees).chain(std::iter::repeat("...".into()));
            entries.into_iter().chain(place).take(width).collect()
        };
        words::aligned([header].into_iter().chain(rows.into_iter().map(line)).collect())
    }

    /// For a report: `33.51234° N, 82.12345° W`, or else `row 3, column 4`.
    pub fn location(&self, point @ [col, row]: Point) -> String {
        self.degrees_in_words(point, 5).unwrap_or_else(|| words::position((row as usize, col as usize)))
    }

    pub fn degrees_in_words(&self, point: Point, decimals: usize) -> Option<String> {
        let [north, east] = self.degrees(point)?;
        let angle = |angle: f64, sides: [char; 2]| {
            format!("{:.decimals$}°\u{a0}{}", angle.abs(), sides[usize::from(angle < 0.0)])
        };
        Some(format!("{}, {}", angle(north, ['N', 'S']), angle(east, ['E', 'W'])))
    }

    /// For a sentence of a report: `in the north-east of the map, at 33.51234° N, 82.12345° W`.
    pub fn in_words(&self, cell: Position) -> String {
        self.point_in_words(centre_of(cell), "at")
    }

    /// The same for a region, which lies `around` its centroid.
    pub fn around(&self, region: &Region) -> String {
        let (row, col) = region.centroid();
        self.point_in_words([col + 0.5, row + 0.5], "around")
    }

    fn point_in_words(&self, point: Point, preposition: &str) -> String {
        let location = self.location(point);
        if !self.has_degrees() {
            return format!("{preposition} {location}");
        }
        let frame = Frame::new(self.landscape.window(), &self.landscape.position, &self.landscape.scale);
        let [across, down] = [0, 1].map(|axis| (3.0 * frame.pixel(point)[axis]) as usize / frame.size[axis]);
        format!("in the {} of the map, {preposition} {location}", COMPASS[down.min(2)][across.min(2)])
    }
}
