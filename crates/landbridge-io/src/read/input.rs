//! The bytes of a file or a stream, for readers that jump about in them; and what they hold, if they are gzip.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use landbridge::Control;
use landbridge_support::job::Job;
use landbridge_support::memory::{reserve, zeroed};
use positioned_io::{ReadAt, Size, SizeCursor};

use crate::error::Result;
use crate::read::DEFLATE_RATIO;

/// Enough of a file to tell its format.
const HEAD_BYTES: u64 = 4096;
const BUFFER_BYTES: u64 = 1 << 16;

/// Bytes in memory, which may be another program's.
pub type SharedBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// A packed file may unpack to so many bytes, or to so many times its own size if that is more.
const UNPACKED_BYTES: u64 = 256 << 20;
const UNPACKED_RATIO: u64 = 200;

/// Bytes that several threads can read at any offset.
#[derive(Clone)]
pub(crate) enum Input {
    File { file: Arc<File>, len: u64 },
    Held(SharedBytes),
}

/// Reads an [`Input`] in order.
pub(crate) type Reader = BufReader<SizeCursor<Input>>;

impl Input {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() {
            Ok(Self::File { file: Arc::new(file), len: metadata.len() })
        } else {
            Self::buffered(file, &Control::new())
        }
    }

    /// Reads a pipe into memory, since it cannot be read twice.
    pub(crate) fn buffered(reader: impl Read, control: &Control) -> Result<Self> {
        Ok(Self::Held(Arc::new(read_to_end(reader, control)?)))
    }

    /// The most bytes that it may unpack to.
    pub(crate) fn unpacking_limit(&self) -> u64 {
        UNPACKED_BYTES.max(self.len().saturating_mul(UNPACKED_RATIO))
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::File { len, .. } => *len,
            Self::Held(bytes) => (**bytes).as_ref().len() as u64,
        }
    }

    /// The first bytes.
    pub(crate) fn head(&self) -> Result<Cow<'_, [u8]>> {
        self.read_at(0, self.len().min(HEAD_BYTES) as usize)
    }

    pub(crate) fn read_at(&self, offset: u64, len: usize) -> Result<Cow<'_, [u8]>> {
        if offset.saturating_add(len as u64) > self.len() {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        Ok(match self {
            Self::Held(bytes) => Cow::Borrowed(&(**bytes).as_ref()[offset as usize..][..len]),
            Self::File { file, .. } => {
                let mut bytes = zeroed(len)?;
                file.read_exact_at(offset, &mut bytes)?;
                Cow::Owned(bytes)
            }
        })
    }

    /// A reader of its own, from `offset` on.
    pub(crate) fn reader(&self, offset: u64) -> Reader {
        BufReader::with_capacity(BUFFER_BYTES as usize, SizeCursor::new_pos(self.clone(), offset))
    }

    /// A reader of `len` bytes from `offset` on, which touches no others.
    pub(crate) fn section(&self, offset: u64, len: u64) -> impl BufRead + Send + use<> {
        let bytes = SizeCursor::new_pos(self.clone(), offset).take(len);
        BufReader::with_capacity(len.min(BUFFER_BYTES) as usize, bytes)
    }
}

/// Reads a stream into memory, in a way that can be cancelled and survives a lack of memory.
pub(crate) fn read_to_end(mut reader: impl Read, control: &Control) -> Result<Vec<u8>> {
    let job = Job::new(control, "opening", 1);
    let mut bytes = Vec::new();
    loop {
        // With room to spare, `read_to_end` has no need to allocate, which it might not survive.
        reserve(&mut bytes, 2 * BUFFER_BYTES as usize)?;
        if reader.by_ref().take(BUFFER_BYTES).read_to_end(&mut bytes)? < BUFFER_BYTES as usize {
            return Ok(bytes);
        }
        job.advance(0)?;
    }
}

/// A stream that fails once it has given too many bytes.
pub(crate) struct Limited<R> {
    pub(crate) stream: R,
    pub(crate) bytes_left: u64,
    pub(crate) cause: &'static str,
}

impl<R> Limited<R> {
    pub(crate) fn unpacking(stream: R, limit: u64) -> Self {
        let cause =
            "it unpacks to over 256 MiB, and over 200 times its size: if that is right, unpack it first";
        Self { stream, bytes_left: limit, cause }
    }
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.stream.read(buffer)?;
        let left = self.bytes_left.checked_sub(len as u64);
        self.bytes_left = left.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidData, self.cause))?;
        Ok(len)
    }
}

impl ReadAt for Input {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File { file, .. } => file.read_at(offset, buffer),
            Self::Held(bytes) => (**bytes).as_ref().read_at(offset, buffer),
        }
    }
}

impl Size for Input {
    fn size(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.len()))
    }
}

/// What an input holds: its own bytes, or what they unpack to if they are gzip.
#[derive(Clone)]
pub(crate) struct Content {
    input: Input,
    pub(crate) is_gzip: bool,
}

impl Content {
    pub(crate) fn new(input: Input) -> Result<Self> {
        Ok(Self { is_gzip: input.head()?.starts_with(&[0x1f, 0x8b]), input })
    }

    pub(crate) fn reader(&self) -> Box<dyn Read + Send> {
        let stored = self.input.reader(0);
        if self.is_gzip { Box::new(MultiGzDecoder::new(stored)) } else { Box::new(stored) }
    }

    /// A reader for what is to be held whole.
    pub(crate) fn limited_reader(&self) -> impl Read {
        Limited::unpacking(self.reader(), self.input.unpacking_limit())
    }

    /// The most bytes that it can have.
    pub(crate) fn greatest_len(&self) -> u64 {
        self.input.len().saturating_mul(if self.is_gzip { DEFLATE_RATIO as u64 } else { 1 })
    }

    /// The first bytes.
    pub(crate) fn head(&self) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.reader().take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok(head)
    }

    /// For readers that jump about, gzip is unpacked into memory.
    pub(crate) fn unpacked(&self, control: &Control) -> Result<Input> {
        if self.is_gzip { Input::buffered(self.limited_reader(), control) } else { Ok(self.input.clone()) }
    }
}
