//! Words for the user, in which the options to try are data.
//!
//! The command calls an option `--min-area`, and Python calls it `min_area`. So a [`Message`] only says which
//! [`Setting`] it means, and each front end [spells](Message::spell) that in its own way.

use std::fmt;

/// An option that a message can name. The command's flag is its [name](Self::name).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Band,
    Bare,
    Between,
    Block,
    Budget,
    Burn,
    ByClass,
    CellSize,
    Clip,
    Connectivity,
    Cost,
    CostMap,
    Course,
    Cutoff,
    Dispersal,
    Effort,
    Fill,
    Format,
    From,
    Gap,
    Header,
    Id,
    Index,
    Land,
    MaxLength,
    MinArea,
    MinCells,
    MinLength,
    Nodata,
    NodataAs,
    Overwrite,
    Probability,
    Regions,
    Route,
    Slack,
    Steps,
    Table,
    Weight,
}

impl Setting {
    /// Its words in lower case, joined by hyphens: `min-area`.
    pub fn name(self) -> String {
        let mut name = String::new();
        for letter in format!("{self:?}").chars() {
            if letter.is_ascii_uppercase() && !name.is_empty() {
                name.push('-');
            }
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    /// The option with a value, as the command line would give it.
    pub fn set_to(self, value: impl fmt::Display) -> Message {
        Mention::Setting(self, Some(value.to_string())).into()
    }
}

/// What a front end spells in its own way.
#[derive(Debug, Clone, PartialEq)]
pub enum Mention {
    /// An option, perhaps with a value.
    Setting(Setting, Option<String>),
    /// A question, by the name of its command.
    Question(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
enum Part {
    Text(String),
    Mention(Mention),
}

/// A sentence for the user. [`message!`] builds one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Message(Vec<Part>);

impl Message {
    /// This, followed by `more`.
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// What it says before the clause that names `setting`, if it names it.
    pub fn before_advice_on(&self, setting: Setting) -> Option<Self> {
        let names_it =
            |part: &Part| matches!(part, Part::Mention(Mention::Setting(named, _)) if *named == setting);
        let mut parts = self.0[..self.0.iter().position(names_it)?].to_vec();
        if let Some(Part::Text(text)) = parts.last_mut() {
            let clause = ["; ", ": ", ". "].into_iter().filter_map(|mark| text.rfind(mark)).max();
            text.truncate(clause.unwrap_or(text.len()));
        }
        Some(Self(parts))
    }

    /// The text, [safe for a terminal](printable), with each mention as `spell` gives it.
    pub fn spell(&self, spell: impl Fn(&Mention) -> String) -> String {
        let text_of = |part: &Part| match part {
            Part::Text(text) => printable(text),
            Part::Mention(mention) => printable(&spell(mention)),
        };
        self.0.iter().map(text_of).collect()
    }

    /// The text with bare names, for where there is no front end.
    pub fn plain(&self) -> String {
        self.spell(|mention| match mention {
            Mention::Setting(setting, None) => setting.name(),
            Mention::Setting(setting, Some(value)) => format!("{} {value}", setting.name()),
            Mention::Question(name) => (*name).into(),
        })
    }
}

impl<T: fmt::Display> From<T> for Message {
    fn from(text: T) -> Self {
        Self(vec![Part::Text(text.to_string())])
    }
}

impl From<Mention> for Message {
    fn from(mention: Mention) -> Self {
        Self(vec![Part::Mention(mention)])
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Mention::Setting(setting, None).into()
    }
}

/// Joins pieces into a [`Message`]. A literal is a format string; any other piece is a [`Setting`], a
/// [`Mention`], a message, or something that can be displayed.
///
/// ```
/// use landbridge_io::message::{Setting, message};
///
/// let count = 3;
/// let advice = message!["its {count} bands differ: try ", Setting::Band.set_to(1)];
/// assert_eq!(advice.plain(), "its 3 bands differ: try band 1");
/// ```
#[macro_export]
macro_rules! build_message {
    (@after $so_far:expr;) => { $so_far };
    (@after $so_far:expr; $text:literal $(, $($rest:tt)*)?) => {
        $crate::build_message!(@after $so_far.and(format_args!($text)); $($($rest)*)?)
    };
    (@after $so_far:expr; $piece:expr $(, $($rest:tt)*)?) => {
        $crate::build_message!(@after $so_far.and($piece); $($($rest)*)?)
    };
    ($($pieces:tt)*) => { $crate::build_message!(@after $crate::message::Message::default(); $($pieces)*) };
}
pub use build_message as message;

/// Hears of things that the user should know, although they are not errors.
pub type Warn<'a> = &'a dyn Fn(Message);

/// Escapes what would act on a terminal rather than show in it.
pub fn printable(text: &str) -> String {
    let acts = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A piece of the user's text, in quotes and not too long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("'{}...'", &text[..cut]),
        None => format!("'{text}'"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_mentions_are_spelt() {
        let file = "--land\u{1b}.tif";
        let advice = message!["{file}: lower ", Setting::MinCells, ", or try ", Mention::Question("restore")];
        assert_eq!(advice.plain(), "--land\\u{1b}.tif: lower min-cells, or try restore");
        assert_eq!(advice.spell(|_| "?".into()), "--land\\u{1b}.tif: lower ?, or try ?");
    }
}
