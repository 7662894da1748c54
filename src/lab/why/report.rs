//! An answer as text, and as one page that needs no other file.

use std::fmt;

use maud::{Markup, html};

use crate::lab::{Estimate, markup};

/// The answer to `why`. It displays as plain text.
pub struct Report {
    /// The page's title.
    pub(super) title: String,
    /// Which world it is about.
    pub(super) world: String,
    pub(super) headline: String,
    /// A word or two, and the grounds for it.
    pub(super) verdict: (&'static str, String),
    /// Each with the picture that the page shows.
    pub(super) sections: Vec<(Section, Markup)>,
}

pub(super) struct Section {
    pub title: String,
    pub words: String,
    /// The first row is the heading.
    pub table: Vec<Vec<String>>,
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.*}%", usize::from(share < 0.095), 100.0 * share)
}

pub(super) fn points(edge: Estimate) -> String {
    format!("{:+.1} ± {:.1} points", 100.0 * edge.mean, 100.0 * edge.margin(0.95))
}

pub(super) fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).into()
}

impl Report {
    /// Whom it is about, and the verdict with its grounds.
    pub fn summary(&self) -> String {
        format!("{}\nVerdict: {}. {}", self.headline, self.verdict.0, self.verdict.1)
    }

    /// The full report, as one page with its charts.
    pub fn to_html(&self) -> String {
        let body = html! {
            p.note { "Patchvale · " (self.world) }
            h1 { (self.headline) }
            p.verdict { b { "Verdict: " (self.verdict.0) "." } " " (self.verdict.1) }
            @for (section, picture) in &self.sections {
                h2 { (section.title) } p { (section.words) } (picture) (markup::table(&section.table))
            }
        };
        markup::page(&self.title, body)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let wrapped = |words: &str| textwrap::fill(words, 100);
        let (verdict, grounds) = &self.verdict;
        writeln!(f, "{}\n{}", self.headline, wrapped(&format!("Verdict: {verdict}. {grounds}")))?;
        for (Section { title, words, table }, _) in &self.sections {
            writeln!(f, "\n{}\n{}", title.to_uppercase(), wrapped(words))?;
            write!(f, "{}", markup::text_table(table))?;
        }
        Ok(())
    }
}
