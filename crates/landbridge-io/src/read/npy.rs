//! NumPy's `.npy` files.

use npyz::{DType, NpyHeader, Order};

use crate::error::{Error, Result, bail};
use crate::raster::Raster;
use crate::read::input::Input;
use crate::read::raw::{self, ArrayLayout};

pub(super) fn open(input: Input) -> Result<Raster<'static>> {
    let offset = match input.read_at(0, 12.min(input.len() as usize))?[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, a, b, ..] => 10 + usize::from(u16::from_le_bytes([a, b])),
        [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _, a, b, c, d] => {
            12 + u32::from_le_bytes([a, b, c, d]) as usize
        }
        _ => bail!("this is not a NumPy .npy file, or it is cut short"),
    };
    let bytes = input.read_at(0, offset)?;
    check_is_plain(&bytes[10..])?;
    let header = NpyHeader::from_reader(&bytes[..])
        .map_err(|error| Error::data(format_args!("its header is damaged: {error}")))?;
    let (DType::Plain(dtype), &[rows, cols]) = (header.dtype(), header.shape()) else {
        bail!("a map has two dimensions, and this array has the shape {:?}", header.shape());
    };
    let shape = (rows as usize, cols as usize);
    let layout =
        ArrayLayout { shape, dtype: dtype.to_string(), fortran_order: header.order() == Order::Fortran };
    let raster = raw::open(input.clone(), offset as u64, &layout, None)?;
    if input.len() - offset as u64 > rows * cols * raster.sample_type.size() as u64 {
        bail!("the file goes on after its array of {rows} x {cols} cells");
    }
    Ok(raster)
}

/// Keeps from the header's parser what it cannot take: it is exponential in nesting, and multiplies the
/// shape without a check.
fn check_is_plain(header: &[u8]) -> Result<()> {
    if header.len() > 4096
        || header.iter().filter(|byte| b"([{".contains(byte)).count() > 3
        || header.contains(&b'[')
    {
        bail!("the array has named fields, or its header is damaged: a map holds plain numbers");
    }
    let shape =
        header.split(|&byte| byte == b'(').nth(1).and_then(|rest| rest.split(|&byte| byte == b')').next());
    let shape = String::from_utf8_lossy(shape.unwrap_or_default());
    let mut sides =
        shape.split(',').map(|side| side.trim().trim_end_matches('L')).filter(|side| !side.is_empty());
    if sides.try_fold(1u64, |cells, side| cells.checked_mul(side.parse::<u64>().ok()?.max(1))).is_none() {
        bail!("its header claims the shape ({shape}), which is too large or damaged");
    }
    Ok(())
}
