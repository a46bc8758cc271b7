//! Areas and lengths as users write them: `5ha`, `2km`, or a plain number.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::geo::units::Unit;
use crate::message::{Setting, message, quoted};

/// A number in the map's unit, or in metres if it came with a unit of its own.
#[derive(Debug, Clone, Copy)]
pub struct Amount {
    value: f64,
    pub is_metric: bool,
}

impl Amount {
    fn parse(text: &str, units: &[(&str, f64)], example: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase().replace('²', "2");
        let with_unit = units.iter().find_map(|&(unit, factor)| Some((lower.strip_suffix(unit)?, factor)));
        let (number, factor) = with_unit.unwrap_or((&lower, 1.0));
        // Scaling in decimal keeps 1.1km from becoming 1100.0000000000002 m.
        let scaled = format!("{}e{}", number.trim(), factor.log10().round()).parse();
        match scaled.or_else(|_| number.trim().parse().map(|value: f64| value * factor)) {
            Ok(value) if value >= 0.0 => Ok(Self { value, is_metric: with_unit.is_some() }),
            _ => Err(Error::usage(format_args!(
                "{} is not an amount of 0 or more, such as {example}",
                quoted(text)
            ))),
        }
    }

    pub fn in_unit(self, unit: Unit, setting: Setting) -> Result<f64> {
        if self.is_metric && unit != Unit::Metre {
            return Err(Error::usage(message![
                setting,
                " is in ground units, but the map's cells have no size in metres: give the map a CRS or ",
                Setting::CellSize,
                ", or give a plain number"
            ]));
        }
        Ok(self.value)
    }
}

/// Such as `5ha`, `2km2`, `900m2`, or a plain number in the map's unit squared.
#[derive(Debug, Clone, Copy)]
pub struct Area(pub Amount);

impl FromStr for Area {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Amount::parse(text, &[("ha", 1e4), ("km2", 1e6), ("m2", 1.0)], "5ha, 2km2 or 900m2").map(Self)
    }
}

/// Such as `500m`, `2km`, or a plain number in the route's unit.
#[derive(Debug, Clone, Copy)]
pub struct Length(pub Amount);

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Amount::parse(text, &[("km", 1e3), ("m", 1.0)], "12, 500m or 2km").map(Self)
    }
}
