//! GeoJSON (RFC 7946), with the `crs` member of 2008, which GDAL and QGIS still write.

use std::collections::HashMap;

use geojson::feature::Id;
use geojson::{Feature, GeoJson, GeometryValue, Position};
use landbridge_support::job::Job;
use landbridge_support::memory::{push, reserve};
use serde_json::Value as Json;

use crate::error::{Error, Result, bail};
use crate::geo::crs::Crs;
use crate::vector::field::{Field, Value};
use crate::vector::geometry::{Geometry, Kind};
use crate::vector::shapes::Shapes;

/// Reads a collection, one feature or a bare geometry, which is in `usual_crs` unless it says otherwise.
pub(in crate::vector) fn parse(text: &str, usual_crs: Option<Crs>, job: &Job<'_>) -> Result<Shapes> {
    let root = serde_json::from_str(text)
        .map_err(|error| Error::data(format_args!("it is not GeoJSON: {error}")))?;
    let (members, features) = match root {
        GeoJson::FeatureCollection(collection) => (collection.foreign_members, collection.features),
        GeoJson::Feature(mut feature) => (feature.foreign_members.take(), vec![feature]),
        GeoJson::Geometry(mut geometry) => (geometry.foreign_members.take(), vec![geometry.into()]),
    };
    let crs = match members.as_ref().and_then(|members| members.get("crs")) {
        Some(member) => named_crs(member)?,
        None => usual_crs,
    };
    let mut shapes = Shapes { crs, ..Shapes::default() };
    let mut positions = HashMap::new();
    for Feature { geometry: shape, id, properties, .. } in features {
        let earlier = shapes.feature_count as usize;
        shapes.add_feature(job, |geometry, feature| {
            shape.map_or(Ok(()), |shape| add_shape(&shape.value, geometry, feature))
        })?;
        let mut properties = properties.unwrap_or_default();
        // As in GDAL, a feature's own id is a field, unless a property has that name.
        match id {
            Some(Id::Number(number)) => drop(properties.entry("id").or_insert(number.into())),
            Some(Id::String(text)) => drop(properties.entry("id").or_insert(text.into())),
            None => {}
        }
        for (name, json) in properties {
            let position = *positions.entry(name).or_insert_with_key(|name| {
                shapes.fields.push(Field::named(name));
                shapes.fields.len() - 1
            });
            let field = &mut shapes.fields[position];
            fill_with_nulls(field, earlier)?;
            push(&mut field.values, value(json))?;
        }
    }
    shapes.fields.iter_mut().try_for_each(|field| fill_with_nulls(field, shapes.feature_count as usize))?;
    Ok(shapes)
}

/// A feature need not have every property.
fn fill_with_nulls(field: &mut Field, len: usize) -> Result<()> {
    let missing = len - field.values.len();
    reserve(&mut field.values, missing)?;
    field.values.resize(len, Value::Null);
    Ok(())
}

fn named_crs(member: &Json) -> Result<Option<Crs>> {
    let properties = &member["properties"];
    match (&properties["name"], &properties["code"]) {
        _ if member.is_null() => Ok(None),
        (Json::String(name), _) => name.parse().map(Some),
        (_, Json::Number(code)) => format!("EPSG:{code}").parse().map(Some),
        _ => bail!("its crs member does not name a CRS"),
    }
}

fn add_shape(shape: &GeometryValue, geometry: &mut Geometry, feature: u32) -> Result<()> {
    let mut add_part = |kind, paths: &[Vec<Position>]| {
        for path in paths {
            if path.iter().any(|position| position.len() < 2) {
                bail!("it has a position with fewer than two coordinates");
            }
            geometry.add_path(path.iter().map(|position| [position[0], position[1]]))?;
        }
        geometry.end_part(kind, feature)
    };
    match shape {
        GeometryValue::Point { coordinates } => add_part(Kind::Points, &[vec![coordinates.clone()]]),
        GeometryValue::MultiPoint { coordinates } => {
            add_part(Kind::Points, std::slice::from_ref(coordinates))
        }
        GeometryValue::LineString { coordinates } => add_part(Kind::Lines, std::slice::from_ref(coordinates)),
        GeometryValue::MultiLineString { coordinates } => add_part(Kind::Lines, coordinates),
        GeometryValue::Polygon { coordinates } => add_part(Kind::Polygon, coordinates),
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().try_for_each(|rings| add_part(Kind::Polygon, rings))
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().try_for_each(|member| add_shape(&member.value, geometry, feature))
        }
    }
}

fn value(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Number(number) if let Some(whole) = number.as_i64() => Value::Int(whole),
        Json::Number(number) => number.as_f64().map_or(Value::Null, Value::Float),
        Json::String(text) => Value::Text(text.into()),
        other => Value::Text(other.to_string().into()),
    }
}
