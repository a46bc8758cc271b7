//! The questions by name, from the options that `_regions.py` gives for each.

use std::str::FromStr;

use landbridge_app::answer::Question;
use landbridge_app::questions::breach::Breach;
use landbridge_app::questions::bridge::Bridge;
use landbridge_app::questions::corridors::Corridors;
use landbridge_app::questions::join::Join;
use landbridge_app::questions::label::Label;
use landbridge_app::questions::links::Links;
use landbridge_app::questions::nearest::Nearest;
use landbridge_app::questions::network::Network;
use landbridge_app::questions::plan::Plan;
use landbridge_app::questions::rank::{Rank, Weights};
use landbridge_app::questions::restore::Restore;
use landbridge_app::route::{NamedRoute, RouteSettings};
use landbridge_io::error::Error;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::work;

pub(crate) fn question(name: &str, options: &Bound<'_, PyAny>) -> PyResult<Box<dyn Question + Sync>> {
    let options = Options(options);
    Ok(match name {
        "label" => Box::new(Label),
        "bridge" => Box::new(Bridge(options.route()?)),
        "nearest" => Box::new(Nearest(options.route()?)),
        "network" => Box::new(Network(options.route()?)),
        "links" => Box::new(Links(options.route()?)),
        "rank" => Box::new(Rank {
            route: options.route()?,
            dispersal: options.parse("dispersal")?,
            index: options.parse("index")?,
            probability: options.get("probability")?,
            cutoff: options.get("cutoff")?,
            weights: match options.get("weights") {
                Ok(values) => Some(Weights::Values(values)),
                Err(_) => options.get::<Option<String>>("weights")?.map(Weights::Field),
            },
        }),
        "corridors" => Box::new(Corridors {
            route: options.route()?,
            slack: options.parse("slack")?,
            between: options.parse("between")?,
        }),
        "breach" => Box::new(Breach),
        "plan" => Box::new(Plan { steps: options.get("steps")? }),
        "join" => Box::new(Join { effort: options.effort()? }),
        "restore" => Box::new(Restore {
            budget: options.parse("budget")?,
            start: options.get("start")?,
            effort: options.effort()?,
        }),
        _ => return Err(PyValueError::new_err(format!("there is no question {name}"))),
    })
}

struct Options<'a, 'py>(&'a Bound<'py, PyAny>);

impl<'py> Options<'_, 'py> {
    fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        self.0.get_item(name)?.extract().map_err(Into::into)
    }

    /// An option that is spelt as on the command line.
    fn parse<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<T> {
        self.get::<String>(name)?.parse().map_err(|error: Error| work::raise(error.in_file(name)))
    }

    fn parse_optional<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<Option<T>> {
        if self.0.get_item(name)?.is_none() { Ok(None) } else { self.parse(name).map(Some) }
    }

    fn effort(&self) -> PyResult<u32> {
        Ok(self.get::<u64>("effort")?.try_into().unwrap_or(u32::MAX))
    }

    fn route(&self) -> PyResult<RouteSettings> {
        Ok(RouteSettings {
            route: NamedRoute::parse(&self.get::<String>("route")?).map_err(work::raise)?,
            min_length: self.parse_optional("min_length")?,
            max_length: self.parse_optional("max_length")?,
        })
    }
}
