//! What a row of a table is on the map.

/// `[x, y]` in the map's coordinates.
pub type Point = [f64; 2];

/// Points in order. A ring ends on its first point.
pub type Line = Vec<Point>;

/// An outer ring that runs anticlockwise, and then its holes, which run clockwise.
pub type Polygon = Vec<Line>;

/// The geometry of one row.
#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    /// The row stands for nothing on the map, as that of a region with no bridge does.
    Absent,
    /// The row is on the map, but has no extent: a line of length 0.
    Empty,
    Point(Point),
    /// One line, or two where it crosses the date line.
    Lines(Vec<Line>),
    Polygons(Vec<Polygon>),
}

/// What all the shapes of a table are, for the formats that must declare it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShapeKind {
    Point,
    /// Always one line.
    Line,
    Lines,
    Polygons,
}

/// How much geometry a table is wanted with. Outlines and courses take time, so they are made on request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// None: its shapes will not be asked for.
    Columns,
    /// Regions have their outlines, and bridges follow their courses.
    Courses,
}

/// `[least x, greatest x, least y, greatest y]`.
pub type Bounds = [f64; 4];

/// The least box that holds two others.
pub fn union(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].max(b[3])]
}

impl Shape {
    /// The least box that holds it, if it has a geometry.
    pub fn bounds(&self) -> Option<Bounds> {
        let around = |&[x, y]: &Point| [x, x, y, y];
        match self {
            Self::Absent | Self::Empty => None,
            Self::Point(point) => Some(around(point)),
            Self::Lines(lines) => lines.iter().flatten().map(around).reduce(union),
            Self::Polygons(polygons) => polygons.iter().flat_map(|rings| &rings[0]).map(around).reduce(union),
        }
    }
}
