//! The three Baekjoon problems.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use landbridge::{BridgeOptions, CellCount, LabelOptions, Regions, Route};
use landbridge_app::questions::breach::needs_64_bits;
use landbridge_io::error::{Error, Result};
use landbridge_io::read::judge::{JudgeHeader, read_judge_map};

use crate::args::Problem;
use crate::args::is_standard_stream;
use crate::drawing::wants_colour;
use crate::explanation::explain;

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
    let is_wide = needs_64_bits((grid.rows(), grid.cols()));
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
        Problem::Breach if is_wide => return print_breach(&regions, |size: u64| (size % 10) as u8, out),
        Problem::Breach => return print_breach(&regions, |size: u32| (size % 10) as u8, out),
    };
    Ok(writeln!(out, "{}", length.unwrap_or(-1.0))?)
}

/// A few rows at a time: at the judge's size, touching fresh memory would take longer than the answer.
fn print_breach<T: CellCount>(
    regions: &Regions,
    last_digit: impl Fn(T) -> u8,
    out: &mut impl Write,
) -> Result<()> {
    let (rows, cols) = (regions.grid().rows(), regions.grid().cols());
    let batch = (30_000 / cols).clamp(1, rows);
    let mut sizes = landbridge_support::memory::zeroed::<T>(batch * cols)?;
    let mut text = vec![b'\n'; batch * (cols + 1)];
    for first_row in (0..rows).step_by(batch) {
        let batch = batch.min(rows - first_row);
        let (sizes, text) = (&mut sizes[..batch * cols], &mut text[..batch * (cols + 1)]);
        regions.fill_breach(first_row, sizes)?;
        landbridge_support::simd::vectorised(
            #[inline(always)]
            || {
                for (line, sizes) in text.chunks_mut(cols + 1).zip(sizes.chunks(cols)) {
                    for (digit, &size) in line.iter_mut().zip(sizes) {
                        *digit = b'0' + last_digit(size);
                    }
                }
            },
        );
        out.write_all(text)?;
    }
    Ok(())
}
