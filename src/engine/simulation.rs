//! One running world.

use bevy::ecs::query::ReadOnlyQueryData;
use bevy::prelude::*;

use super::acts::Acts;
use super::readings::Gauges;
use super::state::Parts;
use super::tuning::{Set, Tuner, Tuners};
use super::{Act, Dial, Place, StampedAct, State, Trends, Watched, ensure, tick};
use super::{ActError, Clock, Crew, Digest, Law, LawError, Ledger, Phase, Readings, Registrar, Seed, Space};

/// A world and its laws. It owns its ECS world, so nothing that watches it can disturb it.
pub struct Simulation {
    pub(super) world: World,
    pub(super) schedule: Schedule,
    pub(super) turns: Vec<Phase>,
    pub(super) parts: Parts,
    pub(super) gauges: Gauges,
    pub(super) acts: Acts,
    pub(super) notices: Vec<fn(&World) -> Option<String>>,
    pub(super) resuming: bool,
    pub(super) resumptions: Vec<(&'static str, Box<dyn Fn(&mut World) -> Result<(), String> + Send + Sync>)>,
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
            notices: Vec::new(),
            resuming: false,
            resumptions: Vec::new(),
        };
        let mut engine = Registrar { name: "world", simulation: &mut simulation };
        engine.state(space).named("space").state(seed).named("seed").state(Clock::default()).named("clock");
        engine.derived(crew).memory(Ledger::default()).named("ledger");
        engine.derived(Tuners::default()).act::<Set>().on_resume(move |world| {
            ensure(
                (*world.resource::<Space>(), *world.resource::<Seed>()) == (space, seed),
                "its size or seed is not its scene's",
            )?;
            ensure(world.resource::<Clock>().tick < 1 << 53, "its tick is out of range")?;
            ensure(
                world.query::<&Place>().iter(world).all(|&place| space.holds(place)),
                "something lies outside it",
            )
        });
        simulation
    }

    /// The same, for laws to be added to and then a state [restored](Self::restore) into.
    pub fn to_resume(space: Space, seed: Seed, crew: Crew) -> Self {
        Self { resuming: true, ..Self::new(space, seed, crew) }
    }

    /// Switches a law on. Within each phase, laws run in the order that they were added.
    pub fn add<L: Law>(&mut self, law: L) -> Result<(), LawError> {
        self.world.insert_resource(law.clone());
        self.world.resource_mut::<Tuners>().0.push(Tuner::of::<L>());
        law.build(&mut Registrar { name: L::NAME, simulation: self })
    }

    /// Puts the systems in order now, which the first tick would otherwise have to.
    pub fn get_ready(&mut self) {
        self.schedule.initialize(&mut self.world).expect("the order of a phase's systems is decided");
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        self.acts.apply_due(&mut self.world);
        self.watch(self.get::<Watched>().map(|watched| watched.entity));
        self.world.resource_mut::<Clock>().tick += 1;
        self.schedule.run(&mut self.world);
        let tick = self.tick();
        self.world.resource_mut::<Ledger>().audit(tick);
        // Bevy keeps a note of each despawned component until it is told to forget.
        self.world.clear_trackers();
        self.note_trends();
    }

    /// Starts keeping [`Trends`], unless it does already.
    pub fn keep_trends(&mut self) {
        if self.get::<Trends>().is_none() {
            Registrar { name: "world", simulation: self }.memory(Trends::default()).named("trends");
            self.note_trends();
        }
    }

    fn note_trends(&mut self) {
        let tick = self.tick();
        if self.get::<Trends>().is_some_and(|trends| trends.is_due(tick)) {
            let readings = self.readings();
            self.world.resource_mut::<Trends>().note(tick, &readings);
        }
    }

    /// From the next tick on, [`Watched`] holds each force on this entity. No result depends on it.
    pub fn watch(&mut self, entity: Option<Entity>) {
        match entity {
            Some(entity) => self.world.insert_resource(Watched { entity, pushes: Vec::new() }),
            None => _ = self.world.remove_resource::<Watched>(),
        }
    }

    pub fn run(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.step());
    }

    pub fn tick(&self) -> u64 {
        self.resource::<Clock>().tick
    }

    /// Checks an act such as `{"act": "spring", "x": 10, "y": 1}`, and does it.
    pub fn act(&mut self, act: serde_json::Value) -> Result<(), ActError> {
        self.acts.submit(act, &mut self.world)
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
        &self.acts.history
    }

    pub fn digest(&mut self) -> Digest {
        self.parts.digest(&mut self.world)
    }

    pub fn state(&mut self) -> State {
        self.parts.save(&mut self.world)
    }

    /// Takes on the state that these acts led to at a tick, or says what is impossible about it.
    pub fn restore(mut self, state: &State, tick: u64, acts: &[StampedAct]) -> Result<Self, String> {
        // Settings are not state, so each change is made again: at one tick, the player's before the scene's.
        let mut changes: Vec<_> = acts.iter().cloned().chain(self.acts.scheduled_before(tick)).collect();
        changes.retain(|stamped| stamped.act["act"] == Set::NAME);
        changes.sort_by_key(|stamped| stamped.tick);
        for stamped in changes {
            self.acts.prepare(&stamped.act, &self.world).map_err(|error| error.to_string())?(&mut self.world);
        }
        self.parts.restore(&mut self.world, state)?;
        ensure(self.tick() == tick, "its clock disagrees with its tick")?;
        for (law, resume) in &self.resumptions {
            resume(&mut self.world).map_err(|problem| format!("{law}: {problem}"))?;
        }
        let ledger = self.resource::<Ledger>();
        if ledger.counted() != ledger.expected() {
            return Err(format!(
                "its mass adds up to {}, and should be {}",
                ledger.counted(),
                ledger.expected()
            ));
        }
        (self.acts.history, self.resuming) = (acts.to_vec(), false);
        Ok(self)
    }

    /// The laws that are on.
    pub fn laws(&self) -> impl Iterator<Item = &'static str> {
        self.resource::<Tuners>().0.iter().map(|tuner| tuner.law)
    }

    /// A law's settings as they now stand.
    pub fn dials(&self, law: &str) -> Vec<Dial> {
        let tuner = self.resource::<Tuners>().0.iter().find(|tuner| tuner.law == law);
        tuner.map_or_else(Vec::new, |tuner| (tuner.dials)(&self.world))
    }

    /// What the laws have to tell the player now.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.notices.iter().filter_map(|notice| notice(&self.world))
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

    /// Visits the entities that have `D`, in no particular order. It visits none if `D` names a component of a law
    /// that is off, even as an `Option`.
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
