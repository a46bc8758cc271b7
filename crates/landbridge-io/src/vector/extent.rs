//! Bounding boxes.

use std::fmt;

/// A place as `[x, y]`, or on a map as `[column, row]` with fractions.
pub(super) type Point = [f64; 2];

/// The least and the greatest coordinate along each axis.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub(super) min: Point,
    pub(super) max: Point,
}

impl Extent {
    /// Of no points it is empty, and overlaps nothing.
    pub(super) fn of<'a>(points: impl IntoIterator<Item = &'a Point>) -> Self {
        let empty = Self { min: [f64::INFINITY; 2], max: [f64::NEG_INFINITY; 2] };
        points.into_iter().fold(empty, |Self { min, max }, &[x, y]| Self {
            min: [min[0].min(x), min[1].min(y)],
            max: [max[0].max(x), max[1].max(y)],
        })
    }

    pub(super) fn size(&self, axis: usize) -> f64 {
        self.max[axis] - self.min[axis]
    }

    pub(super) fn middle(&self, axis: usize) -> f64 {
        self.min[axis].midpoint(self.max[axis])
    }

    pub(super) fn holds(&self, point: Point) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub(super) fn widened(self, margin: f64) -> Self {
        Self { min: self.min.map(|least| least - margin), max: self.max.map(|greatest| greatest + margin) }
    }

    pub(super) fn moved_east(self, distance: f64) -> Self {
        let [min, max] = [self.min, self.max].map(|[x, y]| [x + distance, y]);
        Self { min, max }
    }
}

impl fmt::Display for Extent {
    /// As `--clip` takes a box.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [west, south] = self.min.map(rounded);
        let [east, north] = self.max.map(rounded);
        write!(f, "{west},{south},{east},{north}")
    }
}

/// Fine enough for degrees, and without needless decimals for metres.
fn rounded(coordinate: f64) -> f64 {
    if coordinate.abs() < 1000.0 { (coordinate * 1e5).round() / 1e5 } else { coordinate.round() }
}
