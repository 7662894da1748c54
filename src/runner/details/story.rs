//! The chronicle's events, in words.

use bevy::prelude::Vec3;
use serde::{Deserialize, Serialize};

use crate::body::Census;
use crate::engine::Simulation;
use crate::history::{Event, Happening, Recorder, Timeline};
use crate::picture::palette;
use crate::runner::Part;
use crate::species::{SpeciesRecord, Taxonomy};

/// An event of the chronicle.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoryEvent {
    /// When it happened.
    pub tick: u64,
    /// What happened.
    pub what: Happening,
    /// That in words, with the name of its species or lineage.
    pub words: String,
    /// The colour of that species or lineage, in sRGB.
    pub colour: Option<Vec3>,
}

impl StoryEvent {
    /// The chronicle has only the past, so the events still to come are kept from the earlier list.
    pub(super) fn renew(known: &mut Part<Vec<Self>>, timeline: &Timeline, world: &Simulation) {
        // Where there are species, a lineage with no name is nothing that the player can see.
        let has_species = world.get::<Taxonomy>().is_some();
        let is_nameless = |lineage| !world.resource::<Census>().names.contains_key(&lineage);
        let past = world.get::<Recorder>().map_or(&[][..], Recorder::events).iter();
        let past = past.filter(|event| !(has_species && event.what.lineage().is_some_and(is_nameless)));
        let future =
            || known.iter().filter(|event| (world.tick() + 1..=timeline.end()).contains(&event.tick));
        let brief = |event: &Self| Event { tick: event.tick, what: event.what };
        if past.clone().copied().chain(future().map(brief)).eq(known.iter().map(brief)) {
            return;
        }
        let no_species = SpeciesRecord::default();
        let record = world.get::<Taxonomy>().map_or(&no_species, Taxonomy::record);
        let told = |&Event { tick, what }: &Event| {
            let words = match (what, what.lineage()) {
                (Happening::FireBrokeOut { .. }, _) => "A fire broke out".into(),
                (Happening::FirstKill { .. }, _) => "The first kill".into(),
                (_, Some(lineage)) => what
                    .to_string()
                    .replace(&format!("lineage {lineage}"), &world.resource::<Census>().name(lineage)),
                _ => what.in_words(record),
            };
            let species = what.species().and_then(|id| record.species.get(&id));
            let colour =
                species.map(|it| palette::of_bytes(it.colour)).or(what.lineage().map(palette::lineage));
            Self { tick, what, words, colour }
        };
        *known = Vec::from_iter(past.map(told).chain(future().cloned())).into();
    }
}
