//! The colour of each tile. From the bottom up: the gap or its resistance, blocked cells, land, the answer's
//! layer or cells, and the edges of the study area and of what was burnt in.

use landbridge::Cell;
use landbridge_io::error::Result;
use landbridge_io::geo::units::Unit;
use landbridge_io::raster::window::Window;
use landbridge_io::view::colour::{Colour, INK, mix};
use landbridge_io::view::figure::{Figure, Key};
use landbridge_support::memory::{collect, gather, zeroed};

use crate::figure::Drawing;
use crate::figure::palette::{ANSWER, BLOCKED, BOUNDARY, CHANGE, CURRENT, DETOUR, GAIN, GAP, RESISTANCE};
use crate::figure::scale::Scale;
use crate::views::depiction::Shading;
use crate::views::overview::Tile;
use crate::views::vocabulary::verbatim;
use crate::words::without_folder;

/// How much of its colour a region gives to a tile in which it has next to no cells.
const FAINTEST_LAND: f64 = 0.55;
/// How much darker the edge of a burn is.
const BURNT: f64 = 0.75;

impl Drawing<'_> {
    /// `region_colours` has that of region `n` at `n - 1`.
    pub(super) fn paint_tiles(&self, region_colours: &[Colour], figure: &mut Figure) -> Result<()> {
        let shows_gap = !self.depiction.layer.as_ref().is_some_and(|(_, shading)| shading.hides_gap());
        let resistance = Scale::new(RESISTANCE, self.tiles.iter().map(|tile| tile.cost.into()))?;
        let resistance = resistance.filter(|scale| shows_gap && !scale.is_flat());
        let colour_of = |tile: &Tile| {
            let gap = resistance.as_ref().map_or(GAP, |scale| scale.colour(tile.cost.into()));
            let ground =
                if tile.blocked_share() > 0.0 { mix(gap, BLOCKED, tile.blocked_share()) } else { gap };
            let Some(row) = tile.region.checked_sub(1) else { return ground };
            mix(
                ground,
                region_colours[row as usize],
                FAINTEST_LAND + (1.0 - FAINTEST_LAND) * tile.land_share(),
            )
        };
        figure.colours = collect(self.tiles.iter().map(colour_of))?;

        let has_gap = self.tiles.iter().any(|tile| tile.land_share() < 1.0 && tile.blocked_share() < 1.0);
        match resistance {
            Some(scale) => figure.legend.push(scale.entry("How costly the ground between regions is")),
            None if has_gap && shows_gap => figure.legend.push(Key::Area(vec![GAP]).means("not land")),
            None => {}
        }
        if self.tiles.iter().any(|tile| tile.blocked_share() > 0.0) {
            figure.legend.push(Key::Area(vec![BLOCKED]).means("barrier, or no data"));
        }
        if let Some((meaning, shading)) = &self.depiction.layer {
            self.paint_layer(meaning, *shading, figure)?;
        }
        if self.answer.profile.opens_cells && figure.frame.shows_cells() && self.layer.is_empty() {
            self.paint_opened_cells(figure)?;
        }
        self.paint_study_area(figure);
        self.paint_burns(figure)
    }

    fn paint_study_area(&self, figure: &mut Figure) {
        let (Some(area), tiling) = (&self.depiction.study_area, self.tiling) else { return };
        let is_inside = |tile: usize| {
            let Window { rows, cols } = tiling.cells_of(tile);
            area.get(rows.start, cols.start) == Some(Cell::Land)
        };
        // The tiles on both sides are painted, since one alone may be too thin to see.
        let is_edge = |&tile: &usize| tiling.neighbours(tile).any(|next| is_inside(next) != is_inside(tile));
        (0..tiling.tile_count()).filter(is_edge).for_each(|tile| figure.colours[tile] = BOUNDARY);
        figure.legend.push(Key::Line(BOUNDARY).means("edge of the study area"));
    }

    /// Darkens the edges of what was burnt in, and so all of a thin road, but for the candidates on it.
    fn paint_burns(&self, figure: &mut Figure) -> Result<()> {
        let burns = &self.answer.findings.after().unwrap_or(self.landscape).burns;
        let (window, tiling) = (&self.frame.window, self.tiling);
        let mut is_burnt = zeroed::<bool>(if burns.is_empty() { 0 } else { tiling.tile_count() })?;
        for (cells, _) in burns.iter().flat_map(|burnt| burnt.cover.runs_in(window)) {
            let width = window.cols.len();
            let tile_of = |index| {
                tiling.tile_of((window.rows.start + index / width, window.cols.start + index % width))
            };
            is_burnt[tile_of(cells.start)..=tile_of(cells.end - 1)].fill(true);
        }
        let shows_gains = matches!(self.depiction.layer, Some((_, Shading::Gain)));
        let is_edge = |&tile: &usize| is_burnt[tile] && tiling.neighbours(tile).any(|next| !is_burnt[next]);
        let has_gain = |&tile: &usize| shows_gains && !self.layer[tile].is_nan();
        let edges = gather((0..is_burnt.len()).filter(|tile| is_edge(tile) && !has_gain(tile)))?;
        edges.iter().for_each(|&tile| figure.colours[tile] = mix(figure.colours[tile], INK, BURNT));
        if !edges.is_empty() {
            let names: Vec<_> = burns.iter().map(|burnt| verbatim(without_folder(&burnt.name))).collect();
            let key = Key::Area(vec![mix(GAP, INK, BURNT)]);
            figure.legend.push(key.means(format!("drawn in: {}", names.join(", "))));
        }
        Ok(())
    }

    fn paint_opened_cells(&self, figure: &mut Figure) -> Result<()> {
        let colour = mix(GAP, ANSWER, 0.25);
        let window = &self.frame.window;
        let mut cells = self.answer.cells()?;
        cells.retain(|(row, col)| window.rows.contains(row) && window.cols.contains(col));
        cells.iter().for_each(|&cell| figure.colours[figure.tiling.tile_of(cell)] = colour);
        // Other marks lie in one cell or cover theirs, and so explain them.
        let bridges = self.depiction.marks.as_ref().filter(|marks| marks.table == "bridges");
        if let Some(bridges) = bridges.filter(|_| !cells.is_empty()) {
            figure.legend.push(Key::Area(vec![colour]).means(format!("cell of a {}", bridges.meaning)));
        }
        Ok(())
    }

    fn paint_layer(&self, meaning: &str, shading: Shading, figure: &mut Figure) -> Result<()> {
        let (unit, size) = unit_of(shading, self.landscape.unit());
        let values = self.layer.iter().map(|&value| f64::from(value) / size);
        let Some(scale) = scale_of(shading, values.clone())? else { return Ok(()) };
        for (colour, value) in figure.colours.iter_mut().zip(values).filter(|(_, value)| !value.is_nan()) {
            *colour = scale.colour(value);
        }
        figure.legend.push(scale.entry(&format!("{meaning}{unit}")));
        Ok(())
    }
}

/// The scale of a layer that has these values.
pub(super) fn scale_of(shading: Shading, values: impl Iterator<Item = f64>) -> Result<Option<Scale>> {
    match shading {
        Shading::Detour => Scale::new(DETOUR, values),
        Shading::Current | Shading::CurrentOverLand => Scale::new(CURRENT, values),
        Shading::Gain => Scale::new(GAIN, values),
        Shading::Change => Ok(Scale::about_zero(CHANGE, values)),
    }
}

/// What a legend adds to the meaning of a layer, and how many of the layer's own units one of the legend's is.
pub(super) fn unit_of(shading: Shading, unit: Unit) -> (&'static str, f64) {
    match unit {
        _ if !shading.is_of_areas() => ("", 1.0),
        Unit::Metre => (" (ha)", 1e4),
        Unit::Map => (" (square map units)", 1.0),
        Unit::Cell => (" (cells)", 1.0),
    }
}
