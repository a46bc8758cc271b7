//! The coordinates of a map, which are the same for the shapes that go in and for every output.

use landbridge_io::geo::Georeference;
use landbridge_io::geo::transform::Transform;
use landbridge_io::raster::Raster;

use crate::landscape::study_area::StudyArea;

/// The file's position, or for a map that has only a cell size, one that puts its lower left corner at the origin.
/// That is the whole map's corner, even if `map` has been cut to a study area.
pub(super) fn position(
    map: &Raster<'_>,
    cell_size: Option<[f64; 2]>,
    study_area: Option<&StudyArea>,
) -> Georeference {
    let (row, col) = study_area.map_or((0, 0), |area| area.window.corner());
    let (rows, _) = study_area.map_or(map.shape(), StudyArea::whole_shape);
    let sized = |[width, height]: [f64; 2]| Transform {
        origin: [col as f64 * width, (rows - row) as f64 * height],
        across: [width, 0.0],
        down: [0.0, -height],
    };
    let Georeference { transform, crs } = map.georeference.clone();
    Georeference { transform: transform.or(cell_size.map(sized)), crs }
}
