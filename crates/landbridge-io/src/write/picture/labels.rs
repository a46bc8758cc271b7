//! Numbers on the map. Each takes the first place near its point where it hides no other, nor another's point;
//! and if it can, no dot either.

use std::f64::consts::TAU;

use crate::view::colour::{Colour, PAPER};
use crate::view::figure::{Label, Mark};
use crate::view::shape::{Bounds, Point, Shape};
use crate::write::picture::canvas::{Canvas, Outline};
use crate::write::picture::font::Font;
use crate::write::picture::map::Map;

const HEIGHT: f64 = 32.0;
const WIDEST_NAME: f64 = 260.0;
/// The gaps to try between a point and a label that stands aside.
const GAPS: [f64; 4] = [20.0, 44.0, 72.0, 104.0];
const DIRECTIONS: usize = 12;
/// The radius around a point that its label's line, and other labels, keep out of.
const CLEARANCE: f64 = 10.0;

/// A number in a frame with round ends.
pub(super) struct Badge {
    font: Font,
    text: String,
    colour: Colour,
}

impl Badge {
    /// A name that the font cannot write is left out, since the number says as much.
    pub(super) fn new(number: &str, name: Option<&str>, colour: Colour) -> Self {
        let font = Font::bold(20.0);
        let text = match name.filter(|name| font.has_all_of(name)) {
            Some(name) => format!("{number} {}", font.shorten(name, WIDEST_NAME)),
            None => number.into(),
        };
        Self { font, text, colour }
    }

    pub(super) fn width(&self) -> f64 {
        (self.font.width(&self.text) + 18.0).max(HEIGHT)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, [x, y]: Point) {
        let reach = (self.width() - HEIGHT) / 2.0;
        let spine = Outline::line([x - reach, y], [x + reach, y]);
        canvas.stroke(&spine, HEIGHT, self.colour);
        canvas.stroke(&spine, HEIGHT - 4.0, PAPER);
        canvas.fill(&self.font.centred(&self.text, [x, y]), self.colour);
    }
}

pub(super) fn draw(map: &Map<'_>, canvas: &mut Canvas) {
    let labels = &map.figure.labels;
    let [page_width, _] = canvas.size().map(|pixels| pixels as f64);
    // A label may reach a little over the map's edge, but not to the words above and below it.
    let top = map.corner[1] as f64 - HEIGHT / 2.0;
    let bottom = top + map.figure.frame.size[1] as f64 + HEIGHT;
    let points: Vec<_> =
        labels.iter().filter(|label| label.stands_aside).map(|label| map.pixel(label.at)).collect();
    let mut taken: Vec<_> = points.iter().map(|&point| around(point, [2.0 * CLEARANCE; 2])).collect();

    let dots = dots(map);

    let mut placed = Vec::new();
    for label in labels {
        let badge = Badge::new(&label.number, label.name.as_deref(), label.colour);
        let size = [badge.width() + 2.0, HEIGHT + 2.0];
        let point = map.pixel(label.at);
        let is_free = |&centre: &Point| {
            let own @ [left, right, above, below] = around(centre, size);
            let is_on_page = left >= 0.0 && right <= page_width && above >= top && below <= bottom;
            is_on_page && !taken.iter().any(|&other| overlap(own, other))
        };
        // A label in the middle of a large region says more there than beside it.
        let hides_no_dot =
            |&centre: &Point| centre == point || !dots.iter().any(|&dot| overlap(around(centre, size), dot));
        let free = || places(label, point, size).filter(is_free);
        if let Some(centre) = free().find(hides_no_dot).or_else(|| free().next()) {
            taken.push(around(centre, size));
            draw_leader(canvas, point, centre, label.colour);
            placed.push((badge, centre));
        }
    }
    placed.iter().for_each(|(badge, centre)| badge.draw(canvas, *centre));
}

fn dots(map: &Map<'_>) -> Vec<Bounds> {
    let dot = |mark: &Mark| match mark.shape {
        Shape::Point(point) => Some(around(map.pixel(point), [mark.width; 2])),
        _ => None,
    };
    map.figure.marks.iter().flat_map(|set| &set.marks).filter_map(dot).collect()
}

/// The centres to try, the best first.
fn places(label: &Label, [x, y]: Point, [width, height]: [f64; 2]) -> impl Iterator<Item = Point> {
    let ring = move |gap: f64| {
        (0..DIRECTIONS).map(move |step| {
            let (sine, cosine) = (TAU * (step as f64 / DIRECTIONS as f64 - 0.125)).sin_cos();
            [(x + cosine * (gap + width / 2.0)).round(), (y + sine * (gap + height / 2.0)).round()]
        })
    };
    let on_the_point = if label.stands_aside { Vec::new() } else { vec![[x, y]] };
    on_the_point.into_iter().chain(GAPS.into_iter().flat_map(ring))
}

/// The line from a label to its point.
fn draw_leader(canvas: &mut Canvas, point: Point, centre: Point, colour: Colour) {
    let length = (centre[0] - point[0]).hypot(centre[1] - point[1]);
    if length > CLEARANCE {
        let tip = [0, 1].map(|axis| point[axis] + (centre[axis] - point[axis]) * CLEARANCE / length);
        let line = Outline::line(tip, centre);
        canvas.stroke_faintly(&line, 4.5, PAPER, 0.8);
        canvas.stroke(&line, 2.0, colour);
    }
}

fn around([x, y]: Point, [width, height]: [f64; 2]) -> Bounds {
    [x - width / 2.0, x + width / 2.0, y - height / 2.0, y + height / 2.0]
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    a[0] < b[1] && b[0] < a[1] && a[2] < b[3] && b[2] < a[3]
}
