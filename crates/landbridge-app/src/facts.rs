//! The JSON object of an answer.

use std::fmt::{self, Write};

use serde::Serialize;

/// Keys with their values, in order. They are kept as text, since a tree of JSON values would take hundreds
/// of bytes for each cell of a long bridge.
#[derive(Default)]
pub struct Facts(Vec<(&'static str, String)>);

impl Facts {
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a key. A number that is not finite becomes null.
    pub fn with(mut self, key: &'static str, value: impl Serialize) -> Self {
        self.0.push((key, serde_json::to_string(&value).expect("facts have no maps with odd keys")));
        self
    }

    /// Appends a key whose value is an object, or null.
    pub fn with_object(mut self, key: &'static str, object: Option<Self>) -> Self {
        self.0.push((key, object.map_or("null".into(), |object| object.to_string())));
        self
    }

    /// Appends the keys of another object. One that is here already keeps its place, and takes the new value.
    pub fn and(mut self, more: Self) -> Self {
        for (key, value) in more.0 {
            match self.0.iter_mut().find(|(own, _)| *own == key) {
                Some((_, old)) => *old = value,
                None => self.0.push((key, value)),
            }
        }
        self
    }
}

/// One line of ASCII, so that no text from a file can act on a terminal.
impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('{')?;
        for (index, (key, value)) in self.0.iter().enumerate() {
            write!(f, "{}\"{key}\":", if index == 0 { "" } else { "," })?;
            for unit in value.encode_utf16() {
                match u8::try_from(unit) {
                    Ok(byte @ ..0x7f) => f.write_char(byte.into()),
                    _ => write!(f, "\\u{unit:04x}"),
                }?;
            }
        }
        f.write_char('}')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_are_ascii_json_in_order() {
        let inner = Facts::new().with("cells", [(0, 1)]).with("length", f64::NAN);
        let facts = Facts::new().with("name", "é\u{1b}").with_object("bridge", Some(inner));
        assert_eq!(facts.to_string(), r#"{"name":"\u00e9\u001b","bridge":{"cells":[[0,1]],"length":null}}"#);
    }
}
