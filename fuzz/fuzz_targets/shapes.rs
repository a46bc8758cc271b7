//! Any bytes as shapes, which are then reprojected and burnt. The first byte says what the rest is.

#![no_main]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landbridge_io::geo::Georeference;
use landbridge_io::geo::transform::Transform;
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::shapes::Shapes;
use landbridge_io::vector::source::ShapeSource;

/// Looking a code up takes far longer than a run, so it is done once.
static MAPS: LazyLock<[Georeference; 3]> = LazyLock::new(|| {
    let map = |crs: &str, origin, size: f64| Georeference {
        transform: Transform::new(origin, [size, 0.0], [0.0, -size]).ok(),
        crs: crs.parse().ok(),
    };
    [
        map("EPSG:32633", [5e5, 4.65e6], 30.0),
        map("EPSG:4326", [-180.0, 90.0], 6.0),
        map("EPSG:3857", [-2e7, 1e7], 6e5),
    ]
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, content)) = bytes.split_first() else { return };
    let folder = std::env::temp_dir().join(format!("landbridge-fuzz-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let source = match choice % 4 {
        0 => ShapeSource::File(written(folder.join("any"), content)),
        1 => ShapeSource::File(shapefile(&folder, content)),
        2 => ShapeSource::File(geopackage(&folder, content)),
        _ => ShapeSource::GeoJson {
            name: "line".into(),
            text: r#"{"type": "LineString", "coordinates": [[15, 42], [500100, 4649900]]}"#.into(),
            crs: Some(String::from_utf8_lossy(content).into()),
        },
    };
    let place = &MAPS[usize::from(choice) / 4 % 3];
    if let Ok(shapes) = Shapes::open(&source, &Default::default()) {
        if let Ok(field) = shapes.field("name", &drop) {
            assert_eq!(field.values.len(), shapes.feature_count as usize);
        }
        if let Ok(cover) = Cover::of_shapes(&shapes, place, (30, 60), &Default::default(), &drop) {
            assert!(cover.cell_count() <= 30 * 60);
        }
    }
    fs::remove_dir_all(&folder).unwrap();
});

fn written(path: PathBuf, content: &[u8]) -> PathBuf {
    fs::write(&path, content).unwrap();
    path
}

/// The parts follow each other, each after two bytes that give its length.
fn shapefile(folder: &Path, mut content: &[u8]) -> PathBuf {
    for extension in ["shp", "dbf", "shx", "cpg", "prj"] {
        let Some((&len, rest)) = content.split_first_chunk() else { break };
        let part;
        (part, content) = rest.split_at(rest.len().min(u16::from_le_bytes(len).into()));
        written(folder.join("shapes").with_extension(extension), part);
    }
    folder.join("shapes.shp")
}

/// A sound database around one geometry, since damage to a whole file seldom gets past SQLite.
fn geopackage(folder: &Path, geometry: &[u8]) -> PathBuf {
    let path = folder.join("shapes.gpkg");
    let database = rusqlite::Connection::open(&path).unwrap();
    let tables = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
        CREATE TABLE gpkg_spatial_ref_sys (srs_id);
        CREATE TABLE gpkg_geometry_columns AS SELECT 'shapes' table_name, 'geom' column_name, 0 srs_id;";
    database.execute_batch(tables).unwrap();
    database.execute("CREATE TABLE shapes AS SELECT ?1 geom", [geometry]).unwrap();
    path
}
