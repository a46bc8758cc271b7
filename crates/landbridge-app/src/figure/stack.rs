//! An answer's tables and raster as a GIS should stack them, with the raster's colours.

use landbridge_io::error::Result;
use landbridge_io::raster::values::SampleType;
use landbridge_io::view::colour::Colour;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;

use crate::answer::Answer;
use crate::figure::ground::{scale_of, unit_of};
use crate::figure::palette::{ANSWER, IMPORTANCE, LAND, VALUES};
use crate::figure::rows::numbers;
use crate::figure::scale::{Scale, in_words};
use crate::figure::styles::CALLED_OUT;
use crate::figure::{Drawing, PICTURE};
use crate::views::depiction::{Depiction, RegionColours, Shading};
use crate::views::glossary;
use crate::views::vocabulary::for_reader;

pub struct Stacked {
    pub title: String,
    pub content: Content,
    /// A table that the figure leaves out is not shown until the user asks.
    pub is_shown: bool,
}

pub enum Content {
    Table(&'static str),
    /// The raster, with the value, colour and label of each of its classes or stops.
    Raster(Colouring, Vec<(f64, Colour, String)>),
}

#[derive(Clone, Copy)]
pub enum Colouring {
    /// Other values are clear.
    Classes,
    /// Values beyond its ends have the colours of the ends.
    Ramp,
    /// A ramp from 1, which leaves 0 clear.
    Counts,
}

/// The levels of a stack, from the bottom up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Hidden,
    Corridors,
    Raster,
    Ways,
    Land,
    Marks,
}

impl Answer {
    /// From the bottom up. The raster is left out unless `has_raster`, since its colours take a pass over it.
    pub fn stack(&self, has_raster: bool) -> Result<Vec<Stacked>> {
        let depiction = self.findings.depiction(&self.landscape);
        let shading = depiction.layer.as_ref().map(|(_, shading)| *shading);
        let hides_land = has_raster && shading.is_some_and(Shading::hides_land);
        let level_of = |name| match name {
            _ if depiction.marks.as_ref().is_some_and(|marks| marks.table == name) => Level::Marks,
            CALLED_OUT => Level::Marks,
            "regions" if !hides_land => Level::Land,
            "bridges" if shading == Some(Shading::Detour) => Level::Ways,
            "corridors" if !has_raster => Level::Corridors,
            _ => Level::Hidden,
        };
        let table = |&name| (level_of(name), glossary::table(name).0.to_owned(), Content::Table(name));
        let mut layers: Vec<_> = self.profile.tables.iter().map(table).collect();
        if has_raster {
            let (title, raster) = self.raster_colours(&depiction)?;
            layers.push((Level::Raster, title, raster));
        }
        layers.sort_by_key(|layer| layer.0);
        let stacked = |(level, title, content): (_, String, _)| Stacked {
            title: for_reader(&title, self.landscape.unit()),
            content,
            is_shown: level != Level::Hidden,
        };
        Ok(layers.into_iter().map(stacked).collect())
    }

    fn raster_colours(&self, depiction: &Depiction) -> Result<(String, Content)> {
        let layer = self.layer()?;
        let (title, colouring, scale) = match (&depiction.layer, &depiction.regions) {
            (Some((meaning, shading)), _) => (&**meaning, Colouring::Ramp, self.scale_of_layer(*shading)?),
            (None, RegionColours::By(measure)) => {
                let table = self.table(Some("regions"), Detail::Columns)?;
                let values = (0..table.len).map(numbers(&table, measure.column)?);
                (&*measure.meaning, Colouring::Ramp, Scale::new(IMPORTANCE, values)?)
            }
            _ if layer.sample_type == SampleType::BYTE => {
                let land = for_reader("land", self.landscape.unit());
                let classes = vec![(1.0, LAND, land), (2.0, ANSWER, "new cell".into())];
                return Ok(("Land and new cells".into(), Content::Raster(Colouring::Classes, classes)));
            }
            _ => {
                let ends = [1.0, self.greatest_count(&layer)?.max(2) as f64];
                let title =
                    if self.profile.needs_gap { "Cells of the region that would form" } else { "Region ids" };
                (title, Colouring::Counts, Scale::new(VALUES, ends.into_iter())?)
            }
        };
        let (unit, size) = depiction
            .layer
            .as_ref()
            .map_or(("", 1.0), |(_, shading)| unit_of(*shading, self.landscape.unit()));
        let stops = scale.iter().flat_map(|scale| {
            let mut steps = scale.steps();
            // A ramp about 0 turns there.
            if let Some(first_gain @ 1..) = steps.iter().position(|&value| value > 0.0)
                && steps[first_gain - 1] < 0.0
            {
                steps.insert(first_gain, 0.0);
            }
            steps.into_iter().map(|value| (value, scale.colour(value), in_words(value / size)))
        });
        Ok((format!("{title}{unit}"), Content::Raster(colouring, stops.collect())))
    }

    /// The scale that the figure gives to the answer's layer.
    pub(super) fn scale_of_layer(&self, shading: Shading) -> Result<Option<Scale>> {
        let tiles = Drawing::new(self, self.landscape.window(), PICTURE, |_, _| false)?.layer;
        scale_of(shading, tiles.into_iter().map(f64::from))
    }

    /// The greatest value in a layer of ids or of counts, which have 32 or 64 bits.
    fn greatest_count(&self, layer: &Layer<'_>) -> Result<u64> {
        let mut greatest = 0;
        layer.for_each_strip(layer.strip_rows(), &self.landscape.control, |_, bytes, _| {
            greatest = match layer.sample_type.size() {
                8 => bytemuck::cast_slice(bytes).iter().copied().fold(greatest, u64::max),
                _ => {
                    bytemuck::cast_slice::<_, u32>(bytes).iter().map(|&id| id.into()).fold(greatest, u64::max)
                }
            };
            Ok(())
        })?;
        Ok(greatest)
    }
}
