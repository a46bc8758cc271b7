//! An answer as a report: its account, its figure in finer tiles to zoom into, and its tables.

use landbridge::Cell;
use landbridge_io::error::Result;
use landbridge_io::message::Message;
use landbridge_io::view::figure::Figure;
use landbridge_io::view::report::Report;
use landbridge_support::memory::collect;

use crate::answer::Answer;
use crate::figure::sheets::MOST_ROWS;
use crate::figure::{Drawing, Limits, in_cells};
use crate::landscape::RegionSet;
use crate::landscape::origin::Origin;
use crate::views::account::Account;
use crate::views::glossary::{self, TERMS};
use crate::views::vocabulary::{for_reader, verbatim};
use crate::words::{self, counted, percent, rounded, without_folder};

impl Answer {
    /// `command` is what the user ran.
    pub fn report(&self, command: &str, title: Option<&str>) -> Result<Report> {
        let landscape = &*self.landscape;
        let limits = Limits { marks: MOST_ROWS, zoom: 2.0 };
        let drawing = Drawing::new(self, landscape.window(), limits, |_, _| true)?;
        let figure = drawing.figure_of_answer(title)?;
        let whole = figure.whole.as_deref().unwrap_or(&figure);
        let account = self.findings.account(landscape)?;

        let worded = |text: &String| for_reader(text, landscape.unit());
        let terms = drawing.terms(&account, whole);
        Ok(Report {
            question: worded(&account.question),
            findings: account.findings.iter().map(worded).collect(),
            terms: terms.iter().map(|(term, meaning)| (worded(term), worded(meaning))).collect(),
            method: drawing.method(&account).iter().map(worded).collect(),
            command: command.into(),
            tile_regions: collect(drawing.tiles.iter().map(|tile| tile.region))?,
            sheets: drawing.sheets(&account, whole)?,
            figure,
        })
    }
}

impl Drawing<'_> {
    /// What land, a region and a bridge are on this map, and then the other terms that the report uses.
    fn terms(&self, account: &Account, figure: &Figure) -> Vec<(String, String)> {
        let mut terms = vec![("Land".into(), self.define_land()), ("Region".into(), self.define_region())];
        terms.extend(
            self.answer.findings.route().map(|route| ("Bridge".into(), glossary::bridge(route.name).into())),
        );
        let legend = figure.legend.iter().map(|entry| &entry.meaning);
        let texts =
            [&account.question, &self.depiction.title].into_iter().chain(&account.findings).chain(legend);
        let text: String = texts.map(|text| format!(" {}", text.to_lowercase())).collect();
        let used = TERMS.iter().filter(|(term, _)| text.contains(&format!(" {}", term.to_lowercase())));
        terms.extend(used.map(|&(term, meaning)| (term.into(), meaning.into())));
        terms
    }

    fn define_land(&self) -> String {
        match &self.landscape.origin {
            Origin { regions: Some(_), .. } => "The ground inside the regions.".into(),
            Origin { land: Some(values), .. } => {
                format!("The cells of the map whose value is {}.", listed(values))
            }
            _ => "The cells of the map whose value is not 0.".into(),
        }
    }

    fn define_region(&self) -> String {
        let landscape = self.landscape;
        let Origin { regions, min_cells, min_area, .. } = &landscape.origin;
        if let Some(file) = regions {
            return format!("One of the areas of {}. It is known by its id.", verbatim(file));
        }
        let kind = if matches!(landscape.regions, RegionSet::ByClass { .. }) { " of one value" } else { "" };
        let touch = if landscape.connectivity.neighbours() == 8 { "sides or corners" } else { "sides" };
        let least_area = (*min_area > 0.0).then(|| words::size(*min_area, landscape.unit()));
        let least_cells = (*min_cells > 1).then(|| counted(min_cells, "cell"));
        let least =
            least_area.into_iter().chain(least_cells).reduce(|area, cells| format!("{area} or {cells}"));
        let least = least.map_or(String::new(), |least| format!(" Pieces under {least} are left out."));
        format!(
            "An unbroken piece of land{kind}, whose cells touch by their {touch}. Its id is only a name.{least}"
        )
    }

    /// Sentences about the barriers, the costs and the burnt shapes.
    fn sources(&self) -> impl Iterator<Item = String> {
        let Origin { gap, blocked, costs, .. } = &self.landscape.origin;
        let costs = self.answer.costs().map(|_| match costs {
            Some(costs) => format!("The costs of the cells are {}.", verbatim(costs)),
            None => "The map's own values serve as the costs of its cells.".into(),
        });
        let barriers = [
            gap.as_ref().map(|values| {
                format!("Outside the land, only cells whose value is {} can be crossed.", listed(values))
            }),
            blocked.as_ref().map(|values| format!("Cells whose value is {} are barriers.", listed(values))),
        ];
        let burnt =
            self.landscape.burnt.iter().map(|name| {
                format!("The shapes of {} were drawn into the map.", verbatim(without_folder(name)))
            });
        barriers.into_iter().chain([costs]).flatten().chain(burnt)
    }

    fn method(&self, account: &Account) -> Vec<String> {
        let landscape = self.landscape;
        let cells = self.frame.window.len() as u64 - landscape.clipped_cells;
        let size = match landscape.scale.cell_size.filter(|_| !landscape.scale.is_lon_lat) {
            Some(sides) => {
                let [width, height] = sides.map(|side| words::length(side, landscape.unit().name()));
                format!(", each {width} by {height}")
            }
            None => String::new(),
        };
        let land = percent(landscape.grid().count(Cell::Land), cells);
        let mut lines = vec![format!(
            "The map is a grid of {}{size}. Land covers {land} of it.",
            in_cells(landscape.shape())
        )];
        lines.extend(self.sources());
        let notes = self.answer.findings.route().into_iter().flat_map(|route| &route.notes);
        lines.extend(notes.map(Message::plain));
        lines.extend(account.method.iter().cloned());
        let [height, width] = [self.tiling.rows, self.tiling.cols].map(|axis| axis.cells_per_tile());
        if height.max(width) > 1.0 {
            let [width, height] = [width, height].map(|cells| rounded((cells * 10.0).ceil() / 10.0));
            lines.push(format!(
                "Every cell was used, but the map on this page is scaled down: its finest detail is {width} by \
                 {height} cells, where one region may hide another."
            ));
        }
        lines
    }
}

/// `41,42,50..59` as `41, 42 or 50 to 59`. Symbols stay as they are, in quotes.
fn listed(values: &str) -> String {
    if !values.contains(|character: char| character.is_ascii_digit()) {
        return format!("“{}”", verbatim(values));
    }
    let values = values.replace("..", " to ");
    verbatim(&match values.rsplit_once(',') {
        Some((first, last)) => format!("{} or {last}", first.replace(',', ", ")),
        None => values,
    })
}
