//! Lightning and raindrops.

use super::{DETAIL, Figures};
use crate::engine::Seed;
use crate::engine::maths::Bounded;
use crate::picture::{Finish, Framing, Viewpoint, palette};
use crate::rain::Raindrop;
use bevy::prelude::*;

impl Figures {
    /// A jagged bolt from above, which fades in a few ticks.
    pub(super) fn lightning(&mut self, ground: Vec2, tick: u64, age: f32, view: &Viewpoint) {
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
    pub(super) fn raindrop(&mut self, drop: &Raindrop, below: Vec2, velocity: Vec2, framing: &Framing) {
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
