//! Warnings that a choice of cells is probably not what was meant, each with what to try.

use landbridge::{Cell, Grid};
use landbridge_io::message::{Mention, Message, message};
use serde::{Deserialize, Serialize};

/// The options that were given, on which advice depends.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Advisor {
    pub(super) names_land: bool,
    pub(super) names_blocked: bool,
    pub(super) has_costs: bool,
    pub(super) drops_regions: bool,
    pub(super) by_class: bool,
    pub(super) is_given: bool,
}

impl Advisor {
    /// For a map with no land, or with nothing else.
    pub(super) fn on_land(self, grid: &Grid, region_count: u32) -> Option<Message> {
        if self.is_given {
            return (region_count == 0).then(|| message![option!(regions), " gives no region on this map"]);
        }
        let choose = message!["choose the land with ", option!(land)];
        if region_count > 0 {
            // A raster of costs may be its own map, for a question that needs no gap.
            return self.on_all_land(grid).filter(|_| !self.has_costs);
        }
        Some(if self.drops_regions {
            let lower = message!["lower ", option!(min_cells), " or ", option!(min_area)];
            message!["no region is left: check ", option!(land), ", and ", lower]
        } else if grid.count(Cell::Blocked) > 0 && !self.names_blocked {
            message![
                "no cell is land: ",
                choose,
                ", and check ",
                option!(nodata),
                ", since nodata is never land"
            ]
        } else {
            message!["no cell is land: ", choose, "; ", Mention::Question("info"), " lists the map's values"]
        })
    }

    fn on_all_land(self, grid: &Grid) -> Option<Message> {
        let is_chosen = self.by_class || self.names_land || self.is_given;
        let is_all_land = !is_chosen && grid.count(Cell::Gap) == 0 && grid.count(Cell::Blocked) == 0;
        is_all_land
            .then(|| message!["every cell is land, since none is 0: choose the land with ", option!(land)])
    }

    /// For an answer that is made of gap cells, on a map where all but the land is blocked.
    pub(super) fn on_gap(self, grid: &Grid, region_count: u32) -> Option<Message> {
        if region_count == 0 || self.by_class || grid.count(Cell::Gap) > 0 || grid.count(Cell::Blocked) == 0 {
            return self.on_all_land(grid).filter(|_| self.has_costs && region_count > 0);
        }
        let nodata_as_gap = option!(nodata_as).set_to("gap");
        Some(if self.names_blocked {
            message![
                "no cell is gap: check ",
                option!(gap),
                " and ",
                option!(block),
                ", or try ",
                nodata_as_gap
            ]
        } else if self.is_given {
            message!["no cell is gap, since all that is outside the regions is nodata: try ", nodata_as_gap]
        } else {
            message![
                "no cell is gap, since all that is not land is nodata: try ",
                nodata_as_gap,
                ", or choose the land with ",
                option!(land)
            ]
        })
    }
}
