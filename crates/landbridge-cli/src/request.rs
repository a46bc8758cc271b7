//! The flags of a run, checked once and turned into what the shared code takes.

use std::io;
use std::path::PathBuf;

use landbridge::Control;
use landbridge_app::answer::Profile;
use landbridge_app::landscape::costs::source::CostSource;
use landbridge_app::landscape::edits::EditSettings;
use landbridge_app::landscape::given::GivenSource;
use landbridge_app::landscape::settings::{Choice, Selection, Settings};
use landbridge_app::landscape::study_area::Clip;
use landbridge_app::option;
use landbridge_app::save::{Outputs, SaveOptions};
use landbridge_app::spelling::Spelling;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};
use landbridge_io::raster::Raster;
use landbridge_io::read::ReadOptions;

use crate::args::common::{ByClass, Common, is_standard_stream};
use crate::args::route::CostArgs;
use crate::{command_line, process};

/// The flags that make a landscape, of which a command may lack the last two kinds.
pub(crate) struct MapFlags {
    pub(crate) common: Common,
    pub(crate) costs: CostArgs,
    pub(crate) by_class: ByClass,
}

impl From<Common> for MapFlags {
    fn from(common: Common) -> Self {
        Self { common, costs: CostArgs::default(), by_class: ByClass::default() }
    }
}

impl MapFlags {
    pub(crate) fn has_costs(&self) -> bool {
        self.costs.cost.is_some() || self.costs.cost_map.is_some()
    }
}

/// A map that is open but not yet read, with its settings, and outputs that are known to be writable.
pub(crate) struct Request {
    pub(crate) raster: Raster<'static>,
    pub(crate) settings: Settings<'static>,
    pub(crate) outputs: Outputs,
}

impl Request {
    pub(crate) fn new(flags: &MapFlags, profile: &Profile, control: Control, warn: Warn<'_>) -> Result<Self> {
        if flags.has_costs() && !profile.uses_costs {
            let route = option!(route).set_to("cost");
            return Err(Error::usage(message![
                option!(cost),
                " and ",
                option!(cost_map),
                " apply only to ",
                route
            ]));
        }
        let Common { cells, map, edits, .. } = &flags.common;
        let clip = edits.clip.as_deref().map(Clip::of_argument).transpose()?;
        let edits = EditSettings { clip, burns: edits.burn.clone() };
        let options = ReadOptions { control: control.clone(), ..ReadOptions::default() };
        let given =
            cells.regions.as_deref().map(|path| GivenSource::open(path, cells.id.clone(), &options, warn));
        let given = given.transpose()?;
        // Outputs are checked before the map is opened, which may take long, and again once all its files are known.
        outputs(flags, profile, &map.paths)?;
        let raster = open(flags, &control, warn)?;
        let costs = cost_source(&flags.costs, &options, warn)?;
        let mut inputs = [edits.files(), given.as_ref().map(GivenSource::files).unwrap_or_default()].concat();
        inputs.extend(raster.files.clone());
        inputs.extend(is_standard_stream(&map.paths[0]).then(|| "/dev/stdin".into()));
        inputs.extend(costs.iter().flat_map(CostSource::files));
        let mut outputs = outputs(flags, profile, &inputs)?;
        let edits = edits.place(&raster, map.cell_size, &control, warn)?;
        let raster = edits.apply(raster)?;
        outputs.check_map(&raster)?;

        let choice = |values: &Option<String>| values.clone().map(Choice::Values);
        let settings = Settings {
            selection: Selection {
                land: choice(&cells.land),
                gap: choice(&cells.gap),
                block: choice(&cells.block),
                nodata: map.nodata.clone(),
                nodata_as_gap: cells.nodata_as == "gap",
            },
            connectivity: cells.connectivity,
            min_cells: cells.min_cells.unwrap_or(0),
            min_area: cells.min_area,
            cell_size: map.cell_size,
            by_class: flags.by_class.by_class,
            given,
            study_area: edits.study_area,
            costs,
            keep_nodata: outputs.marks_nodata(),
            gives_advice: true,
            control,
        };
        Ok(Self { raster, settings, outputs })
    }
}

fn open(flags: &MapFlags, control: &Control, warn: Warn<'_>) -> Result<Raster<'static>> {
    let map = &flags.common.map;
    let options = ReadOptions {
        format: map.format,
        header: map.header,
        band: map.band.map(usize::from),
        nodata: map.nodata.clone(),
        control: control.clone(),
    };
    if !map.paths.iter().any(|path| is_standard_stream(path)) {
        process::set_subject(&map.paths[0].display().to_string());
        return Raster::open_all(&map.paths, &options, warn);
    }
    if map.paths.len() > 1 {
        return Err(Error::usage("standard input cannot be one of several files of a map"));
    }
    process::set_subject("standard input");
    Raster::from_reader(io::stdin().lock(), "standard input", &options, warn)
}

fn outputs(flags: &MapFlags, profile: &Profile, inputs: &[PathBuf]) -> Result<Outputs> {
    let wanted = &flags.common.output;
    if wanted.streams() && wanted.json {
        return Err(Error::usage("-o - and --json would both go to standard output: leave one of them out"));
    }
    let options = SaveOptions {
        paths: wanted.outputs.iter().filter(|path| !is_standard_stream(path)).cloned().collect(),
        to_stream: wanted.streams(),
        overwrite: wanted.overwrite,
        table: wanted.table.clone(),
        fill: wanted.fill.clone(),
        course: wanted.course,
        bare: wanted.bare,
        command: command_line::text(),
        spelling: Spelling::Flags,
    };
    Outputs::new(options, profile, inputs)
}

fn cost_source(
    costs: &CostArgs,
    options: &ReadOptions,
    warn: Warn<'_>,
) -> Result<Option<CostSource<'static>>> {
    if let Some(file) = &costs.cost_map {
        return CostSource::of_map(file, options, warn).map(Some);
    }
    Ok(costs.cost.as_deref().map(CostSource::of_table))
}
