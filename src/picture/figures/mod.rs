//! Bodies, walkers, scenery and rain as strokes.

mod animal;
mod body;
mod marks;
mod pose;
mod scenery;
mod symbols;
mod walker;
mod weather;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

pub use pose::Pose;
pub use symbols::Symbol;

use super::{ColourGroup, Finish, Framing, Land, Stroke, Viewpoint};
use crate::engine::{Id, Place};
use crate::ground::{Grass, Wind};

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

    fn line(&mut self, ends: [Vec2; 2], radii: [f32; 2], colour: Vec3, opacity: f32, finish: Finish) {
        self.strokes.push(Stroke::new(ends, radii, (colour * self.daylight).extend(opacity), finish));
    }

    fn dot(&mut self, at: Vec2, radius: f32, colour: Vec3, opacity: f32, finish: Finish) {
        self.line([at; 2], [radius; 2], colour, opacity, finish);
    }
}
