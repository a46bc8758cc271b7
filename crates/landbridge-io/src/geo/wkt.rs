//! Well-known text, versions 1 and 2, as a tree: `KEYWORD["name", 1.5, CHILD[...]]`.

pub(super) const PROJECTED: [&str; 3] = ["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEOGRAPHIC: [&str; 5] = ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
pub(super) const LOCAL: [&str; 3] = ["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
pub(super) const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];

pub(super) struct WktNode<'a> {
    pub(super) keyword: &'a str,
    /// Its names and numbers, in order.
    pub(super) values: Vec<&'a str>,
    pub(super) children: Vec<WktNode<'a>>,
    /// All of its text.
    pub(super) text: &'a str,
}

impl<'a> WktNode<'a> {
    /// Reads the node that `text` starts with.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        Self::parse_within(text.trim_start(), 16)
    }

    fn parse_within(text: &'a str, depth: usize) -> Option<Self> {
        let (keyword, mut rest) = text.split_once(['[', '('])?;
        let mut node = Self { keyword: keyword.trim_end(), values: Vec::new(), children: Vec::new(), text };
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
            let end = rest.find(['"', ',', '[', '(', ']', ')'])?;
            match rest.as_bytes()[end] {
                b']' | b')' if end == 0 => {
                    return Some(Self { text: &text[..text.len() - rest.len() + 1], ..node });
                }
                b'"' => {
                    let name;
                    (name, rest) = rest[end + 1..].split_once('"')?;
                    node.values.push(name);
                }
                b'[' | b'(' => {
                    let child = Self::parse_within(rest, depth.checked_sub(1)?)?;
                    rest = &rest[child.text.len()..];
                    node.children.push(child);
                }
                _ => {
                    node.values.push(rest[..end].trim_end());
                    rest = &rest[end..];
                }
            }
        }
    }

    pub(super) fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.keyword.eq_ignore_ascii_case(keyword))
    }

    pub(super) fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The first node, depth first and starting with this one, that passes `test`.
    pub(super) fn find(&self, test: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if test(self) { Some(self) } else { self.children.iter().find_map(|child| child.find(test)) }
    }

    /// This node's text, with other text in place of `part`, which is a node within it.
    pub(super) fn replacing(&self, part: &Self, replacement: &str) -> String {
        let start = part.text.as_ptr().addr() - self.text.as_ptr().addr();
        [&self.text[..start], replacement, &self.text[start + part.text.len()..]].concat()
    }

    /// This node's text, without the code that an authority gives it.
    pub(super) fn without_code(&self) -> String {
        let Some(authority) = self.child(&["AUTHORITY", "ID"]) else { return self.text.into() };
        let start = authority.text.as_ptr().addr() - self.text.as_ptr().addr();
        let before = self.text[..start].trim_end().trim_end_matches(',');
        [before, &self.text[start + authority.text.len()..]].concat()
    }

    pub(super) fn name(&self) -> &'a str {
        self.values.first().copied().unwrap_or_default()
    }

    /// Its name in lower case, without the spaces and underscores in which dialects differ.
    pub(super) fn plain_name(&self) -> String {
        self.name().chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
    }

    /// The CRS of x and y. A compound or a bound CRS holds that first.
    pub(super) fn horizontal(&self) -> Option<&Self> {
        self.find(&|node| node.is(&PROJECTED) || node.is(&GEOGRAPHIC) || node.is(&LOCAL))
    }

    /// The plain name of its projection, or nothing.
    pub(super) fn method(&self) -> String {
        self.find(&|node| node.is(&["PROJECTION", "METHOD"])).map(Self::plain_name).unwrap_or_default()
    }

    /// Whether one of its axes points west.
    pub(super) fn counts_westwards(&self) -> bool {
        let is_west = |word: &&str| word.eq_ignore_ascii_case("west");
        self.find(&|node| node.is(&["AXIS"]) && node.values.iter().any(is_west)).is_some()
    }

    pub(super) fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub(super) fn ellipsoid(&self) -> Option<&Self> {
        self.find(&|node| node.is(&["SPHEROID", "ELLIPSOID"]))
    }

    pub(super) fn epsg_code(&self) -> Option<u32> {
        let authority = self
            .child(&["AUTHORITY", "ID"])
            .filter(|authority| authority.name().eq_ignore_ascii_case("EPSG"))?;
        authority.values.get(1)?.parse().ok()
    }
}

/// A method and its parameters, as the first version names them.
pub(super) struct Projection {
    pub(super) method: &'static str,
    pub(super) parameters: Vec<(&'static str, f64)>,
}

impl Projection {
    /// A zone of UTM, for a CRS whose unit is so many `metres`.
    pub(super) fn utm(zone: u16, is_south: bool, metres: f64) -> Option<Self> {
        let parameters = vec![
            ("latitude_of_origin", 0.0),
            ("central_meridian", 6.0 * f64::from(zone) - 183.0),
            ("scale_factor", 0.9996),
            ("false_easting", 5e5 / metres),
            ("false_northing", if is_south { 1e7 / metres } else { 0.0 }),
        ];
        (1..=60).contains(&zone).then_some(Self { method: "Transverse_Mercator", parameters })
    }
}

/// The text of a projected CRS on the geographic one `base`, whose unit is so many `metres`.
pub(super) fn projected(name: &str, base: &str, projection: &Projection, metres: f64) -> String {
    let Projection { method, parameters } = projection;
    let parameters: String =
        parameters.iter().map(|(name, value)| format!(r#",PARAMETER["{name}",{value}]"#)).collect();
    let unit = if metres == 1.0 { "metre" } else { "unnamed" };
    format!(r#"PROJCS["{name}",{base},PROJECTION["{method}"]{parameters},UNIT["{unit}",{metres}]]"#)
}
