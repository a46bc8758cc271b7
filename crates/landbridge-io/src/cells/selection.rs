//! Which cells are land, gap and blocked.

use std::hint::select_unpredictable;

use landbridge::{Cell, Control, Grid, Strip};

use crate::error::{Error, Result, bail};
use crate::message::quoted;
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::value_set::{Alphabet, ValueSet};
use crate::raster::values::{Block, Sample, Values, each_type};
use crate::raster::window::Window;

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
    /// The nodata value that holds for a raster.
    pub(crate) fn nodata_value(&self, raster: &Raster<'_>) -> Result<Option<Number>> {
        let Some(text) = &self.nodata else { return Ok(raster.nodata) };
        let value = match (&raster.alphabet, text.chars().collect::<Vec<_>>().as_slice()) {
            (Alphabet::Numbers, _) => Number::parse(text.trim()),
            (Alphabet::Symbols(_), &[symbol]) => Some(Number::Int(u32::from(symbol).into())),
            _ => None,
        };
        value
            .map(Some)
            .ok_or_else(|| Error::usage(format_args!("--nodata takes one value, not {}", quoted(text))))
    }
}

// What is known of a cell, as flags.
const LAND: u8 = 1;
const GAP: u8 = 2;
const BLOCK: u8 = 4;
const ZERO: u8 = 8;
const NODATA: u8 = 16;

/// Few enough cells for their values and flags to stay in the first cache over several passes.
const CHUNK_CELLS: usize = 1 << 13;

/// A [`Selection`], checked against one raster.
pub(crate) struct Classifier<'a> {
    sets: Vec<(u8, ValueSet)>,
    masks: Vec<(u8, &'a [u8])>,
    meaning: Meaning,
}

/// What cells are when no option names them.
#[derive(Clone, Copy)]
struct Meaning {
    nodata: Cell,
    zero: Cell,
    other: Cell,
}

impl Meaning {
    #[inline(always)]
    fn of(self, flags: u8) -> Cell {
        let rules = [
            (ZERO, self.zero),
            (BLOCK, Cell::Blocked),
            (GAP, Cell::Gap),
            (LAND, Cell::Land),
            (NODATA, self.nodata),
        ];
        rules
            .into_iter()
            .fold(self.other, |so_far, (flag, cell)| select_unpredictable(flags & flag != 0, cell, so_far))
    }
}

impl<'a> Classifier<'a> {
    pub(crate) fn new(selection: &Selection<'a>, raster: &Raster<'_>) -> Result<Self> {
        let options = [
            (LAND, "--land", &selection.land),
            (GAP, "--gap", &selection.gap),
            (BLOCK, "--block", &selection.block),
        ];
        let (mut named, mut masks) = (Vec::<(u8, &str, ValueSet)>::new(), Vec::new());
        for (flag, option, choice) in options {
            match choice {
                None => {}
                Some(Choice::Mask(mask, shape)) if *shape == raster.shape() => masks.push((flag, *mask)),
                Some(Choice::Mask(_, shape)) => {
                    let (name, expected) = (option.trim_start_matches('-'), raster.shape());
                    return Err(Error::usage(format_args!(
                        "{name} has the shape {shape:?}, but the map has {expected:?}"
                    )));
                }
                Some(Choice::Values(text)) => {
                    let set =
                        ValueSet::parse(text, &raster.alphabet).map_err(|error| error.in_file(option))?;
                    if let Some((other, value)) =
                        named.iter().find_map(|(_, name, other)| Some((name, set.shared_with(other)?)))
                    {
                        let value = raster.alphabet.describe(value);
                        return Err(Error::usage(format_args!(
                            "the value {value} is named by both {other} and {option}"
                        )));
                    }
                    named.push((flag, option, set));
                }
            }
        }
        let mut sets: Vec<_> = named.into_iter().map(|(flag, _, set)| (flag, set)).collect();
        sets.extend(selection.nodata_value(raster)?.map(|value| (NODATA, ValueSet::nodata(value))));

        let rest = if selection.gap.is_some() { Cell::Blocked } else { Cell::Gap };
        let nodata = if selection.nodata_as_gap { Cell::Gap } else { Cell::Blocked };
        let mut meaning = Meaning { nodata, zero: rest, other: rest };
        match &raster.alphabet {
            _ if selection.land.is_some() => {}
            Alphabet::Numbers => {
                sets.push((ZERO, ValueSet::of(Number::Int(0))));
                meaning.other = Cell::Land;
            }
            Alphabet::Symbols(_) if raster.format == Format::MovingAi => {
                // As weak as the flag for 0, so that the other options can name these symbols.
                sets.push((ZERO, ValueSet::parse(".GS", &raster.alphabet)?));
                meaning.zero = Cell::Land;
            }
            Alphabet::Symbols(symbols) => {
                let listed: Vec<_> = symbols.iter().take(60).map(|symbol| format!("'{symbol}'")).collect();
                bail!(
                    "this is a map of symbols, so say which are land with --land. It has {}",
                    listed.join(" ")
                )
            }
        }
        Ok(Self { sets, masks, meaning })
    }

    /// One that makes the nodata cells blocked and all others gap.
    pub(crate) fn only_nodata(&self) -> Self {
        let sets = self.sets.iter().filter(|(flag, _)| *flag == NODATA).cloned().collect();
        Self {
            sets,
            masks: Vec::new(),
            meaning: Meaning { nodata: Cell::Blocked, zero: Cell::Gap, other: Cell::Gap },
        }
    }

    /// Reads the raster window by window, straight into bits.
    pub(crate) fn grid(&self, raster: &Raster<'_>, control: &Control) -> Result<Grid> {
        Grid::from_strips(
            raster.rows,
            raster.cols,
            raster.window_shape().0,
            &raster.control(control),
            |strip| {
                for window in raster.windows_in(strip.rows()) {
                    self.fill(strip, &window, &raster.read(&window)?, raster.cols)?;
                }
                Ok(())
            },
        )
    }

    fn fill(&self, strip: &mut Strip<'_>, window: &Window, block: &Block<'_>, map_cols: usize) -> Result<()> {
        // Bytes with one range of values need no flags: a mask image, or a single class.
        if let (Values::U8(bytes), None, [(flag, set)], []) =
            (&block.values, &block.missing, &self.sets[..], &self.masks[..])
            && let [(low, high)] = set.ranges::<u8>().collect::<Vec<_>>()[..]
        {
            let (inside, outside, span) = (self.meaning.of(*flag), self.meaning.of(0), high - low);
            let classify =
                move |byte: u8| select_unpredictable(byte.wrapping_sub(low) <= span, inside, outside);
            return Ok(strip.fill(window.rows.start, window.cols.clone(), bytes, classify)?);
        }
        let (mut flags, mut done, meaning) = (Vec::new(), 0, self.meaning);
        for chunk in window.chunks(CHUNK_CELLS) {
            let block = block.slice(done..done + chunk.len());
            done += chunk.len();
            flags.clear();
            flags.resize(chunk.len(), 0);
            each_type!(&block.values, values => self.flag_values(values, &mut flags));
            if let Some(missing) = &block.missing {
                raise(&mut flags, missing, NODATA, |is_missing| is_missing);
            }
            self.flag_masks(&chunk, map_cols, &mut flags)?;
            strip.fill(chunk.rows.start, chunk.cols, &flags, move |flags| meaning.of(flags))?;
        }
        Ok(())
    }

    fn flag_values<T: Sample>(&self, values: &[T], flags: &mut [u8]) {
        raise(flags, values, NODATA, T::is_nan);
        for (flag, set) in &self.sets {
            for (low, high) in set.ranges::<T>() {
                raise(flags, values, *flag, |value| (low <= value) & (value <= high));
            }
        }
    }

    fn flag_masks(&self, chunk: &Window, map_cols: usize, flags: &mut [u8]) -> Result<()> {
        for (flag, mask) in &self.masks {
            for (row, flags) in chunk.rows.clone().zip(flags.chunks_mut(chunk.cols.len())) {
                raise(flags, &mask[row * map_cols + chunk.cols.start..], *flag, |byte| byte != 0);
            }
        }
        let is_named_twice = |flags: &u8| matches!(flags & !ZERO, 3 | 5 | 6 | 7);
        if !self.masks.is_empty() && flags.iter().fold(false, |any, flags| any | is_named_twice(flags)) {
            let index = flags.iter().position(is_named_twice).unwrap_or(0);
            let (row, col) =
                (chunk.rows.start + index / chunk.cols.len(), chunk.cols.start + index % chunk.cols.len());
            return Err(Error::usage(format_args!(
                "the cell at row {row}, column {col} is named by two of land, gap and block"
            )));
        }
        Ok(())
    }
}

/// One pass without branches, which the compiler vectorises.
#[inline(always)]
fn raise<T: Copy>(flags: &mut [u8], values: &[T], flag: u8, test: impl Fn(T) -> bool) {
    for (flags, &value) in flags.iter_mut().zip(values) {
        *flags |= if test(value) { flag } else { 0 };
    }
}
