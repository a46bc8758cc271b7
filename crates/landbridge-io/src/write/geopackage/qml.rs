//! A table's style in QML, the XML in which QGIS keeps styles.
//!
//! Users' names are never copied into it: a label only refers to their column.

use crate::view::colour::{Colour, INK, mix};
use crate::view::shape::ShapeKind;
use crate::view::table_style::{Class, Labels, Sorting, TableStyle};

const BOLD_OUTLINE: f64 = 0.7;

pub(super) fn of(style: &TableStyle, kind: ShapeKind) -> String {
    let labelling = style.labels.as_ref().map(|labels| labelling(labels, kind));
    let attributes = [
        ("version", "3.22.0"),
        ("styleCategories", "Symbology|Labeling"),
        ("labelsEnabled", if labelling.is_some() { "1" } else { "0" }),
    ];
    element("qgis", &attributes, &(renderer(style, kind) + &labelling.unwrap_or_default()))
}

fn renderer(style: &TableStyle, kind: ShapeKind) -> String {
    let classes = || style.classes.iter().enumerate();
    let symbols: String =
        classes().map(|(index, class)| symbol(index, class, style.outlined, kind)).collect();
    let symbols = element("symbols", &[], &symbols);
    let entry = |tag, (index, class): (usize, &Class), own: &[(&str, &str)]| {
        let (index, is_shown) = (index.to_string(), class.is_shown.to_string());
        element(
            tag,
            &[own, &[("symbol", &index), ("label", &class.label), ("render", &is_shown)]].concat(),
            "",
        )
    };
    match &style.sorting {
        Sorting::Alike => element("renderer-v2", &[("type", "singleSymbol")], &symbols),
        Sorting::Ranges { column, less, bounds } => {
            let value = less.map_or(column.to_string(), |less| format!("\"{column}\" - \"{less}\""));
            let range = |class @ (index, _): (usize, _)| {
                let [lower, upper] = [index, index + 1].map(|bound| format!("{:e}", bounds[bound]));
                entry("range", class, &[("lower", &lower), ("upper", &upper)])
            };
            let ranges = element("ranges", &[], &classes().map(range).collect::<String>());
            // The outlined and the greatest are drawn last, and so lie over the others.
            let clause = |key: &str| element("orderByClause", &[("asc", "1")], &escaped(key));
            let clauses: String = style.outlined.into_iter().chain([&*value]).map(clause).collect();
            let order = element("orderby", &[], &clauses);
            let attributes = [("type", "graduatedSymbol"), ("attr", &value), ("enableorderby", "1")];
            element("renderer-v2", &attributes, &(ranges + &symbols + &order))
        }
        Sorting::ByRow(rows) => {
            // One letter for each row gives a feature its class in one step, however many there are.
            let letter = |class: u8| char::from(b'a' + class);
            let letters: String = rows.iter().copied().map(letter).collect();
            let category = |class @ (index, _): (usize, _)| {
                entry("category", class, &[("value", &letter(index as u8).to_string())])
            };
            let categories = element("categories", &[], &classes().map(category).collect::<String>());
            let attributes =
                [("type", "categorizedSymbol"), ("attr", &format!("substr('{letters}', \"fid\", 1)"))];
            element("renderer-v2", &attributes, &(categories + &symbols))
        }
    }
}

fn symbol(index: usize, class: &Class, outlined: Option<&str>, kind: ShapeKind) -> String {
    let colour = rgba(class.colour, if class.is_faint { 110 } else { 255 });
    let (width, edge) = (format!("{:.2}", class.width), rgba(mix(class.colour, INK, 0.35), 255));
    let (symbol_type, layer_class, properties) = match kind {
        ShapeKind::Point => (
            "marker",
            "SimpleMarker",
            [("color", &*colour), ("size", &width), ("outline_color", "255,255,255,255")],
        ),
        ShapeKind::Line | ShapeKind::Lines => {
            ("line", "SimpleLine", [("line_color", &*colour), ("line_width", &width), ("capstyle", "round")])
        }
        ShapeKind::Polygons => {
            ("fill", "SimpleFill", [("color", &*colour), ("outline_width", &width), ("outline_color", &edge)])
        }
    };
    let mut content = map(None, &properties.map(|(name, value)| option(name, value)).concat());
    if let Some(column) = outlined {
        // Where a width is null, QGIS keeps that of the last feature that it drew.
        let property = |name, bold: String, plain: String| {
            let expression = format!("if(\"{column}\" > 0, {bold}, {plain})");
            let parts = [("active", "true"), ("type", "3"), ("expression", &expression)];
            map(Some(name), &parts.map(|(name, value)| option(name, value)).concat())
        };
        let properties = property("outlineWidth", BOLD_OUTLINE.to_string(), width)
            + &property("outlineColor", format!("'{}'", rgba(INK, 255)), format!("'{edge}'"));
        content +=
            &element("data_defined_properties", &[], &map(None, &map(Some("properties"), &properties)));
    }
    let layer = element("layer", &[("class", layer_class)], &content);
    element("symbol", &[("name", &index.to_string()), ("type", symbol_type)], &layer)
}

fn labelling(Labels { column, rows }: &Labels, kind: ShapeKind) -> String {
    let text = rows.as_ref().map_or(column.to_string(), |rows| {
        let ids: Vec<_> = rows.iter().map(|row| (row + 1).to_string()).collect();
        format!("if(\"fid\" IN ({}), format_number(\"{column}\", 0), NULL)", ids.join(", "))
    });
    let halo = [("bufferDraw", "1"), ("bufferSize", "0.8"), ("bufferColor", "255,255,255,255")];
    let attributes = [
        ("fieldName", &*text),
        ("isExpression", if rows.is_some() { "1" } else { "0" }),
        ("fontSize", "9"),
        ("fontWeight", "75"),
        ("textColor", &rgba(INK, 255)),
    ];
    let style = element("text-style", &attributes, &element("text-buffer", &halo, ""));
    // These are QGIS's numbers for "around a point", which leaves a small shape in view, and "horizontal".
    let is_numbered_area = kind == ShapeKind::Polygons && rows.is_some();
    let placement = if kind == ShapeKind::Point || is_numbered_area { "0" } else { "4" };
    let placement =
        element("placement", &[("placement", placement), ("centroidInside", "1"), ("dist", "1")], "");
    // A label may lie over the shapes around its own.
    let rendering = element("rendering", &[("obstacle", "0")], "");
    element("labeling", &[("type", "simple")], &element("settings", &[], &(style + &placement + &rendering)))
}

fn rgba([red, green, blue]: Colour, alpha: u8) -> String {
    format!("{red},{green},{blue},{alpha}")
}

fn option(name: &str, value: &str) -> String {
    element("Option", &[("type", "QString"), ("name", name), ("value", value)], "")
}

fn map(name: Option<&str>, options: &str) -> String {
    let attributes: Vec<_> = [("type", "Map")].into_iter().chain(name.map(|name| ("name", name))).collect();
    element("Option", &attributes, options)
}

/// The attributes' values are text, and `content` is XML.
fn element(tag: &str, attributes: &[(&str, &str)], content: &str) -> String {
    let attributes: String =
        attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escaped(value))).collect();
    format!("<{tag}{attributes}>{content}</{tag}>")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_stay_text() {
        let label = "\"/><b> & ]]>";
        let style = TableStyle {
            meaning: String::new(),
            sorting: Sorting::ByRow(vec![0]),
            classes: vec![Class::new(label, INK, 1.0)],
            outlined: Some("chosen"),
            labels: Some(Labels { column: "id", rows: Some(vec![0]) }),
        };
        let qml = of(&style, ShapeKind::Polygons);
        let document = roxmltree::Document::parse(&qml).unwrap();
        assert_eq!(document.descendants().find_map(|node| node.attribute("label")), Some(label));
    }
}
