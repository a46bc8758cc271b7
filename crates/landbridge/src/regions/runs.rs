//! Rows as plain lists of runs, for the work that is simpler on lists than on bits.

use landbridge_support::connectivity::Connectivity;

/// The columns `start..end` of one row, which belong to one region.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) region: u32,
}

/// The indices of each run of a row and each run of the row below that touch, whatever their regions, in the
/// order of the lower runs and then of the upper ones. Both rows are listed from the left.
#[inline]
pub(crate) fn touching_runs<'a>(
    above: &'a [Run],
    below: &'a [Run],
    connectivity: Connectivity,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let reach = u32::from(connectivity == Connectivity::Eight);
    let mut first = 0;
    below.iter().enumerate().flat_map(move |(lower, run)| {
        // An upper run that ends before this one also ends before all later ones.
        first += above[first..].iter().take_while(|upper| upper.end + reach <= run.start).count();
        let uppers = (first..above.len()).take_while(move |&upper| above[upper].start < run.end + reach);
        uppers.map(move |upper| (upper, lower))
    })
}
