//! A picture for people: regions in soft colours, and the answer over them in red.

use std::collections::HashSet;
use std::io::Write;

use crate::error::Result;
use crate::view::figure::{Figure, Marks, Overview, Position, Tile};
use crate::write::canvas::{Canvas, Colour, Point, mix};
use crate::write::{OutputFormat, Writer};

pub(super) const FORMAT: OutputFormat =
    OutputFormat::new(&["png"], Writer::Figure(|figure, out| Ok(out.write_all(&png(figure)?)?)));

/// The most tiles a side that a figure's overview may have.
pub const LONGEST_SIDE: usize = 2000;
/// Small maps are scaled up to about this.
const READABLE_SIDE: usize = 1100;

const GAP: Colour = [244, 246, 248];
const BLOCKED: Colour = [196, 200, 206];
const WHITE: Colour = [255; 3];
const ANSWER: Colour = [204, 24, 44];
const FAINT_ANSWER: Colour = [250, 178, 96];

/// A figure as a PNG file.
pub fn png(figure: &Figure) -> Result<Vec<u8>> {
    let overview = &figure.overview;
    let frame = Frame::new(figure);
    let mut colours: Vec<_> = overview.tiles.iter().map(tile_colour).collect();
    if frame.shows_cells() {
        figure.cells.iter().for_each(|&cell| colours[overview.tile_of(cell)] = mix(GAP, ANSWER, 0.3));
    }
    let mut canvas = frame.paint(overview, &colours);
    match &figure.marks {
        Marks::None => {}
        Marks::WeightedDots(dots) => draw_weighted(&mut canvas, &frame, dots.clone()),
        Marks::Dots(dots) => {
            draw(&mut canvas, &frame, &dots.iter().map(|&dot| [frame.centre(dot); 2]).collect::<Vec<_>>())
        }
        Marks::Lines(lines) => draw(&mut canvas, &frame, &strokes(lines, &frame)),
    }
    canvas.to_png()
}

/// Hues a golden angle apart, from yellow round to violet: red is kept for the answer.
fn region_colour(region: u32) -> Colour {
    let hue = 42.0 + 250.0 * (0.36 + f64::from(region - 1) * 0.618_033_988_75).fract();
    let (lightness, chroma) = [(0.60, 0.17), (0.50, 0.19), (0.69, 0.18)][(region - 1) as usize % 3];
    [0.0, 8.0, 4.0].map(|shift: f64| {
        let phase = (shift + hue / 30.0) % 12.0;
        (255.0 * (lightness - chroma * (phase - 3.0).min(9.0 - phase).clamp(-1.0, 1.0))) as u8
    })
}

fn tile_colour(tile: &Tile) -> Colour {
    let ground = mix(GAP, BLOCKED, tile.blocked as f64 / (tile.cells - tile.land).max(1) as f64);
    // Even one cell of land shows.
    if tile.region == 0 {
        ground
    } else {
        mix(ground, region_colour(tile.region), 0.6 + 0.4 * tile.land as f64 / tile.cells as f64)
    }
}

/// Where cells fall in the picture.
struct Frame {
    size: [usize; 2],
    /// The pixels that a cell takes, across and down.
    cell: [f64; 2],
}

impl Frame {
    fn new(Figure { overview, cell_size, .. }: &Figure) -> Self {
        let zoom =
            (READABLE_SIDE as f64 / overview.rows.max(overview.cols).max(1) as f64).round().clamp(1.0, 64.0);
        let [width, height] = cell_size;
        let stretch =
            [width / height, height / width].map(|ratio| if ratio > 1.05 { ratio.min(4.0) } else { 1.0 });
        // A map of a few rows or columns is widened until it can be seen.
        let size = [0, 1].map(|axis| {
            (([overview.cols, overview.rows][axis] as f64 * zoom * stretch[axis]) as usize).max(16)
        });
        let cell = [0, 1].map(|axis| {
            size[axis] as f64 / ([overview.cols, overview.rows][axis].max(1) * overview.scale) as f64
        });
        Self { size, cell }
    }

    fn cell_side(&self) -> f64 {
        self.cell[0].min(self.cell[1])
    }

    fn shows_cells(&self) -> bool {
        self.cell_side() >= 8.0
    }

    fn centre(&self, (row, col): (usize, usize)) -> Point {
        [(col as f64 + 0.5) * self.cell[0], (row as f64 + 0.5) * self.cell[1]]
    }

    fn paint(&self, overview: &Overview, colours: &[Colour]) -> Canvas {
        let [width, height] = self.size;
        Canvas::from_fn(width, height, |x, y| {
            let (across, down) = (x * overview.cols, y * overview.rows);
            let colour = colours.get(down / height * overview.cols + across / width).copied().unwrap_or(GAP);
            let is_grid_line =
                self.shows_cells() && (across % width < overview.cols || down % height < overview.rows);
            if is_grid_line { mix(colour, WHITE, 0.45) } else { colour }
        })
    }

    /// Bold marks where there are few, and fine ones where bold would hide the map.
    fn mark_radius(&self, marks: usize) -> f64 {
        let room = (self.size[0] * self.size[1]) as f64 / marks.max(1) as f64;
        (room.sqrt() / 22.0).clamp(0.8, 5.0).max(self.cell_side() * 0.2)
    }
}

fn strokes(lines: &[Vec<[f64; 2]>], frame: &Frame) -> Vec<[Point; 2]> {
    let mut drawn = HashSet::new();
    let steps = lines.iter().flat_map(|line| line.array_windows::<2>());
    let strokes = steps.map(|ends| ends.map(|[col, row]| [col * frame.cell[0], row * frame.cell[1]]));
    // Of the strokes that fall on the same pixels, one is enough.
    strokes.filter(|ends| drawn.insert(ends.map(|end| end.map(|at| at as i32)))).collect()
}

/// Each stroke has a white edge, so that it stands out from any region.
fn draw(canvas: &mut Canvas, frame: &Frame, strokes: &[[Point; 2]]) {
    let is_dots = strokes.iter().all(|[from, to]| from == to);
    let radius = frame.mark_radius(strokes.len())
        * if is_dots {
            1.4
        } else if frame.shows_cells() {
            0.6
        } else {
            0.75
        };
    for (radius, colour) in [(radius + (radius * 0.4).min(1.5), WHITE), (radius, ANSWER)] {
        strokes.iter().for_each(|&stroke| canvas.stroke(stroke, radius, colour));
    }
}

/// The greater a dot's weight, the larger and redder it is.
fn draw_weighted(canvas: &mut Canvas, frame: &Frame, mut dots: Vec<(Position, u64)>) {
    dots.sort_by_key(|&(_, weight)| weight);
    let most = dots.last().map_or(1, |&(_, weight)| weight) as f64;
    let (least_radius, best_radius) = (frame.mark_radius(dots.len()) * 0.7, frame.mark_radius(1) * 1.4);
    // Where most weigh alike, large dots would hide everything.
    let first_large = dots.len().saturating_sub(300);
    for (rank, &(cell, weight)) in dots.iter().enumerate() {
        let share = (weight as f64 / most).sqrt();
        let radius =
            least_radius + if rank >= first_large { (best_radius - least_radius) * share } else { 0.0 };
        canvas.stroke([frame.centre(cell); 2], radius, mix(FAINT_ANSWER, ANSWER, share));
    }
}
