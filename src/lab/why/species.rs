//! Why a species thrives: whether it grows back when it is rare, and which of its traits pay.

use std::sync::Arc;

use maud::Markup;

use super::report::{Section, percent, points, row};
use super::rounds::Rounds;
use super::{Report, Staging, Trait, charts, scene_of, world_of};
use crate::body::{Founder, Genome};
use crate::history::Chronicle;
use crate::lab::invasion::Invasion;
use crate::lab::tasks::{JobError, Task, Work, Workers};
use crate::lab::{Estimate, Finding};
use crate::picture::palette;
use crate::scene::Scene;
use crate::species::{Species, SpeciesId};

/// The share of the living that a species is cut to, to see whether it grows back.
const RARE: f64 = 0.02;

/// The question about one species.
pub(super) struct SpeciesInquiry<'a> {
    chronicle: &'a Chronicle,
    scene: Scene,
    staging: Staging,
    id: SpeciesId,
    subject: &'a Species,
    genome: &'a Genome,
    /// Its parent, or else the species most like it, with that one's genome.
    relative: Option<(&'a Species, &'a Genome)>,
}

/// What the fresh worlds showed.
struct Findings {
    /// `None` if there is no other species to be rare among.
    when_rare: Option<Estimate>,
    /// The subject's edge over itself with each of the relative's traits.
    traits: Vec<(Trait, Estimate)>,
}

impl<'a> SpeciesInquiry<'a> {
    /// About the species with this name, in any letter case, or else the largest.
    pub fn open(
        known: &Scene,
        chronicle: &'a Chronicle,
        name: Option<&str>,
        staging: Staging,
    ) -> Result<Self, JobError> {
        let all = &chronicle.species.species;
        let is_meant = |species: &Species| {
            name.is_none_or(|name| species.name.to_lowercase() == name.trim().to_lowercase())
        };
        let found = all.iter().filter(|(_, species)| is_meant(species)).max_by_key(|(_, it)| it.members);
        let Some((&id, subject)) = found else {
            let living: Vec<_> = chronicle.species.living().map(|(_, species)| &species.name[..]).collect();
            let living = if living.is_empty() { "none".into() } else { living.join(", ") };
            let name = name.unwrap_or_default();
            return Err(JobError::Failed(format!("it has no species called `{name}` (alive: {living})")));
        };
        let genome = subject.specimen.as_deref().ok_or_else(|| {
            JobError::Failed(format!("it keeps no genome of {}, which was small and died out", subject.name))
        })?;

        let others = all.iter().filter(|(other, _)| **other != id);
        let unlikeness = |other: SpeciesId, species: &Species| match Some(other) == subject.parent {
            true => -1.0,
            false => species.form.distance(&subject.form),
        };
        let relative = others
            .filter_map(|(&other, it)| Some((unlikeness(other, it), (it, it.specimen.as_deref()?))))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, relative)| relative);
        Ok(Self { chronicle, scene: scene_of(known, chronicle)?, staging, id, subject, genome, relative })
    }

    fn living(&self) -> u64 {
        self.chronicle.species.living().map(|(_, species)| u64::from(species.members)).sum()
    }

    fn share(&self, species: &Species) -> f64 {
        f64::from(species.members) / self.living().max(1) as f64
    }

    /// Runs the fresh worlds.
    pub async fn conduct(
        &self,
        mut rounds: Rounds<'_, impl Workers>,
        first_verdict: impl FnOnce(&str),
    ) -> Result<Report, JobError> {
        let others = self.chronicle.species.living().filter(|&(id, it)| id != self.id && it.members > 0);
        let company: Vec<_> = others.filter_map(|(_, species)| species.founder()).collect();
        let their_share: f32 = company.iter().map(|founder| founder.share).sum();
        // Shares are in proportion to the company's, which is in bodies.
        let side = |genome: &Genome, of_all: f64, sides: f64| Founder {
            name: None,
            share: (f64::from(their_share).max(1.0) * of_all / (1.0 - of_all) / sides) as f32,
            home: self.subject.habits.home(),
            genome: genome.clone(),
        };
        let usual = self.share(self.subject).clamp(0.1, 0.9);
        let swapped = |feature: Trait| {
            let variant = feature.put_back(self.genome, self.relative?.1);
            (variant != *self.genome && variant.check().is_ok()).then_some((feature, variant))
        };
        let variants: Vec<_> = Trait::all().filter_map(swapped).collect();

        let scene = Arc::<str>::from(self.scene.to_toml());
        let bodies = self.living().clamp(100, 2000) as u32;
        let test = |subject: Founder, rival: Option<Founder>| {
            let world = |seed| Invasion {
                scene: scene.clone(),
                seed,
                ticks: self.staging.ticks,
                bodies,
                subject: subject.clone(),
                rival: rival.clone(),
                company: company.clone(),
            };
            self.staging
                .world_seeds(&self.scene)
                .map(|seed| Task(Work::Invasion(Box::new(world(seed)))))
                .collect()
        };
        let rare = Vec::from_iter((!company.is_empty()).then(|| test(side(self.genome, RARE, 1.0), None)));
        let swaps: Vec<_> = variants
            .iter()
            .map(|(_, variant)| test(side(self.genome, usual, 2.0), Some(side(variant, usual, 2.0))))
            .collect();
        rounds.expect(&rare);
        rounds.expect(&swaps);

        let when_rare = rounds.run(rare).await?.first().map(|changes| Estimate::of(changes));
        let mut findings = Findings { when_rare, traits: Vec::new() };
        first_verdict(self.verdict(&findings).0);
        let edges = rounds.run_while_hopeful(swaps).await?;
        findings
            .traits
            .extend(variants.iter().zip(edges).map(|(&(it, _), edges)| (it, Estimate::of(&edges))));
        Ok(self.report(&findings))
    }

    fn report(&self, findings: &Findings) -> Report {
        let Species { name, members, ended, .. } = self.subject;
        let standing = match ended {
            Some(tick) => format!("died out at tick {tick}"),
            None => format!("is {} of the living ({members})", percent(self.share(self.subject))),
        };
        Report {
            title: format!("The species {name}"),
            world: world_of(self.chronicle, &self.scene),
            headline: format!("{name} {standing}. It is a {}.", self.subject.description()),
            verdict: self.verdict(findings),
            sections: vec![self.history(), self.tests(findings), self.portraits()],
        }
    }

    fn change(&self, feature: Trait) -> String {
        self.relative.and_then(|(_, genome)| feature.describe(self.genome, genome)).unwrap_or_default()
    }

    fn verdict(&self, Findings { when_rare, traits }: &Findings) -> (&'static str, String) {
        let paying = traits.iter().filter(|&&(_, edge)| Finding::of(edge, traits.len()) == Finding::Gain);
        let paying: Vec<_> = paying
            .map(|&(it, edge)| format!("its {} ({}), worth {}", it.name(), self.change(it), points(edge)))
            .collect();
        let cause = match (self.relative, paying.is_empty()) {
            (Some((relative, _)), false) => {
                format!("What pays, beside {}: {}.", relative.name, paying.join("; "))
            }
            _ => "No one trait stands out from chance.".into(),
        };
        let Some(growth) = *when_rare else {
            return ("alone", format!("No other species is alive to test it among. {cause}"));
        };
        let word = match Finding::of(growth, 1) {
            Finding::Gain => "it grows back when rare",
            Finding::Loss => "it dwindles when rare",
            Finding::Unclear => "it neither clearly grows nor dwindles when rare",
        };
        let start = percent(RARE);
        (word, format!("From {start} of the living, its share changes by {}. {cause}", points(growth)))
    }

    fn history(&self) -> (Section, Markup) {
        let record = &self.chronicle.species;
        let origin = match self.subject.parent.map(|parent| &record.species[&parent].name) {
            Some(parent) => format!("It branched from {parent} at tick {}", self.subject.arose),
            None => format!("It came into the world at tick {}", self.subject.arose),
        };
        let living =
            record.living().map(|(_, it)| row([&it.name, &percent(self.share(it)), &it.description()]));
        let section = Section {
            title: "The species".into(),
            words: format!(
                "{origin}, and had {} members at most. These were alive at the end.",
                self.subject.peak
            ),
            table: std::iter::once(row(["species", "share", "description"])).chain(living).collect(),
        };
        (section, charts::species(record, self.id))
    }

    fn tests(&self, Findings { when_rare, traits }: &Findings) -> (Section, Markup) {
        let donor = self.relative.map_or("", |(relative, _)| &relative.name);
        let rare = when_rare.map(|growth| ("when it is rare".to_owned(), growth, Finding::of(growth, 1)));
        let swaps = traits.iter().map(|&(it, edge)| {
            (
                format!("against itself with the {} of {donor}", it.name()),
                edge,
                Finding::of(edge, traits.len()),
            )
        });
        let results: Vec<_> = rare.into_iter().chain(swaps).collect();
        let rows =
            results.iter().map(|(test, change, _)| row([test, &points(*change), &change.count.to_string()]));
        let words = format!(
            "Each test founds up to {} fresh worlds with the most typical body of every living species, and runs them for {} \
             ticks with mutation off. It gives the change in this species' share, with its 95% interval: its share of all \
             the living when it is rare, and otherwise its share beside an equal number that differ in one trait. The \
             verdict allows for the number of traits. A trait that shows nothing halfway gets no more worlds.",
            self.staging.seeds, self.staging.ticks
        );
        let table = std::iter::once(row(["test", "change in its share", "worlds"])).chain(rows).collect();
        (Section { title: "Tests".into(), words, table }, charts::edges(&results))
    }

    fn portraits(&self) -> (Section, Markup) {
        let differences =
            Trait::all().map(|it| row([it.name(), &self.change(it)])).filter(|row| !row[1].is_empty());
        let section = Section {
            title: "How its genome differs".into(),
            words: self.relative.map_or("It has no relative to compare it with.".into(), |(relative, _)| {
                format!("Its most typical body, beside that of {}.", relative.name)
            }),
            table: std::iter::once(row(["trait", "it has"])).chain(differences).collect(),
        };
        let both = std::iter::once((self.subject, self.genome)).chain(self.relative);
        (
            section,
            charts::bodies(both.map(|(it, genome)| (genome, palette::of_bytes(it.colour), it.name.clone()))),
        )
    }
}
