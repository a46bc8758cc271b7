//! Importance against removing each node and each link in turn, and summing all the pairs again.

use std::ops::ControlFlow;

use fastrand::Rng;

use crate::tests::links::label;
use crate::{BridgeOptions, Control, Error, HabitatGraph, Importance, Index, RankOptions, rank_graph};

type Link = (u32, u32, f64);

#[derive(Debug)]
struct Graph {
    weights: Vec<f64>,
    links: Vec<Link>,
    index: Index,
    dispersal: f64,
    cutoff: f64,
}

impl Graph {
    /// Points on a lattice with their distances, which makes ties and useless links, or any links at all.
    fn random(rng: &mut Rng, node_count: usize) -> Self {
        let points: Vec<_> = (0..node_count).map(|_| [rng.i32(0..9), rng.i32(0..9)]).collect();
        let kind = rng.u8(..4);
        let max_length = rng.choice([2.0, 3.0, 5.0, 20.0]).unwrap();
        let mut links = Vec::new();
        for (a, b) in (0..node_count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let [rows, cols] = [0, 1].map(|axis| f64::from(points[a][axis] - points[b][axis]).abs());
            let length = match kind {
                0 => rows + cols,
                1 => (rows.hypot(cols) - 1.0).max(0.0),
                2 if a == b + 1 || a - b == node_count - 1 || rng.u8(..60) == 0 => rng.f64() * 2.0,
                2 => continue,
                _ => f64::from(rng.u8(..24)),
            };
            if length <= max_length {
                links.push((a as u32 + 1, b as u32 + 1, length));
            }
        }
        if let Some(&(from, to, _)) = rng.choice(&links) {
            links.push((to, from, rng.choice([0.0, 1.0, 2.0]).unwrap()));
        }
        let mut weights: Vec<_> =
            points.iter().map(|_| rng.choice([0.0, 1.0, 1.0, 2.5, 40.0]).unwrap()).collect();
        weights[0] += 1.0;
        let index = rng.choice([Index::Pc, Index::Pc, Index::Iic]).unwrap();
        let cutoff = if index == Index::Pc { rng.choice([0.0, 0.0, 0.01, 0.25, 1.0]).unwrap() } else { 0.0 };
        Self { weights, links, index, dispersal: rng.choice([0.05, 1.0, 2.0, 4.0]).unwrap(), cutoff }
    }

    /// Specks and a few large patches on a strip of land, as on a map: far parts of the tree outlast a source.
    fn map_like(rng: &mut Rng, node_count: usize) -> Self {
        let mut disc = || (rng.f64() * 30.0, rng.f64() * 8.0, rng.choice([0.1, 0.1, 0.2, 0.4, 1.2]).unwrap());
        let discs: Vec<(f64, f64, f64)> = (0..node_count).map(|_| disc()).collect();
        let grain = rng.choice([0.5, 1e-9]).unwrap();
        let pairs = (0..node_count).flat_map(|a| (0..a).map(move |b| (a, b)));
        let links = pairs.filter_map(|(a, b)| {
            let gap = (discs[a].0 - discs[b].0).hypot(discs[a].1 - discs[b].1) - discs[a].2 - discs[b].2;
            (gap < 2.5).then_some((a as u32 + 1, b as u32 + 1, (gap.max(0.0) / grain).ceil() * grain))
        });
        let weights = discs.iter().map(|disc| if disc.2 == 0.2 { 0.0 } else { disc.2 * disc.2 }).collect();
        Self { weights, links: links.collect(), index: Index::Pc, dispersal: 1.0, cutoff: 0.0 }
    }

    fn built(&self, threads: usize) -> HabitatGraph {
        let options = RankOptions::new(self.dispersal).index(self.index).cutoff(self.cutoff);
        HabitatGraph::new(&self.weights, self.links.clone(), &options, &Control::new().threads(threads))
            .unwrap()
    }

    fn rank(&self, threads: usize) -> Importance {
        self.built(threads).importance().unwrap()
    }

    /// Each pair's part of the numerator, by Floyd and Warshall's algorithm, with only the links that are kept.
    fn terms(&self, is_kept: impl Fn(usize, Link) -> bool) -> Vec<Vec<f64>> {
        let count = self.weights.len();
        let mut far = vec![vec![f64::INFINITY; count]; count];
        (0..count).for_each(|node| far[node][node] = 0.0);
        for (_, &(from, to, length)) in
            self.links.iter().enumerate().filter(|&(index, &link)| is_kept(index, link))
        {
            let (a, b) = (from as usize - 1, to as usize - 1);
            if self.index == Index::Pc || length <= self.dispersal {
                far[a][b] = far[a][b].min(if self.index == Index::Pc { length } else { 1.0 });
                far[b][a] = far[a][b];
            }
        }
        for via in 0..count {
            for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
                far[a][b] = far[a][b].min(far[a][via] + far[via][b]);
            }
        }
        let reach = |far: f64| match self.index {
            Index::Pc => {
                Some(0.5f64.powf(far / self.dispersal)).filter(|&reach| reach >= self.cutoff * (1.0 - 1e-13))
            }
            Index::Iic => Some(1.0 / (1.0 + far)),
        };
        let term = |a: usize, b: usize| self.weights[a] * self.weights[b] * reach(far[a][b]).unwrap_or(0.0);
        (0..count).map(|a| (0..count).map(|b| term(a, b)).collect()).collect()
    }

    fn check(&self) {
        let sum = |terms: Vec<Vec<f64>>| terms.into_iter().flatten().sum::<f64>();
        let terms = self.terms(|_, _| true);
        let whole = sum(terms.clone());
        let agree = |per_cent: f64, part: f64| {
            assert!(per_cent >= 0.0 && (per_cent - 100.0 * part / whole).abs() < 1e-10, "{self:?}");
        };
        let importance = self.rank(1);
        agree(100.0, importance.numerator());
        let reachability = self.built(1).reachability().unwrap();
        agree(100.0, reachability.numerator());
        for (index, node) in importance.nodes().iter().enumerate() {
            let id = index as u32 + 1;
            let intra = terms[index][index];
            let rest = sum(self.terms(|_, (from, to, _)| from != id && to != id)) - intra;
            agree(node.total(), whole - rest);
            agree(node.intra(), intra);
            agree(
                100.0 * self.weights[index] * reachability.nodes()[index] / whole,
                terms[index].iter().sum(),
            );
            agree(node.flux(), 2.0 * (terms[index].iter().sum::<f64>() - intra));
        }
        assert_eq!(importance.links().len(), self.links.len());
        for (removed, &link) in importance.links().iter().enumerate() {
            agree(link, whole - sum(self.terms(|index, _| index != removed)));
        }
    }
}

#[test]
fn importance_is_what_each_removal_loses() {
    let mut rng = Rng::with_seed(2007);
    for round in 0..600 {
        let node_count = if round % 100 == 0 { 30 } else { rng.usize(1..15) };
        Graph::random(&mut rng, node_count).check();
    }
}

/// The least dispersal puts the horizon within the graph, and the cutoffs put their rims across it.
#[test]
fn losses_that_serve_many_sources_are_still_what_each_removal_loses() {
    let mut rng = Rng::with_seed(2022);
    for (dispersal, cutoff) in [(2.0, 0.0), (0.1, 0.0), (1.0, 1e-3), (1.0, 1e-5), (2.0, 0.02)] {
        for _ in 0..3 {
            Graph { dispersal, cutoff, ..Graph::map_like(&mut rng, 48) }.check();
        }
    }
    Graph { index: Index::Iic, dispersal: 2.5, ..Graph::map_like(&mut rng, 48) }.check();
}

#[test]
fn a_forecast_follows_the_work_and_not_the_size() {
    let seconds = |group: u32| {
        let links = (1..60_000).filter(|node| node % group != 0).map(|node| (node, node + 1, 1.0));
        let options = RankOptions::new(1.0).index(Index::Iic);
        let graph =
            HabitatGraph::new(&vec![1.0; 60_000], links.collect::<Vec<_>>(), &options, &Control::new());
        graph.unwrap().importance_seconds().unwrap()
    };
    assert!((5.0..20.0).contains(&(seconds(5000) / seconds(500))));
}

/// Three patches in a row, with the weights 4, 1 and 2. The values are worked out from the definitions of Saura
/// and Pascual-Hortal, and are not from a publication.
///
/// ```text
///   ####.#..##      the links are 1 and 2 long, and the ends have none
/// ```
#[test]
fn a_worked_case_of_pc_and_iic() {
    let regions = label("####.#..##");
    let check =
        |options: RankOptions, numerator: f64, lost_without: [[f64; 3]; 3], lost_without_links: [f64; 2]| {
            let ranking = regions.rank(&BridgeOptions::new(), &options).unwrap();
            let importance = ranking.importance();
            let is = |per_cent: f64, lost: f64| (per_cent - 100.0 * lost / numerator).abs() < 1e-12;
            assert!(is(100.0, importance.numerator()));
            for (node, [intra, flux, connector]) in importance.nodes().iter().zip(lost_without) {
                assert!(is(node.intra(), intra) && is(node.flux(), flux) && is(node.connector(), connector));
            }
            assert_eq!(importance.links().len(), 2);
            assert!(importance.links().iter().zip(lost_without_links).all(|(&link, lost)| is(link, lost)));
        };
    // The patches themselves give 16 + 1 + 4. With the reaches 1/2, 1/4 and their product, the pairs give
    // 2·4·1/2 = 4, 2·1·2/4 = 1 and 2·4·2/8 = 2.
    check(RankOptions::new(1.0), 28.0, [[16.0, 6.0, 0.0], [1.0, 5.0, 2.0], [4.0, 3.0, 0.0]], [6.0, 3.0]);
    // For IIC the reaches are 1/2, 1/2 and 1/3, so the pairs give 4, 2 and 16/3.
    let ends = 16.0 / 3.0;
    check(
        RankOptions::new(2.0).index(Index::Iic),
        27.0 + ends,
        [[16.0, 4.0 + ends, 0.0], [1.0, 6.0, ends], [4.0, 2.0 + ends, 0.0]],
        [4.0 + ends, 2.0 + ends],
    );
}

#[test]
fn links_that_were_found_once_serve_a_shorter_dispersal() {
    let regions = label("#.##...#........#..# ....................  ##.....#....#.......");
    let bridges = BridgeOptions::new();
    let habitat = regions.habitat(&bridges, &RankOptions::new(3.0)).unwrap();
    for options in [RankOptions::new(0.5), RankOptions::new(3.0), RankOptions::new(2.0).index(Index::Iic)] {
        let afresh = regions.rank(&bridges, &options).unwrap();
        assert_eq!(
            &habitat.graph_for(&bridges, &options).unwrap().importance().unwrap(),
            afresh.importance()
        );
    }
    assert!(habitat.graph_for(&bridges, &RankOptions::new(4.0)).is_err());
}

/// Subtrees span several words of bits, and detours are of many links.
#[test]
fn a_long_ring_with_a_few_chords() {
    let mut links: Vec<_> = (1..=70).map(|node| (node, node % 70 + 1, f64::from(node % 3))).collect();
    links.extend([(5, 9, 2.0), (20, 31, 1.0)]);
    let weights: Vec<_> = (0..70).map(|node| f64::from(node % 5)).collect();
    for (index, cutoff) in [(Index::Pc, 0.1), (Index::Iic, 0.0)] {
        Graph { weights: weights.clone(), links: links.clone(), index, dispersal: 9.0, cutoff }.check();
    }
}

#[test]
fn every_thread_count_gives_the_same_bytes() {
    let mut rng = Rng::with_seed(2010);
    for _ in 0..5 {
        let graph = Graph::random(&mut rng, 280);
        let alone = graph.rank(1);
        (2..6).for_each(|threads| assert_eq!(graph.rank(threads), alone));
    }
}

#[test]
fn the_drawn_detours_hold() {
    let links = vec![(1, 2, 1.0), (2, 3, 1.0), (3, 4, 1.0), (1, 4, 4.0)];
    let graph =
        Graph { weights: vec![1.0, 0.0, 1.0, 1.0], links, index: Index::Pc, dispersal: 1.0, cutoff: 0.0 };
    let importance = graph.rank(1);
    let lost = 2.0 * ((0.25 - 0.25 / 8.0) + (0.125 - 0.125 / 2.0));
    assert!((importance.nodes()[1].connector() - 100.0 * lost / importance.numerator()).abs() < 1e-12);
}

#[test]
fn maps_with_nothing_to_connect_have_plain_answers() {
    let rank = |map, options: RankOptions| label(map).rank(&BridgeOptions::new(), &options).unwrap();
    let totals =
        |importance: &Importance| importance.nodes().iter().map(|node| node.total()).collect::<Vec<_>>();
    for index in [Index::Pc, Index::Iic] {
        let options = || RankOptions::new(0.01).index(index);
        assert_eq!(rank("...", options()).importance().numerator().to_bits(), 0);
        assert_eq!(totals(rank("###", options()).importance()), [100.0]);
        assert_eq!(totals(rank("#.##", options()).importance()), [20.0, 80.0]);
        assert_eq!(totals(rank("#.##", options().weights(vec![7.0, 0.0])).importance()), [100.0, 0.0]);
    }
}

#[test]
fn wrong_graphs_and_options_are_refused() {
    let is_refused = |weights: &[f64], link: Link, options: RankOptions| {
        matches!(rank_graph(weights, &[link], &options, &Control::new()), Err(Error::InvalidArgument(_)))
    };
    let (weights, link, options) = ([1.0, 1.0], (1, 2, 1.0), || RankOptions::new(1.0));
    assert!(!is_refused(&weights, link, options()));
    for weights in [[0.0, 0.0], [1.0, -1.0], [1.0, f64::NAN], [1.0, f64::INFINITY], [1e200, 1.0]] {
        assert!(is_refused(&weights, link, options()), "{weights:?}");
    }
    for link in [(0, 1, 1.0), (1, 3, 1.0), (2, 2, 1.0), (1, 2, -1.0), (1, 2, f64::NAN)] {
        assert!(is_refused(&weights, link, options()), "{link:?}");
    }
    for wrong in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(is_refused(&weights, link, RankOptions::new(wrong)));
        assert!(is_refused(&weights, link, options().probability(wrong)));
    }
    assert!(is_refused(&weights, link, options().probability(1.0)));
    assert!(is_refused(&weights, link, options().cutoff(1.5)));
    assert!(is_refused(&weights, link, options().cutoff(0.5).index(Index::Iic)));
    assert!(label("#.#").rank(&BridgeOptions::new(), &options().weights(vec![1.0])).is_err());
    assert!(label("#.#").rank(&BridgeOptions::new().max_length(2.0), &options().index(Index::Iic)).is_err());
}

#[test]
fn ranking_can_be_cancelled() {
    let control = Control::new().on_progress(|progress| {
        if progress.stage == "ranking" { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!(rank_graph(&[1.0], &[], &RankOptions::new(1.0), &control), Err(Error::Cancelled));
}
