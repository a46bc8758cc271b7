//! A route on one map, where its lengths have a unit.

use landbridge::{Bridge, BridgeOptions, Route};
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::units::{TrueSizes, Unit};
use landbridge_io::message::{Message, Setting, message};
use landbridge_io::view::figure::Position;
use serde_json::Value;

use crate::amount::{Length, require_true};
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::route::{LengthKind, WideUnit};
use crate::words;

#[derive(Clone)]
pub struct MapRoute {
    pub name: &'static str,
    pub route: Route,
    pub lengths: LengthKind,
    /// As the JSON key of that name has it.
    pub length_unit: &'static str,
    pub max_length: Option<f64>,
    pub options: BridgeOptions,
    /// What a summary must say of how the options were taken.
    pub notes: Vec<Message>,
    /// The unit that bridges are for, if it is wider than a cell.
    pub wide_unit: Option<WideUnit>,
}

impl MapRoute {
    /// Longer bridges do not exist.
    pub fn limit_to(&mut self, length: f64) {
        self.max_length = Some(length);
        self.options = std::mem::take(&mut self.options).max_length(length);
    }

    /// A length that an option gives, in the route's unit.
    pub fn measure(
        &mut self,
        Length(amount): Length,
        setting: Setting,
        landscape: &Landscape,
    ) -> Result<f64> {
        let length = amount.in_unit(landscape.unit(), setting)?;
        let needs_unit = landscape.unit() == Unit::Metre && length > 0.0 && length.is_finite();
        match (self.lengths, amount.is_metric) {
            (LengthKind::Cells, true) => self.in_cells(length, setting, landscape),
            // A plain number might well be meant as cells, which the path route would count.
            (LengthKind::Way, false) if needs_unit => Err(Error::usage(message![
                setting,
                " needs its unit on the ground route: write {length}m for metres, or count cells with ",
                option!(route).set_to("path")
            ])),
            (LengthKind::Cost, true) => {
                let (distance, cost) = (words::length(length, "m"), self.describe(length));
                self.notes.push(message![
                    "A length of {distance} is taken as {cost}: the cost of that distance where every cell costs 1."
                ]);
                Ok(length)
            }
            _ => Ok(length),
        }
    }

    fn in_cells(&self, metres: f64, setting: Setting, landscape: &Landscape) -> Result<f64> {
        require_true(&landscape.scale, TrueSizes::AreasAndLengths, message![setting, " in metres"])?;
        let Some(side) = square_side(landscape) else {
            return Err(Error::usage(message![
                setting,
                " is in metres, but the map's cells are not square, and the ",
                self.name,
                " route counts them: give a number of cells, or try ",
                option!(route).set_to("ground")
            ]));
        };
        // 0.3 m over cells of 0.1 m is a hair less than 3 in binary.
        let cells = metres / side;
        Ok(if is_near(cells.round(), cells, 1e-9) { cells.round() } else { cells })
    }

    /// The map whose regions the bridges join.
    pub fn regions_of<'a>(&'a self, landscape: &'a Landscape) -> &'a Landscape {
        self.wide_unit.as_ref().map_or(landscape, |unit| &unit.places)
    }

    /// The cells that one bridge opens, in order.
    pub fn cells_of(&self, bridge: &Bridge, landscape: &Landscape) -> Result<Vec<Position>> {
        let cells = bridge.try_cells()?;
        match &self.wide_unit {
            Some(unit) => unit.sweep(&cells, landscape.grid()),
            None => Ok(cells),
        }
    }

    /// The keys that every answer about bridges begins with.
    pub fn facts(&self) -> Facts {
        Facts::new().with("route", self.name).with("length_unit", self.length_unit)
    }

    /// A length for JSON, in which counts of cells are integers.
    pub fn json_length(&self, length: f64) -> Value {
        if self.lengths == LengthKind::Cells { (length as u64).into() } else { length.into() }
    }

    /// A length for people.
    pub fn describe(&self, length: f64) -> String {
        words::length(length, self.length_unit)
    }

    /// The same, and for a count of square cells how far that is: `10 cells (300 m)`.
    pub fn describe_with_distance(&self, length: f64, landscape: &Landscape) -> String {
        let side = square_side(landscape)
            .filter(|_| self.lengths == LengthKind::Cells && landscape.unit() == Unit::Metre)
            .filter(|_| landscape.scale.true_sizes == TrueSizes::AreasAndLengths);
        let distance = side.map_or(String::new(), |side| format!(" ({})", words::length(length * side, "m")));
        self.describe(length) + &distance
    }

    /// The summary of an answer that has no bridge.
    pub fn no_bridge(&self, landscape: &Landscape) -> String {
        if landscape.count() < 2 {
            return "No bridge: there are fewer than two regions.".into();
        }
        let limit = match self.max_length.filter(|length| length.is_finite()) {
            Some(length) => format!("within {}", self.describe(length)),
            None => "with these options".into(),
        };
        format!("No bridge: no two regions can be joined by the {} route {limit}.", self.name)
    }
}

/// The side of a cell in the map's unit, if all cells are alike and are square to within 1%.
pub(super) fn square_side(landscape: &Landscape) -> Option<f64> {
    let area = landscape.scale.cell_area?;
    let [width, height] = landscape.scale.cell_size.unwrap_or([1.0; 2]);
    // A sheared cell has less area than its sides would give.
    let is_square =
        is_near(width.min(height), width.max(height), 0.01) && is_near(area, width * height, 0.01);
    is_square.then_some(width.midpoint(height))
}

fn is_near(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * b
}
