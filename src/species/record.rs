//! What is known of each species, living or not.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Form;
use crate::body::{Founder, FounderList, Genome};
use crate::engine::ensure;
use crate::ground::Habitat;

/// A species' number. They count from 1, in the order that species are declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SpeciesId(pub u32);

impl fmt::Display for SpeciesId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A branch of the family tree whose members are alike, and unlike the branch that it left.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Species {
    /// A name that starts as its parent's does, or that of the named lineage that founded it.
    pub name: String,
    /// In sRGB, and far from the colours of the species that were alive when it was declared.
    pub colour: [u8; 3],
    /// The species that it branched from. `None` if it came from outside the world.
    pub parent: Option<SpeciesId>,
    /// The tick at which it was declared.
    pub arose: u64,
    /// The tick of the first survey that found none of it.
    pub ended: Option<u64>,
    /// Its members at the last survey.
    pub members: u32,
    /// The most members that any survey found.
    pub peak: u32,
    /// The mean form of its members, at the last survey that found any.
    pub form: Form,
    /// What they were doing then.
    pub habits: Habits,
    /// The genome of its most typical member then. Only the larger of the extinct species keep one.
    pub specimen: Option<Arc<Genome>>,
}

/// What the members of a species do, as means over them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Habits {
    /// The head's speed, in cells a tick.
    pub speed: f32,
    /// The share that learns what is bitter.
    pub tasters: f32,
    /// The share in each of [`Habitat::ALL`]. All are 0 in a world with no habitats.
    pub habitats: [f32; 4],
}

impl Habits {
    /// The habitat that holds over half of the members, if one does.
    pub fn home(&self) -> Option<Habitat> {
        Habitat::ALL.into_iter().find(|&habitat| self.habitats[habitat as usize] > 0.5)
    }
}

impl Species {
    /// Its specimen, with its name, its numbers and its home. `None` if no specimen is kept.
    pub fn founder(&self) -> Option<Founder> {
        Some(Founder {
            name: Some(self.name.clone()),
            share: self.members as f32,
            home: self.habits.home(),
            genome: Genome::clone(self.specimen.as_ref()?),
        })
    }

    /// How most of its members make a living, such as "grazer of the thicket".
    pub fn role(&self) -> String {
        let living = match self.habits.home() {
            _ if self.form.diet > 0.5 => "hunter",
            Some(Habitat::Shallows) => "filterer",
            _ => "grazer",
        };
        self.habits.home().map_or(living.into(), |home| format!("{living} of the {}", home.name()))
    }

    /// One line on what its members are and do, such as "small, slow grazer of the thicket: 3 nodes, 1.2 cells long,
    /// learns what is bitter".
    pub fn description(&self) -> String {
        let (Form { span, nodes, diet, .. }, habits) = (self.form, &self.habits);
        let size = [(1.8, "small"), (3.8, "mid-sized")].iter().find(|(most, _)| span < *most);
        let pace = [(0.015, "still"), (0.09, "slow"), (0.16, "steady")]
            .iter()
            .find(|(most, _)| habits.speed < *most);
        let (size, pace) = (size.map_or("long", |size| size.1), pace.map_or("fast", |pace| pace.1));
        let learns = if habits.tasters > 0.5 && diet <= 0.5 { ", learns what is bitter" } else { "" };
        format!("{size}, {pace} {}: {nodes:.0} nodes, {span:.1} cells long{learns}", self.role())
    }
}

/// How many members each living species had at one tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Headcount {
    /// The tick of the survey.
    pub tick: u64,
    /// Each species that had any.
    pub members: BTreeMap<SpeciesId, u32>,
}

impl Headcount {
    /// The members of one species.
    pub fn of(&self, species: SpeciesId) -> u64 {
        self.members.get(&species).map_or(0, |&members| members.into())
    }

    /// The members of them all.
    pub fn total(&self) -> u64 {
        self.members.values().map(|&members| u64::from(members)).sum()
    }
}

/// The species of one world and their numbers over time, in bounded memory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SpeciesRecord {
    /// Every living species, and up to 200 extinct ones.
    pub species: BTreeMap<SpeciesId, Species>,
    /// Evenly spaced surveys, the earliest first. There are at most 1,000.
    pub headcounts: Vec<Headcount>,
    /// Surveys so far.
    surveys: u64,
    /// How many times every other headcount has been dropped.
    halvings: u8,
}

impl SpeciesRecord {
    /// The species that had members at the last survey, or have been founded since.
    pub fn living(&self) -> impl Iterator<Item = (SpeciesId, &Species)> {
        self.species.iter().filter(|(_, species)| species.ended.is_none()).map(|(&id, species)| (id, species))
    }

    /// Each species' mean share of the living over the headcounts from a tick on, the largest first.
    pub fn shares_since(&self, tick: u64) -> Vec<(SpeciesId, f64)> {
        let counts = &self.headcounts[self.headcounts.partition_point(|count| count.tick < tick)..];
        let mut shares = BTreeMap::new();
        for count in counts {
            let living = count.total() as f64;
            for (&id, &members) in count.members.iter().filter(|(id, _)| self.species.contains_key(id)) {
                *shares.entry(id).or_insert(0.0) +=
                    f64::from(members) / living.max(1.0) / counts.len() as f64;
            }
        }
        let mut shares: Vec<_> = shares.into_iter().collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// At most `most` species, the oldest first: those that are `wanted`, and then those that were ever largest.
    pub fn largest(&self, most: usize, wanted: impl Fn(SpeciesId) -> bool) -> Vec<SpeciesId> {
        let mut ids: Vec<_> = self.species.keys().copied().collect();
        ids.sort_by_key(|&id| std::cmp::Reverse((wanted(id), self.species[&id].peak)));
        ids.truncate(most);
        ids.sort_unstable();
        ids
    }

    /// The specimen of each living species, with its name, its numbers and its home, to found another world with.
    /// `None` if none is alive.
    pub fn founders(&self) -> Option<FounderList> {
        let founders = self.living().filter(|(_, it)| it.members > 0).filter_map(|(_, it)| it.founder());
        FounderList::new(founders.collect()).ok()
    }

    /// Says what is impossible about a record that has been read.
    pub(crate) fn check(&self) -> Result<(), String> {
        ensure(self.headcounts.is_sorted_by_key(|count| count.tick), "its headcounts are out of order")?;
        self.species.iter().try_for_each(|(id, species)| {
            let has_parent =
                species.parent.is_none_or(|parent| parent < *id && self.species.contains_key(&parent));
            ensure(has_parent, "a species' parent is missing")?;
            let unsound = |error| format!("a species' specimen is unsound: {error}");
            species.specimen.iter().try_for_each(|genome| genome.check().map_err(unsound))
        })
    }

    /// Notes the numbers that a survey has just found.
    pub(super) fn count_heads(&mut self, tick: u64) {
        const MOST_HEADCOUNTS: usize = 1000;
        if self.surveys.is_multiple_of(1 << self.halvings.min(60)) {
            let members = self.living().map(|(id, species)| (id, species.members)).collect();
            self.headcounts.push(Headcount { tick, members });
        }
        self.surveys = self.surveys.saturating_add(1);
        if self.headcounts.len() > MOST_HEADCOUNTS {
            self.headcounts = std::mem::take(&mut self.headcounts).into_iter().step_by(2).collect();
            self.halvings = self.halvings.saturating_add(1);
        }
    }

    /// Forgets the specimens of the smaller extinct species, and the smallest altogether. Those that have only just
    /// ended stay, because their last members are still being reported.
    pub(super) fn forget_the_least(&mut self, tick: u64) {
        const MOST_SPECIMENS: usize = 16;
        const MOST_EXTINCT: usize = 200;
        let extinct =
            self.species.iter().filter(|(_, species)| species.ended.is_some_and(|ended| ended < tick));
        let mut extinct: Vec<_> =
            extinct.map(|(&id, species)| (std::cmp::Reverse(species.peak), id)).collect();
        extinct.sort_unstable();
        for (rank, &(_, id)) in extinct.iter().enumerate().skip(MOST_SPECIMENS) {
            self.species.entry(id).and_modify(|species| species.specimen = None);
            if let Some(gone) = (rank >= MOST_EXTINCT).then(|| self.species.remove(&id)).flatten() {
                let daughters = self.species.values_mut().filter(|species| species.parent == Some(id));
                daughters.for_each(|daughter| daughter.parent = gone.parent);
            }
        }
    }
}
