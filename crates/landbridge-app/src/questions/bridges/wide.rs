//! `network` and `links`, which can be asked for a unit that is wider than a cell.

use clap::Args;
use landbridge::Route;
use landbridge_io::error::{Error, Result};
use landbridge_io::message::{Warn, message};

use crate::answer::{Findings, Profile, Question};
use crate::landscape::Landscape;
use crate::options::whole;
use crate::questions::bridges::{BridgeQuestion, Wanted};
use crate::route::{NamedRoute, Purpose, RouteOptions, WideUnit};

#[derive(Args)]
pub(in crate::questions) struct WideQuestion<W: Wanted> {
    #[command(flatten)]
    question: BridgeQuestion<W>,
    /// Make room for a unit of N by N cells to pass (path only)
    #[arg(long, value_name = "N", default_value = "1", value_parser = whole::<usize>(1), help_heading = "Bridges")]
    width: usize,
}

impl<W: Wanted> Question for WideQuestion<W> {
    fn profile(&self) -> Profile {
        self.question.profile()
    }

    fn check(&self, has_costs: bool) -> Result<()> {
        let is_path = self.question.route.named().map_or(!has_costs, |route| route == Route::Path);
        if self.width > 1 && !is_path {
            let path = option!(route).set_to("path");
            return Err(Error::usage(message![
                option!(width),
                " applies only to ",
                path,
                ", which takes no costs"
            ]));
        }
        self.question.check(has_costs)
    }

    fn ask(&self, landscape: &Landscape, warn: Warn<'_>) -> Result<Box<dyn Findings>> {
        if self.width == 1 {
            return self.question.ask(landscape, warn);
        }
        if landscape.plain_regions()?.given_ids().is_some() {
            return Err(Error::usage(message![option!(width), " does not work with ", option!(regions)]));
        }
        let path = RouteOptions { route: Some(NamedRoute::of(Route::Path)), ..self.question.route };
        let mut route = path.on(landscape, Purpose::Bridges, warn)?;
        let unit = route.wide_unit.insert(WideUnit::on(landscape, self.width)?).clone();
        Ok(Box::new(W::find(&unit.places, route, warn)?))
    }
}
