//! The part of the map to show, where the answer fills only a little of it.

use std::ops::Range;

use landbridge_io::raster::window::Window;
use landbridge_io::view::figure::Figure;
use landbridge_io::view::shape::{Bounds, union};

use crate::figure::Drawing;
use crate::views::depiction::RegionColours;

/// A close-up is worth having if it takes at most this share of the map's cells.
const GREATEST_SHARE: f64 = 0.25;
/// The close-up is so many times as wide and as high as the answer.
const WIDENING: f64 = 1.4;
/// It has at least so many cells each way, to show what lies around the answer.
const FEWEST_CELLS: f64 = 60.0;
/// Its width over its height, in pixels, is at least the first and at most the second of these.
const ASPECTS: [f64; 2] = [1.25, 2.0];

impl Drawing<'_> {
    /// The window around the answer in `whole`, which is this drawing's figure, if a close-up would help.
    pub(super) fn close_up(&self, whole: &Figure) -> Option<Window> {
        let [left, right, top, bottom] = self.extent(whole).filter(|_| !self.frame.shows_cells())?;
        let [cols, rows] = [right - left, bottom - top].map(|side| (side * WIDENING).max(FEWEST_CELLS));
        let [width, height] = self.frame.to_pixels.cell_size();
        let cols = cols.max(rows * height / width * ASPECTS[0]);
        let rows = rows.max(cols * width / height / ASPECTS[1]);
        let map = &self.frame.window;
        let window = Window {
            rows: range_around(top.midpoint(bottom), rows, map.rows.len()),
            cols: range_around(left.midpoint(right), cols, map.cols.len()),
        };
        (window.len() as f64 <= GREATEST_SHARE * map.len() as f64).then_some(window)
    }

    /// The box around the marks, the callouts and the layer; and around the regions, where
    /// they are the answer.
    fn extent(&self, figure: &Figure) -> Option<Bounds> {
        let marks = figure.marks.iter().flat_map(|set| &set.marks).filter(|mark| mark.width > 0.0);
        let marks = marks.filter_map(|mark| mark.shape.bounds()).reduce(union);
        let is_about_regions = matches!(self.depiction.regions, RegionColours::By(_))
            || (marks.is_none() && self.layer.is_empty());
        let is_in_answer = |&index: &usize| {
            (is_about_regions && self.tiles[index].region != 0)
                || self.layer.get(index).is_some_and(|value| !value.is_nan())
        };
        let tiles = (0..self.tiles.len()).filter(is_in_answer).map(|index| {
            let Window { rows, cols } = self.tiling.cells_of(index);
            [cols.start, cols.end, rows.start, rows.end].map(|edge| edge as f64)
        });
        let callouts = figure
            .labels
            .iter()
            .filter(|label| label.row.is_none())
            .map(|label| label.at)
            .map(|[x, y]| [x, x, y, y]);
        tiles.chain(callouts).chain(marks).reduce(union)
    }
}

/// About `length` of `count` rows or columns, as near to being centred on `middle` as they can be.
fn range_around(middle: f64, length: f64, count: usize) -> Range<usize> {
    let length = (length.ceil() as usize).min(count);
    let start = ((middle - length as f64 / 2.0).round() as usize).min(count - length);
    start..start + length
}
