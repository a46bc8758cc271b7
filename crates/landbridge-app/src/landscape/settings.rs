//! What the user says about a map, in the same form for the command and for Python.

use landbridge::{Connectivity, Control};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Setting, message, quoted};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;

use crate::amount::Area;
use crate::landscape::costs::source::CostSource;
use crate::landscape::given::GivenSource;
use crate::landscape::study_area::StudyArea;

/// How a raster becomes regions.
#[derive(Default)]
pub struct Settings<'a> {
    pub selection: Selection<'a>,
    pub connectivity: Connectivity,
    pub min_cells: u64,
    pub min_area: Option<Area>,
    /// Width and height in metres.
    pub cell_size: Option<[f64; 2]>,
    pub by_class: bool,
    /// The regions, if they are not to be found.
    pub given: Option<GivenSource<'a>>,
    /// What the raster has been clipped to, by [`Edits::apply`](crate::landscape::edits::Edits::apply).
    pub study_area: Option<StudyArea>,
    pub costs: Option<CostSource<'a>>,
    /// Whether an output may have to tell nodata from other blocked cells.
    pub keep_nodata: bool,
    /// Whether to warn of a choice of cells that is probably not what was meant. The owner of an array can
    /// see what is in it, and an empty one is often no mistake.
    pub gives_advice: bool,
    pub control: Control,
}

impl Settings<'_> {
    /// Refuses the options that say how to find regions, where the regions are given.
    pub(super) fn check(&self) -> Result<()> {
        let finding = [
            (option!(land), self.selection.land.is_some()),
            (option!(min_cells), self.min_cells > 0),
            (option!(min_area), self.min_area.is_some()),
            (option!(by_class), self.by_class),
        ];
        match finding.into_iter().find(|&(_, is_set)| is_set && self.given.is_some()) {
            Some((setting, _)) => Err(Error::usage(message![
                setting,
                " applies to regions that are found, but ",
                option!(regions),
                " gives them: leave one of the two out"
            ])),
            None => Ok(()),
        }
    }
}

/// A way to name cells.
#[derive(Debug, Clone)]
pub enum Choice<'a> {
    /// By value: a list with ranges, or symbols.
    Values(String),
    /// One byte for each cell, in scan order: those that are not 0. With its rows and columns.
    Mask(&'a [u8], (usize, usize)),
}

/// The options that say what each cell is.
#[derive(Debug, Clone, Default)]
pub struct Selection<'a> {
    /// By default, every value but 0 that nothing else names.
    pub land: Option<Choice<'a>>,
    /// If given, whatever nothing names is blocked rather than gap.
    pub gap: Option<Choice<'a>>,
    /// The blocked cells.
    pub block: Option<Choice<'a>>,
    /// Replaces the file's nodata value.
    pub nodata: Option<String>,
    /// Nodata is blocked unless this is set.
    pub nodata_as_gap: bool,
}

impl Selection<'_> {
    /// Whether cells other than nodata may be blocked.
    pub fn names_blocked(&self) -> bool {
        self.block.is_some() || self.gap.is_some()
    }

    /// The nodata value that holds for a raster. NaN is always nodata, so naming it replaces nothing.
    pub fn nodata_value(&self, raster: &Raster<'_>) -> Result<Option<Number>> {
        let named = self.nodata.as_ref().map(|text| one_value(text, &raster.alphabet, option!(nodata)));
        Ok(named.transpose()?.filter(|value| !value.is_nan()).or(raster.nodata))
    }
}

/// The number or the symbol that an option names.
pub fn one_value(text: &str, alphabet: &Alphabet, setting: Setting) -> Result<Number> {
    let (value, kind) = match alphabet {
        Alphabet::Numbers => (Number::parse(text.trim()), "a number"),
        Alphabet::Symbols(_) => {
            (text.parse::<char>().ok().map(|symbol| Number::Int(u32::from(symbol).into())), "a symbol")
        }
    };
    value.ok_or_else(|| {
        Error::usage(message![setting, " takes one value, which on this map is {kind}, not ", quoted(text)])
    })
}
