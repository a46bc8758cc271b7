//! The cells of a window.

use std::ops::Range;

use landbridge_support::error::{Result, invalid};

use crate::current::conductor::Conductor;

/// A window of more cells from its centre to its edge could never be solved.
const MAX_REACH: f64 = 30_000.0;

/// The cells within a radius of a centre. Its rows and columns count from the corner of the rectangle around it.
pub(super) struct Disc {
    /// The row and the column of the centre. The rectangle is as large again beyond it.
    pub(super) centre: (usize, usize),
    /// The columns of each row that are within the radius.
    pub(super) spans: Vec<Range<usize>>,
    /// The height over the width of the cells of each row.
    pub(super) aspects: Vec<f64>,
    /// The cells on each side of the centre that belong to its own square.
    pub(super) half_stride: usize,
}

impl Disc {
    /// The disc around any cell of a row of the map.
    pub(super) fn new(conductor: &Conductor<'_>, row: usize, radius: f64, stride: usize) -> Result<Self> {
        let (row, half_stride) = (row as isize, stride / 2);
        // A cell at just the radius is inside, although 0.3 km over 0.1 km is a hair less than 3 in binary.
        let radius = radius * (1.0 + 1e-9);
        let [width, height] = conductor.sides(row);
        if radius / height > MAX_REACH || (conductor.is_flat() && radius / width > MAX_REACH) {
            return invalid(format!("the radius is too large: the limit is {MAX_REACH} cells"));
        }
        // Towards a pole, cells grow so narrow that only the map's width bounds the disc.
        let widest = if conductor.is_flat() {
            MAX_REACH
        } else {
            (conductor.shape().1 as f64).max(4.0 * radius / height)
        };
        let half_widths = |sign: isize| {
            let (mut distance, mut halves) = (0.0, Vec::new());
            while distance <= radius {
                let here = row + sign * halves.len() as isize;
                let width = (width * conductor.sides(here)[0]).sqrt();
                halves.push(((radius * radius - distance * distance).sqrt() / width).min(widest) as usize);
                distance += (conductor.sides(here)[1] + conductor.sides(here + sign)[1]) / 2.0;
            }
            halves
        };
        let (upper, lower) = (half_widths(-1), half_widths(1));
        let reach =
            (upper.len().max(lower.len()) - 1, upper.iter().chain(&lower).copied().max().unwrap_or(0));
        match reach.0.max(reach.1) {
            0 => return invalid("the radius is less than one cell"),
            reach if reach <= half_stride => {
                return invalid(format!(
                    "a stride of {stride} cells leaves no sources within a radius of {reach} cells"
                ));
            }
            _ => {}
        }
        let centre = (reach.0.max(half_stride), reach.1.max(half_stride));
        let offsets = -(centre.0 as isize)..=centre.0 as isize;
        let span = |down: isize| {
            let half = if down < 0 { &upper } else { &lower }.get(down.unsigned_abs());
            half.map_or(centre.1..centre.1, |half| centre.1 - half..centre.1 + half + 1)
        };
        let aspects = offsets.clone().map(|down| conductor.aspect(row + down)).collect();
        Ok(Self { centre, spans: offsets.map(span).collect(), aspects, half_stride })
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        (2 * self.centre.0 + 1, 2 * self.centre.1 + 1)
    }

    pub(super) fn cell_count(&self) -> usize {
        self.spans.iter().map(Range::len).sum()
    }
}
