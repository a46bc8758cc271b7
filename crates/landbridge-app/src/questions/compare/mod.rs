//! `compare`: what a change of the map, such as a road, does to connectivity, and to whom.

mod findings;
mod summary;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use clap::{Args, ValueHint};
use landbridge::CompareOptions;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Mention, Warn, message};

use crate::answer::{Findings, Profile, Question};
use crate::habitat::SpeciesOptions;
use crate::landscape::Landscape;
use crate::landscape::request::MapRequest;
use crate::options::input::Input;
use crate::questions::compare::findings::{Compared, Side};
use crate::questions::forecast;
use crate::route::Purpose;

const EXAMPLES: &str = "\
Before is MAP without its burns. After is --after, or else MAP, with the burns.

Examples:
  landbridge compare cover.tif --land 41..43 --block 24 --burn road.gpkg=24 --dispersal 300m -o report.html
  landbridge compare 1976.tif --after 2021.tif --land 1 --dispersal 1km -o change.gpkg -o change.tif";

#[derive(Args)]
#[command(next_help_heading = "Comparing", after_help = EXAMPLES)]
pub struct Compare {
    /// The map afterwards, or its tiles, on the same cells [default: MAP with its burns]
    #[arg(long, value_name = "MAP", num_args = 1.., value_hint = ValueHint::FilePath)]
    after: Vec<Input>,
    #[command(flatten)]
    species: SpeciesOptions,
    #[arg(skip)]
    second_map: Option<Arc<Landscape>>,
}

impl Question for Compare {
    fn profile(&self) -> Profile {
        let tables = &["regions", "regions_after", "bridges", "bridges_after"];
        Profile::of_habitat("compare", tables, &self.species.habitat)
    }

    fn check(&self, _: bool) -> Result<()> {
        self.species.check()
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.species.habitat.inputs()
    }

    fn split_request(&self, before: &mut MapRequest) -> Result<Option<MapRequest>> {
        let mut after = before.clone();
        if !self.after.is_empty() {
            after.source.map.clone_from(&self.after);
        } else if before.source.edits.burn.is_empty() {
            return Err(Error::usage(message![
                "there is nothing to compare: give the change with ",
                option!(burn),
                ", or a later map with ",
                option!(after)
            ]));
        } else if before.source.map.iter().any(Input::is_standard_input) {
            let cause = message![Mention::Question("compare"), " reads the map twice, so it must be a file"];
            return Err(Error::usage(cause));
        }
        before.source.edits.burn.clear();
        Ok(Some(after))
    }

    fn set_second_map(&mut self, landscape: Arc<Landscape>) {
        self.second_map = Some(landscape);
    }

    fn ask(&self, before: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let after =
            self.second_map.clone().ok_or_else(|| Error::usage("there is no map to compare it with"))?;
        check_alike(before, &after).map_err(|error| error.in_file(&after.name))?;
        let after = after.split_cut_regions()?.map_or(after, Arc::new);
        let species = self.species.on(before, warn)?;
        let route_after = self.species.habitat.route.on(&after, Purpose::Habitat, &drop)?;
        if route_after.route != species.route.route {
            let (first, second) = (species.route.name, route_after.name);
            let cause = message![
                "by default one map has the {first} route and the other the {second}: give ",
                option!(route)
            ];
            return Err(Error::usage(cause));
        }
        let mut options = CompareOptions::new(species.route.options.clone(), species.options.clone())
            .bridges_after(route_after.options.clone());
        if let Some(quality) = &species.quality {
            options = options.quality(quality.lookup());
        }
        forecast::of_habitat(2, &species.route.options, &species.options, before, warn);
        let habitats = before.plain_regions()?.habitat_pair(after.plain_regions()?, &options);
        // Costs that the first map lacks would most likely be lacking in the second too.
        let habitats = habitats.map_err(|error| after.explain(error))?;
        forecast::of_graph("comparing", habitats.seconds()?, before, warn);
        let comparison = habitats.compare().map_err(|error| after.explain(error))?;
        let sides = [
            Side::new(comparison.before(), species.route.clone(), species.dispersal)?,
            Side::new(comparison.after(), route_after, species.dispersal)?,
        ];
        Ok(Box::new(Compared { comparison, sides, after, species, causes: OnceLock::new() }))
    }
}

/// Two maps can be compared only cell by cell, and only if their regions are found in the same way.
fn check_alike(before: &Landscape, after: &Landscape) -> Result<()> {
    let ((rows, cols), (rows_after, cols_after)) = (before.shape(), after.shape());
    let difference = if (rows, cols) != (rows_after, cols_after) {
        Some(format!("it has {rows_after} x {cols_after} cells, not {rows} x {cols}"))
    } else if before.unit() != after.unit() {
        Some("its cells have another unit".into())
    } else {
        after.position.differs_from(&before.position, rows, cols)
    };
    if let Some(difference) = difference {
        let name = &before.name;
        return Err(Error::data(message![
            "it does not lie on the cells of {name}: {difference}. Bring it onto them, as with gdalwarp -r near -te -tr"
        ]));
    }
    if before.connectivity != after.connectivity {
        return Err(Error::usage(message!["both maps must have the same ", option!(connectivity)]));
    }
    Ok(())
}
