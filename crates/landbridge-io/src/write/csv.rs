//! A table as comma-separated values.

use std::io::{self, Write};

use landbridge_support::job::Job;

use crate::error::Result;
use crate::view::shape::Detail;
use crate::view::table::{Column, Field, Table};
use crate::write::{Context, OutputFormat, Writer};

pub(super) const FORMAT: OutputFormat = OutputFormat::new(
    &["csv"],
    Writer::Table(Detail::Columns, |table, context, out| write(table, context, out)),
);

pub fn write(table: &Table<'_>, context: &Context<'_>, out: &mut impl Write) -> Result<()> {
    for (place, Column { name, .. }) in (1..).zip(&table.columns) {
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if is_plain { out.write_all(name.as_bytes()) } else { write_text(name, out) }?;
        out.write_all(if place == table.columns.len() { b"\n" } else { b"," })?;
    }
    let job = Job::new(context.control, "writing", table.len);
    for row in 0..table.len {
        job.tick(row)?;
        for (place, column) in (1..).zip(&table.columns) {
            match column.get(row) {
                Field::Empty => Ok(()),
                Field::Number(number) => write!(out, "{number}"),
                Field::Symbol(symbol) => write_text(symbol.encode_utf8(&mut [0; 4]), out),
                Field::Text(text) => write_text(&text, out),
            }?;
            out.write_all(if place == table.columns.len() { b"\n" } else { b"," })?;
        }
    }
    Ok(())
}

/// An apostrophe keeps a spreadsheet from taking the text for a formula. A plain number is none.
fn write_text(text: &str, out: &mut impl Write) -> io::Result<()> {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    let apostrophe = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number { "'" } else { "" };
    write!(out, "\"{apostrophe}{}\"", text.replace('"', "\"\""))
}
