//! Where a world map's two edges meet, for the lines that take the short way round.

use crate::geo::Georeference;
use crate::geo::units::GroundScale;
use crate::view::shape::{Line, Point};

#[derive(Clone, Copy)]
pub struct DateLine {
    /// Its x on the western side.
    west: f64,
    /// Once around the globe, in x.
    turn: f64,
    /// Once around the globe, in columns.
    pub turn_cols: f64,
}

impl DateLine {
    /// That of a map of so many columns, if its rows are parallels.
    pub fn of(position: &Georeference, scale: &GroundScale, cols: usize) -> Option<Self> {
        let (transform, turn_cols) = (position.transform?, scale.geometry.period()?);
        let turn = turn_cols * transform.across[0].abs();
        let edges = [0, cols].map(|col| transform.point(0.0, col as f64)[0]);
        // A map that runs from 0 to 360 degrees has its seam at its own edge.
        let is_centred = edges.iter().all(|edge| edge.abs() <= turn / 2.0);
        let west = if is_centred { -turn / 2.0 } else { edges[0].min(edges[1]) };
        Some(Self { west, turn, turn_cols })
    }

    /// Whether the short way between two columns crosses it.
    pub fn lies_between(&self, first_col: f64, second_col: f64) -> bool {
        (first_col - second_col).abs() > self.turn_cols / 2.0
    }

    /// A line that crosses it, as the parts on either side.
    pub fn split(&self, start: Point, end: Point) -> Vec<Line> {
        let east = self.west + self.turn;
        let (leaves, enters) = if start[0] < end[0] { (self.west, east) } else { (east, self.west) };
        let before = (leaves - start[0]).abs();
        let after = (end[0] - enters).abs();
        let y = start[1] + (end[1] - start[1]) * before / (before + after).max(f64::MIN_POSITIVE);
        vec![vec![start, [leaves, y]], vec![[enters, y], end]]
    }
}
