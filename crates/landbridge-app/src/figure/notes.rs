//! What every report says beside its question's own account: what its words mean on this map, and what went
//! into the answer.

use landbridge::Cell;
use landbridge_io::geo::units::Unit;
use landbridge_io::view::figure::Figure;

use crate::figure::{Drawing, in_cells};
use crate::landscape::RegionSet;
use crate::landscape::origin::Origin;
use crate::route::LengthKind;
use crate::views::account::Account;
use crate::views::glossary::{self, TERMS};
use crate::views::vocabulary::verbatim;
use crate::words::{self, counted, percent, rounded, without_folder};

impl Drawing<'_> {
    /// What land, a region, a cell and a bridge are on this map, and then the other terms that the report uses.
    pub(super) fn terms(&self, account: &Account, figure: &Figure) -> Vec<(String, String)> {
        let own =
            [("Land", self.define_land()), ("Region", self.define_region()), ("Cell", self.define_cell())];
        let mut terms = Vec::from(own.map(|(term, meaning)| (term.into(), meaning)));
        terms.extend(
            self.answer.findings.route().map(|route| ("Bridge".into(), glossary::bridge(route.name).into())),
        );
        let legend = figure.legend.iter().map(|entry| &entry.meaning);
        let texts =
            [&account.question, &self.depiction.title].into_iter().chain(&account.findings).chain(legend);
        let text: String = texts.map(|text| format!(" {}", text.to_lowercase().replace('(', " "))).collect();
        let used = TERMS.iter().filter(|(term, _)| text.contains(&format!(" {}", term.to_lowercase())));
        terms.extend(used.map(|&(term, meaning)| (term.into(), meaning.into())));
        terms
    }

    fn define_land(&self) -> String {
        match &self.landscape.origin {
            Origin { regions: Some(_), .. } => "The ground inside the regions.".into(),
            Origin { land: Some(values), .. } => {
                format!("The ground that has the value {} in the map.", listed(values))
            }
            _ => "The ground that has any value but 0 in the map.".into(),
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

    fn define_cell(&self) -> String {
        let scale = &self.landscape.scale;
        let size = scale.cell_size.filter(|_| scale.cell_area.is_some() && scale.unit != Unit::Cell);
        let size = size.map(|sides| sides.map(|side| words::length(side, scale.unit.name())).join(" by "));
        format!("One square of the map's grid{}.", size.map_or(String::new(), |size| format!(", of {size}")))
    }

    /// Sentences about the barriers, the costs and the burnt shapes.
    fn sources(&self) -> impl Iterator<Item = String> {
        let Origin { gap, blocked, costs, .. } = &self.landscape.origin;
        let costs = self.answer.costs().map(|_| match costs {
            Some(table) if table.contains('=') => {
                let table = table.replace(',', ", ").replace("..", " to ").replace('=', " costs ");
                format!("Each value of the map has a cost: {}.", verbatim(&table))
            }
            Some(file) => format!("The costs of the cells are those of {}.", verbatim(file)),
            None => "The map's own values serve as the costs of its cells.".into(),
        });
        let is_by_cost = self.answer.findings.route().is_some_and(|route| route.lengths == LengthKind::Cost);
        let cost_unit = (is_by_cost && self.landscape.unit() == Unit::Metre).then(|| {
            "Each metre of a way adds the cost there: 100 m at a cost of 2 is 200 cost units.".into()
        });
        let barriers = [
            gap.as_ref().map(|values| {
                format!("Outside the land, only cells whose value is {} can be crossed.", listed(values))
            }),
            blocked.as_ref().map(|values| format!("Cells whose value is {} are barriers.", listed(values))),
        ];
        let burnt =
            self.answer.findings.after().unwrap_or(self.landscape).burns.iter().map(|burnt| &burnt.name).map(
                |name| format!("The shapes of {} were drawn into the map.", verbatim(without_folder(name))),
            );
        barriers.into_iter().chain([costs, cost_unit]).flatten().chain(burnt)
    }

    pub(super) fn method(&self, account: &Account) -> Vec<String> {
        let landscape = self.landscape;
        let cells = self.frame.window.len() as u64 - landscape.clipped_cells;
        let land = percent(landscape.grid().count(Cell::Land), cells);
        let mut lines =
            vec![format!("The map has {}. Land covers {land} of it.", in_cells(landscape.shape()))];
        lines.extend(self.sources());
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
