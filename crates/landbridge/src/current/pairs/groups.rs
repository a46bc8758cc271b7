//! The groups of regions between which current can pass. Each is a circuit of its own.

use std::ops::Range;

use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::memory;
use rustc_hash::FxHashMap;

use crate::current::circuit::Circuit;
use crate::current::conductor::Conductor;
use crate::current::pieces::Pieces;

/// Part of a row of the map.
pub(super) struct Stretch {
    pub(super) row: usize,
    pub(super) cols: Range<usize>,
}

#[derive(Default)]
pub(super) struct Group {
    /// The numbers of its regions, in order. A *member* is an index into this.
    pub(super) regions: Vec<u32>,
    /// Its land in scan order, with the member that each stretch belongs to.
    pub(super) land: Vec<(Stretch, usize)>,
    /// All the cells that its current can reach, in scan order. A region alone has none.
    pub(super) cells: Vec<Stretch>,
    /// The rows and the columns that hold those cells.
    pub(super) rows: Range<usize>,
    pub(super) cols: Range<usize>,
}

/// Gives the groups in the order of their first regions.
pub(super) fn find_groups(conductor: &Conductor<'_>) -> Result<Vec<Group>> {
    let ((rows, cols), regions) = (conductor.shape(), conductor.regions);
    let job = Job::new(regions.control(), "finding groups", rows);
    let mut pieces = Pieces::new(conductor.rules.connectivity());
    let (mut costs, mut runs, mut land) = (memory::zeroed(cols)?, Vec::new(), Vec::new());
    let mut homes = memory::collect((0..regions.count()).map(|_| None))?;
    for row in 0..rows {
        conductor.read(row, 0..cols, &mut costs);
        pieces.add_row(&costs)?;
        regions.list_runs(row, &mut runs);
        for run in runs.drain(..) {
            // A region is one node, so it joins all the pieces that it lies in.
            let piece = pieces.piece_at(row, run.start as usize);
            pieces.join(*homes[run.region as usize - 1].get_or_insert(piece), piece);
            memory::push(
                &mut land,
                (Stretch { row, cols: run.start as usize..run.end as usize }, run.region),
            )?;
        }
        job.advance(1)?;
    }

    let (mut groups, mut group_of_piece) = (Vec::<Group>::new(), FxHashMap::default());
    let mut places = memory::with_capacity(homes.len())?;
    for (region, home) in (1..).zip(homes) {
        let next = groups.len();
        let group = home.map_or(next, |home| *group_of_piece.entry(pieces.current(home)).or_insert(next));
        if group == next {
            memory::push(&mut groups, Group::default())?;
        }
        places.push((group, groups[group].regions.len()));
        groups[group].regions.push(region);
    }
    for (stretch, region) in land {
        let (group, member) = places[region as usize - 1];
        memory::push(&mut groups[group].land, (stretch, member))?;
    }
    for (piece, row, cols) in pieces.runs() {
        if let Some(&group) = group_of_piece.get(&piece).filter(|&&group| groups[group].regions.len() > 1) {
            groups[group].add_cells(Stretch { row, cols })?;
        }
    }
    Ok(groups)
}

impl Group {
    fn add_cells(&mut self, stretch: Stretch) -> Result<()> {
        if self.cells.is_empty() {
            (self.rows.start, self.cols) = (stretch.row, stretch.cols.clone());
        }
        self.rows.end = stretch.row + 1;
        self.cols = self.cols.start.min(stretch.cols.start)..self.cols.end.max(stretch.cols.end);
        memory::push(&mut self.cells, stretch)
    }

    /// The circuit of the group's rectangle, in which all other cells are blocked.
    pub(super) fn circuit(&self, conductor: &Conductor<'_>) -> Result<Circuit> {
        let mut cells = self.cells.iter().peekable();
        Circuit::new((self.rows.len(), self.cols.len()), conductor.rules, conductor.least, |row, costs| {
            let row = self.rows.start + row;
            while let Some(Stretch { cols, .. }) = cells.next_if(|stretch| stretch.row == row) {
                conductor.read(row, cols.clone(), &mut costs[cols.start - self.cols.start..]);
            }
            Ok(conductor.aspect(row as isize))
        })
    }

    /// The nodes of a stretch in that circuit.
    pub(super) fn nodes(&self, circuit: &Circuit, stretch: &Stretch) -> Range<usize> {
        let first = circuit.node(stretch.row - self.rows.start, stretch.cols.start - self.cols.start);
        first..first + stretch.cols.len()
    }
}
