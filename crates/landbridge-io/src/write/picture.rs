//! A picture for people: regions in soft colours, and the answer over them in red.

use std::collections::HashSet;

use landbridge::Opening;

use super::canvas::{Canvas, Colour, Point, mix};
use super::date_line::DateLine;
use crate::error::Result;
use crate::{Answer, Landscape, Overview, Tile};

const LONGEST_SIDE: usize = 2000;
/// Small maps are scaled up to about this.
const READABLE_SIDE: usize = 1100;

const GAP: Colour = [244, 246, 248];
const BLOCKED: Colour = [196, 200, 206];
const WHITE: Colour = [255; 3];
const ANSWER: Colour = [204, 24, 44];
const FAINT_ANSWER: Colour = [250, 178, 96];

/// The picture of an answer, as a PNG file.
pub fn picture(landscape: &Landscape, answer: &Answer) -> Result<Vec<u8>> {
    let overview = Overview::new(landscape, LONGEST_SIDE, LONGEST_SIDE)?;
    let frame = Frame::new(landscape, &overview);
    let mut colours: Vec<_> = overview.tiles.iter().map(tile_colour).collect();
    if frame.shows_cells() {
        answer.cells().for_each(|cell| colours[overview.tile_of(cell)] = mix(GAP, ANSWER, 0.3));
    }
    let mut canvas = frame.paint(&overview, &colours);
    match answer {
        Answer::Regions => {}
        Answer::Breach => draw_openings(&mut canvas, &frame, landscape.regions()?.openings()?),
        Answer::Plan(steps) => draw(
            &mut canvas,
            &frame,
            &steps.iter().map(|step| [frame.centre(step.position()); 2]).collect::<Vec<_>>(),
        ),
        _ => draw(&mut canvas, &frame, &bridge_strokes(landscape, answer, &frame)),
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
    fn new(landscape: &Landscape, overview: &Overview) -> Self {
        let zoom =
            (READABLE_SIDE as f64 / overview.rows.max(overview.cols).max(1) as f64).round().clamp(1.0, 64.0);
        let [width, height] = landscape.ground.cell_size.unwrap_or([1.0; 2]);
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

fn bridge_strokes(landscape: &Landscape, answer: &Answer, frame: &Frame) -> Vec<[Point; 2]> {
    let date_line = DateLine::of(landscape, answer);
    let (mut strokes, mut drawn) = (Vec::new(), HashSet::new());
    // Of the strokes that fall on the same pixels, one is enough.
    let mut add = |ends: [Point; 2]| {
        strokes.extend(drawn.insert(ends.map(|end| end.map(|at| at as i32))).then_some(ends))
    };
    for bridge in answer.bridges() {
        let ends = [bridge.start(), bridge.end()];
        let [start, end] = ends.map(|end| frame.centre(end));
        if let Some(line) = date_line.filter(|line| line.is_crossed_by(ends)) {
            let turn = (line.turn_cols * frame.cell[0]).copysign(end[0] - start[0]);
            add([start, [end[0] - turn, end[1]]]);
            add([[start[0] + turn, start[1]], end]);
        } else if answer.is_euclidean() {
            add([start, end]);
        } else {
            let chain = bridge.cells().into_iter().map(|cell| frame.centre(cell)).chain([end]);
            chain.fold(start, |from, to| {
                add([from, to]);
                to
            });
        }
    }
    strokes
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

/// The more a cell gains, the larger and redder its dot.
fn draw_openings(canvas: &mut Canvas, frame: &Frame, mut openings: Vec<Opening>) {
    openings.sort_by_key(Opening::gain_cells);
    let most = openings.last().map_or(1, Opening::gain_cells) as f64;
    let (least_radius, best_radius) = (frame.mark_radius(openings.len()) * 0.7, frame.mark_radius(1) * 1.4);
    // Where most cells gain alike, large dots would hide everything.
    let first_large = openings.len().saturating_sub(300);
    for (rank, opening) in openings.iter().enumerate() {
        let share = (opening.gain_cells() as f64 / most).sqrt();
        let radius =
            least_radius + if rank >= first_large { (best_radius - least_radius) * share } else { 0.0 };
        canvas.stroke([frame.centre(opening.position()); 2], radius, mix(FAINT_ANSWER, ANSWER, share));
    }
}
