//! The keys, tables, raster and summary of corridors.

use std::sync::Arc;

use landbridge::{Corridor, Outlines};
use landbridge_io::error::Result;
use landbridge_io::message::{Message, message};
use landbridge_io::view::figure::Position;
use landbridge_io::view::layer::Layer;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::{ColumnKind, Field, Table};
use landbridge_support::memory::{collect, push};

use crate::answer::Findings;
use crate::facts::Facts;
use crate::landscape::Landscape;
use crate::questions::corridors::unreached::unreached_line;
use crate::views::account::Account;
use crate::views::bridges::BridgeList;
use crate::views::cells::with_centres;
use crate::views::depiction::{Depiction, Marks, Shading};
use crate::views::no_such_table;
use crate::views::outlines::with_outlines;
use crate::views::places::Places;
use crate::views::regions::{id_field, name_field, short_name};
use crate::words::{self, counted, greatest};

/// The summary lists so many necks.
const LISTED: usize = 5;

pub(super) struct Found {
    pub(super) found: landbridge::Corridors,
    pub(super) bridges: BridgeList,
    pub(super) slack_in_words: String,
}

impl Found {
    /// The numbers of the two regions of a corridor.
    fn ends(&self, index: usize) -> [u32; 2] {
        self.bridges.get(index).map_or([0; 2], |bridge| [bridge.from_id(), bridge.to_id()])
    }

    /// Appends two columns about the regions of each row's corridor.
    fn with_ends<'a>(
        &'a self,
        mut table: Table<'a>,
        (names, kind, field): EndColumns,
        landscape: &'a Landscape,
        corridor_of: impl Fn(usize) -> usize + Clone + Send + Sync + 'a,
    ) -> Table<'a> {
        if kind == ColumnKind::Text && !landscape.has_names() {
            return table;
        }
        for (end, name) in names.into_iter().enumerate() {
            let corridor_of = corridor_of.clone();
            table = table.column(name, kind, move |row| field(landscape, self.ends(corridor_of(row))[end]));
        }
        table
    }

    fn corridors_table<'a>(&'a self, landscape: &'a Landscape, detail: Detail) -> Result<Table<'a>> {
        let corridors = self.found.corridors();
        let table = self
            .with_ends(Table::new("corridors", corridors.len()), IDS, landscape, |row| row)
            .measures("length", |row| self.bridges.get(row).map(|bridge| bridge.length()))
            .wholes("cells", |row| corridors[row].cells().len())
            .measures("area", |row| corridors[row].area())
            .wholes("neck_cells", |row| corridors[row].neck().len());
        let table = self.with_ends(table, NAMES, landscape, |row| row);
        if detail == Detail::Columns {
            return Ok(table);
        }
        let outlines = Outlines::of_cells(corridors.iter().map(|corridor| corridor.cells()))?;
        Ok(with_outlines(table, outlines, landscape))
    }

    /// Each cell of each neck, with the index of its corridor.
    fn necks(&self) -> Result<Vec<(usize, Position)>> {
        let mut necks = Vec::new();
        for (index, corridor) in self.found.corridors().iter().enumerate() {
            corridor.neck().try_for_each(|cell| push(&mut necks, (index, cell)))?;
        }
        Ok(necks)
    }

    fn necks_table<'a>(&'a self, landscape: &'a Landscape) -> Result<Table<'a>> {
        let necks = Arc::new(self.necks()?);
        let table = Table::new("necks", necks.len());
        let corridor_of = {
            let necks = necks.clone();
            move |row: usize| necks[row].0
        };
        let cell_of = move |row: usize| necks[row].1;
        let [row_of, col_of] = [cell_of.clone(), cell_of.clone()];
        let table = self
            .with_ends(table, IDS, landscape, corridor_of.clone())
            .wholes("row", move |row| row_of(row).0)
            .wholes("col", move |row| col_of(row).1);
        Ok(self.with_ends(with_centres(table, landscape, cell_of), NAMES, landscape, corridor_of))
    }

    /// The corridors that have the narrowest necks, each with the cell in the middle of its neck.
    pub(super) fn narrowest(&self) -> impl Iterator<Item = (usize, Position)> {
        let corridors = self.found.corridors();
        // Regions that touch have no neck, and come last.
        let narrowness = corridors.iter().map(|corridor| match corridor.neck().len() {
            0 => 0.0,
            cells => 1.0 / cells as f64,
        });
        let narrowest = greatest(narrowness, LISTED).into_iter();
        narrowest.filter_map(|(index, _)| Some((index, middle_of_neck(&corridors[index])?)))
    }

    fn list_narrowest(&self, landscape: &Landscape) -> Vec<Message> {
        let rows = self.narrowest().filter_map(|(index, cell)| {
            let neck = self.found.corridors()[index].neck();
            let [from, to] = self.ends(index).map(|number| short_name(landscape, number));
            let length = self.bridges.route.describe(self.bridges.get(index)?.length());
            Some(([from, to, length, counted(neck.len(), "cell")], Some(cell)))
        });
        let mut lines = vec!["The narrowest necks, where the fewest cells would cut a corridor:".into()];
        lines.extend(Places::of(landscape).table(["from", "to", "length", "neck"], rows));
        lines
    }
}

pub(super) fn middle_of_neck(corridor: &Corridor) -> Option<Position> {
    corridor.neck().nth(corridor.neck().len() / 2)
}

/// The names of two columns, what they hold, and how to find that for a region.
type EndColumns = ([&'static str; 2], ColumnKind, fn(&Landscape, u32) -> Field);

const IDS: EndColumns = (["from_id", "to_id"], ColumnKind::Id, id_field);
const NAMES: EndColumns = (["from_name", "to_name"], ColumnKind::Text, name_field);

impl Findings for Found {
    fn facts(&self, _: &Landscape) -> Result<Facts> {
        let facts = self.bridges.route.facts().with("bridge_count", self.bridges.len());
        Ok(facts
            .with("corridor_cells", self.found.least_detours().len())
            .with("group_count", self.found.group_count()))
    }

    fn summary(&self, landscape: &Landscape) -> Result<Vec<Message>> {
        let unreached = unreached_line(&self.bridges, landscape)?.map(Message::from);
        let route = &self.bridges.route;
        let cells = self.found.least_detours();
        if self.bridges.is_empty() {
            return Ok([route.no_bridge(landscape).into()].into_iter().chain(unreached).collect());
        }
        if cells.len() == 0 {
            let line = message![
                "No corridor has any cells: the two regions of every ",
                route.name,
                " bridge touch."
            ];
            return Ok([line].into_iter().chain(unreached).collect());
        }
        let line = format!(
            "With a slack of {}, {} {} {}.",
            self.slack_in_words,
            counted(self.bridges.len(), &format!("{} corridor", route.name)),
            if self.bridges.len() == 1 { "covers" } else { "cover" },
            words::cells_and_area(cells.len() as u64, self.found.area(), landscape.unit()),
        );
        Ok([line.into()].into_iter().chain(unreached).chain(self.list_narrowest(landscape)).collect())
    }

    fn account(&self, landscape: &Landscape) -> Result<Account> {
        self.tell(landscape)
    }

    fn table<'a>(&'a self, landscape: &'a Landscape, name: &str, detail: Detail) -> Result<Table<'a>> {
        match name {
            "corridors" => self.corridors_table(landscape, detail),
            "necks" => self.necks_table(landscape),
            "bridges" => self.bridges.table(landscape),
            "regions" => self.bridges.regions_table(landscape, detail),
            _ => Err(no_such_table(name)),
        }
    }

    fn cells(&self, _: &Landscape) -> Result<Vec<Position>> {
        Ok(collect(self.found.least_detours().map(|(cell, _)| cell))?)
    }

    /// The least detour of each cell that is in a corridor, and nodata elsewhere.
    fn layer<'a>(&'a self, landscape: &'a Landscape) -> Result<Layer<'a>> {
        let detours = collect(self.found.least_detours())?;
        let cols = landscape.grid().cols();
        Ok(Layer::new(landscape.shape(), move |first_row, out: &mut [f32]| {
            out.fill(f32::NAN);
            let end_row = first_row + out.len() / cols;
            let from_first_row = &detours[detours.partition_point(|&((row, _), _)| row < first_row)..];
            for &((row, col), detour) in from_first_row.iter().take_while(|&&((row, _), _)| row < end_row) {
                out[(row - first_row) * cols + col] = detour as f32;
            }
            Ok(())
        }))
    }

    fn depiction(&self, landscape: &Landscape) -> Depiction {
        let route = &self.bridges.route;
        let corridors = counted(self.bridges.len(), "corridor");
        // A few corridors are told apart by their regions' ids alone.
        let narrowest = self.narrowest().filter(|_| self.bridges.len() > LISTED).map(|(index, cell)| {
            let [from, to] = self.ends(index).map(|number| landscape.id_of(number));
            (cell, format!("{from}–{to}"))
        });
        let detour = format!("Corridor: detour from the best way ({})", words::unit_name(route.length_unit));
        Depiction::new(format!("{corridors} between regions, with detours of up to {}", self.slack_in_words))
            .layer(detour, Shading::Detour)
            .marks(Marks::of("necks", "neck: a corridor's narrowest place"))
            .callouts("the narrowest necks, by the regions that they lie between", narrowest.collect())
    }

    fn bridges(&self) -> Option<&BridgeList> {
        Some(&self.bridges)
    }
}
