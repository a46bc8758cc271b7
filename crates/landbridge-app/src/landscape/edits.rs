//! Changing a map before its land is chosen: burning shapes into it, and clipping it to a study area.

use std::path::PathBuf;
use std::sync::Arc;

use landbridge::Control;
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::Georeference;
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::shapes::{ShapeSource, Shapes};

use crate::landscape::position::position;
use crate::landscape::settings::one_value;
use crate::landscape::study_area::{Clip, StudyArea};

/// Shapes whose cells get a value, or a symbol.
#[derive(Debug, Clone)]
pub struct Burn {
    pub shapes: ShapeSource,
    pub value: String,
}

/// What the user asks to change.
#[derive(Debug, Clone, Default)]
pub struct EditSettings {
    pub clip: Option<Clip>,
    /// Later ones win.
    pub burns: Vec<Burn>,
}

/// The same changes, as cells of one map. They are cheap to clone, and can be made to it whenever it is opened.
#[derive(Clone, Default)]
pub struct Edits {
    pub study_area: Option<StudyArea>,
    /// Their rows and columns count from the study area's window.
    burns: Vec<(Arc<Cover>, Number)>,
    burnt_names: Vec<String>,
}

impl EditSettings {
    /// The files that will be read.
    pub fn files(&self) -> Vec<PathBuf> {
        let clip = match &self.clip {
            Some(Clip::Shapes(shapes)) => shapes.files(),
            Some(Clip::Box(_)) | None => Vec::new(),
        };
        clip.into_iter().chain(self.burns.iter().flat_map(|burn| burn.shapes.files())).collect()
    }

    /// Reads the shapes, and finds their cells on a map. None of its values are read.
    pub fn place(
        &self,
        map: &Raster<'_>,
        cell_size: Option<[f64; 2]>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<Edits> {
        let values = self.burns.iter().map(|burn| one_value(&burn.value, &map.alphabet, option!(burn)));
        let values = values.collect::<Result<Vec<_>>>()?;
        let whole = (&position(map, cell_size, None), map.shape());
        let study_area =
            self.clip.as_ref().map(|clip| StudyArea::new(clip, whole, control, warn)).transpose()?;
        let mut edits = Edits { study_area, ..Edits::default() };
        for (burn, value) in self.burns.iter().zip(values) {
            let shapes = Shapes::open(&burn.shapes, control)?;
            let cover = cover_of(&shapes, whole, edits.study_area.as_ref(), control, warn)?;
            if cover.bounds().is_none() {
                warn(message![
                    &shapes.name,
                    ": it holds no cell of the map, so ",
                    option!(burn),
                    " changes nothing"
                ]);
            }
            edits.burns.push((Arc::new(cover), value));
            edits.burnt_names.push(shapes.name);
        }
        Ok(edits)
    }
}

impl Edits {
    /// The map afterwards. It is changed window by window, as it is read.
    pub fn apply<'a>(&self, mut map: Raster<'a>) -> Result<Raster<'a>> {
        if let Some(area) = &self.study_area {
            if !area.is_part_of(&map) {
                return Err(Error::data("it has changed since it was first read").in_file(&map.name));
            }
            map = area.cut_out(map);
        }
        map.burnt.clone_from(&self.burnt_names);
        Ok(self.burns.iter().fold(map, |map, (cover, value)| burn(map, cover.clone(), *value)))
    }
}

/// The cells that shapes hold on a map with this place and size, or on the study area that was cut out of one.
pub(super) fn cover_of(
    shapes: &Shapes,
    (position, shape): (&Georeference, (usize, usize)),
    study_area: Option<&StudyArea>,
    control: &Control,
    warn: Warn<'_>,
) -> Result<Cover> {
    match study_area {
        Some(area) => area.cover_of(shapes, control, warn),
        None => Cover::of_shapes(shapes, position, shape, control, warn),
    }
}

/// A burnt cell has its value even where the map had none, and the map's type grows to hold it.
fn burn(map: Raster<'_>, cover: Arc<Cover>, value: Number) -> Raster<'_> {
    let wide_enough = map.sample_type.holding(value);
    let mut map = map.widen(wide_enough);
    if let (Some(symbol), Alphabet::Symbols(symbols)) = (map.alphabet.symbol(value), &mut map.alphabet)
        && !symbols.contains(&symbol)
    {
        symbols.push(symbol);
    }
    map.edit(move |window, block| {
        for (cells, _) in cover.runs_in(window) {
            block.values.fill(cells.clone(), value);
            if let Some(missing) = &mut block.missing {
                missing.to_mut()[cells].fill(false);
            }
        }
        Ok(())
    })
}
