//! Any rectangle of any source must hold what the plain array does.

use std::ops::Range;

use fastrand::Rng;
use landbridge::Control;

use crate::error::Result;
use crate::geo::transform::Transform;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::stream::{RowDecoder, Stream};
use crate::raster::values::{Block, SampleType, Values};
use crate::raster::window::Window;

const SHAPE: (usize, usize) = (23, 37);

/// The test map's cell, unless it is missing.
fn cell(row: usize, col: usize) -> Option<u16> {
    (!(row + col).is_multiple_of(7)).then_some((100 * row + col) as u16)
}

fn cells(window: &Window) -> Vec<Option<u16>> {
    window.rows.clone().flat_map(|row| window.cols.clone().map(move |col| cell(row, col))).collect()
}

fn block(rows: Range<usize>) -> Block<'static> {
    let cells = cells(&Window { rows, cols: 0..SHAPE.1 });
    Block {
        values: Values::U16(cells.iter().map(|cell| cell.unwrap_or(0)).collect()),
        missing: Some(cells.iter().map(Option::is_none).collect()),
    }
}

/// Like a real decoder, it gives the next rows, whichever are asked for.
struct Decoder(usize);

impl RowDecoder for Decoder {
    fn decode(&mut self, rows: Range<usize>, _: Range<usize>) -> Result<Vec<Block<'static>>> {
        self.0 += rows.len();
        Ok(vec![block(self.0 - rows.len()..self.0)])
    }
}

fn rasters() -> [Raster<'static>; 2] {
    let sample_type = SampleType::Unsigned(2);
    [
        Raster::from_block(Format::Npy, SHAPE, sample_type, block(0..SHAPE.0)).unwrap(),
        Raster::new(Format::Png, SHAPE, sample_type, Stream::new(SHAPE.1, || Ok(Decoder(0)))).unwrap(),
    ]
}

fn found(block: &Block<'_>) -> Vec<Option<u16>> {
    let cell = |index| (!block.is_missing(index)).then(|| block.values.number(index).to_f64() as u16);
    (0..block.values.len()).map(cell).collect()
}

fn random_window(rng: &mut Rng, (rows, cols): (usize, usize)) -> Window {
    let (row, col) = (rng.usize(..rows), rng.usize(..cols));
    Window { rows: row..rng.usize(row + 1..=rows), cols: col..rng.usize(col + 1..=cols) }
}

#[test]
fn any_rectangle_in_any_order() {
    let mut rng = Rng::with_seed(1);
    for raster in rasters() {
        for _ in 0..500 {
            let window = random_window(&mut rng, SHAPE);
            assert_eq!(found(&raster.read(&window).unwrap()), cells(&window), "{window:?}");
        }
    }
}

#[test]
fn a_crop_of_a_crop() {
    let mut rng = Rng::with_seed(2);
    for mut raster in (0..100).flat_map(|_| rasters()) {
        raster.georeference.transform = Some(Transform::new([0.0, 0.0], [10.0, 0.0], [0.0, -10.0]).unwrap());
        let outer = random_window(&mut rng, SHAPE);
        let raster = raster.crop(&outer);
        let inner = random_window(&mut rng, raster.shape());
        let mut raster = raster.crop(&inner).widen(SampleType::Float(4));
        let place = inner.moved(outer.corner());
        assert_eq!(found(&raster.hold(&Control::new()).unwrap()), cells(&place));
        let origin = [10.0 * place.cols.start as f64, -10.0 * place.rows.start as f64];
        assert_eq!(raster.georeference.transform.unwrap().origin, origin);
    }
}

#[test]
fn types_widen_no_more_than_they_must() {
    use SampleType::{Bool, Float, Signed, Unsigned};
    for (own, value, wider) in [
        (Bool, "2", Unsigned(1)),
        (Unsigned(1), "255", Unsigned(1)),
        (Unsigned(1), "256", Unsigned(2)),
        (Unsigned(1), "-1", Signed(2)),
        (Signed(2), "0.5", Float(8)),
        (Unsigned(8), "-1", Float(8)),
        (Float(4), "0.1", Float(4)),
        (Float(4), "1e100", Float(8)),
    ] {
        assert_eq!(own.holding(Number::parse(value).unwrap()), wider, "{own:?} {value}");
    }
    let mut values = Values::I8(vec![-3, 4].into());
    values.convert(Signed(4)).unwrap();
    assert_eq!([values.number(0), values.number(1)], [Number::Int(-3), Number::Int(4)]);
}
