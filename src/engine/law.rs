//! The contract between a law and the engine.

use bevy::ecs::component::Mutable;
use bevy::ecs::system::{RunSystemOnce, ScheduleSystem};
use bevy::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::hooks::Hooks;
use super::registry::Registry;
use super::{Act, Disc, Ledger, Phase, Reading, Reseed, Seed, Settings, Sheet, Space, Stream, tick};

/// One whole law of a world. The implementing type is the law's settings, declared with
/// [`settings!`](crate::settings), and its systems read them as a resource.
pub trait Law: Settings + Resource + Clone {
    /// Names the law's table in a scene, its stream and its part of the digest.
    const NAME: &'static str;

    /// The settings that are used only when a world starts. Players can change the rest as it runs.
    const FIXED: &'static [&'static str] = &[];

    /// Creates the law's state and registers it, along with its systems, acts and readings.
    fn build(&self, law: &mut Registrar) -> Result<(), LawError>;
}

/// Why a law cannot be part of this world.
#[derive(Debug, thiserror::Error)]
#[error("{key}: {problem}")]
pub struct LawError {
    /// The law or setting at fault, as a scene names it.
    pub key: String,
    /// What is wrong with it.
    pub problem: String,
}

/// Keeps systems of one phase in the order that they were registered, so laws need not name each other.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct SystemGroup(usize);

/// What a law registers itself with.
pub struct Registrar<'a> {
    pub(super) name: &'static str,
    pub(super) world: &'a mut World,
}

impl Registrar<'_> {
    /// The world as the earlier laws left it.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// The size of the world, and what happens at its edges.
    pub fn space(&self) -> Space {
        *self.world.resource::<Space>()
    }

    /// The space, if it is small enough to be covered by dense sheets.
    pub fn dense_space(&self) -> Result<Space, LawError> {
        let space = self.space();
        if space.area() <= Space::MOST_DENSE_CELLS {
            return Ok(space);
        }
        let (width, height) = (space.width, space.height);
        Err(self.refuse(
            "",
            format!("a world of {width} x {height} is past this law's limit of 8192 x 8192 cells"),
        ))
    }

    /// The scene's seed, from which all chance comes.
    pub fn seed(&self) -> Seed {
        *self.world.resource::<Seed>()
    }

    /// A stream of random numbers that is this law's own, so that its draws shift no other law's.
    pub fn stream(&self) -> Stream {
        self.seed().stream(self.name)
    }

    /// Whether another law is on and was added before this one.
    pub fn has<L: Law>(&self) -> bool {
        self.world.contains_resource::<L>()
    }

    /// Fails unless a law that this one cannot exist without is on.
    pub fn needs<L: Law>(&self) -> Result<(), LawError> {
        if self.has::<L>() {
            return Ok(());
        }
        Err(self.refuse("", format!("needs [{}]; switch that on, or set {}.on = false", L::NAME, self.name)))
    }

    /// An error about one of this law's settings, or about the whole law if `key` is empty.
    pub fn refuse(&self, key: &str, problem: impl Into<String>) -> LawError {
        let key = if key.is_empty() { self.name.to_owned() } else { format!("{}.{key}", self.name) };
        LawError { key, problem: problem.into() }
    }

    /// Whether a saved state is about to replace what the laws build, so that slow preparations can be left out.
    pub fn is_resuming(&self) -> bool {
        self.world.resource::<Registry>().resuming
    }

    /// Adds a resource that is part of the world's state, and so of its digest and its saves.
    pub fn state<R: Resource + Serialize + DeserializeOwned>(&mut self, state: R) -> &mut Self {
        self.optional_state::<R>().derived(state)
    }

    /// Adds state that the world may or may not have. While it is absent, it is in no digest and no save.
    pub(crate) fn optional_state<R: Resource + Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        self.world.resource_mut::<Registry>().parts.add_resource::<R>(self.name, true);
        self
    }

    /// Adds state that is a sheet over the whole world.
    pub fn sheet<T: Copy, R>(&mut self, sheet: R) -> &mut Self
    where
        R: Resource + Serialize + DeserializeOwned + std::ops::Deref<Target = Sheet<T>>,
    {
        self.state(sheet).on_resume(|world| world.resource::<R>().fits(world))
    }

    /// Adds a resource that is saved but changes nothing that happens, and so is not in the digest.
    pub fn memory<R: Resource + Serialize + DeserializeOwned>(&mut self, memory: R) -> &mut Self {
        self.world.resource_mut::<Registry>().parts.add_resource::<R>(self.name, false);
        self.derived(memory)
    }

    /// Gives the state, sheet, memory or column that was registered last its name in saves. A part with no name goes
    /// by its number among the law's parts, so a law that names none can gain parts only after those that it has.
    pub fn named(&mut self, name: &str) -> &mut Self {
        self.world.resource_mut::<Registry>().parts.name_the_last(name);
        self
    }

    /// Runs once a saved state is in place, to say what is impossible about it and to renew what is derived.
    pub fn on_resume(
        &mut self,
        resume: impl Fn(&mut World) -> Result<(), String> + Send + Sync + 'static,
    ) -> &mut Self {
        self.world.resource_mut::<Registry>().resume_hooks.push((self.name, Box::new(resume)));
        self
    }

    /// Responds whenever an `E` is [`announce`](super::announce)d.
    pub fn upon<E: 'static>(&mut self, respond: fn(&mut World, &E)) -> &mut Self {
        let mut hooks = self.world().remove_resource().unwrap_or(Hooks(Vec::new()));
        hooks.0.push(respond);
        self.derived(hooks)
    }

    /// Adds something that the law may have to tell the player. It is asked every tick, so keep it quick.
    pub fn notice(&mut self, notice: fn(&World) -> Option<String>) -> &mut Self {
        self.world.resource_mut::<Registry>().notices.push(notice);
        self
    }

    /// Declares that the component `C` of entities marked `Kind` is state. They must carry an [`Id`](super::Id).
    pub fn column<Kind: Component, C: Component + Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        self.world.resource_mut::<Registry>().parts.add_column::<Kind, C>(self.name);
        self
    }

    /// Adds a resource that follows from the state: a cache, an index or working memory.
    pub fn derived<R: Resource>(&mut self, resource: R) -> &mut Self {
        self.world.insert_resource(resource);
        self
    }

    /// Adds systems to a phase, after those registered so far. Chain them if they share data.
    pub fn systems<M>(
        &mut self,
        phase: Phase,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let system_groups = &mut self.world.resource_mut::<Registry>().into_inner().system_groups;
        let (group, earlier) =
            (SystemGroup(system_groups.len()), system_groups.iter().rposition(|&earlier| earlier == phase));
        system_groups.push(phase);
        let schedule = tick::schedule(self.world);
        match earlier {
            Some(earlier) => schedule.configure_sets(group.clone().in_set(phase).after(SystemGroup(earlier))),
            None => schedule.configure_sets(group.clone().in_set(phase)),
        };
        schedule.add_systems(systems.in_set(group));
        self
    }

    /// Adds a figure to tables, JSON and panels. The system runs only when readings are asked for.
    pub fn reading<Out: Into<Reading> + 'static, M>(
        &mut self,
        key: &'static str,
        system: impl IntoSystem<(), Out, M>,
    ) -> &mut Self {
        let system = Box::new(IntoSystem::into_system(system.map(Into::into)));
        Registry::scope(
            self.world,
            |registry| &mut registry.readings,
            |readings, world| readings.add(key, system, world),
        );
        self
    }

    /// Names a place that holds mass. `count` runs now for the opening balance, and then every tick.
    pub fn mass<M>(
        &mut self,
        place: &'static str,
        count: impl IntoSystem<(), u64, M> + Clone + Send + Sync + 'static,
    ) -> &mut Self {
        let opening =
            self.world().run_system_once(count.clone()).expect("a law has its state before its mass");
        let account = self.world().resource_mut::<Ledger>().open(place, opening);
        let enter = move |In(units): In<u64>, mut ledger: ResMut<Ledger>| ledger.enter(account, units);
        let recount = count.clone();
        self.on_resume(move |world| {
            let units = world.run_system_once(recount.clone()).expect("a law has its state before its mass");
            world.resource_mut::<Ledger>().reopen(place, units);
            Ok(())
        });
        self.systems(Phase::Record, count.pipe(enter))
    }

    /// Says where a resource keeps a stream of draws, which the act `reseed` then refreshes.
    pub fn reseeds<R: Resource<Mutability = Mutable>>(
        &mut self,
        stream: fn(&mut R) -> &mut Stream,
    ) -> &mut Self {
        #[derive(Resource)]
        struct Finder<R: 'static>(fn(&mut R) -> &mut Stream);
        self.derived(Finder(stream)).upon(|world, &Reseed { seed }| {
            let Finder(stream) = *world.resource::<Finder<R>>();
            world.get_resource_mut::<R>().into_iter().for_each(|mut state| stream(&mut state).refresh(seed));
        })
    }

    /// Lets players do `A` to the world.
    pub fn act<A: Act>(&mut self) -> &mut Self {
        self.world.resource_mut::<Registry>().acts.allow(A::NAME, A::check, A::apply);
        self
    }

    /// Adds an act that takes a disc of the world and nothing else. The window offers it as a brush, which
    /// [`tool`](Self::tool) can describe.
    pub fn brush(
        &mut self,
        name: &'static str,
        apply: impl Fn(Disc, &mut World) + Copy + Send + Sync + 'static,
    ) -> &mut Self {
        self.world.resource_mut::<Registry>().acts.allow(name, |disc: &Disc, world| disc.check(world), apply);
        self.tool(super::Tool::brush(name, 3, ""))
    }
}
