//! An answer as a report: its figure, in finer tiles to zoom into, and as much of its tables as a page can hold.

use landbridge_io::error::Result;
use landbridge_io::view::colour::INK;
use landbridge_io::view::figure::{Figure, Mark, MarkSet};
use landbridge_io::view::report::Report;
use landbridge_io::view::shape::Shape;
use landbridge_io::view::table::Table;
use landbridge_support::memory::collect;

use crate::answer::Answer;
use crate::figure::rows::numbers;
use crate::figure::{Drawing, Limits};
use crate::spelling::Spelling;
use crate::views::depiction::RegionColours;
use crate::words::{grouped, rounded};

/// Of each table.
const MOST_ROWS: usize = 20_000;

/// The width of a mark that is not drawn, when its row is chosen.
const HIDDEN_WIDTH: f64 = 4.0;

impl Answer {
    /// `command` is what the user ran.
    pub fn report(&self, command: &str, spelling: Spelling) -> Result<Report<'_>> {
        let drawing = Drawing::new(self, Limits { marks: MOST_ROWS, zoom: 2.0 }, |_, _| true)?;
        let figure = drawing.figure()?;
        let mut hidden_marks = Vec::new();
        for table in &drawing.tables {
            if figure.marks.iter().all(|set| set.table != table.name) {
                hidden_marks
                    .push(MarkSet { table: table.name, marks: drawing.hidden_marks(table, &figure)? });
            }
        }
        Ok(Report {
            command: command.into(),
            summary: self.summary()?.iter().map(|line| spelling.spell(line)).collect(),
            tile_regions: collect(drawing.tiles.iter().map(|tile| tile.region))?,
            omissions: drawing.omissions(),
            tables: drawing.tables,
            figure,
            hidden_marks,
        })
    }
}

impl Drawing<'_> {
    /// The column whose greatest entries are kept, where a table is too long. Without one the first rows are.
    fn order_of(&self, table: &Table<'_>) -> Option<&'static str> {
        match (&self.depiction.regions, &self.depiction.marks) {
            (RegionColours::By(measure), _) if table.name == "regions" => Some(measure.column),
            _ if table.name == "regions" => Some("area"),
            (_, Some(marks)) if marks.table == table.name => marks.order,
            _ => None,
        }
    }

    fn hidden_marks(&self, table: &Table<'_>, figure: &Figure) -> Result<Vec<Mark>> {
        let rows = self.foremost_rows(table, self.order_of(table))?;
        if table.name != "regions" {
            return self.marks_of(table, &rows, INK, HIDDEN_WIDTH, figure);
        }
        // The tiles have the regions' shapes, so their boxes are enough.
        let sides = ["min_col", "min_row", "max_col", "max_row"].map(|column| numbers(table, column));
        let sides = sides.into_iter().collect::<Result<Vec<_>>>()?;
        let mark = |row| {
            let [left, top] = [sides[0](row), sides[1](row)];
            let [right, bottom] = [sides[2](row) + 1.0, sides[3](row) + 1.0];
            let ring = vec![[left, top], [left, bottom], [right, bottom], [right, top], [left, top]];
            Mark { row, shape: Shape::Polygons(vec![vec![ring]]), colour: INK, width: HIDDEN_WIDTH }
        };
        Ok(rows.into_iter().map(mark).collect())
    }

    fn omissions(&self) -> Vec<String> {
        let too_long = self.tables.iter().filter(|table| table.len > MOST_ROWS);
        let mut notes: Vec<_> = too_long.map(|table| self.omission(table)).collect();
        let [height, width] = [self.tiling.rows, self.tiling.cols].map(|axis| axis.cells_per_tile());
        if height.max(width) > 1.0 {
            let [width, height] = [width, height].map(|cells| rounded((cells * 10.0).ceil() / 10.0));
            notes.push(format!(
                "The map is scaled down: its finest detail is {width} by {height} cells, where one region may hide \
                 another."
            ));
        }
        notes
    }

    fn omission(&self, table: &Table<'_>) -> String {
        let [listed, all, left_out] = [MOST_ROWS, table.len, table.len - MOST_ROWS].map(grouped);
        let which = match self.order_of(table) {
            Some(column) => format!("the {listed} rows of greatest {column}"),
            None => format!("the first {listed} rows"),
        };
        format!(
            "Of the {all} {}, this page has {which}, and leaves out {left_out}. A .csv or .gpkg output has them all.",
            table.name
        )
    }
}
