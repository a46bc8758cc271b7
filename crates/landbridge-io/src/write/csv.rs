use std::io::Write;

use landbridge::Control;
use landbridge::internal::Job;

use crate::error::Result;
use crate::{Field, Table};

pub(super) fn write(table: &Table<'_>, control: &Control, out: &mut impl Write) -> Result<()> {
    writeln!(out, "{}", table.columns.iter().map(|column| column.name).collect::<Vec<_>>().join(","))?;
    let job = Job::new(control, "writing", table.len);
    for row in 0..table.len {
        job.tick(row)?;
        for (place, column) in (1..).zip(&table.columns) {
            match column.get(row) {
                Field::Empty => Ok(()),
                Field::Number(number) => write!(out, "{number}"),
                // The apostrophe keeps a spreadsheet from taking it for a formula.
                Field::Symbol(symbol @ ('=' | '+' | '-' | '@' | '\t')) => write!(out, "\"'{symbol}\""),
                Field::Symbol('"') => write!(out, r#""""""#),
                Field::Symbol(symbol) => write!(out, "\"{symbol}\""),
            }?;
            out.write_all(if place == table.columns.len() { b"\n" } else { b"," })?;
        }
    }
    Ok(())
}
