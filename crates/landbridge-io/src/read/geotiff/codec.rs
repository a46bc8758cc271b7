//! TIFF's compressions, each as a stream of bytes.
//!
//! A caller reads as many bytes as its block has, and stops, as libtiff does. So it does not matter what comes
//! after them: padding, or an LZW end code that is short or missing. A block with too few bytes is an error.

use std::io::{self, BufRead, Read};

use flate2::bufread::ZlibDecoder;
use weezl::{BitOrder, LzwStatus};

use crate::error::{Result, bail};
use crate::read::DEFLATE_RATIO;
use crate::read::geotiff::CONVERT;

/// Room for the largest dictionary that `xz` makes.
const LZMA_KILOBYTES: u32 = 128 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    None,
    Deflate,
    Lzw,
    PackBits,
    Zstandard,
    Lzma,
}

impl Codec {
    pub(super) fn from_code(code: u16) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            8 | 32946 => return Ok(Self::Deflate),
            5 => return Ok(Self::Lzw),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstandard),
            34925 => return Ok(Self::Lzma),
            2..=4 => "CCITT",
            6 | 7 => "JPEG",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => "unknown",
        };
        bail!("its compression ({name}, code {code}) is not supported. {CONVERT}")
    }

    /// The most that it can shrink anything.
    pub(super) fn best_ratio(self) -> u128 {
        match self {
            Self::None => 1,
            Self::Deflate => DEFLATE_RATIO,
            Self::Lzw | Self::PackBits => 4096,
            Self::Zstandard | Self::Lzma => 1 << 16,
        }
    }

    pub(super) fn decoder(
        self,
        mut stored: impl BufRead + Send + 'static,
    ) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::None => Box::new(stored),
            Self::Deflate => Box::new(ZlibDecoder::new(stored)),
            Self::Lzw => {
                // Before TIFF 5, codes were packed from the low bit. The first code, which is 256, tells.
                let decoder = match stored.fill_buf()? {
                    [0, second, ..] if second & 1 == 1 => weezl::decode::Decoder::new(BitOrder::Lsb, 8),
                    _ => weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8),
                };
                Box::new(Lzw { stored, decoder, has_ended: false })
            }
            Self::PackBits => Box::new(PackBits { stored, run: [0; 128], unread: 0..0 }),
            Self::Zstandard => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(stored).map_err(io::Error::other)?)
            }
            Self::Lzma => Box::new(lzma_rust2::XzReader::new_mem_limit(stored, false, LZMA_KILOBYTES)),
        })
    }
}

/// It ends at the end code, at a code that makes no sense, or with its input.
struct Lzw<R> {
    stored: R,
    decoder: weezl::decode::Decoder,
    has_ended: bool,
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while !self.has_ended && !out.is_empty() {
            let step = self.decoder.decode_bytes(self.stored.fill_buf()?, out);
            self.stored.consume(step.consumed_in);
            let is_stuck = step.consumed_in == 0 && step.consumed_out == 0;
            self.has_ended = is_stuck || matches!(step.status, Ok(LzwStatus::Done) | Err(_));
            if step.consumed_out > 0 {
                return Ok(step.consumed_out);
            }
        }
        Ok(0)
    }
}

/// Runs of up to 128 bytes, each after a byte that gives its length, and whether it is one byte repeated.
struct PackBits<R> {
    stored: R,
    run: [u8; 128],
    unread: std::ops::Range<usize>,
}

impl<R: BufRead> Read for PackBits<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            let mut byte = [0];
            self.stored.read_exact(&mut byte)?;
            let len = usize::from(byte[0].cast_signed().unsigned_abs()) + 1;
            match byte[0].cast_signed() {
                i8::MIN => continue,
                0.. => self.stored.read_exact(&mut self.run[..len])?,
                _ => {
                    self.stored.read_exact(&mut byte)?;
                    self.run[..len].fill(byte[0]);
                }
            }
            self.unread = 0..len;
        }
        let len = (&self.run[self.unread.clone()]).read(out)?;
        self.unread.start += len;
        Ok(len)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Cursor};

    use super::*;

    /// Reads `len` bytes through small buffers of random sizes.
    fn decode(codec: Codec, stored: &[u8], len: usize, rng: &mut fastrand::Rng) -> io::Result<Vec<u8>> {
        let stored = BufReader::with_capacity(rng.usize(2..300), Cursor::new(stored.to_vec()));
        let mut decoder = codec.decoder(stored)?;
        let mut bytes = vec![0; len];
        bytes.chunks_mut(rng.usize(1..=len)).try_for_each(|chunk| decoder.read_exact(chunk))?;
        Ok(bytes)
    }

    #[test]
    fn lzw_needs_its_bytes_but_no_end_code() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..1000 {
            let greatest = rng.choice([0, 1, 3, 255]).unwrap();
            let bytes: Vec<u8> = (0..rng.usize(1..9000)).map(|_| rng.u8(..=greatest)).collect();
            let mut encoder = match round % 4 {
                0 => weezl::encode::Encoder::new(BitOrder::Lsb, 8),
                _ => weezl::encode::Encoder::with_tiff_size_switch(BitOrder::Msb, 8),
            };
            let mut stored = encoder.encode(&bytes).unwrap();
            // The end code has at least 9 bits, so the last byte holds nothing else.
            stored.pop();
            assert!(decode(Codec::Lzw, &stored, bytes.len() + 1, &mut rng).is_err());
            stored.extend(vec![0xff; rng.usize(..4)]);
            assert_eq!(decode(Codec::Lzw, &stored, bytes.len(), &mut rng).unwrap(), bytes);
        }
    }

    #[test]
    fn pack_bits() {
        let mut rng = fastrand::Rng::with_seed(1);
        let stored = [0xfe, 7, 0x80, 1, 8, 9];
        assert_eq!(decode(Codec::PackBits, &stored, 5, &mut rng).unwrap(), [7, 7, 7, 8, 9]);
        assert!(decode(Codec::PackBits, &stored, 6, &mut rng).is_err());
    }
}
