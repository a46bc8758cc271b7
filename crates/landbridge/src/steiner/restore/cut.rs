//! The part of a tree, with its root, that has the most area for a budget: a knapsack on a tree.
//!
//! A chain of cells is of use only as a whole, so an *item* is a region or a fork, with the chain above it.
//! List the items so that each is followed by all those below it. An item is either taken, or skipped with
//! all those:
//!
//! ```text
//! choices(i) = choices(after i's subtree)  together with  item i + choices(i + 1)
//! ```
//!
//! Of the choices, only those are kept that no other beats in both cost and area.
//!
//! That is exact, but slow for a large tree, in which nearly every item is plainly in or plainly out. So area
//! is priced at the rate at which the profitable part of the tree just fits the budget, and only the items
//! whose place at that price is least clear are left to the knapsack.

use crate::steiner::graph::Node;
use crate::steiner::tree::Tree;
use crate::steiner::work::Work;
use landbridge_support::error::Result;
use landbridge_support::memory;

/// The most items that the knapsack decides.
const CORE_ITEMS: usize = 300;
/// More choices than this are thinned to about so many, evenly by cost.
const MOST_CHOICES: u64 = 1000;

struct Item {
    node: Node,
    /// The index of the item above, and the index after its subtree.
    parent: usize,
    end: usize,
    cost: u64,
    area: u64,
}

/// The cells of the best part of `tree` that holds `root` and costs at most `budget`.
pub(super) fn best_part(
    tree: &mut Tree,
    root: Node,
    areas: &[u64],
    budget: u64,
    work: &mut Work,
) -> Result<Vec<Node>> {
    tree.hang(root, root);
    let items = list_items(tree, root, areas)?;
    work.add(tree.graph.len() / 4 + 50 * items.len())?;
    let margins = margins(&items, budget)?;

    // An item's margin is never above its parent's. So the items that are in, and the core after them, each
    // hold the parents of all their members.
    let mut order = memory::collect(1..items.len())?;
    order.sort_unstable_by(|&a, &b| margins[b].total_cmp(&margins[a]).then(a.cmp(&b)));
    let profitable = order.partition_point(|&item| margins[item] > 0.0);
    let (taken, rest) = order.split_at_mut(profitable.saturating_sub(CORE_ITEMS / 2));
    let core_len = rest.len().min(CORE_ITEMS);
    let core = &mut rest[..core_len];
    core.sort_unstable();
    let room = budget - taken.iter().map(|&item| items[item].cost).sum::<u64>();
    let chosen = knapsack(&items, core, room, work)?;

    memory::gather(
        taken
            .iter()
            .chain(&chosen)
            .flat_map(|&item| chain(tree, items[item].node))
            .filter(|&node| !tree.graph.is_region(node)),
    )
}

/// A key node and the cells above it, up to the next key node.
fn chain<'a>(tree: &'a Tree, key: Node) -> impl Iterator<Item = Node> + 'a {
    std::iter::successors(Some(key), |&node| Some(tree.parent(node)).filter(|&parent| !tree.is_key(parent)))
}

/// The items in preorder. The first is the root.
fn list_items(tree: &Tree, root: Node, areas: &[u64]) -> Result<Vec<Item>> {
    let keys = tree.nodes().filter(|&node| node != root && tree.is_key(node));
    let mut edges =
        memory::gather(keys.map(|key| (tree.parent(chain(tree, key).last().unwrap_or(key)), key)))?;
    edges.sort_unstable();
    let mut items = Vec::new();
    let mut pending = vec![(root, 0)];
    while let Some((node, parent)) = pending.pop() {
        let below =
            edges[edges.partition_point(|edge| edge.0 < node)..].iter().take_while(|edge| edge.0 == node);
        for &(_, child) in below {
            memory::push(&mut pending, (child, items.len()))?;
        }
        let cost = chain(tree, node).map(|node| tree.graph.cost(node)).sum();
        let area = areas.get(node as usize).copied().unwrap_or(0);
        let end = items.len() + 1;
        memory::push(&mut items, Item { node, parent, end, cost, area })?;
    }
    for index in (1..items.len()).rev() {
        let parent = items[index].parent;
        items[parent].end = items[parent].end.max(items[index].end);
    }
    Ok(items)
}

/// For each item, the most profit with it less the most profit without it, at the highest rate at which the
/// items with a margin above 0 fit the budget.
fn margins(items: &[Item], budget: u64) -> Result<Vec<f64>> {
    let mut margins = memory::zeroed(items.len())?;
    let mut fitting: f64 = 1e-30;
    let mut too_high = 1e30;
    for _ in 0..36 {
        let rate = (fitting * too_high).sqrt();
        if fill_margins(items, rate, &mut margins) <= budget { fitting = rate } else { too_high = rate }
    }
    fill_margins(items, fitting, &mut margins);
    Ok(margins)
}

/// Gives the cost of the items whose margins are above 0.
fn fill_margins(items: &[Item], rate: f64, margins: &mut [f64]) -> u64 {
    // First the profit of each item with the best of its subtree. Rates differ a little, to break ties.
    margins.fill(0.0);
    for (index, item) in items.iter().enumerate().skip(1).rev() {
        let own_rate = rate * (1.0 + 1e-4 * index as f64 / items.len() as f64);
        margins[index] += item.area as f64 * own_rate - item.cost as f64;
        margins[item.parent] += margins[index].max(0.0);
    }
    margins[0] = f64::INFINITY;
    let mut cost = 0;
    for (index, item) in items.iter().enumerate().skip(1) {
        let above = margins[item.parent];
        margins[index] =
            if above > 0.0 { above.min(margins[index]) } else { above + margins[index].min(0.0) };
        cost += if margins[index] > 0.0 { item.cost } else { 0 };
    }
    cost
}

/// The best of the `core` items, which are in preorder, for `room`.
fn knapsack(items: &[Item], core: &[usize], room: u64, work: &mut Work) -> Result<Vec<usize>> {
    let after_subtree = |place: usize| core.partition_point(|&item| item < items[core[place]].end);
    // For each place, the choices from there on as (cost, area), rising in both.
    let mut choices = vec![vec![(0, 0)]; core.len() + 1];
    for (place, &item) in core.iter().enumerate().rev() {
        let Item { cost, area, .. } = items[item];
        let taking = choices[place + 1].iter().map(|choice| (choice.0 + cost, choice.1 + area));
        let mut all = choices[after_subtree(place)].clone();
        all.extend(taking.take_while(|choice| choice.0 <= room));
        work.add(2 * all.len())?;
        choices[place] = unbeaten(all, room);
    }

    let mut chosen = Vec::new();
    let mut choice = choices[0][choices[0].len() - 1];
    let mut place = 0;
    while let Some(&item) = core.get(place) {
        if choices[after_subtree(place)].binary_search(&choice).is_ok() {
            place = after_subtree(place);
        } else {
            chosen.push(item);
            choice = (choice.0 - items[item].cost, choice.1 - items[item].area);
            place += 1;
        }
    }
    Ok(chosen)
}

/// The choices that have more area than every cheaper one. The cheapest of them always stays.
fn unbeaten(mut choices: Vec<(u64, u64)>, room: u64) -> Vec<(u64, u64)> {
    choices.sort_by_key(|&(cost, area)| (cost, std::cmp::Reverse(area)));
    choices.dedup_by(|choice, cheaper| choice.1 <= cheaper.1);
    if choices.len() as u64 > MOST_CHOICES {
        let width = room / MOST_CHOICES + 1;
        let bands = choices.chunk_by(|a, b| a.0.div_ceil(width) == b.0.div_ceil(width));
        choices = bands.map(|band| band[band.len() - 1]).collect();
    }
    choices
}
