//! The table, cells and lines of any answer that is a list of bridges.

use std::sync::Arc;

use landbridge::{Bridge, Bridges};
use landbridge_io::error::Result;
use landbridge_io::geo::units::TrueSizes;
use landbridge_io::view::date_line::DateLine;
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::{Detail, Shape, ShapeKind};
use landbridge_io::view::table::{ColumnKind, Field, Table};
use landbridge_support::job::{Job, pieces};
use landbridge_support::memory::{collect, zeroed};

use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::route::{LengthKind, MapRoute};
use crate::views::depiction::{Depiction, Marks};
use crate::views::regions::{self, id_field, name_field};
use crate::views::{course, groups};
use crate::words::counted;

/// Enough bridges to be worth a task.
const BATCH: usize = 64;

/// Bridges, with the route that measured them.
pub struct BridgeList {
    pub route: MapRoute,
    items: Items,
}

enum Items {
    AtMostOne(Option<Bridge>),
    Many(Bridges),
}

type BridgeColumn = (&'static str, ColumnKind, fn(&Bridge, &Landscape) -> Field);

const COLUMNS: [BridgeColumn; 6] = [
    ("to_id", ColumnKind::Id, |bridge, landscape| id_field(landscape, bridge.to_id())),
    ("length", ColumnKind::Measure, |bridge, _| Field::measure(bridge.length())),
    ("start_row", ColumnKind::Whole, |bridge, _| Field::whole(bridge.start().0)),
    ("start_col", ColumnKind::Whole, |bridge, _| Field::whole(bridge.start().1)),
    ("end_row", ColumnKind::Whole, |bridge, _| Field::whole(bridge.end().0)),
    ("end_col", ColumnKind::Whole, |bridge, _| Field::whole(bridge.end().1)),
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
    pub fn cells(&self, landscape: &Landscape) -> Result<Vec<Position>> {
        match &self.items {
            Items::Many(bridges) => Ok(bridges.cells(&landscape.control)?),
            Items::AtMostOne(bridge) => {
                let mut cells = bridge.as_ref().map_or(Ok(Vec::new()), Bridge::try_cells)?;
                cells.sort_unstable();
                Ok(cells)
            }
        }
    }

    /// The table `bridges`, with a row for each.
    pub fn table<'a>(&'a self, landscape: &'a Landscape) -> Result<Table<'a>> {
        let from = |row| self.get(row).map_or(0, |bridge| bridge.from_id());
        self.rows(self.len(), from, Some, landscape)
    }

    /// The table `bridges`, with a row for each region. At most one bridge starts from each.
    pub fn table_by_region<'a>(&'a self, landscape: &'a Landscape) -> Result<Table<'a>> {
        // Counted from 1, so that 0 is none.
        let mut places = zeroed::<u32>(landscape.count() as usize)?;
        self.iter().zip(1..).for_each(|(bridge, place)| places[bridge.from_id() as usize - 1] = place);
        let places = Arc::new(places);
        let index_of = move |row: usize| (places[row] as usize).checked_sub(1);
        self.rows(landscape.count() as usize, |row| row as u32 + 1, index_of, landscape)
    }

    /// The table `regions`, with the groups that the bridges make.
    pub fn regions_table<'a>(&self, landscape: &'a Landscape, detail: Detail) -> Result<Table<'a>> {
        regions::table(landscape, Some(groups::joined_by_bridges(landscape, self.iter())?), detail)
    }

    /// `from` gives the region that a row starts from, and `index_of` the place of its bridge in this list. A
    /// row with no bridge has empty entries.
    fn rows<'a>(
        &'a self,
        len: usize,
        from: impl Fn(usize) -> u32 + Copy + Send + Sync + 'a,
        index_of: impl Fn(usize) -> Option<usize> + Clone + Send + Sync + 'a,
        landscape: &'a Landscape,
    ) -> Result<Table<'a>> {
        let ground_lengths = self.ground_lengths(landscape)?;
        let ground_length_in = {
            let index_of = index_of.clone();
            let is_known = landscape.scale.true_sizes == TrueSizes::AreasAndLengths;
            move |row| index_of(row).map(|index| ground_lengths[index]).filter(|_| is_known)
        };
        let bridge_in = move |row| self.get(index_of(row)?);
        let column = |table: Table<'a>, (name, kind, entry): BridgeColumn| {
            let bridge_in = bridge_in.clone();
            table.column(name, kind, move |row| {
                bridge_in(row).map_or(Field::Empty, |bridge| entry(&bridge, landscape))
            })
        };

        let table = Table::new("bridges", len)
            .column("from_id", ColumnKind::Id, move |row| id_field(landscape, from(row)));
        let mut table = COLUMNS.into_iter().fold(table, column).measures("ground_length", ground_length_in);
        if landscape.has_names() {
            table = table.column("from_name", ColumnKind::Text, move |row| name_field(landscape, from(row)));
            table = column(
                table,
                ("to_name", ColumnKind::Text, |bridge, landscape| name_field(landscape, bridge.to_id())),
            );
        }
        let date_line = self.date_line(landscape);
        let kind = if date_line.is_some() { ShapeKind::Lines } else { ShapeKind::Line };
        Ok(table.shapes(kind, move |row| {
            let Some(bridge) = bridge_in(row) else { return Ok(Shape::Absent) };
            let [start, end] = course::ends(&bridge);
            let points = course::turning_points(&bridge, &self.route)?;
            let points = collect(points.into_iter().map(|(row, col)| landscape.point(row, col)))?;
            Ok(match date_line {
                _ if start == end => Shape::Empty,
                Some(line) if line.lies_between(start.1, end.1) => {
                    Shape::Lines(line.split(points[0], points[1]))
                }
                _ => Shape::Lines(vec![points]),
            })
        }))
    }

    /// Spares each later question about a bridge's cells a search of its own.
    fn trace_all(&self, landscape: &Landscape) -> Result<()> {
        match &self.items {
            Items::Many(bridges) => Ok(bridges.trace(&landscape.control)?),
            Items::AtMostOne(_) => Ok(()),
        }
    }

    fn ground_lengths(&self, landscape: &Landscape) -> Result<Vec<f64>> {
        self.trace_all(landscape)?;
        let mut lengths = zeroed(self.len())?;
        let job = Job::new(&landscape.control, "tracing bridges", self.len());
        job.map(
            pieces(0..self.len(), BATCH).zip(lengths.chunks_mut(BATCH)),
            |(batch, lengths)| -> Result<()> {
                let ruler = course::ruler(&self.route, landscape);
                for (length, bridge) in lengths.iter_mut().zip(batch.filter_map(|index| self.get(index))) {
                    *length = ruler(&bridge)?;
                }
                Ok(job.advance(lengths.len())?)
            },
        )?;
        Ok(lengths)
    }

    /// A figure of them all, under a title that goes on to count them. Where they are too many, the longest are
    /// drawn, since the shortest could not be seen.
    pub fn depiction(&self, title: &str) -> Depiction {
        let limit = self.route.max_length.filter(|length| length.is_finite());
        let limit =
            limit.map_or(String::new(), |length| format!(" of up to {}", self.route.describe(length)));
        let marks = Marks::of("bridges", "bridge").greatest_first("length");
        Depiction::new(format!("{title}: {}{limit}", counted(self.len(), "bridge")))
            .marks(marks.numbered_by("from_id", "the regions that the longest bridges join"))
    }

    /// Only straight lines on the globe may cross it.
    fn date_line(&self, landscape: &Landscape) -> Option<DateLine> {
        let may_cross = self.route.lengths == LengthKind::Line;
        DateLine::of(&landscape.position, &landscape.scale, landscape.grid().cols()).filter(|_| may_cross)
    }
}
