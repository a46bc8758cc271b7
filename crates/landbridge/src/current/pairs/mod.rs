//! Current between every pair of regions.
//!
//! The plain algorithm solves the circuit once for each pair. But voltages add, so `k` regions need only `k - 1`
//! solves. *Field* `j` has 1 volt on region `j` and 0 on the others, and any pair's voltages are a combination of the
//! fields. [`terminals`] finds the combinations and the resistances, and [`sum`] adds up the currents.

mod groups;
mod sum;
mod terminals;

use landbridge_support::control::Control;
use landbridge_support::error::{Error, MAX_LINKS, Result};
use landbridge_support::job::Job;
use landbridge_support::memory;

use crate::current::circuit::{BEST_CONDUCTANCE, Circuit};
use crate::current::conductor::Conductor;
use crate::current::flow::{Flow, FlowForecast, Pair};
use crate::current::lanes::Lanes;
use crate::current::multigrid::hierarchy::Hierarchy;
use crate::current::multigrid::{self, Fields, Solver, TOLERANCE};
use crate::current::pairs::groups::{Group, find_groups};
use crate::current::pairs::sum::PairSum;
use crate::current::pairs::terminals::Terminals;

/// More lanes are quicker but take more memory. A group has as many as keep it within this.
const MEMORY_FOR_LANES: f64 = 1.9e9;

pub(super) fn flow(conductor: &Conductor<'_>) -> Result<Flow> {
    let ((rows, cols), regions) = (conductor.shape(), conductor.regions);
    let groups = find_groups(conductor)?;
    if groups.iter().map(Group::pair_count).sum::<f64>() > MAX_LINKS as f64 {
        return Err(Error::TooManyLinks);
    }
    let mut flow = Flow {
        currents: memory::zeroed(rows * cols)?,
        pairs: Vec::new(),
        groups: memory::zeroed(regions.count() as usize)?,
        region_currents: memory::zeroed(regions.count() as usize)?,
    };
    for (number, group) in (1..).zip(&groups) {
        group.regions.iter().for_each(|&region| flow.groups[region as usize - 1] = number);
        match group.lanes() {
            _ if group.regions.len() == 1 => {}
            1 => add_group::<1>(group, conductor, &mut flow)?,
            4 => add_group::<4>(group, conductor, &mut flow)?,
            _ => add_group::<8>(group, conductor, &mut flow)?,
        }
    }
    flow.pairs.sort_unstable_by_key(|pair| (pair.from, pair.to));
    conductor.mark_blocked(&mut flow.currents);
    Ok(flow)
}

pub(super) fn forecast(conductor: &Conductor<'_>) -> Result<FlowForecast> {
    let ((rows, cols), groups) = (conductor.shape(), find_groups(conductor)?);
    let solving = groups.iter().map(|group| group.bytes(group.lanes())).fold(0.0, f64::max);
    let answer = 4.0 * (rows * cols) as f64 + 16.0 * groups.iter().map(Group::pair_count).sum::<f64>();
    Ok(FlowForecast {
        seconds: groups.iter().map(Group::seconds).sum(),
        bytes: solving + answer,
        stride: None,
    })
}

impl Group {
    fn fields(&self) -> usize {
        self.regions.len() - 1
    }

    fn pair_count(&self) -> f64 {
        self.regions.len() as f64 * self.fields() as f64 / 2.0
    }

    fn node_count(&self) -> f64 {
        (self.rows.len() * Circuit::pitch_for(self.cols.len())) as f64
    }

    fn bytes(&self, lanes: usize) -> f64 {
        let fields = 8.0 * self.fields().next_multiple_of(lanes) as f64;
        self.node_count() * (fields + multigrid::bytes_per_node(lanes)) + 48.0 * self.pair_count()
    }

    /// Where the fields alone take most of the memory, fewer lanes would save little of it.
    fn lanes(&self) -> usize {
        let fits = |&lanes: &usize| self.bytes(lanes) <= MEMORY_FOR_LANES.max(1.2 * self.bytes(1));
        let useful: &[usize] = match self.fields() {
            ..=1 => &[],
            2..=4 => &[4],
            _ => &[8, 4],
        };
        useful.iter().copied().find(fits).unwrap_or(1)
    }

    fn seconds(&self) -> f64 {
        let (fields, lanes) = (self.fields() as f64, self.lanes());
        let solving = self.fields().div_ceil(lanes) as f64 * multigrid::seconds_per_node(lanes);
        self.node_count() * (solving + 1e-10 * fields * fields) + 1e-9 * fields.powi(3)
    }
}

/// Adds the pairs and the currents of one group to `flow`.
fn add_group<const N: usize>(group: &Group, conductor: &Conductor<'_>, flow: &mut Flow) -> Result<()> {
    let (control, members) = (conductor.regions.control(), group.regions.len());
    let circuit = group.circuit(conductor)?;
    let (batches, terminals) = solve_fields::<N>(group, &circuit, control)?;
    for (a, &from) in group.regions.iter().enumerate() {
        let pairs = (a + 1..members).map(|b| {
            let resistance = terminals.resistance(a, b) * BEST_CONDUCTANCE * conductor.least;
            Pair { from, to: group.regions[b], resistance }
        });
        memory::extend(&mut flow.pairs, pairs)?;
    }

    let job = Job::new(control, "summing currents", circuit.rows);
    let currents =
        PairSum { circuit: &circuit, batches: &batches, terminals: &terminals, members }.currents(&job)?;
    drop(batches);
    // Each region is an end of so many pairs, and half of the ampere that is fed in or drawn off counts.
    let mut totals = vec![group.fields() as f64 / 2.0; members];
    for (stretch, member) in &group.land {
        totals[*member] +=
            currents[group.nodes(&circuit, stretch)].iter().map(|&amps| f64::from(amps)).sum::<f64>();
    }
    let cols = conductor.shape().1;
    for stretch in &group.cells {
        flow.currents[stretch.row * cols..][stretch.cols.clone()]
            .copy_from_slice(&currents[group.nodes(&circuit, stretch)]);
    }
    for (stretch, member) in &group.land {
        flow.currents[stretch.row * cols..][stretch.cols.clone()].fill(totals[*member] as f32);
    }
    group
        .regions
        .iter()
        .zip(totals)
        .for_each(|(&region, total)| flow.region_currents[region as usize - 1] = total);
    Ok(())
}

/// A field's error grows with the multiple of it that a pair takes, which is known only from the fields. So each
/// round takes its goals from the round before.
fn solve_fields<const N: usize>(
    group: &Group,
    circuit: &Circuit,
    control: &Control,
) -> Result<(Vec<Fields<N>>, Terminals)> {
    let hierarchy = Hierarchy::new(
        circuit,
        group.land.iter().map(|(stretch, _)| group.nodes(circuit, stretch)),
        control,
    )?;
    let mut solver = Solver::<N>::new(&hierarchy)?;
    let zeros = (0..group.fields().div_ceil(N))
        .map(|_| memory::zeroed::<Lanes<f64, N>>(circuit.len()).map(Fields::new));
    let mut batches = zeros.collect::<Result<Vec<_>>>()?;
    for (stretch, member) in group.land.iter().filter(|(_, member)| *member < group.fields()) {
        batches[member / N].volts[group.nodes(circuit, stretch)]
            .iter_mut()
            .for_each(|volts| volts.0[member % N] = 1.0);
    }

    let job = Job::new(control, "solving the circuit", batches.len() * multigrid::USUAL_STEPS);
    let mut goals = vec![[0.0; N]; batches.len()];
    loop {
        for (fields, &goal) in batches.iter_mut().zip(&goals).filter(|(fields, goal)| !fields.meet(**goal)) {
            solver.improve(fields, &[], goal, &job)?;
        }
        let terminals = Terminals::new(group, circuit, &batches)?;
        for (field, goal) in goals.as_flattened_mut().iter_mut().enumerate().take(group.fields()) {
            *goal = (TOLERANCE / terminals.greatest_volts(field)).powi(2) / BEST_CONDUCTANCE;
        }
        if batches.iter().zip(&goals).all(|(fields, &goal)| fields.meet(goal)) {
            return Ok((batches, terminals));
        }
    }
}
