//! How each front end names options and questions in its messages.

use landbridge_io::message::{Advice, Mention, Message, Remedy, Setting, message};

/// The option that a field of this name declares. A test holds every use to the declarations.
#[macro_export]
macro_rules! option {
    ($field:ident) => {
        landbridge_io::message::Setting(stringify!($field))
    };
}

/// Whose names for options a message uses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Spelling {
    /// The command's: `--min-area 5ha`.
    #[default]
    Flags,
    /// Python's: `min_area="5ha"`.
    Keywords,
}

impl Spelling {
    /// A message with its advice, safe for a terminal.
    pub fn spell(self, message: &Message) -> String {
        with_advice(message).spell(|mention| match self {
            Self::Flags => flag(mention),
            Self::Keywords => keyword(mention),
        })
    }
}

/// A message, followed by its advice in words.
pub fn with_advice(message: &Message) -> Message {
    message.clone().and(message.advice.map(worded).unwrap_or_default())
}

fn worded(Advice { remedy, effect }: Advice) -> Message {
    let option = match remedy {
        Remedy::ChooseBand => option!(band).into(),
        Remedy::ReadAs(format) => option!(format).set_to(format),
        Remedy::Header(is_header) => option!(header).set_to(if is_header { "yes" } else { "no" }),
        Remedy::GiveCellSize => option!(cell_size).into(),
        Remedy::Nodata(value) => option!(nodata).set_to(value),
    };
    message!["; ", option, " {effect}"]
}

fn flag(mention: &Mention) -> String {
    match mention {
        Mention::Setting(Setting(field), None) => format!("--{}", field.replace('_', "-")),
        Mention::Setting(Setting(field), Some(value)) => format!("--{} {value}", field.replace('_', "-")),
        Mention::Question(name) => format!("the command '{name}'"),
    }
}

fn keyword(mention: &Mention) -> String {
    match mention {
        Mention::Setting(setting, value) => {
            format!("{}={}", keyword_of(*setting), value.as_deref().map(literal).unwrap_or_default())
        }
        Mention::Question("info") => "the command 'landbridge info'".into(),
        Mention::Question(name) => format!("Regions.{name}"),
    }
}

/// A keyword is its field's name, but for three that Python has always called otherwise.
fn keyword_of(Setting(field): Setting) -> &'static str {
    match field {
        "cost_map" => "cost",
        "from" => "start",
        "weight" => "weights",
        _ => field,
    }
}

fn literal(value: &str) -> String {
    match value {
        "yes" => "True".into(),
        "no" => "False".into(),
        _ if value.parse::<f64>().is_ok_and(f64::is_finite) => value.into(),
        _ => format!("{value:?}"),
    }
}
