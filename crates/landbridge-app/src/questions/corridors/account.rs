//! Corridors, for the reader of a report.

use landbridge::Corridor;
use landbridge_io::error::Result;
use landbridge_io::geo::units::Unit;
use landbridge_support::memory::collect;

use crate::landscape::Landscape;
use crate::questions::corridors::findings::{Found, middle_of_neck};
use crate::questions::corridors::unreached::unreached;
use crate::views::account::{Account, between, groups, mention, no_bridge};
use crate::views::places::Places;
use crate::words::{counted, greatest, grouped, length, size};

/// The report names so many necks.
const NAMED: usize = 3;

impl Found {
    pub(super) fn tell(&self, landscape: &Landscape) -> Result<Account> {
        let account = Account::new(
            "Which ground could serve as corridors between the regions of land, and where are those narrowest?",
        )
        .least_first("corridors", &["neck_cells", "length", "area"])
        .located("The middle of its neck", collect(self.found.corridors().iter().map(middle_of_neck))?)
        .method(format!(
            "A corridor holds every cell on a way that is at most {} longer than the best one between its two \
             regions. With a greater allowance, corridors and their necks would be wider.",
            self.slack_in_words
        ));
        if self.bridges.is_empty() {
            return Ok(account.finding(no_bridge(landscape)));
        }
        let places = Places::of(landscape);
        let necks = self.narrowest().take(NAMED).zip(["The narrowest", "The next", "The third"]);
        let necks = necks.filter_map(|((index, cell), which)| {
            let cells = self.found.corridors()[index].neck().len();
            let side = landscape.scale.cell_area.filter(|_| landscape.unit() == Unit::Metre).map(f64::sqrt);
            let metres = side.map(|side| format!(" (about {})", length(cells as f64 * side, "m")));
            let width = counted(cells, "cell") + &metres.unwrap_or_default();
            let ends = between(landscape, &self.bridges.get(index)?);
            Some(format!("{which} neck is {width} wide. It is {ends}, {}.", places.in_words(cell)))
        });
        let largest = greatest(self.found.corridors().iter().map(Corridor::area), 1).pop();
        let largest = largest.filter(|_| self.bridges.len() > 1).and_then(|(index, area)| {
            let ends = between(landscape, &self.bridges.get(index)?);
            Some(format!("The largest corridor covers {}, {ends}.", size(area, landscape.unit())))
        });
        Ok(account
            .finding(format!(
                "With {}, covering {} in all (overlaps count once), the {} regions form {}.",
                counted(self.bridges.len(), "corridor"),
                size(self.found.area(), landscape.unit()),
                grouped(landscape.count()),
                groups(self.found.group_count()),
            ))
            .findings(
                unreached(&self.bridges, landscape, mention)?.map(|(_, rest)| format!("No corridor {rest}.")),
            )
            .findings(largest)
            .findings(necks))
    }
}
