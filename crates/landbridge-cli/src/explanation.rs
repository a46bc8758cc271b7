//! `judge --show`: the labelled map, and how its answer comes about.
//!
//! A region has one name, in the drawing and in the text: A to Z, and then AA, AB and so on.

use std::collections::HashSet;

use landbridge::{Bridge, BridgeOptions, Regions, Route};
use landbridge_app::words::{counted, grouped};
use landbridge_io::error::Result;
use landbridge_io::view::figure::Position;
use landbridge_support::memory::zeroed;
use landbridge_support::union_find::number_sets;

use crate::args::Problem;
use crate::drawing::{ANSWER_COLOUR, FAINT, Symbol, lines, region_colour};

/// The largest map of 2146. Of a larger one, a corner is drawn.
const MOST_SIDE: usize = 100;
/// Of any one list.
const MOST_ITEMS: usize = 40;

pub(crate) fn explain(problem: Problem, regions: &Regions, in_colour: bool) -> Result<String> {
    let mut page = Page::new(regions)?;
    page.list_regions()?;
    let legend = match problem {
        Problem::Breach => {
            page.explain_breach()?;
            "letters: regions of 0s, #: wall"
        }
        _ => {
            if regions.count() < 2 {
                page.say(
                    "No bridge can be built, since there are fewer than two regions. So the answer is -1.",
                );
            } else if matches!(problem, Problem::ShortestBridge) {
                page.explain_shortest_bridge()?;
            } else {
                page.explain_network()?;
            }
            "letters: regions, .: sea, *: bridge"
        }
    };
    let gap = if matches!(problem, Problem::Breach) { "#" } else { "." };
    Ok(format!("{}({legend}; a place is row,column from 0)\n{}\n", page.draw(gap, in_colour), page.text))
}

struct Page<'a> {
    regions: &'a Regions,
    /// The rows and columns that are drawn.
    shape: (usize, usize),
    /// Those of the whole rows that are drawn, and of the next.
    labels: Vec<u32>,
    built: HashSet<Position>,
    text: String,
}

impl<'a> Page<'a> {
    fn new(regions: &'a Regions) -> Result<Self> {
        let (rows, cols) = (regions.grid().rows(), regions.grid().cols());
        let mut labels = zeroed(rows.min(MOST_SIDE + 1) * cols)?;
        regions.fill_labels(0, &mut labels)?;
        let shape = (rows.min(MOST_SIDE), cols.min(MOST_SIDE));
        Ok(Self { regions, shape, labels, built: HashSet::new(), text: String::new() })
    }

    /// 0 for the gap, and off the map.
    fn label(&self, (row, col): Position) -> u32 {
        let cols = self.regions.grid().cols();
        if col < cols && row < self.labels.len() / cols { self.labels[row * cols + col] } else { 0 }
    }

    fn drawn_cells(&self) -> impl Iterator<Item = Position> + use<> {
        let (rows, cols) = self.shape;
        (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
    }

    /// With the number of each row before it, and the last digit of each column's above.
    fn draw(&self, gap: &str, in_colour: bool) -> String {
        let (rows, cols) = self.shape;
        let symbol = |cell| match self.label(cell) {
            0 if self.built.contains(&cell) => ("*".into(), ANSWER_COLOUR),
            0 => (gap.into(), FAINT),
            region => (name(region), region_colour(region)),
        };
        let ruler = (0..cols).map(|col| ((col % 10).to_string(), FAINT));
        let symbols: Vec<Symbol> = ruler.chain(self.drawn_cells().map(symbol)).collect();
        let margins = [String::new()].into_iter().chain((0..rows).map(|row| row.to_string()));
        let lines = margins.zip(lines(&symbols, cols, in_colour));
        let mut drawing: String = lines.map(|(margin, line)| format!("{margin:>2}  {line}\n")).collect();
        if self.shape != (self.regions.grid().rows(), self.regions.grid().cols()) {
            drawing +=
                &format!("(only the first {} and {})\n", counted(rows, "row"), counted(cols, "column"));
        }
        drawing
    }

    fn say(&mut self, paragraph: &str) {
        self.text += &format!("\n{paragraph}\n");
    }

    /// Indented lines for the first of `count` items.
    fn list(&mut self, count: usize, items: impl Iterator<Item = String>) {
        let mut listed = 0;
        for item in items.take(MOST_ITEMS) {
            self.text += &format!("  {item}\n");
            listed += 1;
        }
        if count > listed {
            self.text += &format!("  and {} more\n", grouped(count - listed));
        }
    }

    fn list_regions(&mut self) -> Result<()> {
        let sizes = self.regions.sizes()?;
        self.say(&format!("{}{}", counted(sizes.len(), "region"), if sizes.is_empty() { "." } else { ":" }));
        let item = |(region, size)| format!("{}: {}", name(region), counted(size, "cell"));
        self.list(sizes.len(), (1..).zip(sizes).map(item));
        Ok(())
    }

    fn explain_shortest_bridge(&mut self) -> Result<()> {
        let options = BridgeOptions::new();
        let Some(shortest) = self.regions.bridge(&options)? else { return Ok(()) };
        let mut candidates: Vec<_> = self.regions.nearest(&options)?.iter().collect();
        candidates.sort_by_key(|bridge| (bridge.length() as u64, pair(bridge)));
        candidates.dedup_by_key(|bridge| pair(bridge));
        candidates.retain(|bridge| pair(bridge) != pair(&shortest));

        self.say("The candidates are each region's shortest bridge, from the shortest up:");
        let taken = format!("{}: taken", describe(&shortest));
        self.list(1 + candidates.len(), [taken].into_iter().chain(candidates.iter().map(describe)));
        self.say(&format!("The answer is the length of the shortest: {}.", shortest.length()));
        self.built.extend(shortest.try_cells()?);
        Ok(())
    }

    fn explain_network(&mut self) -> Result<()> {
        let options = BridgeOptions::new().route(Route::Straight).min_length(2);
        let taken: Vec<_> = self.regions.network(&options)?.bridges().iter().collect();
        let taken_pairs: HashSet<_> = taken.iter().map(pair).collect();
        let links = self.regions.links(&options)?;
        let skipped = links.bridges().iter().filter(|bridge| !taken_pairs.contains(&pair(bridge)));
        // Among equals those that were taken stay first, so the reason holds where each other is listed.
        let mut candidates: Vec<_> = taken.iter().cloned().chain(skipped).collect();
        candidates.sort_by_key(|bridge| bridge.length() as u64);

        if candidates.is_empty() {
            self.say("There is no candidate: no straight bridge of 2 or more cells joins two regions.");
        } else {
            self.say("The candidates are each pair's shortest straight bridge of 2 or more cells, from the shortest up:");
        }
        let verdict = |bridge| if taken_pairs.contains(&pair(bridge)) { "taken" } else { "already joined" };
        self.list(
            candidates.len(),
            candidates.iter().map(|bridge| format!("{}: {}", describe(bridge), verdict(bridge))),
        );
        for bridge in &taken {
            self.built.extend(bridge.try_cells()?);
        }
        if taken.len() + 1 < self.regions.count() as usize {
            return self.explain_groups(&taken);
        }
        let total: f64 = taken.iter().map(Bridge::length).sum();
        let sum = match taken.len() {
            2..=MOST_ITEMS => joined(taken.iter().map(|bridge| bridge.length().to_string()), " + ") + " = ",
            _ => String::new(),
        };
        self.say(&format!("All the regions are joined, so the answer is the total length: {sum}{total}."));
        Ok(())
    }

    fn explain_groups(&mut self, taken: &[Bridge]) -> Result<()> {
        let pairs = taken.iter().map(|bridge| (bridge.from_id() - 1, bridge.to_id() - 1));
        let groups = number_sets(self.regions.count() as usize, pairs)?;
        let group_count = groups.len() - taken.len();
        self.say(&format!("The regions stay in {} groups, so the answer is -1:", grouped(group_count)));
        let members = |group: u32| {
            let regions = (1..).zip(&groups).filter(|&(_, &own)| own == group);
            let mut names: Vec<_> = regions.take(MOST_ITEMS + 1).map(|(region, _)| name(region)).collect();
            if let Some(last) = names.get_mut(MOST_ITEMS) {
                *last = "...".into();
            }
            names.join(", ")
        };
        self.list(group_count, (1..=group_count as u32).map(members));

        // A longer bridge between two groups would have joined them, so these are all of one cell.
        let links = self.regions.links(&BridgeOptions::new().route(Route::Straight))?;
        let group_of = |region: u32| groups[region as usize - 1];
        let is_between_groups = |bridge: &Bridge| group_of(bridge.from_id()) != group_of(bridge.to_id());
        let too_short: Vec<_> = links.bridges().iter().filter(is_between_groups).collect();
        if too_short.is_empty() {
            self.say(
                "No row or column leads from one group to another over sea alone, and a bridge may not turn.",
            );
        } else {
            self.say("The only straight bridges between groups have 1 cell, and a bridge needs 2:");
            self.list(too_short.len(), too_short.iter().map(describe));
        }
        Ok(())
    }

    fn explain_breach(&mut self) -> Result<()> {
        let sizes = self.regions.sizes()?;
        let sum = |(row, col): Position| {
            let sides =
                [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)];
            let mut touched: Vec<_> =
                sides.into_iter().map(|side| self.label(side)).filter(|&region| region != 0).collect();
            touched.sort_unstable();
            touched.dedup();
            let size_of = |region: &u32| sizes[*region as usize - 1];
            let terms = touched.iter().map(|region| format!("{} ({})", size_of(region), name(*region)));
            let total = 1 + touched.iter().map(size_of).sum::<u64>();
            let digit = if total < 10 { String::new() } else { format!(", printed as {}", total % 10) };
            format!("{row},{col}: {} = {total}{digit}", joined(["1".into()].into_iter().chain(terms), " + "))
        };
        let sums: Vec<_> =
            self.drawn_cells().filter(|&cell| self.label(cell) == 0).take(MOST_ITEMS).map(sum).collect();
        match self.regions.grid().count(landbridge::Cell::Gap) {
            0 => self.say("There is no wall, so every cell prints 0."),
            walls => {
                self.say(
                    "A wall counts itself, and each region that it touches once. The last digit is printed:",
                );
                self.list(walls as usize, sums.into_iter());
            }
        }
        Ok(())
    }
}

/// As spreadsheets name their columns.
fn name(region: u32) -> String {
    let before = if region > 26 { name((region - 1) / 26) } else { String::new() };
    format!("{before}{}", char::from(b'A' + ((region - 1) % 26) as u8))
}

fn pair(bridge: &Bridge) -> (u32, u32) {
    (bridge.from_id().min(bridge.to_id()), bridge.from_id().max(bridge.to_id()))
}

/// `A at 0,1 to B at 0,4, length 2`.
fn describe(bridge: &Bridge) -> String {
    let mut ends = [(bridge.from_id(), bridge.start()), (bridge.to_id(), bridge.end())];
    ends.sort_unstable();
    let [from, to] = ends.map(|(region, (row, col))| format!("{} at {row},{col}", name(region)));
    format!("{from} to {to}, length {}", bridge.length())
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
