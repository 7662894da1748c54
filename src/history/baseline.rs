//! What links leave out: the defaults, scenes and founder of release 0.1.0, and each `valley` and default that came after it.
//!
//! The files in `assets/baseline` never change, so a link means the same whatever the defaults have since become.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::difference;
use crate::engine::files::FormatError;

fn parse(toml: &str) -> Result<Value, FormatError> {
    toml::from_str(toml).map_err(|error| FormatError::Damaged(error.to_string()))
}

static DEFAULTS: LazyLock<Value> = LazyLock::new(|| {
    let mut defaults = frozen(include_str!("../../assets/baseline/defaults.toml"));
    add_defaults(&mut defaults, &frozen(include_str!("../../assets/baseline/defaults-2.toml")));
    defaults
});
static SCENES: LazyLock<Value> = LazyLock::new(|| {
    frozen(concat!(
        include_str!("../../assets/baseline/scenes.toml"),
        include_str!("../../assets/baseline/scenes-2.toml"),
        include_str!("../../assets/baseline/scenes-3.toml")
    ))
});
static FOUNDER: LazyLock<Value> =
    LazyLock::new(|| frozen(include_str!("../../assets/baseline/founder.toml")));

fn frozen(toml: &str) -> Value {
    parse(toml).expect("the baseline is sound")
}

fn altered() -> FormatError {
    FormatError::Damaged("it is cut short or altered".into())
}

/// The error for a link that cannot be decoded, with the decoder's reason.
pub(super) fn undecodable(reason: impl std::fmt::Display) -> FormatError {
    FormatError::Damaged(format!("{} ({reason})", altered()))
}

/// The name of the baseline's scene that is nearest to a scene with every setting, and the difference from it.
pub(super) fn shorten_scene(toml: &str) -> Result<(String, Value), FormatError> {
    let mut scene = parse(toml)?;
    for (law, settings) in scene.as_object_mut().into_iter().flatten() {
        drop_defaults(settings, &DEFAULTS[law]);
    }
    let bases = SCENES.as_object().into_iter().flatten();
    let differences = bases.map(|(name, base)| (name.clone(), difference::between(base, &scene)));
    let from_nothing = (String::new(), scene.clone());
    Ok(differences
        .chain([from_nothing])
        .min_by_key(|(_, difference)| difference.to_string().len())
        .unwrap_or_default())
}

/// The scene as TOML, with every setting that the baseline knows.
pub(super) fn restore_scene(base: &str, difference: &Value) -> Result<String, FormatError> {
    let mut scene = difference::apply(&SCENES[base], difference).ok_or_else(altered)?;
    for (law, settings) in scene.as_object_mut().into_iter().flatten() {
        add_defaults(settings, &DEFAULTS[law]);
    }
    toml::to_string(&scene).map_err(undecodable)
}

fn drop_defaults(settings: &mut Value, defaults: &Value) {
    if let Some(settings) = settings.as_object_mut() {
        settings.retain(|key, value| !difference::identical(value, &defaults[key]));
        settings.iter_mut().for_each(|(key, value)| drop_defaults(value, &defaults[key]));
    }
}

fn add_defaults(settings: &mut Value, defaults: &Value) {
    if let Some((settings, defaults)) = settings.as_object_mut().zip(defaults.as_object()) {
        for (key, default) in defaults {
            add_defaults(settings.entry(key).or_insert_with(|| default.clone()), default);
        }
    }
}

/// The only key of a table that stands for a genome's text.
const GENOME: &str = "~genome";

/// Replaces the text of each genome in a document with its difference from the founder.
pub(super) fn shorten_genomes(document: &mut Value) {
    match document {
        Value::Object(fields) => fields.values_mut().for_each(shorten_genomes),
        Value::Array(items) => items.iter_mut().for_each(shorten_genomes),
        Value::String(text) if text.starts_with("format = \"patchvale-genome\"") => {
            if let Ok(genome) = parse(text) {
                *document = json!({ GENOME: difference::between(&FOUNDER, &genome) });
            }
        }
        _ => {}
    }
}

/// `allowance` is how many more bytes of text the genomes may come to.
pub(super) fn restore_genomes(document: &mut Value, allowance: &mut u64) -> Result<(), FormatError> {
    match document {
        Value::Object(fields) if let Some(difference) = fields.get(GENOME) => {
            let genome = difference::apply(&FOUNDER, difference).ok_or_else(altered)?;
            let text = toml::to_string(&genome).map_err(undecodable)?;
            *allowance = allowance
                .checked_sub(text.len() as u64)
                .ok_or_else(|| FormatError::TooLarge("its genomes are over the limit".into()))?;
            *document = text.into();
            Ok(())
        }
        Value::Object(fields) => fields.values_mut().try_for_each(|field| restore_genomes(field, allowance)),
        Value::Array(items) => items.iter_mut().try_for_each(|item| restore_genomes(item, allowance)),
        _ => Ok(()),
    }
}
