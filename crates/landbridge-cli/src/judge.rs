//! The three Baekjoon problems.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use clap::ValueEnum;
use landbridge::{BridgeOptions, LabelOptions, Regions, Route};
use landbridge_app::questions::breach::needs_64_bits;
use landbridge_io::error::{Error, Result};
use landbridge_io::read::judge::{JudgeHeader, read_judge_map};
use landbridge_support::memory;
use landbridge_support::simd::vectorised;

use crate::args::Problem;
use crate::args::is_standard_stream;
use crate::drawing::wants_colour;
use crate::explanation::explain;

/// How much of the breach map is written at a time.
const BATCH_BYTES: usize = 1 << 15;

/// The problem of the command line that a judge runs, `landbridge judge N`. That needs no parser, and building one
/// is a noticeable part of a run that takes milliseconds.
pub(crate) fn plain_problem(args: &[OsString]) -> Option<Problem> {
    match args {
        [_, command, problem] if command == "judge" => Problem::from_str(problem.to_str()?, false).ok(),
        _ => None,
    }
}

pub(crate) fn solve(problem: Problem, file: &Path, show: bool, out: &mut impl Write) -> Result<()> {
    let name = if is_standard_stream(file) { "standard input".into() } else { file.to_string_lossy() };
    crate::process::set_subject(Some(&name));
    let (header, land) = match problem {
        Problem::ShortestBridge => (JudgeHeader::Side, 1),
        Problem::StraightNetwork => (JudgeHeader::RowsAndColumns, 1),
        Problem::Breach => (JudgeHeader::RowsAndColumns, 0),
    };
    let grid = if is_standard_stream(file) {
        read_judge_map(io::stdin().lock(), header, land)
    } else {
        File::open(file).map_err(Error::from).and_then(|input| read_judge_map(input, header, land))
    };
    let grid = grid.map_err(|error| error.in_file(&name))?;
    let regions = Regions::label(grid, &LabelOptions::new())?;
    if show {
        write!(io::stderr(), "{}", explain(problem, &regions, wants_colour(io::stderr()))?)?;
    }
    let length = match problem {
        Problem::ShortestBridge => regions.bridge(&BridgeOptions::new())?.map(|bridge| bridge.length()),
        Problem::StraightNetwork => {
            let network = regions.network(&BridgeOptions::new().route(Route::Straight).min_length(2))?;
            (regions.count() >= 2 && network.group_count() == 1).then(|| network.bridges().total_length())
        }
        Problem::Breach => return print_breach(&regions, out),
    };
    writeln!(out, "{}", length.unwrap_or(-1.0))?;
    Ok(out.flush()?)
}

/// A row at a time: at the judge's size, touching fresh memory for an image would take longer than the answer.
fn print_breach(regions: &Regions, out: &mut impl Write) -> Result<()> {
    let line_bytes = regions.grid().cols() + 1;
    let mut text = vec![b'\n'; BATCH_BYTES.next_multiple_of(line_bytes)];
    let (mut filled, mut written) = (0, Ok(()));
    regions.visit_breach(&last_digits_of_sizes(regions)?, &mut |sums| {
        // A cell touches at most four regions, so a sum of their last digits fits in a byte.
        let digits = text[filled..].iter_mut().zip(sums);
        vectorised(
            #[inline(always)]
            || digits.for_each(|(digit, &sum)| *digit = b'0' + sum as u8 % 10),
        );
        filled += line_bytes;
        if filled == text.len() {
            (filled, written) = (0, out.write_all(&text));
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written?;
    out.write_all(&text[..filled])?;
    Ok(out.flush()?)
}

/// Indexed by region.
fn last_digits_of_sizes(regions: &Regions) -> Result<Vec<u32>> {
    if needs_64_bits((regions.grid().rows(), regions.grid().cols())) {
        return Ok(memory::collect(
            regions.count_sizes::<u64>()?.into_iter().map(|size| (size % 10) as u32),
        )?);
    }
    let mut sizes = regions.count_sizes::<u32>()?;
    vectorised(
        #[inline(always)]
        || sizes.iter_mut().for_each(|size| *size %= 10),
    );
    Ok(sizes)
}
