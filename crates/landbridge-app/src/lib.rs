//! What the `landbridge` command and the Python package share.
//!
//! **This crate is internal.** Its interface may change in any release; the `landbridge` crate, the command
//! line and the Python package are what is promised.
//!
//! A front end opens a [`MapRequest`](landscape::request::MapRequest), labels it as a
//! [`Landscape`](landscape::Landscape), and puts a [`Question`](answer::Question) to that. The
//! [`Answer`](answer::Answer) has facts, a summary, tables, a
//! raster layer and a figure, which [`save`] hands to the writers.

#![allow(missing_docs, reason = "an internal crate documents what its names do not say")]

#[macro_use]
pub mod spelling;

pub mod amount;
pub mod answer;
pub mod facts;
pub mod figure;
pub mod habitat;
pub mod info;
pub mod landscape;
pub mod options;
pub mod questions;
pub mod route;
pub mod save;
pub mod views;
pub mod words;
