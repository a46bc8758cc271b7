//! Given regions that burns have cut.
//!
//! Crossing a region is free, even between its pieces, so a road through one would seem to cost nothing. A region is
//! *cut* if it has more pieces after the burns than before.

use std::collections::HashMap;
use std::sync::OnceLock;

use landbridge::{ClassRegions, LabelOptions, Regions};
use landbridge_io::error::{Error, Result, bail};
use landbridge_io::message::{Mention, message};
use landbridge_io::raster::window::WINDOW_CELLS;

use crate::landscape::{Landscape, RegionSet};
use crate::words::counted;

/// The rows of a strip of ids that is worth a task.
pub(super) fn strip_rows(cols: usize) -> usize {
    WINDOW_CELLS / size_of::<u32>() / cols.max(1)
}

/// The connected pieces of given regions, and the id of each one's region.
fn pieces_of(regions: &Regions, options: &LabelOptions) -> Result<(ClassRegions, Vec<u32>)> {
    let (grid, ids) = (regions.grid().clone(), regions.given_ids().unwrap_or_default());
    let strip_rows = strip_rows(grid.cols());
    let pieces =
        ClassRegions::from_strips(grid, strip_rows, options, |row, out| regions.fill_labels(row, out))?;
    let ids = pieces.classes().iter().map(|&number| ids[number as usize - 1]).collect();
    Ok((pieces, ids))
}

/// The ids of the regions that have more pieces after than before, rising.
pub(super) fn cut_ids(before: &Regions, after: &Regions, options: &LabelOptions) -> Result<Vec<u32>> {
    let mut gained = HashMap::<u32, i64>::new();
    for (regions, sign) in [(before, -1), (after, 1)] {
        pieces_of(regions, options)?.1.into_iter().for_each(|id| *gained.entry(id).or_default() += sign);
    }
    Ok(after.given_ids().unwrap_or_default().iter().copied().filter(|id| gained[id] > 0).collect())
}

impl Landscape {
    /// Fails if burns have cut a given region, for a question to which crossing a region is free.
    pub fn refuse_cut_regions(&self) -> Result<()> {
        let Some(&first) = self.cut_ids.first() else { return Ok(()) };
        let name = self.register.as_ref().and_then(|register| register.name_of(first));
        let name = name.map_or(String::new(), |name| format!(" ({name})"));
        let others = match self.cut_ids.len() - 1 {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other")),
        };
        Err(Error::data(message![
            option!(burn),
            " cuts region {first}{name}{others} into pieces, but crossing a given region is free here, so that would \
             seem to cost nothing: ask ",
            Mention::Question("compare"),
            " what it costs"
        ]))
    }

    /// The same landscape with each piece of a cut region as a region, or `None` if no region is cut. The first piece in
    /// scan order keeps its region's id, and the others are numbered on from the greatest id.
    pub fn split_cut_regions(&self) -> Result<Option<Self>> {
        if self.cut_ids.is_empty() {
            return Ok(None);
        }
        let (regions, options) = (self.plain_regions()?, self.label_options());
        let (pieces, mut ids) = pieces_of(regions, &options)?;
        let mut last_id = self.greatest_id();
        let mut has_piece = vec![false; self.cut_ids.len()];
        let mut piece_origins = Vec::new();
        for id in &mut ids {
            if self.cut_ids.binary_search(id).is_ok_and(|cut| std::mem::replace(&mut has_piece[cut], true)) {
                if last_id == u32::MAX - 1 {
                    bail!(
                        "the ids of the regions are so large that none is left for the pieces of region {id}"
                    );
                }
                last_id += 1;
                piece_origins.push((last_id, std::mem::replace(id, last_id)));
            }
        }
        let split =
            Regions::given(regions.grid().clone(), strip_rows(self.shape().1), &options, |row, out| {
                pieces.fill_labels(row, out)?;
                out.iter_mut()
                    .filter(|piece| **piece != 0)
                    .for_each(|piece| *piece = ids[*piece as usize - 1]);
                Ok::<_, Error>(())
            })?;
        Ok(Some(Self {
            regions: RegionSet::Plain(split),
            cut_ids: Vec::new(),
            piece_origins,
            name: self.name.clone(),
            origin: self.origin.clone(),
            burns: self.burns.clone(),
            position: self.position.clone(),
            scale: self.scale.clone(),
            control: self.control.clone(),
            register: self.register.clone(),
            costs: self.costs.clone(),
            resistance: OnceLock::clone(&self.resistance),
            study_area: self.study_area.clone(),
            masked: self.masked.clone(),
            nodata_in_row: self.nodata_in_row.clone(),
            values: self.values.clone(),
            ..*self
        }))
    }

    /// The greatest id of a given region, with those that hold no cell.
    fn greatest_id(&self) -> u32 {
        let listed = self.register.as_ref().map_or(0, |register| register.greatest_id());
        listed.max(self.id_of(self.count()))
    }
}
