//! Zip archives, and the archives within them.
//!
//! The World Database on Protected Areas is downloaded as `X.zip`, which holds `X_0.zip`, `X_1.zip` and `X_2.zip`.
//! Each of those has a third of `X-polygons.shp`, and of `X-points.shp`. So files of one name in archives that are
//! numbered in that way are the parts of one layer.

use std::io::Read;
use std::path::Path;

use landbridge::Control;
use zip::ZipArchive;
use zip::result::ZipError;

use crate::error::{Error, Result};
use crate::read::input::{Input, Limited, Reader};
use crate::read::side_files::has_extension;
use crate::vector::shapes::LayerChoice;

pub(super) struct Archive<'a> {
    /// The outer archive comes first.
    zips: Vec<ZipArchive<Reader>>,
    entries: Vec<Entry>,
    /// All that is unpacked shares one limit, of which so many bytes are left.
    bytes_left: u64,
    control: &'a Control,
}

struct Entry {
    zip: usize,
    index: usize,
    /// The name of an inner archive stands before that of its file, as a folder's does.
    name: String,
}

fn unreadable(error: ZipError) -> Error {
    Error::data(format_args!("it cannot be unzipped: {error}"))
}

impl<'a> Archive<'a> {
    /// The archives within it are opened too, unless it has a file with one of the `wanted` extensions itself.
    pub(super) fn open(input: Input, wanted: &[&str], control: &'a Control) -> Result<Self> {
        let mut archive =
            Self { zips: Vec::new(), entries: Vec::new(), bytes_left: input.unpacking_limit(), control };
        archive.add(&input, "")?;
        if wanted.iter().all(|extension| archive.files_of(extension).is_empty()) {
            for file in archive.files_of("zip") {
                let inner = archive.with_stream(file, |stream| Input::buffered(stream, control))?;
                archive.add(&inner, &format!("{}/", archive.stem(file)))?;
            }
        }
        Ok(archive)
    }

    fn add(&mut self, input: &Input, folder: &str) -> Result<()> {
        let zip = ZipArchive::new(input.reader(0)).map_err(unreadable)?;
        for (index, name) in zip.file_names().enumerate() {
            let name = name.map_err(unreadable)?.replace('\\', "/");
            // macOS adds a folder of files that have the same names, but hold only icons and the like.
            if !name.starts_with("__MACOSX") {
                self.entries.push(Entry { zip: self.zips.len(), index, name: format!("{folder}{name}") });
            }
        }
        self.zips.push(zip);
        Ok(())
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| &*entry.name).collect()
    }

    pub(super) fn files_of(&self, extension: &str) -> Vec<usize> {
        (0..self.entries.len())
            .filter(|&file| has_extension(Path::new(&self.entries[file].name), &[extension]))
            .collect()
    }

    /// A file's path, without its extension.
    fn stem(&self, file: usize) -> &str {
        let name = &self.entries[file].name;
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The path that the parts of one layer share, which is a file's without the number of its archive.
    fn layer_path(&self, file: usize) -> String {
        let stem = self.stem(file);
        let unnumbered = || {
            let (folder, name) = stem.rsplit_once('/').filter(|_| self.entries[file].zip > 0)?;
            let series = folder.strip_suffix(|last: char| last.is_ascii_digit())?.strip_suffix('_')?;
            self.names().contains(&&*format!("{series}_0.zip")).then(|| format!("{series}/{name}"))
        };
        unnumbered().unwrap_or_else(|| stem.into())
    }

    /// The parts of the layer that is wanted among `files`, in order, and what the user should know of the choice.
    pub(super) fn choose(
        &self,
        files: &[usize],
        layer: LayerChoice<'_>,
    ) -> Result<(Vec<usize>, Vec<String>)> {
        let mut parts: Vec<_> =
            files.iter().map(|&file| (self.layer_path(file), self.stem(file), file)).collect();
        parts.sort();
        let layers: Vec<_> = parts.chunk_by(|a, b| a.0 == b.0).collect();
        // A layer is called as its file is, and by its folder too if another has the same name.
        let paths: Vec<_> = layers.iter().map(|parts| &*parts[0].0).collect();
        let mut names: Vec<_> = paths.iter().map(|path| path.rsplit('/').next().unwrap_or(path)).collect();
        if names.iter().collect::<std::collections::HashSet<_>>().len() < names.len() {
            names = paths;
        }
        let (chosen, notes) = match names[..] {
            [points, polygons]
                if layer.wanted.is_none()
                    && points
                        .strip_suffix("-points")
                        .is_some_and(|start| polygons == format!("{start}-polygons")) =>
            {
                (
                    1,
                    vec![format!(
                        "its polygons are read, and not its layer '{points}', whose sites have no outline"
                    )],
                )
            }
            _ => (layer.among(&names)?, Vec::new()),
        };
        Ok((layers[chosen].iter().map(|part| part.2).collect(), notes))
    }

    pub(super) fn with_stream<T>(
        &mut self,
        file: usize,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let Entry { zip, index, .. } = self.entries[file];
        let entry = self.zips[zip].by_index(index).map_err(unreadable)?;
        // The size that the archive states allows a quick refusal, but may be false.
        let limit = if entry.size() > self.bytes_left { 0 } else { self.bytes_left };
        let mut stream = Limited::unpacking(entry, limit);
        let result = read(&mut stream);
        self.bytes_left = stream.bytes_left;
        result
    }

    pub(super) fn bytes(&mut self, file: usize) -> Result<Vec<u8>> {
        let control = self.control;
        self.with_stream(file, |stream| crate::read::input::read_to_end(stream, control))
    }

    /// The content of the file that has `extension` in place of that of `file`, in any case, if there is one.
    pub(super) fn bytes_beside(&mut self, file: usize, extension: &str) -> Result<Option<Vec<u8>>> {
        let name = format!("{}.{extension}", self.stem(file));
        let beside = self.entries.iter().position(|entry| entry.name.eq_ignore_ascii_case(&name));
        beside.map(|beside| self.bytes(beside)).transpose()
    }
}
