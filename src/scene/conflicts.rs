//! Settings that another setting contradicts, or leaves with nothing to do.

use super::{Scene, SceneError};
use crate::engine::LawError;
use crate::ground::{FireLaw, TerrainLaw};

impl Scene {
    /// Refuses a map that is not the size of the world.
    pub fn check_map(&self) -> Result<(), SceneError> {
        let checked = self.law::<TerrainLaw>().map_or(Ok(()), |terrain| terrain.check_map_size(self.space));
        checked.map_err(|problem| self.with_origin(LawError { key: "terrain.map".into(), problem }))
    }

    /// Why a setting of a law that is on does nothing in this scene, if it does nothing.
    pub(crate) fn why_unused(&self, key: &str) -> Option<String> {
        let cause = match key.split_once('.')? {
            ("terrain", setting) => self.law::<TerrainLaw>()?.why_unused(setting),
            ("fire", setting) => self.law::<FireLaw>()?.why_unused(setting),
            _ => None,
        };
        cause.map(|cause| format!("{key} would do nothing, because {cause}"))
    }

    /// Why a setting or a table does nothing, if its law is switched off.
    pub(crate) fn why_off(&self, key: &str) -> Option<String> {
        let (law, setting) = key.split_once('.').unwrap_or((key, ""));
        let is_off = setting != "on" && self.laws.iter().any(|slot| slot.name == law && !slot.on);
        is_off.then(|| format!("{key} would do nothing, because {law}.on is false"))
    }
}
