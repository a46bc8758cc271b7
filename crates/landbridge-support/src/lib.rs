//! What every landbridge crate builds on: bits, memory, jobs, union-find, queues and SIMD.
//!
//! **This crate is internal.** Only the types that the `landbridge` crate exports from it are promised.

#![allow(missing_docs, reason = "an internal crate documents what its names do not say")]

pub mod bit_set;
pub mod bits;
pub mod cell_count;
pub mod connectivity;
pub mod control;
pub mod error;
pub mod job;
pub mod memory;
pub mod radix_heap;
pub mod simd;
pub mod sorting;
pub mod union_find;
