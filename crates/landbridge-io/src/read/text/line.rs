//! A text that is held whole, and its lines.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use landbridge_support::memory::push;

use crate::error::{Result, bail};
use crate::message::{Message, quoted};
use crate::read::input::Input;
use crate::read::text::fields::numeric_share;

/// A line, without its end.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Lines count from 1.
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

impl Line<'_> {
    /// Whether it has only what a spreadsheet writes for an empty row.
    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';' | '"'))
    }

    /// Whether it begins as a comment does in some language, or is a fence of Markdown.
    pub(crate) fn is_comment(&self) -> bool {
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
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The encoding that some texts from one file seem to be in.
pub(crate) fn guess_encoding<'a>(texts: impl IntoIterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    // The detector is slow, and plain ASCII tells it nothing.
    for text in
        texts.into_iter().flat_map(|text| text.split(|&byte| byte == b'\n')).filter(|text| !text.is_ascii())
    {
        detector.feed(text, false);
        detector.feed(b" ", false);
    }
    detector.guess(None, chardetng::Utf8Detection::Allow)
}

pub(crate) fn read_all(input: &Input) -> Result<String> {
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

/// The lines of a text that is held whole. Each takes memory, so a text that is little but blank lines is refused.
pub(super) fn all_lines(text: &str) -> Result<Vec<Line<'_>>> {
    const MOST_BLANK_LINES: usize = 1_000_000;
    let mut all = Vec::new();
    let mut blank_count = 0;
    for line in lines(text) {
        blank_count += usize::from(line.is_blank());
        push(&mut all, line)?;
        if 2 * blank_count > all.len() + MOST_BLANK_LINES {
            bail!(line line.number => "the blank lines outnumber the others by more than a million");
        }
    }
    Ok(all)
}

/// Lines end in LF, CRLF or CR.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).map_while(move |number| {
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = (!text.is_empty()).then(|| text.split_at(end))?;
        text = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        Some(Line { number, text: line })
    })
}
