//! The parts of a report that need no script. All text goes through [`escaped`], and none into an attribute.

use crate::error::Result;
use crate::raster::window::Window;
use crate::view::colour::Colour;
use crate::view::figure::{Figure, Key, LegendEntry};
use crate::view::report::{Heading, Sheet, SheetRow};
use crate::write::picture;
use crate::write::report::{css, png_url};

/// So many rows of each table are in the markup, and so on paper.
const FIRST_ROWS: usize = 15;

pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Puts each text in an element of its own.
pub(super) fn each_in<'a>(tag: &str, texts: impl IntoIterator<Item = &'a String>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>\n", escaped(text))).collect()
}

pub(super) fn definitions<'a>(terms: impl Iterator<Item = (&'a String, &'a String)>) -> String {
    terms.map(|(word, meaning)| definition(word, meaning, "")).collect()
}

fn definition(word: &str, meaning: &str, class: &str) -> String {
    format!("<div class=\"{class}\"><dt>{}</dt> <dd>{}</dd></div>\n", escaped(word), escaped(meaning))
}

/// The picture of a figure, and if that is a close-up, one of the whole map too.
pub(super) fn stills(figure: &Figure) -> Result<String> {
    let Some(whole) = &figure.whole else { return still(figure, None, "The map") };
    let part = Some(&figure.frame.window);
    Ok(still(figure, None, "The map, close up")?
        + &still(whole, part, "The whole map, with the close-up framed")?)
}

/// The scale bar is a share of the picture's width, so it is true at whatever size that is shown or printed.
fn still(figure: &Figure, part: Option<&Window>, heading: &str) -> Result<String> {
    let (png, [width, height]) = picture::labelled_png(figure, part)?;
    let (bar, words) = figure.frame.scale_bar();
    Ok(format!(
        "<figure class=\"still\"><h2>{heading}</h2>\n<div style=\"--aspect: {:.4}\"><img alt=\"{heading}\" src=\"{}\">\n\
         <div class=\"scale\"><div style=\"width: {:.3}%\"></div><span>{}</span></div></div>\n{}</figure>\n",
        width as f64 / height as f64,
        png_url(&png),
        100.0 * bar / width as f64,
        escaped(&words),
        legend(&figure.legend),
    ))
}

pub(super) fn legend(entries: &[LegendEntry]) -> String {
    let item = |LegendEntry { key, meaning }: &LegendEntry| {
        format!("<li>{}<span>{}</span></li>\n", sample(key), escaped(meaning))
    };
    format!(
        "<ul class=\"legend\" aria-label=\"Legend\">\n{}</ul>\n",
        entries.iter().map(item).collect::<String>()
    )
}

fn sample(key: &Key) -> String {
    let in_one = |kind, colour: &Colour, text| (kind, format!("color: {}", css(*colour)), text);
    let gradient =
        |stops: Vec<String>| format!("background: linear-gradient(to right, {})", stops.join(", "));
    let (kind, style, inside) = match key {
        Key::Line(colour) => in_one("line", colour, String::new()),
        Key::Dot(colour) => in_one("dot", colour, String::new()),
        Key::Outline(colour) => in_one("outline", colour, String::new()),
        Key::Number(number, colour) => in_one("badge", colour, escaped(number)),
        Key::Area(colours) => {
            let edge = |index: usize| 100 * index / colours.len();
            let stripe = |(index, &colour)| format!("{} {}% {}%", css(colour), edge(index), edge(index + 1));
            ("area", gradient(colours.iter().enumerate().map(stripe).collect()), String::new())
        }
        Key::Ramp { colours, ticks } => {
            let tick = |(share, number): &(f64, String)| {
                format!("<span style=\"left: {:.1}%\">{}</span>", 100.0 * share, escaped(number))
            };
            ("ramp", gradient(colours.iter().copied().map(css).collect()), ticks.iter().map(tick).collect())
        }
    };
    format!("<span class=\"key {kind}\" style=\"{style}\">{inside}</span>")
}

/// A table's first rows, and under them what its columns mean.
pub(super) fn sheet(sheet: &Sheet) -> String {
    let Sheet { title, caption, is_key, headings, rows, omission, .. } = sheet;
    let heading = |heading: &Heading| {
        let [title, unit] = [&heading.title, &heading.unit].map(|text| escaped(text));
        format!("<th scope=\"col\" class=\"{}\">{title} <small>{unit}</small></th>", class_of(heading))
    };
    let line = |row: &SheetRow| {
        let cell = |(entry, heading): (&String, _)| {
            format!("<td class=\"{}\">{}</td>", class_of(heading), escaped(entry))
        };
        format!("<tr>{}</tr>\n", row.entries.iter().zip(headings).map(cell).collect::<String>())
    };
    let meaning = |heading: &Heading| definition(&heading.title, &heading.meaning, class_of(heading));
    let shown = match rows.len() {
        0 => "It has no rows.".into(),
        count if count > FIRST_ROWS => format!("These are the first {FIRST_ROWS}."),
        _ => String::new(),
    };
    format!(
        "<section class=\"sheet{}\"><div class=\"listing\"><h2>{}</h2>\n\
         <p class=\"faint\"><span class=\"caption\">{}</span> <span class=\"first\">{shown}</span></p>\n\
         <div class=\"scroller\"><table><thead><tr>{}</tr></thead>\n<tbody class=\"first\">\n{}</tbody></table></div></div>\n\
         <p class=\"omission\">{}</p>\n<dl class=\"meanings\">\n{}</dl></section>\n",
        if *is_key { "" } else { " more" },
        escaped(title),
        escaped(caption),
        headings.iter().map(heading).collect::<String>(),
        rows.iter().take(FIRST_ROWS).map(line).collect::<String>(),
        escaped(omission.as_deref().unwrap_or_default()),
        headings.iter().filter(|heading| !heading.meaning.is_empty()).map(meaning).collect::<String>(),
    )
}

/// What has the class `more` is not printed.
fn class_of(heading: &Heading) -> &'static str {
    match (heading.is_number, heading.is_key) {
        (true, true) => "number",
        (true, false) => "number more",
        (false, true) => "text",
        (false, false) => "text more",
    }
}
