//! The map as a unit of several cells finds it.

use std::sync::Arc;

use landbridge_support::bits;
use landbridge_support::error::{Result, invalid};

use crate::grid::Grid;
use crate::grid::plane::Plane;

impl Grid {
    /// The map of the places where a unit of `width` by `width` cells could stand, each at the unit's top left
    /// cell. A place is land if all the unit's cells would be, blocked if any would be blocked or off the map, and
    /// else gap. A bridge on that map is a tunnel through which the unit can pass.
    ///
    /// ```
    /// use landbridge::Grid;
    ///
    /// let cave: Grid = "##.#.## ####.##".parse()?;
    /// assert_eq!(cave.standing_room(2)?.to_string(), "#....#x\nxxxxxxx\n");
    /// # Ok::<(), landbridge::Error>(())
    /// ```
    pub fn standing_room(&self, width: usize) -> Result<Self> {
        if width == 0 {
            return invalid("a unit must be at least 1 cell wide");
        }
        let mut places = Self::new(self.rows, self.cols)?;
        places.land.rows_mut(0..self.rows).copy_from_slice(self.land.rows(0..self.rows));
        erode(&mut places.land, width);

        // A place is blocked unless all its cells are open.
        let mut blocked = Plane::new(self.rows, self.cols)?;
        for row in 0..self.rows {
            blocked.rows_mut(row..row + 1).copy_from_slice(self.blocked_row(row));
        }
        self.invert(&mut blocked);
        erode(&mut blocked, width);
        self.invert(&mut blocked);
        places.blocked = Some(Arc::new(blocked));
        Ok(places)
    }

    fn invert(&self, plane: &mut Plane) {
        for row in (0..self.rows).filter(|_| self.cols > 0) {
            let words = plane.rows_mut(row..row + 1);
            bits::words_of(0..self.cols).for_each(|(index, cells)| words[index] ^= cells);
        }
    }
}

/// Keeps the bits that are the top left of a square of set bits. Each round at most doubles the square's side.
fn erode(plane: &mut Plane, width: usize) {
    let mut side = 1;
    while side < width.min(Grid::MAX_SIDE + 1) {
        let more = side.min(width - side);
        plane.keep_with(more, 0);
        plane.keep_with(0, more);
        side += more;
    }
}
