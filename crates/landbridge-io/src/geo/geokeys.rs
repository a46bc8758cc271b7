//! A CRS as GeoTIFF stores it (OGC 19-008r4), to and from [`Crs`].

use super::wkt::Node;
use super::{epsg, projections};
use crate::geo::crs::{Crs, Measure};

/// The TIFF tags of GeoTIFF.
pub(crate) mod tag {
    pub(crate) const PIXEL_SCALE: u16 = 33550;
    pub(crate) const TIE_POINTS: u16 = 33922;
    pub(crate) const TRANSFORMATION: u16 = 34264;
    pub(crate) const KEY_DIRECTORY: u16 = 34735;
    pub(crate) const DOUBLE_PARAMS: u16 = 34736;
    pub(crate) const ASCII_PARAMS: u16 = 34737;
}

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC_CRS: u16 = 2048;
const DATUM: u16 = 2050;
const ANGULAR_UNIT: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN_LONGITUDE: u16 = 2061;
const TO_WGS84: u16 = 2062;
const PROJECTED_CRS: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;

const PROJECTED_MODEL: u16 = 1;
const GEOGRAPHIC_MODEL: u16 = 2;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;

/// How ArcGIS and GDAL store a CRS that the keys cannot express.
const WKT_PREFIX: &str = "ESRI PE String = ";

/// The content of the three tags.
#[derive(Debug, Clone, Default)]
pub(crate) struct GeoKeys {
    /// A header, then for each key: its id, the tag that holds its value or 0, a count, and an offset or value.
    pub(crate) directory: Vec<u16>,
    pub(crate) doubles: Vec<f64>,
    pub(crate) text: String,
}

impl GeoKeys {
    /// The keys for a CRS whose transform gives the corners of cells.
    pub(crate) fn of(crs: &Crs) -> Option<Self> {
        if let Some(mut keys) = crs.keys.clone() {
            let mut entries = keys.directory.as_chunks_mut::<4>().0.iter_mut().skip(1);
            entries
                .find(|entry| entry[0] == RASTER_TYPE)
                .into_iter()
                .for_each(|entry| entry[3] = PIXEL_IS_AREA);
            return Some(keys);
        }
        let (model, key, text) = match (crs.epsg.and_then(|code| u16::try_from(code).ok()), crs.measure) {
            (Some(code), Some(Measure::Degrees { .. })) => {
                (GEOGRAPHIC_MODEL, [GEOGRAPHIC_CRS, 0, 1, code], String::new())
            }
            (Some(code), _) => (PROJECTED_MODEL, [PROJECTED_CRS, 0, 1, code], String::new()),
            (None, _) => {
                let text = format!(
                    "{WKT_PREFIX}{}|",
                    crs.wkt.as_ref()?.replace(|c: char| !c.is_ascii() || c.is_control() || c == '|', " ")
                );
                (USER_DEFINED, [PROJECTED_CITATION, tag::ASCII_PARAMS, text.len().try_into().ok()?, 0], text)
            }
        };
        let directory =
            [[1, 1, 0, 3], [MODEL_TYPE, 0, 1, model], [RASTER_TYPE, 0, 1, PIXEL_IS_AREA], key].concat();
        Some(Self { directory, doubles: Vec::new(), text })
    }

    pub(crate) fn is_point(&self) -> bool {
        self.short(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    pub(crate) fn into_crs(self) -> Option<Crs> {
        let embedded = [PROJECTED_CITATION, CITATION]
            .into_iter()
            .find_map(|key| Crs::from_wkt(self.text(key)?.split_once(WKT_PREFIX)?.1));
        let is_geographic = match self.short(MODEL_TYPE) {
            Some(model) => model == GEOGRAPHIC_MODEL,
            None => self.short(PROJECTED_CRS).is_none() && self.code(GEOGRAPHIC_CRS).is_some(),
        };
        let crs = match embedded.filter(|_| self.code(PROJECTED_CRS).is_none()) {
            Some(crs) => crs,
            None if is_geographic => self.geographic().unwrap_or_else(|| self.unknown_geographic()),
            None => self.projected()?,
        };
        Some(Crs { keys: Some(self), ..crs })
    }

    fn entry(&self, key: u16, location: u16) -> Option<std::ops::Range<usize>> {
        let &[_, _, count, start] =
            self.directory.as_chunks().0.iter().skip(1).find(|entry| entry[..2] == [key, location])?;
        Some(start.into()..usize::from(start) + usize::from(count))
    }

    pub(super) fn short(&self, key: u16) -> Option<u16> {
        self.entry(key, 0).map(|value| value.start as u16)
    }

    pub(super) fn double(&self, key: u16) -> Option<f64> {
        self.doubles
            .get(self.entry(key, tag::DOUBLE_PARAMS)?.start)
            .copied()
            .filter(|value| value.is_finite())
    }

    fn text(&self, key: u16) -> Option<&str> {
        let range = self.entry(key, tag::ASCII_PARAMS)?;
        Some(self.text.get(range.start..range.end.min(self.text.len()))?.trim_end_matches('|'))
    }

    /// A key that holds an EPSG code.
    fn code(&self, key: u16) -> Option<u16> {
        self.short(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    /// The part of a definition that has the code in `key`.
    fn part<T>(&self, key: u16, keyword: &str, read: impl Fn(&Node<'_>) -> Option<T>) -> Option<T> {
        let code = self.code(key)?;
        let text = epsg::definition_with(code)?;
        read(Node::parse(&text)?.find(&|node| node.is(&[keyword]) && node.epsg_code() == Some(code.into()))?)
    }

    fn name(&self) -> String {
        let citation = self.text(CITATION).or(self.text(PROJECTED_CITATION)).unwrap_or("user-defined");
        citation.split(['|', '\n']).next().unwrap_or_default().replace('"', "'")
    }

    fn geographic(&self) -> Option<Crs> {
        if let Some(crs) = self.code(GEOGRAPHIC_CRS).and_then(|code| Crs::from_epsg(code.into())) {
            return Some(crs);
        }
        let datum =
            self.part(DATUM, "DATUM", |datum| Some(datum.text.to_owned())).or_else(|| self.own_datum())?;
        let radians = match self.code(ANGULAR_UNIT) {
            Some(9101) => 1.0,
            Some(9105) => std::f64::consts::PI / 200.0,
            _ => self.double(ANGULAR_UNIT_SIZE).unwrap_or(1f64.to_radians()),
        };
        let meridian = self.double(PRIME_MERIDIAN_LONGITUDE).unwrap_or(0.0);
        let meridian_name = if meridian == 0.0 { "Greenwich" } else { "unnamed" };
        Crs::from_wkt(&format!(
            r#"GEOGCS["user-defined",{datum},PRIMEM["{meridian_name}",{meridian}],UNIT["degree",{radians}]]"#
        ))
    }

    fn own_datum(&self) -> Option<String> {
        let ellipsoid = match self.double(SEMI_MAJOR_AXIS) {
            Some(major) => {
                let from_axes = self
                    .double(SEMI_MINOR_AXIS)
                    .filter(|&minor| minor != major)
                    .map(|minor| major / (major - minor));
                format!(
                    r#"SPHEROID["unnamed",{major},{}]"#,
                    self.double(INVERSE_FLATTENING).or(from_axes).unwrap_or(0.0)
                )
            }
            None => self.part(ELLIPSOID, "SPHEROID", |ellipsoid| Some(ellipsoid.text.to_owned()))?,
        };
        let shift = self.entry(TO_WGS84, tag::DOUBLE_PARAMS).and_then(|range| self.doubles.get(range));
        let shift =
            shift.filter(|shift| matches!(shift.len(), 3 | 7)).map(|shift| format!(",TOWGS84{shift:?}"));
        Some(format!(r#"DATUM["unknown",{ellipsoid}{}]"#, shift.unwrap_or_default()))
    }

    /// Degrees on an ellipsoid that the file does not name: like GDAL, measure on WGS 84.
    fn unknown_geographic(&self) -> Crs {
        let measure = Crs::from_epsg(4326).and_then(|crs| crs.measure);
        Crs { name: self.name(), measure, epsg: self.code(GEOGRAPHIC_CRS).map(u32::from), ..Crs::default() }
    }

    fn projected(&self) -> Option<Crs> {
        let metres = match self.code(LINEAR_UNIT) {
            Some(9001) => Some(1.0),
            Some(9002) => Some(0.3048),
            Some(9003) => Some(1200.0 / 3937.0),
            Some(9036) => Some(1000.0),
            Some(_) => self.part(LINEAR_UNIT, "UNIT", |unit| unit.number(1)),
            None => self.double(LINEAR_UNIT_SIZE).filter(|&size| size > 0.0),
        };
        let code = self.code(PROJECTED_CRS).map(u32::from);
        if let Some(listed) = code.and_then(Crs::from_epsg) {
            // A unit that the file states overrides that of its code, which then no longer describes it.
            return Some(match (metres, listed.measure) {
                (Some(own), Some(Measure::Metres(other))) if (own / other - 1.0).abs() > 1e-9 => {
                    Crs { measure: Some(Measure::Metres(own)), epsg: None, wkt: None, ..listed }
                }
                _ => listed,
            });
        }
        let projection = projections::describe(self, metres.unwrap_or(1.0));
        if let Some((projection, base)) =
            projection.as_ref().and_then(|text| Some((text, self.geographic()?.wkt?)))
        {
            let (name, metres) = (self.name(), metres.unwrap_or(1.0));
            let unit = if metres == 1.0 { "metre" } else { "unnamed" };
            return Crs::from_wkt(&format!(
                r#"PROJCS["{name}",{base},{projection},UNIT["{unit}",{metres}]]"#
            ));
        }
        let says_anything = metres.is_some() || self.short(PROJECTED_CRS).is_some();
        says_anything.then(|| Crs {
            name: self.name(),
            measure: metres.map(Measure::Metres),
            epsg: code,
            ..Crs::default()
        })
    }
}
