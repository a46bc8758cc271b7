//! A second set of areas on a map's cells, such as the parcels that might be planted.
//!
//! They are a [`Landscape`] of their own, so they have ids, names, fields and outlines just as given regions do.

use std::collections::HashSet;

use landbridge::{Cell, Grid, Regions};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Setting, Warn, message};
use landbridge_io::raster::window::{WINDOW_CELLS, Window};

use crate::landscape::classifier::Classifier;
use crate::landscape::given::{Given, GivenSource};
use crate::landscape::selection::Choice;
use crate::landscape::{Landscape, companion};
use crate::options::input::Input;
use crate::words::grouped;

impl Landscape {
    /// A grid whose land is the cells that an option names, by their values or by a mask. Nodata is never among them.
    pub fn cells_named(&self, input: &Input, setting: Setting) -> Result<Grid> {
        self.with_values(|map| {
            let choice = Choice::new(input, &map.alphabet, setting)?;
            Classifier::of_choice(choice, setting, map, self.study_area.clone())?.grid(
                map,
                &self.control,
                |_, _| Ok(()),
            )
        })
    }

    /// The parcels that shapes or a raster of ids give, cut down to the land of `eligible`.
    pub fn parcels(
        &self,
        input: &Input,
        id_field: Option<&str>,
        eligible: &Grid,
        warn: Warn<'_>,
    ) -> Result<Self> {
        let source = GivenSource::open(input, id_field.map(String::from), &self.control, warn)?;
        let given =
            self.with_values(|map| Given::new(source, map, &self.site(), warn)).map_err(companion::reword)?;
        let mut parcels = self.zones(eligible, |window, ids| given.fill_ids(window, ids))?;
        parcels.register = given.register();
        if let Some(register) = &parcels.register {
            let kept = parcels.given_ids().unwrap_or_default();
            let lost: HashSet<_> = register.held_ids().filter(|id| kept.binary_search(id).is_err()).collect();
            if let Some(&first) = lost.iter().min().filter(|_| !kept.is_empty()) {
                let first = register.name_of(first).map_or(first.to_string(), String::from);
                let count = grouped(lost.len());
                warn(message![
                    register.file(),
                    ": left out for having no eligible cell: {count}, first {first}"
                ]);
            }
        }
        Ok(parcels)
    }

    /// The zones whose ids `fill_ids` writes for whole rows, cut down to the land of `eligible`.
    pub fn zones(
        &self,
        eligible: &Grid,
        fill_ids: impl Fn(&Window, &mut [u32]) -> Result<()> + Sync,
    ) -> Result<Self> {
        let (rows, cols) = self.shape();
        let strip_rows = (WINDOW_CELLS / cols.max(1)).max(1);
        let zones =
            Regions::given(Grid::new(rows, cols)?, strip_rows, &self.label_options(), |first_row, ids| {
                let strip = Window { rows: first_row..first_row + ids.len() / cols.max(1), cols: 0..cols };
                fill_ids(&strip, ids)?;
                let mut cells = vec![Cell::Gap; ids.len()];
                eligible.read_rows(first_row, &mut cells)?;
                ids.iter_mut().zip(cells).filter(|(_, cell)| *cell != Cell::Land).for_each(|(id, _)| *id = 0);
                Ok::<_, Error>(())
            })?;
        self.with_regions(zones)
    }
}
