//! Lightning and raindrops.

use bevy::prelude::*;

use super::{DETAIL, Figures};
use crate::engine::maths::Bounded;
use crate::engine::{Clock, Place, Seed, Velocity, each_entity};
use crate::meetings::Lightning;
use crate::picture::{Finish, Framing, Viewpoint, palette};
use crate::rain::Raindrop;

impl Figures {
    pub(super) fn draw_weather(&mut self, world: &World, framing: &Framing) {
        each_entity::<(&Raindrop, &Place, &Velocity)>(world, |(drop, &place, velocity)| {
            if let Some(pixel) = drop.falling.then(|| framing.pixel_near(place, 4.0)).flatten() {
                self.raindrop(drop, pixel, velocity.0, framing);
            }
        });
        if let Some((place, tick)) = world.get_resource::<Lightning>().and_then(|lightning| lightning.latest)
        {
            let age = (world.resource::<Clock>().tick - tick) as f32 + framing.between;
            self.lightning(framing.view.screen_from_world(place), tick, age, &framing.view);
        }
    }

    /// A jagged bolt from above, which fades in a few ticks.
    fn lightning(&mut self, ground: Vec2, tick: u64, age: f32, view: &Viewpoint) {
        let brightness = 1.0 - age / 9.0;
        if brightness <= 0.0 {
            return;
        }
        let (mut stream, mut from) = (Seed(tick).stream("bolt"), ground);
        self.dot(ground, 5.0 * view.zoom, palette::WHITE, 0.45 * brightness, Finish::SOFT);
        for joint in 0..12u8 {
            let to = from + Vec2::new(stream.between(-0.9, 0.9), -stream.between(0.6, 1.4)) * view.zoom;
            let opacity = brightness * (1.0 - f32::from(joint) / 13.0);
            self.line([from, to], [0.5 * view.zoom; 2], palette::COOL, 0.35 * opacity, Finish::SOFT);
            self.line(
                [from, to],
                [(0.08 * view.zoom).at_least(0.8); 2],
                palette::WHITE,
                opacity,
                Finish::FLAT,
            );
            from = to;
        }
    }

    /// Height is drawn as a little way up the picture, so a drop falls down it, slanted by the wind.
    fn raindrop(&mut self, drop: &Raindrop, below: Vec2, velocity: Vec2, framing: &Framing) {
        const LIFT: f32 = 0.55;
        let zoom = framing.view.zoom;
        let step = (velocity + Vec2::Y * drop.descent * LIFT) * zoom;
        let tip = below - Vec2::Y * (drop.height * LIFT * zoom) - step * (1.0 - framing.between);
        let width = (0.025 * zoom).clamp(0.35, 1.0);
        self.line(
            [tip - step * 2.5, tip],
            [width * 0.3, width],
            palette::RAIN,
            (drop.descent * 1.1).at_most(0.4),
            Finish::FLAT,
        );
        if drop.height < drop.descent && zoom >= DETAIL {
            self.dot(below, zoom * (0.1 + 0.15 * framing.between), palette::RAIN, 0.35, Finish::RING);
        }
    }
}
