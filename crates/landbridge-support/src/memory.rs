//! Vectors that grow with the map. They fail with an error where `Vec` would abort, and ask for huge
//! pages, without which page faults cost more than labelling does.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use bytemuck::Zeroable;

use crate::error::{Error, Result};

/// A vector of `len` zeros. A large one's pages are not touched until they are used.
pub fn zeroed<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let vector = bytemuck::try_zeroed_vec(len).map_err(|()| out_of_memory::<T>(len))?;
    advise(&vector, true);
    Ok(vector)
}

/// An empty vector with room for `capacity` items.
pub fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    reserve(&mut vector, capacity)?;
    Ok(vector)
}

/// Makes room for `additional` more items.
#[inline]
pub fn reserve<T>(vector: &mut Vec<T>, additional: usize) -> Result<()> {
    if vector.capacity() - vector.len() < additional { grow(vector, additional) } else { Ok(()) }
}

/// Appends `item`.
#[inline]
pub fn push<T>(vector: &mut Vec<T>, item: T) -> Result<()> {
    reserve(vector, 1)?;
    vector.push(item);
    Ok(())
}

/// Appends `items`.
pub fn append<T: Copy>(vector: &mut Vec<T>, items: &[T]) -> Result<()> {
    reserve(vector, items.len())?;
    vector.extend_from_slice(items);
    Ok(())
}

/// Makes room for one more entry.
#[inline]
pub fn reserve_entry<K: Eq + Hash, V>(map: &mut HashMap<K, V, impl BuildHasher>) -> Result<()> {
    map.try_reserve(1).map_err(|_| out_of_memory::<(K, V)>(2 * map.len()))
}

/// Appends what `items` yields.
pub fn extend<T>(vector: &mut Vec<T>, items: impl ExactSizeIterator<Item = T>) -> Result<()> {
    reserve(vector, items.len())?;
    vector.extend(items);
    Ok(())
}

/// Gathers `items`.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    reserve(&mut vector, items.len())?;
    vector.extend(items);
    Ok(vector)
}

/// Gathers `items` whose number is not known beforehand.
pub fn gather<T>(mut items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut vector = Vec::new();
    items.try_for_each(|item| push(&mut vector, item))?;
    Ok(vector)
}

/// Joins vectors end to end, and frees each as it goes.
pub fn concat<T>(parts: Vec<Vec<T>>) -> Result<Vec<T>> {
    let mut whole = Vec::new();
    reserve(&mut whole, parts.iter().map(Vec::len).sum())?;
    parts.into_iter().for_each(|part| whole.extend(part));
    Ok(whole)
}

#[cold]
fn grow<T>(vector: &mut Vec<T>, additional: usize) -> Result<()> {
    vector.try_reserve(additional).map_err(|_| out_of_memory::<T>(additional.max(vector.len())))?;
    advise(vector, false);
    Ok(())
}

/// The error for a failure to hold `len` items.
pub fn out_of_memory<T>(len: usize) -> Error {
    Error::OutOfMemory { bytes: len.saturating_mul(size_of::<T>()) }
}

/// The most bytes that this process could hold. Linux promises more memory than it has, and then kills the process
/// that uses it, so a large job must ask beforehand.
#[cfg(target_os = "linux")]
pub fn limit() -> Option<u64> {
    let number = |path: &str, label: &str| -> Option<u64> {
        std::fs::read_to_string(path).ok()?.split_once(label)?.1.split_whitespace().next()?.parse().ok()
    };
    let installed = number("/proc/meminfo", "MemTotal:").map(|kilobytes| kilobytes * 1024);
    let of_container = number("/sys/fs/cgroup/memory.max", "");
    [installed, of_container, number("/proc/self/limits", "Max address space")].into_iter().flatten().min()
}

#[cfg(not(target_os = "linux"))]
pub fn limit() -> Option<u64> {
    None
}

/// Large vectors get huge pages. Those too small for that get all their pages in one call if they are `zeroed`.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn advise<T>(vector: &Vec<T>, is_zeroed: bool) {
    const PAGE: usize = 4096;
    const POPULATE_WRITE: libc::c_int = 23;
    let bytes = vector.capacity() * size_of::<T>();
    let advice = match bytes >> 10 {
        4096.. => libc::MADV_HUGEPAGE,
        128.. if is_zeroed => POPULATE_WRITE,
        _ => return,
    };
    // Rounding outwards keeps the allocator's mapping in one piece, so it can grow without a copy.
    let lead = vector.as_ptr().addr() % PAGE;
    let first_page = vector.as_ptr().wrapping_byte_sub(lead).cast_mut();
    // SAFETY: either advice changes how pages are backed, never what they hold; a refusal is harmless.
    unsafe { libc::madvise(first_page.cast(), lead + bytes, advice) };
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &[T], _: bool) {}
