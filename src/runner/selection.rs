//! Choosing the creature whose card is open.

use std::collections::BTreeSet;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::body_details::WatchedBody;
use super::{BodyDetails, Reply, WorldRunner};
use crate::body::{Flavours, Frame, Heredity, Life, Lineage, Mind, Palate};
use crate::engine::maths::Bounded;
use crate::engine::{Id, Place, Simulation, Space, Velocity, Watched};
use crate::ground::Grass;
use crate::herd::{Flockmates, HerdLaw, Walker};
use crate::history::Recorder;
use crate::meetings::{Health, is_sick};
use crate::species::{SpeciesId, Taxonomy};

/// A way of naming a creature.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Choice {
    /// No creature, which closes the open card.
    Nothing,
    /// The body with this id.
    Body(Id),
    /// The walker with this id.
    Walker(Id),
    /// The walker after the selected one.
    NextWalker,
    /// A body for a newcomer to meet first.
    Example,
    /// A body that stands out.
    Notable(Notable),
    /// A lineage's best-fed body.
    BestOf(Lineage),
    /// A species' biggest body.
    MemberOf(SpeciesId),
    /// The closest living relative of a body in the family tree, or of the selected one.
    KinOf(Id),
}

/// A way in which a body can stand out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notable {
    /// It was born first.
    Eldest,
    /// It has the most nodes.
    Biggest,
    /// Its head moved furthest in the last tick.
    Fastest,
    /// Its plans have most often proved right.
    Planner,
    /// It has bitten most.
    Hunter,
}

impl Notable {
    /// Such a body, in words.
    pub fn label(self) -> &'static str {
        ["the eldest", "the biggest", "the fastest", "a planner", "a hunter"][self as usize]
    }

    pub(super) fn rank(self, frame: &Frame, life: &Life, mind: &Mind) -> Option<f32> {
        match self {
            Self::Eldest => Some(-(life.born as f32)),
            Self::Biggest => Some(1e4 * frame.nodes().len() as f32 + life.energy as f32),
            Self::Fastest => Some(frame.speed.abs()),
            Self::Planner => mind.temperament.plans().then_some(mind.repairs_confirmed as f32),
            Self::Hunter => (life.deeds.bites > 0).then_some(life.deeds.bites as f32),
        }
    }
}

/// The details of the creature whose card is open.
#[derive(Serialize, Deserialize)]
pub enum Selected {
    /// A body, which stays selected after its death.
    Body(Box<BodyDetails>),
    /// A walker.
    Walker(WalkerDetails),
}

/// All that a walker's card shows.
#[derive(Serialize, Deserialize)]
pub struct WalkerDetails {
    /// Which walker it is.
    pub id: Id,
    /// In cells a tick.
    pub velocity: Vec2,
    /// How many other walkers it can see.
    pub in_sight: u32,
    /// `None` in a world with no sickness.
    pub health: Option<Health>,
    /// Each force on it in the last tick, as a share of its steering.
    pub pushes: Vec<(String, Vec2)>,
}

pub(super) enum Selection {
    Body(Box<WatchedBody>),
    Walker(Id, Entity),
}

impl Selection {
    pub fn choice(&self) -> Choice {
        match self {
            Self::Body(body) => Choice::Body(body.latest.id),
            Self::Walker(id, _) => Choice::Walker(*id),
        }
    }

    pub fn refresh(&mut self, world: &Simulation) {
        if let Self::Body(body) = self {
            body.refresh(world);
        }
    }

    /// Where its middle is drawn, while it lives.
    pub fn place(&self, world: &Simulation, between: f32) -> Option<Place> {
        let (from, step) = match self {
            Self::Body(body) => {
                let frame = body.latest.death.is_none().then_some(&body.latest.frame)?;
                let sum = |nodes: &[Vec2]| nodes.iter().take(frame.nodes().len()).sum::<Vec2>();
                let middle =
                    sum(frame.nodes_before()).lerp(sum(frame.nodes()), between) / frame.nodes().len() as f32;
                (Place { cell: frame.corner(), offset: Vec2::ZERO }, middle)
            }
            Self::Walker(_, entity) => {
                let walker = world.world().get_entity(*entity).ok()?;
                (*walker.get::<Place>()?, walker.get::<Velocity>()?.0 * (between - 1.0))
            }
        };
        Some(world.resource::<Space>().moved(from, step).unwrap_or(from))
    }

    /// `None` once a walker has been taken out of the world.
    pub fn details(&self, world: &mut Simulation) -> Option<Selected> {
        let (id, walker) = match self {
            Self::Body(body) => return Some(Selected::Body(body.details(world).into())),
            Self::Walker(id, entity) => (*id, world.world().get_entity(*entity).ok()?),
        };
        let steering = world.resource::<HerdLaw>().steering.at_least(1e-9);
        let pushes = world.get::<Watched>().into_iter().flat_map(|watched| &watched.pushes);
        Some(Selected::Walker(WalkerDetails {
            id,
            velocity: walker.get::<Velocity>()?.0,
            in_sight: walker.get::<Flockmates>()?.count,
            health: walker.get().copied(),
            pushes: pushes.map(|&(name, push)| (name.into(), push / steering)).collect(),
        }))
    }
}

pub(super) type Body<'a> = (&'a Id, &'a Frame, &'a Life, &'a Mind, &'a Heredity, Entity);

/// The body that ranks highest, and of equals the one with the lowest id.
pub(super) fn best_body(world: &Simulation, rank: impl Fn(Body) -> Option<f32>) -> Option<Body<'_>> {
    let mut ranked = Vec::new();
    world.each::<Body>(|body| ranked.extend(rank(body).map(|rank| (rank, body))));
    let best =
        ranked.into_iter().max_by(|(a, (a_id, ..)), (b, (b_id, ..))| a.total_cmp(b).then(b_id.cmp(a_id)));
    best.map(|(_, body)| body)
}

impl WorldRunner {
    /// Says whether there is such a creature. If there is none, the selection stays.
    pub(super) fn select(&mut self, choice: Choice) -> bool {
        match choice {
            Choice::Nothing => {
                (self.play.selection, self.play.awaited) = (None, None);
                self.world.watch(None);
                true
            }
            Choice::Body(wanted) => self.select_best(|id, _, _, _| (id == wanted).then_some(0.0)),
            Choice::Example => self.select_an_example(),
            Choice::Notable(notable) => {
                self.select_best(|_, frame, life, mind| notable.rank(frame, life, mind))
            }
            Choice::BestOf(lineage) => self
                .select_best(|_, _, life, _| (life.descent.lineage == lineage).then_some(life.energy as f32)),
            Choice::MemberOf(species) => {
                let members = self.world.get::<Taxonomy>().map(|taxonomy| taxonomy.members_of(species));
                let members: BTreeSet<_> = members.into_iter().flatten().collect();
                self.select_best(|id, frame, life, mind| {
                    Notable::Biggest.rank(frame, life, mind).filter(|_| members.contains(&id))
                })
            }
            Choice::KinOf(id) => self.nearest_kin(id).is_some_and(|kin| self.select(Choice::Body(kin))),
            Choice::Walker(wanted) => self.select_walker(|id| (id == wanted).then_some(0)),
            Choice::NextWalker => {
                let last =
                    if let Some(Selection::Walker(id, _)) = self.play.selection { Some(id) } else { None };
                self.select_walker(|id| Some((Some(id) <= last).into()))
            }
        }
    }

    /// Selects a well-fed body whose card is easy to read: if there is one, a healthy one that has learnt to avoid the
    /// flavour that is bitter where it stands.
    fn select_an_example(&mut self) -> bool {
        let world = self.world.world();
        let best = best_body(&self.world, |(_, frame, life, _, genome, entity)| {
            let lesson = world.get::<Palate>(entity).and_then(|palate| palate.worst_lesson(&genome.appetite));
            let bitter = world.get_resource::<Flavours>().and_then(|it| it.bitter_around(frame.head().cell));
            let is_well = life.pain == 0 && !is_sick(world, entity);
            let merits = [lesson.is_some(), lesson.is_some() && lesson == bitter, is_well];
            Some(life.energy as f32 + 1e3 * merits.into_iter().filter(|&has| has).count() as f32)
        });
        best.map(|(&id, ..)| id).is_some_and(|id| self.select(Choice::Body(id)))
    }

    /// Selects the body that ranks highest, and says whether any has a rank.
    pub fn select_best(&mut self, rank: impl Fn(Id, &Frame, &Life, &Mind) -> Option<f32>) -> bool {
        let best = best_body(&self.world, |(&id, frame, life, mind, ..)| rank(id, frame, life, mind));
        let Some((.., entity)) = best else { return false };
        self.watch(entity, WatchedBody::of(&self.world, entity).map(|body| Selection::Body(body.into())));
        true
    }

    /// Selects the walker with the lowest rank and then the lowest id, and says whether any has a rank.
    fn select_walker(&mut self, rank: impl Fn(Id) -> Option<u8>) -> bool {
        let mut walkers = Vec::new();
        self.world.each::<(Entity, &Id, &Walker)>(|(walker, &id, _)| {
            walkers.extend(rank(id).map(|rank| (rank, id, walker)))
        });
        let Some((_, id, entity)) = walkers.into_iter().min() else { return false };
        self.watch(entity, Some(Selection::Walker(id, entity)));
        true
    }

    fn watch(&mut self, entity: Entity, selection: Option<Selection>) {
        self.world.watch(Some(entity));
        (self.play.selection, self.play.awaited, self.publisher.is_stale) = (selection, None, true);
    }

    fn nearest_kin(&self, id: Id) -> Option<Id> {
        let tree = &self.world.get::<Recorder>()?.tree;
        match &self.play.selection {
            Some(Selection::Body(body)) if body.latest.id == id => tree.nearest_kin(&body.line),
            _ => tree.nearest_kin(&[id]),
        }
    }

    pub(super) fn find(&mut self, choice: Choice, or_seek: Option<u64>) {
        match (self.select(choice), or_seek, choice) {
            (true, ..) => self.point_to_the_selected(),
            (_, Some(tick), _) => self.seek(tick),
            (.., Choice::Notable(notable)) => self.say(format!("No living body is {}.", notable.label())),
            (.., Choice::KinOf(_) | Choice::BestOf(_)) => self.say("None of its kin is alive."),
            (.., Choice::MemberOf(_)) => self.say("That species has died out."),
            _ => self.say("There is no such creature."),
        }
    }

    fn point_to_the_selected(&mut self) {
        let place = self.play.selection.as_ref().and_then(|selection| selection.place(&self.world, 1.0));
        self.publisher.replies.extend(place.map(Reply::Found));
    }

    /// In a world too large to see at once, play begins by following a walker that is on grass.
    pub(super) fn start_among_a_herd(&mut self) {
        let Some(grass) = self.world.get::<Grass>().filter(|_| self.timeline.scene.space.area() > 1 << 22)
        else {
            return;
        };
        let mut walkers = Vec::new();
        self.world.each::<(&Id, &Place, &Walker)>(|(&id, place, _)| {
            walkers.push((grass.cover(place.cell) == 0.0, id))
        });
        if let Some((_, id)) = walkers.into_iter().min() {
            self.select(Choice::Walker(id));
        }
    }
}
