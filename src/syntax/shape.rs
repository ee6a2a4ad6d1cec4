//! Tells a change of layout from one of meaning, such as an indent in Python or a pair of brackets in a sum.

use tree_sitter::Node;

use super::route::{descendants, is_comment};
use super::rules::is_one_of;
use super::{Code, scan};

impl Code {
    /// Whether both parse to the same tree, with the same strings. Without a grammar, only line ends may differ.
    pub fn means_the_same_as(&self, other: &Self) -> bool {
        match self.shape().zip(other.shape()) {
            Some((own, others)) => own == others,
            None => {
                self.text.trim_end().lines().map(str::trim_end).eq(other.text.trim_end().lines().map(str::trim_end))
            }
        }
    }

    /// Each node's kind and depth, and each string's text. Brackets that group nothing anew are passed over.
    fn shape(&self) -> Option<Vec<(u16, usize, String)>> {
        let tree = scan::parse(self.language?.parser.as_ref()?, &self.text).ok()?;
        let (mut shape, mut open) = (Vec::new(), Vec::<Node>::new());
        let counts = |node: &Node| node.is_named() && !is_comment(*node) && !node.kind().contains("parenthesized");
        for node in descendants(tree.root_node()).filter(counts) {
            open.retain(|outer| outer.end_byte() >= node.end_byte());
            let is_string = is_one_of(node, &self.rules().strings) || node.kind().contains("string");
            let text = if is_string { self.text.get(node.byte_range()).unwrap_or("") } else { "" };
            shape.push((node.kind_id(), open.len(), text.replace(['\'', '"', '\r'], "")));
            open.push(node);
        }
        Some(shape)
    }
}
