//! Walkers, drawn as sheep.

use bevy::prelude::*;

use super::{Figures, Target};
use crate::engine::maths::Bounded;
use crate::engine::{Id, Place, Velocity, each_entity};
use crate::herd::{HerdLaw, Walker};
use crate::meetings::is_sick;
use crate::picture::{Finish, Framing, Land, palette};

impl Figures {
    pub(super) fn draw_walkers(&mut self, world: &World, land: &Land, framing: &Framing) {
        let Some(herd) = world.get_resource::<HerdLaw>() else { return };
        let zoom = framing.view.zoom;
        let size = ((herd.room * 0.26).at_most(0.4) * zoom).at_least(0.9);
        each_entity::<(&Id, &Walker, &Place, &Velocity, Entity)>(
            world,
            |(id, walker, &place, velocity, entity)| {
                if let Some(pixel) = framing.pixel_near(place, 2.0) {
                    let pixel = pixel - velocity.0 * ((1.0 - framing.between) * zoom);
                    let heading = (velocity.0 + walker.whim * 0.002).normalize_or(Vec2::X);
                    self.light_from(land, place);
                    self.walker(pixel, heading, size, is_sick(world, entity));
                    self.walkers.push(Target { id: id.0, pixel });
                }
            },
        );
    }

    pub(super) fn walker(&mut self, at: Vec2, heading: Vec2, size: f32, sick: bool) {
        let along = |forward: f32, aside: f32| at + heading.rotate(Vec2::new(forward, aside)) * size;
        let (trunk, wool) =
            ([along(-0.5, 0.0), along(0.35, 0.0)], if sick { palette::SICK_WOOL } else { palette::WOOL });
        if size < 2.0 {
            return self.line(trunk, [size; 2], wool, 1.0, Finish::FLAT);
        }
        self.line(trunk.map(|end| end + size * 0.35), [size * 1.5; 2], palette::INK, 0.45, Finish::SOFT);
        self.line(
            [along(1.15, 0.65), along(1.15, -0.65)],
            [size * 0.17; 2],
            palette::MUZZLE,
            1.0,
            Finish::FLAT,
        );
        self.line(trunk, [size, size * 0.9], wool, 1.0, Finish::PLUMP);
        self.line(
            [along(1.15, 0.0), along(1.65, 0.0)],
            [size * 0.46, size * 0.32],
            palette::MUZZLE,
            1.0,
            Finish::PLUMP,
        );
    }
}
