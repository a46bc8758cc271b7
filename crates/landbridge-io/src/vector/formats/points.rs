//! A table of points, such as a CSV file, whose header names the columns of their coordinates.

use landbridge_support::job::Job;

use crate::error::{Result, bail};
use crate::geo::crs::Crs;
use crate::message::quoted;
use crate::raster::number::parse_decimal;
use crate::read::text::line::{Line, guess_encoding, lines};
use crate::read::text::table::{Record, records};
use crate::vector::field::{TextFault, Value, is_null};
use crate::vector::geometry::Kind;
use crate::vector::shapes::Shapes;

/// These names are in lower case, and have only their letters.
const DEGREES: [&[&str]; 2] = [
    &["longitude", "lon", "long", "lng", "decimallongitude", "locationlong", "londd", "longdd"],
    &["latitude", "lat", "decimallatitude", "locationlat", "latdd"],
];
const PLAIN: [&[&str]; 2] = [
    &["x", "easting", "pointx", "xcoord", "coordx", "coordsx", "utmx", "xutm"],
    &["y", "northing", "pointy", "ycoord", "coordy", "coordsy", "utmy", "yutm"],
];

/// So many lines of titles may stand above the header.
const MOST_TITLES: usize = 20;

struct Header {
    record: Record,
    separator: char,
    /// These are the columns of x and of y.
    axes: [usize; 2],
    is_in_degrees: bool,
}

impl Header {
    fn find(text: &str) -> Option<Self> {
        let top: Vec<_> = lines(text).take(MOST_TITLES + 1).map(|line| line.text).collect();
        let top = top.join("\n");
        let with = |separator| {
            let mut rows = records(&top, separator).peekable();
            let header = rows.find_map(|record| Self::of(record, separator))?;
            // A title of a grid may speak of x and y too.
            let fits = |row: Record| {
                separator != ' ' || (0..=1).any(|index| row.width() == header.record.width() + index)
            };
            (rows.peek().is_none() || rows.any(fits)).then_some(header)
        };
        [',', ';', '\t', '|', ' '].into_iter().find_map(with)
    }

    fn of(mut record: Record, separator: char) -> Option<Self> {
        // NumPy makes a comment of its header.
        record.retain(|before, name| before.is_some() || name != "#" || separator != ' ');
        // What follows a name in brackets is its unit.
        let letters = |name: &str| {
            name.chars()
                .take_while(|&c| c != '(' && c != '[')
                .filter(char::is_ascii_alphabetic)
                .collect::<String>()
        };
        let names: Vec<_> = record.fields().map(|name| letters(name).to_ascii_lowercase()).collect();
        let axes = |[across, up]: [&[&str]; 2]| {
            let y = names.iter().position(|name| up.contains(&&**name))?;
            // R calls its index `X`, so the x that is meant is the one nearest to y.
            let x =
                (0..names.len()).filter(|&x| across.contains(&&*names[x])).min_by_key(|x| x.abs_diff(y))?;
            Some([x, y])
        };
        // The columns of a wide grid may be lettered, as a spreadsheet's are.
        if names.windows(3).any(|run| run == ["v", "w", "x"]) {
            return None;
        }
        let in_degrees = axes(DEGREES);
        Some(Self {
            axes: in_degrees.or_else(|| axes(PLAIN))?,
            is_in_degrees: in_degrees.is_some(),
            record,
            separator,
        })
    }
}

pub(super) fn has_header(text: &str) -> bool {
    Header::find(text).is_some()
}

/// `prj` is the text of a `.prj` file beside the table.
pub(super) fn read(bytes: &[u8], prj: Option<&str>, job: &Job<'_>) -> Result<Shapes> {
    let encoding = guess_encoding([bytes]);
    let (text, encoding, is_garbled) = encoding.decode(bytes);
    let is_guessed = encoding != encoding_rs::UTF_8 && encoding_rs::Encoding::for_bom(bytes).is_none();
    let Some(Header { record: header, separator, axes, is_in_degrees }) = Header::find(&text) else {
        bail!("no header names the columns of its points, as id,x,y or name,longitude,latitude do")
    };
    let mut shapes = Shapes::default();
    shapes.read_prj(prj);
    if is_in_degrees && shapes.crs.as_ref().and_then(Crs::full_turn).is_none() {
        shapes.crs = Crs::from_epsg(4326);
    }
    let width = header.width();
    let fields: Vec<_> = header.fields().take(width).map(|name| shapes.fields.add(name)).collect();
    let mut rows =
        records(text.trim_end_matches('\x1a'), separator).filter(|row| row.line > header.line).peekable();
    // R's `write.table` gives its index, which is 1 in the first row, no name.
    let index = usize::from(
        rows.peek().is_some_and(|row| row.width() == width + 1 && row.field(0) == "1" && separator == ' '),
    );
    for row in rows {
        let coordinates = axes.map(|axis| row.field(index + axis));
        if (Line { number: row.line, text: row.field(0) }).is_comment()
            && coordinates.iter().any(|text| parse_decimal(text).is_none())
        {
            continue;
        }
        if row.width() > index + width || row.fields().count() <= index + axes[0].max(axes[1]) {
            bail!(line row.line => "the header has {width} fields, but this row has {}", row.width());
        }
        let point =
            match coordinates.map(|text| parse_decimal(text).filter(|value| value.is_finite()).ok_or(text)) {
                [Ok(x), Ok(y)] => Some([x, y]),
                _ if coordinates.into_iter().all(is_null) => None,
                [Err(text), _] | [_, Err(text)] => {
                    bail!(line row.line => "the coordinate {} is not a number", quoted(text))
                }
            };
        let feature = shapes.add_feature(job, |geometry, feature| {
            geometry.add_path(point.into_iter())?;
            geometry.end_part(Kind::Points, feature)
        })?;
        for (&field, text) in fields.iter().zip(row.fields().skip(index)).filter(|(_, text)| !text.is_empty())
        {
            shapes.fields.set(field, feature, Value::Text(text.into()))?;
            if is_guessed && !text.is_ascii() {
                shapes.fields.doubt(field, || TextFault::Guessed(encoding.name().into()));
            }
        }
    }
    if is_garbled {
        shapes.fields.find_garbled(encoding.name());
    }
    fields.into_iter().for_each(|field| shapes.fields.make_numbers(field, separator != ','));
    Ok(shapes)
}
