//! A text that is held whole, and its lines.

use std::borrow::Cow;

use landbridge::internal::push;

use crate::error::{Result, bail};
use crate::read::input::Input;

/// A line, without its end.
#[derive(Clone, Copy)]
pub(in crate::read) struct Line<'a> {
    /// From 1.
    pub(in crate::read) number: usize,
    pub(in crate::read) text: &'a str,
}

impl Line<'_> {
    /// Whether it has only what a spreadsheet writes for an empty row.
    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"'))
    }

    /// Whether it begins as a comment does in some language, or is a fence of Markdown.
    pub(super) fn is_comment(&self) -> bool {
        let text = self.text.trim_start().trim_start_matches('"');
        ["#", "%", "//", "```"].iter().any(|start| text.starts_with(start)) && !text.starts_with("#N/A")
    }

    /// How many characters it has.
    pub(super) fn width(&self) -> usize {
        self.text.chars().count()
    }
}

/// UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD.
pub(in crate::read) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(in crate::read) fn read_all(input: &Input<'_>) -> Result<String> {
    let check = |text: &str| match text.find('\0') {
        None => Ok(()),
        Some(at) => bail!(line lines(&text[..=at]).count() =>
            "this is neither text (UTF-8, or UTF-16 with a byte order mark) nor GeoTIFF, PNG, PBM, PGM or .npy"),
    };
    // A large file in some other format is refused before it is read.
    check(&decode(&input.head()?))?;
    let text = decode(&input.read_at(0, input.len() as usize)?).trim_end_matches('\x1a').to_owned();
    check(&text).map(|()| text)
}

/// Lines end in LF, CRLF or CR.
pub(in crate::read) fn lines(mut text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).map_while(move |number| {
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(end))?;
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(Line { number, text: line })
    })
}

/// Collects what may be as many as a file's lines, with an error if memory is lacking.
pub(in crate::read) fn gather<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut gathered = Vec::new();
    items.into_iter().try_for_each(|item| push(&mut gathered, item))?;
    Ok(gathered)
}
