//! A body in the world, with the signs of what is happening to it.

use bevy::prelude::*;

use super::{DETAIL, Figures, Pose, Target};
use crate::body::{Fate, Frame, Heredity, Life, Mind, Stomach, Taste};
use crate::brain::layout::{BODY_AHEAD, SCENT_AHEAD};
use crate::engine::maths::{Bounded, direction};
use crate::engine::{Clock, Id, Place, each_entity};
use crate::history::{Diaries, Moment};
use crate::meetings::is_sick;
use crate::picture::{Coat, Finish, Framing, Land, palette};

/// From this many pixels to a cell, every body's springs show through its skin.
const SEE_THROUGH: f32 = 60.0;
/// The ticks that a bitter mouthful and a birth stay marked for.
const BITTER_TICKS: f32 = 24.0;
const BIRTH_TICKS: f32 = 20.0;

type Body<'a> = (&'a Id, &'a Frame, &'a Life, &'a Mind, &'a Heredity, Entity);

impl Figures {
    pub(super) fn draw_bodies(
        &mut self,
        world: &World,
        land: &Land,
        framing: &Framing,
        selected: Option<Id>,
    ) {
        let mut bodies = Vec::new();
        each_entity::<Body>(world, |body| {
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

    fn body(&mut self, world: &World, body: Body, framing: &Framing, is_selected: bool) {
        let ((&id, frame, life, mind, genome, entity), zoom) = (body, framing.view.zoom);
        let (mut pose, colour) = (
            Pose::of(frame, framing.nodes(frame), zoom),
            framing.style.colouring.of(world, id, life, genome),
        );
        if is_selected {
            let extent =
                pose.nodes().iter().map(|node| node.distance(pose.middle())).fold(0.0, f32::at_least);
            self.halo(pose.middle(), extent + 0.9 * zoom + 6.0);
        }
        if zoom < 3.0 {
            return self.line([pose.nodes()[0], pose.middle()], [1.2, 0.8], colour, 1.0, Finish::FLAT);
        }

        let colour = colour.lerp(palette::WHITE, if life.pain > 0 { 0.6 } else { 0.0 });
        let coat = Coat { colour, ..Coat::of(world, id, life.descent.lineage, genome) };
        let since = |tick: u64| world.resource::<Clock>().tick.saturating_sub(tick) as f32 + framing.between;
        pose.plumpness = (life.energy as f32 / genome.split_at as f32).at_most(1.0);
        pose.is_asleep = mind.asleep;
        pose.is_gaping = !life.bit && (mind.input[BODY_AHEAD] > 0.0 || mind.input[SCENT_AHEAD] > 0.6);
        if life.descent.parent.is_some() {
            self.ripple(pose.middle(), since(life.born) / BIRTH_TICKS, zoom);
        }
        if coat.has_jaws && pose.is_gaping && frame.speed > 0.05 {
            self.dust(&pose, frame.heading(), zoom);
        }
        self.animal(&pose, genome, &coat);
        if (is_selected && zoom >= 2.0 * DETAIL) || zoom >= SEE_THROUGH {
            self.springs(&pose, frame, zoom);
        }

        let is_held = world.get::<Stomach>(entity).is_some_and(|stomach| stomach.held > 0);
        if life.bit || is_held {
            self.burst(if is_held { pose.middle() } else { pose.by_head(0.8, 0.0) }, 0.5 * zoom, 1.0);
        } else if life.biting {
            self.dot(pose.by_head(0.3, 0.0), 0.16 * zoom, palette::INK, 1.0, Finish::FLAT);
        } else if life.ate {
            self.dot(pose.by_head(0.42, 0.0), 0.26 * zoom, palette::MEAL, 0.95, Finish::SOFT);
        }
        if is_sick(world, entity) {
            self.pox(pose.middle(), zoom);
        }
        let overhead = pose.nodes()[0] + Vec2::new(0.45, -0.85) * zoom;
        if mind.asleep && zoom >= DETAIL {
            self.snore(overhead, zoom);
        }
        for &(tick, moment) in world.get_resource::<Diaries>().map_or(&[][..], |diaries| diaries.of(id)) {
            if let (Moment::AteBitter(taste), true) = (moment, since(tick) < BITTER_TICKS && zoom >= DETAIL) {
                self.disgust(overhead, taste, zoom);
            }
        }
    }

    /// The ring around whatever is chosen.
    pub(super) fn halo(&mut self, at: Vec2, radius: f32) {
        self.dot(at, radius + 1.0, palette::INK, 0.5, Finish::RING);
        self.dot(at, radius, palette::WHITE / self.daylight, 1.0, Finish::RING);
    }

    fn springs(&mut self, pose: &Pose, frame: &Frame, zoom: f32) {
        for link in frame.links() {
            let [a, b] = <[usize; 2]>::from(link.ends()).map(|node| pose.nodes()[node]);
            self.line([a.lerp(b, 0.15), a.lerp(b, 0.85)], [0.02 * zoom; 2], palette::INK, 0.6, Finish::FLAT);
            if let Some(activation) = link.port.map(|port| frame.activation(port)) {
                let (belly, colour) =
                    (zoom * (0.085 - 0.03 * activation), palette::muscle(palette::WOOL, activation));
                self.line([a.lerp(b, 0.36), a.lerp(b, 0.64)], [belly; 2], colour, 0.95, Finish::PLUMP);
            }
        }
    }

    /// Streaks behind a hunter that is chasing.
    fn dust(&mut self, pose: &Pose, heading: Vec2, zoom: f32) {
        let behind =
            pose.nodes().iter().map(|&node| (pose.middle() - node).dot(heading)).fold(0.0, f32::at_least);
        for (aside, length) in [(-0.35, 0.8), (0.0, 1.3), (0.35, 0.8)] {
            let from = pose.middle() + heading.rotate(Vec2::new(-behind - 0.35 * zoom, aside * zoom));
            self.line(
                [from, from - heading * length * zoom],
                [0.07 * zoom, 0.2],
                palette::WHITE,
                0.6,
                Finish::FLAT,
            );
        }
    }

    /// A ring that spreads from a birth. `through` goes from 0 to 1.
    pub(super) fn ripple(&mut self, at: Vec2, through: f32, zoom: f32) {
        if through < 1.0 {
            self.dot(at, zoom * (0.7 + 1.2 * through), palette::MEAL, 1.0 - through, Finish::RING);
        }
    }

    /// The star of a bite, with a pale rim that shows to anyone who confuses red and green.
    pub(super) fn burst(&mut self, at: Vec2, radius: f32, opacity: f32) {
        for (rim, colour) in [(0.08, palette::WOOL), (0.0, palette::BLOOD)] {
            for ray in 0..5u8 {
                let tip = at + direction(0.3 + 1.257 * f32::from(ray)) * radius;
                self.line(
                    [at, tip],
                    [0.3, 0.05].map(|it| (it + rim) * radius),
                    colour,
                    opacity,
                    Finish::FLAT,
                );
            }
        }
    }

    pub(super) fn snore(&mut self, at: Vec2, zoom: f32) {
        let zed = [(-0.16, -0.18), (0.16, -0.18), (-0.16, 0.18), (0.16, 0.18)]
            .map(|corner| at + Vec2::from(corner) * zoom);
        for &ends in zed.array_windows() {
            self.line(ends, [(0.04 * zoom).at_least(0.6); 2], palette::WHITE, 0.9, Finish::FLAT);
        }
    }

    /// The flower of a bitter mouthful, struck through.
    pub(super) fn disgust(&mut self, at: Vec2, taste: Taste, zoom: f32) {
        let slash = Vec2::new(0.27, -0.27) * zoom;
        self.dot(at, 0.44 * zoom, palette::INK, 0.8, Finish::FLAT);
        self.flower(at, taste, 0.28 * zoom);
        self.line([at - slash, at + slash], [0.05 * zoom; 2], palette::WARM, 1.0, Finish::FLAT);
    }

    /// The haze and the spots of a sick body.
    pub(super) fn pox(&mut self, at: Vec2, zoom: f32) {
        self.dot(at, 1.1 * zoom, palette::SICK_WOOL, 0.6, Finish::SOFT);
        for spot in [(-0.25, -0.15), (0.22, -0.1), (0.0, 0.22)] {
            self.dot(at + Vec2::from(spot) * zoom, 0.13 * zoom, palette::TAINT * 0.6, 1.0, Finish::FLAT);
        }
    }

    /// A fading mark where a body died this many ticks ago.
    pub(crate) fn grave(&mut self, place: Place, fate: Fate, age: f32) {
        let (at, zoom, fresh) =
            (self.view.screen_from_world(place), self.view.zoom, 1.0 - age / Self::GRAVE_TICKS as f32);
        match fate {
            Fate::KilledBy(_) => self.burst(at, zoom * (0.9 - 0.3 * fresh), fresh),
            _ => self.cross(at, zoom, 0.7 * fresh),
        }
    }

    pub(super) fn cross(&mut self, at: Vec2, zoom: f32, opacity: f32) {
        for arm in [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|arm| arm * 0.24 * zoom) {
            self.line([at - arm, at + arm], [0.07 * zoom; 2], palette::INK, opacity, Finish::FLAT);
        }
    }
}
