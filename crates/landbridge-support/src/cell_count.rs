//! The integer types that counts of cells are written in.

/// A type that a breach map can be written in: `u32` or `u64`.
pub trait CellCount: sealed::Count {}

impl CellCount for u32 {}
impl CellCount for u64 {}

mod sealed {
    use std::ops::{Add, BitOr};

    pub trait Count:
        bytemuck::Pod + Ord + Send + Sync + From<u8> + Add<Output = Self> + BitOr<Output = Self>
    {
        const MAX: u64;
        fn narrow(count: u64) -> Self;
    }

    impl Count for u32 {
        const MAX: u64 = u32::MAX as u64;
        fn narrow(count: u64) -> Self {
            count as u32
        }
    }

    impl Count for u64 {
        const MAX: u64 = u64::MAX;
        fn narrow(count: u64) -> Self {
            count
        }
    }
}
