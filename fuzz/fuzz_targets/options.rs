//! Any text as a CRS, a list of values, a cost table, an area and a length.

#![no_main]

mod request;

use landbridge_app::amount::{Area, Length};
use landbridge_io::geo::crs::Crs;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = (text.parse::<Crs>(), text.parse::<Area>(), text.parse::<Length>());
    // Other text would be taken for the name of a file.
    let table = if text.contains('=') { text } else { "1=1" };
    for (dtype, land) in [("|u1", "35"), ("|S1", "#")] {
        for options in [&[("land", text)][..], &[("land", land), ("cost", table)]] {
            _ = request::open(dtype, options).and_then(|map| map.label(request::KEEP, &drop));
        }
    }
});
