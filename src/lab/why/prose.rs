//! What was found about a lineage, in words, tables and pictures.

use std::fmt;

use maud::Markup;

use super::report::{Section, percent, points, row};
use super::{Inquiry, Opponent, Report, Role, Trait, Verdict, charts, world_of};
use crate::engine::LAWS_VERSION;
use crate::history::{Event, Happening};
use crate::lab::Finding;
use crate::picture::palette;

impl Inquiry<'_> {
    /// What has been found so far.
    pub fn report(&self) -> Report {
        let contest = |other| Some((self.name_of(other), Opponent::edge(other)?, self.finding(other)?));
        let mut edges: Vec<_> = self.opponents.iter().filter_map(contest).collect();
        let rivals =
            self.edge_over_rivals().map(|edge| ("its rivals together".into(), edge, Finding::of(edge, 1)));
        edges.splice(..0, rivals);
        Report {
            title: format!("Why lineage {} rose", self.rise.lineage),
            world: world_of(self.chronicle, &self.scene),
            headline: self.headline(),
            verdict: self.ruling(),
            sections: vec![
                (self.when(), charts::lineages(&self.chronicle.samples, &self.rise)),
                (self.habits(), Markup::default()),
                (self.differences(), self.portraits()),
                (self.contests(), charts::edges(&edges)),
            ],
        }
    }

    /// Who rose, and the verdict with its grounds.
    pub fn summary(&self) -> String {
        self.report().summary()
    }

    /// The full report, as one page with its charts.
    pub fn to_html(&self) -> String {
        self.report().to_html()
    }

    fn portraits(&self) -> Markup {
        let lineage = self.rise.lineage;
        let winner = (&**self.winner(), palette::lineage(lineage), format!("the winner, lineage {lineage}"));
        let others = self.opponents.iter().filter_map(|other| {
            let colour = match &other.role {
                Role::Rival(lineages) => palette::lineage(lineages[0]),
                Role::OwnFounder | Role::OtherFounders(_) => palette::ROCK,
                Role::PutBack(..) => return None,
            };
            Some((&*other.genome, colour, self.name_of(other)))
        });
        charts::bodies(std::iter::once(winner).chain(others))
    }

    fn name_of(&self, opponent: &Opponent) -> String {
        match &opponent.role {
            Role::Rival(lineages) => {
                let numbers: Vec<_> = lineages.iter().map(ToString::to_string).collect();
                format!(
                    "rival {} {}",
                    if numbers.len() == 1 { "lineage" } else { "lineages" },
                    numbers.join(", ")
                )
            }
            Role::OwnFounder => "its own founder".into(),
            Role::OtherFounders(1) => "the founder of another lineage".into(),
            Role::OtherFounders(count) => format!("the founders of {count} others"),
            Role::PutBack(feature, donor) => {
                format!("itself with the {} of {}", feature.name(), self.name_of(&self.opponents[*donor]))
            }
        }
    }

    fn headline(&self) -> String {
        let rise = &self.rise;
        let ended = self.chronicle.samples.last().is_some_and(|sample| sample.living() == 0);
        let standing = match rise.share {
            _ if ended => "was the largest before life ended",
            0.5.. => "took the world",
            _ => "is the largest, but none has taken the world",
        };
        format!(
            "Lineage {} {standing}: {} of the living ({}) at tick {}.",
            rise.lineage,
            percent(rise.share),
            rise.bodies,
            rise.last_tick
        )
    }

    /// The verdict in a word or two, and its grounds.
    pub(super) fn ruling(&self) -> (&'static str, String) {
        let over_rivals = match self.edge_over_rivals() {
            Some(edge) => format!("Its edge over its rivals is {}", points(edge)),
            None if self.opponents.iter().any(|other| matches!(other.role, Role::Rival(_))) => {
                "Its leading rivals had its very genome".into()
            }
            None => "It had no rival".into(),
        };
        let paying = self.traits_that_pay().into_iter().filter_map(|(other, edge)| {
            let Role::PutBack(feature, donor) = other.role else { return None };
            let change = feature.describe(self.winner(), &self.opponents[donor].genome)?;
            Some(format!("its {} ({change}), worth {}", feature.name(), points(edge)))
        });
        let paying: Vec<_> = paying.collect();
        let cause = if paying.is_empty() {
            "No one trait stands out from chance.".into()
        } else {
            format!("What pays: {}.", paying.join("; "))
        };
        match (self.verdict(), self.founders_beaten().first()) {
            (Verdict::Advantage, _) => ("advantage", format!("{over_rivals}. {cause}")),
            (Verdict::SharedAdvantage, Some(&(founders, edge))) => {
                let over_founders = format!("Its edge over {} is {}.", self.name_of(founders), points(edge));
                (
                    "shared advantage",
                    format!(
                        "{over_founders} {cause} {over_rivals}, so which of them came first may be luck."
                    ),
                )
            }
            _ => (
                "drift",
                format!(
                    "{over_rivals}, and it does not clearly beat any founder. Chance is enough to explain its rise."
                ),
            ),
        }
    }

    fn when(&self) -> Section {
        let of_lineages = |event: &&Event| !matches!(event.what, Happening::FireBrokeOut { .. });
        let (rise, events) =
            (&self.rise, self.chronicle.events.iter().filter(of_lineages).collect::<Vec<_>>());
        let words = format!(
            "It went from {} at tick {} to {} at tick {}.",
            percent(rise.from.1),
            rise.from.0,
            percent(rise.to.1),
            rise.to.0
        );
        let latest = events[events.len().saturating_sub(12)..]
            .iter()
            .map(|event| vec![event.tick.to_string(), event.what.in_words(&self.chronicle.species)]);
        Section {
            title: "When it rose".into(),
            words,
            table: std::iter::once(row(["tick", "event"])).chain(latest).collect(),
        }
    }

    fn habits(&self) -> Section {
        let mut table = vec![row(["for each body", "winner", "the rest", "ratio"])];
        for habit in &self.rise.habits {
            let figure = |value: Option<f64>| {
                value.filter(|value| value.is_finite()).map_or("-".into(), |value| format!("{value:.2}"))
            };
            table.push(vec![
                habit.name.into(),
                figure(Some(habit.winner)),
                figure(habit.others),
                figure(habit.others.map(|others| habit.winner / others)),
            ]);
        }
        let words =
            "Means over the rise. A difference here may be a cause of the rise or only go along with it."
                .into();
        Section { title: "What it did while rising".into(), words, table }
    }

    fn differences(&self) -> Section {
        let mut table = vec![row(["against", "trait", "the winner has"])];
        for other in self.opponents.iter().filter(|other| !matches!(other.role, Role::PutBack(..))) {
            let mut name = self.name_of(other);
            for (feature, change) in Trait::all()
                .filter_map(|feature| Some((feature, feature.describe(self.winner(), &other.genome)?)))
            {
                table.push(vec![std::mem::take(&mut name), feature.name().into(), change]);
            }
            table.extend((!name.is_empty()).then(|| row([&name, "none", "the same genome"])));
        }
        let (tick, specimen) = &self.specimen;
        let words = format!(
            "Each lineage is shown by its most typical body at tick {tick}. The winner's is body {}, of generation {}.",
            specimen.id, specimen.generation
        );
        Section { title: "How its genome differs".into(), words, table }
    }

    fn contests(&self) -> Section {
        let result = |other: &Opponent| {
            let edge = other.edge();
            let worlds = edge.map_or(0, |edge| edge.count);
            vec![self.name_of(other), edge.map_or("none: the same genome".into(), points), worlds.to_string()]
        };
        let table = std::iter::once(row(["against", "the winner's edge", "worlds"]))
            .chain(self.opponents.iter().map(result))
            .collect();
        let mut words = format!(
            "The winner and one opponent found up to {} fresh worlds in equal numbers, with mutation off. The edge is the winner's share \
             of the living above a half after {} ticks, with its 95% interval. The verdict allows for the number of contests. \
             A trait that shows nothing halfway gets no more worlds.",
            self.staging.seeds, self.staging.ticks
        );
        if self.chronicle.laws_version != LAWS_VERSION {
            words += " This chronicle was made under other laws, and the contests use today's.";
        }
        Section { title: "Contests".into(), words, table }
    }
}

impl fmt::Display for Inquiry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.report().fmt(f)
    }
}
