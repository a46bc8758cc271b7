//! Telling the user at once that a job is long, and what would shorten it.

use landbridge::{BridgeOptions, RankOptions};
use landbridge_io::error::Result;
use landbridge_io::message::{Message, Warn, message};

use crate::landscape::Landscape;
use crate::words::{counted, duration};

/// A job of fewer seconds on one core is not worth a warning.
const LONG_SECONDS: f64 = 60.0;

/// Warns if `job` will take one core many `seconds`.
pub(super) fn warn_if_long(job: &str, seconds: f64, remedy: Message, warn: Warn<'_>) {
    if seconds >= LONG_SECONDS {
        warn(message![
            "{job} may take about ",
            duration(seconds),
            " of one core's time: to shorten it, ",
            remedy
        ]);
    }
}

/// The forecast for a search for links.
pub(super) fn of_links(options: &BridgeOptions, landscape: &Landscape, warn: Warn<'_>) -> Result<()> {
    let seconds =
        landscape.plain_regions()?.links_seconds(options).map_err(|error| landscape.explain(error))?;
    let remedy =
        message!["leave out the long links with ", option!(max_length), ", ", smaller_map(landscape)];
    warn_if_long(&finding_links(landscape), seconds, remedy, warn);
    Ok(())
}

/// The forecast for so many `searches` for the links that a species can cross. Any fault is left for them to find.
pub(super) fn of_habitat(
    searches: u32,
    bridges: &BridgeOptions,
    species: &RankOptions,
    landscape: &Landscape,
    warn: Warn<'_>,
) {
    if let Ok(regions) = landscape.plain_regions()
        && let Ok(max_length) = species.max_length(bridges)
        && let Ok(seconds) = regions.links_seconds(&bridges.clone().max_length(max_length))
    {
        warn_if_long(&finding_links(landscape), f64::from(searches) * seconds, smaller_map(landscape), warn);
    }
}

fn finding_links(landscape: &Landscape) -> String {
    format!("finding the links of {}", counted(landscape.count(), "region"))
}

/// The forecast for a job, such as "ranking", on the graph of the regions and their links.
pub(super) fn of_graph(job: &str, seconds: f64, landscape: &Landscape, warn: Warn<'_>) {
    let job = format!("{job} {}", counted(landscape.count(), "region"));
    warn_if_long(&job, seconds, smaller_map(landscape), warn);
}

/// The forecast for a search among the gap cells. A fault is left for the search to find.
pub(super) fn of_openings(seconds: landbridge::Result<f64>, effort: u32, warn: Warn<'_>) {
    let lower = if effort > 1 { message!["lower ", option!(effort), ", "] } else { Message::default() };
    let remedy = message![
        lower,
        "narrow what may be opened with ",
        option!(gap),
        ", or take a part of the map with ",
        option!(clip)
    ];
    warn_if_long("the search", seconds.unwrap_or(0.0), remedy, warn);
}

/// The two ways to shorten any job whose time follows the regions.
pub(super) fn smaller_map(landscape: &Landscape) -> Message {
    let fewer = match landscape.given_ids() {
        Some(_) => message!["give fewer ", option!(regions)],
        None => message!["leave out the small regions with ", option!(min_area)],
    };
    message![fewer, ", or take a part of the map with ", option!(clip)]
}
