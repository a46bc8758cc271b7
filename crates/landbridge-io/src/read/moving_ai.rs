//! Moving AI Lab's `.map` files: `type`, `height`, `width` and `map`, then one symbol a cell.

use landbridge_support::memory::gather;

use crate::error::{Error, Result, bail};
use crate::message::quoted;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::style::{TextHeader, TextStyle};
use crate::read::text::line::{Line, lines};
use crate::read::text::symbols::symbol_raster;

pub(super) fn parse(text: &str) -> Result<Raster<'static>> {
    let mut filled =
        lines(text).map(|line| Line { text: line.text.trim(), ..line }).filter(|line| !line.text.is_empty());
    let (mut height, mut width) = (None, None);
    let mut kind = String::from("octile");
    let header_end = loop {
        let Some(line) = filled.next() else {
            bail!(line lines(text).count() => "the file is cut short: the header has no line 'map'")
        };
        let size = |word: &str| match word.parse::<usize>() {
            Ok(size @ 1..) => Ok(Some((size, line.number))),
            _ => bail!(line line.number => "{} is not a whole number above 0", quoted(word)),
        };
        match line.text.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["type", word] => kind = word.into(),
            ["height", word] => height = size(word)?,
            ["width", word] => width = size(word)?,
            ["map"] => break line.number,
            _ => bail!(line line.number => "{} is not a line of a Moving AI header", quoted(line.text)),
        }
    };
    let (Some((rows, height_line)), Some((cols, _))) = (height, width) else {
        bail!(line header_end => "the header lacks the height or the width");
    };
    landbridge::Grid::check_size(rows, cols).map_err(|error| Error::from(error).on_line(height_line))?;

    let body = gather(filled)?;
    for line in &body {
        if let Some((col, symbol)) =
            line.text.chars().enumerate().find(|&(_, symbol)| !".G@OTSW".contains(symbol))
        {
            bail!(line line.number => "'{symbol}', character {}, is not one of a Moving AI map's symbols .G@OTSW", col + 1);
        }
        if line.text.len() != cols {
            bail!(line line.number => "this row has {} cells, but the header says {cols}", line.text.len());
        }
    }
    if let Some(extra) = body.get(rows) {
        bail!(line extra.number => "there are more rows than the header's {rows}");
    }
    if body.len() < rows {
        let last = body.last().map_or(header_end, |line| line.number);
        bail!(line last => "the file is cut short: it ends after {} of the header's {rows} rows", body.len());
    }
    let cells = body.iter().flat_map(|line| line.text.chars());
    let mut raster = symbol_raster(Format::MovingAi, (rows, cols), cells)?;
    raster.text_style = Some(TextStyle { separator: None, header: TextHeader::MovingAi(kind) });
    Ok(raster)
}
