//! The answer as one page that needs no other file.

use html_escape::encode_safe as escape;

use super::prose::Section;
use super::{Inquiry, Role, charts};
use crate::lab::markup;
use crate::picture::palette;

impl Inquiry<'_> {
    /// Who rose, and the verdict with its grounds.
    pub fn summary(&self) -> String {
        let (verdict, grounds) = self.ruling();
        format!("{}\nVerdict: {verdict}. {grounds}", self.headline())
    }

    pub fn to_html(&self) -> String {
        let (verdict, grounds) = self.ruling();
        let portrait = |genome, colour, name: &str| {
            format!(
                "<figure>{}<figcaption>{}</figcaption></figure>",
                charts::body(genome, colour),
                escape(name)
            )
        };
        let mut portraits = portrait(
            self.winner(),
            palette::lineage(self.rise.lineage),
            &format!("the winner, lineage {}", self.rise.lineage),
        );
        for other in &self.opponents {
            let colour = match &other.role {
                Role::Rival(lineages) => palette::lineage(lineages[0]),
                Role::OwnFounder | Role::OtherFounders(_) => palette::ROCK,
                Role::PutBack(..) => continue,
            };
            portraits += &portrait(&other.genome, colour, &self.name_of(other));
        }
        let edges: Vec<_> =
            self.opponents.iter().filter_map(|other| Some((self.name_of(other), other.edge()?))).collect();
        let sections = [
            section(self.when(), &charts::lineages(&self.chronicle.samples, &self.rise)),
            section(self.contests(), &charts::edges(&edges)),
            section(
                self.differences(),
                &format!(
                    "<div class='bodies'>{portraits}</div><p class='note'>Heads face right. Thick lines are muscles.</p>"
                ),
            ),
            section(self.habits(), ""),
        ];
        let body = format!(
            "<p class='note'>Patchvale · {name} · seed {seed}</p><h1>{headline}</h1>\
             <p class='verdict'><b>Verdict: {verdict}.</b> {grounds}</p>{sections}",
            name = escape(&self.chronicle.name),
            seed = self.scene.seed.0,
            headline = escape(&self.headline()),
            grounds = escape(&grounds),
            sections = sections.concat(),
        );
        markup::page(&format!("Why lineage {} rose", self.rise.lineage), &body)
    }
}

fn section(Section { title, words, table }: Section, picture: &str) -> String {
    format!("<h2>{}</h2><p>{}</p>{picture}{}", escape(&title), escape(&words), markup::table(&table))
}
