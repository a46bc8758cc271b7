//! Joins the rooms of a cave, and prints it with the tunnels.

use landbridge::{BridgeOptions, Cell, Grid, LabelOptions, Regions};

const CAVE: [&str; 4] = ["..####...#", "..#####..#", "##########", "###...####"];

fn main() -> landbridge::Result<()> {
    let (rows, cols) = (CAVE.len(), CAVE[0].len());
    let mut tiles: Vec<char> = CAVE.concat().chars().collect();

    let grid = Grid::from_slice(rows, cols, &tiles, |tile| Cell::land_if(tile == '.'))?;
    let rooms = Regions::label(grid, &LabelOptions::new())?;
    for tunnel in rooms.network(&BridgeOptions::new())?.bridges().iter() {
        for (row, col) in tunnel.cells() {
            tiles[row * cols + col] = '+';
        }
    }

    for row in tiles.chunks(cols) {
        println!("{}", String::from_iter(row));
    }
    Ok(())
}
