//! The flags of `restore` and `join`.

use clap::Args;
use landbridge_app::amount::Area;
use landbridge_app::questions::join::Join;
use landbridge_app::questions::restore::Restore;

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchArgs {
    /// Search up to N times as long. The answer depends on N, never on the machine
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    effort: u32,
}

impl SearchArgs {
    pub(crate) fn join(&self) -> Join {
        Join { effort: self.effort }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct RestoreArgs {
    /// The most to spend: a number of cells, a sum of costs, or an area such as 50ha
    #[arg(long, value_name = "B", allow_negative_numbers = true)]
    budget: Area,
    /// A land cell that the region must hold
    #[arg(long, value_name = "ROW,COL", value_parser = position, allow_hyphen_values = true)]
    from: Option<(usize, usize)>,
    #[command(flatten)]
    search: SearchArgs,
}

impl RestoreArgs {
    pub(crate) fn restore(&self) -> Restore {
        Restore { budget: self.budget, start: self.from, effort: self.search.effort }
    }
}

fn position(text: &str) -> Result<(usize, usize), &'static str> {
    let pair =
        text.split_once(',').and_then(|(row, col)| row.trim().parse().ok().zip(col.trim().parse().ok()));
    pair.ok_or("give a row and a column, counted from 0, such as 157,211")
}
