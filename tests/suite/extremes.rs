//! Legal settings at their limits: nothing may panic, turn to NaN or lose mass.

use patchvale::body::Mind;
use patchvale::engine::{Crew, Ledger, Place, Seed, Stream};
use patchvale::scene::{BUILT_IN_SCENES, Scene};

use crate::support::*;

fn small(name: &str) -> Scene {
    let mut scene = scene(name, &["world.width=20", "world.height=14"]);
    scene.acts.clear();
    let few = ["food.settling=5", "bodies.founders=8", "bodies.max=30", "herd.count=12", "rain.drops=60"];
    for setting in few.into_iter().chain(["terrain.map=''"]) {
        if scene.laws_on().any(|law| setting.starts_with(law)) {
            scene.set(setting).unwrap();
        }
    }
    scene
}

/// `KEY=VALUE` for each limit of each setting of the laws that are on, but for a million walkers or drops.
fn limits_of(mut scene: Scene) -> Vec<String> {
    let mut limits = Vec::new();
    for law in scene.laws_on().collect::<Vec<_>>() {
        for field in scene.fields(law).unwrap() {
            let ends = [field.limits.least, field.limits.most];
            let values = match field.value.read() {
                toml::Value::Boolean(now) => vec![(!now).to_string()],
                toml::Value::Array(_) => ends.map(|limit| format!("[{limit}]")).into(),
                toml::Value::String(_) => vec![],
                _ if ["herd.count", "rain.drops"].contains(&&*field.key) => vec!["0".into()],
                _ => ends.map(|limit| limit.to_string()).into(),
            };
            limits.extend(values.into_iter().map(|value| format!("{}={value}", field.key)));
        }
    }
    limits
}

/// Whether the world started. One that does must stay sound under random acts.
fn runs_soundly(base: &Scene, settings: &[String], stream: &mut Stream) -> bool {
    let mut scene = base.clone();
    settings.iter().for_each(|setting| scene.set(setting).unwrap());
    let Ok(mut world) = scene.start(Crew::new(1)) else { return false };
    let trial = format!("{} with {settings:?}", scene.name);
    for _ in 0..6 {
        world.run(25);
        // A refusal is as sound as an act.
        world.act(random_act(&world, stream)).ok();
    }
    assert_eq!(world.resource::<Ledger>().first_breach(), None, "{trial}");
    world.each::<&Mind>(|mind| {
        assert!(mind.forecast().prediction().iter().all(|value| value.is_finite()), "{trial}")
    });
    world.each::<&Place>(|place| assert!(place.offset.is_finite(), "{trial}"));
    true
}

#[test]
fn every_setting_runs_at_both_of_its_limits_or_is_refused() {
    let (base, mut stream) = (small("genesis"), Seed(1).stream("limits"));
    let trials = limits_of(base.clone());
    let ran = trials.chunks(1).filter(|trial| runs_soundly(&base, trial, &mut stream)).count();
    assert!(ran + 10 > trials.len() && ran > 250, "{ran} of {}", trials.len());
}

#[test]
fn every_scene_runs_with_many_settings_at_their_limits_at_once() {
    let mut stream = Seed(2).stream("limits");
    for (name, _) in BUILT_IN_SCENES {
        let base = small(name);
        let mut limits = limits_of(base.clone());
        // These are only slow.
        limits.retain(|limit| !limit.starts_with("food.settling") && !limit.starts_with("bodies.max"));
        let mut trial = || {
            let mut settings: Vec<_> = limits.iter().filter(|_| stream.chance(0.1)).cloned().collect();
            if stream.chance(0.3) {
                settings.extend(["world.width=4".into(), "world.height=4".into()]);
            }
            runs_soundly(&base, &settings, &mut stream)
        };
        let ran = (0..60).filter(|_| trial()).count();
        assert!(ran >= 20, "{name} ran {ran} times");
    }
}

#[test]
fn the_valley_runs_empty_tiny_all_rock_and_free_of_prices() {
    let (base, mut stream) = (small("valley"), Seed(3).stream("limits"));
    let mut free = limits_of(base.clone());
    free.retain(|limit| limit.starts_with("bodies.prices") && limit.ends_with("=0"));
    let words = |settings: &str| settings.split(' ').map(String::from).collect();
    let all_rock = "terrain.rock=1 terrain.mud=0 terrain.ponds=0 bodies.founders=0 herd.count=0";
    for settings in [words("bodies.founders=0"), words("world.width=4 world.height=4"), words(all_rock), free]
    {
        assert!(runs_soundly(&base, &settings, &mut stream), "{settings:?}");
    }
}
