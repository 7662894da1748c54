//! Changing a running world's settings, as an act.

use bevy::prelude::*;
use serde::Deserialize;

use super::{Act, Law, Limits, announce};

/// Announced when any setting has changed.
pub struct Retuned;

/// One setting of a running world.
pub struct Dial {
    /// Its full dotted name, such as `herd.speed`.
    pub key: String,
    /// What it does, in a sentence or two.
    pub meaning: &'static str,
    /// The range that it must be in, if it is a number.
    pub limits: Limits,
    /// What it is now.
    pub value: toml::Value,
    /// The words that it can be, if it is a choice.
    pub words: &'static [&'static str],
    /// False if it is used only when a world starts.
    pub live: bool,
}

#[derive(Clone, Copy)]
pub(super) struct LawSettings {
    pub law: &'static str,
    pub dials: fn(&World) -> Vec<Dial>,
    check: fn(&World, &Set) -> Result<(), String>,
    apply: fn(&mut World, &Set),
}

#[derive(Resource, Default)]
pub(super) struct LawSettingsList(pub Vec<LawSettings>);

impl LawSettings {
    pub fn of<L: Law>() -> Self {
        Self {
            law: L::NAME,
            dials: |world| {
                let mut law = world.resource::<L>().clone();
                let dial = |field: super::Field| Dial {
                    live: is_live::<L>(&field.key),
                    value: field.value.read(),
                    words: field.value.words(),
                    key: field.key,
                    meaning: field.meaning,
                    limits: field.limits,
                };
                law.fields(L::NAME).into_iter().map(dial).collect()
            },
            check: |world, set| set.changed::<L>(world).map(drop),
            apply: |world, set| world.insert_resource(set.changed::<L>(world).expect("the act was checked")),
        }
    }
}

fn is_live<L: Law>(key: &str) -> bool {
    !L::FIXED.contains(&&key[L::NAME.len() + 1..])
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Set {
    key: String,
    value: toml::Value,
}

impl Set {
    fn changed<L: Law>(&self, world: &World) -> Result<L, String> {
        let (mut law, Self { key, value }) = (world.resource::<L>().clone(), self);
        let mut field =
            law.fields(L::NAME).into_iter().find(|field| field.key == *key).ok_or_else(|| self.unknown())?;
        if !is_live::<L>(key) {
            return Err(format!("{key} is used only when a world starts"));
        }
        field.assign(value).map_err(|error| error.to_string())?;
        Ok(law)
    }

    fn unknown(&self) -> String {
        format!("`{}` is not a setting that this world can change as it runs", self.key)
    }

    fn settings(&self, world: &World) -> Option<LawSettings> {
        let law = self.key.split('.').next()?;
        world.resource::<LawSettingsList>().0.iter().find(|settings| settings.law == law).copied()
    }
}

impl Act for Set {
    const NAME: &'static str = "set";

    fn check(&self, world: &World) -> Result<(), String> {
        (self.settings(world).ok_or_else(|| self.unknown())?.check)(world, self)
    }

    fn apply(self, world: &mut World) {
        (self.settings(world).expect("the act was checked").apply)(world, &self);
        announce(world, &Retuned);
    }
}
