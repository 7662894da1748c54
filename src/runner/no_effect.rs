//! Telling the player why an act did nothing.

use serde_json::Value;

use super::WorldRunner;
use crate::engine::{Cell, Simulation};
use crate::ground::Terrain;

/// For an act, the readings that it changes if it does anything, and why it may not.
const EFFECTS: [(&str, &[&str], &str); 4] = [
    ("bodies", &["bodies"], "No body was released: there is no dry land there with room for one."),
    ("walkers", &["walkers"], "No walker was added: there is no dry land there."),
    ("cull", &["bodies", "walkers"], "There is no creature there to take away."),
    ("fire", &["alight"], "Nothing caught fire: the ground there is water, rock, ash or already alight."),
];

fn read(world: &mut Simulation, keys: &[&str]) -> Vec<Option<f64>> {
    let readings = world.readings();
    keys.iter().map(|key| readings.get(key)).collect()
}

impl WorldRunner {
    /// Does an act for the player, who is told if it is refused or changes nothing. Within a stroke, that is checked
    /// only until one dab has an effect. It says whether the act was done.
    pub(super) fn act_for_the_player(&mut self, act: Value, continues: bool) -> bool {
        let is_in_doubt = !continues || self.play.why_no_effect.is_some();
        let effect = EFFECTS.iter().find(|(name, ..)| is_in_doubt && act["act"] == *name);
        let before = effect.map(|(_, keys, _)| read(&mut self.world, keys));
        let is_on_no_land = act["act"] == "spring" && {
            let cell = Cell::from(["x", "y"].map(|key| act[key].as_i64().unwrap_or(0) as i32));
            self.world.get::<Terrain>().is_some_and(|terrain| !terrain.tile(cell).can_flood())
        };
        if !self.act_or_refuse(act, continues) {
            return false;
        }
        let reason = match effect {
            Some(&(_, keys, reason)) if before == Some(read(&mut self.world, keys)) => Some(reason),
            _ => is_on_no_land.then_some("No spring opened: it needs ground that is neither rock nor pond."),
        };
        match (std::mem::replace(&mut self.play.why_no_effect, reason), reason) {
            (_, Some(reason)) => self.say(reason),
            (Some(earlier), None) => self.publisher.replies.push(super::Reply::Unsaid(earlier.into())),
            (None, None) => {}
        }
        true
    }
}
