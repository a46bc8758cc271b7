//! What users call a region. The engine numbers regions from 1, but given ones have ids, and perhaps names.

use landbridge_io::error::Result;

use crate::landscape::given::register::Features;
use crate::landscape::{Landscape, RegionSet};

impl Landscape {
    /// The ids of given regions, rising, with that of region `n` at `n - 1`. `None` if the regions were found.
    pub fn given_ids(&self) -> Option<&[u32]> {
        match &self.regions {
            RegionSet::Plain(regions) => regions.given_ids(),
            RegionSet::ByClass { .. } => None,
        }
    }

    /// The id that tables and rasters show for a region's number. No region, which is 0, stays 0.
    pub fn id_of(&self, number: u32) -> u32 {
        match self.given_ids() {
            Some(ids) if number > 0 => ids[number as usize - 1],
            _ => number,
        }
    }

    /// The id of the given region that a region is, or is [a piece of](Self::split_cut_regions).
    pub fn origin_id(&self, number: u32) -> u32 {
        let id = self.id_of(number);
        let piece = self.piece_origins.binary_search_by_key(&id, |&(piece, _)| piece);
        piece.map_or(id, |index| self.piece_origins[index].1)
    }

    /// Whether tables have columns of names.
    pub fn has_names(&self) -> bool {
        self.register.as_ref().is_some_and(|register| register.has_names())
    }

    pub fn name_of(&self, number: u32) -> Option<&str> {
        self.register.as_ref()?.name_of(self.origin_id(number))
    }

    /// Fills whole rows with the regions' ids.
    pub fn fill_ids(&self, first_row: usize, out: &mut [u32]) -> Result<()> {
        self.fill_labels(first_row, out)?;
        if self.given_ids().is_some() {
            out.iter_mut().for_each(|label| *label = self.id_of(*label));
        }
        Ok(())
    }

    /// The shapes that gave the regions, if any did, and the features of each region.
    pub fn features(&self) -> Result<Option<Features<'_>>> {
        let Some(register) = &self.register else { return Ok(None) };
        Ok(Some(register.features((1..self.count() + 1).map(|number| self.origin_id(number)))?))
    }

    /// The number that each region has in a field of the shapes that gave it. `None` if no shapes did.
    pub fn field_amounts(&self, field: &str) -> Result<Option<Vec<f64>>> {
        let shapes = self.register.as_ref().zip(self.given_ids());
        shapes.map(|(register, ids)| register.amounts(field, ids)).transpose()
    }
}
