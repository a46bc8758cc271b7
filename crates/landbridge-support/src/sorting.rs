//! Sorting without comparisons, which on these inputs are what takes the time.

use crate::error::Result;
use crate::memory;

/// Appends `items` to `sorted` in the order of their keys, which are below `key_count`. Equals keep their order.
#[inline(always)]
pub fn counting_sort<T: Copy>(
    items: &[T],
    key_count: usize,
    key: impl Fn(&T) -> usize,
    sorted: &mut Vec<T>,
) -> Result<()> {
    let mut places = memory::zeroed::<usize>(key_count)?;
    items.iter().for_each(|item| places[key(item)] += 1);
    let mut next = sorted.len();
    places.iter_mut().for_each(|place| next += std::mem::replace(place, next));
    memory::reserve(sorted, items.len())?;
    sorted.extend_from_slice(items);
    for item in items {
        let place = &mut places[key(item)];
        sorted[*place] = *item;
        *place += 1;
    }
    Ok(())
}
