//! The figures that a lesson's conditions and texts can name.

use bevy::prelude::*;

use super::{Lesson, Progress};
use crate::body::{Census, Frame, Life};
use crate::engine::{Clock, Disc, Place, Readings, Space, each_entity};
use crate::ground::{Burn, Fire};
use crate::herd::Walker;
use crate::meetings::Health;
use crate::rewrite::Board;

/// What can stand before a dot, besides the name of a step or an area.
pub(super) const PREFIXES: [&str; 4] = ["most", "did", "lineage", "cells"];
const IN_AN_AREA: [&str; 4] = ["burnt", "bodies", "walkers", "well"];
const OWN: [&str; 3] = ["tick", "ticks", "yours"];

pub(super) fn is_known(name: &str, lesson: &Lesson, readings: &[&str], acts: &[&str]) -> bool {
    match name.split_once('.') {
        None => readings.contains(&name) || OWN.contains(&name),
        Some(("did", act)) => acts.contains(&act),
        Some(("lineage" | "cells", _)) => true,
        Some((area, figure)) if lesson.areas.contains_key(area) => IN_AN_AREA.contains(&figure),
        Some((first, rest)) => {
            (first == "most" || lesson.step_named(first).is_some()) && is_known(rest, lesson, readings, acts)
        }
    }
}

/// A world at one moment, with the player's progress in its lesson.
pub(super) struct Measures<'a> {
    pub world: &'a World,
    pub readings: Readings,
}

impl Measures<'_> {
    pub fn get(&self, name: &str) -> Option<f64> {
        let (world, progress) = (self.world, self.world.resource::<Progress>());
        let tick = world.resource::<Clock>().tick;
        let count = match name.split_once('.') {
            None if name == "tick" => tick,
            None if name == "ticks" => tick.saturating_sub(progress.began),
            None if name == "yours" => self.bodies(|life| life.descent.lineage.0 > progress.founders),
            None => return self.readings.get(name),
            Some(("did", act)) => progress.did.get(act).copied().unwrap_or(0),
            Some(("lineage", name)) => {
                let names = &world.get_resource::<Census>()?.names;
                let is_it = |own: &String| own.to_lowercase().replace(' ', "_") == name;
                self.bodies(|life| names.get(&life.descent.lineage).is_some_and(is_it))
            }
            Some(("cells", name)) => {
                let board = world.get_resource::<Board>()?;
                let kind = board.rules().types.iter().position(|kind| kind.name.to_lowercase() == name);
                board.grid().count(|own| Some(own.into()) == kind) as u64
            }
            Some((area, figure)) if let Some(area) = world.resource::<Lesson>().areas.get(area) => {
                self.within(*area.get_ref(), figure)?
            }
            Some(_) => return progress.remembered.get(name).copied(),
        };
        Some(count as f64)
    }

    fn bodies(&self, counts: impl Fn(&Life) -> bool) -> u64 {
        let mut count = 0;
        each_entity::<&Life>(self.world, |life| count += u64::from(counts(life)));
        count
    }

    fn within(&self, area: Disc, figure: &str) -> Option<u64> {
        let (world, mut count) = (self.world, 0);
        let holds = |place: Place| area.holds(place.cell, *world.resource::<Space>());
        match figure {
            "burnt" => {
                let states = world.get_resource::<Fire>()?.states();
                let is_burnt = |state: Burn| state.is_alight() || state == Burn::Ash;
                count =
                    area.cells(world).filter(|&cell| states.at(cell).is_some_and(is_burnt)).count() as u64;
            }
            "bodies" => each_entity::<&Frame>(world, |frame| count += u64::from(holds(frame.head()))),
            _ => each_entity::<(&Walker, &Place, Entity)>(world, |(_, &place, walker)| {
                let counts = figure == "walkers" || matches!(world.get(walker), Some(Health::Well));
                count += u64::from(counts && holds(place));
            }),
        }
        Some(count)
    }
}
