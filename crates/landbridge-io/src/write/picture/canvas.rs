//! Smooth shapes on an opaque picture. Points are `[x, y]` in pixels, from the top left.

use tiny_skia::{
    FillRule, FilterQuality, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke,
    Transform,
};

use crate::error::{Error, Result};
use crate::view::colour::{Colour, PAPER};
use crate::view::shape::Point;

pub(super) struct Canvas(Pixmap);

impl Canvas {
    pub(super) fn new([width, height]: [usize; 2]) -> Self {
        let mut pixmap = Pixmap::new(width as u32, height as u32).expect("a figure's size is limited");
        pixmap.fill(paint_colour(PAPER));
        Self(pixmap)
    }

    pub(super) fn set(&mut self, [x, y]: [usize; 2], [red, green, blue]: Colour) {
        let start = 4 * (y * self.0.width() as usize + x);
        self.0.data_mut()[start..start + 4].copy_from_slice(&[red, green, blue, u8::MAX]);
    }

    pub(super) fn fill(&mut self, Outline(path): &Outline, colour: Colour) {
        if let Some(path) = path {
            self.0.fill_path(path, &paint(colour, 1.0), FillRule::Winding, Transform::identity(), None);
        }
    }

    /// With round ends and corners, so that a line of any length is at least a dot.
    pub(super) fn stroke(&mut self, outline: &Outline, width: f64, colour: Colour) {
        self.stroke_faintly(outline, width, colour, 1.0);
    }

    pub(super) fn stroke_faintly(
        &mut self,
        Outline(path): &Outline,
        width: f64,
        colour: Colour,
        opacity: f32,
    ) {
        let stroke = Stroke {
            width: width as f32,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = path {
            self.0.stroke_path(path, &paint(colour, opacity), &stroke, Transform::identity(), None);
        }
    }

    pub(super) fn dot(&mut self, [x, y]: Point, width: f64, colour: Colour) {
        self.fill(&Outline(PathBuilder::from_circle(x as f32, y as f32, width as f32 / 2.0)), colour);
    }

    /// Draws another picture, `scale` times as large, from the point `[left, top]` on.
    pub(super) fn paste(&mut self, Self(picture): &Self, [left, top]: Point, scale: f64) {
        let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        let place = Transform::from_row(scale as f32, 0.0, 0.0, scale as f32, left as f32, top as f32);
        self.0.draw_pixmap(0, 0, picture.as_ref(), &paint, place, None);
    }

    pub(super) fn size(&self) -> [usize; 2] {
        [self.0.width() as usize, self.0.height() as usize]
    }

    /// Red, green and blue, in scan order.
    pub(super) fn colours(&self) -> Vec<Colour> {
        self.0.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect()
    }
}

/// What can be filled or stroked. It may be empty.
pub(super) struct Outline(pub(super) Option<Path>);

impl Outline {
    pub(super) fn of_lines(lines: impl IntoIterator<Item = impl IntoIterator<Item = Point>>) -> Self {
        let mut builder = PathBuilder::new();
        for line in lines {
            for (index, [x, y]) in line.into_iter().enumerate() {
                if index == 0 {
                    builder.move_to(x as f32, y as f32)
                } else {
                    builder.line_to(x as f32, y as f32)
                }
            }
        }
        Self(builder.finish())
    }

    pub(super) fn line(from: Point, to: Point) -> Self {
        Self::of_lines([[from, to]])
    }

    pub(super) fn rectangle([left, top]: Point, [width, height]: [f64; 2]) -> Self {
        let [right, bottom] = [left + width, top + height];
        Self::of_lines([[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]])
    }
}

fn paint_colour([red, green, blue]: Colour) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX)
}

fn paint(colour: Colour, opacity: f32) -> Paint<'static> {
    let mut colour = paint_colour(colour);
    colour.set_alpha(opacity);
    let mut paint = Paint::default();
    paint.set_color(colour);
    paint
}

/// A PNG file of colours in scan order. `title` is kept as text in it, for search and for screen readers.
pub(in crate::write) fn encode(
    [width, height]: [usize; 2],
    colours: &[Colour],
    title: &str,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    // Flat colours repeat as they are, which a filter would only hide.
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder.add_itxt_chunk("Title".into(), title.into()).map_err(Error::data)?;
    let mut writer = encoder.write_header().map_err(Error::data)?;
    writer.write_image_data(colours.as_flattened()).and_then(|()| writer.finish()).map_err(Error::data)?;
    Ok(bytes)
}
