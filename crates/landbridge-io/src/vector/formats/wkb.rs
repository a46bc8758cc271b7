//! Geometries in well-known binary (OGC 06-103r4 and SQL/MM), as a GeoPackage holds them.

use crate::error::{Result, bail};
use crate::vector::extent::Point;
use crate::vector::formats::arcs::add_arc;
use crate::vector::formats::bytes::Bytes;
use crate::vector::geometry::{Geometry, Kind};

const POINT: usize = 1;
const LINE_STRING: usize = 2;
const POLYGON: usize = 3;
const MULTI_POINT: usize = 4;
const GEOMETRY_COLLECTION: usize = 7;
const CIRCULAR_STRING: usize = 8;
const COMPOUND_CURVE: usize = 9;
const CURVE_POLYGON: usize = 10;
const MULTI_CURVE: usize = 11;
const MULTI_SURFACE: usize = 12;
const POLYHEDRAL_SURFACE: usize = 15;
const TIN: usize = 16;
const TRIANGLE: usize = 17;

/// How deeply collections may nest, so that the stack cannot overflow.
const MAX_DEPTH: usize = 32;

/// Adds the parts of one geometry.
pub(super) fn read(wkb: &[u8], geometry: &mut Geometry, feature: u32) -> Result<()> {
    WkbReader { bytes: Bytes::little_endian(wkb), geometry, feature }.read_geometry(0)
}

struct WkbReader<'a> {
    bytes: Bytes<'a>,
    geometry: &'a mut Geometry,
    feature: u32,
}

impl WkbReader<'_> {
    /// The type of the next geometry, and how many coordinates its points have.
    fn read_header(&mut self) -> Result<(usize, usize)> {
        self.bytes.is_big_endian = self.bytes.byte()? == 0;
        let code = self.bytes.unsigned(4)?;
        // The standard adds 1000 for Z and 2000 for M. Older writers set one of the two top bits for each.
        let standard = code & 0x3fff_ffff;
        let extra = (standard / 1000).count_ones() + (code >> 30).count_ones();
        match standard % 1000 {
            TRIANGLE if standard < 4000 => Ok((POLYGON, 2 + extra as usize)),
            POLYHEDRAL_SURFACE | TIN if standard < 4000 => Ok((MULTI_SURFACE, 2 + extra as usize)),
            kind @ POINT..=MULTI_SURFACE if standard < 4000 => Ok((kind, 2 + extra as usize)),
            _ => bail!("its geometry is of the unknown type {code}"),
        }
    }

    fn read_geometry(&mut self, depth: usize) -> Result<()> {
        let (code, dimensions) = self.read_header()?;
        let kind = match code {
            POINT => {
                let point = self.bytes.points(1, dimensions)?;
                // An empty point is written as NaN.
                let point: Vec<_> = point.filter(|[x, _]| !x.is_nan()).collect();
                self.geometry.add_path(point.into_iter())?;
                Kind::Points
            }
            LINE_STRING | CIRCULAR_STRING | COMPOUND_CURVE => {
                self.read_curve(code, dimensions)?;
                Kind::Lines
            }
            POLYGON | CURVE_POLYGON => {
                for _ in 0..self.bytes.unsigned(4)? {
                    let (ring, dimensions) =
                        if code == POLYGON { (LINE_STRING, dimensions) } else { self.read_header()? };
                    self.read_curve(ring, dimensions)?;
                }
                Kind::Polygon
            }
            MULTI_POINT..=GEOMETRY_COLLECTION | MULTI_CURVE | MULTI_SURFACE if depth < MAX_DEPTH => {
                return (0..self.bytes.unsigned(4)?).try_for_each(|_| self.read_geometry(depth + 1));
            }
            _ => bail!("its collections are nested too deeply"),
        };
        self.geometry.end_part(kind, self.feature)
    }

    /// Adds one path.
    fn read_curve(&mut self, code: usize, dimensions: usize) -> Result<()> {
        let mut path = Vec::new();
        if code == COMPOUND_CURVE {
            for _ in 0..self.bytes.unsigned(4)? {
                let (code, dimensions) = self.read_header()?;
                self.read_piece(code, dimensions, &mut path)?;
            }
        } else {
            self.read_piece(code, dimensions, &mut path)?;
        }
        self.geometry.add_path(path.into_iter())
    }

    /// Adds a line, or a string of arcs that each begin where the last one ended.
    fn read_piece(&mut self, code: usize, dimensions: usize, path: &mut Vec<Point>) -> Result<()> {
        let count = self.bytes.unsigned(4)?;
        let points = self.bytes.points(count, dimensions)?;
        match code {
            LINE_STRING => path.extend(points),
            CIRCULAR_STRING if count % 2 == 1 || count == 0 => {
                let points: Vec<_> = points.collect();
                path.extend(points.first());
                points.array_windows().step_by(2).for_each(|&arc| add_arc(arc, path));
            }
            _ => bail!("a piece of its curve is neither a line nor whole arcs"),
        }
        Ok(())
    }
}
