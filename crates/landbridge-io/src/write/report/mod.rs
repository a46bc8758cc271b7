//! A report as one HTML file, which holds its own style, script and data, and may load nothing else.
//!
//! The markup alone is a whole document, with a picture of the map and the first rows of each table. That is
//! what is printed, and what a reader without JavaScript sees. On a screen, the script puts a map to explore
//! in the picture's place, and gives the tables all their rows.

mod data;
mod markup;

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::error::Result;
use crate::view::colour::Colour;
use crate::view::report::Report;
use crate::write::report::markup::{each_in, escaped};
use crate::write::{Context, OutputFormat, Sink, Writer};

pub(super) const FORMAT: OutputFormat = OutputFormat::new(&["html", "htm"], Writer::Report(write));

/// Each name between two `%%` stands for a part of the report.
const PAGE: &str = include_str!("page.html");
const STYLES: [&str; 4] = [
    include_str!("page.css"),
    include_str!("map.css"),
    include_str!("tables.css"),
    include_str!("print.css"),
];
/// Each imports only from those before it.
const MODULES: [&str; 10] = [
    include_str!("elements.js"),
    include_str!("places.js"),
    include_str!("viewport.js"),
    include_str!("gestures.js"),
    include_str!("labels.js"),
    include_str!("map.js"),
    include_str!("panel.js"),
    include_str!("search.js"),
    include_str!("tables.js"),
    include_str!("main.js"),
];

fn write(report: &Report, context: &Context<'_>, out: &mut Sink<'_>) -> Result<()> {
    let figure = &report.figure;
    let whole = figure.whole.as_deref().unwrap_or(figure);
    // Only the page is searched for names, so that no text of the user's is ever taken for one.
    for (index, piece) in PAGE.split("%%").enumerate() {
        let text = match piece {
            _ if index % 2 == 0 => piece.into(),
            "title" => escaped(&figure.title),
            "subtitle" => escaped(&format!("{}: {}", whole.source, whole.caption)),
            "question" => escaped(&report.question),
            "headline" => each_in("p", report.findings.iter().take(1)),
            "findings" => each_in("li", report.findings.iter().skip(1)),
            "terms" => markup::definitions(report.terms.iter().map(|(word, meaning)| (word, meaning))),
            "stills" => markup::stills(figure)?,
            "legend" => markup::legend(&whole.legend),
            "sheets" => report.sheets.iter().map(markup::sheet).collect(),
            "method" => each_in("li", &report.method),
            "command" => escaped(&report.command),
            "version" => env!("CARGO_PKG_VERSION").into(),
            "style" => format!("<style>\n{}</style>", STYLES.concat()),
            "script" => format!("<script type=\"module\">\n{}</script>", script()),
            // In JSON a `<` can only be in a string, and without one nothing can end the element.
            "data" => {
                let json = data::of(report, whole, context)?.to_string().replace('<', "\\u003c");
                format!("<script type=\"application/json\" id=\"data\">{json}</script>")
            }
            _ => unreachable!("the page names no other part"),
        };
        out.write_all(text.as_bytes())?;
    }
    Ok(())
}

/// The modules as one, in which they need no imports.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

fn css([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn png_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}
