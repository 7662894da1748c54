//! Bodies, walkers and rain as strokes.

use bevy::prelude::*;

use super::{Colouring, Finish, Land, Stroke, Viewpoint, palette};
use crate::body::{Frame, Heredity, Life, MOST_NODES, Mind};
use crate::engine::maths::Bounded;
use crate::engine::{Id, Place, Seed, Simulation, Velocity};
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

    /// A ring that spreads from a birth.
    fn ripple(&mut self, at: Vec2, age: f32, colour: Vec3, zoom: f32) {
        let through = age / 16.0;
        if through < 1.0 && zoom >= 3.0 {
            self.dot(
                at,
                zoom * (0.5 + 1.2 * through),
                colour.lerp(palette::WHITE, 0.6),
                1.0 - through,
                Finish::Ring,
            );
        }
    }

    /// A dark cross that fades where a body died this many ticks ago.
    pub fn grave(&mut self, at: Vec2, age: f32, zoom: f32) {
        for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|arm| arm * 0.24 * zoom) {
            self.line(
                [at - arm, at + arm],
                [0.07 * zoom; 2],
                palette::INK,
                0.7 * (1.0 - age / Self::MOURNING as f32),
                Finish::Flat,
            );
        }
    }

    /// A sick body has spots, and a ring around its head.
    fn pox(&mut self, frame: &Frame, pose: &Pose) {
        let zoom = pose.view.zoom;
        for (node, pixel) in body_on_screen(frame, pose).enumerate() {
            if node == 0 {
                self.dot(pixel, 0.62 * zoom + 1.0, palette::SICK_WOOL, 0.9, Finish::Ring);
            } else {
                self.dot(pixel, 0.2 * zoom, palette::TAINT * 0.7, 1.0, Finish::Plump);
            }
        }
    }

    /// A jagged bolt from above, which fades in a few ticks.
    fn lightning(&mut self, ground: Vec2, tick: u64, age: f32, view: &Viewpoint) {
        let brightness = 1.0 - age / 9.0;
        if brightness <= 0.0 {
            return;
        }
        let (mut stream, mut from) = (Seed(tick).stream("bolt"), ground);
        self.dot(ground, 5.0 * view.zoom, palette::WHITE, 0.45 * brightness, Finish::Soft);
        for joint in 0..12u8 {
            let to = from + Vec2::new(stream.between(-0.9, 0.9), -stream.between(0.6, 1.4)) * view.zoom;
            let opacity = brightness * (1.0 - f32::from(joint) / 13.0);
            self.line([from, to], [0.5 * view.zoom; 2], palette::COOL, 0.35 * opacity, Finish::Soft);
            self.line(
                [from, to],
                [(0.08 * view.zoom).at_least(0.8); 2],
                palette::WHITE,
                opacity,
                Finish::Flat,
            );
            from = to;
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

    fn body(&mut self, frame: &Frame, life: &Life, skin: Vec3, asleep: bool, pose: &Pose, selected: bool) {
        let zoom = pose.view.zoom;
        let mut nodes = [Vec2::ZERO; MOST_NODES];
        nodes.iter_mut().zip(body_on_screen(frame, pose)).for_each(|(node, pixel)| *node = pixel);
        let nodes = &nodes[..frame.nodes().len()];
        let hurt = if life.pain > 0 { 0.6 } else { 0.0 };
        let skin = skin.lerp(palette::WHITE, hurt);
        let middle = nodes.iter().sum::<Vec2>() / nodes.len() as f32;
        let extent = nodes.iter().map(|node| node.distance(middle)).fold(0.0, f32::at_least);
        if selected {
            let radius = extent + 0.6 * zoom + 6.0;
            self.dot(middle, radius + 1.0, palette::INK, 0.5, Finish::Ring);
            self.dot(middle, radius, palette::WHITE / self.daylight, 1.0, Finish::Ring);
        }
        if zoom < 3.0 {
            return self.line([nodes[0], middle], [1.2, 0.8], skin, 1.0, Finish::Flat);
        }

        // A well-fed body is plumper.
        let girth = zoom * (0.2 + 0.08 * (life.energy as f32 / 30.0).at_most(1.0));
        let radius = |node: usize| if node == 0 { 0.36 * zoom } else { girth };
        let limbs = || {
            frame.links().iter().map(|link| {
                (
                    link,
                    [nodes[link.ends().0], nodes[link.ends().1]],
                    [link.ends().0, link.ends().1].map(radius),
                )
            })
        };
        self.line(
            [nodes[0], middle * 2.0 - nodes[0]].map(|end| end + 0.15 * zoom),
            [0.75 * zoom; 2],
            palette::INK,
            0.3,
            Finish::Soft,
        );
        let outline = (0.05 * zoom).at_least(0.8);
        for (_, ends, radii) in limbs() {
            self.line(
                ends,
                radii.map(|radius| radius + outline),
                skin.lerp(palette::INK, 0.72),
                1.0,
                Finish::Flat,
            );
        }
        for (_, ends, radii) in limbs() {
            self.line(ends, radii, skin, 1.0, Finish::Flat);
        }
        if zoom >= DETAIL {
            for (link, [a, b], _) in limbs() {
                let Some(activation) = link.port.map(|port| frame.activation(port)) else { continue };
                let (colour, belly) = (
                    palette::muscle(skin.lerp(palette::WHITE, 0.5), activation),
                    girth * (0.48 - 0.18 * activation),
                );
                self.line(
                    [a.lerp(b, 0.25), a.lerp(b, 0.75)],
                    [belly; 2],
                    colour.lerp(skin, 0.25),
                    1.0,
                    Finish::Plump,
                );
            }
        }
        self.head(nodes[0], frame.heading(), radius(0), skin, life, asleep);
    }

    fn head(&mut self, at: Vec2, heading: Vec2, radius: f32, skin: Vec3, life: &Life, asleep: bool) {
        let along = |forward: f32, aside: f32| at + heading.rotate(Vec2::new(forward, aside)) * radius;
        self.dot(at, radius, skin, 1.0, Finish::Plump);
        if radius < 0.36 * DETAIL {
            return;
        }
        if life.biting {
            self.dot(along(0.9, 0.0), radius * 0.5, palette::INK, 1.0, Finish::Flat);
        } else if life.ate {
            self.dot(along(1.1, 0.0), radius * 0.6, palette::MEAL, 0.9, Finish::Soft);
        }
        if asleep {
            let zed = [(1.0, -2.2), (1.8, -2.2), (1.0, -1.3), (1.8, -1.3)]
                .map(|corner| at + Vec2::from(corner) * radius);
            zed.array_windows().for_each(|&ends| {
                self.line(ends, [(radius * 0.1).at_least(0.6); 2], palette::WHITE, 0.9, Finish::Flat)
            });
        }
        for side in [-0.5, 0.5] {
            if asleep {
                self.line(
                    [along(0.45, side * 0.5), along(0.35, side * 1.4)],
                    [radius * 0.09; 2],
                    palette::INK,
                    1.0,
                    Finish::Flat,
                );
            } else {
                self.dot(along(0.35, side), radius * 0.38, palette::WHITE, 1.0, Finish::Flat);
                self.dot(along(0.47, side * 0.95), radius * 0.21, palette::INK, 1.0, Finish::Flat);
            }
        }
    }

    /// Height is drawn as a little way up the picture, so a drop falls down it, slanted by the wind.
    fn raindrop(&mut self, drop: &Raindrop, below: Vec2, velocity: Vec2, pose: &Pose) {
        const LIFT: f32 = 0.55;
        let zoom = pose.view.zoom;
        let step = (velocity + Vec2::Y * drop.descent * LIFT) * zoom;
        let tip = below - Vec2::Y * (drop.height * LIFT * zoom) - step * (1.0 - pose.between);
        let width = (0.025 * zoom).clamp(0.35, 1.0);
        self.line(
            [tip - step * 2.5, tip],
            [width * 0.3, width],
            palette::RAIN,
            (drop.descent * 1.1).at_most(0.4),
            Finish::Flat,
        );
        if drop.height < drop.descent && zoom >= DETAIL {
            self.dot(below, zoom * (0.1 + 0.15 * pose.between), palette::RAIN, 0.35, Finish::Ring);
        }
    }
}
