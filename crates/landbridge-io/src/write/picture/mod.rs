//! A figure as a PNG file: the title, the map, and under it the legend and the scale bar.

mod canvas;
mod font;
mod labels;
mod legend;
mod map;

use std::io::Write;

use crate::error::Result;
use crate::raster::window::Window;
use crate::view::colour::{FAINT_INK, INK};
use crate::view::figure::Figure;
pub(super) use crate::write::picture::canvas::encode;
use crate::write::picture::canvas::{Canvas, Outline};
use crate::write::picture::font::Font;
use crate::write::picture::legend::Legend;
use crate::write::picture::map::Map;
use crate::write::{OutputFormat, Placement, Writer};

pub(super) const FORMAT: OutputFormat = OutputFormat {
    placement: Placement::WorldFile,
    ..OutputFormat::new(
        &["png"],
        Writer::Figure(|figure, bare, out| {
            Ok(out.write_all(&if bare { bare_png(figure) } else { png(figure) }?)?)
        }),
    )
};

const MARGIN: usize = 40;
const HEADING_HEIGHT: usize = 132;
const ABOVE_LEGEND: usize = 20;
/// The words need so many pixels, however narrow the map is.
const LEAST_WIDTH: usize = 1000;
/// The room for the small picture of the whole map that stands beside a close-up's legend.
const LOCATOR: [usize; 2] = [300, 220];
/// The room around a map for the labels at its edge.
const LABEL_MARGIN: usize = 16;

/// The whole figure.
pub fn png(figure: &Figure) -> Result<Vec<u8>> {
    let [map_width, map_height] = figure.frame.size;
    let width = map_width.max(LEAST_WIDTH);
    let [locator_width, locator_height] = if figure.whole.is_some() { LOCATOR } else { [0; 2] };
    let legend = Legend::new(figure, (width - locator_width) as f64);
    let legend_top = HEADING_HEIGHT + map_height + ABOVE_LEGEND;
    let height = legend_top + locator_height.max(legend.height as usize) + MARGIN / 2;
    let mut canvas = Canvas::new([width + 2 * MARGIN, height]);

    draw_heading(figure, width as f64, &mut canvas);
    let map = Map { figure, corner: [MARGIN + (width - map_width) / 2, HEADING_HEIGHT] };
    draw_labelled(&map, None, &mut canvas);
    legend.draw(&mut canvas, [MARGIN as f64, legend_top as f64]);
    if let Some(whole) = &figure.whole {
        draw_locator(whole, &figure.frame.window, [MARGIN + width, legend_top], &mut canvas);
    }
    encode(canvas.size(), &canvas.colours(), &figure.title)
}

/// The map with its labels and a frame around `part`, for a page that has its own heading and legend. The
/// picture's width and height come with it.
pub(super) fn labelled_png(figure: &Figure, part: Option<&Window>) -> Result<(Vec<u8>, [usize; 2])> {
    let [map_width, map_height] = figure.frame.size;
    let width = map_width.max(LEAST_WIDTH);
    let mut canvas = Canvas::new([width, map_height].map(|pixels| pixels + 2 * LABEL_MARGIN));
    let map = Map { figure, corner: [LABEL_MARGIN + (width - map_width) / 2, LABEL_MARGIN] };
    draw_labelled(&map, part, &mut canvas);
    Ok((encode(canvas.size(), &canvas.colours(), &figure.title)?, canvas.size()))
}

/// The whole map alone, from edge to edge, with its marks but no text.
pub fn bare_png(figure: &Figure) -> Result<Vec<u8>> {
    let figure = figure.whole.as_deref().unwrap_or(figure);
    let mut canvas = Canvas::new(figure.frame.size);
    let map = Map { figure, corner: [0, 0] };
    map.draw_tiles(&mut canvas);
    map.draw_marks(&mut canvas);
    encode(canvas.size(), &canvas.colours(), &figure.title)
}

fn draw_labelled(map: &Map<'_>, part: Option<&Window>, canvas: &mut Canvas) {
    map.draw_tiles(canvas);
    map.draw_border(canvas);
    if let Some(part) = part {
        map.draw_part(canvas, part, 4.0);
    }
    map.draw_marks(canvas);
    labels::draw(map, canvas);
}

/// Draws the whole map small, with a frame around `part`, and with its top right corner at `[right, top]`.
fn draw_locator(whole: &Figure, part: &Window, [right, top]: [usize; 2], canvas: &mut Canvas) {
    let [width, height] = whole.frame.size.map(|pixels| pixels as f64);
    let scale = ((LOCATOR[0] - MARGIN / 2) as f64 / width).min(LOCATOR[1] as f64 / height);
    let mut picture = Canvas::new(whole.frame.size);
    let map = Map { figure: whole, corner: [0, 0] };
    map.draw_tiles(&mut picture);
    map.draw_part(&mut picture, part, 3.0 / scale);
    let corner = [right as f64 - width * scale, top as f64];
    canvas.paste(&picture, corner, scale);
    canvas.stroke(&Outline::rectangle(corner, [width * scale, height * scale]), 1.5, FAINT_INK);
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
