//! Words for a player. The library words its errors for the command line and for programmers.

use crate::engine::files::toml_line;

/// Leaves out advice to run a command, and what a decoder said of a damaged file.
pub(crate) fn for_a_player(problem: impl ToString) -> String {
    let problem = problem.to_string().replace("--set ", "the setting ");
    let clauses: Vec<_> = problem.split("; ").filter(|clause| !clause.contains("`patchvale ")).collect();
    let mut words = clauses.join("; ");
    for verdict in ["cut short or altered (", "is damaged ("] {
        if let Some(start) = words.find(verdict) {
            words.truncate(start + verdict.len() - 2);
            words += ". Ask for it again, whole.";
        }
    }
    if words.is_empty() { problem } else { words }
}

/// Says where a text stops being TOML, if it does, without quoting the parser.
pub(super) fn syntax_problem(text: &str) -> Option<String> {
    let (number, line) = toml_line(&text.parse::<toml::Table>().err()?, text)?;
    Some(format!(
        "line {number}, “{line}”, cannot be read. In a scene, a rule set or a genome, each line is a [heading] or a name = value, \
         with text in quotes and no name given twice."
    ))
}

/// "1 meal" or "2 meals".
pub(crate) fn several(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a", "a and b", or "a, b and c".
pub(super) fn listed<S: std::borrow::Borrow<str>>(items: &[S]) -> String {
    match items {
        [] => String::new(),
        [only] => only.borrow().into(),
        [most @ .., last] => format!("{} and {}", most.join(", "), last.borrow()),
    }
}
