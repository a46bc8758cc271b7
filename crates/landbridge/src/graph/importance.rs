//! How much each node and each link of a graph matters.

/// The connectivity of a graph, and the share of it that each node and each link accounts for.
#[derive(Debug, Clone, PartialEq)]
pub struct Importance {
    pub(super) numerator: f64,
    pub(super) nodes: Vec<NodeImportance>,
    pub(super) links: Vec<f64>,
}

impl Importance {
    /// The sum, over all ordered pairs of nodes and each node with itself, of their weights times their reach.
    /// Over the square of the map's area it is the index.
    pub fn numerator(&self) -> f64 {
        self.numerator
    }

    /// The weight of one node that would be as well connected: the square root of the numerator.
    pub fn equivalent_area(&self) -> f64 {
        self.numerator.sqrt()
    }

    /// The importance of each node; node `n` is at index `n - 1`.
    pub fn nodes(&self) -> &[NodeImportance] {
        &self.nodes
    }

    /// For each link, the per cent of the numerator that is lost without it.
    pub fn links(&self) -> &[f64] {
        &self.links
    }
}

/// The per cent of the numerator that is lost without a node, in the three parts of Saura and Rubio (2010).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NodeImportance {
    pub(super) intra: f64,
    pub(super) flux: f64,
    pub(super) connector: f64,
}

impl NodeImportance {
    /// All that is lost: dPC or dIIC.
    pub fn total(&self) -> f64 {
        // The parts are rounded, and the whole of the numerator must not come out as a hair more.
        (self.intra + self.flux + self.connector).min(100.0)
    }

    /// The node with itself.
    pub fn intra(&self) -> f64 {
        self.intra
    }

    /// The pairs of this node and another.
    pub fn flux(&self) -> f64 {
        self.flux
    }

    /// The pairs of other nodes, whose best way led through this one.
    pub fn connector(&self) -> f64 {
        self.connector
    }
}
