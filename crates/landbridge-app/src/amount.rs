//! Areas and lengths as users write them: `5ha`, `2km`, or a plain number.

use std::str::FromStr;

use landbridge_io::error::{Error, Result};
use landbridge_io::geo::units::{GroundScale, TrueSizes, Unit};
use landbridge_io::message::{Message, Setting, message, quoted};

/// A number in the map's unit, or in metres if it came with a unit of its own.
#[derive(Debug, Clone, Copy)]
pub struct Amount {
    pub value: f64,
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
                option!(cell_size),
                ", or give a plain number"
            ]));
        }
        Ok(self.value)
    }
}

/// Refuses what needs sizes that the map's projection does not keep.
pub fn require_true(scale: &GroundScale, needed: TrueSizes, subject: impl Into<Message>) -> Result<()> {
    if scale.true_sizes >= needed {
        return Ok(());
    }
    let sizes = if needed == TrueSizes::Areas { "areas" } else { "lengths on the ground" };
    Err(Error::usage(message![
        subject,
        " needs {sizes}, which this projection distorts by over 5% across the map. Take a smaller part with ",
        option!(clip),
        ", warp it to longitude and latitude with gdalwarp, or take it as flat with ",
        option!(cell_size)
    ]))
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

/// A cell's width and height in metres, from text such as `30`, `10,40` or `5mm`.
pub fn cell_size(text: &str) -> Result<[f64; 2]> {
    const UNITS: [(&str, f64); 4] = [("mm", 1e-3), ("cm", 1e-2), ("km", 1e3), ("m", 1.0)];
    let side = |text| Amount::parse(text, &UNITS, "").ok().filter(|side| (1e-30..1e30).contains(&side.value));
    let (width, height) = text.split_once(',').unwrap_or((text, text));
    match (side(width), side(height)) {
        // In `5,10mm` the unit may be meant for both.
        (Some(width), Some(height))
            if width.is_metric || !UNITS[..3].iter().any(|(unit, _)| text.to_lowercase().contains(unit)) =>
        {
            Ok([width.value, height.value])
        }
        _ => Err(Error::usage("give metres above 0, such as 30 or 10,40, or each side with mm, cm, m or km")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_scaled_in_decimal() {
        let length = |text: &str| text.parse().ok().map(|Length(amount)| (amount.value, amount.is_metric));
        assert_eq!(
            ["1.1km", " 12 ", "5 M"].map(length),
            [(1100.0, true), (12.0, false), (5.0, true)].map(Some)
        );
        assert_eq!(["5mm", "-1", "nan", "km", "5ha"].map(length), [None; 5]);
        let area = |text: &str| text.parse().ok().map(|Area(amount)| amount.value);
        assert_eq!(["0.81ha", "2km²", "1e2m2", "5m"].map(area), [Some(8100.0), Some(2e6), Some(100.0), None]);
    }

    #[test]
    fn a_cell_size_keeps_its_unit() {
        let sizes = ["30", "10,40m", "5mm", "2cm,1km"].map(|text| cell_size(text).unwrap());
        assert_eq!(sizes, [[30.0; 2], [10.0, 40.0], [0.005; 2], [0.02, 1000.0]]);
        for text in ["0", "5mmm", "5ft", "5,10mm", "1,2,3"] {
            assert!(cell_size(text).is_err(), "{text}");
        }
    }
}
