//! Why a call can fail, and the limits of a map.

pub const MAX_SIDE: usize = 1 << 30;
pub const MAX_CELLS: u64 = 1 << 40;
pub const MAX_LINKS: usize = 50_000_000;
pub const MAX_CELLS_IN_REACH: usize = 100_000_000;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The map is past `Grid::MAX_SIDE` or `Grid::MAX_CELLS`.
    #[error(
        "a map of {rows} x {cols} cells is too large: the limits are {} rows or columns and {} cells",
        MAX_SIDE,
        MAX_CELLS
    )]
    TooLarge {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        cols: usize,
    },
    /// The regions cannot be numbered with 32 bits.
    #[error("the map has too many regions: the limit is {}", u32::MAX - 1)]
    TooManyRegions,
    /// There are more links than `Links::MAX_LEN`.
    #[error("too many pairs of regions are within reach of each other: the limit is {MAX_LINKS} links")]
    TooManyLinks,
    /// More gap cells could be opened than `Join::MAX_CELLS`.
    #[error("too many gap cells are within reach: the limit is {MAX_CELLS_IN_REACH}")]
    TooManyCells,
    /// The system refused an allocation.
    #[error("not enough memory: {} MB more could not be had", bytes.div_ceil(1_000_000))]
    OutOfMemory {
        /// The size of the allocation.
        bytes: usize,
    },
    /// The cost of a gap cell is negative or NaN.
    #[error("the gap cell at row {row}, column {col} costs {cost}: a cost must be 0 or more")]
    BadCost {
        /// The cell's row.
        row: usize,
        /// The cell's column.
        col: usize,
        /// The cost that was given.
        cost: f64,
    },
    /// The length of a bridge, or of all of them, is past the greatest `f64`.
    #[error("the costs are so great that their sum overflows: scale them down")]
    CostOverflow,
    /// A cell that current may cross costs 0.
    #[error("the cell at row {row}, column {col} costs 0, but a resistance must be above 0")]
    NoResistance {
        /// The cell's row.
        row: usize,
        /// The cell's column.
        col: usize,
    },
    /// The voltages of a circuit could not be found to the promised precision.
    #[error("the currents did not converge, because the costs differ too widely")]
    NotConverged,
    /// An argument makes no sense; the text says why.
    #[error("{0}")]
    InvalidArgument(String),
    /// The hook given to [`Control::on_progress`](crate::control::Control::on_progress) stopped the call.
    #[error("cancelled")]
    Cancelled,
}

pub fn invalid<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::InvalidArgument(reason.into()))
}
