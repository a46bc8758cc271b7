//! The little drawing that pictures need: smooth strokes with round ends.

use crate::error::{Error, Result};

pub(super) type Colour = [u8; 3];

/// `[x, y]` in pixels.
pub(super) type Point = [f64; 2];

pub(super) fn mix(under: Colour, over: Colour, share: f64) -> Colour {
    [0, 1, 2].map(|channel| {
        (f64::from(under[channel]) * (1.0 - share) + f64::from(over[channel]) * share).round() as u8
    })
}

pub(super) struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub(super) fn from_fn(width: usize, height: usize, colour_at: impl Fn(usize, usize) -> Colour) -> Self {
        Self {
            width,
            height,
            pixels: (0..width * height).map(|pixel| colour_at(pixel % width, pixel / width)).collect(),
        }
    }

    /// A line of half the width `radius`; a disc where its ends are one point.
    pub(super) fn stroke(&mut self, [from, to]: [Point; 2], radius: f64, colour: Colour) {
        let along = [to[0] - from[0], to[1] - from[1]];
        let squared_length = (along[0] * along[0] + along[1] * along[1]).max(f64::MIN_POSITIVE);
        let around = |a: f64, b: f64, limit: usize| {
            (a.min(b) - radius - 1.0) as usize..((a.max(b) + radius + 2.0) as usize).min(limit)
        };
        for y in around(from[1], to[1], self.height) {
            // Only the stretch of the line that comes near this row of pixels.
            let x_at = |y: f64| from[0] + along[0] * ((y - from[1]) / along[1]).clamp(0.0, 1.0);
            let (left, right) = if along[1] == 0.0 {
                (from[0], to[0])
            } else {
                (x_at(y as f64 - radius - 1.0), x_at(y as f64 + radius + 2.0))
            };
            for x in around(left, right, self.width) {
                let offset = [x as f64 + 0.5 - from[0], y as f64 + 0.5 - from[1]];
                let share = ((offset[0] * along[0] + offset[1] * along[1]) / squared_length).clamp(0.0, 1.0);
                let distance =
                    ((offset[0] - share * along[0]).powi(2) + (offset[1] - share * along[1]).powi(2)).sqrt();
                let pixel = &mut self.pixels[y * self.width + x];
                if distance < radius + 0.5 {
                    *pixel = mix(*pixel, colour, (radius + 0.5 - distance).min(1.0));
                }
            }
        }
    }

    pub(super) fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().map_err(Error::data)?;
        writer
            .write_image_data(self.pixels.as_flattened())
            .and_then(|()| writer.finish())
            .map_err(Error::data)?;
        Ok(bytes)
    }
}
