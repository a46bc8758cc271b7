//! Telling the user at once that current will take too much time or memory, and what would shrink it.

use landbridge::FlowForecast;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Message, Warn, message};
use landbridge_support::memory;

use crate::landscape::Landscape;
use crate::questions::forecast::{smaller_map, warn_if_long};
use crate::words::{counted, rounded};

pub(super) fn check(forecast: FlowForecast, landscape: &Landscape, warn: Warn<'_>) -> Result<()> {
    let (job, remedy) = match forecast.stride {
        None => {
            (format!("current between {}", counted(landscape.count(), "region")), fewer_regions(landscape))
        }
        Some(stride) => (
            format!("a moving window with a stride of {}", counted(stride, "cell")),
            message![
                "give a greater ",
                option!(stride),
                " or a smaller ",
                option!(radius),
                ", or take a part of the map with ",
                option!(clip)
            ],
        ),
    };
    let gigabytes = |bytes: f64| rounded((bytes / 1e8).round() / 10.0);
    if let Some(limit) = memory::limit().map(|bytes| bytes as f64).filter(|&limit| forecast.bytes > limit) {
        let (needed, limit) = (gigabytes(forecast.bytes), gigabytes(limit));
        let threads = forecast
            .stride
            .map_or(message![""], |_| message!["; fewer ", option!(threads), " take less too"]);
        return Err(Error::data(message![
            "{job} needs about {needed} GB of memory, and there are {limit} GB: ",
            remedy,
            threads
        ]));
    }
    warn_if_long(&job, forecast.seconds, remedy, warn);
    Ok(())
}

/// The ways to make current between regions take less.
pub(super) fn fewer_regions(landscape: &Landscape) -> Message {
    message![smaller_map(landscape), "; or find the current everywhere with ", option!(radius)]
}
