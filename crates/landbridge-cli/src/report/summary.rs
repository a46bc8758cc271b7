//! The summary for people. Its wording may change; programs use `--json`.

use landbridge::{Bridge, Bridges, Cell, Network, Opening, Region};
use landbridge_io::{Answer, Landscape, Output, Question, Result, Unit};

use super::words::{self, counted, grouped, percent, position};

pub(crate) fn summary(
    name: &str,
    landscape: &Landscape,
    answer: &Answer,
    outputs: &[Output],
) -> Result<String> {
    let mut lines = regions(name, landscape)?;
    match answer {
        Answer::Regions => {}
        Answer::Bridge(question, None) => lines.push(no_bridge(landscape, question)?),
        Answer::Nearest(question, bridges) if bridges.is_empty() => {
            lines.push(no_bridge(landscape, question)?)
        }
        Answer::Network(question, network) if network.bridges().is_empty() => {
            lines.push(no_bridge(landscape, question)?)
        }
        Answer::Bridge(question, Some(bridge)) => {
            lines.extend(Ruler::new(landscape, question).shortest(bridge))
        }
        Answer::Nearest(question, bridges) => {
            lines.extend(Ruler::new(landscape, question).nearest(bridges, landscape.count()))
        }
        Answer::Network(question, network) => lines.extend(Ruler::new(landscape, question).network(network)),
        Answer::Breach => lines.push(match landscape.regions()?.largest_if_opened()? {
            0 => "No cell can be opened: the map has no gap.".into(),
            cells => format!("Opening one gap cell makes a region of at most {}.", counted(cells, "cell")),
        }),
        Answer::Plan(steps) => lines.extend(plan(landscape, steps)?),
    }
    Ok(words::page(lines, outputs))
}

fn regions(name: &str, landscape: &Landscape) -> Result<Vec<String>> {
    let (grid, sizes) = (landscape.grid(), landscape.sizes()?);
    let (cells, land, blocked) =
        (grid.rows() as u64 * grid.cols() as u64, grid.count(Cell::Land), grid.count(Cell::Blocked));
    let blocked = if blocked > 0 { format!(", {} blocked", percent(blocked, cells)) } else { String::new() };
    let map = format!(
        "{name}: {} of {}, {} land{blocked}.",
        counted(grid.rows(), "row"),
        counted(grid.cols(), "cell"),
        percent(land, cells)
    );
    let Some(largest) = (0..sizes.len()).max_by_key(|&index| sizes[index]) else {
        return Ok(vec![map, "No regions.".into()]);
    };

    let (land_area, largest_area) = match landscape.cell_area() {
        Some(area) => (land as f64 * area, sizes[largest] as f64 * area),
        None => {
            landscape.measures().map(|table| (table.iter().map(Region::area).sum(), table[largest].area()))?
        }
    };
    let extent = |cells: u64, area: f64| {
        counted(cells, "cell")
            + &words::area(area, landscape.unit()).map_or(String::new(), |area| format!(" ({area})"))
    };
    let (count, neighbours) = (counted(sizes.len(), "region"), landscape.connectivity().neighbours());
    let mut regions = format!("{count} with connectivity {neighbours}, of {}", extent(land, land_area));
    if sizes.len() > 1 {
        regions += &format!(" in all; the largest has {}", extent(sizes[largest], largest_area));
    }
    Ok(vec![map, regions + "."])
}

fn no_bridge(landscape: &Landscape, question: &Question) -> Result<String> {
    if landscape.count() < 2 {
        return Ok("No bridge: there are fewer than two regions.".into());
    }
    let ruler = Ruler::new(landscape, question);
    let limit = question.greatest_length(landscape.unit())?.filter(|length| length.is_finite());
    let limit =
        limit.map_or("with these options".into(), |length| format!("within {}", ruler.length(length)));
    Ok(format!("No bridge: no two regions can be joined by the {} route {limit}.", ruler.route))
}

/// Tells of the bridges of one route.
struct Ruler {
    route: &'static str,
    unit: &'static str,
}

impl Ruler {
    fn new(landscape: &Landscape, question: &Question) -> Self {
        Self { route: question.route_name(), unit: question.length_unit(landscape.unit()) }
    }

    fn length(&self, length: f64) -> String {
        words::length(length, self.unit)
    }

    fn shortest(&self, bridge: &Bridge) -> Vec<String> {
        vec![
            format!("The shortest {} bridge measures {}:", self.route, self.length(bridge.length())),
            format!("  from region {} at {}", bridge.from_id(), position(bridge.start())),
            format!("  to region {} at {}", bridge.to_id(), position(bridge.end())),
        ]
    }

    fn nearest(&self, bridges: &Bridges, region_count: u32) -> Vec<String> {
        let mut lengths: Vec<_> = bridges.iter().map(|bridge| bridge.length()).collect();
        lengths.sort_unstable_by(f64::total_cmp);
        let (count, last) = (lengths.len(), lengths.len() - 1);
        let who = if count == region_count as usize {
            "Every region has".into()
        } else {
            format!("{} of them have", grouped(count))
        };
        let figures = [
            ("shortest", lengths[0]),
            ("median", lengths[last / 2].midpoint(lengths[count / 2])),
            ("mean", bridges.total_length() / count as f64),
            ("longest", lengths[last]),
        ];
        let figures = figures.map(|(name, length)| format!("{name} {}", self.length(length)));
        vec![
            format!("{who} a nearest neighbour by the {} route:", self.route),
            format!("  {}", figures.join(", ")),
        ]
    }

    fn network(&self, network: &Network) -> Vec<String> {
        let bridges = network.bridges();
        let (count, total) =
            (counted(bridges.len(), &format!("{} bridge", self.route)), self.length(bridges.total_length()));
        let verb = if bridges.len() == 1 { "joins" } else { "join" };
        let mut lines = vec![format!(
            "{count}, {total} in all, {verb} them into {}.",
            counted(network.group_count(), "group")
        )];

        // The lengths by which ever fewer of the bridges are still missing. Each holds as a --max-length.
        let missing =
            [1.0, 0.5, 0.25, 0.1, 0.02, 0.0].map(|share| (share * (bridges.len() - 1) as f64) as usize);
        let mut lengths: Vec<_> = missing
            .iter()
            .filter_map(|missing| Some(words::at_least(bridges.get(bridges.len() - 1 - missing)?.length())))
            .collect();
        lengths.dedup();
        if lengths.len() > 1 {
            let mut rows = vec![vec!["with bridges up to".into(), "groups left".into()]];
            rows.extend(lengths.into_iter().map(|length| {
                vec![self.length(length), grouped(network.group_count_within(length * (1.0 + 1e-12)))]
            }));
            lines.extend(words::table(&rows));
        }
        lines
    }
}

fn plan(landscape: &Landscape, steps: &[Opening]) -> Result<Vec<String>> {
    const LISTED: usize = 20;
    if steps.is_empty() {
        return Ok(vec![
            "The plan opens no cell: no step was asked for, or no gap cell touches two regions.".into(),
        ]);
    }
    let before = landscape.sizes()?.iter().copied().max().unwrap_or(0);
    let mut largest = before;
    let mut rows = vec![["step", "row", "column", "gain", "largest region"].map(String::from).to_vec()];
    for (number, step) in (1..).zip(steps) {
        largest = largest.max(step.merged_cells());
        let gain =
            words::area(step.gain_area(), landscape.unit()).filter(|_| landscape.unit() == Unit::Metre);
        let (gain, (row, col)) =
            (gain.unwrap_or_else(|| counted(step.gain_cells(), "cell")), step.position());
        if number <= LISTED || number == steps.len() {
            rows.push(vec![
                grouped(number),
                row.to_string(),
                col.to_string(),
                gain,
                counted(largest, "cell"),
            ]);
        } else if number == LISTED + 1 {
            rows.push(vec!["...".into(); 5]);
        }
    }
    let growth = match largest - before {
        0 => format!("leaves the largest region at {}", counted(before, "cell")),
        _ => format!("grows the largest region from {} to {}", grouped(before), counted(largest, "cell")),
    };
    Ok([vec![format!("Opening {} {growth}.", counted(steps.len(), "cell"))], words::table(&rows)].concat())
}
