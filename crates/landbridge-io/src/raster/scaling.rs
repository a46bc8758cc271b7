//! A band's scale and offset, which turn the numbers that it stores into its values.

use roxmltree::Node;

use crate::error::{Result, bail};
use crate::raster::Raster;
use crate::raster::number::Number;
use crate::raster::values::{Block, SampleType, Values};

/// A value is the stored number times `scale`, plus `offset`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scaling {
    pub scale: f64,
    pub offset: f64,
}

/// How a raster whose values are scaled was stored.
#[derive(Debug, Clone, Copy)]
pub struct Stored {
    pub scaling: Scaling,
    pub sample_type: SampleType,
    pub nodata: Option<Number>,
}

impl Scaling {
    /// `None` if it changes nothing. Some programs write a scale of 0 to say that there is none.
    pub fn new(scale: Option<f64>, offset: Option<f64>) -> Option<Self> {
        let (scale, offset) = (scale.unwrap_or(1.0), offset.unwrap_or(0.0));
        (scale != 0.0 && (scale, offset) != (1.0, 0.0)).then_some(Self { scale, offset })
    }

    /// Reads the elements `Scale` and `Offset` of a band in GDAL's XML.
    pub(crate) fn of_band(band: Node<'_, '_>) -> Option<Self> {
        let number = |name: &str| band.children().find(|node| node.has_tag_name(name)).map(number_in);
        Self::new(number("Scale"), number("Offset"))
    }

    /// Reads the items of a GeoTIFF's `GDAL_METADATA`, for each of its bands.
    pub(crate) fn of_items(root: Node<'_, '_>, band_count: usize) -> Vec<Option<Self>> {
        let mut numbers = vec![[None; 2]; band_count];
        for item in root.descendants() {
            let role = ["scale", "offset"].iter().position(|&role| item.attribute("role") == Some(role));
            let band = item.attribute("sample").and_then(|band| numbers.get_mut(band.parse::<usize>().ok()?));
            if let (Some(band), Some(role)) = (band, role) {
                band[role] = Some(number_in(item));
            }
        }
        numbers.into_iter().map(|[scale, offset]| Self::new(scale, offset)).collect()
    }

    /// The scale and the offset as whole numbers over a power of ten, if they are short decimals. One division then
    /// gives the nearest float, so that 3 at a scale of 0.1 is the 0.3 that an option names.
    fn as_fractions(self) -> [f64; 3] {
        // A scale of 0.01 that has been through 32 bits is written 0.009999999776.
        let short = |long: f64| {
            let narrow = long as f32;
            let was_narrow = (f64::from(narrow) - long).abs() <= 1e-14 * long.abs();
            narrow.to_string().parse().ok().filter(|_| was_narrow).unwrap_or(long)
        };
        let (scale, offset) = (short(self.scale), short(self.offset));
        let over = |power: f64| [(scale * power).round(), (offset * power).round(), power];
        let mut fractions = (0..10).map(|digits| over(10f64.powi(digits)));
        fractions.find(|[a, b, power]| a / power == scale && b / power == offset).unwrap_or([
            self.scale,
            self.offset,
            1.0,
        ])
    }

    /// A function from a stored number to its value.
    pub fn apply(self) -> impl Fn(f64) -> f64 + Copy {
        let [scale, offset, power] = self.as_fractions();
        move |number| (number * scale + offset) / power
    }

    /// Turns scaled values back into the numbers that stand for them, and NaN into missing cells.
    pub fn undo(self, block: &mut Block<'_>) -> Result<()> {
        block.add_missing(block.values.are_nodata(None)?);
        if let Values::F64(values) = &mut block.values {
            let unscale = self.unscale();
            values.to_mut().iter_mut().for_each(|value| *value = unscale(*value));
        }
        Ok(())
    }

    fn unscale(self) -> impl Fn(f64) -> f64 {
        let [scale, offset, power] = self.as_fractions();
        move |value| (value * power - offset) / scale
    }
}

fn number_in(node: Node<'_, '_>) -> f64 {
    node.text().and_then(|text| text.trim().parse().ok()).unwrap_or(f64::NAN)
}

impl Stored {
    /// The nearest number to a value that its type, or a wider one of the same kind, could store.
    pub fn number_for(&self, value: Number) -> Number {
        let exact = self.scaling.unscale()(value.to_f64());
        let is_whole = !matches!(self.sample_type, SampleType::Float(_)) && exact.is_finite();
        if is_whole { Number::Int(exact.round() as i128) } else { Number::Float(exact) }
    }
}

impl Raster<'_> {
    /// The scale and offset of a band, counted from 0, which have not been applied yet.
    pub(crate) fn scaling_of(&self, band: usize) -> Option<Scaling> {
        self.band_scalings.get(band).copied().flatten()
    }

    /// Applies the chosen band's scale and offset, if it has any. Its values are then 64-bit floats, and NaN for nodata.
    /// `nodata` is a stored number, and replaces the file's.
    pub fn scaled(mut self, nodata: Option<Number>) -> Result<Self> {
        let Some(scaling) = self.scaling_of(self.bands.start) else { return Ok(self) };
        if !(scaling.scale.is_finite() && scaling.offset.is_finite()) {
            let name = &self.name;
            bail!(
                "{name}: its scale or its offset is not a number: set them with gdal_edit -scale S -offset O"
            );
        }
        let nodata = nodata.or(self.nodata);
        self.stored = Some(Stored { scaling, sample_type: self.sample_type, nodata });
        (self.sample_type, self.nodata) = (SampleType::Float(8), None);
        self.band_scalings.clear();
        self.band_nodata.clear();
        self.palette.clear();
        let apply = scaling.apply();
        Ok(self.edit(move |_, block| {
            let is_nodata = block.values.are_nodata(nodata)?;
            block.values.convert(SampleType::Float(8))?;
            if let Values::F64(values) = &mut block.values {
                for (value, is_nodata) in values.to_mut().iter_mut().zip(is_nodata) {
                    *value = if is_nodata { f64::NAN } else { apply(*value) };
                }
            }
            Ok(())
        }))
    }
}
