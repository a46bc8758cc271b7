use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use landbridge::internal::zeroed;

use crate::error::Result;

/// Bytes that several threads can read at any offset.
#[derive(Clone)]
pub(super) enum Input<'a> {
    File { file: Arc<Mutex<File>>, len: u64 },
    Owned(Arc<Vec<u8>>),
    Borrowed(&'a [u8]),
}

impl Input<'_> {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() {
            Ok(Self::File { file: Arc::new(Mutex::new(file)), len: metadata.len() })
        } else {
            Self::buffered(file)
        }
    }

    /// For pipes, which cannot be read twice.
    pub(super) fn buffered(mut reader: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes)?;
        Ok(Self::Owned(Arc::new(bytes)))
    }

    pub(super) fn len(&self) -> u64 {
        match self {
            Self::File { len, .. } => *len,
            Self::Owned(bytes) => bytes.len() as u64,
            Self::Borrowed(bytes) => bytes.len() as u64,
        }
    }

    pub(super) fn read_at(&self, offset: u64, len: usize) -> Result<Cow<'_, [u8]>> {
        if offset.saturating_add(len as u64) > self.len() {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        Ok(match self {
            Self::Owned(bytes) => Cow::Borrowed(&bytes[offset as usize..][..len]),
            Self::Borrowed(bytes) => Cow::Borrowed(&bytes[offset as usize..][..len]),
            Self::File { file, .. } => {
                let mut bytes = zeroed(len)?;
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut bytes)?;
                Cow::Owned(bytes)
            }
        })
    }
}

impl<'a> Input<'a> {
    /// A reader of its own, from `offset` on.
    pub(super) fn reader(&self, offset: u64) -> Reader<'a> {
        BufReader::with_capacity(1 << 16, Cursor { input: self.clone(), position: offset })
    }
}

pub(super) type Reader<'a> = BufReader<Cursor<'a>>;

pub(super) struct Cursor<'a> {
    input: Input<'a>,
    position: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.len().saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if len > 0 {
            buffer[..len].copy_from_slice(&self.input.read_at(self.position, len).map_err(io::Error::other)?);
            self.position += len as u64;
        }
        Ok(len)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::End(by) => self.input.len().saturating_add_signed(by),
            SeekFrom::Current(by) => self.position.saturating_add_signed(by),
        };
        Ok(self.position)
    }
}
