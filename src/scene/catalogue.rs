//! The built-in scenes, and the built-in laws in the order that they run within a phase.

use std::any::Any;

use crate::body::{AgeingLaw, BodyLaw, FlavoursLaw, HuntingLaw};
use crate::engine::{Field, Law, LawError, Settings, Simulation};
use crate::ground::{
    FireLaw, FoodLaw, GrassLaw, HabitatsLaw, MoistureLaw, ScentLaw, SunLaw, TaintLaw, TerrainLaw, WindLaw,
};
use crate::herd::HerdLaw;
use crate::lesson::LessonLaw;
use crate::meetings::*;
use crate::rain::RainLaw;
use crate::rewrite::RewriteLaw;
use crate::species::SpeciesLaw;

/// Each scene's name and text.
pub const BUILT_IN_SCENES: &[(&str, &str)] = &[
    ("valley", include_str!("../../assets/scenes/valley.toml")),
    ("genesis", include_str!("../../assets/scenes/genesis.toml")),
    ("pasture", include_str!("../../assets/scenes/pasture.toml")),
    ("patchworld", include_str!("../../assets/scenes/patchworld.toml")),
    ("minds", include_str!("../../assets/scenes/minds.toml")),
    ("hollow", include_str!("../../assets/scenes/hollow.toml")),
    ("wildfire", include_str!("../../assets/scenes/wildfire.toml")),
    ("meadow", include_str!("../../assets/scenes/meadow.toml")),
    ("sandbox", include_str!("../../assets/scenes/sandbox.toml")),
];

/// A built-in scene's name and text, by its name in any letter case.
pub fn built_in_scene(name: &str) -> Option<(&'static str, &'static str)> {
    BUILT_IN_SCENES.iter().copied().find(|(known, _)| known.eq_ignore_ascii_case(name))
}

pub(super) fn laws() -> Vec<Slot> {
    vec![
        Slot::of(TerrainLaw::default()),
        Slot::of(SunLaw::default()),
        Slot::of(WindLaw::default()),
        Slot::of(FoodLaw::default()),
        Slot::of(ScentLaw::default()),
        Slot::of(MoistureLaw::default()),
        Slot::of(TaintLaw::default()),
        Slot::of(FireLaw::default()),
        Slot::of(GrassLaw::default()),
        Slot::of(HerdLaw::default()),
        Slot::of(RainLaw::default()),
        Slot::of(HabitatsLaw::default()),
        Slot::of(BodyLaw::default()),
        Slot::of(FlavoursLaw::default()),
        Slot::of(HuntingLaw::default()),
        Slot::of(AgeingLaw::default()),
        Slot::of(SpeciesLaw::default()),
        Slot::of(RewriteLaw::default()),
        Slot::of(WindageLaw::default()),
        Slot::of(GrazingLaw::default()),
        Slot::of(FuellingLaw::default()),
        Slot::of(SoakingLaw::default()),
        Slot::of(FloodingLaw::default()),
        Slot::of(LightningLaw::default()),
        Slot::of(SpringsLaw::default()),
        Slot::of(BurningLaw::default()),
        Slot::of(JostlingLaw::default()),
        Slot::of(SicknessLaw::default()),
        Slot::of(LessonLaw::default()),
    ]
}

/// Rules meet the landscape in any world that has one, so that meeting has no table in a scene. This adds the part of it
/// that comes just before a law's place in the order. `laws` are those that are on.
pub(super) fn add_meeting_before(
    law: &str,
    laws: &[&'static str],
    simulation: &mut Simulation,
) -> Result<(), LawError> {
    let laws = laws.to_vec();
    match law {
        RewriteLaw::NAME => simulation.add_unlisted(RewriteLaw::NAME, move |law| {
            law.derived(vocabulary(laws.clone()));
            Ok(())
        }),
        // After food and grass have counted as fuel, and before moisture dampens it.
        SoakingLaw::NAME if laws.contains(&TerrainLaw::NAME) => {
            simulation.add_unlisted(RewriteLaw::NAME, |law| {
                lay_rules_on_the_ground(law);
                Ok(())
            })
        }
        _ => Ok(()),
    }
}

/// A law that a scene knows of.
pub(super) struct Slot {
    pub name: &'static str,
    pub on: bool,
    pub settings: Box<dyn AnyLaw>,
}

impl Slot {
    pub fn of<L: Law>(law: L) -> Self {
        Self { name: L::NAME, on: false, settings: Box::new(law) }
    }
}

impl Clone for Slot {
    fn clone(&self) -> Self {
        Self { settings: self.settings.boxed(), ..*self }
    }
}

pub(super) trait AnyLaw: Any + Send + Sync {
    fn fields(&mut self) -> Vec<Field<'_>>;
    fn add_to(&self, simulation: &mut Simulation) -> Result<(), LawError>;
    fn boxed(&self) -> Box<dyn AnyLaw>;
    fn defaults(&self) -> Box<dyn AnyLaw>;
}

impl<L: Law> AnyLaw for L {
    fn fields(&mut self) -> Vec<Field<'_>> {
        Settings::fields(self, L::NAME)
    }

    fn add_to(&self, simulation: &mut Simulation) -> Result<(), LawError> {
        simulation.add(self.clone())
    }

    fn boxed(&self) -> Box<dyn AnyLaw> {
        Box::new(self.clone())
    }

    fn defaults(&self) -> Box<dyn AnyLaw> {
        Box::new(L::default())
    }
}
