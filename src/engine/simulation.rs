//! One running world, and all that a program can ask of it.

use std::borrow::BorrowMut;

use bevy::ecs::query::ReadOnlyQueryData;
use bevy::prelude::*;

use super::registry::Registry;
use super::tuning::{LawSettings, LawSettingsList, Set};
use super::{ActError, Clock, Crew, Digest, Law, LawError, Ledger, Readings, Registrar, Seed, Space};
use super::{
    Dial, Phase, Place, SimulationTick, StampedAct, State, Trends, Watched, acting, ensure, forces, tick,
};

/// A world and its laws.
///
/// A plain `Simulation` owns its ECS world, and runs a tick when [`step`](Self::step) is called. When a scene runs in
/// an app instead, [`Simulation::of`] gives the same methods on the app's world.
pub struct Simulation<W = World> {
    pub(super) world: W,
    /// False in an app, which does its own housekeeping each frame.
    owns_world: bool,
}

impl Simulation {
    /// An empty space at tick 0, with no laws yet.
    pub fn new(space: Space, seed: Seed, crew: Crew) -> Self {
        let mut world = World::new();
        add_engine(&mut world, space, seed, crew);
        tick::refuse_ambiguity(&mut world);
        Self { world, owns_world: true }
    }
}

impl<'w> Simulation<&'w mut World> {
    /// The simulation that runs in an app's world.
    ///
    /// # Panics
    ///
    /// If no [`SimulationPlugin`](crate::SimulationPlugin) has been added to the app.
    pub fn of(world: &'w mut World) -> Self {
        assert!(
            world.contains_resource::<Registry>(),
            "this app has no simulation: add a SimulationPlugin first"
        );
        Self { world, owns_world: false }
    }
}

impl<W: BorrowMut<World>> Simulation<W> {
    /// Switches a law on. Within each phase, laws run in the order that they were added.
    pub fn add<L: Law>(&mut self, law: L) -> Result<(), LawError> {
        self.add_unlisted(L::NAME, move |registrar| {
            registrar.world.insert_resource(law.clone());
            registrar.world.resource_mut::<LawSettingsList>().0.push(LawSettings::of::<L>());
            law.build(registrar)
        })
    }

    /// Adds what has no settings, and so is not among the world's [`laws`](Self::laws).
    pub(crate) fn add_unlisted(
        &mut self,
        name: &'static str,
        build: impl Fn(&mut Registrar) -> Result<(), LawError> + Send + Sync + 'static,
    ) -> Result<(), LawError> {
        let build = move |world: &mut World| build(&mut Registrar { name, world });
        build(self.world_mut())?;
        self.registry_mut().laws.push(Box::new(build));
        Ok(())
    }

    /// Puts the systems in order now, which the first tick would otherwise have to.
    pub(crate) fn get_ready(&mut self) {
        self.world_mut().schedule_scope(SimulationTick, |world, schedule| {
            schedule.initialize(world).expect("the order of a phase's systems is decided");
        });
    }

    /// Runs one tick.
    pub fn step(&mut self) {
        tick::run(self.world_mut());
        if self.owns_world {
            // Bevy keeps a note of each despawned component until it is told to forget.
            self.world_mut().clear_trackers();
        }
    }

    /// Runs this many ticks.
    pub fn run(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.step());
    }

    /// How many ticks have been run.
    pub fn tick(&self) -> u64 {
        self.resource::<Clock>().tick
    }

    /// Starts keeping [`Trends`], unless it does already.
    pub fn keep_trends(&mut self) {
        if self.get::<Trends>().is_none() {
            let now = self.tick();
            self.registrar().memory(Trends::default()).named("trends");
            tick::note_trends(self.world_mut(), now);
        }
    }

    /// From the next tick on, [`Watched`] holds each force on this entity. No result depends on it.
    pub fn watch(&mut self, entity: Option<Entity>) {
        match entity {
            Some(entity) => self.world_mut().insert_resource(Watched::new(entity)),
            None => _ = self.world_mut().remove_resource::<Watched>(),
        }
    }

    /// Checks an act such as `{"act": "spring", "x": 10, "y": 1}`, and does it.
    ///
    /// Called from a system inside the tick, it only queues the act for the end of that tick, as
    /// [`ActCommands::act`](super::ActCommands::act) does.
    pub fn act(&mut self, act: serde_json::Value) -> Result<(), ActError> {
        acting::submit(self.world_mut(), act)
    }

    /// Says why an act could not be done now, if it could not.
    pub(crate) fn check_act(&self, act: &serde_json::Value) -> Result<(), ActError> {
        self.resource::<Registry>().acts.prepare(act, self.world()).map(drop)
    }

    /// Checks an act of the scene's own, and keeps it until the world stands at its tick.
    pub fn schedule(&mut self, act: &StampedAct) -> Result<(), ActError> {
        let world = self.world_mut();
        Registry::scope(world, |registry| &mut registry.acts, |acts, world| acts.schedule(act, world))?;
        self.registry_mut().scene_acts.push(act.clone());
        Ok(())
    }

    /// The kinds of act that this world's laws allow.
    pub fn act_names(&self) -> impl Iterator<Item = &'static str> {
        self.resource::<Registry>().acts.names()
    }

    /// Every act of the player's so far. With the scene and the seed, they replay this world.
    pub fn acts(&self) -> &[StampedAct] {
        &self.resource::<Registry>().acts.history
    }

    /// A hash of the whole state. Worlds with the same scene, seed and acts have the same digest at each tick.
    pub fn digest(&mut self) -> Digest {
        Registry::scope(self.world_mut(), |registry| &mut registry.parts, |parts, world| parts.digest(world))
    }

    /// The whole state, as a save holds it.
    pub fn state(&mut self) -> State {
        Registry::scope(self.world_mut(), |registry| &mut registry.parts, |parts, world| parts.save(world))
    }

    /// The laws that are on.
    pub fn laws(&self) -> impl Iterator<Item = &'static str> {
        self.resource::<LawSettingsList>().0.iter().map(|settings| settings.law)
    }

    /// A law's settings as they now stand.
    pub fn dials(&self, law: &str) -> Vec<Dial> {
        let settings = self.resource::<LawSettingsList>().0.iter().find(|settings| settings.law == law);
        settings.map_or_else(Vec::new, |settings| (settings.dials)(self.world()))
    }

    /// What the laws have to tell the player now.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.resource::<Registry>().notices.iter().filter_map(|notice| notice(self.world()))
    }

    /// The figures of every law that is on.
    pub fn readings(&mut self) -> Readings {
        self.some_readings(&|_| true)
    }

    /// The figures whose keys are wanted. The others are not worked out.
    pub(crate) fn some_readings(&mut self, is_wanted: &dyn Fn(&str) -> bool) -> Readings {
        Registry::scope(
            self.world_mut(),
            |registry| &mut registry.readings,
            |readings, world| readings.read(world, is_wanted),
        )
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
        self.world().get_resource()
    }

    /// A resource that is known to be there.
    pub fn resource<R: Resource>(&self) -> &R {
        self.world().resource()
    }

    /// Visits the entities that have `D`, in no particular order. It visits none if `D` names a component of a law
    /// that is off, even as an `Option`.
    pub fn each<'w, D: ReadOnlyQueryData>(&'w self, visit: impl for<'s> FnMut(D::Item<'w, 's>)) {
        each_entity::<D>(self.world(), visit);
    }

    /// The ECS world that holds the entities and the sheets.
    pub fn world(&self) -> &World {
        self.world.borrow()
    }

    /// The ECS world, to change directly. Such changes are not acts, so links and timelines do not replay them.
    pub fn world_mut(&mut self) -> &mut World {
        self.world.borrow_mut()
    }

    /// Registers what belongs to no law.
    pub(crate) fn registrar(&mut self) -> Registrar<'_> {
        Registrar { name: "world", world: self.world_mut() }
    }

    pub(super) fn registry_mut(&mut self) -> &mut Registry {
        self.world_mut().resource_mut::<Registry>().into_inner()
    }
}

/// [`Simulation::each`] for any ECS world.
pub(crate) fn each_entity<'w, D: ReadOnlyQueryData>(
    world: &'w World,
    visit: impl for<'s> FnMut(D::Item<'w, 's>),
) {
    if let Some(mut query) = world.try_query::<D>() {
        query.query(world).into_iter().for_each(visit);
    }
}

/// Gives an ECS world what every simulation has before its first law.
pub(super) fn add_engine(world: &mut World, space: Space, seed: Seed, crew: Crew) {
    world.init_resource::<Registry>();
    tick::prepare(world);
    let mut simulation = Simulation::of(world);
    let mut engine = simulation.registrar();
    engine.state(space).named("space").state(seed).named("seed").state(Clock::default()).named("clock");
    engine.derived(crew).memory(Ledger::default()).named("ledger");
    engine.systems(Phase::Move, forces::record_unnamed());
    engine.derived(LawSettingsList::default()).act::<Set>().act::<super::Reseed>().on_resume(move |world| {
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
}
