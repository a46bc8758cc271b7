//! The header that pandas, R or a spreadsheet puts above a grid, and the index that may come with it.
//!
//! ```text
//! pandas       without its index    R's write.table     along axes
//! ,0,1,2       0,1,2                "V1" "V2" "V3"      y,15,45,75
//! 0,1,1,0      1,1,0                "1" 1 1 0           90,1,1,0
//! 1,0,0,1      0,0,1                "2" 0 0 1           60,0,0,1
//! ```

use crate::read::text::fields::Separator;
use crate::read::text::line::Line;
use crate::read::text::sniff::labels::{
    ORDER_LEN, are_labels, are_words, counts_up, is_count, is_long_count, is_mistyped_row,
};
use crate::read::text::sniff::sample::{Sample, SplitLine};

/// What the first field of a header is called where it stands above an index.
const INDEX_NAMES: [&str; 8] = ["index", "id", "row", "rows", "unnamed: 0", "x", "y", "#"];

/// What a header says of the columns.
#[derive(Clone, Copy, Default)]
pub(super) struct ColumnNames {
    /// How many there are, with the index; 0 without a header.
    pub(super) count: usize,
    /// Whether each row begins with its name or number.
    pub(super) has_index: bool,
}

impl ColumnNames {
    /// Those on the first of `lines`, if it is a header. With `is_told`, the user has said that it is.
    pub(super) fn sniff(lines: &[Line<'_>], separator: Separator, is_told: bool) -> Option<Self> {
        let line = lines[0];
        if separator == Separator::Nothing || line.is_comment() {
            return None;
        }
        let sample = Sample::new(&lines[1..], separator);
        let width = sample.width()?;
        let SplitLine { fields: names, width: count, .. } = SplitLine::new(line, separator);
        if count == 0 || is_mistyped_row(line.text, width) {
            return None;
        }
        let column = sample.first_column();
        let could_be_index = are_labels(&column)
            || are_words(&column) && sample.0.iter().all(|row| !are_words(&row.fields[1..]));

        // R's `write.table` and a printed DataFrame give the index no name at all.
        if count + 1 == width {
            let is_header = is_told || names_all_but_index(line, &names, &column);
            return (is_header && could_be_index).then_some(Self { count: width, has_index: true });
        }
        let (corner, rest) = (names[0], &names[1..]);
        let has_index = if corner.is_empty() {
            is_told || are_words(rest) || could_be_index && are_labels(rest) || is_long_count(rest, &sample)
        } else if INDEX_NAMES.iter().any(|known| corner.eq_ignore_ascii_case(known)) {
            could_be_index && (are_words(rest) || are_labels(rest))
        } else {
            could_be_index && are_words(&[corner]) && rest.len() >= ORDER_LEN && are_labels(rest)
        };
        // Words between spaces are more likely a title, and are skipped as one.
        let is_named = count == width && width > 1 && are_words(&names) && separator != Separator::Spaces;
        let is_numbered = corner == "0" && is_long_count(&names, &sample);
        (count >= width && (has_index || is_named || is_numbered)).then_some(Self { count, has_index })
    }
}

/// Whether a line that is one field short of the rows is their header, given their first column.
fn names_all_but_index(line: Line<'_>, names: &[&str], column: &[&str]) -> bool {
    if !are_words(names) {
        return names.len() > 1 && are_labels(names);
    }
    // Words with no quotes may be a title, so it takes more than a few numbers in order to make an index.
    line.text.contains('"')
        || names.len() > 1 && (!are_labels(column) || counts_up(column) || is_count(column))
}
