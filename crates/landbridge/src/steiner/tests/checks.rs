//! What must be true of every answer, found by opening its cells and labelling again.

use crate::steiner::answers::{Join, Restoration};
use crate::steiner::options::{Budget, JoinOptions, RestoreOptions};
use crate::steiner::sites::Site;
use crate::steiner::tests::exhaustive::Sample;

/// `a <= b`, but for the rounding of sums.
pub(super) fn at_most(a: f64, b: f64) -> bool {
    a <= b * (1.0 + 1e-12)
}

#[track_caller]
pub(super) fn assert_close(a: f64, b: f64) {
    assert!(a == b || (a - b).abs() <= 1e-9 * a.max(b), "{a} is not {b}");
}

impl Sample {
    pub(super) fn cost_at(&self) -> impl Fn(usize, usize) -> f64 + use<> {
        let (costs, cols) = (self.costs.clone(), self.cols);
        move |row, col| costs[row * cols + col]
    }

    /// Joins the regions, and checks all but the bound.
    pub(super) fn checked_join(&self) -> Join {
        let join = self.regions.join(&JoinOptions::new().costs(self.cost_at())).unwrap();
        assert_eq!(join.groups(), self.groups(&self.openable()));
        self.check_sites(join.sites(), join.groups(), join.cost(), None);
        assert!(join.sites().is_sorted_by_key(|site| site.cells().next()));
        assert!(join.cost_bound() <= join.cost());
        join
    }

    /// Restores from the cell `start`, and checks all but the bound. For an area, the costs must be the
    /// areas.
    pub(super) fn checked_restore(&self, budget: Budget, start: Option<usize>) -> Restoration {
        self.checked_restore_with(budget, start, RestoreOptions::new())
    }

    pub(super) fn checked_restore_with(
        &self,
        budget: Budget,
        start: Option<usize>,
        options: RestoreOptions,
    ) -> Restoration {
        let (amount, mut options) = match budget {
            Budget::Cost(cost) => (cost, options.costs(self.cost_at())),
            Budget::Area(area) => (area, options),
        };
        if let Some(cell) = start {
            options = options.start(cell / self.cols, cell % self.cols);
        }
        let plan = self.regions.restore(budget, &options).unwrap();
        let start = start.map(|cell| self.labels[cell] as usize - 1);
        self.check_sites(plan.sites(), plan.groups(), plan.cost(), start);
        assert!(plan.sites().is_sorted_by(|a, b| a.gain_area() >= b.gain_area()));
        assert!(plan.cost() <= amount && plan.joined_area() <= plan.area_bound());

        let all = 0..self.areas.len();
        let joined: Vec<_> =
            all.clone().filter(|&region| Some(plan.groups()[region]) == plan.joined_group()).collect();
        assert!(start.is_none_or(|start| joined.contains(&start)));
        assert_close(plan.joined_area(), joined.iter().map(|&region| self.areas[region]).sum());
        let sizes = self.regions.sizes().unwrap();
        assert_eq!(plan.joined_cells(), joined.iter().map(|&region| sizes[region]).sum());
        assert_close(
            plan.area_before(),
            self.largest(&self.groups(&[]), start.map_or(all, |start| start..start + 1)),
        );
        plan
    }

    /// The greatest area of a group that holds one of `regions`.
    fn largest(&self, groups: &[u32], regions: impl Iterator<Item = usize>) -> f64 {
        let area = |group| {
            groups.iter().zip(&self.areas).filter(|(own, _)| **own == group).map(|(_, area)| area).sum()
        };
        regions.map(|region| area(groups[region])).fold(0.0, f64::max)
    }

    fn check_sites(&self, sites: &[Site], groups: &[u32], cost: f64, start: Option<usize>) {
        let cells_of = |site: &Site| site.cells().map(|(row, col)| row * self.cols + col).collect::<Vec<_>>();
        let opened: Vec<_> = sites.iter().flat_map(cells_of).collect();
        let without = |cells: &[usize]| {
            self.groups(&opened.iter().copied().filter(|cell| !cells.contains(cell)).collect::<Vec<_>>())
        };
        assert_eq!(self.groups(&opened), groups);
        assert_close(cost, self.cost_of(&opened));
        for &cell in &opened {
            assert_ne!(without(&[cell]), groups, "cell {cell} is not needed");
        }
        for site in sites {
            let cells = cells_of(site);
            let mut piece = vec![cells[0]];
            while let Some(&cell) = opened.iter().find(|&&cell| {
                !piece.contains(&cell) && self.neighbours(cell).any(|other| piece.contains(&other))
            }) {
                piece.push(cell);
            }
            piece.sort_unstable();
            assert_eq!(piece, cells);
            assert_close(site.cost(), self.cost_of(&cells));
            assert_close(
                site.area(),
                site.cells().map(|(row, _)| self.regions.options.geometry.size_in(row).area).sum(),
            );

            let is_touched = |region: &usize| {
                cells
                    .iter()
                    .any(|&cell| self.neighbours(cell).any(|other| self.labels[other] as usize == region + 1))
            };
            let touched: Vec<_> = (0..self.areas.len()).filter(is_touched).collect();
            assert_eq!(site.region_count() as usize, touched.len());
            let anchors = start.map_or(touched, |start| vec![start]);
            let area = |groups: &[u32]| self.largest(groups, anchors.iter().copied());
            assert_close(site.gain_area(), area(groups) - area(&without(&cells)));
        }
    }
}
