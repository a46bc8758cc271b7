//! What every answer says of the map and its regions: their table, their keys and the first lines of a summary.

use std::sync::Arc;

use landbridge::{Cell, Region};
use landbridge_io::error::Result;
use landbridge_io::geo::units::{TrueSizes, Unit};
use landbridge_io::message::Message;
use landbridge_io::raster::values::Values;
use landbridge_io::raster::window::WINDOW_CELLS;
use landbridge_io::view::shape::Detail;
use landbridge_io::view::table::{ColumnKind, Field, Table};
use landbridge_support::job::{Job, pieces};

use crate::facts::Facts;
use crate::landscape::costs::Costs;
use crate::landscape::{Landscape, RegionSet};
use crate::views::outlines::with_outlines;
use crate::words::{self, counted, percent};

type Measure = (&'static str, ColumnKind, fn(&Region) -> Field);

const MEASURES: [Measure; 9] = [
    ("cells", ColumnKind::Whole, |region| Field::whole(region.cells())),
    ("area", ColumnKind::Measure, |region| Field::measure(region.area())),
    ("perimeter", ColumnKind::Measure, |region| Field::measure(region.perimeter())),
    ("min_row", ColumnKind::Whole, |region| Field::whole(*region.rows().start())),
    ("min_col", ColumnKind::Whole, |region| Field::whole(*region.cols().start())),
    ("max_row", ColumnKind::Whole, |region| Field::whole(*region.rows().end())),
    ("max_col", ColumnKind::Whole, |region| Field::whole(*region.cols().end())),
    ("centroid_row", ColumnKind::Measure, |region| Field::measure(region.centroid().0)),
    ("centroid_col", ColumnKind::Measure, |region| Field::measure(region.centroid().1)),
];

/// The table `regions`, with each one's group if the answer joins any.
pub fn table(landscape: &Landscape, groups: Option<Vec<u32>>, detail: Detail) -> Result<Table<'_>> {
    let mut table = measures(landscape)?;
    if let Some(groups) = groups {
        table = table.wholes("group", move |row| groups[row]);
    }
    if landscape.has_names() {
        table = table.column("name", ColumnKind::Text, |row| name_field(landscape, row as u32 + 1));
    }
    if detail != Detail::Columns {
        let outlines = match &landscape.regions {
            RegionSet::Plain(regions) => regions.outlines(),
            RegionSet::ByClass { regions, .. } => regions.outlines(),
        };
        table = with_outlines(table, outlines?, landscape);
    }
    Ok(table)
}

/// The user's id for the engine's region `number`.
pub fn id_field(landscape: &Landscape, number: u32) -> Field {
    Field::whole(landscape.id_of(number))
}

pub fn name_field(landscape: &Landscape, number: u32) -> Field {
    landscape.name_of(number).map_or(Field::Empty, |name| Field::Text(name.into()))
}

/// `region 3`, or `region 3 (Elk Ridge)`.
pub fn describe(landscape: &Landscape, number: u32) -> String {
    format!("region {}", short_name(landscape, number))
}

/// `3`, or `3 (Elk Ridge)`.
pub fn short_name(landscape: &Landscape, number: u32) -> String {
    let name = landscape.name_of(number).map_or(String::new(), |name| format!(" ({name})"));
    format!("{}{name}", landscape.id_of(number))
}

fn measures(landscape: &Landscape) -> Result<Table<'_>> {
    let regions = Arc::new(landscape.measures()?);
    let mut table = Table::new("regions", regions.len())
        .column("id", ColumnKind::Id, |row| id_field(landscape, row as u32 + 1));
    for (name, kind, measure) in MEASURES {
        let needed = match name {
            "area" => TrueSizes::Areas,
            "perimeter" => TrueSizes::AreasAndLengths,
            _ => TrueSizes::None,
        };
        let (regions, is_known) = (regions.clone(), landscape.scale.true_sizes >= needed);
        table =
            table.column(name, kind, move |row| if is_known { measure(&regions[row]) } else { Field::Empty });
    }
    for (axis, name) in ["centroid_x", "centroid_y"].into_iter().enumerate() {
        let regions = regions.clone();
        table = table.measures(name, move |index| {
            let (row, col) = regions[index].centroid();
            landscape.position.transform.map(|transform| transform.centre(row, col)[axis])
        });
    }
    Ok(match &landscape.regions {
        RegionSet::Plain(_) => table.column("value", ColumnKind::Value, |_| Field::Empty),
        RegionSet::ByClass { regions, sample_type, alphabet } => {
            let decoder = Values::zeros(*sample_type, 0)?;
            table.column("value", ColumnKind::Value, move |row| {
                let value = decoder.number_of_key(regions.classes()[row]);
                alphabet.symbol(value).map_or(Field::Number(value), Field::Symbol)
            })
        }
    })
}

/// The keys that every answer begins with.
pub fn facts(landscape: &Landscape) -> Result<Facts> {
    let grid = landscape.grid();
    let facts = Facts::new()
        .with("rows", grid.rows())
        .with("cols", grid.cols())
        .with("connectivity", landscape.connectivity.neighbours())
        .with("unit", landscape.unit().name())
        .with("region_count", landscape.count())
        .with("land_cells", grid.count(Cell::Land))
        .with("largest_cells", landscape.sizes()?.iter().max().unwrap_or(&0));
    Ok(match landscape.uncovered_cells {
        Some(cells) => facts.with("uncovered_cells", cells),
        None => facts,
    })
}

/// The lines that every summary begins with.
pub fn summary(landscape: &Landscape, blocking_costs: Option<&Costs>) -> Result<Vec<Message>> {
    let blocked = blocked_cells(landscape, blocking_costs)?;
    let mut lines = vec![describe_map(landscape, blocked).into(), describe_regions(landscape)?.into()];
    let unknown = match landscape.scale.true_sizes {
        TrueSizes::AreasAndLengths => return Ok(lines),
        TrueSizes::Areas => "lengths on the ground",
        TrueSizes::None => "areas and lengths on the ground",
    };
    lines.push(format!("The map's projection distorts {unknown} by over 5%, so none are given.").into());
    Ok(lines)
}

fn blocked_cells(landscape: &Landscape, costs: Option<&Costs>) -> Result<u64> {
    let grid = landscape.grid();
    let Some(costs) = costs else { return Ok(grid.count(Cell::Blocked)) };
    let job = Job::new(&landscape.control, "counting cells", grid.rows());
    let counts =
        job.map(pieces(0..grid.rows(), WINDOW_CELLS / grid.cols().max(1)), |rows| -> Result<u64> {
            job.advance(rows.len())?;
            let mut cells = vec![Cell::Gap; grid.cols()];
            let mut count = 0;
            for row in rows {
                grid.read_rows(row, &mut cells)?;
                costs.block(row, &mut cells);
                count += cells.iter().filter(|&&cell| cell == Cell::Blocked).count() as u64;
            }
            Ok(count)
        })?;
    Ok(counts.into_iter().sum())
}

fn describe_map(landscape: &Landscape, blocked: u64) -> String {
    let grid = landscape.grid();
    let cells = grid.rows() as u64 * grid.cols() as u64 - landscape.clipped_cells;
    let blocked = match blocked - landscape.clipped_cells {
        0 => String::new(),
        blocked => format!(", {} blocked", percent(blocked, cells)),
    };
    let nodata =
        if landscape.nodata_became_gap { " Its nodata is taken as gap, since it has no other." } else { "" };
    format!(
        "{}: {} of {}, {} land{blocked}.{nodata}",
        landscape.name,
        counted(grid.rows(), "row"),
        counted(grid.cols(), "cell"),
        percent(grid.count(Cell::Land), cells)
    )
}

fn describe_regions(landscape: &Landscape) -> Result<String> {
    let sizes = landscape.sizes()?;
    let Some(largest) = (0..sizes.len()).max_by_key(|&index| sizes[index]) else {
        return Ok("No regions.".into());
    };
    let land = landscape.grid().count(Cell::Land);
    let (land_area, largest_area) = match landscape.scale.cell_area {
        Some(area) => (land as f64 * area, sizes[largest] as f64 * area),
        None => {
            let table = landscape.measures()?;
            (table.iter().map(Region::area).sum(), table[largest].area())
        }
    };
    let unit = if landscape.scale.true_sizes == TrueSizes::None { Unit::Cell } else { landscape.unit() };
    let size = |cells, area| words::cells_and_area(cells, area, unit);
    let count = counted(sizes.len(), "region");
    let neighbours = landscape.connectivity.neighbours();
    let mut line = format!("{count} with connectivity {neighbours}, of {}", size(land, land_area));
    if sizes.len() > 1 {
        line += &format!(" in all; the largest has {}", size(sizes[largest], largest_area));
    }
    Ok(line + ".")
}
