//! What `prioritize` finds.

/// What each candidate is worth, and the plan that the budget buys. Areas are
/// [equivalent connected areas](crate::Importance::equivalent_area).
#[derive(Debug, Clone, PartialEq)]
pub struct Priorities {
    pub(super) candidates: Vec<Candidate>,
    pub(super) before: f64,
    pub(super) today: f64,
    pub(super) after: f64,
    pub(super) is_optimal: bool,
}

impl Priorities {
    /// Every candidate; candidate `n` is at index `n - 1`.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The area with nothing chosen. If candidates are protected, all of them are lost then.
    pub fn equivalent_area_before(&self) -> f64 {
        self.before
    }

    /// The area of the map as it is.
    pub fn equivalent_area_today(&self) -> f64 {
        self.today
    }

    /// The area with the plan.
    pub fn equivalent_area_after(&self) -> f64 {
        self.after
    }

    /// The sum of the chosen candidates' prices.
    pub fn cost(&self) -> f64 {
        self.candidates.iter().filter(|one| one.is_chosen()).fold(0.0, |cost, one| cost + one.price)
    }

    /// Whether it is proven that no other plan within the budget does better. Without a budget it is not.
    pub fn is_optimal(&self) -> bool {
        self.is_optimal
    }
}

/// What one candidate is worth, alone and in the plan.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    pub(super) price: f64,
    pub(super) gain: f64,
    pub(super) gain_in_plan: Option<f64>,
}

impl Candidate {
    /// Its price.
    pub fn price(&self) -> f64 {
        self.price
    }

    /// The area that today's map gains by planting it alone; or, if candidates are protected, loses without it alone.
    pub fn gain(&self) -> f64 {
        self.gain
    }

    /// Whether it is in the plan.
    pub fn is_chosen(&self) -> bool {
        self.gain_in_plan.is_some()
    }

    /// The area that the plan loses without it, if it is in the plan.
    pub fn gain_in_plan(&self) -> Option<f64> {
        self.gain_in_plan
    }
}
