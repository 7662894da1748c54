//! A species' page in the field guide.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Chart;
use super::residents::coat_of;
use crate::body::Genome;
use crate::engine::Simulation;
use crate::ground::Habitat;
use crate::history::Diaries;
use crate::picture::Coat;
use crate::runner::wording::listed;
use crate::species::{Species, SpeciesId, SpeciesRecord, Taxonomy};

/// All that is known of one species.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct SpeciesPage {
    /// Which it is.
    pub id: SpeciesId,
    /// What it is called.
    pub name: String,
    /// One line on what its members are and do.
    pub description: String,
    /// Whether any are alive.
    pub is_alive: bool,
    /// Its most typical member, and how that looks. Few extinct species keep one.
    pub specimen: Option<(Arc<Genome>, Coat)>,
    /// Its numbers over time.
    pub numbers: Chart,
    /// The share of its members in each of [`Habitat::ALL`]. All are 0 in a world with no habitats.
    pub habitats: [f32; 4],
    /// A title and a sentence for each of what it eats, what eats it, and where it came from.
    pub facts: Vec<[String; 2]>,
}

impl SpeciesPage {
    pub(super) fn of(world: &Simulation, id: SpeciesId) -> Option<Self> {
        let record = world.get::<Taxonomy>()?.record();
        let species = record.species.get(&id)?;
        let kills = world.get::<Diaries>().map(|diaries| &diaries.kills);
        let tally = |other_of: &dyn Fn(SpeciesId, SpeciesId) -> Option<SpeciesId>| {
            let kills = kills.into_iter().flatten();
            let named = kills.filter_map(|(&(killer, victim), &count)| {
                Some((count, &record.species.get(&other_of(killer, victim)?)?.name))
            });
            let mut named: Vec<_> = named.collect();
            named.sort_unstable_by(|a, b| b.cmp(a));
            listed(&Vec::from_iter(named.iter().take(4).map(|(count, name)| format!("{name} ({count})"))))
        };
        let prey = tally(&|killer, victim| (killer == id).then_some(victim));
        let enemies = tally(&|killer, victim| (victim == id).then_some(killer));
        let food = match species.habits.home() {
            _ if species.form.diet > 0.5 && prey.is_empty() => {
                "Other bodies and carrion. It has killed none yet.".into()
            }
            _ if species.form.diet > 0.5 => {
                format!("Other bodies and carrion. It has killed most of {prey}.")
            }
            Some(Habitat::Shallows) => "Plants, which every node filters from the shallows.".into(),
            _ => "Plants.".to_owned(),
        };
        let enemies = if enemies.is_empty() {
            "No body has killed one yet.".into()
        } else {
            format!("Most were killed by {enemies}.")
        };
        let facts =
            [("It eats", food), ("It is eaten by", enemies), ("It came from", origin(species, record))];
        Some(Self {
            id,
            name: species.name.clone(),
            description: species.description(),
            is_alive: species.ended.is_none(),
            specimen: species
                .specimen
                .clone()
                .map(|genome| (genome.clone(), coat_of(world, id, species, &genome))),
            numbers: Chart::of_one_species(record, id),
            habitats: species.habits.habitats,
            facts: facts.into_iter().map(|(title, fact)| [title.into(), fact]).collect(),
        })
    }
}

fn origin(species: &Species, record: &SpeciesRecord) -> String {
    let end = species.ended.map(|tick| format!(" It died out at tick {tick}.")).unwrap_or_default();
    let Some(parent) = species.parent.and_then(|parent| record.species.get(&parent)) else {
        return format!("Outside: it was put into this world at tick {}.{end}", species.arose);
    };
    let (own, old) = (species.form, parent.form);
    let either = |gap: f32, least: f32, words: [&'static str; 2]| {
        (gap.abs() >= least).then_some(words[usize::from(gap > 0.0)])
    };
    let home = species.habits.home().filter(|&home| parent.habits.home() != Some(home));
    let differences = [
        either(own.diet - old.diet, 0.5, ["eats plants", "eats meat"]).map(String::from),
        either((own.span - old.span) / old.span, 0.15, ["is shorter", "is longer"])
            .map(|words| format!("{words} ({:.1} cells to {:.1})", own.span, old.span)),
        either(own.nodes.round() - old.nodes.round(), 1.0, ["has fewer nodes", "has more nodes"])
            .map(|words| format!("{words} ({:.0} to {:.0})", own.nodes, old.nodes)),
        either(own.muscles - old.muscles, 1.0, ["has fewer muscles", "has more muscles"]).map(String::from),
        either(own.clock_rate - old.clock_rate, 0.1, ["has a slower stroke", "has a quicker stroke"])
            .map(String::from),
        home.map(|home| format!("lives in the {}", home.name())),
    ];
    let differences = match listed(&Vec::from_iter(differences.into_iter().flatten())) {
        none if none.is_empty() => "The two have since grown alike.".into(),
        some => format!("Beside its parent it {some}."),
    };
    format!("{}, at tick {}. {differences}{end}", parent.name, species.arose)
}
