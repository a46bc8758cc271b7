//! The options that say what each cell is, checked against one raster.

use landbridge::Cell;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Setting, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::format::Format;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::{Alphabet, ValueSet};

use crate::landscape::request::{NodataKind, RegionOptions};
use crate::options::input::Input;

/// The symbols that are land on a Moving AI map, unless the user names others.
pub(super) const MOVING_AI_LAND: &str = ".GS";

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
    /// Whether what no file covers is gap too, where nodata is.
    pub(super) uncovered_as_gap: bool,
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
            nodata_as_gap: options.nodata_as == Some(NodataKind::Gap),
            uncovered_as_gap: options.nodata_as == Some(NodataKind::Gap),
        })
    }

    /// What the cells of a value are on a map, unless a mask says otherwise.
    pub(super) fn kind_of(&self, value: Number, map: &Raster<'_>) -> Result<Cell> {
        let names = |choice: &Option<Choice<'_>>, setting| match choice {
            Some(Choice::Values(text)) => ValueSet::parse(text, &map.alphabet)
                .map(|set| set.holds(value))
                .map_err(|error| error.in_setting(setting)),
            _ => Ok(false),
        };
        let is_default_land = match map.alphabet.symbol(value) {
            Some(symbol) => map.format == Format::MovingAi && MOVING_AI_LAND.contains(symbol),
            None => value != Number::Int(0),
        };
        Ok(if value.is_nan() || map.nodata == Some(value) {
            if self.nodata_as_gap { Cell::Gap } else { Cell::Blocked }
        } else if names(&self.land, option!(land))? {
            Cell::Land
        } else if names(&self.gap, option!(gap))? {
            Cell::Gap
        } else if names(&self.block, option!(block))? {
            Cell::Blocked
        } else if self.land.is_none() && is_default_land {
            Cell::Land
        } else if matches!(self.gap, Some(Choice::Values(_))) {
            Cell::Blocked
        } else {
            Cell::Gap
        })
    }

    /// Whether cells other than nodata may be blocked.
    pub(super) fn names_blocked(&self) -> bool {
        self.block.is_some() || self.gap.is_some()
    }
}
