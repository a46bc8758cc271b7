//! What one needs to know of a raster to choose its land.

mod figure;
mod tally;

use std::sync::{Mutex, PoisonError};

use landbridge_io::error::Result;
use landbridge_io::geo::crs::Crs;
use landbridge_io::geo::units::{GroundScale, TrueSizes, Unit};
use landbridge_io::message::{Message, Warn, message};
use landbridge_io::raster::format::Format;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::scaling::Scaling;
use landbridge_io::raster::values::{Values, each_type};
use landbridge_io::view::table::Field;
use serde_json::{Value, json};

use crate::facts::Facts;
use crate::info::tally::{MOST_VALUES, Tally};
use crate::landscape::request::OpenMap;
use crate::landscape::study_area::StudyArea;
use crate::words::{self, counted, grouped, percent};

/// A raster's size, place and values.
pub struct Info {
    name: String,
    shape: (usize, usize),
    format: Format,
    type_name: String,
    band_count: usize,
    unit: Unit,
    /// Width and height, in the unit or in degrees.
    cell_size: Option<[f64; 2]>,
    is_lon_lat: bool,
    /// What has to be said of the cell size.
    size_remark: &'static str,
    scaling: Option<Scaling>,
    crs: Option<Crs>,
    nodata: Field,
    /// Without those that are clipped away.
    nodata_cells: u64,
    clipped_cells: u64,
    min: Field,
    max: Field,
    /// Each value with its cells, in order, unless there are too many.
    values: Option<Vec<(Field, u64)>>,
}

impl Info {
    /// Reads the raster once.
    pub fn new(map: &OpenMap, warn: Warn<'_>) -> Result<Self> {
        Self::gather(map, warn).map_err(|error| error.in_file(&map.raster.name))
    }

    fn gather(map: &OpenMap, warn: Warn<'_>) -> Result<Self> {
        let OpenMap { request, raster, study_area, control, .. } = map;
        let clipped_cells = study_area.as_ref().map_or(0, StudyArea::clipped_cells);
        let scale = GroundScale::new(&raster.georeference, raster.shape(), request.source.cell_size, warn)?;
        let nodata = raster.nodata;

        let whole = Mutex::new(Tally::default());
        raster.visit(control, |_, block| {
            let tally = each_type!(&block.values, values => Tally::of(values, block, nodata));
            whole.lock().unwrap_or_else(PoisonError::into_inner).add(tally);
            Ok(())
        })?;
        let tally = whole.into_inner().unwrap_or_else(PoisonError::into_inner);

        let field = |value: Number| raster.alphabet.symbol(value).map_or(Field::Number(value), Field::Symbol);
        let kind = Values::zeros(raster.sample_type, 0)?;
        let mut values: Vec<_> =
            tally.cells.iter().map(|(&key, &cells)| (kind.number_of_key(key), cells)).collect();
        values.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let is_symbols = raster.alphabet.symbol(Number::Int(0)).is_some();
        Ok(Self {
            name: raster.name.clone(),
            shape: raster.shape(),
            format: raster.format,
            type_name: if is_symbols {
                "symbol".into()
            } else {
                raster.stored.map_or(raster.sample_type, |stored| stored.sample_type).name()
            },
            band_count: raster.band_count,
            unit: scale.unit,
            cell_size: scale.cell_size,
            is_lon_lat: scale.is_lon_lat,
            size_remark: match (scale.cell_area, scale.true_sizes) {
                (None, _) if scale.is_lon_lat => ", measured in metres on the ellipsoid",
                (None, _) => " as projected; each row is measured on the ellipsoid",
                (_, TrueSizes::AreasAndLengths) => "",
                (_, TrueSizes::Areas) => " as projected, which keeps areas but not lengths",
                (_, TrueSizes::None) => " as projected, which keeps neither areas nor lengths",
            },
            scaling: raster.stored.map(|stored| stored.scaling),
            crs: raster.georeference.crs.clone(),
            nodata: nodata.or(raster.stored.and_then(|stored| stored.nodata)).map_or(Field::Empty, field),
            nodata_cells: tally.nodata_cells - clipped_cells,
            clipped_cells,
            min: tally.range.map_or(Field::Empty, |(min, _)| field(min)),
            max: tally.range.map_or(Field::Empty, |(_, max)| field(max)),
            values: (values.len() <= MOST_VALUES)
                .then(|| values.into_iter().map(|(value, cells)| (field(value), cells)).collect()),
        })
    }

    pub fn facts(&self) -> Facts {
        let json = |field: &Field| Value::from(field.clone());
        let values = self.values.as_ref().map(|values| {
            values
                .iter()
                .map(|(value, cells)| json!({"value": json(value), "cells": cells}))
                .collect::<Value>()
        });
        Facts::new()
            .with("rows", self.shape.0)
            .with("cols", self.shape.1)
            .with("format", self.format.name())
            .with("type", &self.type_name)
            .with("band_count", self.band_count)
            .with("unit", self.unit.name())
            .with("cell_size", self.cell_size)
            .with("cell_size_unit", if self.is_lon_lat { "degree" } else { self.unit.name() })
            .with("crs", self.crs.as_ref().map(ToString::to_string))
            .with("nodata", json(&self.nodata))
            .with("nodata_cells", self.nodata_cells)
            .with("min", json(&self.min))
            .with("max", json(&self.max))
            .with("values", values)
    }

    pub fn summary(&self) -> Vec<Message> {
        let (rows, cols) = self.shape;
        let cells = rows as u64 * cols as u64 - self.clipped_cells;
        let unit = match self.unit {
            _ if self.is_lon_lat => "degrees",
            Unit::Metre => "m",
            _ => "map units",
        };
        let nodata = match (&self.nodata, self.nodata_cells) {
            (Field::Empty, 0) => "none".into(),
            (Field::Empty, masked) => counted(masked, "cell"),
            (value, count) => format!("{}, in {}", text(value), counted(count, "cell")),
        };
        let mut lines: Vec<Message> = [
            format!("{}: {} of {}", self.name, counted(rows, "row"), counted(cols, "cell")),
            format!(
                "Format:    {}, {}, {}",
                self.format.name(),
                self.type_name,
                counted(self.band_count, "band")
            ),
            format!(
                "Cell size: {}",
                self.cell_size.map_or("none".into(), |[width, height]| format!(
                    "{width} x {height} {unit}{}",
                    self.size_remark
                ))
            ),
            format!("CRS:       {}", self.crs.as_ref().map_or("none".into(), ToString::to_string)),
            format!("Nodata:    {nodata}"),
        ]
        .map(Message::from)
        .into();
        if let Some(Scaling { scale, offset }) = self.scaling {
            lines.push(message![
                "Scale:     {scale}, with an offset of {offset}; the values below are scaled"
            ]);
        }
        if self.clipped_cells > 0 {
            lines.push(message![
                "Clipped:   ",
                counted(self.clipped_cells, "cell"),
                ", which are left out of the shares"
            ]);
        }
        match &self.values {
            None => lines.push(message![
                format!("Values:    from {} to {}, too many to list; ", text(&self.min), text(&self.max)),
                "choose the land as a range, such as ",
                option!(land).set_to("0.5..")
            ]),
            Some(values) if values.is_empty() => lines.push("Values:    none".into()),
            Some(values) => {
                let rows =
                    values.iter().map(|(value, count)| [text(value), grouped(count), percent(*count, cells)]);
                lines.extend(words::table(["value", "cells", "share"], rows));
            }
        }
        lines
    }
}

fn text(field: &Field) -> String {
    match field {
        Field::Empty => String::new(),
        Field::Number(number) => number.to_string(),
        Field::Symbol(symbol) => format!("'{symbol}'"),
        Field::Text(text) => text.to_string(),
    }
}
