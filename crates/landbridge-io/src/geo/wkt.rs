//! Well-known text, versions 1 and 2, as a tree: `KEYWORD["name", 1.5, CHILD[...]]`.

pub(super) struct Node<'a> {
    pub(super) keyword: &'a str,
    /// Its names and numbers, in order.
    pub(super) values: Vec<&'a str>,
    pub(super) children: Vec<Node<'a>>,
    /// All of its text.
    pub(super) text: &'a str,
}

impl<'a> Node<'a> {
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
