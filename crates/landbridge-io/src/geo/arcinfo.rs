//! The keyword lines that ArcInfo wrote to `.prj` files, and that ArcGIS still writes beside an ASCII grid.
//!
//! ```text
//! Projection    ALBERS
//! Datum         NAD83
//! Units         METERS
//! Parameters
//!  29 30  0.0 /* 1st standard parallel
//! ```
//!
//! The usual projections on the usual datums become well-known text. Of any other, the unit is kept.

use crate::geo::crs::{Crs, Measure};
use crate::geo::wkt::{Projection, projected};

const DATUMS: [(&str, u32); 5] =
    [("WGS84", 4326), ("NAD83", 4269), ("NAD27", 4267), ("GDA94", 4283), ("D_ETRS_1989", 4258)];

/// The text of the file, in upper case.
struct Keywords(String);

pub(super) fn parse(text: &str) -> Option<Crs> {
    let keywords = Keywords(text.to_ascii_uppercase());
    let name = keywords.value("PROJECTION")?;
    let datum = DATUMS.iter().find(|(datum, _)| keywords.value("DATUM") == Some(datum));
    let base = datum.and_then(|&(_, code)| Crs::from_epsg(code));
    let metres = match (name, keywords.value("UNITS")) {
        ("GEOGRAPHIC", Some("DD") | None) => {
            return base.or_else(|| Some(Crs::in_unnamed_degrees(name.into())));
        }
        (_, Some("METERS")) => Some(1.0),
        (_, Some("FEET")) => Some(1200.0 / 3937.0),
        _ => None,
    };
    let described = || {
        let projection = keywords.projection(name, metres?)?;
        Crs::from_wkt(&projected(name, &base?.wkt?, &projection, metres?))
    };
    Some(described().unwrap_or_else(|| Crs {
        name: name.into(),
        measure: metres.map(Measure::Metres),
        method: name.to_ascii_lowercase().replace('_', ""),
        ..Crs::default()
    }))
}

impl Keywords {
    fn value(&self, key: &str) -> Option<&str> {
        self.0.lines().find_map(|line| Some(line.trim().strip_prefix(key)?.trim()))
    }

    /// Each parameter has a line, and angles are written as degrees, minutes and seconds.
    fn parameters(&self) -> Option<Vec<f64>> {
        let lines = self.0.split_once("PARAMETERS")?.1.lines();
        let lines = lines.map(|line| line.split("/*").next().unwrap_or_default().trim());
        let number = |line: &str| {
            let parts = line.split_whitespace().zip([1.0, 60.0, 3600.0]);
            let size: f64 = parts
                .map(|(part, per_degree)| Some(part.parse::<f64>().ok()?.abs() / per_degree))
                .sum::<Option<_>>()?;
            Some(if line.starts_with('-') { -size } else { size })
        };
        lines.filter(|line| !line.is_empty()).map(number).collect()
    }

    /// The CRS's unit is so many `metres`.
    fn projection(&self, name: &str, metres: f64) -> Option<Projection> {
        let shift = |key| self.value(key).map_or(Some(0.0), |shift| shift.parse::<f64>().ok());
        if [shift("XSHIFT"), shift("YSHIFT")] != [Some(0.0); 2] {
            return None;
        }
        let conic =
            &["standard_parallel_1", "standard_parallel_2", "central_meridian", "latitude_of_origin"][..];
        let (method, names) = match name {
            "UTM" => {
                let zone: i8 = self.value("ZONE")?.parse().ok()?;
                return Projection::utm(zone.unsigned_abs().into(), zone < 0, metres);
            }
            "ALBERS" => ("Albers_Conic_Equal_Area", conic),
            "LAMBERT" => ("Lambert_Conformal_Conic_2SP", conic),
            "TRANSVERSE" => {
                ("Transverse_Mercator", &["scale_factor", "central_meridian", "latitude_of_origin"][..])
            }
            _ => return None,
        };
        let values = self.parameters()?;
        // The last two are in metres, whatever the unit.
        let (values, &[easting, northing]) = values.split_at_checked(names.len())? else { return None };
        let mut parameters: Vec<_> = names.iter().copied().zip(values.iter().copied()).collect();
        parameters.extend([("false_easting", easting / metres), ("false_northing", northing / metres)]);
        Some(Projection { method, parameters })
    }
}
