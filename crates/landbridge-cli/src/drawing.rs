//! `--show`: the map in the terminal, one character a cell.

use landbridge_app::answer::Answer;
use landbridge_app::views::overview::overview;
use landbridge_io::error::Result;
use landbridge_io::view::figure::{Marks, Tile};

const MOST_ROWS: usize = 60;
const MOST_COLS: usize = 100;

// Terminal colours, as SGR codes.
const REGION_COLOURS: [&str; 5] = ["32", "34", "33", "36", "35"];
const ANSWER_COLOUR: &str = "1;31";
const FAINT: &str = "2";

pub(crate) fn drawing(answer: &Answer, in_colour: bool) -> Result<String> {
    let overview = overview(&answer.landscape, MOST_ROWS, MOST_COLS)?;
    let mut marks: Vec<_> = overview.tiles.iter().map(mark).collect();
    let mut legend = vec!["A-Z regions".to_owned(), ". gap".into()];
    legend.extend(marks.iter().any(|(symbol, _)| symbol == "x").then(|| "x blocked".into()));

    let mut cells = answer.cells()?;
    if let Marks::WeightedDots(dots) = answer.findings.marks(&answer.landscape)? {
        cells.extend(dots.into_iter().map(|(cell, _)| cell));
    }
    for cell in cells {
        marks[overview.tile_of(cell)] = ("*".into(), ANSWER_COLOUR);
    }
    let has_room_for_numbers = overview.scale == 1 && overview.cols <= MOST_COLS / 4;
    if let Some(meaning) = answer.profile.layer_legend.filter(|_| has_room_for_numbers) {
        let numbers = answer.layer()?.values()?;
        for (index, mark) in marks.iter_mut().enumerate().filter(|&(index, _)| numbers.key(index) != 0) {
            mark.0 = numbers.number(index).to_string();
        }
        legend[1] = format!("numbers: {meaning}");
    } else if !answer.profile.marks.is_empty() {
        legend.push(format!("* {}", answer.profile.marks));
    }
    legend.extend((overview.scale > 1).then(|| format!("each character is {0} x {0} cells", overview.scale)));

    // Where there is room, a space between cells makes them about square.
    let widest = marks.iter().map(|(symbol, _)| symbol.len()).max().unwrap_or(1);
    let separator = if overview.cols <= MOST_COLS / 2 { " " } else { "" };
    let draw = |(symbol, colour): &(String, &str)| {
        if in_colour {
            format!("\x1b[{colour}m{symbol:>widest$}\x1b[0m")
        } else {
            format!("{symbol:>widest$}")
        }
    };
    let rows = marks
        .chunks(overview.cols.max(1))
        .map(|row| row.iter().map(draw).collect::<Vec<_>>().join(separator) + "\n");
    Ok(rows.collect::<String>() + "(" + &legend.join(", ") + ")\n\n")
}

fn mark(tile: &Tile) -> (String, &'static str) {
    match tile.region.checked_sub(1) {
        Some(index) => (
            char::from(b'A' + (index % 26) as u8).into(),
            REGION_COLOURS[index as usize % REGION_COLOURS.len()],
        ),
        None => (if 2 * tile.blocked > tile.cells { "x" } else { "." }.into(), FAINT),
    }
}
