//! `--show`: the map in the terminal, one character a cell.

use landbridge_app::answer::Answer;
use landbridge_app::figure::rows::numbers;
use landbridge_app::views::overview::{Tile, overview};
use landbridge_io::error::Result;
use landbridge_io::view::figure::Position;
use landbridge_io::view::shape::{Detail, ShapeKind};
use landbridge_io::view::tiling::{Axis, Tiling};
use landbridge_support::memory::collect;

const MOST_ROWS: usize = 60;
const MOST_COLS: usize = 100;

// Terminal colours, as SGR codes.
const REGION_COLOURS: [&str; 5] = ["32", "34", "33", "36", "35"];
pub(crate) const ANSWER_COLOUR: &str = "1;31";
const LAYER_COLOUR: &str = "31";
pub(crate) const FAINT: &str = "2";

/// What stands for one tile, and its colour.
pub(crate) type Symbol = (String, &'static str);

pub(crate) fn drawing(answer: &Answer, in_colour: bool) -> Result<String> {
    let (rows, cols) = answer.landscape.shape();
    let step = rows.div_ceil(MOST_ROWS).max(cols.div_ceil(MOST_COLS)).max(1);
    let tiling = Tiling { rows: Axis::in_steps(rows, step), cols: Axis::in_steps(cols, step) };
    let mut symbols: Vec<_> =
        overview(&answer.landscape, tiling, answer.blocking_costs())?.iter().map(symbol).collect();
    let mut legend = vec!["A-Z regions".to_owned(), ". gap".into()];
    legend.extend(symbols.iter().any(|(text, _)| text == "x").then(|| "x blocked".into()));

    let depiction = answer.findings.depiction(&answer.landscape);
    let mut put = |cells: Vec<Position>, text: &str, colour| {
        cells.into_iter().for_each(|cell| symbols[tiling.tile_of(cell)] = (text.into(), colour));
    };
    if depiction.layer.is_some() {
        put(answer.cells()?, "+", LAYER_COLOUR);
        legend.push(format!("+ {}", answer.profile.name));
    }
    if let Some(marks) = depiction.marks {
        put(marked_cells(answer, marks.table)?, "*", ANSWER_COLOUR);
    }
    let has_room_for_numbers = step == 1 && cols <= MOST_COLS / 4;
    if let Some(meaning) = answer.profile.layer_legend.filter(|_| has_room_for_numbers) {
        let numbers = answer.layer()?.values()?;
        for (index, symbol) in symbols.iter_mut().enumerate().filter(|&(index, _)| numbers.key(index) != 0) {
            symbol.0 = numbers.number(index).to_string();
        }
        legend[1] = format!("numbers: {meaning}");
    } else if !answer.profile.marks.is_empty() {
        legend.push(format!("* {}", answer.profile.marks));
    }
    legend.extend((step > 1).then(|| format!("each character is {step} x {step} cells")));

    let lines = lines(&symbols, tiling.cols.tiles, in_colour).map(|line| line + "\n");
    Ok(lines.collect::<String>() + "(" + &legend.join(", ") + ")\n\n")
}

/// The cells under the marks that a figure draws for a table.
fn marked_cells(answer: &Answer, table: &str) -> Result<Vec<Position>> {
    if answer.profile.opens_cells {
        return answer.cells();
    }
    let table = answer.table(Some(table), Detail::Columns)?;
    if let Some(bridges) = answer.findings.bridges().filter(|_| table.shape_kind != ShapeKind::Point) {
        return bridges.cells(&answer.landscape);
    }
    let [row_of, col_of] = [numbers(&table, "row")?, numbers(&table, "col")?];
    Ok(collect((0..table.len).map(|index| (row_of(index) as usize, col_of(index) as usize)))?)
}

/// Rows of `cols` symbols, in columns of one width.
pub(crate) fn lines(symbols: &[Symbol], cols: usize, in_colour: bool) -> impl Iterator<Item = String> {
    let widest = symbols.iter().map(|(text, _)| text.len()).max().unwrap_or(1);
    // Where there is room, a space between cells makes them about square.
    let separator = if cols <= MOST_COLS / 2 || widest > 1 { " " } else { "" };
    let draw = move |(text, colour): &Symbol| match in_colour {
        true => format!("\x1b[{colour}m{text:>widest$}\x1b[0m"),
        false => format!("{text:>widest$}"),
    };
    symbols.chunks(cols.max(1)).map(move |row| row.iter().map(draw).collect::<Vec<_>>().join(separator))
}

pub(crate) fn region_colour(region: u32) -> &'static str {
    REGION_COLOURS[(region as usize - 1) % REGION_COLOURS.len()]
}

/// Whether a terminal is one, and its user has not asked for plain text.
pub(crate) fn wants_colour(stream: impl std::io::IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn symbol(tile: &Tile) -> Symbol {
    match tile.region {
        0 => (if tile.blocked_share() > 0.5 { "x" } else { "." }.into(), FAINT),
        region => (char::from(b'A' + ((region - 1) % 26) as u8).into(), region_colour(region)),
    }
}
