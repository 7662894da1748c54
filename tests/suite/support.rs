//! What many tests need.

use patchvale::engine::{Crew, Simulation};
use patchvale::scene::Scene;
use serde_json::Value;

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
