//! A simulation inside someone's own Bevy app.

use std::sync::Mutex;
use std::time::Duration;

use bevy::ecs::error::{ErrorContext, FallbackErrorHandler};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use patchvale::engine::{ActError, Seed, Trends, Watched};
use patchvale::history::{Opening, Recorder};
use patchvale::prelude::*;
use patchvale::scene::BUILT_IN_SCENES;

use crate::command_line::json_lines;
use crate::support::*;

/// Adds the plugin so that each frame lasts exactly this many fixed steps, however slow the machine is.
fn running(mut app: App, plugin: SimulationPlugin, steps_a_frame: u32) -> App {
    app.add_plugins(plugin)
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(steps_a_frame))
        .insert_resource(TickBudget(Duration::MAX));
    app.finish();
    // No time passes in an app's first frame.
    app.update();
    app
}

fn minimal_app() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins);
    app
}

fn app_of(simulation: Simulation, steps_a_frame: u32) -> App {
    running(minimal_app(), SimulationPlugin::new(simulation), steps_a_frame)
}

/// Runs some frames, and gives the tick that they reach.
fn frames(app: &mut App, count: u32) -> u64 {
    (0..count).for_each(|_| app.update());
    app.world().resource::<Clock>().tick
}

#[derive(Component)]
struct Scenery;

#[derive(Component)]
struct Costume;

/// An app with entities and systems of its own, which come and go and dress the simulation's entities.
fn busy_app() -> App {
    let change_scenery = |mut commands: Commands, scenery: Query<Entity, With<Scenery>>| {
        scenery.iter().step_by(3).for_each(|entity| commands.entity(entity).despawn());
        commands.spawn_batch([Scenery, Scenery, Scenery]);
    };
    let dress = |mut commands: Commands, newcomers: Query<(Entity, &Id), Added<Id>>| {
        for (entity, _) in newcomers.iter().filter(|(_, id)| id.0 % 3 == 0) {
            commands.entity(entity).insert(Costume).with_child(Scenery);
        }
    };
    let mut app = minimal_app();
    app.world_mut().spawn_batch((0..100).map(|_| Scenery));
    app.add_systems(Update, change_scenery)
        .add_systems(SimulationTick, (dress.in_set(Phase::Touch), change_scenery.before(Phase::Move)));
    app
}

#[test]
fn an_app_reports_what_the_command_line_does_in_every_scene() {
    for (name, _) in BUILT_IN_SCENES {
        let printed = json_lines(&format!("run {name} --ticks 150 --json")).pop().unwrap();
        for app in [minimal_app(), busy_app()] {
            let mut app = running(app, SimulationPlugin::open(name).unwrap(), 10);
            frames(&mut app, 15);
            let report = Simulation::of(app.world_mut()).report();
            assert!(report.contains_key("digest"));
            for (key, value) in report {
                assert_eq!(
                    value.to_string().parse::<serde_json::Value>().unwrap(),
                    printed[&key],
                    "{name}: {key}"
                );
            }
        }
    }
}

/// With the view, the default plugins would open a window.
#[cfg(not(feature = "view"))]
#[test]
fn the_default_plugins_give_the_same_digest() {
    let (mut app, mut by_hand) = (App::new(), start("valley", &[]));
    app.add_plugins(DefaultPlugins);
    let mut app = running(app, SimulationPlugin::open("valley").unwrap(), 10);
    by_hand.run(frames(&mut app, 5));
    assert_eq!((by_hand.tick(), by_hand.digest()), (50, Simulation::of(app.world_mut()).digest()));
}

#[test]
fn a_played_world_goes_on_in_an_app_with_its_acts_and_its_chronicle() {
    let played = || {
        let (_, mut world) = Opening::named("valley").unwrap().open(true, Crew::new(1)).unwrap();
        let mut stream = Seed(5).stream("test");
        for _ in 0..30 {
            world.run(3);
            _ = world.act(random_act(&world, &mut stream));
        }
        world.act(json!({ "act": "set", "key": "herd.speed", "value": 0.2 })).unwrap();
        world
    };
    let (mut by_hand, mut app) = (played(), app_of(played(), 10));
    by_hand.run(120);
    frames(&mut app, 12);
    let mut in_app = Simulation::of(app.world_mut());
    assert_eq!((in_app.digest(), in_app.acts()), (by_hand.digest(), by_hand.acts()));
    assert_eq!(in_app.resource::<Trends>().of("bodies"), by_hand.resource::<Trends>().of("bodies"));
    assert_eq!(in_app.resource::<Recorder>().samples.len(), 3);
    let (found, expected) = (in_app.state(), by_hand.state());
    for part in expected.items() {
        assert!(found.items().any(|other| other == part), "{}", part.0);
    }
}

#[test]
fn virtual_time_pauses_the_tick_and_sets_its_speed() {
    let mut app = app_of(start("hollow", &[]), 2);
    assert_eq!(frames(&mut app, 5), 10);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(frames(&mut app, 5), 10);
    Simulation::of(app.world_mut()).step();
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(4.0);
    assert_eq!(frames(&mut app, 5), 51);
}

#[test]
fn steps_past_the_budget_are_dropped_and_not_owed() {
    let mut app = app_of(start("hollow", &[]), 1);
    app.insert_resource(TickBudget(Duration::ZERO));
    app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(1000.25);
    assert_eq!(frames(&mut app, 3), 3);
    assert_eq!(app.world().resource::<Time<Fixed>>().overstep_fraction(), 0.75);
    app.insert_resource(TickBudget(Duration::MAX));
    app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(1.0);
    assert_eq!(frames(&mut app, 3), 6);
}

#[test]
fn an_apps_systems_run_where_their_phase_puts_them() {
    /// A label, the tick, and whether any walker had a push waiting.
    #[derive(Resource, Default)]
    struct Seen(Vec<(&'static str, u64, bool)>);
    let look = |label| {
        move |mut seen: ResMut<Seen>, clock: Res<Clock>, forces: Query<&Force, With<Walker>>| {
            let pushed =
                forces.iter().any(|force| force.clone().spend(patchvale::engine::Mass(1.0)) != Vec2::ZERO);
            seen.0.push((label, clock.tick, pushed));
        }
    };
    let mut app = app_of(start("hollow", &[]), 1);
    app.init_resource::<Seen>()
        .add_systems(FixedUpdate, (look("after").in_set(Phase::Touch), look("before").in_set(Phase::Push)))
        .add_systems(SimulationTick, look("feel").in_set(Phase::Feel))
        .add_systems(SimulationTick, look("pushed").after(Phase::Push).before(Phase::Move))
        .add_systems(SimulationTick, look("think").in_set(Phase::Think));
    app.update();
    assert_eq!(
        app.world().resource::<Seen>().0,
        [
            ("before", 0, false),
            ("think", 1, false),
            ("pushed", 1, true),
            ("feel", 1, false),
            ("after", 1, false)
        ]
    );
}

patchvale::settings! {
    struct Gale {}
}

impl Law for Gale {
    const NAME: &'static str = "gale";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.force("gale", blow);
        Ok(())
    }
}

fn blow(mut bodies: Query<&mut NodeForces>, mut walkers: Query<&mut Force, With<Walker>>) {
    bodies.iter_mut().for_each(|mut forces| forces.add_to_all(Vec2::X * 0.05));
    walkers.iter_mut().for_each(|mut force| force.add(Vec2::X * 0.001));
}

#[test]
fn an_apps_force_does_what_the_same_force_in_a_law_does() {
    let mut app = app_of(start("valley", &[]), 10);
    app.add_force("gale", blow);
    let body = app.world_mut().query_filtered::<Entity, With<Life>>().iter(app.world()).next();
    Simulation::of(app.world_mut()).watch(body);
    frames(&mut app, 3);
    let [by_law, calm] = [scene("valley", &[]).enable(Gale {}), &mut scene("valley", &[])].map(|scene| {
        let mut world = scene.start(Crew::new(1)).unwrap();
        world.run(30);
        world.digest()
    });
    let in_app = Simulation::of(app.world_mut()).digest();
    assert_eq!(in_app, by_law);
    assert!(["bodies", "herd"].iter().all(|law| in_app.part(law) != calm.part(law)));
    assert!(app.world().resource::<Watched>().node_pushes.iter().any(|&(name, _)| name == "gale"));
}

#[test]
fn acts_from_an_apps_systems_replay_even_if_asked_for_in_the_middle_of_a_tick() {
    let startle_at = |tick| {
        move |mut commands: Commands, clock: Res<Clock>| {
            if clock.tick == tick {
                commands.act(json!({ "act": "startle", "x": 5, "y": 3, "radius": 9 }));
            }
        }
    };
    let mut app = app_of(start("hollow", &[]), 1);
    app.add_systems(Update, startle_at(5)).add_systems(SimulationTick, startle_at(12).before(Phase::Think));
    frames(&mut app, 20);
    let (mut in_app, mut replay) = (Simulation::of(app.world_mut()), start("hollow", &[]));
    assert_eq!(in_app.acts().iter().map(|act| act.tick).collect::<Vec<_>>(), [5, 12]);
    in_app.acts().iter().for_each(|act| replay.schedule(act).unwrap());
    replay.run(20);
    assert_eq!(in_app.digest(), replay.digest());
}

#[test]
fn a_refused_act_goes_to_the_apps_error_handler_and_stops_nothing() {
    static REFUSALS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    fn keep(error: BevyError, _: ErrorContext) {
        REFUSALS.lock().unwrap().push(error.downcast_ref::<ActError>().unwrap().to_string());
    }
    let mut app = app_of(start("hollow", &[]), 1);
    app.add_systems(Update, |mut commands: Commands| {
        commands.act(json!({ "act": "spring", "x": 12, "y": 0 }))
    });
    assert_eq!(frames(&mut app, 1), 1);
    app.insert_resource(FallbackErrorHandler(keep));
    assert_eq!(frames(&mut app, 1), 2);
    assert_says(REFUSALS.lock().unwrap().concat(), &["(12, 0) is outside"]);
    assert!(Simulation::of(app.world_mut()).acts().is_empty());
}

#[test]
fn an_app_is_told_of_every_death_however_many_ticks_a_frame_has() {
    #[derive(Resource, Default)]
    struct Funerals(usize);
    let mut app = app_of(start("patchworld", &[]), 15);
    app.init_resource::<Funerals>()
        .add_systems(Update, |mut dead: RemovedComponents<Life>, mut funerals: ResMut<Funerals>| {
            funerals.0 += dead.read().count()
        });
    frames(&mut app, 20);
    let deaths = Simulation::of(app.world_mut()).readings().get("deaths").unwrap();
    assert!(deaths > 0.0);
    assert_eq!(app.world().resource::<Funerals>().0 as f64, deaths);
}

#[test]
fn a_simulation_can_be_sent_to_another_thread_and_read_from_several() {
    let mut world = std::thread::spawn(|| start("hollow", &[])).join().unwrap();
    world.run(3);
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| world.tick()).join().unwrap()), 3);
}
