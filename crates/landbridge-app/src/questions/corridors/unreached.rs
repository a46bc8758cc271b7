//! The regions that corridors do not lead to.

use landbridge_io::error::Result;
use landbridge_support::memory::zeroed;

use crate::landscape::Landscape;
use crate::views::bridges::BridgeList;
use crate::views::groups::joined_by_bridges;
use crate::views::regions::short_name;
use crate::words::{counted, grouped};

/// A summary names so many regions.
const NAMED: usize = 20;

/// A sentence that names the regions outside the group that has the most, if there are any.
pub(super) fn unreached_line(bridges: &BridgeList, landscape: &Landscape) -> Result<Option<String>> {
    let line =
        |(groups, rest)| format!("The regions form {}, and no corridor {rest}.", counted(groups, "group"));
    Ok(unreached(bridges, landscape, short_name)?.map(line))
}

/// The number of groups, if there are several, and the words that follow "no corridor".
pub(super) fn unreached(
    bridges: &BridgeList,
    landscape: &Landscape,
    name: fn(&Landscape, u32) -> String,
) -> Result<Option<(u32, String)>> {
    let groups = joined_by_bridges(landscape, bridges.iter())?;
    let group_count = groups.iter().copied().max().unwrap_or(0);
    if group_count < 2 {
        return Ok(None);
    }
    let mut sizes = zeroed::<u32>(group_count as usize + 1)?;
    groups.iter().for_each(|&group| sizes[group as usize] += 1);
    // With no bridge at all, no group is the main one.
    let main =
        (1..=group_count).rev().max_by_key(|&group| sizes[group as usize]).filter(|_| !bridges.is_empty());
    let unreached = (1..).zip(&groups).filter(|&(_, &group)| Some(group) != main);
    let count = unreached.clone().count();
    let mut names: Vec<_> = unreached.take(NAMED).map(|(number, _)| name(landscape, number)).collect();
    if count > NAMED {
        names.push(format!("and {} more", grouped(count - NAMED)));
    }
    let words = format!(
        "{} {}: {}",
        if main.is_some() { "leads from the largest to" } else { "reaches any of the" },
        counted(count, "region"),
        names.join(", ")
    );
    Ok(Some((group_count, words)))
}
