//! Any text as a CRS, a list of values, a cost table, an area and a length.

#![no_main]

use landbridge_app::amount::{Area, Length};
use landbridge_app::landscape::Landscape;
use landbridge_app::landscape::costs::source::CostSource;
use landbridge_app::landscape::settings::{Choice, Selection, Settings};
use landbridge_io::geo::crs::Crs;
use landbridge_io::raster::Raster;
use landbridge_io::read::ReadOptions;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = (text.parse::<Crs>(), text.parse::<Area>(), text.parse::<Length>());
    for (map, land) in [("1 0 2.5", "1"), ("#.=", "#")] {
        for (land, costs) in [(text, None), (land, Some(CostSource::Table(text.into())))] {
            let mut raster =
                Raster::from_reader(map.as_bytes(), "map", &ReadOptions::default(), &drop).unwrap();
            let selection = Selection { land: Some(Choice::Values(land.into())), ..Selection::default() };
            _ = Landscape::new(&mut raster, Settings { selection, costs, ..Settings::default() }, &drop);
        }
    }
});
