//! A map cut into the parts that stand or fall together.

use landbridge_support::error::Result;
use landbridge_support::job::Job;
use landbridge_support::{memory, union_find};

use crate::planning::options::PriorityOptions;
use crate::planning::parcel_graph::LAND;
use crate::regions::Regions;
use crate::regions::options::LabelOptions;
use crate::regions::runs::{Run, touching_runs};

/// A part is a connected piece of cells that are alike in today's region, if any, and in their candidate, if any.
pub(super) struct Parts<'a> {
    pub(super) map: &'a Regions,
    /// Row `n` has `runs[row_starts[n]..row_starts[n + 1]]`. A run's `region` is its part, counted from 0.
    runs: Vec<Run>,
    row_starts: Vec<usize>,
    pub(super) weights: Vec<f64>,
    pub(super) owners: Vec<u32>,
    /// These pairs of parts are of one region whenever both exist.
    pub(super) joints: Vec<[u32; 2]>,
}

/// What a run's cells have in common. Their region is 0 if they are not land today.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    region: u32,
    owner: u32,
}

impl<'a> Parts<'a> {
    pub(super) fn new(map: &'a Regions, candidates: &Regions, options: &PriorityOptions) -> Result<Self> {
        let rows = map.grid.rows();
        let job = Job::new(map.control(), "placing candidates", rows);
        let (runs, weights, owners, joints) = Default::default();
        let mut parts = Self { map, runs, row_starts: vec![0], weights, owners, joints };
        let mut kinds = Vec::new();
        for row in 0..rows {
            job.advance(1)?;
            for (run, kind) in overlay(map, candidates, row, options.protects) {
                memory::push(&mut parts.runs, run)?;
                memory::push(&mut kinds, kind)?;
            }
            parts.row_starts.push(parts.runs.len());
        }

        let touching = parts.touching_runs()?;
        let kinds_of = |(a, b): (u32, u32)| (kinds[a as usize], kinds[b as usize]);
        let sets_where = |is_joined: fn((Kind, Kind)) -> bool| {
            union_find::number_sets(
                kinds.len(),
                touching.iter().copied().filter(|&pair| is_joined(kinds_of(pair))),
            )
        };
        let part_of_run = sets_where(|(a, b)| a == b)?;
        parts.runs.iter_mut().zip(&part_of_run).for_each(|(run, number)| run.region = number - 1);
        for (run, kind) in parts.runs.iter().zip(&kinds) {
            if run.region as usize == parts.owners.len() {
                memory::push(&mut parts.owners, kind.owner)?;
            }
        }
        // Two given regions stay apart where they touch, but what is planted joins all that it touches.
        for &(a, b) in &touching {
            let (first, second) = kinds_of((a, b));
            if first != second && (first.region == second.region || first.region.min(second.region) == 0) {
                memory::push(&mut parts.joints, [a, b].map(|run| parts.runs[run as usize].region))?;
            }
        }
        parts.join_scattered_regions(&kinds, &sets_where(|(a, b)| a.region == b.region)?)?;
        parts.joints.sort_unstable();
        parts.joints.dedup();
        parts.weigh(options)?;
        Ok(parts)
    }

    pub(super) fn runs_in(&self, row: usize) -> &[Run] {
        &self.runs[self.row_starts[row]..self.row_starts[row + 1]]
    }

    /// The map whose regions are the parts that `id_of` gives an id above 0.
    pub(super) fn regions(&self, id_of: impl Fn(usize) -> u32 + Sync) -> Result<Regions> {
        let LabelOptions { connectivity, geometry, control, .. } = &self.map.options;
        let options =
            LabelOptions::new().connectivity(*connectivity).geometry(*geometry).control(control.clone());
        Regions::given(self.map.grid.without_land()?, self.map.strip_rows(), &options, |first_row, ids| {
            for (row, ids) in (first_row..).zip(ids.chunks_mut(self.map.grid.cols().max(1))) {
                for run in self.runs_in(row) {
                    ids[run.start as usize..run.end as usize].fill(id_of(run.region as usize));
                }
            }
            Ok(())
        })
    }

    /// The indices of each two runs that touch.
    fn touching_runs(&self) -> Result<Vec<(u32, u32)>> {
        let mut pairs = Vec::new();
        for row in 0..self.map.grid.rows() {
            let (runs, first) = (self.runs_in(row), self.row_starts[row]);
            let above = if row == 0 { &[] } else { self.runs_in(row - 1) };
            let beside = (1..runs.len()).filter(|&right| runs[right - 1].end == runs[right].start);
            let over = touching_runs(above, runs, self.map.connectivity());
            let beside = beside.map(|right| (first + right - 1, first + right));
            for (a, b) in
                beside.chain(over.map(|(upper, lower)| (first - above.len() + upper, first + lower)))
            {
                memory::push(&mut pairs, (a as u32, b as u32))?;
            }
        }
        Ok(pairs)
    }

    /// A region that lies in several pieces today is crossed for free, so its parts are joined through one more,
    /// which has no cells and is never lost. `pieces` numbers today's piece of each run.
    fn join_scattered_regions(&mut self, kinds: &[Kind], pieces: &[u32]) -> Result<()> {
        let mut first_pieces = memory::zeroed::<u32>(self.map.count() as usize + 1)?;
        let mut hubs = memory::collect(first_pieces.iter().map(|_| None))?;
        for (kind, &piece) in kinds.iter().zip(pieces).filter(|(kind, _)| kind.region != 0) {
            let region = kind.region as usize;
            if first_pieces[region] == 0 {
                first_pieces[region] = piece;
            } else if first_pieces[region] != piece && hubs[region].is_none() {
                hubs[region] = Some(self.owners.len() as u32);
                memory::push(&mut self.owners, LAND)?;
            }
        }
        let joints = kinds
            .iter()
            .zip(&self.runs)
            .filter_map(|(kind, run)| Some([run.region, hubs[kind.region as usize]?]));
        memory::append(&mut self.joints, &memory::gather(joints)?)
    }

    fn weigh(&mut self, options: &PriorityOptions) -> Result<()> {
        let mut weights = memory::zeroed::<f64>(self.owners.len())?;
        let job = Job::new(self.map.control(), "weighing candidates", self.map.grid.rows());
        for row in 0..self.map.grid.rows() {
            job.advance(1)?;
            let cell_area = self.map.options.geometry.cell_area(row);
            for run in self.runs_in(row) {
                weights[run.region as usize] +=
                    cell_area * options.quality_of(row, run.start as usize..run.end as usize)?;
            }
        }
        self.weights = weights;
        Ok(())
    }
}

/// The stretches of a row that are land today or may become so. Only land can be protected, and only the rest planted.
fn overlay(map: &Regions, candidates: &Regions, row: usize, protects: bool) -> Vec<(Run, Kind)> {
    let (mut land, mut parcels) = (Vec::new(), Vec::new());
    map.list_runs(row, &mut land);
    candidates.list_runs(row, &mut parcels);
    let (mut land, mut parcels) = (&land[..], &parcels[..]);
    let mut stretches: Vec<(Run, Kind)> = Vec::new();
    let mut start = 0;
    while start != u32::MAX {
        let ((region, region_end), (candidate, candidate_end)) =
            (region_at(&mut land, start), region_at(&mut parcels, start));
        let end = region_end.min(candidate_end);
        let owner = if candidate != 0 && protects == (region != 0) { candidate - 1 } else { LAND };
        if region != 0 || owner != LAND {
            stretches.push((Run { start, end, region }, Kind { region, owner }));
        }
        start = end;
    }
    stretches
}

/// The region at `col`, or 0, and the column where that ends. The runs before `col` are dropped.
fn region_at(runs: &mut &[Run], col: u32) -> (u32, u32) {
    *runs = &runs[runs.iter().take_while(|run| run.end <= col).count()..];
    match runs.first() {
        Some(run) if run.start <= col => (run.region, run.end),
        Some(run) => (0, run.start),
        None => (0, u32::MAX),
    }
}
