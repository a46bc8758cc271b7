//! CRSs from text and from keys, transforms, and the sizes of cells. `tests/test_crs.py` and
//! `tests/test_reprojection.py` compare with GDAL and pyproj.

use std::cell::RefCell;

use crate::geo::Georeference;
use crate::geo::crs::{Crs, Measure};
use crate::geo::geokeys::{GeoKeys, tag};
use crate::geo::reprojection::Reprojection;
use crate::geo::transform::Transform;
use crate::geo::units::{GroundScale, Unit};
use crate::geo::wkt::WktNode;

fn crs(text: &str) -> Crs {
    text.parse().unwrap()
}

fn of_codes(codes: &[(u16, u16)]) -> Crs {
    let entries = codes.iter().flat_map(|&(key, code)| [key, 0, 1, code]);
    let directory = [1, 1, 0, codes.len() as u16].into_iter().chain(entries).collect();
    GeoKeys { directory, ..GeoKeys::default() }.into_crs().unwrap()
}

/// The size of the cells, and the warnings.
fn scale(crs: Option<Crs>, across: [f64; 2], down: [f64; 2]) -> (GroundScale, String) {
    let place = Georeference { transform: Some(Transform::new([10.0, 50.0], across, down).unwrap()), crs };
    let warnings = RefCell::new(String::new());
    let scale = GroundScale::new(&place, (2, 2), None, &|warning| *warnings.borrow_mut() += &warning.plain());
    (scale.unwrap(), warnings.into_inner())
}

#[test]
fn well_known_text_is_a_tree() {
    let root = WktNode::parse(r#" A["x, [y]", 1.5, B(2), ID["EPSG",7]] and more"#).unwrap();
    assert_eq!((root.name(), root.number(1), root.epsg_code()), ("x, [y]", Some(1.5), Some(7)));
    assert_eq!(root.without_code(), r#"A["x, [y]", 1.5, B(2)]"#);
    assert_eq!(root.replacing(root.child(&["b"]).unwrap(), "C[]"), r#"A["x, [y]", 1.5, C[], ID["EPSG",7]]"#);
    assert!(WktNode::parse("A[B[1]").is_none());
    assert!(WktNode::parse(&("A[".repeat(9999) + &"]".repeat(9999))).is_none());
}

#[test]
fn codes_are_read_in_every_spelling() {
    for text in ["epsg:2263", "urn:ogc:def:crs:EPSG:6.6:2263", "http://www.opengis.net/def/crs/EPSG/0/2263"] {
        assert_eq!(crs(text).to_string(), "EPSG:2263");
    }
    assert_eq!(crs("urn:ogc:def:crs:OGC:1.3:CRS84").to_string(), "EPSG:4326");
    assert_eq!(crs("EPSG:7405").to_string(), "EPSG:27700");
    assert_eq!(crs("EPSG:54009").to_string(), "World_Mollweide");
    assert!(["2263", "EPSG:1", "EPSG:", "IAU:2263"].iter().all(|text| text.parse::<Crs>().is_err()));
}

#[test]
fn a_code_is_kept_only_beside_its_own_numbers() {
    let listed = crs("EPSG:32633").wkt.unwrap();
    assert_eq!(crs(&listed).epsg, Some(32633));
    for (old, new) in
        [(",15]", ",0]"), ("0.9996", "0.9999"), ("6378137", "6378160"), (r#""metre",1"#, r#""foot",0.3048"#)]
    {
        let edited = crs(&listed.replace(old, new));
        assert_eq!((edited.epsg, edited.wkt.unwrap().contains("32633")), (None, false), "{new}");
    }
}

#[test]
fn keys_give_their_own_units_and_meridians() {
    let geographic = |more: (u16, u16)| of_codes(&[(1024, 2), (2048, 32767), (2050, 6326), more]);
    assert_eq!(geographic((2054, 9104)).full_turn(), Some(360.0 * 3600.0));
    assert!(geographic((2051, 8909)).wkt.unwrap().contains(r#"PRIMEM["Ferro",-17.66"#));
    assert!(of_codes(&[(1024, 2), (2050, 6807)]).wkt.unwrap().contains(r#"PRIMEM["Paris",2.337"#));
    assert_eq!(of_codes(&[(1024, 2), (2048, 4326), (2054, 9103)]).full_turn(), Some(360.0 * 60.0));
    assert_eq!(
        of_codes(&[(1024, 1), (3072, 32767), (3076, 9005)]).measure,
        Some(Measure::Metres(0.3047972654))
    );

    let unknown_meridian = geographic((2051, 8999));
    assert_eq!((unknown_meridian.full_turn(), unknown_meridian.wkt), (Some(360.0), None));
    for code in [9110, 9001, 32767] {
        assert_eq!(geographic((2054, code)).measure, None);
    }
    for code in [9099, 9102, 32767] {
        assert_eq!(of_codes(&[(1024, 1), (3072, 32633), (3076, code)]).measure, None);
    }
}

#[test]
fn a_citation_in_another_encoding_does_not_shift_the_next() {
    let text = String::from_utf8_lossy(b"For\xeat|Zone 1|").into();
    let keys = [[1, 1, 0, 3], [1024, 0, 1, 1], [3072, 0, 1, 32767], [3073, tag::ASCII_PARAMS, 7, 6]];
    assert_eq!(
        GeoKeys { directory: keys.concat(), doubles: Vec::new(), text }.into_crs().unwrap().name,
        "Zone 1"
    );
}

#[test]
fn arcinfo_gives_a_unit_where_it_gives_no_more() {
    let state_plane = crs("Projection STATEPLANE\nFipszone 3104\nDatum NAD83\nUnits FEET");
    assert_eq!((state_plane.measure, state_plane.wkt), (Some(Measure::Metres(1200.0 / 3937.0)), None));
    assert_eq!(crs("Projection GEOGRAPHIC\nUnits DS").measure, None);
    assert!(crs("Projection UTM\nZone 33\nDatum WGS84\nUnits METERS\nYshift 10000000").wkt.is_none());
}

#[test]
fn locating_undoes_a_transform() {
    for (across, down) in [([30.0, 0.0], [0.0, -20.0]), ([8.0, 3.0], [4.0, -9.0])] {
        let transform = Transform::new([500.0, -70.0], across, down).unwrap();
        let [col, row] = transform.locate(transform.point(2.25, 7.5));
        assert!((row - 2.25).abs() + (col - 7.5).abs() < 1e-12);
    }
}

#[test]
fn a_point_far_from_a_projection_has_no_place_in_it() {
    let to_degrees = Reprojection::new(&crs("EPSG:32633"), &crs("EPSG:4326")).unwrap();
    let [longitude, latitude] = to_degrees.point([500_000.0, 0.0]).unwrap();
    assert!((longitude - 15.0).abs() + latitude.abs() < 1e-12);
    assert_eq!(to_degrees.point([500_000.0, 9e7]), None);
    assert_eq!(to_degrees.point_back([105.0, 0.0]), None);
}

#[test]
fn two_spellings_of_one_crs_move_no_point() {
    let listed = crs("EPSG:5070");
    let renamed = crs(&WktNode::parse(listed.to_wkt().unwrap()).unwrap().without_code());
    let point = [1_249_680.0, 1_260_000.0];
    assert_eq!(Reprojection::new(&renamed, &listed).unwrap().point(point), Some(point));
}

#[test]
fn cells_are_measured_in_metres_only_where_the_unit_is_known() {
    let (feet, warnings) = scale(Some(crs("EPSG:2222")), [100.0, 0.0], [0.0, -50.0]);
    assert_eq!((feet.unit, feet.cell_size, &*warnings), (Unit::Metre, Some([30.48, 15.24]), ""));

    let (sheared, _) = scale(None, [4.0, 3.0], [0.0, -2.0]);
    assert_eq!(
        (sheared.unit, sheared.cell_size, sheared.cell_area),
        (Unit::Map, Some([5.0, 2.0]), Some(8.0))
    );

    let (grads, _) = scale(Some(crs("EPSG:4807")), [1.0, 0.0], [0.0, -1.0]);
    assert_eq!((grads.unit, grads.is_lon_lat, grads.cell_area), (Unit::Metre, true, None));
    assert!((grads.cell_size.unwrap()[0] - 0.9).abs() < 1e-12);

    assert!(scale(None, [0.01, 0.0], [0.0, -0.01]).1.contains("may be degrees"));
}

#[test]
fn maps_differ_only_where_both_say_so() {
    let place = |x: f64, code: Option<&str>| Georeference {
        transform: Some(Transform::new([x, 0.0], [30.0, 0.0], [0.0, -30.0]).unwrap()),
        crs: code.map(crs),
    };
    let own = place(0.0, Some("EPSG:32633"));
    assert_eq!(own.differs_from(&place(0.1, None), 9, 9), None);
    assert_eq!(own.differs_from(&Georeference::default(), 9, 9), None);
    assert!(own.differs_from(&place(15.0, None), 9, 9).unwrap().contains("corner"));
    assert!(own.differs_from(&place(0.0, Some("EPSG:32634")), 9, 9).unwrap().contains("EPSG:32634"));
}
