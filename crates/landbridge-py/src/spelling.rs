//! How messages name options and questions in Python.

use landbridge_io::message::{Mention, Message, Setting};

pub(crate) fn spelt(message: &Message) -> String {
    message.spell(|mention| match mention {
        Mention::Setting(setting, None) => format!("{}=", argument(*setting)),
        Mention::Setting(setting, Some(value)) => format!("{}={}", argument(*setting), literal(value)),
        Mention::Question("info") => "the command 'landbridge info'".into(),
        Mention::Question(name) => format!("Regions.{name}"),
    })
}

fn argument(setting: Setting) -> String {
    match setting {
        Setting::CostMap => "cost".into(),
        Setting::From => "start".into(),
        Setting::Weight => "weights".into(),
        _ => setting.name().replace('-', "_"),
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
