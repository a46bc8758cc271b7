//! Cell values, and what they mean: land, gap or blocked, and at what cost.

pub(crate) mod costs;
pub(crate) mod selection;
