//! The map of a figure: its tiles, and its marks over them.

use crate::raster::window::Window;
use crate::view::colour::{Colour, FAINT_INK, INK, PAPER};
use crate::view::figure::{Figure, Mark, MarkSet};
use crate::view::shape::{Point, Shape};
use crate::write::picture::canvas::{Canvas, Outline};

/// A thinner mark gets no white edge, which would hide more of the map than the mark does.
const THINNEST_EDGED: f64 = 2.0;

/// A figure's map at its place on the page.
pub(super) struct Map<'a> {
    pub(super) figure: &'a Figure,
    /// The top left pixel of its box.
    pub(super) corner: [usize; 2],
}

impl Map<'_> {
    pub(super) fn pixel(&self, point: Point) -> Point {
        let [x, y] = self.figure.frame.pixel(point);
        [x + self.corner[0] as f64, y + self.corner[1] as f64]
    }

    /// Each pixel takes the colour of the tile under its centre.
    pub(super) fn draw_tiles(&self, canvas: &mut Canvas) {
        let Figure { frame, tiling, colours, .. } = self.figure;
        let axes = [tiling.cols, tiling.rows];
        let tile_at = |pixel: Point| {
            let point = frame.to_pixels.locate(pixel);
            [0, 1].map(|axis| (point[axis] - axes[axis].first as f64) / axes[axis].cells_per_tile())
        };
        let [first, second] = [0.5, 1.5].map(|x| tile_at([x, 0.5]));
        let step = [second[0] - first[0], second[1] - first[1]];
        let [cols, rows] = axes.map(|axis| 0.0..axis.tiles as f64);
        for y in 0..frame.size[1] {
            let start = tile_at([0.5, y as f64 + 0.5]);
            for x in 0..frame.size[0] {
                let col = start[0] + step[0] * x as f64;
                let row = start[1] + step[1] * x as f64;
                if cols.contains(&col) && rows.contains(&row) {
                    let colour = colours[row as usize * tiling.cols.tiles + col as usize];
                    canvas.set([self.corner[0] + x, self.corner[1] + y], colour);
                }
            }
        }
        if frame.shows_cells() {
            self.draw_grid(canvas);
        }
        let borders = self.figure.borders.iter().map(|ends| ends.map(|end| self.pixel(end)));
        canvas.stroke(&Outline::of_lines(borders), if frame.shows_cells() { 4.0 } else { 2.0 }, PAPER);
    }

    fn draw_grid(&self, canvas: &mut Canvas) {
        let Window { rows, cols } = &self.figure.frame.window;
        let across = rows.clone().skip(1).map(|row| [[cols.start, row], [cols.end, row]]);
        let down = cols.clone().skip(1).map(|col| [[col, rows.start], [col, rows.end]]);
        let lines = across.chain(down).map(|ends| ends.map(|end| self.cell_corner(end)));
        canvas.stroke_faintly(&Outline::of_lines(lines), 1.5, PAPER, 0.4);
    }

    pub(super) fn draw_border(&self, canvas: &mut Canvas) {
        canvas.stroke(&self.outline_of(&self.figure.frame.window), 1.5, FAINT_INK);
    }

    /// Frames the part that a close-up shows, with a line of `width` pixels.
    pub(super) fn draw_part(&self, canvas: &mut Canvas, part: &Window, width: f64) {
        canvas.stroke(&self.outline_of(part), 2.0 * width, PAPER);
        canvas.stroke(&self.outline_of(part), width, INK);
    }

    fn outline_of(&self, Window { rows, cols }: &Window) -> Outline {
        let [left, right, top, bottom] = [cols.start, cols.end, rows.start, rows.end];
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
        Outline::of_lines([corners.map(|corner| self.cell_corner(corner))])
    }

    fn cell_corner(&self, corner: [usize; 2]) -> Point {
        self.pixel(corner.map(|count| count as f64))
    }

    /// White edges make marks stand out from any colour. They go first, so that none cuts another mark.
    pub(super) fn draw_marks(&self, canvas: &mut Canvas) {
        for set in &self.figure.marks {
            for mark in set.marks.iter().filter(|mark| mark.width >= THINNEST_EDGED) {
                self.draw_mark(canvas, set, mark, mark.width + (mark.width * 0.6).min(3.0), PAPER);
            }
            for mark in set.marks.iter().rev().filter(|mark| mark.width > 0.0) {
                self.draw_mark(canvas, set, mark, mark.width, mark.colour);
            }
        }
    }

    fn draw_mark(&self, canvas: &mut Canvas, set: &MarkSet, mark: &Mark, width: f64, colour: Colour) {
        let outline_of = |lines: &[Vec<Point>]| {
            Outline::of_lines(lines.iter().map(|line| line.iter().map(|&point| self.pixel(point))))
        };
        match &mark.shape {
            Shape::Absent | Shape::Empty => {}
            Shape::Point(point) => canvas.dot(self.pixel(*point), width, colour),
            Shape::Lines(lines) => canvas.stroke(&outline_of(lines), width, colour),
            Shape::Polygons(polygons) => {
                for outline in polygons.iter().map(|rings| outline_of(rings)) {
                    if !set.is_hollow {
                        canvas.fill(&outline, colour);
                    }
                    canvas.stroke(&outline, width, colour);
                }
            }
        }
    }
}
