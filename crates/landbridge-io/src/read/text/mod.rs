//! Text grids, as people save or type them. Whatever is guessed is said, and what cannot be told is refused.

mod brackets;
mod fields;
mod headers;
mod labels;
mod numbers;
pub mod pairs;
mod strings;
mod symbols;

use std::borrow::Cow;

pub(super) use symbols::symbol_raster;

use super::input::Input;
use crate::error::{Result, bail};
use crate::message::{Setting, Warn, message};
use crate::raster::Raster;
use crate::raster::format::Format;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub(super) number: usize,
    pub(super) text: &'a str,
}

/// UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(super) fn read_all(input: &Input<'_>) -> Result<String> {
    let check = |text: &str| match text.find('\0') {
        None => Ok(()),
        Some(at) => bail!(line lines(&text[..=at]).count() =>
            "this is neither text (UTF-8, or UTF-16 with a byte order mark) nor GeoTIFF, PNG, PBM, PGM or .npy"),
    };
    // A large file in some other format is refused before it is read.
    check(&decode(&input.read_at(0, input.len().min(4096) as usize)?))?;
    let text = decode(&input.read_at(0, input.len() as usize)?).trim_end_matches('\x1a').to_owned();
    check(&text).map(|()| text)
}

/// Lines end in LF, CRLF or CR.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).map_while(move |number| {
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(end))?;
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(Line { number, text: line })
    })
}

pub(super) fn parse(
    text: &str,
    format: Format,
    header: Option<bool>,
    warn: Warn<'_>,
) -> Result<Raster<'static>> {
    let lines: Vec<_> = lines(text).collect();
    if lines.iter().all(|line| line.text.is_empty()) || format != Format::Symbols && text.trim().is_empty() {
        bail!("the file is empty");
    }
    let is_numbers = format == Format::Numbers || format == Format::Text && holds_numbers(&lines);
    // Quoted numbers are cells, unless they are a flat list of rows of digits.
    let may_be_strings = !is_numbers || text.trim_start().starts_with('[') && text.matches('[').count() == 1;
    if format == Format::Text
        && may_be_strings
        && let Some(rows) = strings::rows(&lines)
        && (!is_numbers || rows.iter().all(|(_, row)| row.bytes().all(|byte| byte.is_ascii_digit())))
    {
        warn(message![
            "it is read as strings in quotes; ",
            Setting::Format.set_to("symbols"),
            " reads the quotes as cells too"
        ]);
        let lines: Vec<_> = rows.iter().map(|(number, text)| Line { number: *number, text }).collect();
        if is_numbers {
            numbers::parse("", &lines, header, warn)
        } else {
            symbols::parse(&lines, header, true, warn)
        }
    } else if is_numbers {
        numbers::parse(text, &lines, header, warn)
    } else {
        symbols::parse(&lines, header, format == Format::Symbols, warn)
    }
}

/// Whether most rows are mostly numbers. A stray letter must be an error, not turn digits into symbols.
fn holds_numbers(lines: &[Line<'_>]) -> bool {
    let filled: Vec<_> = lines.iter().filter(|line| fields::words(line.text).next().is_some()).collect();
    let skipped = usize::from(filled.len() > 1 && headers::Size::of(*filled[0]).is_some());
    // Titles are at the top, so the last rows tell.
    let rows = &filled[skipped.max(filled.len().saturating_sub(20))..];
    let numeric = rows.iter().filter(|line| fields::numeric_share(line.text) >= 0.5).count();
    let ends_in_numbers = rows.last().is_some_and(|line| fields::numeric_share(line.text) == 1.0);
    let is_ragged = rows.iter().any(|line| line.text.chars().count() != rows[0].text.chars().count());
    numeric > 0 && (2 * numeric >= rows.len() || ends_in_numbers && is_ragged)
}

/// Refuses a row that is not as long as the first.
fn check_width(line: usize, cells: usize, first_line: usize, width: usize, is_last: bool) -> Result<()> {
    if cells != width {
        let hint = if is_last && cells < width { ": is the file cut short?" } else { "" };
        bail!(line line => "this row has {cells} cells, but the row on line {first_line} has {width}{hint}");
    }
    Ok(())
}
