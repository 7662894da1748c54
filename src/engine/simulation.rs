//! One running world.

use bevy::ecs::query::ReadOnlyQueryData;
use bevy::prelude::*;

use super::acts::Acts;
use super::digest::Parts;
use super::readings::Gauges;
use super::{ActError, Clock, Crew, Digest, Law, LawError, Ledger, Phase, Readings, Registrar, Seed, Space};
use super::{StampedAct, tick};

/// A world and its laws. It owns its ECS world, so nothing that watches it can disturb it.
pub struct Simulation {
    pub(super) world: World,
    pub(super) schedule: Schedule,
    pub(super) turns: Vec<Phase>,
    pub(super) parts: Parts,
    pub(super) gauges: Gauges,
    pub(super) acts: Acts,
}

impl Simulation {
    /// An empty space at tick 0, with no laws yet.
    pub fn new(space: Space, seed: Seed, crew: Crew) -> Self {
        let mut simulation = Self {
            world: World::new(),
            schedule: tick::schedule(),
            turns: Vec::new(),
            parts: default(),
            gauges: default(),
            acts: default(),
        };
        let mut engine = Registrar { name: "world", simulation: &mut simulation };
        engine.state(space).state(seed).state(Clock::default()).derived(crew).derived(Ledger::default());
        simulation
    }

    /// Switches a law on. Within each phase, laws run in the order that they were added.
    pub fn add<L: Law>(&mut self, law: L) -> Result<(), LawError> {
        self.world.insert_resource(law.clone());
        law.build(&mut Registrar { name: L::NAME, simulation: self })
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.acts.apply_due(&mut self.world);
        self.world.resource_mut::<Clock>().tick += 1;
        self.schedule.run(&mut self.world);
        let tick = self.tick();
        self.world.resource_mut::<Ledger>().audit(tick);
        // Bevy keeps a note of each despawned component until it is told to forget.
        self.world.clear_trackers();
    }

    pub fn run(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.step());
    }

    pub fn tick(&self) -> u64 {
        self.resource::<Clock>().tick
    }

    /// Checks an act such as `{"act": "spring", "x": 10, "y": 1}`, and queues it for the next tick.
    pub fn act(&mut self, act: serde_json::Value) -> Result<(), ActError> {
        self.acts.submit(act, &self.world)
    }

    /// Checks an act of the scene's own, and keeps it until the world stands at its tick.
    pub fn schedule(&mut self, act: &StampedAct) -> Result<(), ActError> {
        self.acts.schedule(act, &self.world)
    }

    /// The kinds of act that this world's laws allow.
    pub fn act_names(&self) -> impl Iterator<Item = &'static str> {
        self.acts.names()
    }

    /// Every act of the player's so far. With the scene and the seed, they replay this world.
    pub fn acts(&self) -> &[StampedAct] {
        self.acts.history()
    }

    pub fn digest(&mut self) -> Digest {
        self.parts.digest(&mut self.world)
    }

    /// The figures of every law that is on.
    pub fn readings(&mut self) -> Readings {
        self.gauges.read(&mut self.world)
    }

    /// What `run --json` prints: the tick, the digest and the readings.
    pub fn report(&mut self) -> serde_json::Map<String, serde_json::Value> {
        let mut report = serde_json::Map::new();
        report.insert("tick".into(), self.tick().into());
        report.insert("digest".into(), self.digest().to_string().into());
        report.extend(self.readings().iter().map(|(key, reading)| (key.into(), reading.into())));
        report
    }

    /// A law's settings or state, if that law is on.
    pub fn get<R: Resource>(&self) -> Option<&R> {
        self.world.get_resource()
    }

    /// A resource that is known to be there.
    pub fn resource<R: Resource>(&self) -> &R {
        self.world.resource()
    }

    /// Visits the entities that have `D`, in no particular order.
    pub fn each<'w, D: ReadOnlyQueryData>(&'w self, visit: impl for<'s> FnMut(D::Item<'w, 's>)) {
        if let Some(mut query) = self.world.try_query::<D>() {
            query.query(&self.world).into_iter().for_each(visit);
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// For staging experiments. Changes made here are not acts, so they do not replay.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }
}
