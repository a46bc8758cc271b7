//! How messages name options and questions on the command line.

use landbridge_io::message::{Mention, Message};

pub(crate) fn spelt(message: &Message) -> String {
    message.spell(|mention| match mention {
        Mention::Setting(setting, None) => format!("--{}", setting.name()),
        Mention::Setting(setting, Some(value)) => format!("--{} {value}", setting.name()),
        Mention::Question(name) => format!("the command '{name}'"),
    })
}
