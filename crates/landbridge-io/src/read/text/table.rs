//! Tables with a record on each line, which the `csv` crate splits into fields.

use crate::read::text::line::lines;

/// One line of a table, or several if a field in quotes has line breaks.
pub(crate) struct Record {
    /// The line on which it begins, counted from 1.
    pub(crate) line: usize,
    fields: csv::StringRecord,
}

impl Record {
    /// A field without the spaces around it. One past the record's end is empty.
    pub(crate) fn field(&self, column: usize) -> &str {
        self.fields.get(column).unwrap_or_default().trim()
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(str::trim)
    }

    /// The count of its fields, up to the last that is not empty.
    pub(crate) fn width(&self) -> usize {
        (0..self.fields.len()).rfind(|&column| !self.field(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// Leaves out the fields for which `keep`, given the field before and the field itself, is false.
    pub(crate) fn retain(&mut self, keep: impl Fn(Option<&str>, &str) -> bool) {
        let before = [None].into_iter().chain(self.fields().map(Some));
        self.fields =
            self.fields().zip(before).filter(|&(own, before)| keep(before, own)).map(|pair| pair.0).collect();
    }
}

/// The records of `text` that are not blank. Any run of spaces and tabs is one separator, if that is a space.
pub(crate) fn records(text: &str, separator: char) -> impl Iterator<Item = Record> {
    // The crate counts only line feeds, skips empty lines uncounted, and sees a quote only straight after a separator.
    let (spaced, quote) = (format!("{separator} \""), format!("{separator}\""));
    let tidy = |line: &str| match separator {
        _ if line.trim().is_empty() => " \n".into(),
        ' ' => line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n",
        _ => line.replace(&spaced, &quote) + "\n",
    };
    let text: String = lines(text).map(|line| tidy(line.text)).collect();
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator as u8);
    // Text in memory, with any number of fields, cannot fail.
    let records = reader.from_reader(std::io::Cursor::new(text)).into_records().flatten();
    let records =
        records.map(|fields| Record { line: fields.position().map_or(1, |at| at.line() as usize), fields });
    records.filter(|record| record.width() > 0)
}
