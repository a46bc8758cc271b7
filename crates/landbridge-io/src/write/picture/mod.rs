//! A figure as a PNG file: the title, the map, and under it the legend and the scale bar.

mod canvas;
mod font;
mod labels;
mod legend;
mod map;

use std::io::Write;

use crate::error::Result;
use crate::view::colour::{FAINT_INK, INK};
use crate::view::figure::Figure;
use crate::write::picture::canvas::Canvas;
pub(super) use crate::write::picture::canvas::encode;
use crate::write::picture::font::Font;
use crate::write::picture::legend::Legend;
use crate::write::picture::map::Map;
use crate::write::{OutputFormat, Writer};

pub(super) const FORMAT: OutputFormat = OutputFormat::new(
    &["png"],
    Writer::Figure(|figure, bare, out| {
        Ok(out.write_all(&if bare { bare_png(figure) } else { png(figure) }?)?)
    }),
);

const MARGIN: usize = 40;
const HEADING_HEIGHT: usize = 132;
const ABOVE_LEGEND: usize = 20;
/// The words need so many pixels, however narrow the map is.
const LEAST_WIDTH: usize = 1000;

/// The whole figure.
pub fn png(figure: &Figure) -> Result<Vec<u8>> {
    let [map_width, map_height] = figure.frame.size;
    let width = map_width.max(LEAST_WIDTH);
    let legend = Legend::new(figure, width as f64);
    let legend_top = HEADING_HEIGHT + map_height + ABOVE_LEGEND;
    let mut canvas = Canvas::new([width + 2 * MARGIN, legend_top + legend.height as usize + MARGIN / 2]);

    draw_heading(figure, width as f64, &mut canvas);
    let map = Map { figure, corner: [MARGIN + (width - map_width) / 2, HEADING_HEIGHT] };
    map.draw_tiles(&mut canvas);
    map.draw_border(&mut canvas);
    map.draw_marks(&mut canvas);
    labels::draw(&map, &mut canvas);
    legend.draw(&mut canvas, [MARGIN as f64, legend_top as f64]);
    encode(canvas.size(), &canvas.colours(), &figure.title)
}

/// The map alone, from edge to edge, with its marks but no text.
pub fn bare_png(figure: &Figure) -> Result<Vec<u8>> {
    let mut canvas = Canvas::new(figure.frame.size);
    let map = Map { figure, corner: [0, 0] };
    map.draw_tiles(&mut canvas);
    map.draw_marks(&mut canvas);
    encode(canvas.size(), &canvas.colours(), &figure.title)
}

fn draw_heading(Figure { title, source, caption, .. }: &Figure, width: f64, canvas: &mut Canvas) {
    let font = Font::bold(34.0);
    canvas.fill(&font.outline(&font.shorten(title, width), [MARGIN as f64, 50.0]), INK);
    let font = Font::regular(22.0);
    // A name in codes would tell the reader nothing.
    let subtitle = if font.has_all_of(source) && !source.is_empty() {
        format!("{}: {caption}", font.shorten(source, width / 2.0))
    } else {
        caption.clone()
    };
    canvas.fill(&font.outline(&font.shorten(&subtitle, width), [MARGIN as f64, 94.0]), FAINT_INK);
}
