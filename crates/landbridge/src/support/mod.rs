//! What every part of the engine builds on, and that knows nothing of maps.

pub(crate) mod bit_set;
pub(crate) mod bits;
pub(crate) mod cell_count;
pub(crate) mod connectivity;
pub(crate) mod control;
pub(crate) mod error;
pub(crate) mod job;
pub(crate) mod memory;
pub(crate) mod radix_heap;
pub(crate) mod simd;
pub(crate) mod sorting;
pub(crate) mod union_find;
