//! One file for each question: its options, its call to the engine, and the views of what it finds.

pub mod breach;
pub mod bridge;
pub mod corridors;
pub mod join;
pub mod label;
pub mod links;
pub mod nearest;
pub mod network;
pub mod plan;
pub mod rank;
pub mod restore;
