//! What the command prints on standard output.

mod drawing;
mod info;
mod json;
mod summary;
mod words;

pub(crate) use drawing::drawing;
pub(crate) use info::info_summary;
pub(crate) use json::{info_json, json};
pub(crate) use summary::summary;
