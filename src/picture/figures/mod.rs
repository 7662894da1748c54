//! Bodies, walkers, scenery and rain as strokes.

mod animal;
mod body;
mod marks;
mod scenery;
mod symbols;
mod weather;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

pub use animal::Pose;
pub use symbols::Symbol;

use super::{ColourGroup, Finish, Framing, Land, Stroke, Viewpoint, palette};
use crate::body::{Frame, Heredity, Life, Mind};
use crate::engine::maths::Bounded;
use crate::engine::{Clock, Id, Place, Velocity, each_entity};
use crate::ground::{Grass, Wind};
use crate::herd::{HerdLaw, Walker};
use crate::meetings::{Lightning, is_sick};
use crate::rain::Raindrop;

/// Below this many pixels to a cell, eyes and muscles are too small to see.
const DETAIL: f32 = 9.0;

/// A point of a creature that can be clicked.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Target {
    /// The number in the creature's [`Id`].
    pub id: u64,
    /// Where it is drawn.
    pub pixel: Vec2,
}

/// Everything that is drawn over the ground, in the pixels of one view.
#[derive(Serialize, Deserialize)]
pub struct Figures {
    /// The view that they were drawn for.
    pub view: Viewpoint,
    /// From the lowest to the highest.
    #[serde(with = "super::bytes")]
    pub strokes: Vec<Stroke>,
    /// Each node of each body, in order of id and with the head first.
    #[serde(with = "super::bytes")]
    pub nodes: Vec<Target>,
    /// The middle of each walker.
    #[serde(with = "super::bytes")]
    pub walkers: Vec<Target>,
    /// The largest groups of the bodies in view, if they are coloured by groups that no other key explains.
    pub groups: Vec<ColourGroup>,
    /// What the colours of the figure being drawn are multiplied by.
    #[serde(skip)]
    daylight: Vec3,
}

impl Figures {
    /// The ticks that a death stays marked for.
    pub(crate) const GRAVE_TICKS: u64 = 45;

    /// The creatures and the weather in view, with a ring around the `selected` body.
    pub fn of(world: &World, framing: &Framing, selected: Option<Id>) -> Self {
        let (mut figures, land) = (Self::blank(framing.view), Land::of(world));
        figures.draw_plants(world, &land, framing);
        figures.draw_carrion(world, &land, framing);
        figures.draw_walkers(world, &land, framing);
        figures.draw_bodies(world, &land, framing, selected);
        figures.daylight = Vec3::ONE;
        figures.draw_weather(world, framing);
        if let Some(wind) =
            world.get_resource().filter(|_| framing.style.overlay.as_deref() == Some(Wind::OVERLAY))
        {
            figures.wind(wind);
        }
        if let Some(grass) = world.get_resource::<Grass>().filter(|_| framing.style.nodes) {
            figures.grass_nodes(&grass.tiles);
        }
        figures
    }

    fn blank(view: Viewpoint) -> Self {
        let (strokes, nodes, walkers, groups) = default();
        Self { view, strokes, nodes, walkers, groups, daylight: Vec3::ONE }
    }

    /// The strokes of something that is drawn by daylight, apart from any world.
    fn sketch(draw: impl FnOnce(&mut Self)) -> Vec<Stroke> {
        let mut figures = Self::blank(Viewpoint::whole(default(), Vec2::ONE));
        draw(&mut figures);
        figures.strokes
    }

    /// Creatures keep more of their colour at night than the ground does, so that they can still be made out.
    fn light_from(&mut self, land: &Land, place: Place) {
        self.daylight = land.daylight(place.cell).lerp(Vec3::ONE, 0.4);
    }

    fn draw_walkers(&mut self, world: &World, land: &Land, framing: &Framing) {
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

    fn draw_bodies(&mut self, world: &World, land: &Land, framing: &Framing, selected: Option<Id>) {
        let mut bodies = Vec::new();
        each_entity::<(&Id, &Frame, &Life, &Mind, &Heredity, Entity)>(world, |body| {
            bodies.extend(framing.pixel_near(body.1.head(), 8.0).map(|_| body))
        });
        // In order of id, so that overlapping bodies do not swap places when another dies.
        bodies.sort_unstable_by_key(|&(id, ..)| id);
        self.groups = framing.style.colouring.largest_groups(bodies.iter().map(|body| (body.2, &***body.4)));
        for body @ (&id, frame, ..) in bodies {
            self.light_from(land, frame.head());
            self.body(world, body, framing, selected == Some(id));
            self.nodes.extend(framing.nodes(frame).map(|pixel| Target { id: id.0, pixel }));
        }
    }

    fn draw_weather(&mut self, world: &World, framing: &Framing) {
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

    fn line(&mut self, ends: [Vec2; 2], radii: [f32; 2], colour: Vec3, opacity: f32, finish: Finish) {
        self.strokes.push(Stroke::new(ends, radii, (colour * self.daylight).extend(opacity), finish));
    }

    fn dot(&mut self, at: Vec2, radius: f32, colour: Vec3, opacity: f32, finish: Finish) {
        self.line([at; 2], [radius; 2], colour, opacity, finish);
    }

    fn walker(&mut self, at: Vec2, heading: Vec2, size: f32, sick: bool) {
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
