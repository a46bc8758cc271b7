//! Corridors, for the reader of a report.

use landbridge_io::error::Result;

use crate::landscape::Landscape;
use crate::questions::corridors::findings::Found;
use crate::views::account::{Account, between, groups, no_bridge};
use crate::views::groups::joined_by_bridges;
use crate::views::places::Places;
use crate::words::{counted, grouped, size};

/// The report names so many necks.
const NAMED: usize = 3;

impl Found {
    pub(super) fn tell(&self, landscape: &Landscape) -> Result<Account> {
        let account = Account::new(
            "Which ground could serve as corridors between the regions of land, and where are those narrowest?",
        )
        .least_first("corridors", &["neck_cells", "length", "area"])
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
            let width = counted(self.found.corridors()[index].neck().len(), "cell");
            let ends = between(landscape, &self.bridges.get(index)?);
            Some(format!("{which} neck is {width} wide. It is {ends}, {}.", places.in_words(cell)))
        });
        let group_count = joined_by_bridges(landscape, self.bridges.iter())?.into_iter().max().unwrap_or(0);
        Ok(account
            .finding(format!(
                "With {}, covering {} in all, the {} regions form {}.",
                counted(self.bridges.len(), "corridor"),
                size(self.found.area(), landscape.unit()),
                grouped(landscape.count()),
                groups(group_count),
            ))
            .findings(necks))
    }
}
