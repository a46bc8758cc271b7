//! Text grids of numbers.

use landbridge::internal::push;

use super::fields::{self, Separator};
use super::headers::{self, Top};
use super::{Line, brackets, check_width};
use crate::error::{Result, bail};
use crate::message::{Message, Setting, Warn, message, quoted};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::values::{Block, SampleType, Values};

pub(super) fn parse(
    text: &str,
    lines: &[Line<'_>],
    header: Option<bool>,
    warn: Warn<'_>,
) -> Result<Raster<'static>> {
    let is_filled =
        |line: &Line<'_>| line.text.contains(|c: char| !(c.is_whitespace() || ",;\"".contains(c)));
    let (Some(first), Some(last)) = (lines.iter().position(is_filled), lines.iter().rposition(is_filled))
    else {
        bail!("the file holds no values");
    };
    let lines = &lines[first..=last];
    if let Some(opening) = lines.iter().position(opens_brackets) {
        return parse_brackets(text, lines, opening, warn);
    }

    let filled: Vec<_> = lines.iter().copied().filter(is_filled).collect();
    let separator = Separator::of(&filled[usize::from(filled.len() > 1 && is_size_line(&filled))..]);
    let filled = without_last_comments(&filled, warn);
    let top = headers::Reader { separator, header, warn }.read(filled)?;
    let (Some(first), Some(last)) = (filled.get(top.lines), filled.last()) else {
        bail!(line filled[0].number => "no row follows the header")
    };

    // Between two rows, a line of separators is a row of empty cells.
    let is_row = |line: &&Line<'_>| {
        is_filled(line) || matches!(separator, Separator::Mark(mark) if line.text.contains(mark))
    };
    let within = lines.iter().filter(|line| (first.number..=last.number).contains(&line.number));
    let rows: Vec<_> = within.filter(is_row).copied().collect();
    if let Some(empty) = rows.iter().find(|row| !is_filled(row)) {
        warn(format!("line {} has only separators, and is read as a row of nodata", empty.number).into());
    }
    let raster = read_rows(&rows, separator, &top)?;
    top.size.map_or(Ok(()), |size| size.check(raster.rows, raster.cols, last.number))?;
    let could_be_number = |row: &Line<'_>| !row.text.trim().starts_with('0');
    if separator == Separator::Nothing
        && raster.cols <= 5
        && rows.iter().all(could_be_number)
        && rows.iter().any(|row| row.text.contains(|c| ('2'..='9').contains(&c)))
    {
        warn("each digit is read as a cell of its own, since the lines have no separators".into());
    }
    Ok(raster)
}

/// A size line has separators of its own, so it has no say in which the rows have.
fn is_size_line(lines: &[Line<'_>]) -> bool {
    headers::Size::of(lines[0])
        .is_some_and(|_| fields::words(lines[0].text).count() != fields::words(lines[1].text).count())
}

fn without_last_comments<'a, 'b>(mut lines: &'a [Line<'b>], warn: Warn<'_>) -> &'a [Line<'b>] {
    while let [rest @ .., last] = lines
        && !rest.is_empty()
        && headers::is_comment(last.text)
        && fields::numeric_share(last.text) < 0.5
    {
        warn(format!("line {} is skipped as a comment", last.number).into());
        lines = rest;
    }
    lines
}

fn opens_brackets(line: &Line<'_>) -> bool {
    let Some((before, after)) = line.text.split_once('[') else { return false };
    let is_code = before.trim().is_empty() || before.trim_end().ends_with(['(', '=']);
    is_code
        && fields::words(after).next().is_none_or(|word| fields::value(word).is_some())
        && !headers::is_comment(line.text)
}

fn parse_brackets(text: &str, lines: &[Line<'_>], opening: usize, warn: Warn<'_>) -> Result<Raster<'static>> {
    let mut top = Top::default();
    for &line in lines[..opening].iter().filter(|line| fields::words(line.text).next().is_some()) {
        if let Some(size) = headers::Size::of(line) {
            top.size = Some(size);
        } else if fields::numeric_share(line.text) > 0.5 && !headers::is_comment(line.text) {
            bail!(line line.number => "this row has no brackets, but line {} has", lines[opening].number);
        } else {
            warn(format!("line {} is skipped as a title: {}", line.number, quoted(line.text.trim())).into());
        }
    }
    let start = lines[opening].text.as_ptr().addr() - text.as_ptr().addr();
    let rows = brackets::rows(&text[start..], lines[opening].number)?;
    let separator =
        if rows.iter().any(|row| row.text.contains(',')) { Separator::Mark(',') } else { Separator::Spaces };
    let raster = read_rows(&rows, separator, &top)?;
    top.size.map_or(Ok(()), |size| size.check(raster.rows, raster.cols, lines[lines.len() - 1].number))?;
    Ok(raster)
}

fn read_rows(rows: &[Line<'_>], separator: Separator, top: &Top) -> Result<Raster<'static>> {
    let mut fields = Vec::new();
    // Columns that are empty in every row are only separators at the ends of the lines, or indentation.
    let (mut first_col, mut width) = (usize::MAX, top.named_cols);
    for row in rows {
        separator.split(row.text, &mut fields);
        first_col = first_col.min(fields.iter().take_while(|field| field.is_empty()).count());
        width = width.max(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
    }
    let first_col = match separator {
        _ if top.has_index => 1,
        Separator::Mark('\t') if top.named_cols == 0 => first_col.min(width),
        _ => 0,
    };
    if width <= first_col {
        bail!(line rows.first().map_or(1, |row| row.number) => "the file holds no values");
    }

    let mut cells = Cells::default();
    let mut first_len = None;
    for (index, row) in rows.iter().enumerate() {
        separator.split(row.text, &mut fields);
        for (field, position) in fields.iter().zip(1..).take(width).skip(first_col) {
            let value = cells
                .read(field, separator)
                .map_err(|cause| crate::error::Error::data(cause(position)).on_line(row.number))?;
            cells.push(value)?;
        }
        let len = fields.len().min(width).saturating_sub(first_col);
        check_width(row.number, len, rows[0].number, *first_len.get_or_insert(len), index + 1 == rows.len())?;
    }
    if let Some(len) = first_len.filter(|&len| len != width - first_col) {
        bail!(line rows[0].number => "this row has {len} cells, but the header names {}", width - first_col);
    }
    cells.into_raster((rows.len(), width - first_col))
}

/// Values in the narrowest of three types that holds them all.
#[derive(Default)]
struct Cells {
    bytes: Vec<u8>,
    integers: Vec<i64>,
    floats: Vec<f64>,
    len: usize,
    missing: Vec<bool>,
    decimal_mark: Option<char>,
}

type Cause = Box<dyn Fn(usize) -> Message>;

impl Cells {
    /// A field's value, or a message that waits for its position in the row.
    #[inline]
    fn read(&mut self, field: &str, separator: Separator) -> Result<Number, Cause> {
        let refuse = |why: Message| -> Result<Number, Cause> {
            let field = quoted(field);
            Err(Box::new(move |position| message!["{field}, value {position} of the row, ", why.clone()]))
        };
        let (value, mark) = match fields::value(field) {
            Some(value @ Number::Int(_)) => return Ok(value),
            _ if field == "..." => {
                return refuse("is where NumPy left cells out: save the array with numpy.save".into());
            }
            _ if separator == Separator::Nothing => {
                return refuse(message![
                    "is not a digit. For a map of symbols, add ",
                    Setting::Format.set_to("symbols")
                ]);
            }
            Some(value) => (value, '.'),
            None => match Number::parse(&field.replacen(',', ".", 1)) {
                Some(_) if separator != Separator::Mark(';') && fields::could_be_thousands(field, ',') => {
                    return refuse(
                        "may have a decimal comma or a thousands separator: save the file without either"
                            .into(),
                    );
                }
                Some(value) if separator != Separator::Spaces => (value, ','),
                _ => return refuse("is not a number".into()),
            },
        };
        if field.contains(mark) && *self.decimal_mark.get_or_insert(mark) != mark {
            return refuse("has another decimal mark than the values before it".into());
        }
        Ok(value)
    }

    #[inline]
    fn push(&mut self, value: Number) -> Result<()> {
        if value.is_nan() {
            self.missing.resize(self.len, false);
            self.missing.push(true);
        }
        self.len += 1;
        let whole = match value {
            Number::Int(whole) => i64::try_from(whole).ok(),
            Number::Float(float) => {
                (float.is_nan() || float.fract() == 0.0 && float.abs() < 9e15).then_some(float as i64)
            }
        };
        Ok(match whole.filter(|_| self.floats.is_empty()) {
            Some(whole @ 0..=255) if self.integers.is_empty() => push(&mut self.bytes, whole as u8),
            Some(whole) => {
                self.integers.extend(std::mem::take(&mut self.bytes).into_iter().map(i64::from));
                push(&mut self.integers, whole)
            }
            None => {
                self.floats.extend(std::mem::take(&mut self.bytes).into_iter().map(f64::from));
                self.floats.extend(std::mem::take(&mut self.integers).into_iter().map(|whole| whole as f64));
                push(&mut self.floats, value.to_f64())
            }
        }?)
    }

    fn into_raster(mut self, shape: (usize, usize)) -> Result<Raster<'static>> {
        let (sample_type, values) = match (self.floats.is_empty(), self.integers.is_empty()) {
            (false, _) => (SampleType::Float(8), Values::F64(self.floats.into())),
            (_, false) => (SampleType::Signed(8), Values::I64(self.integers.into())),
            _ => (SampleType::BYTE, Values::U8(self.bytes.into())),
        };
        let has_missing = !self.missing.is_empty();
        self.missing.resize(if has_missing { self.len } else { 0 }, false);
        Raster::from_block(
            Format::Numbers,
            shape,
            sample_type,
            Block { values, missing: has_missing.then(|| self.missing.into()) },
        )
    }
}
