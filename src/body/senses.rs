//! What a body reads of itself and of the world around its head.

use bevy::prelude::*;

use super::{BodyLaw, Frame, Genome, Life};
use crate::brain::Percept;
use crate::brain::layout::*;
use crate::engine::maths::{Bounded, tanh};
use crate::engine::{Grid, Place};
use crate::ground::{Light, Terrain};

crate::settings! {
    /// Distances are in cells from the head.
    pub struct SenseLaw {
        /// How far ahead of the head scent is sampled to the left and the right, in cells.
        nostrils_ahead: f32 = 0.8, 0.0..=100.0;
        /// How far to the left and the right of the head scent is sampled, in cells.
        nostrils_aside: f32 = 1.2, 0.0..=100.0;
        /// Multiplies left scent less right scent. More notices fainter differences; the sense saturates at 1.
        side_gain: f32 = 4.0, 0.0..=1000.0;
        /// How far ahead of the head the scent in front is sampled, in cells.
        scent_ahead: f32 = 1.8, 0.0..=100.0;
        /// Multiplies the scent in front. More notices fainter scent; the sense saturates at 1.
        ahead_gain: f32 = 1.5, 0.0..=1000.0;
        /// The units of food under the head at which that sense reaches its top value of 1.
        full_food: f32 = 4.0, 0.1..=250.0;
        /// How far ahead of the head a body feels for rock and other creatures, in cells.
        feeler: f32 = 1.0, 0.0..=100.0;
        /// How near to that point another creature must be to be sensed, or a body to be bitten, in cells.
        body_radius: f32 = 0.9, 0.0..=4.0;
        /// The speed in cells a tick, or turn in radians a tick, that is sensed as 0.76. Those senses saturate at 1.
        motion_scale: f32 = 0.15, 0.001..=10.0;
    }
}

/// The parts of the world that a head can sense.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// Rock, mud and water.
    pub terrain: &'a Terrain,
    /// The units of food on each cell.
    pub food: &'a Grid<u8>,
    /// The smell of food on each cell. `None` if another law gives the readings of scent and food.
    pub scent: Option<&'a Grid<f32>>,
    /// Day and night.
    pub light: &'a Light,
}

impl SenseLaw {
    /// The point just ahead of the head, as an offset in its frame.
    #[inline(always)]
    pub(crate) fn feeler_of(&self, frame: &Frame) -> Vec2 {
        frame.head().offset + frame.heading() * self.feeler
    }

    /// The readings of scent to the side and scent ahead, given the scent at any place.
    #[inline(always)]
    pub(super) fn sniff(&self, frame: &Frame, scent: impl Fn(Place) -> f32) -> [f32; 2] {
        let (head, heading) = (frame.head(), frame.heading());
        let scent = |ahead, left| {
            scent(Place { offset: head.offset + heading.rotate(Vec2::new(ahead, left)), ..head })
        };
        let left = scent(self.nostrils_ahead, self.nostrils_aside);
        let right = scent(self.nostrils_ahead, -self.nostrils_aside);
        [tanh(self.side_gain * (left - right)), tanh(self.ahead_gain * scent(self.scent_ahead, 0.0))]
    }
}

impl Surroundings<'_> {
    /// What a body's brain is given on this tick. `body_ahead` is whether another creature is at its feeler.
    #[inline]
    pub fn sense(
        &self,
        frame: &Frame,
        life: &Life,
        genome: &Genome,
        body_ahead: bool,
        law: &BodyLaw,
    ) -> Percept {
        let (senses, head) = (&law.senses, frame.head());
        let night = law.night && self.light.is_night(head.cell);
        let flag = |set: bool| f32::from(u8::from(set));
        let signed = |share: f32| 2.0 * share - 1.0;

        let mut reading = [0.0; READINGS];
        if let Some(scent) = self.scent.filter(|_| !night) {
            [reading[SCENT_SIDE], reading[SCENT_AHEAD]] = senses.sniff(
                frame,
                #[inline(always)]
                |place| scent.blend(place),
            );
            reading[FOOD_HERE] =
                (f32::from(self.food.at(head.cell).unwrap_or(0)) / senses.full_food).at_most(1.0);
        }
        reading[ROCK_AHEAD] = flag(self.terrain.is_barred(frame.cell_at(senses.feeler_of(frame))));
        reading[BODY_AHEAD] = flag(body_ahead);
        reading[ENERGY] = signed((life.energy as f32 / genome.split_at as f32).at_most(1.0));
        reading[PAIN] = flag(life.pain > 0);
        reading[LIGHT] = signed(self.light.at(head.cell));
        reading[FOOTING] = signed(self.terrain.hindered_footing(head.cell).abs());
        reading[SPEED] = tanh(frame.speed / senses.motion_scale);
        reading[TURN] = tanh(frame.turn / senses.motion_scale);
        reading[GROWN] = signed(frame.nodes().len() as f32 / genome.nodes.len() as f32);
        for link in frame.links() {
            if let (Some(port), (a, b)) = (link.port, link.ends()) {
                let stretch = frame.nodes()[a].distance(frame.nodes()[b]) / link.resting - 1.0;
                reading[STRAINS + usize::from(port)] = (stretch / law.physics.stroke).clamp(-1.0, 1.0);
            }
        }
        Percept { reading, gain: life.gain.into(), muscles: frame.muscles(), night }
    }
}
