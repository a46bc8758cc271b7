//! Cell values, and what they mean: land, gap or blocked, and at what cost.

mod costs;
mod number;
mod selection;
mod value_set;
mod values;

pub use costs::CostSource;
pub(crate) use costs::Costs;
pub use number::Number;
pub(crate) use selection::Classifier;
pub use selection::{Choice, Selection};
pub(crate) use value_set::{Alphabet, ValueSet};
pub(crate) use values::{Block, Sample, SampleType, Values, each_type};
