//! Text as outlines, in the font that is built in, so that a figure is the same on every machine.
//!
//! Noto Sans has the Latin, Greek and Cyrillic letters. Any other character is written as its code.

use tiny_skia::{PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::view::shape::Point;
use crate::write::picture::canvas::Outline;

/// The height of a digit, as a share of the font's size.
const DIGIT_HEIGHT: f64 = 0.714;

pub(super) struct Font {
    face: Face<'static>,
    /// In pixels.
    size: f64,
}

impl Font {
    pub(super) fn regular(size: f64) -> Self {
        Self::new(notosans::REGULAR_TTF, size)
    }

    pub(super) fn bold(size: f64) -> Self {
        Self::new(notosans::BOLD_TTF, size)
    }

    fn new(file: &'static [u8], size: f64) -> Self {
        Self { face: Face::parse(file, 0).expect("the built-in fonts are sound"), size }
    }

    pub(super) fn has_all_of(&self, text: &str) -> bool {
        text.chars().all(|character| self.glyph(character).is_some())
    }

    pub(super) fn width(&self, text: &str) -> f64 {
        self.glyphs(text).into_iter().map(|glyph| f64::from(self.advance(glyph))).sum::<f64>() * self.scale()
    }

    /// `text`, or as much of it as fits in `width` with an ellipsis.
    pub(super) fn shorten(&self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let mut room = width - self.width("…");
        let fits = |character: &char| {
            room -= self.width(&character.to_string());
            room >= 0.0
        };
        text.chars().take_while(fits).chain(['…']).collect()
    }

    /// `text`, from `left` on, with its digits centred on the height `middle`.
    pub(super) fn outline(&self, text: &str, [left, middle]: Point) -> Outline {
        let mut tracer = Tracer { path: PathBuilder::new(), left: 0.0 };
        for glyph in self.glyphs(text) {
            self.face.outline_glyph(glyph, &mut tracer);
            tracer.left += self.advance(glyph);
        }
        let scale = self.scale() as f32;
        let baseline = (middle + self.size * DIGIT_HEIGHT / 2.0).round();
        let to_page = Transform::from_row(scale, 0.0, 0.0, -scale, left as f32, baseline as f32);
        Outline(tracer.path.finish().and_then(|path| path.transform(to_page)))
    }

    pub(super) fn centred(&self, text: &str, [x, y]: Point) -> Outline {
        self.outline(text, [x - self.width(text) / 2.0, y])
    }

    fn glyph(&self, character: char) -> Option<GlyphId> {
        self.face.glyph_index(character).filter(|_| !character.is_control())
    }

    fn glyphs(&self, text: &str) -> Vec<GlyphId> {
        let spell = |character: char| match self.glyph(character) {
            Some(glyph) => vec![glyph],
            None => self.glyphs(&format!("U+{:04X}", u32::from(character))),
        };
        text.chars().flat_map(spell).collect()
    }

    fn advance(&self, glyph: GlyphId) -> f32 {
        self.face.glyph_hor_advance(glyph).unwrap_or(0).into()
    }

    /// Pixels for each of the font's own units.
    fn scale(&self) -> f64 {
        self.size / f64::from(self.face.units_per_em())
    }
}

/// Gathers glyphs side by side, in the font's own units.
struct Tracer {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_font_lacks_is_written_as_its_code() {
        let font = Font::regular(20.0);
        assert!(font.has_all_of("Łąka, Лес, δάσος") && !font.has_all_of("숲") && !font.has_all_of("a\n"));
        assert_eq!(font.glyphs("a숲\u{1b}"), font.glyphs("aU+C232U+001B"));
    }

    #[test]
    fn long_text_is_cut_to_fit() {
        let font = Font::regular(20.0);
        assert_eq!(font.shorten("forest", font.width("forest")), "forest");
        assert_eq!(font.shorten("forest edge", font.width("fore…") + 0.1), "fore…");
    }
}
