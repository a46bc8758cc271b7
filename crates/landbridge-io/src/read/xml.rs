//! XML documents, as trees.

use roxmltree::{Document, Node};

use crate::error::{Error, Result, bail};

/// The parser recurses, so deeper documents are refused before they can overflow the stack.
const MOST_DEPTH: usize = 100;
/// The parser sets memory aside for every tag at once.
const MOST_TAGS: usize = 10_000_000;

pub(crate) fn parse(text: &str) -> Result<Document<'_>> {
    if memchr::memchr_iter(b'<', text.as_bytes()).count() > MOST_TAGS {
        bail!("its XML has more than {MOST_TAGS} tags: convert it with GDAL");
    }
    if is_too_deep(text) {
        bail!("its XML is nested more than {MOST_DEPTH} deep");
    }
    Document::parse(text.trim_start())
        .map_err(|error| Error::data(format_args!("its XML cannot be read: {error}")))
}

fn is_too_deep(mut text: &str) -> bool {
    let mut depth = 0_usize;
    while let Some((_, tag)) = text.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")]
            .into_iter()
            .find(|(start, _)| tag.starts_with(start));
        if let Some((_, end)) = skipped {
            text = tag.split_once(end).unwrap_or_default().1;
            continue;
        }
        // The value of an attribute may hold `>`, but never `<`.
        let mut quote = None;
        let inside;
        (inside, text) = tag
            .split_once(|c| {
                quote = if quote == Some(c) {
                    None
                } else {
                    quote.or(Some(c).filter(|c| matches!(c, '"' | '\'')))
                };
                c == '>' && quote.is_none()
            })
            .unwrap_or_default();
        depth = if inside.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!inside.ends_with('/'))
        };
        if depth > MOST_DEPTH {
            return true;
        }
    }
    false
}

pub(crate) fn children<'a, 'i>(
    parent: Node<'a, 'i>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |node| node.has_tag_name(name))
}

/// The text of a child, unless it is empty.
pub(crate) fn text_of<'a>(parent: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    Some(children(parent, name).next()?.text()?.trim()).filter(|text| !text.is_empty())
}
