//! What the timeline is marked with.

use bevy::prelude::Vec3;
use serde::{Deserialize, Serialize};

use crate::body::Census;
use crate::engine::{Simulation, StampedAct};
use crate::history::{Event, Happening, Position, Recorder, Timeline};
use crate::picture::palette;
use crate::runner::Part;
use crate::species::{SpeciesRecord, Taxonomy};

/// About as many as a timeline has pixels.
const MOST_ACTS_MARKED: u64 = 600;

/// What the player has done.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The tick and the name of each act on this branch, leaving out those too close together to tell apart.
    pub acts: Vec<(u64, String)>,
    /// Every way that the world has gone, the latest first.
    pub branches: Vec<BranchRow>,
}

/// One branch of a world's history.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct BranchRow {
    /// The furthest that it has been played.
    pub end: Position,
    /// The tick and the name of its last act.
    pub last_act: Option<(u64, String)>,
    /// Whether the player is on it.
    pub is_current: bool,
    /// Whether it is shown beside the player's.
    pub is_compared: bool,
    /// What the player has called it.
    pub name: Option<String>,
    /// The number of the older branch that it shares most with, and the tick at which they part. The oldest has none,
    /// and nor have those beyond the latest [`MOST_DRAWN`](Self::MOST_DRAWN).
    pub parent: Option<Position>,
    /// The tick at which it parts from the player's, for the same branches.
    pub parting: Option<u64>,
}

impl BranchRow {
    /// The most branches that the tree shows.
    pub const MOST_DRAWN: usize = 40;
}

impl History {
    pub(super) fn of(timeline: &Timeline) -> Self {
        let named =
            |stamped: &StampedAct| (stamped.tick, stamped.act["act"].as_str().unwrap_or_default().into());
        let (tree, gap) = (timeline.branches(), timeline.end() / MOST_ACTS_MARKED);
        let after = |acts: &'_ [StampedAct]| acts.partition_point(|act| act.tick <= acts[0].tick + gap);
        let marked =
            std::iter::successors(Some(timeline.acts()), |&acts| acts.first().map(|_| &acts[after(acts)..]));
        let drawn: Vec<_> = tree.ends().rev().take(BranchRow::MOST_DRAWN).map(|end| end.branch).collect();
        let parent = |own: usize| {
            let older = drawn.iter().filter(|&&branch| branch < own && drawn.contains(&own));
            older
                .filter_map(|&branch| Some(Position { branch, tick: tree.parting(own, branch)? }))
                .max_by_key(|it| it.tick)
        };
        let compared = tree.compared().map(|compared| compared.branch);
        let row = |end: Position| BranchRow {
            is_compared: compared == Some(end.branch),
            name: tree.name(end.branch).map(String::from),
            parent: parent(end.branch),
            parting: drawn
                .contains(&end.branch)
                .then(|| tree.parting(end.branch, tree.here().branch))
                .flatten(),
            end,
            last_act: (end.branch > 0).then(|| named(&tree.act(end.branch).stamped)),
            is_current: end.branch == tree.here().branch,
        };
        Self {
            acts: marked.filter_map(<[_]>::first).map(named).collect(),
            branches: tree.ends().rev().map(row).collect(),
        }
    }
}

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
