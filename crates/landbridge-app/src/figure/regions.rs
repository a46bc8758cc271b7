//! The colours of regions, and what the legend says of them.

use landbridge_io::error::Result;
use landbridge_io::raster::window::Window;
use landbridge_io::view::colour::Colour;
use landbridge_io::view::figure::{Figure, Key};
use landbridge_support::memory::{collect, push, zeroed};

use crate::figure::Drawing;
use crate::figure::neighbours::distinct_colours;
use crate::figure::palette::{DISTINCT, IMPORTANCE, LAND, pale};
use crate::figure::rows::{foremost, numbers};
use crate::figure::scale::Scale;
use crate::views::depiction::{Measure, RegionColours};
use crate::words::{counted, grouped};

impl Drawing<'_> {
    /// The colour of region `n`, at `n - 1`.
    pub(super) fn colour_regions(&self, figure: &mut Figure) -> Result<Vec<Colour>> {
        let count = self.landscape.count() as usize;
        match &self.depiction.regions {
            _ if count == 0 => Ok(Vec::new()),
            RegionColours::Distinct => self.colour_distinctly(figure),
            RegionColours::Alike => {
                if !self.depiction.layer.as_ref().is_some_and(|(_, shading)| shading.hides_land()) {
                    figure.legend.push(Key::Area(vec![LAND]).means("region of land"));
                }
                Ok(collect(std::iter::repeat_n(LAND, count))?)
            }
            RegionColours::ByGroup => self.colour_by_group(figure),
            RegionColours::By(measure) => self.colour_by(measure, figure),
        }
    }

    /// Given regions may touch, and have one colour.
    pub(super) fn draw_borders(&self, figure: &mut Figure) -> Result<()> {
        for (index, tile) in self.tiles.iter().enumerate().filter(|(_, tile)| tile.region != 0) {
            let is_other = |&next: &usize| ![0, tile.region].contains(&self.tiles[next].region);
            for next in figure.tiling.neighbours(index).filter(|&next| next > index).filter(is_other) {
                let Window { rows: down, cols: across } = figure.tiling.cells_of(index);
                let is_below = next == index + figure.tiling.cols.tiles;
                let from = if is_below { [across.start, down.end] } else { [across.end, down.start] };
                push(&mut figure.borders, [from, [across.end, down.end]].map(|end| end.map(|at| at as f64)))?;
            }
        }
        Ok(())
    }

    fn colour_distinctly(&self, figure: &mut Figure) -> Result<Vec<Colour>> {
        let sizes = self.landscape.sizes()?;
        let regions = collect(self.tiles.iter().map(|tile| tile.region))?;
        let indices = &distinct_colours(regions, self.landscape.count(), figure.tiling)?[1..];
        // The largest region may fill the map, so it gets the first colour, which is the calmest.
        let largest = foremost(sizes.len(), 1, |row| sizes[row] as f64)[0];
        let shift = DISTINCT.len() - usize::from(indices[largest]);
        // The light end of a ramp of marks would be lost among full colours.
        let has_weights = self.depiction.marks.as_ref().is_some_and(|marks| marks.weight.is_some());
        let palette = if has_weights { DISTINCT.map(pale) } else { DISTINCT };
        let colours =
            collect(indices.iter().map(|&index| palette[(usize::from(index) + shift) % DISTINCT.len()]))?;
        let meaning = if sizes.len() == 1 {
            "region of land"
        } else {
            "regions of land, in colours that only tell them apart"
        };
        figure.legend.push(key_of_those_in(palette, &colours).means(meaning));
        Ok(colours)
    }

    /// The largest groups of two or more regions have a colour each. The others share the pale ones.
    fn colour_by_group(&self, figure: &mut Figure) -> Result<Vec<Colour>> {
        let sizes = self.landscape.sizes()?;
        let group_of = numbers(self.table("regions")?, "group")?;
        let groups = collect((0..sizes.len()).map(|row| group_of(row) as u32))?;
        let group_count = groups.iter().copied().max().unwrap_or(0);
        let mut members = zeroed::<u32>(group_count as usize + 1)?;
        let mut cells = zeroed::<u64>(members.len())?;
        for (&group, size) in groups.iter().zip(sizes) {
            members[group as usize] += 1;
            cells[group as usize] += size;
        }
        let joined_cells = |group: usize| if members[group] > 1 { cells[group] as f64 } else { 0.0 };
        let mut named = foremost(members.len(), DISTINCT.len(), joined_cells);
        named.retain(|&group| members[group] > 1);

        let other_count = group_count as usize - named.len();
        let mut group_colours = zeroed::<Colour>(members.len())?;
        if other_count > 0 {
            let group_in = |region: u32| region.checked_sub(1).map_or(0, |row| groups[row as usize]);
            let tile_groups = collect(self.tiles.iter().map(|tile| group_in(tile.region)))?;
            let indices = distinct_colours(tile_groups, group_count, figure.tiling)?;
            group_colours = collect(indices.into_iter().map(|index| pale(DISTINCT[usize::from(index)])))?;
        }
        for (&group, colour) in named.iter().zip(DISTINCT) {
            group_colours[group] = colour;
            let meaning = format!("group {}: {}", grouped(group), counted(members[group], "region"));
            figure.legend.push(Key::Area(vec![colour]).means(meaning));
        }
        let colours = collect(groups.iter().map(|&group| group_colours[group as usize]))?;
        if other_count > 0 {
            let are_alone = members.iter().filter(|&&members| members > 1).count() == named.len();
            let meaning = match are_alone {
                true => format!("{} joined to no other", counted(other_count, "region")),
                false => counted(other_count, "other group"),
            };
            figure.legend.push(key_of_those_in(DISTINCT.map(pale), &colours).means(meaning));
        }
        Ok(colours)
    }

    fn colour_by(&self, measure: &Measure, figure: &mut Figure) -> Result<Vec<Colour>> {
        let table = self.table("regions")?;
        let values = collect((0..table.len).map(numbers(table, measure.column)?))?;
        let scale = Scale::new(IMPORTANCE, values.iter().copied())?;
        if let Some(scale) = &scale {
            figure.legend.push(scale.entry(&measure.meaning));
        }
        Ok(collect(values.iter().map(|&value| scale.as_ref().map_or(LAND, |scale| scale.colour(value))))?)
    }
}

fn key_of_those_in(palette: [Colour; 6], colours: &[Colour]) -> Key {
    Key::Area(palette.into_iter().filter(|colour| colours.contains(colour)).collect())
}
