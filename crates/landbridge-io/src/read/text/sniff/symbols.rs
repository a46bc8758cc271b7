//! Guessing which characters of a grid of symbols are not cells: a size line, padding, and separators.

use std::collections::BTreeSet;

use landbridge_support::memory::gather;

use crate::error::{Result, bail};
use crate::message::Remedy;
use crate::read::text::layout::{CellSyntax, Layout, Size};
use crate::read::text::line::Line;
use crate::read::text::sniff::Sniffer;

/// What editors and spreadsheets leave at the ends of lines.
const PADDING: [char; 4] = [' ', '\t', ',', ';'];

impl Sniffer<'_> {
    /// With `is_literal`, it is known that this is symbols, so none is taken for a separator.
    pub(super) fn symbols<'t>(&self, lines: &[Line<'t>], is_literal: bool) -> Result<Layout<'t>> {
        let mut rows = gather(lines.iter().copied().filter(|line| !line.text.is_empty()))?;
        for row in &rows {
            if row.text.contains('\u{fffd}') {
                bail!(line row.number => "this line is not UTF-8: save the file as UTF-8");
            }
            self.job.advance(row.text.len())?;
        }
        let size = self.remove_header(&mut rows);
        self.remove_padding(&mut rows, is_literal);
        let Some(last) = rows.last() else { bail!("the file holds no rows") };
        let size = size.map(|size| (size, last.number));
        let separator = if is_literal { None } else { self.symbol_separator(&mut rows) };

        Ok(Layout { rows, syntax: CellSyntax::Symbols { separator }, size })
    }

    fn symbol_separator(&self, rows: &mut [Line<'_>]) -> Option<char> {
        let literal = Remedy::ReadAs("symbols");
        self.remove_empty_columns(rows);
        let Some(mark) = PADDING.into_iter().find(|&mark| alternates(mark, rows)) else {
            if rows.iter().any(|row| row.text.contains('\t')) {
                (self.warn)("tabs are read as cells, since they do not stand between all the symbols".into());
            }
            return None;
        };
        if mark == ' ' {
            // Mazes are drawn like this.
            (self.warn)(
                "every second column is spaces, and they are read as cells, not as separators".into(),
            );
            return None;
        }
        self.warn_of_guess(format!("{mark:?} is read as a separator"), literal, "reads it as a cell");
        Some(mark)
    }

    /// Removes the separators that begin the rows of a map which lies further right on a spreadsheet.
    fn remove_empty_columns(&self, rows: &mut [Line<'_>]) {
        let Some(mark) = rows[0].text.chars().next().filter(|&mark| mark != ' ' && PADDING.contains(&mark))
        else {
            return;
        };
        let indent = |row: &Line<'_>| row.text.len() - row.text.trim_start_matches(mark).len();
        let count = rows.iter().map(indent).min().unwrap_or(0);
        let rest: Vec<_> = rows.iter().map(|&row| Line { text: &row.text[count..], ..row }).collect();
        if count > 0 && alternates(mark, &rest) {
            rows.copy_from_slice(&rest);
            (self.warn)("the empty columns before the symbols are left out".into());
        }
    }

    /// Removes the first line if it is a size, or if the user has called it a header.
    fn remove_header(&self, rows: &mut Vec<Line<'_>>) -> Option<Size> {
        let at = rows.iter().position(|row| !row.text.trim().is_empty())?;
        let first = rows[at];
        let width = rows.get(at + 1)?.width();
        let could_be_row = first.width() == width;
        let is_size = |size: &Size| !could_be_row || size.matches(rows.len() - at - 1, width);
        let size = Size::parse(first).filter(|size| self.header != Some(false) && is_size(size));
        if size.is_some() && could_be_row && self.header.is_none() {
            self.warn_of_header(first, "the map's size");
        }
        if size.is_some() || self.header == Some(true) {
            rows.drain(..=at);
        }
        size
    }

    /// Removes the padding that only ends the lines, and the lines that are only padding.
    fn remove_padding(&self, rows: &mut Vec<Line<'_>>, is_literal: bool) {
        let is_solid = |row: &Line<'_>| !row.text.trim_matches(PADDING).is_empty();
        let solid = || rows.iter().copied().filter(is_solid);
        let Some(full_width) = solid().next().map(|first| first.width()) else { return };
        let is_rectangle = solid().all(|row| row.width() == full_width);
        let bare_width =
            solid().map(|row| row.text.trim_end_matches(PADDING).chars().count()).max().unwrap_or(0);

        // A symbol that also stands within the rows is a cell, at their ends too.
        let is_inside =
            |symbol: char| solid().any(|row| row.text.chars().take(bare_width).any(|c| c == symbol));
        let cells: Vec<_> = PADDING.into_iter().filter(|&symbol| is_literal || is_inside(symbol)).collect();
        let ends: BTreeSet<_> = solid().flat_map(|row| row.text.chars().skip(bare_width)).collect();
        let keeps_ends = is_rectangle && ends.iter().all(|symbol| cells.contains(symbol));
        let width = if keeps_ends { full_width } else { bare_width };
        if is_rectangle && width < full_width {
            self.warn_of_guess(
                "the spaces or separators that end every line are not read as cells",
                Remedy::ReadAs("symbols"),
                "keeps them",
            );
        }
        let is_row_of_padding = |row: &Line<'_>| {
            row.width() == full_width && row.text.chars().all(|c| c == ' ' || cells.contains(&c))
        };
        rows.retain(|row| is_solid(row) || is_row_of_padding(row));
        for row in rows {
            row.text = &row.text[..row.text.char_indices().nth(width).map_or(row.text.len(), |(at, _)| at)];
        }
    }
}

/// Whether `mark` is every second character of rows of one length, as it is when it separates symbols.
fn alternates(mark: char, rows: &[Line<'_>]) -> bool {
    let width = rows.first().map_or(0, Line::width);
    let has_marks = |row: &Line<'_>| row.text.chars().skip(1).step_by(2).all(|c| c == mark);
    width >= 3 && width % 2 == 1 && rows.iter().all(|row| has_marks(row) && row.width() == width)
}
