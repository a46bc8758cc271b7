//! Deciding which cells are land, gap and blocked.
//!
//! The plain way is a chain of tests for each cell: is it nodata, else is it named as land, else as gap, and
//! so on. Such branches cannot be predicted on a real map, so the tests are turned inside out. Each one runs
//! over a few thousand cells without a branch, and raises a flag in a byte for each cell. A last pass gives
//! each cell the kind of its strongest flag:
//!
//! ```text
//! values   0  41  11  82  255     land 41, block 11, nodata 255
//! flags    -  L   B   -   N
//! cells    .  #   x   .   x
//! ```

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use landbridge::{Cell, Control, Grid, Strip};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Setting, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::format::Format;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::{Alphabet, ValueSet};
use landbridge_io::raster::values::{Block, Sample, Values, each_type};
use landbridge_io::raster::window::Window;
use landbridge_support::memory::zeroed;

use crate::landscape::given::Given;
use crate::landscape::selection::{Choice, MOVING_AI_LAND, Selection};
use crate::landscape::study_area::StudyArea;

const LAND: u8 = 1;
const GAP: u8 = 2;
const BLOCK: u8 = 4;
/// The values that differ from the rest when no land is named: 0, or a Moving AI map's open ground.
const SPECIAL: u8 = 8;
const NODATA: u8 = 16;
/// The nodata that stays blocked even where the rest is gap.
const EXCLUDED: u8 = 32;

/// Few enough cells for their values and flags to stay in the first cache over several passes.
const CHUNK_CELLS: usize = 1 << 13;

/// A [`Selection`], checked against one raster.
pub(super) struct Classifier<'a> {
    sets: Vec<(u8, ValueSet)>,
    masks: Vec<(u8, &'a [u8])>,
    defaults: Defaults,
    study_area: Option<StudyArea>,
    uncovered_as_gap: bool,
}

/// What cells are when no option names them.
#[derive(Clone, Copy)]
struct Defaults {
    nodata: Cell,
    special: Cell,
    other: Cell,
}

impl Defaults {
    #[inline(always)]
    fn kind_of(self, flags: u8) -> Cell {
        // Weakest first: any option overrides a default, and nodata overrides every option.
        let rules = [
            (SPECIAL, self.special),
            (BLOCK, Cell::Blocked),
            (GAP, Cell::Gap),
            (LAND, Cell::Land),
            (NODATA, self.nodata),
            (EXCLUDED, Cell::Blocked),
        ];
        rules
            .into_iter()
            .fold(self.other, |so_far, (flag, cell)| select_unpredictable(flags & flag != 0, cell, so_far))
    }
}

impl<'a> Classifier<'a> {
    pub(super) fn new(
        selection: &Selection<'a>,
        raster: &Raster<'_>,
        study_area: Option<StudyArea>,
    ) -> Result<Self> {
        let unnamed = if selection.gap.is_some() { Cell::Blocked } else { Cell::Gap };
        let nodata = if selection.nodata_as_gap { Cell::Gap } else { Cell::Blocked };
        let defaults = Defaults { nodata, special: unnamed, other: unnamed };
        let mut classifier = Self {
            sets: Vec::new(),
            masks: Vec::new(),
            defaults,
            study_area,
            uncovered_as_gap: selection.uncovered_as_gap,
        };
        let choices = [
            (LAND, option!(land), &selection.land),
            (GAP, option!(gap), &selection.gap),
            (BLOCK, option!(block), &selection.block),
        ];
        classifier.add_choices(&choices, raster)?;
        if selection.land.is_none() {
            classifier.add_default_land(raster)?;
        }
        Ok(classifier)
    }

    /// One whose land is what the option `setting` names.
    pub(super) fn of_choice(
        choice: Choice<'a>,
        setting: Setting,
        raster: &Raster<'_>,
        study_area: Option<StudyArea>,
    ) -> Result<Self> {
        let defaults = Defaults { nodata: Cell::Gap, special: Cell::Gap, other: Cell::Gap };
        let mut classifier =
            Self { sets: Vec::new(), masks: Vec::new(), defaults, study_area, uncovered_as_gap: true };
        classifier.add_choices(&[(LAND, setting, &Some(choice))], raster)?;
        Ok(classifier)
    }

    /// The values that are named as blocked, unless a mask may make some of their cells gap.
    pub(super) fn blocked_values(&self) -> Option<&ValueSet> {
        self.sets.iter().find(|(flag, _)| *flag == BLOCK && self.masks.is_empty()).map(|(_, set)| set)
    }

    /// Adds the test of each choice, with its flag, and then the test for nodata.
    fn add_choices(
        &mut self,
        choices: &[(u8, Setting, &Option<Choice<'a>>)],
        raster: &Raster<'_>,
    ) -> Result<()> {
        let whole_shape = self.study_area.as_ref().map_or(raster.shape(), StudyArea::whole_shape);
        let mut named = Vec::<(Setting, ValueSet)>::new();
        for &(flag, setting, choice) in choices {
            match choice {
                None => {}
                Some(Choice::Mask(mask, shape)) if *shape == whole_shape => self.masks.push((flag, *mask)),
                Some(Choice::Mask(_, shape)) => {
                    let cause =
                        message![setting, " has the shape {shape:?}, but the map has {whole_shape:?}"];
                    return Err(Error::usage(cause));
                }
                Some(Choice::Values(text)) => {
                    let set =
                        ValueSet::parse(text, &raster.alphabet).map_err(|error| error.in_setting(setting))?;
                    for (earlier, earlier_set) in &named {
                        if let Some(value) = set.shared_with(earlier_set) {
                            let value = raster.alphabet.describe(value);
                            let cause =
                                message!["the value {value} is named by both ", *earlier, " and ", setting];
                            return Err(Error::usage(cause));
                        }
                    }
                    named.push((setting, set.clone()));
                    self.sets.push((flag, set));
                }
            }
        }
        self.sets.extend(raster.nodata.map(|value| (NODATA, ValueSet::nodata(value))));
        Ok(())
    }

    fn add_default_land(&mut self, raster: &Raster<'_>) -> Result<()> {
        match &raster.alphabet {
            Alphabet::Numbers => {
                self.sets.push((SPECIAL, ValueSet::of(Number::Int(0))));
                self.defaults.other = Cell::Land;
            }
            Alphabet::Symbols(_) if raster.format == Format::MovingAi => {
                self.sets.push((SPECIAL, ValueSet::parse(MOVING_AI_LAND, &raster.alphabet)?));
                self.defaults.special = Cell::Land;
            }
            Alphabet::Symbols(symbols) => {
                let listed: Vec<_> = symbols.iter().take(60).map(|symbol| format!("'{symbol}'")).collect();
                return Err(Error::data(message![
                    "this is a map of symbols, so say which are land with ",
                    option!(land),
                    ". It has ",
                    listed.join(" ")
                ]));
            }
        }
        Ok(())
    }

    /// One that blocks only the cells that outputs mask, and makes all others gap.
    pub(super) fn only_masked(&self) -> Self {
        let sets = self.sets.iter().filter(|(flag, _)| *flag == NODATA).cloned().collect();
        let defaults = Defaults { special: Cell::Gap, other: Cell::Gap, ..self.defaults };
        Self { sets, masks: Vec::new(), defaults, study_area: self.study_area.clone(), ..*self }
    }

    /// Reads the raster window by window, straight into bits. `inspect` sees each window's values too, so that
    /// nothing else has to decode them again.
    pub(super) fn grid(
        &self,
        raster: &Raster<'_>,
        control: &Control,
        inspect: impl Fn(&Window, &Block<'_>) -> Result<()> + Sync,
    ) -> Result<Grid> {
        let strip_rows = raster.window_shape().0;
        Grid::from_strips(raster.rows, raster.cols, strip_rows, &raster.control(control), |strip| {
            for window in raster.windows_in(strip.rows()) {
                let block = raster.read(&window)?;
                self.fill(strip, &window, &block, raster)?;
                inspect(&window, &block)?;
            }
            Ok(())
        })
    }

    fn fill(
        &self,
        strip: &mut Strip<'_>,
        window: &Window,
        block: &Block<'_>,
        raster: &Raster<'_>,
    ) -> Result<()> {
        let defaults = self.defaults;
        let excluded = self.excluded_in(raster, window)?;
        // Bytes with one range of values need no flags: a mask image, or a single class.
        if let (Values::U8(bytes), None, None, [(flag, set)], []) =
            (&block.values, &block.missing, &excluded, &self.sets[..], &self.masks[..])
            && let [(low, high)] = set.ranges::<u8>().collect::<Vec<_>>()[..]
        {
            let inside = defaults.kind_of(*flag);
            let outside = defaults.kind_of(0);
            // A byte below `low` wraps to above the span, so one comparison tests both ends.
            let span = high - low;
            let classify =
                move |byte: u8| select_unpredictable(byte.wrapping_sub(low) <= span, inside, outside);
            return Ok(strip.fill(window.rows.start, window.cols.clone(), bytes, classify)?);
        }
        self.flag_chunks(window, block, excluded.as_deref(), raster.cols, |chunk, flags| {
            Ok(strip.fill(chunk.rows.start, chunk.cols, flags, move |flags| defaults.kind_of(flags))?)
        })
    }

    /// The cells of a window that stay blocked where they are nodata, although other nodata is gap: those that are
    /// clipped away, and by default those that no file covers.
    pub(super) fn excluded_in(&self, raster: &Raster<'_>, window: &Window) -> Result<Option<Vec<bool>>> {
        if self.defaults.nodata != Cell::Gap {
            return Ok(None);
        }
        let uncovered = if self.uncovered_as_gap { None } else { raster.uncovered_in(window) };
        let Some(area) = &self.study_area else { return Ok(uncovered) };
        let mut excluded = area.clipped_in(window)?;
        excluded.iter_mut().zip(uncovered.into_iter().flatten()).for_each(|(all, more)| *all |= more);
        Ok(Some(excluded))
    }

    /// Whether a map has nodata but no gap cell outside its `given` regions. Reading stops at the first gap cell.
    pub(super) fn has_only_nodata_between(
        &self,
        raster: &Raster<'_>,
        given: Option<&Given<'_>>,
        control: &Control,
    ) -> Result<bool> {
        let (has_gap, has_nodata) = (AtomicBool::new(false), AtomicBool::new(false));
        let read = raster.visit(control, |window, block| {
            let mut ids = zeroed(if given.is_some() { window.len() } else { 0 })?;
            given.map_or(Ok(()), |given| given.fill_ids(window, &mut ids))?;
            let mut ids = ids.into_iter();
            let clipped = self.study_area.as_ref().map(|area| area.clipped_in(window)).transpose()?;
            self.flag_chunks(window, block, clipped.as_deref(), raster.cols, |_, flags| {
                let mut seen = [false; 256];
                flags
                    .iter()
                    .filter(|_| ids.next().unwrap_or(0) == 0)
                    .for_each(|&flags| seen[usize::from(flags)] = true);
                let mut seen = (0..=u8::MAX).filter(|&flags| seen[usize::from(flags)]);
                has_nodata.fetch_or(seen.clone().any(|flags| flags & (NODATA | EXCLUDED) == NODATA), Relaxed);
                has_gap.fetch_or(seen.any(|flags| self.defaults.kind_of(flags) == Cell::Gap), Relaxed);
                if has_gap.load(Relaxed) { Err(landbridge::Error::Cancelled.into()) } else { Ok(()) }
            })
        });
        if has_gap.into_inner() { Ok(false) } else { read.map(|()| has_nodata.into_inner()) }
    }

    /// Lends `visit` the flags of each chunk of a window, in scan order.
    fn flag_chunks(
        &self,
        window: &Window,
        block: &Block<'_>,
        excluded: Option<&[bool]>,
        map_cols: usize,
        mut visit: impl FnMut(Window, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut flags = Vec::new();
        let mut done = 0;
        for chunk in window.chunks(CHUNK_CELLS) {
            let cells = done..done + chunk.len();
            done = cells.end;
            let block = block.slice(cells.clone());
            flags.clear();
            flags.resize(chunk.len(), 0);
            each_type!(&block.values, values => self.flag_values(values, &mut flags));
            if let Some(missing) = &block.missing {
                raise(&mut flags, missing, NODATA, |is_missing| is_missing);
            }
            for (flags, &is_excluded) in
                flags.iter_mut().zip(excluded.map_or(&[][..], |excluded| &excluded[cells]))
            {
                *flags |= if is_excluded & (*flags & NODATA != 0) { EXCLUDED } else { 0 };
            }
            self.flag_masks(&chunk, map_cols, &mut flags)?;
            visit(chunk, &flags)?;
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

    /// Sets of values are known not to overlap, but a mask can only be checked cell by cell.
    fn flag_masks(&self, chunk: &Window, map_cols: usize, flags: &mut [u8]) -> Result<()> {
        let width = chunk.cols.len();
        // Masks have the cells of the whole map.
        let (place, mask_cols) = match &self.study_area {
            Some(area) => (chunk.moved(area.window.corner()), area.whole_shape().1),
            None => (chunk.clone(), map_cols),
        };
        for (flag, mask) in &self.masks {
            for (row, flags) in place.rows.clone().zip(flags.chunks_mut(width)) {
                raise(flags, &mask[row * mask_cols + place.cols.start..], *flag, |byte| byte != 0);
            }
        }
        let is_named_twice = |flags: &u8| {
            let named = flags & (LAND | GAP | BLOCK);
            (flags & NODATA == 0) & (named & named.wrapping_sub(1) != 0)
        };
        // A fold has no early exit, and so is vectorised.
        if !self.masks.is_empty() && flags.iter().fold(false, |any, flags| any | is_named_twice(flags)) {
            let index = flags.iter().position(is_named_twice).unwrap_or(0);
            let (row, col) = (chunk.rows.start + index / width, chunk.cols.start + index % width);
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

#[cfg(test)]
mod tests {
    use landbridge_io::read::ReadOptions;

    use super::*;

    fn drawn(land: Option<&str>, gap: Option<&str>, block: Option<&str>) -> String {
        let choice = |values: Option<&str>| values.map(|values| Choice::Values(values.into()));
        let selection = Selection {
            land: choice(land),
            gap: choice(gap),
            block: choice(block),
            nodata_as_gap: false,
            uncovered_as_gap: false,
        };
        let mut raster =
            Raster::from_reader(&b"0 41 11 82 255"[..], "map", &ReadOptions::default(), &drop).unwrap();
        raster.nodata = Some(Number::Int(255));
        let classifier = Classifier::new(&selection, &raster, None).unwrap();
        classifier.grid(&raster, &Control::new(), |_, _| Ok(())).unwrap().to_string()
    }

    #[test]
    fn the_strongest_flag_decides() {
        assert_eq!(drawn(Some("41"), None, Some("11")), ".#x.x\n");
        assert_eq!(drawn(None, None, Some("11")), ".#x#x\n");
        assert_eq!(drawn(Some("0,200.."), Some("82"), None), "#xx.x\n");
    }
}
