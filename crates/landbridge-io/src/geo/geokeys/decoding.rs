//! From GeoTIFF's keys to a [`Crs`].
//!
//! A file gives an EPSG code, or else the parts of a CRS, each by a code of its own or by its numbers. The parts
//! are put together as well-known text. A part whose code is not known is never replaced by the usual one: the
//! CRS then has no text, and if that part is its unit, no measure.

use std::f64::consts::PI;

use crate::geo::crs::{Crs, Measure};
use crate::geo::epsg;
use crate::geo::geokeys::{
    GEOGRAPHIC_CRS, GEOGRAPHIC_MODEL, GeoKeys, MODEL_TYPE, PROJECTED_CITATION, PROJECTED_CRS, USER_DEFINED,
    WKT_PREFIX, projections,
};
use crate::geo::wkt::{WktNode, projected};

const CITATION: u16 = 1026;
const DATUM: u16 = 2050;
const PRIME_MERIDIAN: u16 = 2051;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN_LONGITUDE: u16 = 2061;
const TO_WGS84: u16 = 2062;

/// The keys of a unit's code and of its size, and the sizes of those codes that EPSG's table of CRSs may lack.
struct UnitKeys {
    code: u16,
    size: u16,
    sizes: &'static [(u16, f64)],
}

const DEGREE: f64 = PI / 180.0;
const GRAD: f64 = PI / 200.0;

/// The sizes are in radians. A file that names one of the codes for degrees, minutes and seconds holds plain degrees.
const ANGULAR_UNIT: UnitKeys = UnitKeys {
    code: 2054,
    size: 2055,
    sizes: &[
        (9101, 1.0),
        (9102, DEGREE),
        (9103, DEGREE / 60.0),
        (9104, DEGREE / 3600.0),
        (9105, GRAD),
        (9106, GRAD),
        (9107, DEGREE),
        (9108, DEGREE),
        (9109, 1e-6),
        (9122, DEGREE),
    ],
};

const METRES: &[(u16, f64)] = &[
    (1025, 0.001),
    (1033, 0.01),
    (9001, 1.0),
    (9002, 0.3048),
    (9003, 1200.0 / 3937.0),
    (9030, 1852.0),
    (9035, 5280.0 * 1200.0 / 3937.0),
    (9036, 1000.0),
    (9093, 1609.344),
    (9096, 0.9144),
];
const ELLIPSOID_UNIT: UnitKeys = UnitKeys { code: 2052, size: 2053, sizes: METRES };
const LINEAR_UNIT: UnitKeys = UnitKeys { code: 3076, size: 3077, sizes: METRES };

/// ERDAS gives these names to units in a citation. As in GDAL, a plain foot is the US survey's.
const CITED_UNITS: [(&[&str], f64); 10] = [
    (&["meters", "meter", "metre", "m"], 1.0),
    (&["centimeters", "centimeter", "cm"], 0.01),
    (&["millimeters", "millimeter", "mm"], 0.001),
    (&["kilometers", "kilometer", "km"], 1000.0),
    (&["us_survey_feet", "us_survey_foot", "feet", "foot", "ft"], 1200.0 / 3937.0),
    (&["international_feet", "international_foot"], 0.3048),
    (&["yards", "yard", "yd"], 0.9144),
    (&["modified_american_feet", "modified_american_foot"], 0.304812253),
    (&["clarke_feet", "clarke_foot"], 0.3047972654),
    (&["indian_feet", "indian_foot"], 0.3047995142),
];

/// What the keys say of a unit.
#[derive(Clone, Copy)]
enum Stated {
    Nothing,
    Size(f64),
    Unknown,
}

impl Stated {
    /// Its size, or `usual` if the keys are silent.
    fn or(self, usual: f64) -> Option<f64> {
        match self {
            Self::Nothing => Some(usual),
            Self::Size(size) => Some(size),
            Self::Unknown => None,
        }
    }
}

impl GeoKeys {
    pub(crate) fn into_crs(mut self) -> Option<Crs> {
        // Keys point into the text by bytes, and a byte that was not UTF-8 has been decoded into three.
        self.text = self.text.replace(char::REPLACEMENT_CHARACTER, "?");
        let embedded = self.text.split_once(WKT_PREFIX).and_then(|(_, wkt)| Crs::from_wkt(wkt));
        let is_geographic = match self.short(MODEL_TYPE) {
            Some(model) => model == GEOGRAPHIC_MODEL,
            None => self.short(PROJECTED_CRS).is_none() && self.code(GEOGRAPHIC_CRS).is_some(),
        };
        let crs = match embedded {
            Some(crs) if self.code(PROJECTED_CRS).is_none_or(|code| code > USER_DEFINED) => crs,
            _ if is_geographic => self.geographic(),
            _ => self.projected()?,
        };
        Some(Crs { keys: Some(self), ..crs })
    }

    fn name(&self) -> String {
        let citation = self.text(CITATION).or(self.text(PROJECTED_CITATION)).unwrap_or("user-defined");
        citation.split(['|', '\n']).next().unwrap_or_default().replace('"', "'")
    }

    fn unit(&self, keys: &UnitKeys) -> Stated {
        let size = match (self.short(keys.code), self.double(keys.size)) {
            (None, None) => return Stated::Nothing,
            (None | Some(USER_DEFINED), size) => size.filter(|&size| size > 0.0),
            (Some(code), _) => {
                let usual = keys.sizes.iter().find(|(other, _)| *other == code).map(|&(_, size)| size);
                // The table's codes for angles are all in that list, so a code from 9100 on is of the wrong kind.
                let is_length = keys.code != ANGULAR_UNIT.code && code < 9100;
                usual.or_else(|| listed_part(code, "UNIT", |unit| unit.number(1)).filter(|_| is_length))
            }
        };
        size.map_or(Stated::Unknown, Stated::Size)
    }

    /// ERDAS IMAGINE states the unit of lengths in the words of a citation.
    fn cited_unit(&self) -> Option<f64> {
        let citations = [PROJECTED_CITATION, CITATION].into_iter().filter_map(|key| self.text(key));
        let lines =
            citations.filter(|text| text.starts_with("IMAGINE")).flat_map(|text| text.split(['\n', '|']));
        let names = lines.filter_map(|line| Some(line.split_once("Units = ")?.1.trim().to_ascii_lowercase()));
        let size = |name: String| Some(CITED_UNITS.iter().find(|(names, _)| names.contains(&&*name))?.1);
        names.filter_map(size).next()
    }

    fn geographic(&self) -> Crs {
        let listed = self.code(GEOGRAPHIC_CRS).and_then(|code| Crs::from_epsg(code.into()));
        let listed = listed.filter(|crs| crs.full_turn().is_some());
        let usual = listed.as_ref().and_then(Crs::full_turn).map_or(DEGREE, |turn| 2.0 * PI / turn);
        let Some(radians) = self.unit(&ANGULAR_UNIT).or(usual) else {
            return Crs { name: self.name(), ..Crs::default() };
        };
        match listed {
            Some(listed) if is_near(radians, usual) => listed,
            // A unit that the file states overrides that of its code, which then no longer describes it.
            Some(listed) => in_other_unit(&listed, radians).unwrap_or_default(),
            None => self.own_geographic(radians),
        }
    }

    fn own_geographic(&self, radians: f64) -> Crs {
        let described = |datum: &str, meridian: &str| {
            Crs::from_wkt(&format!(r#"GEOGCS["user-defined",{datum},{meridian},{}]"#, angular_unit(radians)))
        };
        let datum = self.datum();
        if let Some(crs) = datum.as_ref().and_then(|datum| described(datum, &self.prime_meridian(radians)?)) {
            return crs;
        }
        // Sizes need no meridian. On an ellipsoid that the file does not name they are, as in GDAL, on WGS 84.
        let wgs84 = r#"DATUM["unknown",SPHEROID["WGS 84",6378137,298.257223563]]"#;
        let usual = self.double(SEMI_MAJOR_AXIS).is_none().then_some(wgs84);
        let measure = datum.as_deref().or(usual).and_then(|datum| described(datum, GREENWICH)?.measure);
        Crs { name: self.name(), measure, epsg: self.code(GEOGRAPHIC_CRS).map(u32::from), ..Crs::default() }
    }

    fn datum(&self) -> Option<String> {
        if let Some(datum) = self.code(DATUM).and_then(|code| listed_part(code, "DATUM", text_of)) {
            return Some(datum);
        }
        let ellipsoid = match self.double(SEMI_MAJOR_AXIS) {
            Some(major) => {
                let minor = self.double(SEMI_MINOR_AXIS).filter(|&minor| minor != major);
                let inverse_flattening =
                    self.double(INVERSE_FLATTENING).or(minor.map(|minor| major / (major - minor)));
                let metres = major * self.unit(&ELLIPSOID_UNIT).or(1.0)?;
                format!(r#"SPHEROID["unnamed",{metres},{}]"#, inverse_flattening.unwrap_or(0.0))
            }
            None => listed_part(self.code(ELLIPSOID)?, "SPHEROID", text_of)?,
        };
        let shift = self.doubles(TO_WGS84).filter(|shift| matches!(shift.len(), 3 | 7));
        let shift = shift.map(|shift| format!(",TOWGS84{shift:?}")).unwrap_or_default();
        Some(format!(r#"DATUM["unknown",{ellipsoid}{shift}]"#))
    }

    /// The keys give its longitude in their angular unit, and well-known text in degrees.
    fn prime_meridian(&self, radians: f64) -> Option<String> {
        match (self.code(PRIME_MERIDIAN), self.double(PRIME_MERIDIAN_LONGITUDE)) {
            (Some(8901), _) | (None, Some(0.0)) => Some(GREENWICH.into()),
            (Some(code), _) => listed_part(code, "PRIMEM", text_of),
            (None, Some(longitude)) => {
                Some(format!(r#"PRIMEM["unnamed",{}]"#, longitude * (radians / DEGREE)))
            }
            // A datum has a meridian of its own.
            (None, None) => match self.code(DATUM).and_then(epsg::definition_with) {
                Some(text) => text_of(WktNode::parse(&text)?.find(&|node| node.is(&["PRIMEM"]))?),
                None => self.short(PRIME_MERIDIAN).is_none().then(|| GREENWICH.into()),
            },
        }
    }

    fn projected(&self) -> Option<Crs> {
        // As in GDAL, a citation overrides the key, unless it is only the less exact of the two.
        let unit = match (self.unit(&LINEAR_UNIT), self.cited_unit()) {
            (Stated::Size(size), Some(cited)) if (size / cited - 1.0).abs() < 1e-5 => Stated::Size(size),
            (stated, cited) => cited.map_or(stated, Stated::Size),
        };
        let code = self.code(PROJECTED_CRS).map(u32::from);
        let listed = code.and_then(Crs::from_epsg);
        let usual = listed.as_ref().map_or(1.0, Crs::metres_per_unit);
        let Some(metres) = unit.or(usual) else {
            return Some(Crs { name: self.name(), ..Crs::default() });
        };
        if let Some(listed) = listed {
            let is_as_listed = is_near(metres, usual) || listed.full_turn().is_some();
            return if is_as_listed { Some(listed) } else { in_other_unit(&listed, metres) };
        }
        if let Some(projection) = projections::describe(self, metres)
            && let Some(base) = self.geographic().wkt
        {
            return Crs::from_wkt(&projected(&self.name(), &base, &projection, metres));
        }
        let measure = matches!(unit, Stated::Size(_)).then_some(Measure::Metres(metres));
        let says_anything = measure.is_some() || self.short(PROJECTED_CRS).is_some();
        let epsg = code.filter(|&code| code < USER_DEFINED.into());
        says_anything.then(|| Crs { name: self.name(), measure, epsg, ..Crs::default() })
    }
}

const GREENWICH: &str = r#"PRIMEM["Greenwich",0]"#;

fn is_near(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 1e-9
}

fn text_of(node: &WktNode<'_>) -> Option<String> {
    Some(node.text.into())
}

fn angular_unit(radians: f64) -> String {
    format!(r#"UNIT["{}",{radians}]"#, if is_near(radians, DEGREE) { "degree" } else { "unnamed" })
}

/// Reads the part with a code from some CRS of EPSG's table that is built on it.
fn listed_part<T>(code: u16, keyword: &str, read: impl Fn(&WktNode<'_>) -> Option<T>) -> Option<T> {
    let text = epsg::definition_with(code)?;
    read(WktNode::parse(&text)?.find(&|node| node.is(&[keyword]) && node.epsg_code() == Some(code.into()))?)
}

/// A listed CRS with another unit, of so many metres or radians. Its false origin is in that unit too.
fn in_other_unit(listed: &Crs, size: f64) -> Option<Crs> {
    let root = WktNode::parse(listed.to_wkt()?)?;
    let Some(old_size) = root.child(&["UNIT"]).and_then(|unit| unit.number(1)) else {
        return Some(Crs { measure: Some(Measure::Metres(size)), epsg: None, wkt: None, ..listed.clone() });
    };
    let kept = root.children.iter().filter(|child| !child.is(&["AUTHORITY", "EXTENSION"]));
    let children: Vec<_> = kept
        .map(|child| match child.number(1) {
            Some(_) if child.is(&["UNIT"]) => format!(r#"UNIT["unnamed",{size}]"#),
            Some(value) if child.plain_name().starts_with("false") => {
                format!(r#"PARAMETER["{}",{}]"#, child.name(), value * old_size / size)
            }
            _ => child.text.into(),
        })
        .collect();
    Crs::from_wkt(&format!(r#"{}["{}",{}]"#, root.keyword, root.name(), children.join(",")))
}
