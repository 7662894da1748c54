//! A body, and the marks of its birth, sickness and death.

use super::{DETAIL, Figures};
use crate::body::{Frame, Life, MOST_NODES};
use crate::engine::Place;
use crate::engine::maths::Bounded;
use crate::picture::{Finish, Framing, palette};
use bevy::prelude::*;

impl Figures {
    pub(super) fn body(
        &mut self,
        frame: &Frame,
        life: &Life,
        skin: Vec3,
        asleep: bool,
        framing: &Framing,
        selected: bool,
    ) {
        let zoom = framing.view.zoom;
        let mut nodes = [Vec2::ZERO; MOST_NODES];
        nodes.iter_mut().zip(framing.nodes(frame)).for_each(|(node, pixel)| *node = pixel);
        let nodes = &nodes[..frame.nodes().len()];
        let hurt = if life.pain > 0 { 0.6 } else { 0.0 };
        let skin = skin.lerp(palette::WHITE, hurt);
        let middle = nodes.iter().sum::<Vec2>() / nodes.len() as f32;
        let extent = nodes.iter().map(|node| node.distance(middle)).fold(0.0, f32::at_least);
        if selected {
            let radius = extent + 0.6 * zoom + 6.0;
            self.dot(middle, radius + 1.0, palette::INK, 0.5, Finish::RING);
            self.dot(middle, radius, palette::WHITE / self.daylight, 1.0, Finish::RING);
        }
        if zoom < 3.0 {
            return self.line([nodes[0], middle], [1.2, 0.8], skin, 1.0, Finish::FLAT);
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
            Finish::SOFT,
        );
        let outline = (0.05 * zoom).at_least(0.8);
        for (_, ends, radii) in limbs() {
            self.line(
                ends,
                radii.map(|radius| radius + outline),
                skin.lerp(palette::INK, 0.72),
                1.0,
                Finish::FLAT,
            );
        }
        for (_, ends, radii) in limbs() {
            self.line(ends, radii, skin, 1.0, Finish::FLAT);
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
                    Finish::PLUMP,
                );
            }
        }
        self.head(nodes[0], frame.heading(), radius(0), skin, life, asleep);
    }

    fn head(&mut self, at: Vec2, heading: Vec2, radius: f32, skin: Vec3, life: &Life, asleep: bool) {
        let along = |forward: f32, aside: f32| at + heading.rotate(Vec2::new(forward, aside)) * radius;
        self.dot(at, radius, skin, 1.0, Finish::PLUMP);
        if radius < 0.36 * DETAIL {
            return;
        }
        if life.biting {
            self.dot(along(0.9, 0.0), radius * 0.5, palette::INK, 1.0, Finish::FLAT);
        } else if life.ate {
            self.dot(along(1.1, 0.0), radius * 0.6, palette::MEAL, 0.9, Finish::SOFT);
        }
        if asleep {
            let zed = [(1.0, -2.2), (1.8, -2.2), (1.0, -1.3), (1.8, -1.3)]
                .map(|corner| at + Vec2::from(corner) * radius);
            zed.array_windows().for_each(|&ends| {
                self.line(ends, [(radius * 0.1).at_least(0.6); 2], palette::WHITE, 0.9, Finish::FLAT)
            });
        }
        for side in [-0.5, 0.5] {
            if asleep {
                self.line(
                    [along(0.45, side * 0.5), along(0.35, side * 1.4)],
                    [radius * 0.09; 2],
                    palette::INK,
                    1.0,
                    Finish::FLAT,
                );
            } else {
                self.dot(along(0.35, side), radius * 0.38, palette::WHITE, 1.0, Finish::FLAT);
                self.dot(along(0.47, side * 0.95), radius * 0.21, palette::INK, 1.0, Finish::FLAT);
            }
        }
    }

    /// The mark of a hunter.
    pub(super) fn fangs(&mut self, frame: &Frame, framing: &Framing) {
        let zoom = framing.view.zoom;
        let Some(head) = framing.nodes(frame).next().filter(|_| zoom >= 3.0) else { return };
        for side in [-1.0, 1.0] {
            let ends = [(0.3, 0.22), (0.85, 0.12)]
                .map(|(ahead, aside)| head + frame.heading().rotate(Vec2::new(ahead, side * aside)) * zoom);
            self.line(ends, [0.12 * zoom + 0.6, 0.8], palette::INK, 0.9, Finish::FLAT);
            self.line(ends, [0.1 * zoom, 0.3], palette::WHITE, 1.0, Finish::FLAT);
        }
    }

    /// A ring that spreads from a birth.
    pub(super) fn ripple(&mut self, at: Vec2, age: f32, colour: Vec3, zoom: f32) {
        let through = age / 16.0;
        if through < 1.0 && zoom >= 3.0 {
            self.dot(
                at,
                zoom * (0.5 + 1.2 * through),
                colour.lerp(palette::WHITE, 0.6),
                1.0 - through,
                Finish::RING,
            );
        }
    }

    /// A dark cross that fades where a body died this many ticks ago.
    pub(crate) fn grave(&mut self, place: Place, age: f32) {
        let (at, zoom) = (self.view.screen_from_world(place), self.view.zoom);
        for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|arm| arm * 0.24 * zoom) {
            self.line(
                [at - arm, at + arm],
                [0.07 * zoom; 2],
                palette::INK,
                0.7 * (1.0 - age / Self::GRAVE_TICKS as f32),
                Finish::FLAT,
            );
        }
    }

    /// A sick body has spots, and a ring around its head.
    pub(super) fn pox(&mut self, frame: &Frame, framing: &Framing) {
        let zoom = framing.view.zoom;
        for (node, pixel) in framing.nodes(frame).enumerate() {
            if node == 0 {
                self.dot(pixel, 0.62 * zoom + 1.0, palette::SICK_WOOL, 0.9, Finish::RING);
            } else {
                self.dot(pixel, 0.2 * zoom, palette::TAINT * 0.7, 1.0, Finish::PLUMP);
            }
        }
    }
}
