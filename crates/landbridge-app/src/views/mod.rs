//! The tables, layers and words that several questions share.

pub mod account;
pub mod bridges;
pub mod cells;
pub mod costs;
pub mod course;
pub mod depiction;
pub mod fields;
pub mod glossary;
pub mod groups;
pub mod outlines;
pub mod overview;
pub mod places;
pub mod regions;
pub mod sites;
pub mod taken;
pub mod vocabulary;

use landbridge_io::error::Error;
use landbridge_io::message::quoted;

/// For a table that findings lack although their profile names it.
pub fn no_such_table(name: &str) -> Error {
    Error::usage(format_args!("there is no table {}", quoted(name)))
}
