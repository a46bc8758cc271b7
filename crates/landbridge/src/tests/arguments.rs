//! Known values, limits and wrong arguments.

use crate::grid::cell::At;
use crate::grid::geometry::Surface;
use crate::*;

const WGS84: (f64, f64) = (6378137.0, 1.0 / 298.257223563);

fn label(drawing: &str, options: LabelOptions) -> Regions {
    Regions::label(drawing.parse().unwrap(), &options).unwrap()
}

fn euclidean() -> BridgeOptions {
    BridgeOptions::new().route(Route::Euclidean)
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_eq!(Grid::check_size(161_190, 104_424), Ok(()));
    assert_eq!(Grid::check_size(1 << 30, 1 << 10), Ok(()));
    for (rows, cols) in [((1 << 30) + 1, 1), (1, (1 << 30) + 1), (1 << 30, 1025), (usize::MAX, usize::MAX)] {
        refused(Grid::new(rows, cols), "too large");
    }
    refused(landbridge_support::memory::zeroed::<u64>(1 << 50), "not enough memory: 9007199255 MB");
    refused(landbridge_support::memory::reserve(&mut Vec::<u64>::new(), 1 << 50), "not enough memory");
}

#[test]
fn a_breach_map_of_four_billion_cells_needs_64_bits() {
    let regions = Regions::label(Grid::new(1 << 16, 1 << 16).unwrap(), &LabelOptions::new()).unwrap();
    refused(regions.fill_breach(0, &mut [0u32; 0]), "64-bit");
    assert_eq!(regions.fill_breach(0, &mut [0u64; 0]), Ok(()));
}

#[test]
fn answers_describe_themselves() {
    let regions = label("#.#", LabelOptions::new());
    let [none, one] =
        [0.0, 1.0].map(|length| regions.network(&BridgeOptions::new().max_length(length)).unwrap());
    assert_eq!([none.bridges().is_empty(), one.bridges().is_empty()], [true, false]);
    assert_eq!(format!("{regions:?}"), "Regions { count: 2, grid: Grid { rows: 1, cols: 3, .. }, .. }");
    assert_eq!(
        format!("{:?}", one.bridges()),
        "[Bridge { from_id: 1, to_id: 2, length: 1.0, start: (0, 0), end: (0, 2) }]"
    );
}

#[test]
fn slices_of_the_wrong_shape_are_refused() {
    refused(Grid::from_slice(2, 3, &[true; 5], Cell::land_if), "5 values do not make 2 rows of 3");
    refused("#. #".parse::<Grid>(), "row 1");
    refused("#? ##".parse::<Grid>(), "row 0");
    let mut grid = Grid::new(2, 3).unwrap();
    refused(grid.fill_rows(0, &[true; 4], Cell::land_if), "not whole rows");
    refused(grid.fill_rows(usize::MAX, &[true; 3], Cell::land_if), "not within");
    assert_eq!((grid.get(2, 0), grid.get(0, 3)), (None, None));
    let regions = Regions::label(grid, &LabelOptions::new()).unwrap();
    refused(regions.fill_labels(1, &mut [0; 6]), "not within");
    refused(regions.fill_breach(0, &mut [0u32; 2]), "not whole rows");
    let fill = |row, cols| {
        Grid::from_strips(4, 3, 2, &Control::new(), |strip| {
            strip.fill(row, 0..cols, &[true; 12][..cols], Cell::land_if)
        })
    };
    refused(fill(0, 4), "columns 0..4");
    refused(fill(0, 3), "rows 0..1 are not within rows 2..4");
    refused(landbridge_support::union_find::number_sets(2, [(0, 2)].into_iter()), "does not exist");
}

#[test]
fn rows_can_be_filled_again() {
    let mut grid: Grid = "#x. x.#".parse().unwrap();
    let before = grid.clone();
    grid.fill_rows(1, &[true, false, false], Cell::land_if).unwrap();
    assert_eq!((grid.to_string().as_str(), before.to_string().as_str()), ("#x.\n#..\n", "#x.\nx.#\n"));
}

#[test]
fn options_that_make_no_sense_are_refused() {
    let regions = label("#.#", LabelOptions::new());
    let cost = BridgeOptions::new().route(Route::Cost);
    refused(regions.bridge(&BridgeOptions::new().min_length(2)), "only to the straight route");
    refused(regions.bridge(&cost), "needs costs");
    for bad in [-1.0, f64::NAN] {
        refused(regions.network(&BridgeOptions::new().max_length(bad)), "0 or more");
        refused(regions.network(&cost.clone().costs(move |_, _| bad)), "row 0, column 1");
        refused(Regions::label("#".parse().unwrap(), &LabelOptions::new().min_area(bad)), "0 or more");
        refused(Geometry::rectangular(1.0, bad), "above 0");
        refused(Geometry::lon_lat(bad, 0.0, 0.0, 1.0, 1.0), "no ellipsoid");
    }
    refused(Geometry::affine([1.0, 1.0], [2.0, 2.0]), "usable area");
    refused(Geometry::lon_lat(1.0, 0.0, 0.0, 0.0, 1.0), "do not fit");
    let sheared = LabelOptions::new().geometry(Geometry::affine([1.0, 0.0], [0.5, 1.0]).unwrap());
    refused(label("#.#", sheared).bridge(&euclidean()), "sheared");
    let past_the_pole = LabelOptions::new().geometry(Geometry::lon_lat(1.0, 0.0, 88.0, 1.0, 1.0).unwrap());
    refused(Regions::label("# # #".parse().unwrap(), &past_the_pole), "past a pole");
}

#[test]
fn extreme_lengths_are_harmless() {
    let regions = label("#..#", LabelOptions::new());
    let straight = BridgeOptions::new().route(Route::Straight);
    assert!(regions.bridge(&straight.clone().min_length(u64::MAX)).unwrap().is_none());
    for options in [straight, euclidean(), BridgeOptions::new()] {
        assert!(regions.bridge(&options.max_length(f64::INFINITY)).unwrap().is_some());
    }
}

#[test]
fn width_and_height_are_kept_apart() {
    let options = LabelOptions::new().geometry(Geometry::rectangular(10.0, 40.0).unwrap());
    let network = label("#...# ..... #....", options).network(&euclidean().max_length(80.0)).unwrap();
    assert!(network.bridges().iter().map(|bridge| bridge.length()).eq([40.0, 80.0]));
    assert_eq!([39.0, 40.0, 80.0].map(|length| network.group_count_within(length)), [3, 2, 1]);
    assert_eq!((network.bridges().get(1).unwrap().end(), network.bridges().get(2).is_none()), ((2, 0), true));
}

#[test]
fn a_region_of_just_the_least_area_stays() {
    let options =
        LabelOptions::new().geometry(Geometry::rectangular(30.0, 30.0).unwrap()).min_area(0.81 * 1e4);
    assert_eq!(label("########.#########", options).sizes().unwrap(), [9]);
}

#[test]
fn a_bridge_of_just_the_greatest_length_stays() {
    let tenths = label("#..#", LabelOptions::new().geometry(Geometry::rectangular(0.1, 0.1).unwrap()));
    let cost = BridgeOptions::new().route(Route::Cost).costs(|_, _| 0.1);
    for (regions, options) in [(tenths, euclidean()), (label("#...#", LabelOptions::new()), cost)] {
        let exists = |length| regions.bridge(&options.clone().max_length(length)).unwrap().is_some();
        assert_eq!([0.3, 0.299_999_999].map(exists), [true, false]);
    }
}

#[test]
fn a_euclidean_bridge_has_the_gap_cells_of_its_line() {
    let cells = |connectivity| {
        let regions = label("#.x.... ....... ......#", LabelOptions::new().connectivity(connectivity));
        regions.bridge(&euclidean()).unwrap().unwrap().cells()
    };
    assert_eq!(cells(Connectivity::Eight), [(0, 1), (1, 2), (1, 3), (1, 4), (2, 5)]);
    assert_eq!(cells(Connectivity::Four), [(0, 1), (1, 2), (1, 3), (1, 4), (1, 5), (2, 5)]);
}

#[test]
fn the_globe_has_its_known_measures() {
    let globe = LabelOptions::new().geometry(Geometry::lon_lat(WGS84.0, WGS84.1, 90.0, 90.0, -45.0).unwrap());
    let north = &label("#### #### .... ....", globe.clone()).table().unwrap()[0];
    assert!((north.area() / (510_065_621_724_088.0 / 2.0) - 1.0).abs() < 1e-12);
    assert!((north.perimeter() - 40_075_016.686).abs() < 0.01);
    // Half the equator, and two quarter meridians.
    let half = &label("##.. ##.. .... ....", globe).table().unwrap()[0];
    assert!((half.perimeter() - (40_075_016.686 / 2.0 + 2.0 * 10_001_965.729)).abs() < 0.01);
}

/// The ellipsoid's flattening shows only away from the equator and the poles.
#[test]
fn cells_at_middle_latitudes_have_their_known_measures() {
    let geometry = Geometry::lon_lat(WGS84.0, WGS84.1, 60.0, 1.0, -15.0).unwrap();
    let lengths = [geometry.size_in(0).top, geometry.size_in(0).bottom];
    assert_eq!(lengths.map(f64::round), [55_800.0, 78_847.0]);
    let Surface::Ellipsoid(globe) = Geometry::lon_lat(WGS84.0, WGS84.1, 46.0, 1.0, -2.0).unwrap().0 else {
        unreachable!()
    };
    assert_eq!(globe.centre(At::new(0, 0)).map(f64::round), [4_517_591.0, 0.0, 4_487_348.0]);
}

#[test]
fn the_diagonals_of_sheared_cells_differ() {
    let geometry = Geometry::affine([3.0, 0.0], [3.0, 8.0]).unwrap();
    let options = LabelOptions::new().connectivity(Connectivity::Eight).geometry(geometry);
    let cost = BridgeOptions::new().route(Route::Cost).costs(|_, _| 1.0).squeeze(true);
    let length = |map| label(map, options.clone()).bridge(&cost).unwrap().unwrap().length();
    assert_eq!(["#xx x.x xx#", "xx# x.x #xx"].map(length), [10.0, 8.0]);
}

#[test]
fn a_euclidean_bridge_may_leave_from_the_middle_of_any_side() {
    for map in ["### ### ... .#.", ".#. ... ### ###", "##.. ##.# ##..", "..## #.## ..##"] {
        assert_eq!(label(map, LabelOptions::new()).bridge(&euclidean()).unwrap().unwrap().length(), 2.0);
    }
}

#[test]
fn only_euclidean_bridges_cross_the_date_line() {
    let equator =
        LabelOptions::new().geometry(Geometry::lon_lat(WGS84.0, WGS84.1, 5.0, 36.0, -10.0).unwrap());
    assert_eq!(label("#........#", equator.clone()).count(), 1);
    let regions = label(".#......#.", equator);
    let bridge = regions.bridge(&euclidean()).unwrap().unwrap();
    assert_eq!(bridge.cells(), [(0, 0), (0, 9)]);
    assert!((bridge.length() - 0.3 * 40_075_016.686).abs() < 0.01);
    assert_eq!(regions.bridge(&BridgeOptions::new()).unwrap().unwrap().length(), 6.0);
}

/// A coast long enough for the k-d tree to be built in parallel, with an answer known in closed form.
#[test]
fn a_lattice_of_islands_has_its_known_network() {
    let cells: Vec<_> = (0..600 * 800).map(|cell| cell / 800 % 3 == 0 && cell % 2 == 0).collect();
    let grid = Grid::from_slice(600, 800, &cells, Cell::land_if).unwrap();
    let regions = Regions::label(grid, &LabelOptions::new()).unwrap();
    assert_eq!(
        regions.network(&euclidean()).unwrap().bridges().total_length(),
        200.0 * 399.0 * 2.0 + 199.0 * 3.0
    );
    assert_eq!(
        regions.network(&BridgeOptions::new()).unwrap().bridges().total_length(),
        200.0 * 399.0 + 199.0 * 2.0
    );
}
