//! A unit of several cells, for which bridges must be wide enough.

use std::collections::HashSet;
use std::sync::Arc;

use landbridge::{Cell, Grid};
use landbridge_io::error::Result;
use landbridge_io::view::figure::Position;
use landbridge_support::memory::{push, zeroed};

use crate::landscape::Landscape;

#[derive(Clone)]
pub struct WideUnit {
    /// The cells on each side of its square.
    pub width: usize,
    /// The map of the places where the unit could stand, on which its bridges are found.
    pub places: Arc<Landscape>,
}

impl WideUnit {
    pub fn on(landscape: &Landscape, width: usize) -> Result<Self> {
        Ok(Self { width, places: Arc::new(landscape.with_grid(landscape.grid().standing_room(width)?)?) })
    }

    /// The gap cells of `grid` that the unit covers at any of some `places`, each once, in the order in which it
    /// comes to them.
    pub fn sweep(&self, places: &[Position], grid: &Grid) -> Result<Vec<Position>> {
        let mut seen = HashSet::new();
        let mut cells = Vec::new();
        for &(top, left) in places {
            let square =
                (top..top + self.width).flat_map(|row| (left..left + self.width).map(move |col| (row, col)));
            for (row, col) in square {
                if grid.get(row, col) == Some(Cell::Gap) && seen.insert((row, col)) {
                    push(&mut cells, (row, col))?;
                }
            }
        }
        Ok(cells)
    }

    /// The number of the map's regions in which the unit has no room to stand.
    pub fn small_region_count(&self, landscape: &Landscape) -> Result<usize> {
        let (rows, cols) = landscape.shape();
        let mut has_room = zeroed::<bool>(landscape.count() as usize + 1)?;
        let (mut regions, mut places) = (zeroed(cols)?, zeroed(cols)?);
        for row in 0..rows {
            landscape.fill_labels(row, &mut regions)?;
            self.places.fill_labels(row, &mut places)?;
            regions.iter().zip(&places).for_each(|(&region, &place)| has_room[region as usize] |= place != 0);
        }
        Ok(has_room[1..].iter().filter(|&&has_room| !has_room).count())
    }
}
