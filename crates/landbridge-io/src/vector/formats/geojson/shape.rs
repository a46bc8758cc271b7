//! The geometries of GeoJSON. A list at any depth may be empty, and so may a point, whose coordinates are then null.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Visitor};

use crate::error::{Result, bail};
use crate::message::quoted;
use crate::vector::extent::Point;
use crate::vector::geometry::{Geometry, Kind};

#[derive(Deserialize)]
pub(super) struct Shape {
    #[serde(rename = "type", default)]
    kind: String,
    coordinates: Option<Coordinates>,
    #[serde(default)]
    geometries: Vec<Shape>,
}

/// The type may follow the coordinates, so they are read without knowing how deep their lists are.
enum Coordinates {
    /// A null is NaN.
    Number(f64),
    Position(Point),
    List(Vec<Coordinates>),
}

impl Shape {
    pub(super) fn add(&self, geometry: &mut Geometry, feature: u32) -> Result<()> {
        let Some(coordinates) = &self.coordinates else {
            return self.geometries.iter().try_for_each(|member| member.add(geometry, feature));
        };
        let one = std::slice::from_ref(coordinates);
        let mut add_part = |kind, paths: &mut dyn Iterator<Item = Result<&[Coordinates]>>| {
            for path in paths {
                geometry.add_path(points(path?, kind)?.into_iter())?;
            }
            geometry.end_part(kind, feature)
        };
        match &*self.kind.to_ascii_lowercase() {
            "point" => add_part(Kind::Points, &mut [Ok(one)].into_iter()),
            "multipoint" => add_part(Kind::Points, &mut lists(one)),
            // Shapely gives a ring a type of its own.
            "linestring" | "linearring" => add_part(Kind::Lines, &mut lists(one)),
            "multilinestring" => add_part(Kind::Lines, &mut lists(coordinates.list()?)),
            "polygon" => add_part(Kind::Polygon, &mut lists(coordinates.list()?)),
            "multipolygon" => {
                lists(coordinates.list()?).try_for_each(|rings| add_part(Kind::Polygon, &mut lists(rings?)))
            }
            _ => bail!("its geometry is of the unknown type {}", quoted(&self.kind)),
        }
    }
}

impl Coordinates {
    fn list(&self) -> Result<&[Self]> {
        let Self::List(list) = self else {
            bail!("its coordinates are not nested as deeply as its type needs")
        };
        Ok(list)
    }
}

fn lists(items: &[Coordinates]) -> impl Iterator<Item = Result<&[Coordinates]>> {
    items.iter().map(Coordinates::list)
}

fn points(path: &[Coordinates], kind: Kind) -> Result<Vec<Point>> {
    let mut points = Vec::new();
    for item in path {
        match item {
            Coordinates::Position([x, y]) if kind == Kind::Points && x.is_nan() && y.is_nan() => {}
            Coordinates::Position(point) => points.push(*point),
            Coordinates::List(list) if list.is_empty() => {}
            _ => bail!("its coordinates are not nested as its type needs"),
        }
    }
    Ok(points)
}

impl<'de> Deserialize<'de> for Coordinates {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(CoordinatesVisitor)
    }
}

struct CoordinatesVisitor;

impl<'de> Visitor<'de> for CoordinatesVisitor {
    type Value = Coordinates;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("coordinates")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_unit<E>(self) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(f64::NAN))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Coordinates, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            if let (Coordinates::Number(x), []) = (&item, &list[..]) {
                let Some(Coordinates::Number(y)) = items.next_element()? else {
                    return Err(de::Error::custom("a position has fewer than two coordinates"));
                };
                while items.next_element::<IgnoredAny>()?.is_some() {}
                return Ok(Coordinates::Position([*x, y]));
            }
            list.push(item);
        }
        Ok(Coordinates::List(list))
    }
}
