//! GeoJSON (RFC 7946), with the `crs` member of 2008, which GDAL and QGIS still write.
//!
//! The features of a collection are added one by one as they are parsed, so that only one is ever held as JSON.

mod shape;

use std::borrow::Cow;
use std::fmt;

use landbridge_support::job::Job;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value as Json};

use crate::error::{Error, Result, bail};
use crate::geo::crs::Crs;
use crate::vector::field::Value;
use crate::vector::formats::geojson::shape::Shape;
use crate::vector::shapes::Shapes;

const CONVERT: &str = "If it is TopoJSON or Esri's JSON, convert it with: ogr2ogr shapes.gpkg FILE";

#[derive(Deserialize, Default)]
#[serde(default)]
struct Feature {
    #[serde(rename = "type")]
    kind: String,
    geometry: Option<Shape>,
    properties: Json,
    id: Json,
}

/// Whether a character may stand between the texts of a sequence (RFC 8142).
pub(super) fn is_between_texts(c: char) -> bool {
    c.is_whitespace() || c == '\x1e'
}

/// Reads a collection, a feature or a bare geometry, or several in a row. They are in `usual_crs` unless they
/// say otherwise.
pub(in crate::vector) fn parse(text: &str, usual_crs: Option<Crs>, job: &Job<'_>) -> Result<Shapes> {
    let text = as_strict_json(text);
    let mut reader =
        LayerReader { shapes: Shapes { crs: usual_crs, ..Shapes::default() }, job, failure: None };
    let mut parser = serde_json::Deserializer::from_str(&text);
    for count in 0.. {
        if count > 0 && parser.end().is_ok() {
            break;
        }
        let not_geojson = |error| Error::data(format_args!("it is not GeoJSON: {error}"));
        let members = parser.deserialize_map(&mut reader);
        let members = members.map_err(|error| reader.failure.take().unwrap_or_else(|| not_geojson(error)))?;
        match members.get("crs") {
            Some(_) if count > 0 => bail!("a further object follows the first, with a CRS of its own"),
            Some(member) => reader.shapes.crs = named_crs(member)?,
            None => {}
        }
        let kind = members.get("type").and_then(Json::as_str).unwrap_or_default().to_ascii_lowercase();
        let feature = match &*kind {
            "featurecollection" => continue,
            "feature" => serde_json::from_value(members.into()),
            "" | "topology" => bail!("it is not GeoJSON. {CONVERT}"),
            _ => serde_json::from_value(members.into()).map(|geometry| Feature {
                geometry,
                kind: "Feature".into(),
                ..Feature::default()
            }),
        };
        reader.add(feature.map_err(not_geojson)?)?;
    }
    Ok(reader.shapes)
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. Outside strings they become nulls.
fn as_strict_json(text: &str) -> Cow<'_, str> {
    const CHANGES: [(&str, &str); 4] =
        [("NaN", "null"), ("-Infinity", "null"), ("Infinity", "null"), ("\x1e", " ")];
    if !CHANGES.iter().any(|(word, _)| text.contains(word)) {
        return text.into();
    }
    let mut strict = String::new();
    let mut is_in_string = false;
    for piece in text.split_inclusive('"') {
        if is_in_string {
            strict += piece;
        } else {
            strict +=
                &CHANGES.iter().fold(piece.to_owned(), |piece, (word, other)| piece.replace(word, other));
        }
        let backslashes = piece.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        is_in_string ^= backslashes % 2 == 0;
    }
    strict.into()
}

/// Visits an outermost object, and the list of features within it.
struct LayerReader<'a> {
    shapes: Shapes,
    job: &'a Job<'a>,
    /// The parser's errors are only text, so one of ours waits here.
    failure: Option<Error>,
}

impl LayerReader<'_> {
    fn add(&mut self, Feature { kind, geometry: shape, properties, id }: Feature) -> Result<()> {
        if !kind.eq_ignore_ascii_case("Feature") {
            bail!("it is not GeoJSON, since a feature lacks the type 'Feature'. {CONVERT}");
        }
        let shapes = &mut self.shapes;
        let feature = shapes.add_feature(self.job, |geometry, feature| {
            shape.map_or(Ok(()), |shape| shape.add(geometry, feature))
        })?;
        let mut properties = if let Json::Object(properties) = properties { properties } else { Map::new() };
        // As in GDAL, a feature's own id is a field, unless a property has that name in some case.
        if !id.is_null() && !properties.keys().any(|name| name.eq_ignore_ascii_case("id")) {
            properties.insert("id".into(), id);
        }
        for (name, json) in properties {
            let field = shapes.fields.position(&name);
            shapes.fields.set(field, feature, value(json))?;
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for &mut LayerReader<'_> {
    /// These are the members other than the features.
    type Value = Map<String, Json>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a collection of features")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut members = Map::new();
        while let Some(name) = object.next_key::<String>()? {
            if name == "features" {
                object.next_value_seed(&mut *self)?;
            } else {
                members.insert(name, object.next_value()?);
            }
        }
        Ok(members)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut features: A) -> Result<Self::Value, A::Error> {
        while let Some(feature) = features.next_element()? {
            self.failure = self.add(feature).err();
            if self.failure.is_some() {
                return Err(de::Error::custom("a feature is at fault"));
            }
        }
        Ok(Map::new())
    }
}

impl<'de> DeserializeSeed<'de> for &mut LayerReader<'_> {
    type Value = Map<String, Json>;

    fn deserialize<D: Deserializer<'de>>(self, features: D) -> Result<Self::Value, D::Error> {
        features.deserialize_seq(self)
    }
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

fn value(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Number(number) if let Some(whole) = number.as_i64() => Value::Int(whole),
        Json::Number(number) => number.as_f64().map_or(Value::Null, Value::Float),
        Json::String(text) => Value::Text(text.into()),
        other => Value::Text(other.to_string().into()),
    }
}
