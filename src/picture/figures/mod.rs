//! Bodies, walkers and rain as strokes.

mod body;
mod weather;

use bevy::prelude::*;

use super::{Colouring, Finish, Land, Stroke, Viewpoint, palette};
use crate::body::{Frame, Heredity, Life, Mind};
use crate::engine::maths::Bounded;
use crate::engine::{Id, Place, Simulation, Velocity};
use crate::herd::{HerdLaw, Walker};
use crate::meetings::{Health, Lightning};
use crate::rain::Raindrop;

/// Below this many pixels to a cell, eyes and muscles are too small to see.
const DETAIL: f32 = 9.0;

/// The moment and the view to draw.
#[derive(Clone, Copy)]
pub struct Pose {
    pub view: Viewpoint,
    /// How far from the tick before to the latest one, from 0 to 1.
    pub between: f32,
}

/// Where each grown node of a body is in the picture.
pub fn body_on_screen(frame: &Frame, pose: &Pose) -> impl Iterator<Item = Vec2> {
    let corner = pose.view.screen_from_world(Place { cell: frame.corner(), offset: Vec2::ZERO });
    let nodes = frame.nodes_before().iter().zip(frame.nodes());
    nodes.map(move |(before, &now)| corner + before.lerp(now, pose.between) * pose.view.zoom)
}

/// Strokes from the lowest to the highest. It is kept between frames for its memory.
#[derive(Default)]
pub struct Figures {
    pub strokes: Vec<Stroke>,
    /// What the figure being drawn is multiplied by.
    daylight: Vec3,
}

impl Figures {
    /// The ticks that a death stays marked for.
    pub const MOURNING: u64 = 45;

    pub fn draw(&mut self, world: &Simulation, pose: &Pose, colouring: Colouring, selected: Option<Id>) {
        self.strokes.clear();
        let (land, view) = (Land::of(world), &pose.view);
        let in_view =
            |place, margin| Some(view.screen_from_world(place)).filter(|&pixel| view.shows(pixel, margin));
        let is_sick = |creature| world.world().get::<Health>(creature).is_some_and(|health| health.is_sick());
        // Creatures keep more of their colour at night than the ground does, so that they can still be made out.
        let daylight = |place: Place| land.daylight(place.cell).lerp(Vec3::ONE, 0.4);

        let size = world
            .get::<HerdLaw>()
            .map_or(0.0, |herd| (herd.room * 0.26).at_most(0.4) * view.zoom)
            .at_least(0.9);
        world.each::<(&Walker, &Place, &Velocity, Entity)>(|(walker, &place, velocity, entity)| {
            if let Some(pixel) = in_view(place, 2.0) {
                self.daylight = daylight(place);
                let at = pixel - velocity.0 * ((1.0 - pose.between) * view.zoom);
                let heading = (velocity.0 + walker.whim * 0.002).normalize_or(Vec2::X);
                self.walker(at, heading, size, is_sick(entity));
            }
        });

        // In order of id, so that overlapping bodies do not swap places when another dies.
        let mut bodies = Vec::new();
        world.each::<(&Id, &Frame, &Life, &Mind, &Heredity, Entity)>(|body| {
            bodies.extend(in_view(body.1.head(), 8.0).map(|_| body))
        });
        bodies.sort_unstable_by_key(|&(id, ..)| id);
        for (&id, frame, life, mind, genome, entity) in bodies {
            self.daylight = daylight(frame.head());
            let skin = colouring.of(life, genome, world.tick());
            if life.descent.parent.is_some() {
                self.ripple(
                    view.screen_from_world(frame.head()),
                    (world.tick() - life.born) as f32 + pose.between,
                    skin,
                    view.zoom,
                );
            }
            self.body(frame, life, skin, mind.asleep, pose, selected == Some(id));
            if is_sick(entity) {
                self.pox(frame, pose);
            }
        }

        self.daylight = Vec3::ONE;
        world.each::<(&Raindrop, &Place, &Velocity)>(|(drop, &place, velocity)| {
            if let Some(pixel) = drop.falling.then(|| in_view(place, 4.0)).flatten() {
                self.raindrop(drop, pixel, velocity.0, pose);
            }
        });
        if let Some((place, tick)) = world.get::<Lightning>().and_then(|lightning| lightning.latest) {
            self.lightning(
                view.screen_from_world(place),
                tick,
                (world.tick() - tick) as f32 + pose.between,
                view,
            );
        }
    }

    fn line(&mut self, ends: [Vec2; 2], radii: [f32; 2], colour: Vec3, opacity: f32, finish: Finish) {
        self.strokes.push(Stroke { ends, radii, colour: (colour * self.daylight).extend(opacity), finish });
    }

    fn dot(&mut self, at: Vec2, radius: f32, colour: Vec3, opacity: f32, finish: Finish) {
        self.line([at; 2], [radius; 2], colour, opacity, finish);
    }

    fn walker(&mut self, at: Vec2, heading: Vec2, size: f32, sick: bool) {
        let along = |forward: f32, aside: f32| at + heading.rotate(Vec2::new(forward, aside)) * size;
        let (trunk, wool) =
            ([along(-0.5, 0.0), along(0.35, 0.0)], if sick { palette::SICK_WOOL } else { palette::WOOL });
        if size < 2.0 {
            return self.line(trunk, [size; 2], wool, 1.0, Finish::Flat);
        }
        self.line(trunk.map(|end| end + size * 0.35), [size * 1.5; 2], palette::INK, 0.45, Finish::Soft);
        self.line(
            [along(1.15, 0.65), along(1.15, -0.65)],
            [size * 0.17; 2],
            palette::MUZZLE,
            1.0,
            Finish::Flat,
        );
        self.line(trunk, [size, size * 0.9], wool, 1.0, Finish::Plump);
        self.line(
            [along(1.15, 0.0), along(1.65, 0.0)],
            [size * 0.46, size * 0.32],
            palette::MUZZLE,
            1.0,
            Finish::Plump,
        );
    }
}
