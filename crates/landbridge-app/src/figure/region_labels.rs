//! The ids of regions on the map: all of a few, or the foremost of many. Each goes where its region is widest,
//! since a centroid may lie outside it.

use landbridge_io::error::Result;
use landbridge_io::view::colour::INK;
use landbridge_io::view::figure::{Figure, Key, Label};
use landbridge_io::view::shape::Point;
use landbridge_io::view::tiling::Tiling;
use landbridge_support::memory::{collect, zeroed};

use crate::figure::rows::{foremost, numbers};
use crate::figure::{Drawing, NUMBERED};
use crate::views::depiction::RegionColours;
use crate::views::overview::Tile;

/// So many regions can all be labelled.
const FEW: usize = 24;
/// A region of fewer pixels would be hidden under its label.
const LEAST_PIXELS_UNDER: f64 = 2400.0;

impl Drawing<'_> {
    pub(super) fn label_regions(&self, figure: &mut Figure) -> Result<()> {
        let (rows, meaning) = self.regions_to_label()?;
        if rows.is_empty() {
            return Ok(());
        }
        let Tiling { rows: down, cols: across } = figure.tiling;
        let tile_pixels =
            figure.frame.to_pixels.determinant().abs() * down.cells_per_tile() * across.cells_per_tile();
        let depths = depths(&self.tiles, figure.tiling)?;
        // Where each region is among `rows`, counted from 1.
        let mut places = zeroed::<u8>(self.landscape.count() as usize + 1)?;
        rows.iter().zip(1..).for_each(|(&row, place)| places[row + 1] = place);
        let mut spots = vec![Spot::default(); rows.len()];
        for (index, tile) in self.tiles.iter().enumerate() {
            if let Some(place) = places[tile.region as usize].checked_sub(1) {
                spots[usize::from(place)].add(index as u32, depths[index]);
            }
        }

        let labels = rows.iter().zip(spots).filter_map(|(&row, spot)| {
            let region = row as u32 + 1;
            Some(Label {
                at: spot.point(figure.tiling)?,
                number: self.landscape.id_of(region).to_string(),
                name: self.landscape.name_of(region).map(String::from),
                colour: INK,
                stands_aside: spot.tiles as f64 * tile_pixels < LEAST_PIXELS_UNDER,
                row: Some(("regions", row)),
            })
        });
        let labels: Vec<_> = labels.collect();
        if let Some(first) = labels.first() {
            figure.legend.push(Key::Number(first.number.clone(), INK).means(meaning));
        }
        figure.labels.extend(labels);
        Ok(())
    }

    /// Their rows, and what the legend says of them.
    fn regions_to_label(&self) -> Result<(Vec<usize>, &'static str)> {
        let sizes = self.landscape.sizes()?;
        let largest = |most| foremost(sizes.len(), most, |row| sizes[row] as f64);
        let (mut rows, meaning) = match &self.depiction.regions {
            _ if sizes.len() <= FEW => return Ok((largest(FEW), "id of a region")),
            RegionColours::By(measure) => {
                let rows = foremost(sizes.len(), NUMBERED, numbers(self.table("regions")?, measure.column)?);
                (rows, "id of a region, for those that matter most")
            }
            _ if self.depiction.marks.is_some() || self.depiction.layer.is_some() => {
                (Vec::new(), "id of a region")
            }
            _ => (largest(NUMBERED), "id of a region, for the largest"),
        };
        for row in self.depiction.named_regions.iter().take(FEW).map(|&region| region as usize - 1) {
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        Ok((rows, meaning))
    }
}

/// The tiles of one region that lie deepest in it.
#[derive(Clone, Default)]
struct Spot {
    deepest: Vec<u32>,
    depth: u16,
    /// How many the whole region has.
    tiles: usize,
}

impl Spot {
    fn add(&mut self, tile: u32, depth: u16) {
        self.tiles += 1;
        if depth > self.depth {
            self.deepest.clear();
            self.depth = depth;
        }
        if depth == self.depth {
            self.deepest.push(tile);
        }
    }

    /// The centre of the one nearest to their mean, unless other regions hide all of this one.
    fn point(&self, Tiling { rows, cols }: Tiling) -> Option<Point> {
        let centres = self.deepest.iter().map(|&tile| {
            let cell =
                [cols.middle_of(tile as usize % cols.tiles), rows.middle_of(tile as usize / cols.tiles)];
            cell.map(|index| index as f64 + 0.5)
        });
        let mean =
            [0, 1].map(|axis| centres.clone().map(|centre| centre[axis]).sum::<f64>() / centres.len() as f64);
        let from_mean = |[x, y]: &Point| (x - mean[0]).powi(2) + (y - mean[1]).powi(2);
        centres.min_by(|a, b| from_mean(a).total_cmp(&from_mean(b)))
    }
}

/// The steps from each tile to the nearest that is outside its region. A shortest way can take its steps up
/// and left first, so one sweep each way finds them all.
fn depths(tiles: &[Tile], tiling: Tiling) -> Result<Vec<u16>> {
    let is_inside = |index: usize| {
        let region = tiles[index].region;
        region != 0 && tiling.neighbours(index).filter(|&next| tiles[next].region == region).count() == 4
    };
    let mut depths = collect((0..tiles.len()).map(|index| if is_inside(index) { u16::MAX - 1 } else { 1 }))?;
    let cols = tiling.cols.tiles;
    for index in (0..tiles.len()).chain((0..tiles.len()).rev()) {
        // Such a tile is inside, and so has all four neighbours.
        if depths[index] > 1 {
            let nearest =
                depths[index - cols].min(depths[index - 1]).min(depths[index + 1]).min(depths[index + cols]);
            depths[index] = depths[index].min(nearest + 1);
        }
    }
    Ok(depths)
}
