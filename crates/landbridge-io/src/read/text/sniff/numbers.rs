//! Guessing which lines of a grid of numbers are rows, and which of their fields are cells.

use std::ops::Range;

use landbridge_support::memory::gather;

use crate::error::{Error, Result, bail};
use crate::message::{Message, Remedy};
use crate::read::text::fields::{self, Separator, numeric_share};
use crate::read::text::layout::{CellSyntax, Layout, Size};
use crate::read::text::line::Line;
use crate::read::text::sniff::names::ColumnNames;

use crate::read::text::sniff::{Sniffer, brackets, separator};

impl Sniffer<'_> {
    /// `lines` are those of `text`, which is needed only for rows in brackets.
    pub(super) fn numbers<'t>(&self, text: &'t str, lines: &[Line<'t>]) -> Result<Layout<'t>> {
        let filled = gather(lines.iter().copied().filter(|line| !line.is_blank()))?;
        if filled.is_empty() {
            bail!("the file holds no values");
        }
        if let Some(opening) = filled.iter().position(brackets::opens) {
            return self.bracketed_numbers(text, &filled, opening);
        }
        let separator = separator::of_numbers(without_size_line(&filled));
        let filled = self.without_last_comments(&filled);
        let preamble = self.preamble(filled, separator);
        let (first, last) = match filled[preamble.line_count..] {
            [] => bail!(line filled[0].number => "no row follows the header"),
            [only] => (only.number, only.number),
            [first, .., last] => (first.number, last.number),
        };

        // A year is as likely a title as a row with one cell, and either guess could change the answer.
        let fields = separator.first_fields(filled[preamble.line_count].text);
        if let ([year], None, 3..) =
            (&fields[..], self.header, separator.width(filled[filled.len() - 1].text))
            && matches!(year.parse(), Ok(1900..2200))
        {
            let cause =
                Message::from(format!("{year} may be a title or a row: say whether the grid has a header"));
            return Err(Error::data(cause.advising(Remedy::Header(true), "skips it")).on_line(first));
        }

        // Between two rows, a line of separators is a row of empty cells.
        let has_marks =
            |line: &Line<'_>| matches!(separator, Separator::Mark(mark) if line.text.contains(mark));
        let within = lines.iter().filter(|line| (first..=last).contains(&line.number));
        let rows = gather(within.copied().filter(|line| !line.is_blank() || has_marks(line)))?;
        if let Some(empty) = rows.iter().find(|row| row.is_blank()) {
            let note = format!("line {} has only separators, and is read as a row of nodata", empty.number);
            (self.warn)(note.into());
        }
        let columns = self.columns(&rows, separator, preamble.names)?;
        // A few digits could be one number. But that does not begin with 0, and only 0 and 1 is a mask.
        let could_be_number = |row: &Line<'_>| separator.split(row.text).next() != Some("0");
        let has_other_digit = |row: &Line<'_>| row.text.contains(|c| ('2'..='9').contains(&c));
        if separator == Separator::Nothing
            && columns.len() <= 5
            && rows.iter().all(could_be_number)
            && rows.iter().any(has_other_digit)
        {
            (self.warn)("each digit is read as a cell of its own, since the lines have no separators".into());
        }
        let size = preamble.size.map(|size| (size, last));
        Ok(Layout { rows, syntax: CellSyntax::Numbers { separator, columns }, size })
    }

    fn without_last_comments<'a, 't>(&self, mut lines: &'a [Line<'t>]) -> &'a [Line<'t>] {
        while let [rest @ .., last] = lines
            && !rest.is_empty()
            && last.is_comment()
            && !last.is_mostly_numbers()
        {
            (self.warn)(format!("line {} is skipped as a comment", last.number).into());
            lines = rest;
        }
        lines
    }

    /// The first bracket is on `lines[opening]`.
    fn bracketed_numbers<'t>(&self, text: &'t str, lines: &[Line<'t>], opening: usize) -> Result<Layout<'t>> {
        let mut size = None;
        for &line in lines[..opening].iter().filter(|line| fields::words(line.text).next().is_some()) {
            if let Some(claimed) = Size::parse(line) {
                size = Some((claimed, lines[lines.len() - 1].number));
            } else if numeric_share(line.text) > 0.5 && !line.is_comment() {
                bail!(line line.number => "this row has no brackets, but line {} has", lines[opening].number);
            } else {
                (self.warn)(line.skipped_as_title());
            }
        }
        let rows = brackets::rows(text, lines[opening])?;
        let separator = separator::first_present(&[','], &gather(rows.iter().map(|row| row.text))?);
        let columns = self.columns(&rows, separator, ColumnNames::default())?;

        Ok(Layout { rows, syntax: CellSyntax::Numbers { separator, columns }, size })
    }

    /// The fields that are cells. The last ones, if empty in every row, are only separators that end the lines.
    fn columns(&self, rows: &[Line<'_>], separator: Separator, names: ColumnNames) -> Result<Range<usize>> {
        let mut first_filled = usize::MAX;
        let mut end = names.count;
        for row in rows {
            for (index, _) in separator.split(row.text).enumerate().filter(|(_, field)| !field.is_empty()) {
                first_filled = first_filled.min(index);
                end = end.max(index + 1);
            }
            self.job.advance(row.text.len())?;
        }
        let start = usize::from(names.has_index);
        if end <= start {
            bail!(line rows.first().map_or(1, |row| row.number) => "the file holds no values");
        }
        if start == 0 && first_filled > 0 {
            (self.warn)("the first column is empty, and is read as nodata".into());
        }
        Ok(start..end)
    }
}

/// A size line has separators of its own, so it has no say in which the rows have.
fn without_size_line<'a, 't>(lines: &'a [Line<'t>]) -> &'a [Line<'t>] {
    let word_count = |line: &Line<'_>| fields::words(line.text).count();
    match lines {
        [first, next, ..] if Size::parse(*first).is_some() && word_count(first) != word_count(next) => {
            &lines[1..]
        }
        _ => lines,
    }
}
