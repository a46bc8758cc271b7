//! Keeping only the features that have certain values in a field, as `:FIELD=VALUE,VALUE` asks.

use std::collections::BTreeSet;

use crate::error::{Result, bail};
use crate::message::quoted;
use crate::vector::field::Value;
use crate::vector::geometry::Geometry;
use crate::vector::shapes::{Shapes, listed};

impl Shapes {
    /// The layer as it would be if its file had only the features whose `field` holds one of a list of `values`.
    pub(super) fn filtered(mut self, field: &str, values: &str) -> Result<Self> {
        let field = self.field(field, &drop)?;
        // A name may have a comma of its own.
        let is_one_name = field.values.iter().any(|value| is_named(value, values));
        let wanted: Vec<_> = if is_one_name { vec![values] } else { values.split(',').collect() };
        let mut count = 0;
        let renumber = |value: &Value| {
            let is_kept = wanted.iter().any(|text| is_named(value, text));
            count += u32::from(is_kept);
            is_kept.then(|| count - 1)
        };
        let numbers: Vec<_> = field.values.iter().map(renumber).collect();
        let name = quoted(&field.name);
        if count == 0 {
            let present: BTreeSet<_> = field.values.iter().map(Value::to_string).collect();
            let present: Vec<_> = present.iter().map(String::as_str).collect();
            bail!("no feature has {} as its {name}. They have {}", quoted(values), listed(&present));
        }
        let absent: Vec<_> = wanted
            .into_iter()
            .filter(|text| !field.values.iter().any(|value| is_named(value, text)))
            .collect();
        self.notes
            .extend(absent.into_iter().map(|text| format!("no feature has {} as its {name}", quoted(text))));

        let mut geometry = Geometry::default();
        for part in &self.geometry.parts {
            if let Some(feature) = numbers[part.feature as usize] {
                geometry.copy_part(&self.geometry, part, feature)?;
            }
        }
        self.fields.renumber(&numbers);
        Ok(Self { geometry, feature_count: count, ..self })
    }
}

/// Numbers are compared as numbers, and text exactly. An empty text names a null.
fn is_named(value: &Value, text: &str) -> bool {
    let text = text.trim();
    match value {
        Value::Null => text.is_empty(),
        Value::Int(own) => {
            text.parse().map_or_else(|_| text.parse() == Ok(*own as f64), |whole: i64| whole == *own)
        }
        Value::Float(own) => text.parse() == Ok(*own),
        Value::Text(own) => own.trim() == text,
    }
}
