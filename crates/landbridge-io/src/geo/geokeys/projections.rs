//! User-defined projections, from GeoTIFF keys to well-known text.

use crate::geo::geokeys::GeoKeys;
use crate::geo::wkt::Projection;

const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;

/// A parameter's name, the keys that writers put it in, and its default.
type Parameter = (&'static str, &'static [u16], f64);

const LONGITUDE_KEYS: &[u16] = &[3080, 3084, 3088];
const LATITUDE_KEYS: &[u16] = &[3081, 3085, 3089];
const MERIDIAN: Parameter = ("central_meridian", LONGITUDE_KEYS, 0.0);
const ORIGIN: Parameter = ("latitude_of_origin", LATITUDE_KEYS, 0.0);
const CENTRE_LONGITUDE: Parameter = ("longitude_of_center", LONGITUDE_KEYS, 0.0);
const CENTRE_LATITUDE: Parameter = ("latitude_of_center", LATITUDE_KEYS, 0.0);
const PARALLEL_1: Parameter = ("standard_parallel_1", &[3078], 0.0);
const PARALLEL_2: Parameter = ("standard_parallel_2", &[3079], 0.0);
const SCALE: Parameter = ("scale_factor", &[3092, 3093], 1.0);
const AZIMUTH: Parameter = ("azimuth", &[3094], 90.0);
const GRID_ANGLE: Parameter = ("rectified_grid_angle", &[3096], 90.0);
const OBLIQUE: &[Parameter] = &[CENTRE_LATITUDE, CENTRE_LONGITUDE, AZIMUTH, GRID_ANGLE, SCALE];
const EASTING: Parameter = ("false_easting", &[3082, 3086, 3090], 0.0);
const NORTHING: Parameter = ("false_northing", &[3083, 3087, 3091], 0.0);

/// The projection that the keys define, for a CRS whose unit is so many `metres`.
pub(super) fn describe(keys: &GeoKeys, metres: f64) -> Option<Projection> {
    if let Some(code @ (16001..=16060 | 16101..=16160)) = keys.short(PROJECTION) {
        return Projection::utm(code % 100, code > 16100, metres);
    }
    let (method, parameters): (_, &[Parameter]) = match keys.short(METHOD)? {
        1 => ("Transverse_Mercator", &[ORIGIN, MERIDIAN, SCALE]),
        3 => ("Hotine_Oblique_Mercator", OBLIQUE),
        7 if keys.double(PARALLEL_1.1[0]).is_some() => ("Mercator_2SP", &[PARALLEL_1, MERIDIAN]),
        7 => ("Mercator_1SP", &[MERIDIAN, SCALE]),
        8 => ("Lambert_Conformal_Conic_2SP", &[ORIGIN, MERIDIAN, PARALLEL_1, PARALLEL_2]),
        9 => ("Lambert_Conformal_Conic_1SP", &[ORIGIN, MERIDIAN, SCALE]),
        10 => ("Lambert_Azimuthal_Equal_Area", &[CENTRE_LATITUDE, CENTRE_LONGITUDE]),
        11 => ("Albers_Conic_Equal_Area", &[CENTRE_LATITUDE, CENTRE_LONGITUDE, PARALLEL_1, PARALLEL_2]),
        12 => ("Azimuthal_Equidistant", &[CENTRE_LATITUDE, CENTRE_LONGITUDE]),
        13 => ("Equidistant_Conic", &[CENTRE_LATITUDE, CENTRE_LONGITUDE, PARALLEL_1, PARALLEL_2]),
        14 => ("Stereographic", &[ORIGIN, MERIDIAN, SCALE]),
        15 => ("Polar_Stereographic", &[ORIGIN, ("central_meridian", &[3095, 3080], 0.0), SCALE]),
        16 => ("Oblique_Stereographic", &[ORIGIN, MERIDIAN, SCALE]),
        17 => ("Equirectangular", &[ORIGIN, MERIDIAN, PARALLEL_1]),
        18 => ("Cassini_Soldner", &[ORIGIN, MERIDIAN]),
        19 => ("Gnomonic", &[ORIGIN, MERIDIAN]),
        20 => ("Miller_Cylindrical", &[CENTRE_LATITUDE, CENTRE_LONGITUDE]),
        21 => ("Orthographic", &[ORIGIN, MERIDIAN]),
        22 => ("Polyconic", &[ORIGIN, MERIDIAN]),
        23 => ("Robinson", &[CENTRE_LONGITUDE]),
        24 => ("Sinusoidal", &[CENTRE_LONGITUDE]),
        25 => ("VanDerGrinten", &[MERIDIAN]),
        26 => ("New_Zealand_Map_Grid", &[ORIGIN, MERIDIAN]),
        27 => ("Transverse_Mercator_South_Orientated", &[ORIGIN, MERIDIAN, SCALE]),
        28 => ("Cylindrical_Equal_Area", &[PARALLEL_1, MERIDIAN]),
        9815 => ("Hotine_Oblique_Mercator_Azimuth_Center", OBLIQUE),
        _ => return None,
    };
    let value = |&(name, places, default): &Parameter| {
        (name, places.iter().find_map(|&key| keys.double(key)).unwrap_or(default))
    };
    Some(Projection {
        method,
        parameters: parameters.iter().chain(&[EASTING, NORTHING]).map(value).collect(),
    })
}
