//! Any text as a CRS, a list of values, a cost table, an area and a length.

#![no_main]

use landbridge_io::{
    Area, Choice, CostSource, Crs, Landscape, Length, Raster, ReadOptions, Selection, Settings,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = (text.parse::<Crs>(), text.parse::<Area>(), text.parse::<Length>());
    for (map, land) in [("1 0 2.5", "1"), ("#.=", "#")] {
        for (land, costs) in [(text, None), (land, Some(CostSource::Table(text.into())))] {
            let raster = Raster::from_reader(map.as_bytes(), "map", &ReadOptions::default(), &drop).unwrap();
            let selection = Selection { land: Some(Choice::Values(land.into())), ..Selection::default() };
            _ = Landscape::new(raster, Settings { selection, costs, ..Settings::default() }, &drop);
        }
    }
});
