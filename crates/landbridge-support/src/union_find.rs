//! Union-find over a slice of parents. A parent is never greater than its child, so a set's root is its
//! first member and one forward pass numbers the sets in order.

use crate::error::{Error, Result};
use crate::job::pieces;
use crate::memory;

/// `len` sets of one member each.
pub fn singletons(len: usize) -> Result<Vec<u32>> {
    memory::collect(0..u32::try_from(len).map_err(|_| Error::TooManyRegions)?)
}

#[inline(always)]
pub fn find(parents: &mut [u32], mut member: u32) -> u32 {
    let mut parent = parents[member as usize];
    loop {
        // Looking two steps up makes the common depths, 0 and 1, take the same branch.
        let grandparent = parents[parent as usize];
        if grandparent == parent {
            return parent;
        }
        parents[member as usize] = grandparent;
        (member, parent) = (parent, grandparent);
    }
}

#[inline(always)]
pub fn union(parents: &mut [u32], a: u32, b: u32) {
    let (a, b) = (find(parents, a), find(parents, b));
    parents[a.max(b) as usize] = a.min(b);
}

/// Makes each member's parent its root.
pub fn flatten(parents: &mut [u32]) {
    // A parent comes before its child, so it has its root by then.
    for member in 0..parents.len() {
        parents[member] = parents[parents[member] as usize];
    }
}

/// Replaces the parents of `members` by the numbers of their sets, given that all earlier members have been
/// replaced and made `count` sets. Gives the new count.
#[inline(always)]
pub fn number(parents: &mut [u32], members: std::ops::Range<usize>, mut count: u32) -> u32 {
    let parents = &mut parents[..members.end];
    for member in members {
        let parent = parents[member] as usize;
        count += u32::from(parent == member);
        parents[member] = std::hint::select_unpredictable(parent == member, count, parents[parent]);
    }
    count
}

/// [`number`] for all members but 0, where nearly all are roots, which need no look-up.
pub fn number_mostly_roots(parents: &mut [u32]) -> u32 {
    pieces(1..parents.len(), 64).fold(0, |count, group| {
        let (members, first) = (&mut parents[group.clone()], group.start as u32);
        if members.iter().zip(0..).fold(0, |others, (parent, index)| others | parent ^ (first + index)) != 0 {
            return number(parents, group, count);
        }
        members.iter_mut().for_each(|root| *root -= first - 1 - count);
        count + group.len() as u32
    })
}

/// Joins the members `0..len` in `pairs`, and gives each the number of its set, counted from 1 in the order
/// of their first members.
pub fn number_sets(len: usize, pairs: impl Iterator<Item = (u32, u32)>) -> Result<Vec<u32>> {
    let mut parents = singletons(len)?;
    for (a, b) in pairs {
        if a.max(b) as usize >= len {
            return crate::error::invalid("a pair names a member that does not exist");
        }
        union(&mut parents, a, b);
    }
    number(&mut parents, 0..len, 0);
    Ok(parents)
}
