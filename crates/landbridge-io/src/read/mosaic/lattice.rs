//! Several rasters as one map, each where its own position puts it. Their cells must line up.

use std::path::PathBuf;

use crate::error::{Error, Result, bail};
use crate::geo::Georeference;
use crate::geo::crs::Crs;
use crate::geo::transform::Transform;
use crate::raster::Raster;
use crate::raster::number::Number;
use crate::raster::window::Window;
use crate::read::Opener;
use crate::read::mosaic::tiles::{TileFacts, Tiles};
use crate::read::mosaic::{Mosaic, MosaicBand, Piece, PieceContent};

/// How far from the lattice a corner may be, in cells. Headers round their coordinates.
const TOLERANCE: f64 = 0.01;
/// Farther apart than this, in cells, two tiles are surely not one map.
const FARTHEST: f64 = 1e12;

const WARP: &str = "Bring the files onto one grid with gdalwarp";

pub(in crate::read) fn open(paths: &[PathBuf], opener: Opener<'_>) -> Result<Raster<'static>> {
    let tiles = Tiles::new(paths, opener.options.format, opener)?;
    let indices: Vec<_> = paths.iter().map(|path| tiles.index(path)).collect();
    let facts: Vec<_> = indices.iter().map(|&index| tiles.facts(index)).collect();
    let first = facts[0];
    let lattice = transform_of(first).map_err(|error| error.in_file(first.path.display()))?;
    let crs = shared_crs(&facts, opener)?;
    let locate =
        |tile: &&TileFacts| offset_from(first, tile).map_err(|error| error.in_file(tile.path.display()));
    let offsets = facts.iter().map(locate).collect::<Result<Vec<_>>>()?;

    let top = offsets.iter().map(|&(row, _)| row).min().unwrap_or(0);
    let left = offsets.iter().map(|&(_, col)| col).min().unwrap_or(0);
    let place = |(tile, &(row, col)): (&&TileFacts, &(i64, i64))| {
        Window { rows: 0..tile.shape.0, cols: 0..tile.shape.1 }
            .moved(((row - top) as usize, (col - left) as usize))
    };
    let places: Vec<_> = facts.iter().zip(&offsets).map(place).collect();
    let shape = places
        .iter()
        .fold((0, 0), |(rows, cols), place| (place.rows.end.max(rows), place.cols.end.max(cols)));
    let transform = Transform { origin: lattice.point(top as f64, left as f64), ..lattice };

    let layer = |band: usize| {
        let nodata_of = |tile: usize| opener.options.nodata_value().or(tiles.facts(tile).nodata[band]);
        let piece = |(&tile, place): (&usize, &Window)| {
            // NaN is clear even in a tile that declares no nodata.
            let nodata = nodata_of(tile).or(Some(Number::Float(f64::NAN)));
            Piece {
                tile,
                band,
                corner: (0, 0),
                place: place.clone(),
                content: PieceContent::Values,
                nodata,
                is_masked: true,
            }
        };
        let pieces: Vec<_> = indices.iter().zip(&places).map(piece).collect();
        let nodata = shared_nodata(indices.iter().map(|&tile| nodata_of(tile)));
        MosaicBand { pieces, background: nodata, nodata }
    };
    let layers = (0..first.nodata.len()).map(layer).collect();
    let sample_type = facts.iter().fold(first.sample_type, |so_far, tile| so_far.union(tile.sample_type));
    let (format, bands, palette) = (first.format, first.bands.clone(), first.palette.clone());
    let scalings = first.scalings.clone();
    let name = format!("{} and {} more", first.path.display(), paths.len() - 1);

    let raster =
        Mosaic { tiles, layers, sample_type, is_zero_under_pieces: false }.into_raster(format, shape);
    let mut raster = raster.map_err(|error| error.in_file(&name))?;
    raster.name = name;
    raster.bands = bands;
    raster.palette = palette;
    raster.band_scalings = scalings;
    raster.georeference = Georeference { transform: Some(transform), crs };
    Ok(raster)
}

/// One tile's nodata may be a value in another, so the map has a nodata value only if all agree on it.
fn shared_nodata(mut declared: impl Iterator<Item = Option<Number>>) -> Option<Number> {
    let nodata = declared.next()??;
    let is_same = |other: Number| other == nodata || other.is_nan() && nodata.is_nan();
    declared.all(|other| other.is_some_and(is_same)).then_some(nodata)
}

fn shared_crs(tiles: &[&TileFacts], opener: Opener<'_>) -> Result<Option<Crs>> {
    let mut known = tiles.iter().filter_map(|tile| Some((tile, tile.position.crs.as_ref()?)));
    let Some((first, crs)) = known.next() else { return Ok(None) };
    let first_name = first.path.display();
    if let Some((tile, other)) =
        known.find(|(tile, _)| tile.position.is_not_in(crs, tile.shape.0, tile.shape.1))
    {
        let cause = format!("its CRS is {other}, but that of {first_name} is {crs}. {WARP}");
        return Err(Error::data(cause).in_file(tile.path.display()));
    }
    if let Some(tile) = tiles.iter().find(|tile| tile.position.crs.is_none()) {
        opener.warn(
            format!("{} has no CRS, and is taken to have that of {first_name}", tile.path.display()).into(),
        );
    }
    Ok(Some(crs.clone()))
}

fn transform_of(tile: &TileFacts) -> Result<Transform> {
    match tile.position.transform {
        Some(transform) => Ok(transform),
        None => bail!("it has no position, so it cannot be placed among the other files of the map"),
    }
}

/// The row and column of the first tile at which another begins.
fn offset_from(first: &TileFacts, tile: &TileFacts) -> Result<(i64, i64)> {
    let first_name = first.path.display();
    let lattice = transform_of(first)?;
    let own = transform_of(tile)?;
    if tile.nodata.len() != first.nodata.len() {
        bail!(
            "its count of bands is {}, but that of {first_name} is {}",
            tile.nodata.len(),
            first.nodata.len()
        );
    }
    if tile.scalings != first.scalings {
        bail!(
            "its scale or offset is not that of {first_name}: apply them with gdal_translate -unscale -ot Float32"
        );
    }
    let [col, row] = lattice.locate(own.origin);
    let keeps_step = |(down, across): (usize, usize)| {
        let [far_col, far_row] = lattice.locate(own.point(down as f64, across as f64));
        (far_col - col - across as f64).abs().max((far_row - row - down as f64).abs()) <= TOLERANCE
    };
    if !keeps_step((tile.shape.0, 0)) || !keeps_step((0, tile.shape.1)) {
        let ([width, height], [first_width, first_height]) = (own.cell_size(), lattice.cell_size());
        if [width, height] == [first_width, first_height] {
            bail!("its rows or columns run another way than those of {first_name}. {WARP}");
        }
        bail!(
            "its cells are {width} x {height}, but those of {first_name} are {first_width} x {first_height}. {WARP}"
        );
    }
    if row.abs().max(col.abs()) > FARTHEST {
        bail!("it lies too far from {first_name} to be a part of one map");
    }
    let [across, down] = [col, row].map(|offset| (offset - offset.round()).abs());
    if across.max(down) > TOLERANCE {
        bail!(
            "its cells do not line up with those of {first_name}: they are {across:.2} of a cell across and {down:.2} down from them. {WARP}"
        );
    }
    Ok((row.round() as i64, col.round() as i64))
}
