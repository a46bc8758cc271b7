//! Telling a file's format: by its content, and then by its extension.

use std::path::Path;

use crate::error::{Result, bail};
use crate::raster::format::Format;
use crate::read::text::line::decode;
use crate::read::{esri, foreign};

/// `head` is the first bytes. Another program's format is an error that names it.
pub(super) fn detect(head: &[u8], path: Option<&Path>) -> Result<Format> {
    match head {
        [] => bail!("the file is empty"),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => return Ok(Format::GeoTiff),
        [0x89, b'P', b'N', b'G', ..] => return Ok(Format::Png),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => return Ok(Format::Npy),
        _ => {}
    }
    let text = decode(head);
    let mut words = text.split_whitespace().map(str::to_ascii_lowercase);
    let first = words.next().unwrap_or_default();
    let second = words.next().unwrap_or_default();
    let is_number = second.parse::<f64>().is_ok();
    Ok(match first.as_str() {
        "p1" | "p2" | "p3" | "p4" | "p5" | "p6" if is_number || second.starts_with('#') => Format::Pnm,
        "type" if second == "octile" || words.any(|word| word == "height") => Format::MovingAi,
        key if is_number && esri::is_header_key(key) => Format::EsriAscii,
        tag if tag.starts_with('<') && text.contains("<VRTDataset") => Format::Vrt,
        _ => {
            foreign::refuse(head, &text, path)?;
            match path.and_then(|path| path.extension()?.to_str()?.parse().ok()) {
                // Its own reader says best what is wrong with it.
                Some(binary @ (Format::GeoTiff | Format::Png | Format::Npy))
                    if text.contains(['\0', '\u{fffd}']) =>
                {
                    binary
                }
                _ => Format::Text,
            }
        }
    })
}
