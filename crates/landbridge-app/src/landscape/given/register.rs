//! Which region each feature belongs to, and what its layer says about those regions.

use std::collections::HashMap;

use landbridge_io::error::{Result, bail};
use landbridge_io::message::{Warn, message, quoted};
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::field::{Field, Value};
use landbridge_io::vector::shapes::Shapes;
use landbridge_support::memory::{collect, push, zeroed};
use serde::{Deserialize, Serialize};

use crate::landscape::given::as_id;
use crate::landscape::given::losses::place_regions;
use crate::landscape::study_area::Site;
use crate::words::counted;

/// A layer, and the features of each region.
pub(in crate::landscape) type Features<'a> = (&'a Shapes, Vec<Vec<u32>>);

/// The features of given regions, without their shapes.
#[derive(Serialize, Deserialize)]
pub(in crate::landscape) struct Register {
    layer: Shapes,
    /// For each feature, its region's id.
    ids: Vec<u32>,
    /// For each feature, whether it holds a cell.
    is_held: Vec<bool>,
    /// The name with the id `n` is at `n - 1`. `None` if the field's values are ids themselves.
    names: Option<Vec<Box<str>>>,
}

impl Register {
    /// Without a field, features are numbered from 1. Those that hold no cell keep their numbers, so that an id
    /// always leads back to the same feature.
    pub(in crate::landscape) fn place(
        layer: Shapes,
        id_field: Option<&str>,
        site: &Site<'_>,
        warn: Warn<'_>,
    ) -> Result<(Cover, Self)> {
        let field = id_field.map(|name| layer.field(name, warn)).transpose()?;
        let (ids, names) = match field {
            None => (collect((0..layer.feature_count).map(|feature| feature + 1))?, None),
            Some(field) => ids_and_names(field).map_err(|error| error.in_file(&layer.name))?,
        };
        let file = &layer.name;
        if let (Some(field), Some(names)) = (field, &names)
            && names.iter().all(|name| name.parse::<f64>().is_ok())
        {
            let (field, most) = (quoted(&field.name), u32::MAX - 1);
            warn(message![
                "{file}: the values of {field} are taken as names, since some are text or are not whole numbers \
                 from 1 to {most}. Join tables on name, not on id"
            ]);
        }

        let cover = place_regions(&layer, &ids, site, warn)?;
        let mut is_held = zeroed(ids.len())?;
        cover.features().for_each(|feature| is_held[feature as usize] = true);
        if let Some(first) = is_held.iter().position(|&is_held| !is_held) {
            let count = is_held.iter().filter(|&&is_held| !is_held).count();
            let value =
                field.map(|field| format!(", whose {} is {}", field.name, shown(&field.values[first])));
            let (features, number, value) = (counted(count, "feature"), first + 1, value.unwrap_or_default());
            warn(message!["{file}: left out for holding no cell: {features}, first feature {number}{value}"]);
        }
        Ok((cover, Self { layer: layer.without_shapes(), ids, is_held, names }))
    }

    pub(super) fn greatest_id(&self) -> u32 {
        self.ids.iter().copied().max().unwrap_or(0)
    }

    pub(super) fn id_of(&self, feature: u32) -> u32 {
        self.ids[feature as usize]
    }

    /// What messages call its layer.
    pub(in crate::landscape) fn file(&self) -> &str {
        &self.layer.name
    }

    /// The id of each feature that holds a cell.
    pub(in crate::landscape) fn held_ids(&self) -> impl Iterator<Item = u32> {
        self.ids.iter().zip(&self.is_held).filter(|(_, is_held)| **is_held).map(|(&id, _)| id)
    }

    pub(in crate::landscape) fn has_names(&self) -> bool {
        self.names.is_some()
    }

    pub(in crate::landscape) fn name_of(&self, id: u32) -> Option<&str> {
        Some(&self.names.as_ref()?[id as usize - 1])
    }

    /// The layer, and for each of `ids` those of its features that hold a cell.
    pub(in crate::landscape) fn features(
        &self,
        ids: impl ExactSizeIterator<Item = u32>,
    ) -> Result<Features<'_>> {
        let mut by_id = HashMap::<u32, Vec<u32>>::new();
        for feature in (0..self.layer.feature_count).filter(|&feature| self.is_held[feature as usize]) {
            by_id.entry(self.id_of(feature)).or_default().push(feature);
        }
        Ok((&self.layer, collect(ids.map(|id| by_id.get(&id).cloned().unwrap_or_default()))?))
    }

    /// A field's number for each of the regions, whose ids are `region_ids`, rising.
    pub(in crate::landscape) fn amounts(&self, field: &str, region_ids: &[u32]) -> Result<Vec<f64>> {
        let field = self.layer.field(field, &drop)?;
        self.gather_amounts(field, region_ids).map_err(|error| error.in_file(&self.layer.name))
    }

    fn gather_amounts(&self, field: &Field, region_ids: &[u32]) -> Result<Vec<f64>> {
        let name = quoted(&field.name);
        let mut amounts = collect(region_ids.iter().map(|_| f64::NAN))?;
        for (feature, value) in field.values.iter().enumerate().filter(|&(feature, _)| self.is_held[feature])
        {
            let id = self.ids[feature];
            // Burns may have taken all of a region, and a parcel may have no eligible cell.
            let Ok(known) = region_ids.binary_search(&id).map(|index| &mut amounts[index]) else { continue };
            let Some(amount) = value.to_f64().filter(|amount| (0.0..f64::INFINITY).contains(amount)) else {
                bail!(
                    "feature {}: its {name} is {}, and not a number of 0 or more",
                    feature + 1,
                    shown(value)
                )
            };
            // Whether the values of a region's pieces add up, or repeat the whole's, is not ours to guess.
            if !known.is_nan() && *known != amount {
                bail!(
                    "the features with the id {id} differ in {name}: {known} and {amount}. Give each of them that of the whole"
                );
            }
            *known = amount;
        }
        Ok(amounts)
    }
}

type Names = Option<Vec<Box<str>>>;

/// The values themselves if all are ids. Otherwise they are names, numbered from 1 as they first appear.
fn ids_and_names(field: &Field) -> Result<(Vec<u32>, Names)> {
    if let Some(index) = field.values.iter().position(|value| *value == Value::Null) {
        bail!("feature {}: its {} is null, so it belongs to no region", index + 1, quoted(&field.name));
    }
    let ids = collect(field.values.iter().map(|value| value.to_f64().and_then(as_id).unwrap_or(0)))?;
    if !ids.contains(&0) {
        return Ok((ids, None));
    }
    let mut ids = ids;
    let mut names = Vec::new();
    let mut id_of_name = HashMap::new();
    for (id, value) in ids.iter_mut().zip(&field.values) {
        let next = names.len() as u32 + 1;
        *id = *id_of_name.entry(value.to_string()).or_insert(next);
        if *id == next {
            push(&mut names, value.to_string().into())?;
        }
    }
    Ok((ids, Some(names)))
}

fn shown(value: &Value) -> String {
    match value {
        Value::Text(text) => quoted(text),
        _ => value.to_string(),
    }
}
