//! Text that is too large to hold, line by line and word by word.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::{Result, bail};

/// A line is held whole, so its length has a limit.
const MOST_LINE_BYTES: usize = 256 << 20;

/// Lines that end in LF, CRLF or CR, in UTF-8 or, with a byte order mark, UTF-16.
pub(super) struct Lines<R> {
    reader: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    /// The part of the buffer that has been read but not given out.
    unread: Range<usize>,
    line: Range<usize>,
    after_carriage_return: bool,
    /// The number of the current line, from 1.
    pub(super) number: usize,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        let reader = DecodeReaderBytesBuilder::new().strip_bom(true).build(reader);
        Self {
            reader,
            buffer: vec![0; 1 << 15],
            unread: 0..0,
            line: 0..0,
            after_carriage_return: false,
            number: 0,
        }
    }

    /// The next line that is not blank, without the spaces at its ends.
    pub(super) fn next_filled(&mut self) -> Result<Option<&[u8]>> {
        while self.advance()? {
            if !self.current().is_empty() {
                return Ok(Some(self.current()));
            }
        }
        Ok(None)
    }

    fn current(&self) -> &[u8] {
        let line = self.buffer[self.line.clone()].trim_ascii();
        // DOS marks the end of a file.
        line.strip_suffix(b"\x1a").unwrap_or(line)
    }

    fn advance(&mut self) -> Result<bool> {
        let mut searched = 0;
        loop {
            let Range { start, end } = self.unread;
            if start < end && std::mem::take(&mut self.after_carriage_return) && self.buffer[start] == b'\n' {
                self.unread.start += 1;
            } else if let Some(at) = memchr::memchr2(b'\n', b'\r', &self.buffer[start + searched..end]) {
                let at = start + searched + at;
                (self.line, self.unread.start, self.after_carriage_return) =
                    (start..at, at + 1, self.buffer[at] == b'\r');
                break;
            } else if self.refill()? {
                searched = end - start;
            } else if self.unread.is_empty() {
                self.line = 0..0;
                return Ok(false);
            } else {
                self.line = std::mem::replace(&mut self.unread, 0..0);
                break;
            }
        }
        self.number += 1;
        Ok(true)
    }

    fn refill(&mut self) -> Result<bool> {
        let kept = self.unread.len();
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
        }
        if kept >= MOST_LINE_BYTES {
            bail!(line self.number + 1 => "this line is longer than 256 MiB");
        }
        if kept == self.buffer.len() {
            landbridge_support::memory::reserve(&mut self.buffer, kept)?;
            self.buffer.resize(2 * kept, 0);
        }
        let added = loop {
            match self.reader.read(&mut self.buffer[kept..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.unread = 0..kept + added;
        Ok(added > 0)
    }
}

/// The words of a text, wherever its lines break.
pub(super) struct Words<R> {
    lines: Lines<R>,
    /// How much of the current line has been given out.
    used: usize,
}

impl<R: Read> Words<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { lines: Lines::new(reader), used: 0 }
    }

    pub(super) fn line(&self) -> usize {
        self.lines.number
    }

    /// The next word, which stays the next until it is [taken](Self::take).
    pub(super) fn peek(&mut self) -> Result<Option<&[u8]>> {
        while self.rest().is_empty() {
            self.used = 0;
            if self.lines.next_filled()?.is_none() {
                return Ok(None);
            }
        }
        Ok(self.rest().split(u8::is_ascii_whitespace).next())
    }

    /// Moves past `len` bytes of the word that was peeked at.
    pub(super) fn take(&mut self, len: usize) {
        self.used = self.lines.current().len() - self.rest().len() + len;
    }

    /// Takes the next word, unless the line has ended.
    pub(super) fn take_on_this_line(&mut self) -> Option<String> {
        let word = self.rest().split(u8::is_ascii_whitespace).next().filter(|word| !word.is_empty())?;
        let (len, word) = (word.len(), String::from_utf8_lossy(word).into_owned());
        self.take(len);
        Some(word)
    }

    pub(super) fn skip_line(&mut self) {
        self.used = self.lines.current().len();
    }

    fn rest(&self) -> &[u8] {
        self.lines.current()[self.used..].trim_ascii_start()
    }
}
