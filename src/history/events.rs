//! The notable things that happen to lineages.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Sample;
use crate::body::Lineage;
use crate::engine::{Cell, Id};
use crate::species::{SpeciesId, SpeciesRecord};

const MOST_EVENTS: usize = 1000;

/// A notable thing that happened, and when.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// When it happened, or when a sample first showed it.
    pub tick: u64,
    /// What happened.
    #[serde(flatten)]
    pub what: Happening,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Happening {
    /// A lineage became the largest, by a margin.
    TookTheLead {
        /// The lineage.
        lineage: Lineage,
    },
    /// A lineage came to be over half of the living.
    PassedHalf {
        /// The lineage.
        lineage: Lineage,
    },
    /// A lineage became the only one alive.
    StoodAlone {
        /// The lineage.
        lineage: Lineage,
    },
    /// A lineage that once held a tenth of the living died out.
    DiedOut {
        /// The lineage.
        lineage: Lineage,
    },
    /// A body killed another for the first time in this world.
    FirstKill {
        /// The body that bit.
        killer: Id,
        /// The body that died.
        victim: Id,
    },
    /// The last body died.
    LifeEnded,
    /// A player released a new lineage.
    Began {
        /// The lineage.
        lineage: Lineage,
    },
    /// Several cells were alight, after a time with none.
    FireBrokeOut {
        /// One of those cells.
        cell: Cell,
    },
    /// A branch of a species became a species of its own.
    SpeciesArose {
        /// The new species.
        species: SpeciesId,
    },
    /// A species lost its last member.
    SpeciesDiedOut {
        /// That species.
        species: SpeciesId,
    },
}

impl Happening {
    /// The lineage that it tells of, if there is one.
    pub fn lineage(self) -> Option<Lineage> {
        use Happening::*;
        match self {
            TookTheLead { lineage }
            | PassedHalf { lineage }
            | StoodAlone { lineage }
            | DiedOut { lineage }
            | Began { lineage } => Some(lineage),
            FirstKill { .. }
            | LifeEnded
            | FireBrokeOut { .. }
            | SpeciesArose { .. }
            | SpeciesDiedOut { .. } => None,
        }
    }

    /// What it displays as, but with a species' name in place of its number.
    pub fn in_words(self, record: &SpeciesRecord) -> String {
        let named = |id| record.species.get(&id);
        match (self, self.species().and_then(named)) {
            (Self::SpeciesArose { .. }, Some(species)) => match species.parent.and_then(named) {
                Some(parent) => format!("{} branched from {}", species.name, parent.name),
                None => format!("{} arose", species.name),
            },
            (_, Some(species)) => format!("{} died out", species.name),
            (_, None) => self.to_string(),
        }
    }

    /// The species that it is about, if it is about one.
    pub fn species(self) -> Option<SpeciesId> {
        match self {
            Self::SpeciesArose { species } | Self::SpeciesDiedOut { species } => Some(species),
            _ => None,
        }
    }
}

impl fmt::Display for Happening {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TookTheLead { lineage } => write!(f, "lineage {lineage} took the lead"),
            Self::PassedHalf { lineage } => write!(f, "lineage {lineage} passed half of the living"),
            Self::StoodAlone { lineage } => write!(f, "lineage {lineage} was the only one left"),
            Self::DiedOut { lineage } => write!(f, "lineage {lineage} died out"),
            Self::FirstKill { killer, victim } => {
                write!(f, "body {killer} made the first kill, of body {victim}")
            }
            Self::Began { lineage } => write!(f, "lineage {lineage} began"),
            Self::FireBrokeOut { cell } => write!(f, "fire broke out at {}, {}", cell.x, cell.y),
            Self::SpeciesArose { species } => write!(f, "species {species} arose"),
            Self::SpeciesDiedOut { species } => write!(f, "species {species} died out"),
            Self::LifeEnded => write!(f, "the last body died"),
        }
    }
}

/// The events so far, and what it takes to spot the next one in a sample.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct EventLog {
    pub events: Vec<Event>,
    leader: Option<Lineage>,
    holder_of_half: Option<Lineage>,
    /// The living lineages that have held a tenth.
    notable: BTreeSet<Lineage>,
    lineages: usize,
    pub burning: bool,
}

impl EventLog {
    pub fn push(&mut self, tick: u64, what: Happening) {
        if self.events.len() == MOST_EVENTS {
            let minor = self.events.iter().position(|event| {
                matches!(
                    event.what,
                    Happening::TookTheLead { .. } | Happening::FireBrokeOut { .. } | Happening::Began { .. }
                )
            });
            self.events.remove(minor.unwrap_or(0));
        }
        self.events.push(Event { tick, what });
    }

    pub fn watch(&mut self, sample: &Sample) {
        let (tick, ranking) = (sample.tick, sample.ranking());
        let gone: Vec<_> = self.notable.extract_if(.., |&lineage| sample.bodies(lineage) == 0).collect();
        gone.into_iter().for_each(|lineage| self.push(tick, Happening::DiedOut { lineage }));
        self.notable.extend(ranking.iter().take_while(|&&lineage| sample.share(lineage) >= 0.1));

        let lineages_before = std::mem::replace(&mut self.lineages, ranking.len());
        let Some(&lineage) = ranking.first() else {
            if lineages_before > 0 {
                self.push(tick, Happening::LifeEnded);
            }
            return;
        };
        // By a margin, so that two lineages neck and neck do not fill the chronicle.
        if sample.share(lineage) >= self.leader.map_or(0.1, |leader| (1.2 * sample.share(leader)).max(0.1)) {
            self.leader = Some(lineage);
            self.push(tick, Happening::TookTheLead { lineage });
        }
        if sample.share(lineage) > 0.5
            && self.leader == Some(lineage)
            && self.holder_of_half.replace(lineage) != Some(lineage)
        {
            self.push(tick, Happening::PassedHalf { lineage });
        }
        if ranking.len() == 1 && lineages_before > 1 {
            self.push(tick, Happening::StoodAlone { lineage });
        }
    }
}
