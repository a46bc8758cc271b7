//! Changing a map before its land is chosen: burning shapes into it, and clipping it to a study area.

use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, ValueHint};
use landbridge::Control;
use landbridge_io::error::{Error, Result};
use landbridge_io::geo::Georeference;
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::shapes::Shapes;

use crate::landscape::study_area::{StudyArea, position};
use crate::options::input::{Input, one_value};

#[derive(Args, Clone, Default)]
#[command(
    next_help_heading = "Editing the map (SHAPES is a GeoPackage or file.gpkg:LAYER, a shapefile, or GeoJSON)"
)]
pub struct EditOptions {
    /// Keep only the cells inside these polygons, or inside the box XMIN,YMIN,XMAX,YMAX
    #[arg(long, value_name = "SHAPES", allow_hyphen_values = true, value_hint = ValueHint::FilePath)]
    pub clip: Option<Input>,
    /// Set the cells of shapes to a value before land is chosen; may be repeated, and later ones win
    #[arg(long, value_name = "SHAPES=VALUE", value_hint = ValueHint::FilePath)]
    pub burn: Vec<Burn>,
}

/// Shapes whose cells get a value, or a symbol.
#[derive(Clone)]
pub struct Burn {
    pub shapes: Input,
    pub value: String,
}

impl FromStr for Burn {
    type Err = Error;

    /// The last `=` parts the two, unless it is itself the symbol to burn.
    fn from_str(text: &str) -> Result<Self> {
        let parts = text.strip_suffix("==").map(|path| (path, "=")).or_else(|| text.rsplit_once('='));
        match parts.filter(|(path, value)| !path.is_empty() && !value.is_empty()) {
            Some((path, value)) => Ok(Self { shapes: Input::Text(path.into()), value: value.into() }),
            None => Err(Error::usage("give the shapes and their value, such as road.gpkg=23")),
        }
    }
}

impl EditOptions {
    /// The files that will be read.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.clip
            .iter()
            .chain(self.burn.iter().map(|burn| &burn.shapes))
            .flat_map(Input::shape_files)
            .collect()
    }

    /// The map afterwards, and the part of the whole that it is. It is changed window by window, as it is read.
    pub(super) fn apply<'a>(
        &self,
        mut map: Raster<'a>,
        cell_size: Option<[f64; 2]>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<(Raster<'a>, Option<StudyArea>)> {
        let whole = (&position(&map, cell_size, None), map.shape());
        let study_area =
            self.clip.as_ref().map(|clip| StudyArea::new(clip, whole, control, warn)).transpose()?;
        if let Some(area) = &study_area {
            map = area.cut_out(map);
        }
        for Burn { shapes, value } in &self.burn {
            let value = one_value(value, &map.alphabet, option!(burn))?;
            let shapes = Shapes::open(&shapes.shapes(option!(burn))?, control)?;
            let cover = cover_of(&shapes, whole, study_area.as_ref(), control, warn)?;
            if cover.bounds().is_none() {
                warn(message![
                    &shapes.name,
                    ": it holds no cell of the map, so ",
                    option!(burn),
                    " changes nothing"
                ]);
            }
            map = burn(map, cover, value);
            map.burnt.push(shapes.name);
        }
        Ok((map, study_area))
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
fn burn(map: Raster<'_>, cover: Cover, value: Number) -> Raster<'_> {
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
