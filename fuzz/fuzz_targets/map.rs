//! Any bytes as a map, in whichever format they seem to be; as a cost table; and as a judge's input.

#![no_main]

mod request;

use landbridge_io::raster::Raster;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::read::ReadOptions;
use landbridge_io::read::judge::{JudgeHeader, read_judge_map};
use landbridge_io::read::text::cost_table::parse_cost_table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if may_leave_folder(&String::from_utf8_lossy(bytes)) {
        return;
    }
    let header = [None, None, Some(true), Some(false)][bytes.len() % 4];
    let options = ReadOptions { header, ..ReadOptions::default() };
    // A sparse or well-compressed file may honestly hold more than the fuzzer has time for.
    if let Ok(raster) = Raster::from_reader(bytes, "map", &options, &drop)
        && raster.shape().0 * raster.shape().1 < 1 << 20
    {
        let mut map = request::open("|u1", &[("land", "1")]).unwrap();
        map.raster = raster;
        _ = map.label(request::KEEP, &drop).and_then(|map| map.measures());
    }
    if let Ok(text) = str::from_utf8(bytes) {
        let alphabet =
            if bytes.len().is_multiple_of(2) { Alphabet::Numbers } else { Alphabet::Symbols(vec!['#', '.']) };
        _ = parse_cost_table(text, &alphabet, &drop);
    }
    if bytes.len() < 200 {
        _ = read_judge_map(bytes, JudgeHeader::RowsAndColumns, 1);
    }
});

/// Whether it is a VRT that could name a file outside the working folder.
fn may_leave_folder(text: &str) -> bool {
    text.contains("<VRTDataset") && text.replace("</", "").replace("/>", "").contains(['/', '\\', '&'])
}
