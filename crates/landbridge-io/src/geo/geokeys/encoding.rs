//! From a [`Crs`] to GeoTIFF's keys.

use crate::geo::crs::{Crs, Measure};
use crate::geo::geokeys::{
    GEOGRAPHIC_CRS, GEOGRAPHIC_MODEL, GeoKeys, MODEL_TYPE, PIXEL_IS_AREA, PROJECTED_CITATION, PROJECTED_CRS,
    PROJECTED_MODEL, RASTER_TYPE, USER_DEFINED, WKT_PREFIX, tag,
};

impl GeoKeys {
    /// The keys for a CRS whose transform gives the corners of cells.
    pub(crate) fn of(crs: &Crs) -> Option<Self> {
        if let Some(mut keys) = crs.keys.clone() {
            let mut entries = keys.directory.as_chunks_mut::<4>().0.iter_mut().skip(1);
            if let Some([_, _, _, value]) = entries.find(|entry| entry[0] == RASTER_TYPE) {
                *value = PIXEL_IS_AREA;
            }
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
}
