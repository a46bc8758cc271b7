//! What opening single gap cells would join: the breach map, the openings, and the greedy plan.

mod map;
pub(crate) mod openings;
mod plan;
