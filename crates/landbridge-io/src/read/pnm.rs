//! Netpbm images: PBM and PGM, and PPM where it is grey. Plain (`P1` to `P3`) or raw (`P4` to `P6`).

use std::io::{BufRead, Read, Seek};
use std::ops::Range;

use landbridge_support::memory::{collect, push, zeroed};

use crate::error::{Result, bail};
use crate::message::quoted;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::stream::{RowDecoder, Stream};
use crate::raster::values::{Block, SampleType, Values};
use crate::read::check_claim;
use crate::read::input::{Input, Reader};
use crate::read::lines::Words;
use crate::read::samples::unpack;

#[derive(Clone, Copy)]
struct Header {
    shape: (usize, usize),
    is_bitmap: bool,
    is_plain: bool,
    channels: usize,
    max_value: usize,
    /// Where the values begin, in bytes and in lines before.
    offset: u64,
    lines: usize,
}

impl Header {
    fn read(input: &Input) -> Result<Self> {
        let (mut reader, mut lines, mut words) = (input.reader(0), 0, Vec::new());
        let mut word = String::new();
        while words.len() < if matches!(words.first().map(String::as_str), Some("P1" | "P4")) { 3 } else { 4 }
        {
            let mut byte = [0];
            reader.read_exact(&mut byte)?;
            if byte == *b"#" {
                reader.skip_until(b'\n')?;
            }
            lines += usize::from(matches!(byte[0], b'#' | b'\n'));
            if !(byte[0].is_ascii_whitespace() || byte == *b"#") && word.len() < 32 {
                word.push(byte[0].into());
            } else if !word.is_empty() {
                words.push(std::mem::take(&mut word).replace("\u{ef}\u{bb}\u{bf}", ""));
            }
        }
        let &[b'P', kind @ b'1'..=b'6'] = words[0].as_bytes() else {
            bail!("this is not a PBM or PGM image")
        };
        let number = |index: usize, limit: usize| match words.get(index).map_or(Ok(1), |word| word.parse()) {
            Ok(number) if (1..=limit).contains(&number) => Ok(number),
            _ => bail!("the header's {} is not a whole number from 1 to {limit}", quoted(&words[index])),
        };
        Ok(Self {
            shape: (number(2, usize::MAX >> 8)?, number(1, usize::MAX >> 8)?),
            is_bitmap: matches!(kind, b'1' | b'4'),
            is_plain: kind <= b'3',
            channels: if matches!(kind, b'3' | b'6') { 3 } else { 1 },
            max_value: number(3, 65535)?,
            offset: reader.stream_position()?,
            lines,
        })
    }

    fn sample_type(self) -> SampleType {
        SampleType::Unsigned(if self.max_value > 255 { 2 } else { 1 })
    }

    fn raw_row_bytes(self) -> usize {
        if self.is_bitmap {
            self.shape.1.div_ceil(8)
        } else {
            self.shape.1 * self.channels * self.sample_type().size()
        }
    }
}

pub(super) fn open(input: Input) -> Result<Raster<'static>> {
    let header = Header::read(&input)?;
    let row_bytes = if header.is_plain { header.shape.1 * header.channels } else { header.raw_row_bytes() };
    let (bytes, held) = (header.shape.0 as u128 * row_bytes as u128, input.len() - header.offset);
    check_claim(header.shape, bytes, held)?;
    // One more byte may be a final newline, or the LF of a CRLF that would shift every value.
    if !header.is_plain
        && u128::from(held) > bytes
        && (u128::from(held) > bytes + 1 || input.read_at(header.offset - 1, 2)?[..] == *b"\r\n")
    {
        bail!("the file holds more than the header's {} x {} values", header.shape.0, header.shape.1);
    }
    let start = move || {
        Ok(PnmDecoder { header, words: Words::new(input.reader(header.offset)), input: input.clone() })
    };
    let stream = Stream::new(header.shape.1, start);
    Ok(Raster::new(Format::Pnm, header.shape, header.sample_type(), stream)?.with_bands(header.channels))
}

struct PnmDecoder {
    header: Header,
    input: Input,
    words: Words<Reader>,
}

impl PnmDecoder {
    fn line(&self) -> usize {
        self.header.lines + self.words.line()
    }

    fn next_plain(&mut self) -> Result<Option<u16>> {
        while self.words.peek()?.is_some_and(|word| word[0] == b'#') {
            self.words.skip_line();
        }
        let Some(word) = self.words.peek()? else { return Ok(None) };
        // A bitmap's digits need no spaces between them.
        let word = if self.header.is_bitmap { &word[..1] } else { word };
        let (len, text) = (word.len(), String::from_utf8_lossy(word));
        let Some(value) = text.parse().ok().filter(|&value| usize::from(value) <= self.header.max_value)
        else {
            let text = quoted(&text);
            bail!(line self.line() => "{text} is not a whole number from 0 to {}", self.header.max_value);
        };
        self.words.take(len);
        Ok(Some(value))
    }

    fn plain_rows(&mut self, rows: Range<usize>) -> Result<Vec<u16>> {
        let Header { shape: (all_rows, cols), channels, .. } = self.header;
        let mut values = Vec::new();
        for _ in 0..rows.len() * cols * channels {
            let Some(value) = self.next_plain()? else {
                bail!(line self.line() => "the file is cut short: it ends before its {all_rows} x {cols} values do");
            };
            push(&mut values, value)?;
        }
        if rows.end == all_rows && self.next_plain()?.is_some() {
            bail!(line self.line() => "there are more values than the header's {all_rows} x {cols}");
        }
        Ok(values)
    }
}

impl RowDecoder for PnmDecoder {
    fn decode(&mut self, rows: Range<usize>, bands: Range<usize>) -> Result<Vec<Block<'static>>> {
        let (header, row_bytes) = (self.header, self.header.raw_row_bytes());
        let is_wide = header.sample_type().size() == 2;
        let values = if header.is_plain {
            let values = self.plain_rows(rows)?;
            if is_wide {
                Values::U16(values.into())
            } else {
                Values::U8(collect(values.into_iter().map(|value| value as u8))?.into())
            }
        } else {
            let bytes = self
                .input
                .read_at(header.offset + (rows.start * row_bytes) as u64, rows.len() * row_bytes)?;
            if header.is_bitmap {
                let mut cells = zeroed(rows.len() * header.shape.1)?;
                for (packed, out) in bytes.chunks(row_bytes).zip(cells.chunks_mut(header.shape.1)) {
                    unpack(packed, 1, out);
                }
                Values::U8(cells.into())
            } else if is_wide {
                Values::U16(collect(bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)))?.into())
            } else {
                Values::U8(bytes.into_owned().into())
            }
        };
        values.into_bands(bands, header.channels)
    }
}
