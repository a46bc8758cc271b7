//! Words for the user, in which the options to try are data.
//!
//! Each front end has its own name for an option, so a [`Message`] only says which one it means, and is
//! [spelt](Message::spell) when it is shown. This crate names no option: it says what would help, as [`Advice`].

use std::fmt;

/// An option, by the name of its field in the struct that declares it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Setting(pub &'static str);

impl Setting {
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

/// Something that the user can say about a file, so that it is read in another way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Remedy {
    ChooseBand,
    /// The file has the format of this name.
    ReadAs(&'static str),
    /// The first line is a header, or is not.
    Header(bool),
    GiveCellSize,
    /// This value is nodata.
    Nodata(i32),
}

/// A remedy and what it would do, such as "reads it as a row".
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Advice {
    pub remedy: Remedy,
    pub effect: &'static str,
}

/// A piece of a message.
#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Text(String),
    Mention(Mention),
}

/// A sentence for the user. [`message!`] builds one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Message {
    parts: Vec<Part>,
    /// The caller words it, since only the caller knows whether the user can follow it.
    pub advice: Option<Advice>,
}

impl Message {
    /// This, followed by `more`.
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        self.parts.extend(more.parts);
        Self { advice: more.advice.or(self.advice), ..self }
    }

    pub fn advising(self, remedy: Remedy, effect: &'static str) -> Self {
        Self { advice: Some(Advice { remedy, effect }), ..self }
    }

    /// Its pieces, without its advice.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The text without its advice, [safe for a terminal](printable), with each mention as `spell` gives it.
    pub fn spell(&self, spell: impl Fn(&Mention) -> String) -> String {
        let text_of = |part: &Part| match part {
            Part::Text(text) => printable(text),
            Part::Mention(mention) => printable(&spell(mention)),
        };
        self.parts.iter().map(text_of).collect()
    }

    /// The text with bare names, for where there is no front end.
    pub fn plain(&self) -> String {
        self.spell(|mention| match mention {
            Mention::Setting(Setting(name), None) | Mention::Question(name) => (*name).into(),
            Mention::Setting(Setting(name), Some(value)) => format!("{name} {value}"),
        })
    }
}

impl<T: fmt::Display> From<T> for Message {
    fn from(text: T) -> Self {
        Self { parts: vec![Part::Text(text.to_string())], advice: None }
    }
}

impl From<Mention> for Message {
    fn from(mention: Mention) -> Self {
        Self { parts: vec![Part::Mention(mention)], advice: None }
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Mention::Setting(setting, None).into()
    }
}

/// Joins pieces into a [`Message`]. A literal is a format string; any other piece is a [`Setting`], a
/// [`Mention`], a message, or something that can be displayed.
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
    text.chars()
        .map(|c| if acts_on_terminal(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Whether a character is a control, or turns the direction of the text around it.
pub fn acts_on_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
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
        let advice = message!["{file}: lower ", Setting("size"), ", or try ", Mention::Question("another")];
        assert_eq!(advice.plain(), "--land\\u{1b}.tif: lower size, or try another");
        assert_eq!(advice.spell(|_| "?".into()), "--land\\u{1b}.tif: lower ?, or try ?");
    }
}
