//! Many files as one map: several rasters on one [`lattice`], or a GDAL [`vrt`].
//!
//! Either gives a list of pieces for each band. A window starts as nodata, and each piece that meets it is
//! laid over it in turn, except where that piece is clear.

pub(super) mod lattice;
mod tiles;
pub(super) mod vrt;

use std::ops::Range;

use landbridge_support::memory::collect;

use crate::error::{Result, bail};
use crate::raster::Raster;
use crate::raster::format::Format;
use crate::raster::number::Number;
use crate::raster::source::{Source, Stacking};
use crate::raster::values::{Block, SampleType, Values};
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
    content: PieceContent,
    /// This value lets what is below show through, as NaN then does.
    nodata: Option<Number>,
    /// Whether the tile's masks let what is below show through.
    is_masked: bool,
}

/// What a piece takes from its band.
#[derive(Clone, Copy, PartialEq)]
enum PieceContent {
    Values,
    /// Each cell is 255, or 0 where the band has nodata.
    Mask,
    /// Each cell has this value.
    Constant(Number),
}

/// A map may be made of so many files, counting each as often as the VRTs within it name it.
const MOST_PLACEMENTS: usize = 1_000_000;
/// They may lie so many deep, on average over the map.
const MOST_OVERLAP: f64 = 2000.0;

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
    /// The cells that no piece fills hold this value. Without it they are marked as missing.
    background: Option<Number>,
    nodata: Option<Number>,
}

struct Mosaic {
    tiles: Tiles,
    layers: Vec<MosaicBand>,
    sample_type: SampleType,
    /// Whether a cell that only clear pieces cover is 0, as in a VRT, rather than missing.
    is_zero_under_pieces: bool,
}

impl Mosaic {
    fn into_raster(self, format: Format, shape: (usize, usize)) -> Result<Raster<'static>> {
        let nodata: Vec<_> = self.layers.iter().map(|layer| layer.nodata).collect();
        let files = self.tiles.files();
        let stacking = self.stacking(shape)?;
        let footprint = self.layers[0].pieces.iter().map(|piece| piece.place.clone()).collect();
        let mut raster = Raster::new(format, shape, self.sample_type, self)?.with_bands(nodata.len());
        raster.set_band_nodata(nodata);
        raster.files = files;
        raster.stacking = stacking;
        raster.footprint = Some(footprint);
        Ok(raster)
    }

    /// A few small VRTs that name each other many times can describe work without end, which is refused.
    fn stacking(&self, (rows, cols): (usize, usize)) -> Result<Stacking> {
        let mut most = Stacking::default();
        for layer in &self.layers {
            let inner = layer.pieces.iter().map(|piece| (piece, self.tiles.facts(piece.tile).stacking));
            let cells: f64 =
                inner.clone().map(|(piece, inner)| piece.place.len() as f64 * inner.overlap).sum();
            most.placements = most.placements.max(inner.map(|(_, inner)| inner.placements).sum());
            most.overlap = most.overlap.max(cells / (rows as f64 * cols as f64));
        }
        if most.placements > MOST_PLACEMENTS || most.overlap > MOST_OVERLAP {
            bail!(
                "it places files more than {MOST_PLACEMENTS} times, or more than {MOST_OVERLAP} deep, with the VRTs within it"
            );
        }
        Ok(most)
    }

    fn read_layer(&self, layer: &MosaicBand, window: &Window) -> Result<Block<'static>> {
        let mut canvas = Block::zeros(self.sample_type, window.len())?;
        match layer.background.filter(|&background| self.sample_type.holds(background)) {
            Some(background) => canvas.values.fill(0..window.len(), background),
            None => canvas.missing_mut()?.fill(true),
        }
        for piece in &layer.pieces {
            let part = piece.place.intersection(window);
            if !part.is_empty() {
                if let Some(missing) = canvas.missing.as_mut().filter(|_| self.is_zero_under_pieces) {
                    window.spans(&part).for_each(|cells| missing.to_mut()[cells].fill(false));
                }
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
        if piece.content == PieceContent::Mask {
            block.add_missing(block.values.are_nodata(tile.nodata_of(piece.band))?);
            let levels =
                collect((0..wanted.len()).map(|cell| if block.is_missing(cell) { 0 } else { u8::MAX }))?;
            block.values = Values::U8(levels.into());
        }
        if !piece.is_masked {
            block.missing = None;
        }
        if piece.nodata.is_some() {
            block.add_missing(block.values.are_nodata(piece.nodata)?);
        }
        if let PieceContent::Constant(value) = piece.content {
            block.values = Values::zeros(self.sample_type, wanted.len())?;
            block.values.fill(0..wanted.len(), value);
        }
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
