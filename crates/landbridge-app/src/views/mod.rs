//! The tables, layers and words that several questions share.

pub mod bridges;
pub mod cells;
pub mod course;
pub mod depiction;
pub mod groups;
pub mod layers;
pub mod openings;
pub mod outlines;
pub mod overview;
pub mod regions;
pub mod sites;
