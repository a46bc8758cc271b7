//! What stands under the map: the legend's samples in lines, like words, and then its ramps and the scale bar.

use crate::view::colour::{Colour, FAINT_INK, INK, along};
use crate::view::figure::{Figure, Key, LegendEntry};
use crate::view::shape::Point;
use crate::write::picture::canvas::{Canvas, Outline};
use crate::write::picture::font::Font;
use crate::write::picture::labels::Badge;

const SAMPLE: [f64; 2] = [36.0, 24.0];
const SAMPLE_LINE_HEIGHT: f64 = 42.0;
const RAMP: [f64; 2] = [380.0, 18.0];
const RAMP_LINE_HEIGHT: f64 = 96.0;
/// Between a sample and its meaning.
const SPACE: f64 = 10.0;
const BETWEEN_SAMPLES: f64 = 32.0;
const BETWEEN_RAMPS: f64 = 64.0;

pub(super) struct Legend<'a> {
    font: Font,
    /// Each with its top left corner, from that of the legend.
    entries: Vec<(&'a LegendEntry, Point)>,
    /// Its length, its words and its top left corner.
    scale_bar: (f64, String, Point),
    pub(super) height: f64,
}

impl<'a> Legend<'a> {
    pub(super) fn new(figure: &'a Figure, width: f64) -> Self {
        let font = Font::regular(22.0);
        let (ramps, samples): (Vec<_>, Vec<_>) =
            figure.legend.iter().partition(|entry| matches!(entry.key, Key::Ramp { .. }));
        let mut entries = Vec::new();

        let mut lines = Lines { width, height: SAMPLE_LINE_HEIGHT, gap: BETWEEN_SAMPLES, next: [0.0; 2] };
        for entry in samples {
            entries.push((entry, lines.place(key_width(&entry.key) + SPACE + font.width(&entry.meaning))));
        }
        let next = [0.0, lines.bottom() + SPACE];
        let mut lines = Lines { width, height: RAMP_LINE_HEIGHT, gap: BETWEEN_RAMPS, next };
        for entry in ramps {
            entries.push((entry, lines.place(RAMP[0].max(font.width(&entry.meaning)))));
        }
        let (pixels, words) = figure.frame.scale_bar();
        let corner = lines.place(pixels.max(font.width(&words)));
        // Alone on its line, the scale bar needs no room for a ramp's numbers.
        let height = lines.bottom() - if corner[0] == 0.0 { 34.0 } else { 0.0 };
        Self { font, entries, scale_bar: (pixels, words, corner), height }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, [left, top]: Point) {
        let on_page = |[x, y]: Point| [(left + x).round(), (top + y).round()];
        for &(entry, corner) in &self.entries {
            self.draw_entry(canvas, entry, on_page(corner));
        }
        let (pixels, ref words, corner) = self.scale_bar;
        let [x, y] = on_page(corner);
        canvas.fill(&self.font.outline(words, [x, y + 16.0]), INK);
        canvas.fill(&Outline::rectangle([x, y + 44.0], [pixels, 6.0]), INK);
        for end in [x, x + pixels - 2.0] {
            canvas.fill(&Outline::rectangle([end, y + 36.0], [2.0, 14.0]), INK);
        }
    }

    fn draw_entry(&self, canvas: &mut Canvas, LegendEntry { key, meaning }: &LegendEntry, [x, y]: Point) {
        let width = key_width(key);
        let middle = y + SAMPLE_LINE_HEIGHT / 2.0;
        let mut words_at = [x + width + SPACE, middle];
        match key {
            Key::Area(colours) => {
                draw_stripes(canvas, [x, middle - SAMPLE[1] / 2.0], [width, SAMPLE[1]], colours)
            }
            Key::Line(colour) => {
                canvas.stroke(&Outline::line([x + 3.0, middle], [x + width - 3.0, middle]), 5.0, *colour);
            }
            Key::Dot(colour) => canvas.dot([x + width / 2.0, middle], 14.0, *colour),
            Key::Outline(colour) => {
                canvas.stroke(&Outline::rectangle([x, middle - SAMPLE[1] / 2.0], SAMPLE), 3.0, *colour);
            }
            Key::Number(number, colour) => {
                Badge::new(number, None, *colour).draw(canvas, [x + width / 2.0, middle])
            }
            Key::Ramp { colours, ticks } => {
                draw_ramp(canvas, [x, y + 34.0], colours, ticks);
                words_at = [x, y + 16.0];
            }
        }
        canvas.fill(&self.font.outline(meaning, words_at), INK);
    }
}

/// Places things from left to right, and starts a new line where one does not fit.
struct Lines {
    width: f64,
    height: f64,
    gap: f64,
    next: Point,
}

impl Lines {
    fn place(&mut self, width: f64) -> Point {
        if self.next[0] + width > self.width {
            self.next = [0.0, self.bottom()];
        }
        let corner = self.next;
        self.next[0] += width + self.gap;
        corner
    }

    fn bottom(&self) -> f64 {
        self.next[1] + if self.next[0] > 0.0 { self.height } else { 0.0 }
    }
}

fn key_width(key: &Key) -> f64 {
    match key {
        Key::Area(colours) => SAMPLE[0].max(12.0 * colours.len() as f64),
        Key::Line(_) | Key::Outline(_) => SAMPLE[0],
        Key::Dot(_) => 18.0,
        Key::Number(number, colour) => Badge::new(number, None, *colour).width(),
        Key::Ramp { .. } => RAMP[0],
    }
}

fn draw_stripes(canvas: &mut Canvas, [x, y]: Point, [width, height]: [f64; 2], colours: &[Colour]) {
    canvas.fill(&Outline::rectangle([x - 1.0, y - 1.0], [width + 2.0, height + 2.0]), FAINT_INK);
    let stripe = width / colours.len() as f64;
    for (index, &colour) in colours.iter().enumerate() {
        canvas.fill(&Outline::rectangle([x + stripe * index as f64, y], [stripe, height]), colour);
    }
}

fn draw_ramp(canvas: &mut Canvas, [x, y]: Point, colours: &[Colour], ticks: &[(f64, String)]) {
    let [width, height] = RAMP;
    let stripes: Vec<_> =
        (0..width as usize).map(|pixel| along(colours, pixel as f64 / (width - 1.0))).collect();
    draw_stripes(canvas, [x, y], RAMP, &stripes);
    let font = Font::regular(18.0);
    let mut free_from = f64::MIN;
    for (share, number) in ticks {
        let tick = (x + share * (width - 1.0)).round();
        let left = (tick - font.width(number) / 2.0).clamp(x - SPACE, x + width + SPACE - font.width(number));
        if left >= free_from {
            canvas.fill(&Outline::rectangle([tick, y + height], [1.0, 7.0]), INK);
            canvas.fill(&font.outline(number, [left, y + height + 20.0]), INK);
            free_from = left + font.width(number) + SPACE;
        }
    }
}
