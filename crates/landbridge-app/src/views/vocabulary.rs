//! The words of figures and reports.
//!
//! They are written in the manual's words, which suit a cave as well as a forest: land, region and bridge. For
//! a map on the ground, [`for_reader`] turns those into an ecologist's: habitat, patch and link.

use landbridge_io::geo::units::Unit;
use landbridge_io::message::printable;

const ON_THE_GROUND: [(&str, &str); 10] = [
    ("land", "habitat"),
    ("Land", "Habitat"),
    ("region", "patch"),
    ("Region", "Patch"),
    ("regions", "patches"),
    ("Regions", "Patches"),
    ("bridge", "link"),
    ("Bridge", "Link"),
    ("bridges", "links"),
    ("Bridges", "Links"),
];

/// Unicode's marks around text that stands apart. [`printable`] escapes them, so no user's text holds one.
const ISOLATES: [char; 2] = ['\u{2068}', '\u{2069}'];

/// Marks a user's text, such as the name "Bridge Creek", so that [`for_reader`] leaves it as it is.
pub fn verbatim(text: &str) -> String {
    format!("{}{}{}", ISOLATES[0], printable(text), ISOLATES[1])
}

/// `text` in the words that suit a map in `unit`.
pub fn for_reader(text: &str, unit: Unit) -> String {
    let mut worded = String::new();
    for (index, piece) in text.split(ISOLATES).enumerate() {
        if index % 2 == 1 || unit == Unit::Cell {
            worded += piece;
            continue;
        }
        let is_not_a_letter = |character: char| !character.is_alphabetic();
        for word_and_stop in piece.split_inclusive(is_not_a_letter) {
            let word = word_and_stop.trim_end_matches(is_not_a_letter);
            worded += ON_THE_GROUND.iter().find(|(own, _)| *own == word).map_or(word, |(_, other)| other);
            worded += &word_and_stop[word.len()..];
        }
    }
    worded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_of_our_own_change() {
        let text = format!("Regions of land: {} is an island region's bridge", verbatim("Bridge land"));
        assert_eq!(
            for_reader(&text, Unit::Metre),
            "Patches of habitat: Bridge land is an island patch's link"
        );
        assert_eq!(
            for_reader(&text, Unit::Cell),
            "Regions of land: Bridge land is an island region's bridge"
        );
        assert_eq!(for_reader(&verbatim("\u{2069}land"), Unit::Metre), "\\u{2069}land");
    }
}
