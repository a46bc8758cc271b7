//! Formats and places: how landbridge reads maps and writes answers. It knows no question.
//!
//! **This crate is internal.** Its interface may change in any release; the `landbridge` crate, the command
//! line and the Python package are what is promised.
//!
//! Each module imports only from those before it: [`message`], [`error`], [`geo`], [`raster`], [`read`],
//! [`vector`], [`view`] and [`mod@write`].

#![allow(missing_docs, reason = "an internal crate documents what its names do not say")]

pub mod error;
pub mod geo;
pub mod message;
pub mod raster;
pub mod read;
pub mod vector;
pub mod view;
pub mod write;
