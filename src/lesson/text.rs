//! A step's text, in which braces stand for figures and for the player's answers.

use super::Progress;
use super::measures::Measures;
use crate::engine::Quantity;

/// A text as pairs of plain words and what stands in braces after them. `{{` and `}}` are the braces themselves.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = (String, Option<&str>)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let (words, after) = rest?.split_once('{').unzip();
        let words = words.unwrap_or(rest?).replace("}}", "}");
        if let Some(after) = after.and_then(|after| after.strip_prefix('{')) {
            rest = Some(after);
            return Some((words + "{", None));
        }
        let (figure, after) = after.map(|after| after.split_once('}').unwrap_or((after, ""))).unzip();
        rest = after;
        Some((words, figure))
    })
}

/// Puts in each answer and figure, and joins lines that have no blank line between them.
pub(super) fn fill_in(text: &str, measures: &Measures) -> String {
    let answers = &measures.world.resource::<Progress>().answers;
    let figure = |figure: &str| {
        let quantity = figure.parse::<Quantity>().ok()?;
        Some(match quantity.value(&|name| measures.get(name))? {
            share if quantity.is_a_share() => format!("{:.0}%", 100.0 * share),
            value => format!("{value:.0$}", if value.fract() == 0.0 { 0 } else { 2 }),
        })
    };
    let fill = |it: &str| {
        answers.get(&it.trim().to_lowercase()).cloned().or_else(|| figure(it)).unwrap_or("none".into())
    };
    let filled: String = pieces(text).map(|(words, it)| words + &it.map(fill).unwrap_or_default()).collect();
    let lines: Vec<_> = filled.lines().map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    Vec::from_iter(paragraphs.map(|lines| lines.join(" "))).join("\n\n")
}
