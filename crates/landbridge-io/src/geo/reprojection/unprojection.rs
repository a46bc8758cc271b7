//! The places of a projection's points on its own ellipsoid, which is all that measuring them takes.

use landbridge::Cylinder;
use terrio_crs::{SpatialRef, Transformer};

use crate::geo::crs::Crs;
use crate::geo::reprojection::{checked_image, transformers_between};
use crate::geo::wkt::{UNITS, WktNode};

/// The way from a projected CRS to longitude and latitude, with no shift of datum.
pub(in crate::geo) struct Unprojection {
    crs: Crs,
    transformers: Box<[Transformer; 2]>,
    /// The kind of the projection, if it is cylindrical.
    pub(in crate::geo) cylinder: Option<Cylinder>,
    /// The semi-major axis in metres, and the flattening.
    pub(in crate::geo) ellipsoid: (f64, f64),
}

impl Unprojection {
    /// `None` if the library lacks the projection, or may mistake its axes. Every map comes here, so the library is
    /// given bare PROJ strings, for which it need not unpack its table of codes.
    pub(in crate::geo) fn new(crs: &Crs) -> Option<Self> {
        let root = WktNode::parse(crs.to_wkt()?)?;
        let node =
            root.horizontal().filter(|node| !node.counts_westwards() && !crs.method.starts_with("krovak"))?;
        let ellipsoid = node.ellipsoid()?;
        let axis = ellipsoid.number(1)? * ellipsoid.child(&UNITS).map_or(Some(1.0), |unit| unit.number(1))?;
        let flattening = ellipsoid.number(2).filter(|&inverse| inverse != 0.0).map_or(0.0, f64::recip);

        let text = terrio_crs::wkt_proj(node.text)?;
        let terms = || text.split_whitespace().map(|term| (term.split('=').next().unwrap_or(term), term));
        let value_of = |wanted: &str| terms().find(|&(key, _)| key == wanted)?.1.split('=').nth(1);
        let definition = |first: &str, keeps: &dyn Fn(&str) -> bool| {
            let kept = terms().filter(|(key, _)| keeps(key)).map(|(_, term)| term);
            let proj4 = [first].into_iter().chain(kept).collect::<Vec<_>>().join(" ");
            SpatialRef { proj4: Some(proj4), ..SpatialRef::default() }
        };
        let projected = definition("", &|key| !["+towgs84", "+nadgrids", "+init"].contains(&key));
        let degrees = definition("+proj=longlat", &|key| {
            ["+a", "+b", "+f", "+rf", "+R", "+ellps", "+datum", "+pm"].contains(&key)
        });
        let is_on_sphere =
            value_of("+R").is_some() || value_of("+b").is_some_and(|b| Some(b) == value_of("+a"));
        let cylinder = match value_of("+proj")? {
            "merc" if !is_on_sphere => Some(Cylinder::Mercator),
            "merc" | "webmerc" => Some(Cylinder::WebMercator),
            "eqc" => Some(Cylinder::Equidistant),
            "cea" => Some(Cylinder::EqualArea),
            "mill" => Some(Cylinder::Miller),
            "gall" => Some(Cylinder::Gall),
            _ => None,
        };
        let transformers = transformers_between(&projected, &degrees).ok()?;
        Some(Self { crs: crs.clone(), transformers, cylinder, ellipsoid: (axis, flattening) })
    }

    /// In degrees. A point beyond the rim of a world map has none.
    pub(in crate::geo) fn lon_lat(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        let [there, back] = &*self.transformers;
        if self.cylinder.is_some() {
            // A map may run on past the seam, from where the way back leads to the other side.
            return there.transform(point[0], point[1]).ok().map(Into::into);
        }
        checked_image(point, there, back, &self.crs)
    }

    /// In metres from the Earth's centre.
    pub(in crate::geo) fn in_space(&self, point: [f64; 2]) -> Option<[f64; 3]> {
        let [(east, out), (sin, cos)] = self.lon_lat(point)?.map(|angle| angle.to_radians().sin_cos());
        let (axis, flattening) = self.ellipsoid;
        let e2 = flattening * (2.0 - flattening);
        let normal = axis / (1.0 - e2 * sin * sin).sqrt();
        Some([normal * cos * out, normal * cos * east, normal * (1.0 - e2) * sin])
    }
}
