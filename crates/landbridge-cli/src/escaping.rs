//! Tables and JSON on standard output, where a name from a file must not act on the terminal.

use std::io::{self, Write};

use landbridge_io::message::acts_on_terminal;

/// Writes each such character as `\u001b`, which in JSON is that very character. Tabs and line feeds pass.
pub(crate) struct Escaping<W> {
    out: W,
    /// A write may end within a character, whose first bytes wait here.
    unfinished: Vec<u8>,
}

impl<W> Escaping<W> {
    pub(crate) fn new(out: W) -> Self {
        Self { out, unfinished: Vec::new() }
    }
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unfinished.extend(bytes);
        let whole = self.unfinished.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let is_escaped = |c: char| acts_on_terminal(c) && c != '\n' && c != '\t';
        for piece in whole.split_inclusive(is_escaped) {
            match piece.char_indices().next_back() {
                Some((at, last)) if is_escaped(last) => {
                    write!(self.out, "{}\\u{:04x}", &piece[..at], u32::from(last))?
                }
                _ => self.out.write_all(piece.as_bytes())?,
            }
        }
        self.unfinished.drain(..whole.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
