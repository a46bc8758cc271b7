//! The table, cells and lines of any answer that is a list of bridges.

use std::sync::Arc;

use landbridge::internal::{push, zeroed};
use landbridge::{Bridge, Bridges};
use landbridge_io::error::Result;
use landbridge_io::view::date_line::DateLine;
use landbridge_io::view::figure::{Marks, Position};
use landbridge_io::view::shape::{Shape, ShapeKind};
use landbridge_io::view::table::{ColumnKind, Field, Table};

use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::route::{LengthKind, MapRoute};

/// Bridges, with the route that measured them.
pub struct BridgeList {
    pub route: MapRoute,
    items: Items,
}

enum Items {
    AtMostOne(Option<Bridge>),
    Many(Bridges),
}

type BridgeColumn = (&'static str, ColumnKind, fn(&Bridge) -> Field);

const COLUMNS: [BridgeColumn; 6] = [
    ("to_id", ColumnKind::Id, |bridge| Field::whole(bridge.to_id())),
    ("length", ColumnKind::Measure, |bridge| Field::measure(bridge.length())),
    ("start_row", ColumnKind::Whole, |bridge| Field::whole(bridge.start().0)),
    ("start_col", ColumnKind::Whole, |bridge| Field::whole(bridge.start().1)),
    ("end_row", ColumnKind::Whole, |bridge| Field::whole(bridge.end().0)),
    ("end_col", ColumnKind::Whole, |bridge| Field::whole(bridge.end().1)),
];

impl BridgeList {
    pub fn new(route: MapRoute, bridges: Bridges) -> Self {
        Self { route, items: Items::Many(bridges) }
    }

    pub fn of_one(route: MapRoute, bridge: Option<Bridge>) -> Self {
        Self { route, items: Items::AtMostOne(bridge) }
    }

    pub fn len(&self) -> usize {
        match &self.items {
            Items::AtMostOne(bridge) => bridge.is_some().into(),
            Items::Many(bridges) => bridges.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> Option<Bridge> {
        match &self.items {
            Items::AtMostOne(bridge) => bridge.clone().filter(|_| index == 0),
            Items::Many(bridges) => bridges.get(index),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Bridge> {
        (0..self.len()).map(|index| self.get(index).expect("the index is below the length"))
    }

    pub fn total_length(&self) -> f64 {
        match &self.items {
            Items::AtMostOne(bridge) => bridge.as_ref().map_or(0.0, Bridge::length),
            Items::Many(bridges) => bridges.total_length(),
        }
    }

    /// The route's keys, then `bridge_count` and `total_length`.
    pub fn facts(&self) -> Facts {
        let total_length = self.route.json_length(self.total_length());
        self.route.facts().with("bridge_count", self.len()).with("total_length", total_length)
    }

    /// The cells of all the bridges, each once, in scan order.
    pub fn cells(&self) -> Result<Vec<Position>> {
        let mut cells = Vec::new();
        self.iter().flat_map(|bridge| bridge.cells()).try_for_each(|cell| push(&mut cells, cell))?;
        cells.sort_unstable();
        cells.dedup();
        Ok(cells)
    }

    /// The table `bridges`, with a row for each.
    pub fn table<'a>(&'a self, landscape: &'a Landscape) -> Result<Table<'a>> {
        let table = Table::new("bridges", self.len()).column("from_id", ColumnKind::Id, |row| {
            self.get(row).map_or(Field::Empty, |bridge| Field::whole(bridge.from_id()))
        });
        Ok(self.with_columns(table, landscape, Some))
    }

    /// The table `bridges`, with a row for each region. At most one bridge starts from each.
    pub fn table_by_region<'a>(&'a self, landscape: &'a Landscape) -> Result<Table<'a>> {
        // Counted from 1, so that 0 is none.
        let mut places = zeroed::<u32>(landscape.count() as usize)?;
        self.iter().zip(1..).for_each(|(bridge, place)| places[bridge.from_id() as usize - 1] = place);
        let places = Arc::new(places);
        let table = Table::new("bridges", places.len())
            .column("from_id", ColumnKind::Id, |row| Field::whole(row + 1));
        Ok(self.with_columns(table, landscape, move |row| (places[row] as usize).checked_sub(1)))
    }

    /// `index_of` gives the place in this list of a row's bridge. A row with none has empty entries.
    fn with_columns<'a>(
        &'a self,
        mut table: Table<'a>,
        landscape: &'a Landscape,
        index_of: impl Fn(usize) -> Option<usize> + Clone + Send + Sync + 'a,
    ) -> Table<'a> {
        let bridge_in = move |row| self.get(index_of(row)?);
        for (name, kind, entry) in COLUMNS {
            let bridge_in = bridge_in.clone();
            table = table.column(name, kind, move |row| bridge_in(row).as_ref().map_or(Field::Empty, entry));
        }
        let date_line = self.date_line(landscape);
        table.shapes(ShapeKind::Lines, move |row| {
            let Some(bridge) = bridge_in(row) else { return Ok(Shape::Absent) };
            let [start, end] = [bridge.start(), bridge.end()].map(|cell| landscape.centre(cell));
            Ok(Shape::Lines(match date_line {
                Some(line) if line.lies_between(bridge.start().1 as f64, bridge.end().1 as f64) => {
                    line.split(start, end)
                }
                _ => vec![vec![start, end]],
            }))
        })
    }

    /// The bridges as lines in a figure.
    pub fn marks(&self, landscape: &Landscape) -> Result<Marks> {
        let centre = |(row, col): Position| [col as f64 + 0.5, row as f64 + 0.5];
        let date_line = self.date_line(landscape);
        let mut lines = Vec::new();
        for bridge in self.iter() {
            let [start, end] = [bridge.start(), bridge.end()].map(centre);
            if let Some(line) = date_line.filter(|line| line.lies_between(start[0], end[0])) {
                let turn = line.turn_cols.copysign(end[0] - start[0]);
                lines.extend([vec![start, [end[0] - turn, end[1]]], vec![[start[0] + turn, start[1]], end]]);
            } else if self.route.lengths == LengthKind::Ground {
                push(&mut lines, vec![start, end])?;
            } else {
                let cells = bridge.cells().into_iter().map(centre);
                push(&mut lines, [start].into_iter().chain(cells).chain([end]).collect())?;
            }
        }
        Ok(Marks::Lines(lines))
    }

    /// Only straight lines on the globe may cross it.
    fn date_line(&self, landscape: &Landscape) -> Option<DateLine> {
        let may_cross = self.route.lengths == LengthKind::Ground && landscape.scale.is_lon_lat;
        DateLine::of(&landscape.position, landscape.grid().cols()).filter(|_| may_cross)
    }
}
