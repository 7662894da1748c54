//! Giving one key of a scene its value, or saying what it may be.

use std::path::Path;

use toml::{Table, Value};

use super::Scene;
use super::error::{KeyError, unknown};
use super::maps::{RASTERS, class_in};
use crate::body::{BUILT_IN_GENOMES, FounderList};
use crate::engine::files::{built_in_text, refusal, whole_number};
use crate::engine::{Seed, StampedAct};
use crate::rewrite::{all_built_in_rules, rules_in};

impl Scene {
    pub(super) fn assign(&mut self, key: &str, value: &Value, folder: Option<&Path>) -> Result<(), KeyError> {
        let refuse = |allowed: &str| refusal(key, value, allowed);

        let file = |built_in: &[(&str, &str)]| {
            value.as_str().filter(|name| !name.contains('\n') && built_in_text(name, built_in).is_none())
        };
        match key {
            "about" => self.about = value.as_str().ok_or_else(|| refuse("text in quotes"))?.to_owned(),
            "seed" => {
                let seed = whole_number(value).and_then(|seed| u64::try_from(seed).ok());
                self.seed = Seed(seed.ok_or_else(|| refuse("a whole number from 0 up"))?);
            }
            "acts" => {
                let acts = value.as_array().and_then(|acts| acts.iter().map(stamped).collect());
                self.acts = acts.ok_or_else(|| {
                    refuse("a list of [[acts]] tables, each with an `act` and a `tick` from 0 up")
                })?;
            }
            "terrain.map" if let Some(map) = value.as_str() => self.assign_text_map(map, folder)?,
            _ if let Some(map) = value.as_str().filter(|_| RASTERS.contains(&key)) => {
                self.assign_raster(key, map, folder)?
            }
            _ if let Some((table, class)) = class_in(key) => self.assign_class(table, class, value)?,
            // A file's text is taken into the scene, so that saves, links and chronicles need no other file.
            "bodies.genome" | "bodies.guest" if let Some(file) = file(&BUILT_IN_GENOMES) => {
                let list = FounderList::open_in(file, folder).map_err(|error| format!("{key}: {error}"))?;
                self.assign_setting(key, &list.to_toml().into())?;
                self.files.extend(folder.map(|folder| folder.join(file)));
            }
            "bodies.genome" | "bodies.guest" if let Some(items) = value.as_array() => {
                let list = FounderList::of_items(items, folder, &mut self.files);
                self.assign_setting(key, &list.map_err(|error| format!("{key}: {error}"))?.to_toml().into())?;
            }
            "rewrite.rules" if let Some(file) = file(&all_built_in_rules()) => {
                let rules = rules_in(file, folder).map_err(|error| format!("{key}: {error}"))?;
                self.assign_setting(key, &rules.to_toml().into())?;
                self.files.extend(folder.map(|folder| folder.join(file)));
            }
            _ => self.assign_setting(key, value)?,
        }
        self.given.insert(key.into());
        Ok(())
    }

    /// Naming a law's table, or any key in it, switches the law on, unless its `on` is given beside that.
    pub(super) fn assign_setting(&mut self, key: &str, value: &Value) -> Result<(), KeyError> {
        let refuse = |allowed: &str| refusal(key, value, allowed);
        let (table, rest) = key.split_once('.').unwrap_or((key, ""));
        let slot = self.laws.iter_mut().find(|slot| slot.name == table);
        let is_law = slot.is_some();
        if let Some(slot) = slot {
            if rest == "on" {
                slot.on = value.as_bool().ok_or_else(|| refuse("true or false"))?;
                return Ok(());
            }
            slot.on |= !self.given.contains(&format!("{table}.on"));
        }
        let names = ["extends", "about", "seed", "acts", "world"]
            .into_iter()
            .chain(self.laws.iter().map(|slot| slot.name));
        let tables: Vec<_> = names.map(String::from).collect();
        let mut fields = self
            .fields(table)
            .ok_or_else(|| KeyError::unknown_name(unknown("table or key", table, &tables)))?;
        if let Some(field) = fields.iter_mut().find(|field| field.key == key) {
            return field.assign(value).map_err(|error| error.to_string().into());
        }

        let keys_under = |parent: &str| {
            let inside = fields.iter().filter_map(|field| field.key.strip_prefix(parent)?.strip_prefix('.'));
            let mut keys: Vec<_> =
                inside.map(|key| key.split('.').next().unwrap_or(key).to_owned()).collect();
            keys.dedup();
            keys.extend((is_law && parent == table).then(|| "on".to_owned()));
            keys
        };
        if !keys_under(key).is_empty() {
            let is_heading = value.as_table().is_some_and(Table::is_empty);
            return if is_heading {
                Ok(())
            } else {
                Err(refuse(&format!("a table with keys among {}", keys_under(key).join(", "))).into())
            };
        }
        let mut splits = key.rmatch_indices('.').map(|(at, _)| (&key[..at], &key[at + 1..]));
        let (parent, stray) =
            splits.find(|(parent, _)| !keys_under(parent).is_empty()).unwrap_or((table, rest));
        Err(KeyError::unknown_name(format!(
            "[{parent}] has an {}",
            unknown("key", stray, &keys_under(parent))
        )))
    }
}

fn stamped(act: &Value) -> Option<StampedAct> {
    let mut fields = act.as_table()?.clone();
    let tick = whole_number(&fields.remove("tick")?)?.try_into().ok()?;
    Some(StampedAct { tick, act: serde_json::to_value(fields).ok()? })
}
