//! The answer as one page that needs no other file.

use maud::{Markup, html};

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

    /// The full report, as one page with its charts.
    pub fn to_html(&self) -> String {
        let (verdict, grounds) = self.ruling();
        let edges: Vec<_> =
            self.opponents.iter().filter_map(|other| Some((self.name_of(other), other.edge()?))).collect();
        let body = html! {
            p.note { "Patchvale · " (self.chronicle.name) " · seed " (self.scene.seed.0) }
            h1 { (self.headline()) }
            p.verdict { b { "Verdict: " (verdict) "." } " " (grounds) }
            (section(self.when(), charts::lineages(&self.chronicle.samples, &self.rise)))
            (section(self.contests(), charts::edges(&edges)))
            (section(self.differences(), self.portraits()))
            (section(self.habits(), Markup::default()))
        };
        markup::page(&format!("Why lineage {} rose", self.rise.lineage), body)
    }

    fn portraits(&self) -> Markup {
        let lineage = self.rise.lineage;
        let winner = (self.winner(), palette::lineage(lineage), format!("the winner, lineage {lineage}"));
        let others = self.opponents.iter().filter_map(|other| {
            let colour = match &other.role {
                Role::Rival(lineages) => palette::lineage(lineages[0]),
                Role::OwnFounder | Role::OtherFounders(_) => palette::ROCK,
                Role::PutBack(..) => return None,
            };
            Some((&other.genome, colour, self.name_of(other)))
        });
        html! {
            div.bodies {
                @for (genome, colour, name) in std::iter::once(winner).chain(others) {
                    figure { (charts::body(genome, colour)) figcaption { (name) } }
                }
            }
            p.note { "Heads face right. Thick lines are muscles." }
        }
    }
}

fn section(Section { title, words, table }: Section, picture: Markup) -> Markup {
    html! { h2 { (title) } p { (words) } (picture) (markup::table(&table)) }
}
