//! What is checked before any run: that each setting will be used as it is given, and that each reading exists.

use std::collections::BTreeSet;

use super::{Experiment, Factor, Measure};
use crate::engine::{Crew, ensure};

impl Experiment {
    /// Each key of `[set]` and each varied setting must bear on some run.
    pub(super) fn check_settings(&self) -> Result<(), String> {
        let fixed: &Vec<_> = &self.fixed.iter().map(|(key, _)| key).collect();
        self.factors
            .iter()
            .filter(|factor| !factor.is_sampled())
            .try_for_each(|factor| self.check_levels_differ(factor))?;
        for key in fixed {
            let overrides = |factor: &&Factor| {
                let gives = |(own, value): &(String, toml::Value)| own == *key && !value.is_table();
                factor.levels.iter().all(|level| level.settings.iter().any(gives))
            };
            if let Some(factor) = self.factors.iter().find(overrides) {
                return Err(format!(
                    "[set] {key} would do nothing, because every `{}` gives another",
                    factor.name
                ));
            }
        }

        let levels = self.factors.iter().flat_map(|factor| &factor.levels);
        let varied: BTreeSet<_> = levels.flat_map(|level| &level.settings).map(|(key, _)| key).collect();
        let mut unused: BTreeSet<_> = varied.iter().chain(fixed).copied().collect();
        let mut cause = None;
        for run in self.first_runs() {
            let scene = self.scene(run).map_err(|error| error.to_string())?;
            let combination = || self.describe(self.combination_of(run));
            scene.check_map().map_err(|error| format!("{}: {}", combination(), error.problem))?;
            let why = |key: &str| {
                scene.why_unused(key).or(scene.why_off(key).filter(|_| varied.contains(&key.to_owned())))
            };
            unused.retain(|key| why(key).is_some());
            cause = unused.first().and_then(|key| why(key));
        }
        cause.map_or(Ok(()), Err)
    }

    /// Two numbers may be one to a setting that holds fewer digits than they have.
    fn check_levels_differ(&self, factor: &Factor) -> Result<(), String> {
        let (mut scene, mut held) = (self.scene.clone(), BTreeSet::new());
        for level in factor.levels.iter().filter(|level| level.label.is_float()) {
            scene
                .put(&factor.name, level.label.clone(), &self.name, None)
                .map_err(|error| error.to_string())?;
            let value = scene.get(&factor.name).map(|value| value.to_string()).unwrap_or_default();
            let problem = format!(
                "{} cannot hold {} apart from {value}, which it has already",
                factor.name, level.label
            );
            ensure(held.insert(value), &problem)?;
        }
        Ok(())
    }

    /// Each reading that it names must be one of some combination's.
    pub(super) fn check_readings(&self) -> Result<(), String> {
        let named =
            self.record.iter().map(String::as_str).chain(self.measures.iter().flat_map(Measure::readings));
        let mut unseen: BTreeSet<_> =
            named.chain(self.stop.iter().flat_map(|stop| stop.when.names())).collect();
        let (mut known, mut tried) = (BTreeSet::new(), BTreeSet::<Vec<_>>::new());
        for run in self.first_runs() {
            if unseen.is_empty() {
                break;
            }
            let scene = self.scene(run).map_err(|error| error.to_string())?;
            if !tried.contains(&scene.laws_on().collect::<Vec<_>>())
                && let Ok(mut world) = scene.prepare_to_resume(Crew::default())
            {
                tried.insert(scene.laws_on().collect());
                known.extend(world.readings().iter().map(|(key, _)| key));
                unseen.retain(|key| !known.contains(key));
            }
        }
        let known: Vec<_> = known.into_iter().collect();
        unseen.first().filter(|_| !tried.is_empty()).map_or(Ok(()), |key| {
            Err(format!("there is no reading `{key}`; this scene has {}", known.join(", ")))
        })
    }
}
