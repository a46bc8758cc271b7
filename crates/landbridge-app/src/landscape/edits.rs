//! Changing a map before its land is chosen: burning shapes into it, and clipping it to a study area.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use clap::{Args, ValueHint};
use landbridge::Control;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::raster::number::Number;
use landbridge_io::raster::value_set::Alphabet;
use landbridge_io::vector::cover::Cover;
use landbridge_io::vector::shapes::Shapes;
use serde::{Deserialize, Serialize};

use crate::landscape::study_area::{Site, StudyArea, position};
use crate::options::input::{Input, one_value};

#[derive(Args, Clone, Default)]
#[command(
    next_help_heading = "Editing the map (SHAPES is a GeoPackage or file.gpkg:LAYER, a shapefile, GeoJSON or KML)"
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

    /// The map cut to its clip, and the part of the whole that it is.
    pub(super) fn clip<'a>(
        &self,
        map: Raster<'a>,
        cell_size: Option<[f64; 2]>,
        control: &Control,
        warn: Warn<'_>,
    ) -> Result<(Raster<'a>, Option<StudyArea>)> {
        let Some(clip) = &self.clip else { return Ok((map, None)) };
        let area = StudyArea::new(clip, (&position(&map, cell_size, None), map.shape()), control, warn)?;
        Ok((area.cut_out(map), Some(area)))
    }

    /// Finds the cells of each burn. `blocks` tells whether a value is blocked, so that its shapes are barriers.
    pub(super) fn place_burns(
        &self,
        site: &Site<'_>,
        alphabet: &Alphabet,
        blocks: impl Fn(Number) -> Result<bool>,
        warn: Warn<'_>,
    ) -> Result<Vec<Burnt>> {
        let place = |Burn { shapes, value }: &Burn| {
            let value = one_value(value, alphabet, option!(burn))?;
            let shapes = Shapes::open(&shapes.shapes(option!(burn))?, site.control)?;
            let rasterize = if blocks(value)? { Cover::of_barriers } else { Cover::of_shapes };
            let (position, shape) = site.whole();
            let cover = site.kept(rasterize(&shapes, position, shape, site.control, warn)?)?;
            if cover.bounds().is_none() {
                warn(message![
                    &shapes.name,
                    ": it holds no cell of the map, so ",
                    option!(burn),
                    " changes nothing"
                ]);
            }
            Ok(Burnt { name: shapes.name, cover: Arc::new(cover), value })
        };
        self.burn.iter().map(place).collect()
    }
}

/// A burn on the cells of one map. It is cheap to clone.
#[derive(Clone, Serialize, Deserialize)]
pub struct Burnt {
    /// The name of its shapes.
    pub name: String,
    pub cover: Arc<Cover>,
    pub value: Number,
}

/// The map with its burns, which are made window by window as it is read. Later ones win.
pub(super) fn burn_all<'a>(map: Raster<'a>, burns: &[Burnt]) -> Raster<'a> {
    burns.iter().fold(map, |map, burnt| burn(map, burnt.cover.clone(), burnt.value))
}

/// A burnt cell has its value even where the map had none, and the map's type grows to hold it.
pub(super) fn burn(map: Raster<'_>, cover: Arc<Cover>, value: Number) -> Raster<'_> {
    let wide_enough = map.sample_type.holding(value);
    let mut map = map.widen(wide_enough);
    if let Some(stored) = &mut map.stored {
        stored.sample_type = stored.sample_type.holding(stored.number_for(value));
    }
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
