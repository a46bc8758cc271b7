//! Many files as one map: several rasters on one [`lattice`], or a GDAL [`vrt`].
//!
//! Either gives a list of pieces for each band. A window starts as nodata, and each piece that meets it is
//! laid over it in turn, except where that piece is nodata itself.

pub(super) mod lattice;
mod tiles;
pub(super) mod vrt;

use std::ops::Range;

use crate::error::{Result, bail};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::source::Source;
use crate::raster::values::{Block, SampleType};
use crate::raster::window::{WINDOW_CELLS, Window, rows_off_blocks};
use crate::read::mosaic::tiles::Tiles;

/// A rectangle of one band of one tile, and where it goes.
#[derive(Clone)]
struct Piece {
    /// Its index among the [`Tiles`].
    tile: usize,
    band: usize,
    /// The tile's cell that goes to the first of `place`.
    corner: (usize, usize),
    place: Window,
    /// The value that lets what is below show through, as NaN and masked cells do.
    nodata: Option<Number>,
}

impl Piece {
    /// The tile's cells that go to a part of its place.
    fn in_tile(&self, part: &Window) -> Window {
        part.relative_to(self.place.corner()).moved(self.corner)
    }
}

/// One band of a mosaic.
struct MosaicBand {
    /// Later pieces lie over earlier ones.
    pieces: Vec<Piece>,
    /// What the cells that no piece covers hold. Without it they are marked as missing.
    nodata: Option<Number>,
}

struct Mosaic {
    tiles: Tiles,
    layers: Vec<MosaicBand>,
    sample_type: SampleType,
}

impl Mosaic {
    fn into_raster(self, format: Format, shape: (usize, usize)) -> Result<Raster<'static>> {
        let nodata: Vec<_> = self.layers.iter().map(|layer| layer.nodata).collect();
        let files = self.tiles.files();
        let mut raster = Raster::new(format, shape, self.sample_type, self)?.with_bands(nodata.len());
        raster.set_band_nodata(nodata);
        raster.files = files;
        Ok(raster)
    }

    fn read_layer(&self, layer: &MosaicBand, window: &Window) -> Result<Block<'static>> {
        let mut canvas = Block::zeros(self.sample_type, window.len())?;
        match layer.nodata.filter(|&nodata| self.sample_type.holds(nodata)) {
            Some(nodata) => canvas.values.fill(0..window.len(), nodata),
            None => canvas.missing_mut()?.fill(true),
        }
        for piece in &layer.pieces {
            let part = piece.place.intersection(window);
            if !part.is_empty() {
                let tile = self.tiles.get(piece.tile)?;
                self.lay(&mut canvas, window, piece, &tile, &part)
                    .map_err(|error| error.in_file(&tile.name))?;
            }
        }
        // A block with no mask is classified more quickly.
        canvas.missing.take_if(|missing| !missing.contains(&true));
        Ok(canvas)
    }

    /// Lays a `part` of a piece over the canvas, which lies at `window`.
    fn lay(
        &self,
        canvas: &mut Block<'_>,
        window: &Window,
        piece: &Piece,
        tile: &Raster<'_>,
        part: &Window,
    ) -> Result<()> {
        let wanted = piece.in_tile(part);
        if !tile.whole().holds(&wanted) || piece.band >= tile.band_count {
            bail!("the file has changed since it was opened");
        }
        let mut block = tile.read_band(&wanted, piece.band)?;
        block.add_missing(block.values.are_nodata(piece.nodata)?);
        block.values.convert(self.sample_type)?;
        canvas.overlay(window, &block, part)
    }

    /// The pieces of the first band, which stands for all, that meet an area.
    fn pieces_in<'a>(&'a self, area: &Window) -> Vec<&'a Piece> {
        self.layers[0].pieces.iter().filter(|piece| !piece.place.intersection(area).is_empty()).collect()
    }

    /// Cuts an area that one piece covers as its tile would be cut.
    fn windows_of(&self, piece: &Piece, area: &Window) -> impl Iterator<Item = Window> + use<> {
        let (corner, place) = (piece.corner, piece.place.corner());
        let windows = piece.in_tile(area).cut_along(self.tiles.facts(piece.tile).window_shape);
        windows.map(move |window| window.relative_to(corner).moved(place))
    }
}

impl Source for Mosaic {
    fn read(&self, window: &Window, bands: Range<usize>) -> Result<Vec<Block<'_>>> {
        self.layers[bands].iter().map(|layer| self.read_layer(layer, window)).collect()
    }

    fn window_shape(&self, cols: usize) -> (usize, usize) {
        let pieces = &self.layers[0].pieces;
        let own_rows =
            |piece: &Piece| self.tiles.facts(piece.tile).window_shape.0.min(piece.place.rows.len());
        let rows = pieces.iter().map(own_rows).max().unwrap_or(WINDOW_CELLS / cols).max(1);
        let is_on_blocks = pieces.iter().all(|piece| piece.place.rows.start % rows == piece.corner.0 % rows);
        (if is_on_blocks || self.is_sequential() { rows } else { rows_off_blocks(rows) }, cols)
    }

    /// The area is cut where the topmost piece changes, and then along that piece's blocks.
    fn windows(&self, area: &Window, _: usize) -> Vec<Window> {
        let mut windows = Vec::new();
        for rows in between_edges(&area.rows, self.pieces_in(area).iter().map(|piece| &piece.place.rows)) {
            let pieces = self.pieces_in(&Window { rows: rows.clone(), cols: area.cols.clone() });
            let topmost =
                |cols: &Range<usize>| pieces.iter().rposition(|piece| piece.place.cols.contains(&cols.start));
            let spans = between_edges(&area.cols, pieces.iter().map(|piece| &piece.place.cols));
            for spans in spans.chunk_by(|a, b| topmost(a) == topmost(b)) {
                let part = Window { rows: rows.clone(), cols: spans[0].start..spans[spans.len() - 1].end };
                match topmost(&spans[0]) {
                    Some(index) => windows.extend(self.windows_of(pieces[index], &part)),
                    None => windows.extend(part.chunks(WINDOW_CELLS)),
                }
            }
        }
        windows
    }

    fn is_sequential(&self) -> bool {
        self.tiles.any_is_sequential()
    }
}

/// The parts of `whole` between the ends of some ranges, in order.
fn between_edges<'a>(
    whole: &Range<usize>,
    ranges: impl Iterator<Item = &'a Range<usize>>,
) -> Vec<Range<usize>> {
    let ends = ranges.flat_map(|range| [range.start, range.end]).filter(|end| whole.contains(end));
    let mut edges: Vec<_> = ends.chain([whole.start, whole.end]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
