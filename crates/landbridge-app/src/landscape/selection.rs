//! The options that say what each cell is, checked against one raster.

use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Setting, message};
use landbridge_io::raster::value_set::Alphabet;

use crate::landscape::request::{NodataKind, RegionOptions};
use crate::options::input::Input;

/// A way to name cells.
#[derive(Debug, Clone)]
pub(super) enum Choice<'a> {
    /// By value: a list with ranges, or symbols.
    Values(String),
    /// One byte for each cell, in scan order: those that are not 0. With its rows and columns.
    Mask(&'a [u8], (usize, usize)),
}

impl<'a> Choice<'a> {
    pub(super) fn new(input: &'a Input, alphabet: &Alphabet, setting: Setting) -> Result<Self> {
        match input {
            Input::Text(text) if !text.is_empty() => Ok(Self::Values(text.to_string_lossy().into())),
            // Among symbols, a comma between two would be a third.
            Input::Values(values) => {
                Ok(Self::Values(values.join(if *alphabet == Alphabet::Numbers { "," } else { "" })))
            }
            Input::Array(mask) => Ok(Self::Mask((*mask.bytes).as_ref(), mask.layout.shape)),
            _ => Err(Error::usage(message![setting, " names no value"])),
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Selection<'a> {
    /// By default, land is every value but 0 that nothing else names.
    pub(super) land: Option<Choice<'a>>,
    /// If this is given, whatever nothing names is blocked rather than gap.
    pub(super) gap: Option<Choice<'a>>,
    pub(super) block: Option<Choice<'a>>,
    /// Nodata is blocked unless this is set.
    pub(super) nodata_as_gap: bool,
}

impl<'a> Selection<'a> {
    pub(super) fn new(options: &'a RegionOptions, alphabet: &Alphabet) -> Result<Self> {
        let choice = |input: &'a Option<Input>, setting| {
            input.as_ref().map(|input| Choice::new(input, alphabet, setting)).transpose()
        };
        Ok(Self {
            land: match options.regions {
                // No value is land, since only the regions' cells are.
                Some(_) => Some(Choice::Values(String::new())),
                None => choice(&options.land, option!(land))?,
            },
            gap: choice(&options.gap, option!(gap))?,
            block: choice(&options.block, option!(block))?,
            nodata_as_gap: options.nodata_as == NodataKind::Gap,
        })
    }

    /// Whether cells other than nodata may be blocked.
    pub(super) fn names_blocked(&self) -> bool {
        self.block.is_some() || self.gap.is_some()
    }
}
