//! Refusing a world that is too large or too crowded, before any of it is built.

use std::f64::consts::PI;

use super::{Scene, SceneError, SceneErrorKind};
use crate::body::BodyLaw;
use crate::engine::{LawError, Space};
use crate::ground::{FireLaw, FireModel, TerrainLaw};
use crate::herd::HerdLaw;
use crate::rain::RainLaw;
use crate::rewrite::RewriteLaw;

/// Each creature is tested against every other within its sight on every tick. This many pairs take about a second.
const MOST_PAIRS: f64 = 1e9;

/// The memory that each law takes for a cell, in bytes.
const BYTES_A_CELL: [(&str, u64); 12] = [
    ("terrain", 22),
    ("food", 12),
    ("scent", 4),
    ("moisture", 8),
    ("taint", 2),
    ("fire", 2),
    ("grass", 2),
    ("fuel", 4),
    ("soaking", 12),
    ("habitats", 17),
    ("flavours", 17),
    ("hunting", 19),
];
const BYTES_A_CELL_OF_FUELS: u64 = 72;
const BYTES_A_WALKER: u64 = 400;
const BYTES_A_DROP: u64 = 250;

impl Scene {
    /// About how many bytes the world takes at tick 0.
    pub fn memory_needed(&self) -> u64 {
        let walkers = self.law::<HerdLaw>().map_or(0, |herd| u64::from(herd.count) * BYTES_A_WALKER);
        self.memory_with_no_creatures() + walkers + self.law().map_or(0, BodyLaw::memory_of_founders)
    }

    pub(super) fn memory_with_no_creatures(&self) -> u64 {
        // Past this size each of these laws refuses the world, and gives the better reason.
        if self.space.area() > Space::MOST_DENSE_CELLS {
            return 0;
        }
        let is_on = |(law, _): &&(&str, u64)| self.laws_on().any(|on| on == *law);
        let has_fuels = self.law::<FireLaw>().is_some_and(|fire| fire.model == FireModel::Messages);
        let each = BYTES_A_CELL.iter().filter(is_on).map(|(_, bytes)| bytes).sum::<u64>()
            + u64::from(has_fuels) * BYTES_A_CELL_OF_FUELS;
        each * self.space.area()
            + self.law::<RewriteLaw>().map_or(0, |rewrite| rewrite.memory(self.space))
            + self.law::<RainLaw>().map_or(0, |rain| u64::from(rain.drops) * BYTES_A_DROP)
    }

    /// Refuses a world that needs more `bytes` than this process can have.
    pub(crate) fn check_memory(&self, bytes: u64) -> Result<(), SceneError> {
        // Asking the system takes longer than building a world that small.
        let free = if bytes < 8 << 20 { u64::MAX } else { super::free_memory() };
        if bytes <= free {
            return Ok(());
        }
        let problem = format!(
            "it needs about {} MiB of memory, and {} MiB are free; try a smaller world, or fewer bodies.founders",
            bytes >> 20,
            free >> 20
        );
        Err(SceneError::new(&self.name, problem).with_kind(SceneErrorKind::TooLarge))
    }

    /// Refuses walkers or founders that would be so crowded that a tick stalls.
    pub fn check_crowding(&self) -> Result<(), SceneError> {
        if let Some(herd) = self.law::<HerdLaw>() {
            let widened = self.acts.iter().filter(|stamped| stamped.act["key"] == "herd.radius");
            let radius = widened
                .filter_map(|stamped| stamped.act["value"].as_f64())
                .fold(herd.radius.into(), f64::max);
            let share = self.share_in_sight(radius).max(herd.share_in_sight_in_groups(radius));
            self.check_pairs("herd.count", "walkers", herd.count.into(), share)?;
        }
        self.law::<BodyLaw>().map_or(Ok(()), |bodies| {
            let nodes = f64::from(bodies.founders) * f64::from(bodies.newborn_nodes);
            let reach = f64::from(bodies.physics.contact).max(bodies.senses.body_radius.into());
            self.check_pairs("bodies.founders", "nodes", nodes, self.share_in_sight(reach))
        })
    }

    /// The share of the land that lies within a radius of a place.
    fn share_in_sight(&self, radius: f64) -> f64 {
        let across = |side: i32| (2.0 * radius).min(side.into());
        let seen = (PI * radius * radius).min(across(self.space.width) * across(self.space.height));
        let land = self.law::<TerrainLaw>().map_or(self.space.area() as f64, |law| law.land_in(self.space));
        (seen / land.max(1.0)).min(1.0)
    }

    fn check_pairs(&self, key: &str, things: &str, count: f64, share: f64) -> Result<(), SceneError> {
        if count * count * share <= MOST_PAIRS {
            return Ok(());
        }
        let problem = format!(
            "it is too crowded: each of {count} {things} would have about {:.0} others in sight, and the limit is \
             {MOST_PAIRS} such pairs; there is room here for about {:.0} {things}",
            count * share,
            (MOST_PAIRS / share).sqrt().floor()
        );
        Err(self.with_origin(LawError { key: key.into(), problem }).with_kind(SceneErrorKind::TooLarge))
    }
}
