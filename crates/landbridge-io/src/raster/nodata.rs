//! Which values of a raster are nodata.

use serde::{Deserialize, Serialize};

use crate::raster::number::Number;
use crate::raster::sample::{Sample, SampleType};

/// Knows NaN, and the values of one type that a declared nodata value stands for.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Nodata<T>(Option<(T, T)>);

impl<T: Sample> Nodata<T> {
    /// The test for cells of the type of `_values`.
    pub fn among(_values: &[T], declared: Option<Number>) -> Self {
        Self(declared.and_then(nodata_range))
    }

    /// It has no branch on the value, so that loops over it are vectorised.
    #[inline(always)]
    pub fn holds(self, value: T) -> bool {
        value.is_nan() | self.0.is_some_and(|(low, high)| (low <= value) & (value <= high))
    }

    /// The same test, for values that have been widened.
    pub fn to_f64(self) -> Nodata<f64> {
        Nodata(self.0.map(|(low, high)| (low.to_f64(), high.to_f64())))
    }
}

/// The values of a type that a declared nodata value stands for.
///
/// Among floats, a header and its cells often differ in their last digits: one was printed with too few, or
/// has been through a narrower type. So the range reaches as far as GDAL's does, but not to the next whole
/// number, which may be a class or an id.
pub(super) fn nodata_range<T: Sample>(nodata: Number) -> Option<(T, T)> {
    /// From here on, a value is some program's spelling of the greatest float.
    const LIMIT: f64 = 3.39999e38;
    /// From here on, a value is no class or id, and may have been printed with six digits.
    const HUGE: f64 = 1e15;

    let size = nodata.to_f64().abs();
    if !matches!(T::TYPE, SampleType::Float(_)) || !size.is_finite() {
        return T::within(nodata, nodata).filter(|_| !nodata.is_nan());
    }
    let (mut least, mut greatest) = (LIMIT, f64::MAX);
    if size < LIMIT {
        let slack = if size < HUGE { (size * 5e-7).min(0.49) } else { size * 1e-5 };
        // A value that is too small for 32 bits has not been through them, and is not 0.
        let as_f32 = Some(f64::from(size as f32)).filter(|&narrow| narrow > 0.0).unwrap_or(size);
        least = (size - slack).min(as_f32);
        greatest = (size + slack).max(as_f32);
        // GDAL makes 16-bit floats by cutting digits off, and NumPy by rounding.
        let rounded = T::from_f64(size);
        if rounded.to_f64() > size {
            least = least.min(T::from_key(rounded.key() - 1).to_f64());
        }
    }
    let (low, high) = if nodata.to_f64() < 0.0 { (-greatest, -least) } else { (least, greatest) };
    Some((T::from_f64(low), T::from_f64(high)))
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::*;

    #[test]
    fn nodata_takes_in_its_other_spellings_but_no_neighbour() {
        fn is_nodata<T: Sample>(declared: f64, cell: T) -> bool {
            Nodata::among(&[cell], Some(Number::Float(declared))).holds(cell)
        }
        assert!(is_nodata(-3.4e38, -3.39999995214436e38));
        assert!(
            is_nodata(-3.40282e38, f32::MIN)
                && is_nodata(-1.79769e308, f32::MIN)
                && is_nodata(-1.79769e308, f64::MIN)
        );
        assert!(
            is_nodata(-9999.9, -9999.900390625)
                && is_nodata(99999999.0, 1e8)
                && is_nodata(1.70141e38, 1.7014117e38f32)
        );
        assert!(is_nodata(-9999.0, f16::from_f32(-10000.0)) && is_nodata(-9999.0, f16::from_f32(-9992.0)));
        assert!(!is_nodata(-9999.0, -9999.1) && !is_nodata(9999999.0, 9999998.0) && !is_nodata(0.0, 1e-30));
        assert!(
            !is_nodata(16777217.0, 16777216u32) && !is_nodata(-3.4e38, f32::MAX) && !is_nodata(-9999.0, 0u8)
        );
        assert!(!is_nodata(f64::MIN_POSITIVE, 0.0) && !is_nodata(-1e-300, 0.0) && is_nodata(1e-300, 1e-300));
        assert!(!is_nodata(f64::NAN, f32::MAX) && !is_nodata(f64::NAN, 0u8));
    }
}
