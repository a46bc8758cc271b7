//! The keys, tables and raster of current.

use landbridge_io::error::Result;
use landbridge_io::message::Message;
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::{Detail, Shape, ShapeKind};
use landbridge_io::view::table::{ColumnKind, Table};

use crate::answer::Findings;
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::questions::flow::pinch_points::{self, PinchPoint};
use crate::questions::flow::wording;
use crate::views::account::Account;
use crate::views::cells::with_centres;
use crate::views::depiction::Depiction;
use crate::views::no_such_table;
use crate::views::regions::{self, id_field, name_field};

pub(super) struct Found {
    pub(super) flow: landbridge::Flow,
    pub(super) window: Option<WindowUsed>,
    pub(super) largest_current: Option<f32>,
    pub(super) pinch_points: Vec<PinchPoint>,
}

#[derive(Clone, Copy)]
pub(super) struct WindowUsed {
    /// The radius, in the map's unit.
    pub(super) radius: f64,
    pub(super) stride: usize,
    pub(super) is_normalized: bool,
}

impl Found {
    pub(super) fn new(
        flow: landbridge::Flow,
        window: Option<WindowUsed>,
        landscape: &Landscape,
    ) -> Result<Self> {
        let (largest_current, pinch_points) =
            pinch_points::find(&flow.currents, window.is_none(), landscape)?;
        Ok(Self { flow, window, largest_current, pinch_points })
    }

    pub(super) fn group_count(&self) -> u32 {
        self.flow.groups.iter().copied().max().unwrap_or(0)
    }

    /// Each row is the straight line between the centroids of its regions.
    fn pairs_table<'a>(&'a self, landscape: &'a Landscape, detail: Detail) -> Result<Table<'a>> {
        let pairs = &self.flow.pairs;
        let mut table = Table::new("pairs", pairs.len())
            .column("from_id", ColumnKind::Id, |row| id_field(landscape, pairs[row].from))
            .column("to_id", ColumnKind::Id, |row| id_field(landscape, pairs[row].to))
            .measures("resistance", |row| pairs[row].resistance);
        if landscape.has_names() {
            table = table
                .column("from_name", ColumnKind::Text, |row| name_field(landscape, pairs[row].from))
                .column("to_name", ColumnKind::Text, |row| name_field(landscape, pairs[row].to));
        }
        let regions = if detail == Detail::Columns { Vec::new() } else { landscape.measures()? };
        Ok(table.shapes(ShapeKind::Line, move |row| {
            let centroids =
                [pairs[row].from, pairs[row].to].map(|number| regions[number as usize - 1].centroid());
            Ok(Shape::Lines(vec![centroids.map(|(row, col)| landscape.point(row + 0.5, col + 0.5)).to_vec()]))
        }))
    }

    fn pinch_points_table<'a>(&'a self, landscape: &'a Landscape) -> Table<'a> {
        let points = &self.pinch_points;
        let table = Table::new("pinch_points", points.len())
            .wholes("rank", |row| row + 1)
            .wholes("row", |row| points[row].cell.0)
            .wholes("col", |row| points[row].cell.1)
            .measures("current", |row| f64::from(points[row].current));
        with_centres(table, landscape, |row| points[row].cell)
    }
}

impl Findings for Found {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        let facts = match self.window {
            None => {
                Facts::new().with("pair_count", self.flow.pairs.len()).with("group_count", self.group_count())
            }
            Some(window) => Facts::new().with("radius", window.radius).with("stride", window.stride),
        };
        Ok(facts.with("largest_current", self.largest_current.map(f64::from)))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        Ok(wording::summary(self, landscape))
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "pairs" => self.pairs_table(landscape, detail),
            "pinch_points" => Ok(self.pinch_points_table(landscape)),
            "regions" if self.window.is_some() => regions::table(landscape, None, detail),
            "regions" => {
                let table = regions::table(landscape, Some(self.flow.groups.clone()), detail)?;
                Ok(table.measures("current", |row| self.flow.region_currents[row]))
            }
            _ => Err(no_such_table(name)),
        }
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        let mut cells: Vec<_> = self.pinch_points.iter().map(|point| point.cell).collect();
        cells.sort_unstable();
        Ok(cells)
    }

    fn layer<'a>(&'a self, landscape: &'a Landscape) -> Result<Layer<'a>> {
        let cols = landscape.grid().cols();
        Ok(Layer::new(landscape.shape(), move |first_row, out: &mut [f32]| {
            out.copy_from_slice(&self.flow.currents[first_row * cols..][..out.len()]);
            Ok(())
        }))
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        Ok(wording::account(self, landscape))
    }

    fn depiction(&self, landscape: &Landscape) -> Depiction {
        wording::depiction(self, landscape)
    }
}
