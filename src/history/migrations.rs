//! The versions of the save, the link and the chronicle. Each migration turns one version's document into the next one's, so the rest
//! of the code knows only the latest. Renaming or retiring a setting or a part of the state takes one too.

use std::collections::BTreeMap;

use serde_json::Value;
use toml::de::DeTable;

use super::baseline::undecodable;
use super::strokes::{PackedActs, guess_strokes};
use crate::engine::StampedAct;
use crate::engine::files::{Format, FormatError};

/// The document is a save's heading.
pub(super) const SAVE: Format<Value> =
    Format { kind: "save", hint: "`patchvale run --save FILE` writes one", migrations: &[save_1_to_2] };

pub(super) const LINK: Format<Value> =
    Format { kind: "link", hint: "`patchvale link` makes one", migrations: &[link_1_to_2] };

pub(super) const CHRONICLE: Format<Value> = Format {
    kind: "chronicle",
    hint: "`patchvale run --chronicle FILE` writes one",
    migrations: &[add_species],
};

fn save_1_to_2(heading: &mut Value) -> Result<(), FormatError> {
    name_the_parts(heading);
    // A scene that cannot be parsed is left as it is, and reported when the save is resumed.
    if let Some(Value::String(text)) = heading.pointer_mut("/about/scene")
        && toml::from_str(text).is_ok_and(|scene| needs_self_match(&scene))
        && let Some(start) = start_of_table(text, "rewrite")
    {
        // Editing the text keeps its comments, which `patchvale scenes` prints.
        text.insert_str(start, "self_match = true\n");
    }
    Ok(())
}

/// Where the line after a table's heading begins in a TOML text.
fn start_of_table(text: &str, table: &str) -> Option<usize> {
    let end = DeTable::parse(text).ok()?.get_ref().get_key_value(table)?.0.span().end;
    text[end..].starts_with("]\n").then_some(end + 2)
}

/// Version 1 came before `rewrite.self_match`, and always let a rule match a cell with itself. That can happen only on
/// a torus narrower than the largest rule, so only such a scene gains the setting.
fn needs_self_match(scene: &Value) -> bool {
    const LARGEST_RULE: i64 = 9;
    let (world, rewrite) = (&scene["world"], &scene["rewrite"]);
    let is_narrow =
        ["width", "height"].iter().any(|side| world[side].as_i64().is_some_and(|cells| cells < LARGEST_RULE));
    is_narrow && world["edges"] != "walls" && rewrite.is_object() && rewrite["self_match"].is_null()
}

/// Version 1 named parts after Rust types. Those of laws from other crates now go by their numbers.
fn name_the_parts(heading: &mut Value) {
    const NAMES: [(&str, &str); 34] = [
        ("world.Space", "space"),
        ("world.Seed", "seed"),
        ("world.Clock", "clock"),
        ("world.Ledger", "ledger"),
        ("world.Trends", "trends"),
        ("terrain.Terrain", "cells"),
        ("food.Soil", "soil"),
        ("food.Food", "food"),
        ("moisture.Moisture", "cells"),
        ("taint.Taint", "cells"),
        ("fire.Fire", "cells"),
        ("fire.FireChance", "chance"),
        ("grass.Grass", "tiles"),
        ("herd.Walker.Walker", "walkers"),
        ("herd.Walker.Place", "places"),
        ("herd.Walker.Velocity", "velocities"),
        ("herd.Walker.Mass", "masses"),
        ("herd.Walker.Stream", "streams"),
        ("rain.Weather", "weather"),
        ("rain.Raindrop.Raindrop", "drops"),
        ("rain.Raindrop.Place", "places"),
        ("rain.Raindrop.Velocity", "velocities"),
        ("bodies.Census", "census"),
        ("bodies.Life.Life", "lives"),
        ("bodies.Life.Frame", "frames"),
        ("bodies.Life.Mind", "minds"),
        ("bodies.Life.Heredity", "genomes"),
        ("bodies.Life.Stream", "streams"),
        ("rewrite.Board", "board"),
        ("lightning.Lightning", "strikes"),
        ("springs.SpringChance", "chance"),
        ("sickness.Walker.Health", "walkers"),
        ("sickness.Life.Health", "bodies"),
        ("chronicle.Recorder", "story"),
    ];
    let mut counts = BTreeMap::<String, usize>::new();
    for part in heading.get_mut("parts").and_then(Value::as_array_mut).into_iter().flatten() {
        let Some(Value::String(name)) = part.get_mut(0) else { continue };
        let law = name.split('.').next().unwrap_or_default();
        let count = counts.entry(law.into()).or_default();
        *count += 1;
        *name = match NAMES.iter().find(|(old, _)| old == name) {
            Some((_, new)) => format!("{law}.{new}"),
            None => format!("{law}.{count}"),
        };
    }
}

/// Version 1 had the scene as TOML without the defaults that are now the baseline's, and listed every dab in full.
fn link_1_to_2(link: &mut Value) -> Result<(), FormatError> {
    let acts: Vec<StampedAct> = serde_json::from_value(link["acts"].take()).map_err(undecodable)?;
    link["acts"] = serde_json::json!(PackedActs::of(&guess_strokes(&acts)));
    link["scene"] = toml::from_str(link["scene"].as_str().unwrap_or_default()).map_err(undecodable)?;
    if needs_self_match(&link["scene"]) {
        link["scene"]["rewrite"]["self_match"] = true.into();
    }
    link["base"] = "".into();
    Ok(())
}

/// Version 1 knew no species.
fn add_species(chronicle: &mut Value) -> Result<(), FormatError> {
    chronicle["species"] =
        serde_json::json!({ "species": {}, "headcounts": [], "surveys": 0, "halvings": 0 });
    Ok(())
}
