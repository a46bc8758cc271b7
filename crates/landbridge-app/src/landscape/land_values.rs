//! Warnings about values that the user names: a land value that the map lacks, and a range among symbols.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use landbridge_io::message::{Mention, Warn, message, quoted};
use landbridge_io::raster::value_set::{Alphabet, ValueSet};
use landbridge_io::raster::values::{Block, Sample, each_type};

use crate::landscape::selection::{Choice, Selection};

/// Each value or range that is named as land, and whether the map has been seen to hold it.
pub(super) struct LandValues(Vec<(String, ValueSet, AtomicBool)>);

impl LandValues {
    /// The selection must be known to parse.
    pub(super) fn new(selection: &Selection<'_>, alphabet: &Alphabet) -> Self {
        let Some(Choice::Values(text)) = &selection.land else { return Self(Vec::new()) };
        let parts: Vec<String> = match alphabet {
            Alphabet::Numbers => text.split(',').map(|part| part.trim().into()).collect(),
            // A comma that is not in the map only parts a list.
            Alphabet::Symbols(_) => text.chars().filter(|&symbol| symbol != ',').map(String::from).collect(),
        };
        let watch = |part: String| {
            let set = ValueSet::parse(&part, alphabet).ok().filter(|_| !part.is_empty())?;
            let shown = if *alphabet == Alphabet::Numbers { part } else { quoted(&part) };
            Some((shown, set, AtomicBool::new(false)))
        };
        Self(parts.into_iter().filter_map(watch).collect())
    }

    /// A value is looked for only until it is seen, which is mostly in the first window.
    pub(super) fn look_in(&self, block: &Block<'_>) {
        fn holds<T: Sample>(values: &[T], set: &ValueSet) -> bool {
            // A fold has no early exit, and so is vectorised.
            set.ranges::<T>().any(|(low, high)| {
                values.iter().fold(false, |any, &value| any | (low <= value) & (value <= high))
            })
        }
        for (_, set, is_seen) in self.0.iter().filter(|(.., is_seen)| !is_seen.load(Relaxed)) {
            is_seen.fetch_or(each_type!(&block.values, values => holds(values, set)), Relaxed);
        }
    }

    pub(super) fn warn_of_unseen(&self, map_name: &str, warn: Warn<'_>) {
        let unseen = self.0.iter().filter(|(.., is_seen)| !is_seen.load(Relaxed));
        let mut unseen: Vec<_> = unseen.map(|(shown, ..)| shown.as_str()).collect();
        unseen.dedup();
        if !unseen.is_empty() {
            let (values, info) = (unseen.join(" or "), Mention::Question("info"));
            warn(message![
                "{map_name}: no cell holds {values}, which ",
                option!(land),
                " names; ",
                info,
                " lists the map's values"
            ]);
        }
    }
}

/// Among symbols, `A..Z` is just the letters at its ends and the dot, which is seldom what was meant.
pub(super) fn warn_of_symbol_ranges(selection: &Selection<'_>, alphabet: &Alphabet, warn: Warn<'_>) {
    let options = [
        (option!(land), &selection.land),
        (option!(gap), &selection.gap),
        (option!(block), &selection.block),
    ];
    for (setting, choice) in options {
        if let (Some(Choice::Values(text)), Alphabet::Symbols(_)) = (choice, alphabet)
            && text.contains("..")
        {
            let text = quoted(text);
            warn(message![
                "symbols have no ranges, so ",
                setting,
                " takes each character of {text} as one, the dot too: list them all"
            ]);
        }
    }
}
