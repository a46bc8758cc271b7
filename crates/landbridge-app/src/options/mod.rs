//! How options are declared, and read by the front ends that have no command line.
//!
//! An option is a field of a struct that derives [`Args`], beside the code that uses it. Its doc comment is its
//! help. The command parses its flags by that declaration, and so does [`parse`] for Python's keywords, which
//! therefore have the same defaults and checks.

pub mod input;

use std::error::Error as _;
use std::ffi::OsString;

use clap::builder::{OsStringValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::ContextKind;
use clap::{Arg, Args, Command};
use landbridge::Connectivity;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Setting, message, quoted};

use crate::options::input::Input;

/// What a program gives for one option.
pub enum Value {
    Switch(bool),
    /// One or more values, spelt as on the command line.
    Texts(Vec<OsString>),
    /// What is in memory, for an option whose type is [`Input`].
    Held(Input),
}

/// The options `T`, from values that are named by its fields.
pub fn parse<T: Args>(values: Vec<(String, Value)>) -> Result<T> {
    let mut command = T::augment_args(Command::new("").no_binary_name(true));
    let (mut flags, mut positionals) = (Vec::new(), Vec::new());
    for (name, value) in values {
        let Some(arg) = command.get_arguments().find(|arg| *arg.get_id() == name && !arg.is_hide_set())
        else {
            return Err(Error::usage(format_args!("there is no option {}", quoted(&name))));
        };
        let flag = arg.get_long().map(|long| format!("--{long}"));
        let texts = match value {
            Value::Switch(is_on) => {
                flags.extend(flag.filter(|_| is_on).map(OsString::from));
                continue;
            }
            Value::Texts(texts) => texts,
            // Any text will do, since the parser now gives the input for it.
            Value::Held(input) => {
                let parser = OsStringValueParser::new().map(move |_| input.clone());
                command = command.mut_arg(&name, |arg| arg.value_parser(parser));
                vec![OsString::new()]
            }
        };
        match flag {
            Some(flag) => flags.extend(
                texts.into_iter().map(|text| OsString::from_iter([(&flag).into(), "=".into(), text])),
            ),
            None => positionals.extend(texts),
        }
    }
    let words = flags.into_iter().chain(["--".into()]).chain(positionals);
    let parsed = command.try_get_matches_from_mut(words).and_then(|matches| T::from_arg_matches(&matches));
    parsed.map_err(|error| refusal(&error, &command))
}

/// The option that an argument declares.
pub fn setting_of(arg: &Arg) -> Setting {
    // An id does not lend its name for longer than itself. Only errors come here, so little is leaked.
    Setting(arg.get_id().to_string().leak())
}

/// Clap's error, in words that name no flag.
pub fn refusal(error: &clap::Error, command: &Command) -> Error {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let value = quoted(&context(ContextKind::InvalidValue));
    let option = |kind| command.get_arguments().find(|arg| arg.to_string() == context(kind)).map(setting_of);
    let choices = context(ContextKind::ValidValue);
    let cause = match (error.source(), choices.rsplit_once(", "), option(ContextKind::PriorArg)) {
        (Some(source), ..) => message![source],
        (_, Some((others, last)), _) => message!["{value} is not {others} or {last}"],
        (.., Some(other)) => message!["it does not go with ", other, ": leave one of the two out"],
        _ => message![error.kind()],
    };
    option(ContextKind::InvalidArg).into_iter().fold(Error::usage(cause), Error::in_setting)
}

/// Parses 4 or 8.
pub fn neighbours() -> impl TypedValueParser<Value = Connectivity> {
    PossibleValuesParser::new(["4", "8"])
        .map(|count| if count == "4" { Connectivity::Four } else { Connectivity::Eight })
}

/// A parser of whole numbers from `least`, which words its error as for people.
pub fn whole<T>(least: u8) -> impl Fn(&str) -> Result<T> + Clone
where
    T: std::str::FromStr + PartialOrd + From<u8>,
{
    move |text| {
        text.parse().ok().filter(|number| *number >= least.into()).ok_or_else(|| {
            Error::usage(format_args!("it must be a whole number, {least} or more, not {}", quoted(text)))
        })
    }
}
