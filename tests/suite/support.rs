//! What many tests need.

use patchvale::body::Life;
use patchvale::engine::{Crew, Dial, Id, Simulation, Space, Stream};
use patchvale::rewrite::{BUILT_IN_RULES, Board, LANDSCAPE_RULES};
use patchvale::scene::{BUILT_IN_SCENES, Scene};
use serde_json::{Value, json};

pub fn scene(name: &str, settings: &[&str]) -> Scene {
    let mut scene = Scene::open(name).unwrap();
    settings.iter().for_each(|assignment| scene.set(assignment).unwrap());
    scene
}

pub fn start(name: &str, settings: &[&str]) -> Simulation {
    scene(name, settings).start(Crew::new(1)).unwrap()
}

pub fn start_text(text: &str) -> Simulation {
    let mut scene = Scene::default();
    scene.read("test", text).unwrap();
    scene.start(Crew::new(1)).unwrap()
}

pub fn reading(world: &mut Simulation, key: &str) -> f64 {
    world.readings().get(key).unwrap()
}

/// Any act that this world allows, anywhere: often on an edge, and sometimes wider than the world.
pub fn random_act(world: &Simulation, stream: &mut Stream) -> Value {
    let (space, names) = (*world.resource::<Space>(), world.act_names().collect::<Vec<_>>());
    let (name, mut cell) = (stream.pick(&names).unwrap(), stream.cell(space));
    if stream.chance(0.3) {
        cell.x = stream.pick(&[0, space.width - 1]).unwrap();
    }
    let mut act =
        json!({ "act": name, "x": cell.x, "y": cell.y, "radius": stream.pick(&[0, 1, 2, 4, 7, 15]) });
    match name {
        "paint" | "fill" if let Some(board) = world.get::<Board>() => {
            let types = &board.rules().types;
            act["type"] = types[stream.below(types.len())].name.clone().into();
        }
        "rules" | "paint" | "fill" if names.contains(&"rock") => {
            let rules = stream.pick(&LANDSCAPE_RULES).unwrap().0;
            let has_every_law = ["grass", "moisture", "bodies", "herd", "fire"]
                .iter()
                .all(|&law| world.laws().any(|it| it == law));
            act = json!({ "act": "rules", "rules": if has_every_law { rules } else { "blank" }, "restart": stream.chance(0.5) })
        }
        "rules" => {
            act = json!({ "act": name, "rules": stream.pick(&BUILT_IN_RULES).unwrap().0, "restart": stream.chance(0.5) })
        }
        "experiment" => {
            let mut bodies = Vec::new();
            world.each::<(&Id, &Life)>(|(id, _)| bodies.push(id.0));
            bodies.sort_unstable();
            let silence = stream.pick(&[&[][..], &["scent"], &["self", "strains"]]);
            match stream.pick(&bodies) {
                Some(body) => {
                    act = json!({ "act": name, "body": body, "silence": silence, "learning": stream.chance(0.5) })
                }
                None => act["act"] = "bodies".into(),
            }
        }
        "reseed" => act = json!({ "act": name, "seed": stream.below(100) }),
        "set" => {
            let dials: Vec<_> = world
                .laws()
                .flat_map(|law| world.dials(law))
                .filter(|dial| dial.live && (dial.value.is_bool() || dial.value.is_float()))
                .collect();
            let Dial { key, value, limits, .. } = &dials[stream.below(dials.len())];
            let scaled = value.as_float().map(|now| {
                (now * f64::from(stream.between(0.5, 1.5)) + 1e-4).clamp(limits.least, limits.most)
            });
            act = json!({ "act": name, "key": key, "value": scaled.map_or(json!(value.as_bool() == Some(false)), Value::from) });
        }
        _ => {}
    }
    act
}

/// Each built-in scene, the meadow with less edge so that it saves quickly.
pub fn every_scene() -> impl Iterator<Item = Scene> {
    BUILT_IN_SCENES
        .iter()
        .map(|&(name, _)| scene(name, if name == "meadow" { &["grass.largest_clearing=300"] } else { &[] }))
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

pub fn vectors(name: &str) -> Value {
    let path = format!("{}/tests/vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

pub fn numbers(list: &Value) -> Vec<f32> {
    items(list).iter().map(number).collect()
}

#[track_caller]
pub fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    let near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "found {found:?}\nexpected {expected:?}");
}

#[track_caller]
pub fn assert_says(message: impl ToString, phrases: &[&str]) {
    let message = message.to_string();
    phrases.iter().for_each(|phrase| assert!(message.contains(phrase), "{phrase:?} is not in: {message}"));
}
