//! Other programs' files, known only well enough to name them and say how to convert them.

use std::collections::HashSet;
use std::path::Path;

use crate::error::{Error, Result};
use crate::message::{Remedy, message};
use crate::raster::number::parse_decimal;
use crate::read::side_files::{appended, replaced};
use crate::read::text::fields::words;
use crate::read::text::line::lines;

/// What shows that a file is of some kind.
enum Sign {
    /// Bytes at an offset.
    Bytes(usize, &'static [u8]),
    /// Text that begins with the first of these, and has the others.
    Text(&'static [&'static str]),
    /// One of these extensions on a file that is not text.
    Binary(&'static [&'static str]),
    /// A file with this extension beside one that is not text.
    Header(&'static str),
}
use Sign::{Binary, Bytes, Header, Text};

const TRANSLATE: &str = "convert it with: gdal_translate FILE map.tif";
const TRANSLATE_DATA: &str = "convert the data file beside it with: gdal_translate DATA map.tif";
const TRANSLATE_VARIABLE: &str = "convert one variable with: gdal_translate NETCDF:FILE:VARIABLE map.tif";
const TRANSLATE_PART: &str =
    "list its datasets with gdalinfo, and convert one with: gdal_translate DATASET map.tif";
const RASTERIZE: &str = "a map is a raster: make one with gdal_rasterize";
const UNPACK: &str = "unpack it";
const SAVE_PNG: &str = "save the map as PNG";
const SAVE_CSV: &str = "save the map as CSV";

/// The first that fits is taken. `FILE` in the advice stands for the file's name.
const KINDS: &[(Sign, &str, &str)] = &[
    (Bytes(0, b"EHFA_HEADER_TAG"), "an ERDAS Imagine (HFA) raster", TRANSLATE),
    (Bytes(0, b"CDF\x01"), "a NetCDF file", TRANSLATE_VARIABLE),
    (Bytes(0, b"CDF\x02"), "a NetCDF file", TRANSLATE_VARIABLE),
    (Bytes(0, b"CDF\x05"), "a NetCDF file", TRANSLATE_VARIABLE),
    (Bytes(0, b"\x89HDF"), "a NetCDF-4 or HDF5 file", TRANSLATE_PART),
    (Bytes(0, b"\x0e\x03\x13\x01"), "an HDF4 file", TRANSLATE_PART),
    (Bytes(0, b"RUU CROSS SYSTEM"), "a PCRaster map", TRANSLATE),
    (Bytes(0, b"PCIDSK  "), "a PCI Geomatica raster", TRANSLATE),
    (Bytes(4, b"jP  \r\n"), "a JPEG 2000 image", TRANSLATE),
    (
        Bytes(0, b"SQLite format 3"),
        "a GeoPackage or another SQLite database",
        "convert a raster in it with: gdal_translate FILE map.tif, or shapes with gdal_rasterize",
    ),
    (Bytes(0, b"\0\0\x27\x0a"), "a shapefile", RASTERIZE),
    (Bytes(0, b"\xff\xd8\xff"), "a JPEG image, whose values are not exact", SAVE_PNG),
    (Bytes(0, b"GIF87a"), "a GIF image", SAVE_PNG),
    (Bytes(0, b"GIF89a"), "a GIF image", SAVE_PNG),
    (Bytes(8, b"WEBPVP8"), "a WebP image", SAVE_PNG),
    (Bytes(0, b"PK\x03\x04"), "a compressed archive or a workbook", "unpack it, or save the sheet as CSV"),
    (Bytes(0, b"\xd0\xcf\x11\xe0"), "an Excel workbook or another Office file", SAVE_CSV),
    (Bytes(257, b"ustar"), "a tar archive", UNPACK),
    (Binary(&["7z", "bz2", "xz", "zst", "rar"]), "a compressed archive", UNPACK),
    (Binary(&["bmp"]), "a BMP image", SAVE_PNG),
    (Binary(&["grb", "grb2", "grib", "grib2"]), "a GRIB file", TRANSLATE),
    (Binary(&["mat"]), "a MATLAB file", "save the matrix as CSV, with writematrix"),
    (Binary(&["rds", "rda", "rdata"]), "R's own data", "save the raster as GeoTIFF, with writeRaster"),
    (
        Binary(&["gri"]),
        "the data of R's raster format",
        "convert the .grd file beside it with gdal_translate",
    ),
    (Binary(&["adf"]), "a part of an ArcInfo binary grid", TRANSLATE),
    (Binary(&["rst"]), "an Idrisi raster", TRANSLATE),
    (Binary(&["sdat"]), "a SAGA grid", TRANSLATE),
    (Binary(&["grd"]), "a Surfer or GMT grid", TRANSLATE),
    (Header("hdr"), "an ENVI or ESRI binary raster", TRANSLATE),
    (Text(&["ENVI", "samples"]), "the header of an ENVI raster", TRANSLATE_DATA),
    (Text(&["BYTEORDER", "NROWS"]), "the header of an ESRI binary raster", TRANSLATE_DATA),
    (Text(&["file format", "IDRISI"]), "the header of an Idrisi raster", TRANSLATE_DATA),
    (Text(&["NAME", "CELLCOUNT_X"]), "the header of a SAGA grid", TRANSLATE_DATA),
    (Text(&["[", "[georeference]"]), "the header of R's raster format (.grd)", TRANSLATE),
    (Text(&["", "north:", "south:", "rows:"]), "a GRASS ASCII grid", TRANSLATE),
    (Text(&["DatasetHeader Begin"]), "the header of an ER Mapper raster", TRANSLATE),
    (Text(&["[", "[Ilwis]"]), "an ILWIS map", TRANSLATE),
    (Text(&["!", "\n@", "GRID,"]), "a ZMap grid", TRANSLATE),
    (Text(&["DSAA", " "]), "a Surfer ASCII grid", TRANSLATE),
    (Text(&["<", "<map ", "tilewidth"]), "a Tiled map", "export its layer as CSV"),
    (
        Text(&["{", "LDtk"]),
        "an LDtk project",
        "turn on its Super Simple Export, which writes each IntGrid layer as CSV",
    ),
    (Text(&["{", "\"layers\"", "\"height\""]), "a Tiled map", "export its layer as CSV"),
    (Text(&["{", "\"FeatureCollection\""]), "GeoJSON", RASTERIZE),
    (Text(&["<", "<PAMDataset"]), "GDAL's notes on a raster", "name the raster beside it"),
];

/// Refuses a file of a known kind. `head` is its first bytes, and `text` those decoded.
pub(super) fn refuse(head: &[u8], text: &str, path: Option<&Path>) -> Result<()> {
    let extension = path.and_then(Path::extension).unwrap_or_default();
    let is_binary =
        text.contains(|c: char| c == '\u{fffd}' || c.is_control() && !c.is_whitespace() && c != '\x1a');
    let fits = |sign: &Sign| match *sign {
        Bytes(offset, bytes) => head.get(offset..).is_some_and(|rest| rest.starts_with(bytes)),
        Text(parts) => {
            text.trim_start().starts_with(parts[0]) && parts.iter().all(|part| text.contains(part))
        }
        Binary(extensions) => {
            is_binary && extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
        }
        Header(header) => {
            is_binary && path.and_then(|path| replaced(path, header).or(appended(path, header))).is_some()
        }
    };
    if let Some((_, kind, advice)) = KINDS.iter().find(|(sign, ..)| fits(sign)) {
        return Err(Error::data(explain(kind, advice, path)));
    }
    if is_point_list(text, extension.eq_ignore_ascii_case("xyz")) {
        let cause = explain("an XYZ list of points, not a grid", TRANSLATE, path)
            + ". Points that are shapes need a first line such as id,x,y";
        return Err(Error::data(message![cause].advising(Remedy::ReadAs("numbers"), "reads it as a grid")));
    }
    Ok(())
}

/// Why a folder is not a map.
pub(super) fn folder_error(path: &Path) -> Error {
    let has = |name: &str| path.join(name).exists();
    let (kind, advice) = if has("hdr.adf") || has("HDR.ADF") {
        ("a folder that holds an ArcInfo binary grid", TRANSLATE)
    } else if has("gdb") || has(".zarray") || has(".zgroup") || has("zarr.json") {
        ("a folder that holds a geodatabase or a Zarr store", TRANSLATE_PART)
    } else {
        ("a folder", "name a raster in it, or several that make one map")
    };
    Error::data(explain(kind, advice, Some(path)))
}

fn explain(kind: &str, advice: &str, path: Option<&Path>) -> String {
    let name = path.map_or("FILE".into(), |path| path.display().to_string());
    format!("this is {kind}: {}", advice.replace("FILE", &name))
}

/// Whether each line is `x y value`. The extension or a header may say so; or else the points must be in the
/// order of a grid's cells, which the rows of a map of three columns hardly are.
fn is_point_list(text: &str, is_named_so: bool) -> bool {
    /// A mask has only four different pairs of values.
    const TELLING_POINTS: usize = 6;
    const AXES: [[&str; 2]; 4] = [["x", "y"], ["lon", "lat"], ["longitude", "latitude"], ["row", "col"]];

    let mut rows: Vec<Vec<&str>> = lines(text).map(|line| words(line.text).collect()).collect();
    rows.retain(|row| !row.is_empty());
    let point = |row: &Vec<&str>| match row[..] {
        [x, y, _] => Some([parse_decimal(x)?, parse_decimal(y)?]),
        _ => None,
    };
    // The first line may be a header, and the last may be cut short.
    let [first, middle @ .., _] = &rows[..] else { return false };
    if let [x, y, _] = first[..]
        && AXES.iter().any(|axes| x.eq_ignore_ascii_case(axes[0]) && y.eq_ignore_ascii_case(axes[1]))
    {
        return true;
    }
    let Some(points) = middle.iter().map(point).collect::<Option<Vec<_>>>() else { return false };
    let distinct: HashSet<_> = points.iter().map(|point| point.map(f64::to_bits)).collect();
    let runs_along = |fast: usize| {
        let steps = points.windows(2).filter(|pair| pair[0][1 - fast] == pair[1][1 - fast]);
        let (rising, falling): (Vec<_>, Vec<_>) = steps.partition(|pair| pair[0][fast] < pair[1][fast]);
        (rising.is_empty() || falling.is_empty()) && 2 * (rising.len() + falling.len()) >= points.len()
    };
    let is_in_order = distinct.len() == points.len() && (runs_along(0) || runs_along(1));
    is_named_so && !points.is_empty() || points.len() >= TELLING_POINTS && is_in_order
}
