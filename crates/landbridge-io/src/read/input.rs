//! The bytes of a file or a stream, for readers that jump about in them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use landbridge::internal::zeroed;
use positioned_io::{ReadAt, Size, SizeCursor};

use crate::error::Result;

/// Bytes that several threads can read at any offset.
#[derive(Clone)]
pub(super) enum Input<'a> {
    File { file: Arc<File>, len: u64 },
    Owned(Arc<Vec<u8>>),
    Borrowed(&'a [u8]),
}

/// Reads an [`Input`] in order.
pub(super) type Reader<'a> = BufReader<SizeCursor<Input<'a>>>;

impl<'a> Input<'a> {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() {
            Ok(Self::File { file: Arc::new(file), len: metadata.len() })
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

    /// The first bytes: enough to tell the format.
    pub(super) fn head(&self) -> Result<Cow<'_, [u8]>> {
        self.read_at(0, self.len().min(4096) as usize)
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
                file.read_exact_at(offset, &mut bytes)?;
                Cow::Owned(bytes)
            }
        })
    }

    /// A reader of its own, from `offset` on.
    pub(super) fn reader(&self, offset: u64) -> Reader<'a> {
        BufReader::with_capacity(1 << 16, SizeCursor::new_pos(self.clone(), offset))
    }
}

impl ReadAt for Input<'_> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File { file, .. } => file.read_at(offset, buffer),
            Self::Owned(bytes) => bytes.read_at(offset, buffer),
            Self::Borrowed(bytes) => bytes.read_at(offset, buffer),
        }
    }
}

impl Size for Input<'_> {
    fn size(&self) -> io::Result<Option<u64>> {
        Ok(Some(self.len()))
    }
}
