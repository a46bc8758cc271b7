//! `flow`: electric current over the costs, between regions or everywhere, and its pinch points.

mod findings;
mod forecast;
mod pinch_points;
mod wording;

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use landbridge::{Connectivity, FlowOptions, MovingWindow};
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};

use crate::amount::Length;
use crate::answer::{Findings, Profile, Question};
use crate::landscape::Landscape;
use crate::options::input::Input;
use crate::options::whole;
use crate::questions::flow::findings::{Found, WindowUsed};

#[derive(Args)]
#[command(next_help_heading = "Flow")]
pub struct Flow {
    /// Find the current everywhere, from the sources within this distance of each place: 5km, or a number in the
    /// map's unit [default: between each pair of regions]
    #[arg(long, value_name = "LENGTH")]
    radius: Option<Length>,
    /// The odd number of cells from one window to the next [default: up to a tenth of the radius]
    #[arg(long, value_name = "N", value_parser = whole::<usize>(1))]
    stride: Option<usize>,
    /// A raster of each cell's strength as a source [default: 1 for land]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    source_map: Option<Input>,
    /// Divide by the current that there would be if every cost were 1
    #[arg(long)]
    normalize: bool,
    /// What is averaged between two neighbouring cells
    #[arg(long, value_name = "KIND", default_value = "resistance")]
    average: Average,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Average {
    /// their costs
    Resistance,
    /// the inverses of their costs
    Conductance,
}

impl From<Average> for landbridge::Average {
    fn from(average: Average) -> Self {
        match average {
            Average::Resistance => Self::Resistance,
            Average::Conductance => Self::Conductance,
        }
    }
}

impl Question for Flow {
    fn profile(&self) -> Profile {
        let tables: &[_] = match self.radius {
            None => &["pairs", "regions", "pinch_points"],
            Some(_) => &["pinch_points", "regions"],
        };
        Profile {
            layer_legend: Some("current"),
            needs_gap: self.radius.is_none(),
            opens_cells: false,
            uses_costs: true,
            given_regions_make_costs: true,
            ..Profile::new("flow", tables, "pinch point")
        }
    }

    fn check(&self, _: bool) -> Result<()> {
        let of_window = [
            (option!(stride), self.stride.is_some()),
            (option!(source_map), self.source_map.is_some()),
            (option!(normalize), self.normalize),
        ];
        match of_window.into_iter().find(|&(_, is_given)| is_given) {
            Some((setting, _)) if self.radius.is_none() => Err(Error::usage(message![
                setting,
                " applies to a moving window: give its ",
                option!(radius)
            ])),
            _ if self.stride.is_some_and(|stride| stride.is_multiple_of(2)) => {
                Err(Error::usage(message![option!(stride), " must be odd, so that each square has a centre"]))
            }
            _ => Ok(()),
        }
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.source_map.iter().filter_map(Input::path).map(PathBuf::from).collect()
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        let moves = landscape.moves.unwrap_or(Connectivity::Eight);
        let mut options =
            FlowOptions::new().moves(moves).squeeze(landscape.squeeze).average(self.average.into());
        if landscape.costs().is_some() || landscape.given_ids().is_some() {
            options = options.costs(landscape.resistance()?.lookup());
        } else if self.radius.is_some() && !landscape.names_land {
            return Err(Error::usage(message![
                "say what conducts: give a raster of resistances with ",
                option!(cost_map),
                ", which may be the map itself, or choose the sources with ",
                option!(land),
                " and price the values with ",
                option!(cost)
            ]));
        }
        let radius = self
            .radius
            .map(|Length(radius)| radius.in_unit(landscape.unit(), option!(radius)))
            .transpose()?;
        if let Some(radius) = radius {
            options = options.everywhere(self.window(radius, landscape, warn)?);
        }

        let (regions, explain) = (landscape.plain_regions()?, |error| explain(error, landscape));
        let forecast = regions.flow_forecast(&options).map_err(explain)?;
        forecast::check(forecast, landscape, warn)?;
        let flow = regions.flow(&options).map_err(explain)?;
        let window = radius.zip(forecast.stride).map(|(radius, stride)| WindowUsed {
            radius,
            stride,
            is_normalized: self.normalize,
        });
        Ok(Box::new(Found::new(flow, window, landscape)?))
    }
}

impl Flow {
    fn window(&self, radius: f64, landscape: &Landscape, warn: Warn<'_>) -> Result<MovingWindow> {
        let mut window = MovingWindow::new(radius).normalize(self.normalize);
        if let Some(stride) = self.stride {
            window = window.stride(stride);
        }
        if let Some(input) = &self.source_map {
            let strength_at = landscape.amounts(input, warn)?;
            window = window.sources(move |row, col| strength_at(row, col));
        }
        Ok(window)
    }
}

/// An error of the engine, with what to try.
fn explain(error: landbridge::Error, landscape: &Landscape) -> Error {
    match error {
        landbridge::Error::NoResistance { .. } => Error::data(message![
            error,
            ": give such cells a small cost, or block them with ",
            option!(block)
        ]),
        landbridge::Error::NotConverged => {
            Error::data(message![error, ": lower the greatest, or block those cells with ", option!(block)])
        }
        landbridge::Error::TooManyLinks => {
            Error::data(message!["there are too many pairs of regions: ", forecast::fewer_regions(landscape)])
        }
        _ => landscape.explain(error),
    }
}
