//! The tables, layers and words that several questions share.

pub mod bridges;
pub mod layers;
pub mod openings;
pub mod overview;
pub mod regions;
