//! What the reprojection library is told about a CRS.
//!
//! terrio-crs reads nearly every definition as PROJ does. The few kinds that it would misread in silence are
//! rewritten here, or refused. `tests/test_reprojection.py` compares each kind with pyproj.

use std::ops::RangeInclusive;

use terrio_crs::SpatialRef;

use crate::error::{Error, Result, bail};
use crate::geo::crs::{Crs, have_same_numbers};
use crate::geo::epsg;
use crate::geo::wkt::WktNode;

/// The first version of well-known text cannot say that these CRSs count westwards, use a sphere's formulas on an
/// ellipsoid, or need a withdrawn shift. So their text, read as it stands, is another CRS than the one that it names.
const MISSTATED: [&str; 9] = [
    "gusterberggrid",
    "ststephengrid",
    "nad27usnationalatlas",
    "wgs1984easegridnorth",
    "wgs1984easegridsouth",
    "wgs1984easegridglobal",
    "mgibalkans",
    "mgisloven",
    "mgi3degreegauss",
];

/// For these withdrawn codes PROJ uses a shift between datums that is withdrawn too, and that the library lacks.
const WITHDRAWN_SHIFTS: [RangeInclusive<u32>; 8] = [
    2155..=2155,
    2170..=2170,
    2194..=2194,
    3787..=3787,
    28402..=28403,
    31265..=31268,
    31275..=31279,
    32076..=32077,
];

/// The library's form of a CRS, or the reason why it would not be trusted.
pub(super) fn of(crs: &Crs) -> Result<SpatialRef> {
    let Some(root) = crs.to_wkt().and_then(WktNode::parse) else {
        bail!("the file does not say enough about {crs}")
    };
    // Heights play no part, but the datum shift that a bound CRS adds does.
    let is_bound = |node: &WktNode<'_>| {
        node.is(&["BOUNDCRS"]) && node.child(&["SOURCECRS"]).and_then(WktNode::horizontal).is_some()
    };
    let node = root.find(&is_bound).or(root.horizontal()).unwrap_or(&root);
    let method = node.method();
    let is_plate_carree = ["equirectangular", "equidistantcylindrical", "platecarree"]
        .iter()
        .any(|name| method.starts_with(name));
    if is_plate_carree && !is_on_sphere(node) {
        bail!("{crs} is a plate carrée on an ellipsoid, which programs compute in two ways, 20 km apart");
    }
    if let Some(code) = crs.epsg.filter(|code| WITHDRAWN_SHIFTS.iter().any(|codes| codes.contains(code))) {
        return Err(disputed(code));
    }
    if let Some(code) = crs.epsg.filter(|&code| is_listed(code)) {
        return Ok(SpatialRef { epsg: Some(code), wkt: Some(node.text.into()), ..SpatialRef::default() });
    }
    if method == "mercatorauxiliarysphere" || method.contains("pseudomercator") {
        return web_mercator(node, crs);
    }
    if may_count_westwards(node, &method) {
        bail!("the axes of {crs} may point west, which is supported only for the usual EPSG codes");
    }
    let name = node.plain_name().replace("wgs84nsidc", "wgs1984");
    let says_all = !node.is(&["PROJCS"]) || node.child(&["EXTENSION"]).is_some();
    if !says_all && MISSTATED.iter().any(|start| name.starts_with(start)) {
        bail!("the text of {crs} leaves out a part of what defines it, so programs read it in two ways");
    }
    let mends: [fn(&WktNode<'_>) -> Option<String>; 3] =
        [meridian_in_own_unit, behrmann_spelt_out, skew_as_hotine];
    let text = mends.into_iter().fold(node.without_code(), |text, mend| {
        WktNode::parse(&text).and_then(|node| mend(&node)).unwrap_or(text)
    });
    let whole = SpatialRef::from_wkt(&text);
    // The library goes by a code that it takes the text for, or else by that of the geographic CRS within it.
    let base = node.find(&|node| node.is(&["GEOGCS", "BASEGEOGCRS"])).unwrap_or(node).epsg_code();
    if let Some(code) = [whole.epsg, base].into_iter().flatten().find(|&code| has_another_successor(code)) {
        return Err(disputed(code));
    }
    Ok(whole)
}

fn disputed(code: u32) -> Error {
    Error::data(format_args!("EPSG:{code} is withdrawn, and programs differ on where its points lie"))
}

/// Whether a code is withdrawn in favour of a CRS with another datum or other numbers. The library, like GDAL,
/// would use that CRS, and PROJ would not.
fn has_another_successor(code: u32) -> bool {
    let differs = || {
        let texts = [epsg::definition(code)?, epsg::other_definition(code)?];
        let [own, successor] = [WktNode::parse(&texts[0])?, WktNode::parse(&texts[1])?];
        let datum = |crs: &WktNode<'_>| crs.find(&|node| node.is(&["DATUM"])).and_then(WktNode::epsg_code);
        Some(datum(&own) != datum(&successor) || !have_same_numbers(&own, &successor))
    };
    !is_listed(code) && differs() == Some(true)
}

/// Whether the library has this very code. For a withdrawn one it has the replacement, which may differ.
fn is_listed(code: u32) -> bool {
    let listed = SpatialRef::from_epsg(code).ok().and_then(|listed| listed.wkt);
    listed.as_deref().and_then(WktNode::parse).is_some_and(|node| node.epsg_code() == Some(code))
}

fn is_on_sphere(node: &WktNode<'_>) -> bool {
    node.ellipsoid().is_some_and(|ellipsoid| ellipsoid.number(2) == Some(0.0))
}

/// The library heeds a westward axis only where the method's name announces it. And a Krovak projection that
/// says nothing of its axes is read one way round by some programs, and the other way by the rest.
fn may_count_westwards(node: &WktNode<'_>, method: &str) -> bool {
    let has_axes = node.find(&|node| node.is(&["AXIS"]) || node.plain_name() == "xscale").is_some();
    (node.counts_westwards() && !method.ends_with("southorientated")) || (method == "krovak" && !has_axes)
}

/// Without its code, the library would shift this projection's datum as if the Earth were a sphere.
fn web_mercator(node: &WktNode<'_>, crs: &Crs) -> Result<SpatialRef> {
    let is_on_wgs84 = node.ellipsoid().is_some_and(|ellipsoid| {
        ellipsoid.number(1) == Some(6378137.0) && ellipsoid.plain_name().starts_with("wgs")
    });
    let is_changed = |node: &WktNode<'_>| {
        let usual = if node.plain_name().starts_with("scale") { 1.0 } else { 0.0 };
        node.is(&["PARAMETER", "PRIMEM"]) && node.number(1) != Some(usual)
    };
    if !is_on_wgs84 || node.find(&is_changed).is_some() || crs.metres_per_unit() != 1.0 {
        bail!("{crs} is a pseudo-Mercator other than EPSG:3857");
    }
    Ok(SpatialRef { epsg: Some(3857), ..SpatialRef::default() })
}

/// GDAL and ArcGIS write a prime meridian in degrees, but the library reads it in the CRS's own unit.
fn meridian_in_own_unit(node: &WktNode<'_>) -> Option<String> {
    let base = node.find(&|node| node.is(&["GEOGCS"]))?;
    let meridian = base.child(&["PRIMEM"])?;
    let degrees_per_unit = base.child(&["UNIT"])?.number(1)?.to_degrees();
    let degrees = meridian.number(1).filter(|&degrees| degrees != 0.0)?;
    let longitude = degrees / degrees_per_unit;
    Some(node.replacing(meridian, &format!(r#"PRIMEM["{}",{longitude}]"#, meridian.name())))
}

/// ArcGIS's name for the cylindrical equal-area projection that is true at 30 degrees.
fn behrmann_spelt_out(node: &WktNode<'_>) -> Option<String> {
    let method = node.child(&["PROJECTION"]).filter(|method| method.plain_name() == "behrmann")?;
    Some(
        node.replacing(method, r#"PROJECTION["Cylindrical_Equal_Area"],PARAMETER["standard_parallel_1",30]"#),
    )
}

/// ArcGIS's names for the oblique Mercator of Malaysia's grids, and for its angle.
fn skew_as_hotine(node: &WktNode<'_>) -> Option<String> {
    let method = node.child(&["PROJECTION"])?;
    let name = match method.plain_name().strip_prefix("rectifiedskeworthomorphic")? {
        "naturalorigin" => "Hotine_Oblique_Mercator",
        "center" => "Hotine_Oblique_Mercator_Azimuth_Center",
        _ => return None,
    };
    let text = node.replacing(method, &format!(r#"PROJECTION["{name}"]"#));
    let node = WktNode::parse(&text)?;
    let angle = node.find(&|node| node.plain_name() == "xyplanerotation")?;
    Some(node.replacing(angle, &format!(r#"PARAMETER["rectified_grid_angle",{}]"#, angle.number(1)?)))
}
