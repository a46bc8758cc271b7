//! Changing a grid, and the grids that are made from one, against the same done cell by cell.

use fastrand::Rng;

use crate::tests::random_map;
use crate::tests::slow::Map;
use crate::{Cell, Grid, LabelOptions, Regions};

const KINDS: [Cell; 3] = [Cell::Gap, Cell::Land, Cell::Blocked];

fn maps(seed: u64) -> impl Iterator<Item = (Map, Grid)> {
    let mut rng = Rng::with_seed(seed);
    (0..80).map(move |_| {
        let (rows, cols) = (rng.usize(0..9), rng.choice([0, 1, 2, 7, 63, 64, 65, 130]).unwrap());
        let map = random_map(&mut rng, rows, cols);
        let grid = Grid::from_slice(rows, cols, &map.cells, |cell| cell).unwrap();
        (map, grid)
    })
}

fn cells(grid: &Grid) -> Vec<Cell> {
    let mut cells = vec![Cell::Gap; grid.rows() * grid.cols()];
    grid.read_rows(0, &mut cells).unwrap();
    assert!(
        KINDS
            .iter()
            .all(|&kind| grid.count(kind) == cells.iter().filter(|&&cell| cell == kind).count() as u64)
    );
    cells
}

#[test]
fn a_changed_grid_has_the_regions_of_its_new_cells() {
    let mut rng = Rng::with_seed(1);
    for (mut map, grid) in maps(2) {
        let options = LabelOptions::new().connectivity(map.connectivity);
        let (copy, before) = (grid.clone(), map.cells.clone());
        let mut grid = Regions::label(grid, &options).unwrap().into_grid();
        for index in (0..before.len()).step_by(3) {
            map.cells[index] = rng.choice(KINDS).unwrap();
            grid.set(index / map.cols, index % map.cols, map.cells[index]).unwrap();
        }
        assert!(grid.set(map.rows, 0, Cell::Land).is_err() && grid.set(0, map.cols, Cell::Land).is_err());
        assert_eq!((cells(&grid), cells(&copy)), (map.cells.clone(), before));

        let regions = Regions::label(grid, &options).unwrap();
        for (index, label) in map.labels().into_iter().enumerate() {
            assert_eq!(
                regions.region_at(index / map.cols, index % map.cols),
                Some(label).filter(|&id| id != 0)
            );
        }
        assert_eq!((regions.region_at(map.rows, 0), regions.region_at(0, map.cols)), (None, None));
    }
}

#[test]
fn a_kept_border_is_blocked_but_for_its_land() {
    for (map, grid) in maps(3) {
        let mut regions = Regions::label(grid, &LabelOptions::new()).unwrap();
        regions.keep_border().unwrap();
        let expected = map.cells.iter().enumerate().map(|(index, &cell)| {
            let (row, col) = map.position(index);
            let is_outermost = [0, map.rows - 1].contains(&row) || [0, map.cols - 1].contains(&col);
            if is_outermost && cell == Cell::Gap { Cell::Blocked } else { cell }
        });
        assert!(expected.eq(cells(regions.grid())));
    }
}

#[test]
fn a_place_is_as_bad_as_the_worst_cell_of_its_unit() {
    for (_, grid) in maps(4) {
        for width in [1, 2, 3, 5, 70] {
            let places = cells(&grid.standing_room(width).unwrap());
            for (index, place) in places.into_iter().enumerate() {
                let (row, col) = (index / grid.cols(), index % grid.cols());
                let mut unit =
                    (0..width * width).rev().map(|cell| grid.get(row + cell / width, col + cell % width));
                let is_open = unit.clone().all(|cell| matches!(cell, Some(Cell::Gap | Cell::Land)));
                let expected = if is_open {
                    Cell::land_if(unit.all(|cell| cell == Some(Cell::Land)))
                } else {
                    Cell::Blocked
                };
                assert_eq!(place, expected);
            }
        }
        assert!(grid.standing_room(0).is_err());
        assert!(cells(&grid.standing_room(usize::MAX).unwrap()).iter().all(|&cell| cell == Cell::Blocked));
    }
}
