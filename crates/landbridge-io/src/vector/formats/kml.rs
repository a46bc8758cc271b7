//! The placemarks of KML (OGC 12-007r2), which is in longitude and latitude. Links are never followed.

use std::collections::HashSet;

use encoding_rs::{Encoding, UTF_8};
use landbridge_support::job::Job;
use roxmltree::Node;

use crate::error::{Result, bail};
use crate::geo::crs::Crs;
use crate::message::quoted;

use crate::read::xml::{self, children, text_of};
use crate::vector::extent::Point;
use crate::vector::field::Value;
use crate::vector::geometry::{Geometry, Kind};
use crate::vector::shapes::{LayerChoice, Shapes};

/// Reads the placemarks of some documents as one layer. A layer that is wanted is a folder.
pub(super) fn read(documents: &[impl AsRef<[u8]>], layer: LayerChoice<'_>, job: &Job<'_>) -> Result<Shapes> {
    let texts: Vec<_> = documents.iter().map(|bytes| text(bytes.as_ref())).collect();
    let documents = texts.iter().map(|(text, _)| xml::parse(text)).collect::<Result<Vec<_>>>()?;
    let all = |name| documents.iter().flat_map(move |document| descendants(document.root(), name));
    let mut folders: Vec<_> =
        all("Placemark").flat_map(folders_of).collect::<HashSet<_>>().into_iter().collect();
    folders.sort_unstable();
    let wanted = layer.wanted.map(|_| layer.among(&folders)).transpose()?.map(|index| folders[index]);

    let mut shapes = Shapes { crs: Crs::from_epsg(4326), ..Shapes::default() };
    let is_wanted = |&placemark: &Node<'_, '_>| {
        wanted.is_none_or(|wanted| folders_of(placemark).any(|own| own == wanted))
    };
    for placemark in all("Placemark").filter(is_wanted) {
        let feature =
            shapes.add_feature(job, |geometry, feature| add_shapes(placemark, geometry, feature))?;
        for (name, text) in attributes(placemark) {
            let field = shapes.fields.position(name);
            shapes.fields.set(field, feature, Value::Text(text.into()))?;
        }
    }
    // GDAL declares large integers as strings, so the types in a schema are no guide.
    for field in 0..shapes.fields.names().len() {
        if !["name", "folder"].contains(&shapes.fields.name(field)) {
            shapes.fields.make_numbers(field, false);
        }
    }
    texts
        .iter()
        .filter_map(|(_, garbled)| *garbled)
        .for_each(|encoding| shapes.fields.find_garbled(encoding));
    // In a KMZ, each further document accounts for one link.
    if all("NetworkLink").count() >= documents.len() {
        let cause = "it links to other files, which are not read";
        if shapes.feature_count == 0 {
            bail!("{cause}: open it in Google Earth or QGIS, and save the places themselves");
        }
        shapes.notes.push(cause.into());
    }
    Ok(shapes)
}

/// Decodes a document as its first line says. The name of the encoding comes with it, if some bytes do not fit that.
fn text(bytes: &[u8]) -> (String, Option<&'static str>) {
    let declaration = String::from_utf8_lossy(bytes.split(|&byte| byte == b'>').next().unwrap_or_default());
    let label = declaration.split_once("encoding").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
    let encoding = label
        .and_then(|label| Encoding::for_label(label.as_bytes()))
        .map_or(UTF_8, Encoding::output_encoding);
    let (text, encoding, is_garbled) = encoding.decode(bytes);
    // ArcGIS uses this prefix without declaring it.
    (text.replace(" xsi:schemaLocation", " schemaLocation"), is_garbled.then(|| encoding.name()))
}

fn descendants<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.descendants().filter(move |node| node.has_tag_name(name))
}

/// The names of the folders and documents that a placemark lies in, from the innermost.
fn folders_of<'a>(placemark: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    // A name comes before the placemarks, of which there may be very many.
    let name =
        |folder: Node<'a, '_>| folder.children().take(50).find(|child| child.has_tag_name("name"))?.text();
    placemark.ancestors().skip(1).filter_map(name).map(str::trim)
}

/// The names and values of a placemark's fields. Of two with one name, the first counts.
fn attributes<'a>(placemark: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let data = children(placemark, "ExtendedData").flat_map(|data| data.descendants()).filter_map(|node| {
        let text =
            if node.has_tag_name("SimpleData") { node.text().map(str::trim) } else { text_of(node, "value") };
        Some((node.attribute("name")?, text))
    });
    let own = [
        ("name", text_of(placemark, "name")),
        ("description", text_of(placemark, "description")),
        ("folder", folders_of(placemark).next()),
    ];
    data.chain(own).filter_map(|(name, text)| Some((name, text.filter(|text| !text.is_empty())?)))
}

fn add_shapes(parent: Node<'_, '_>, geometry: &mut Geometry, feature: u32) -> Result<()> {
    for shape in parent.children() {
        let kind = match shape.tag_name().name() {
            "MultiGeometry" | "MultiTrack" => {
                add_shapes(shape, geometry, feature)?;
                continue;
            }
            "Point" => Kind::Points,
            "LineString" | "LinearRing" | "Track" => Kind::Lines,
            "Polygon" => Kind::Polygon,
            _ => continue,
        };
        let text = |node: Node<'_, '_>| {
            node.children().filter(Node::is_text).filter_map(|part| part.text()).collect::<String>()
        };
        for coordinates in descendants(shape, "coordinates") {
            // Some programs put spaces beside the commas, although spaces separate the positions.
            let tidy = text(coordinates).split(',').map(str::trim).collect::<Vec<_>>().join(",");
            let path = tidy.split_whitespace().map(position).collect::<Result<Vec<_>>>()?;
            geometry.add_path(path.into_iter())?;
        }
        let track = children(shape, "coord").map(text).filter(|text| !text.trim().is_empty());
        geometry.add_path(track.map(|text| position(&text)).collect::<Result<Vec<_>>>()?.into_iter())?;
        geometry.end_part(kind, feature)?;
    }
    Ok(())
}

/// Reads a longitude, a latitude and perhaps a height.
fn position(text: &str) -> Result<Point> {
    let mut numbers = text.trim().split([',', ' ']).filter(|number| !number.is_empty()).map(str::parse);
    match (numbers.next(), numbers.next(), numbers.count()) {
        (Some(Ok(x)), Some(Ok(y)), 0 | 1) => Ok([x, y]),
        _ => bail!("{} is not a longitude and a latitude", quoted(text)),
    }
}
