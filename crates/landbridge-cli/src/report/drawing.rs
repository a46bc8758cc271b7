//! `--show`: the map in the terminal, one character a cell.

use landbridge::Opening;
use landbridge_io::{Answer, Landscape, Overview, Result, Tile};

const MOST_ROWS: usize = 60;
const MOST_COLS: usize = 100;

// Terminal colours, as SGR codes.
const REGION_COLOURS: [&str; 5] = ["32", "34", "33", "36", "35"];
const ANSWER_COLOUR: &str = "1;31";
const FAINT: &str = "2";

pub(crate) fn drawing(landscape: &Landscape, answer: &Answer, in_colour: bool) -> Result<String> {
    let overview = Overview::new(landscape, MOST_ROWS, MOST_COLS)?;
    let mut marks: Vec<_> = overview.tiles.iter().map(mark).collect();
    let mut legend = vec!["A-Z regions".to_owned(), ". gap".into()];
    legend.extend(marks.iter().any(|(symbol, _)| symbol == "x").then(|| "x blocked".into()));

    let joining =
        if matches!(answer, Answer::Breach) { landscape.regions()?.openings()? } else { Vec::new() };
    for cell in answer.cells().chain(joining.iter().map(Opening::position)) {
        marks[overview.tile_of(cell)] = ("*".into(), ANSWER_COLOUR);
    }
    match answer {
        Answer::Regions => {}
        Answer::Breach if overview.scale == 1 && overview.cols <= MOST_COLS / 4 => {
            let mut sizes = vec![0u32; marks.len()];
            landscape.regions()?.fill_breach(0, &mut sizes)?;
            marks
                .iter_mut()
                .zip(sizes)
                .filter(|&(_, size)| size > 0)
                .for_each(|(mark, size)| mark.0 = size.to_string());
            legend[1] = "numbers: the region that opening the cell makes".into();
        }
        Answer::Breach => legend.push("* would join regions".into()),
        Answer::Plan(_) => legend.push("* opened".into()),
        _ => legend.push("* bridge".into()),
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
