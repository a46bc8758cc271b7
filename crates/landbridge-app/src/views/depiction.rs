//! What a question says that its figure shows. It mostly names tables and columns, from which
//! [`figure`](crate::figure) draws the picture and the report.

use std::sync::Arc;

use landbridge::Grid;
use landbridge_io::view::figure::Position;

use crate::landscape::quality::Quality;

/// How to draw one answer.
pub struct Depiction {
    pub title: String,
    pub regions: RegionColours,
    /// What the numbers of the answer's layer are, if they are to colour the map.
    pub layer: Option<(String, Shading)>,
    pub marks: Option<Marks>,
    pub callouts: Option<Callouts>,
    /// The numbers of the regions that the report speaks of, whose ids must be on the map.
    pub named_regions: Vec<u32>,
    /// A grid whose land is the study area, which is outlined.
    pub study_area: Option<Arc<Grid>>,
}

/// What a layer's numbers are. That gives them their colours, and says which of a tile's cells shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shading {
    /// The least matters most.
    Detour,
    /// The greatest matters most, and regions keep their own colour.
    Current,
    /// The same, for a current that starts all over the land, and so is drawn over it too.
    CurrentOverLand,
    /// The greatest matters most.
    Gain,
    /// The furthest from 0 matters most.
    Change,
}

impl Shading {
    pub fn hides_gap(self) -> bool {
        matches!(self, Self::Current | Self::CurrentOverLand)
    }

    /// Whether its numbers are areas, which a legend gives in hectares.
    pub fn is_of_areas(self) -> bool {
        matches!(self, Self::Gain | Self::Change)
    }

    pub fn hides_land(self) -> bool {
        matches!(self, Self::CurrentOverLand | Self::Change)
    }
}

/// A few cells that the summary speaks of, each pointed out with a word or two.
pub struct Callouts {
    /// What a legend calls one.
    pub meaning: String,
    pub cells: Vec<(Position, String)>,
}

/// What the colour of a region says.
pub enum RegionColours {
    /// Nothing, but neighbours differ.
    Distinct,
    /// Nothing, so that colour is left to the layer.
    Alike,
    /// Its `group`.
    ByGroup,
    /// Its entry in a column. The greatest are numbered.
    By(Measure),
}

/// A column, with what a legend calls it.
pub struct Measure {
    pub column: &'static str,
    pub meaning: String,
}

/// The rows of a table, drawn over the map in their own shapes.
pub struct Marks {
    pub table: &'static str,
    /// What a legend calls one.
    pub meaning: String,
    /// Only the rows that have more than 0 of this column are drawn.
    pub only_where: Option<&'static str>,
    /// The rows with most of this column matter most. Without one, the first rows do.
    pub order: Option<&'static str>,
    /// Whether only the few rows that are numbered are drawn.
    pub is_only_foremost: bool,
    /// The more that a row has of this, the darker and larger it is.
    pub weight: Option<Measure>,
    /// The rows that matter most are larger, and labelled with this; for `from_id`, with both their ends.
    pub number: Option<Measure>,
}

impl Depiction {
    /// Regions in distinct colours, with nothing over them.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            regions: RegionColours::Distinct,
            layer: None,
            marks: None,
            callouts: None,
            named_regions: Vec::new(),
            study_area: None,
        }
    }

    pub fn regions_by_group(self) -> Self {
        Self { regions: RegionColours::ByGroup, ..self }
    }

    pub fn regions_by(self, column: &'static str, meaning: impl Into<String>) -> Self {
        Self { regions: RegionColours::By(Measure { column, meaning: meaning.into() }), ..self }
    }

    pub fn layer(self, meaning: impl Into<String>, shading: Shading) -> Self {
        Self { regions: RegionColours::Alike, layer: Some((meaning.into(), shading)), ..self }
    }

    pub fn marks(self, marks: Marks) -> Self {
        Self { marks: Some(marks), ..self }
    }

    pub fn callouts(self, meaning: impl Into<String>, cells: Vec<(Position, String)>) -> Self {
        Self { callouts: Some(Callouts { meaning: meaning.into(), cells }), ..self }
    }

    pub fn naming(self, regions: impl IntoIterator<Item = u32>) -> Self {
        Self { named_regions: regions.into_iter().collect(), ..self }
    }

    pub fn within(self, quality: Option<&Quality>) -> Self {
        Self { study_area: quality.and_then(Quality::inside).cloned(), ..self }
    }

    /// Whether the figure needs a table.
    pub fn uses(&self, table: &str) -> bool {
        match table {
            "regions" => matches!(self.regions, RegionColours::ByGroup | RegionColours::By(_)),
            _ => self.marks.as_ref().is_some_and(|marks| marks.table == table),
        }
    }
}

impl Marks {
    pub fn of(table: &'static str, meaning: impl Into<String>) -> Self {
        Self {
            table,
            meaning: meaning.into(),
            only_where: None,
            order: None,
            is_only_foremost: false,
            weight: None,
            number: None,
        }
    }

    pub fn only_where(self, column: &'static str) -> Self {
        Self { only_where: Some(column), ..self }
    }

    pub fn greatest_first(self, column: &'static str) -> Self {
        Self { order: Some(column), ..self }
    }

    pub fn top_by(self, column: &'static str) -> Self {
        Self { is_only_foremost: true, ..self.only_where(column).greatest_first(column) }
    }

    pub fn weighted_by(self, column: &'static str, meaning: impl Into<String>) -> Self {
        Self { weight: Some(Measure { column, meaning: meaning.into() }), ..self.greatest_first(column) }
    }

    pub fn numbered_by(self, column: &'static str, meaning: impl Into<String>) -> Self {
        Self { number: Some(Measure { column, meaning: meaning.into() }), ..self }
    }
}
