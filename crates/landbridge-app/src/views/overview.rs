//! A map scaled down for the eye, in which no region vanishes.

use landbridge::Cell;
use landbridge::internal::{Job, pieces, zeroed};
use landbridge_io::error::{Error, Result};
use landbridge_io::raster::window::WINDOW_CELLS;
use landbridge_io::view::figure::{Overview, Tile};

use crate::landscape::Landscape;

/// Scales a map down by the least whole factor that makes it fit.
pub fn overview(landscape: &Landscape, most_rows: usize, most_cols: usize) -> Result<Overview> {
    let grid = landscape.grid();
    let scale = grid.rows().div_ceil(most_rows).max(grid.cols().div_ceil(most_cols)).max(1);
    let (rows, cols, width) = (grid.rows().div_ceil(scale), grid.cols().div_ceil(scale), grid.cols().max(1));
    let mut tiles = vec![Tile::default(); rows * cols];
    let has_blocked = grid.count(Cell::Blocked) > 0;
    let job = Job::new(&landscape.control, "drawing", grid.rows());
    job.map(pieces(0..grid.rows(), scale).zip(tiles.chunks_mut(cols.max(1))), |(rows, tiles)| {
        let batch = (WINDOW_CELLS / 16 / width).clamp(1, rows.len());
        let (mut labels, mut cells) = (zeroed(batch * width)?, vec![Cell::Gap; batch * width]);
        for rows in pieces(rows.clone(), batch) {
            let (labels, cells) = (&mut labels[..rows.len() * width], &mut cells[..rows.len() * width]);
            landscape.fill_labels(rows.start, labels)?;
            if has_blocked {
                grid.read_rows(rows.start, cells)?;
            }
            for (labels, cells) in labels.chunks(width).zip(cells.chunks(width)) {
                for (tile, (labels, cells)) in
                    tiles.iter_mut().zip(labels.chunks(scale).zip(cells.chunks(scale)))
                {
                    tile.region = labels.iter().fold(tile.region, |highest, &label| highest.max(label));
                    tile.cells += labels.len() as u64;
                    tile.land += labels.iter().filter(|&&label| label != 0).count() as u64;
                    tile.blocked += if has_blocked {
                        cells.iter().filter(|&&cell| cell == Cell::Blocked).count() as u64
                    } else {
                        0
                    };
                }
            }
        }
        Ok::<_, Error>(job.advance(rows.len())?)
    })?;
    Ok(Overview { rows, cols, scale, tiles })
}
