//! The public interface, which is promised. A line here may be added to, but a change or a removal breaks someone's
//! program.
//!
//! The compiler does most of the checking: these files stop compiling when a signature, a variant, a field or a trait
//! goes or changes. A generic function is pinned by a caller that has only the promised bounds.

use std::fs;
use std::path::Path;

/// `path: Type;` holds if the item has that type. Lifetimes are checked too.
macro_rules! signatures {
    ($($item:path: $type:ty;)*) => {
        $(const _: $type = $item;)*
    };
}

/// `Type, Type: Trait, Trait;` holds if each of the types has all the traits, and can be shared among threads.
macro_rules! traits {
    ($($($type:ty),+: $($bound:path),+;)*) => {$(
        const _: () = {
            const fn has<T: Send + Sync + Unpin $(+ $bound)+>() {}
            $(has::<$type>();)+
        };
    )*};
}

mod bridges;
mod maps;
mod questions;
mod regions;
mod sites;

const RECORD: [&str; 5] = [
    include_str!("bridges.rs"),
    include_str!("maps.rs"),
    include_str!("questions.rs"),
    include_str!("regions.rs"),
    include_str!("sites.rs"),
];

/// Its values are `T`s, its length is known, and it can be gone through again.
fn _is_list_of<T>(_: impl ExactSizeIterator<Item = T> + Clone) {}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The names that `lib.rs` exports, and those of the public methods and constants, in a file or folder.
fn public_names(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| public_names(&entry.unwrap().path())).collect();
    }
    // `Job` is exported only for the other landbridge crates.
    if path.ends_with("job.rs") {
        return Vec::new();
    }
    let source = fs::read_to_string(path).unwrap();
    let exports =
        source.split("\npub use ").skip(1).filter_map(|rest| rest.split(';').next()?.rsplit("::").next());
    let members = ["\n    pub fn ", "\n    pub const "].into_iter().flat_map(|start| {
        source.split(start).skip(1).filter_map(|rest| words(rest).find(|&word| word != "fn"))
    });
    exports.flat_map(words).chain(members).map(String::from).collect()
}

#[test]
fn every_public_name_is_recorded() {
    let mut names = public_names(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(
        ["Regions", "fill_labels", "MAX_SIDE"].iter().all(|known| names.iter().any(|name| name == known))
    );
    names.retain(|name| !RECORD.iter().any(|record| words(record).any(|word| word == name)));
    assert!(names.is_empty(), "these are public, so record them in tests/surface: {names:?}");
}
