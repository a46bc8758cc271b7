//! A text that is held whole, and its lines.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Result, bail};
use crate::message::{Message, quoted};
use crate::read::input::Input;
use crate::read::text::fields::numeric_share;

/// A line, without its end.
#[derive(Clone, Copy)]
pub(in crate::read) struct Line<'a> {
    /// Lines count from 1.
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

    /// Whether it begins with its only field in quotes, as R writes an index.
    pub(super) fn quotes_only_first_field(&self) -> bool {
        self.text.trim_start().starts_with('"') && self.text.matches('"').count() == 2
    }

    pub(super) fn is_mostly_numbers(&self) -> bool {
        numeric_share(self.text) >= 0.5
    }

    /// The warning that it is left out.
    pub(super) fn skipped_as_title(&self) -> Message {
        format!("line {} is skipped as a title: {}", self.number, quoted(self.text.trim())).into()
    }

    /// How many characters it has.
    pub(super) fn width(&self) -> usize {
        self.text.chars().count()
    }
}

/// Decodes UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD.
pub(in crate::read) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub(in crate::read) fn read_all(input: &Input) -> Result<String> {
    let check = |text: &str| match text.find('\0') {
        None => Ok(()),
        Some(at) => bail!(line lines(&text[..=at]).count() =>
            "this is neither text (UTF-8, or UTF-16 with a byte order mark) nor GeoTIFF, PNG, PBM, PGM or .npy"),
    };
    // A large file in some other format is refused before it is read.
    check(&decode(&input.head()?))?;
    let mut text = String::new();
    text.try_reserve(input.len() as usize).map_err(io::Error::from)?;
    let mut options = DecodeReaderBytesBuilder::new();
    options.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true);
    options.build(input.reader(0)).read_to_string(&mut text)?;
    // DOS marks the end of a file.
    text.truncate(text.trim_end_matches('\x1a').len());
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
