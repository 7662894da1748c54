//! A world, and how it is being watched.

use std::time::Duration;

use bevy::prelude::*;

use super::{Pace, Portrait, Tool};
use crate::body::Frame;
use crate::engine::Simulation;
use crate::picture::{Pose, Viewpoint, body_on_screen};
use crate::scene::Scene;

#[derive(Resource)]
pub struct Stage {
    pub scene: Scene,
    pub world: Simulation,
    pub pace: Pace,
    pub view: Viewpoint,
    pub selected: Option<Portrait>,
    /// Whether the view keeps the selected body in the middle.
    pub following: bool,
    /// What a click does to the ground. With none, it opens a body.
    pub tool: Option<Tool>,
    /// Whether the player has opened a brain yet.
    pub has_selected: bool,
}

impl Stage {
    pub fn new(scene: Scene, world: Simulation) -> Self {
        let view = Viewpoint::opening(scene.space, Vec2::ZERO);
        Self {
            scene,
            world,
            pace: default(),
            view,
            selected: None,
            following: false,
            tool: None,
            has_selected: false,
        }
    }

    pub fn pose(&self) -> Pose {
        Pose { view: self.view, between: self.pace.between() }
    }

    /// Until the player moves the view, it is the opening view for the window's size.
    pub fn resize(&mut self, size: Vec2) {
        let untouched = self.view == Viewpoint::opening(self.view.space, self.view.size);
        self.view = if untouched {
            Viewpoint::opening(self.view.space, size)
        } else {
            Viewpoint { size, ..self.view }
        };
    }

    /// Pauses, and runs one tick.
    pub fn step(&mut self) {
        self.pace.paused = true;
        tick(&mut self.world, &mut self.selected);
    }

    /// Runs the ticks that are due after a frame of this length.
    pub fn play(&mut self, length: Duration) {
        self.pace.frame(length, self.world.tick(), || tick(&mut self.world, &mut self.selected));
        if let Some(body) = self.selected.as_ref().filter(|body| self.following && body.death.is_none()) {
            let middle =
                body_on_screen(&body.frame, &self.pose()).sum::<Vec2>() / body.frame.nodes().len() as f32;
            // Easing hides the lurch of each stroke.
            self.view.pan((self.view.size / 2.0 - middle) * (length.as_secs_f32() * 5.0).min(1.0));
        }
    }

    /// The body with the node nearest to a pixel, if one is near enough to have been meant.
    pub fn body_at(&self, pixel: Vec2) -> Option<Entity> {
        let pose = self.pose();
        let mut nearest = (None, (0.9 * self.view.zoom).max(20.0));
        self.world.each::<(Entity, &Frame)>(|(body, frame)| {
            for distance in body_on_screen(frame, &pose).map(|node| node.distance(pixel)) {
                if distance < nearest.1 {
                    nearest = (Some(body), distance);
                }
            }
        });
        nearest.0
    }

    /// Uses the tool in hand at a pixel, or else opens the body there.
    pub fn click(&mut self, pixel: Vec2) {
        let Some(tool) = self.tool else { return self.select(self.body_at(pixel)) };
        let Some(place) = self.view.world_from_screen(pixel) else { return };
        let act = serde_json::json!({ "act": tool.act, "x": place.cell.x, "y": place.cell.y, "radius": tool.radius(self.view.space) });
        // An act takes effect on the next tick, which a paused world would never reach.
        if self.world.act(act).is_ok() && self.pace.paused {
            self.step();
        }
    }

    /// Opens a body's card, or closes the open one.
    pub fn select(&mut self, body: Option<Entity>) {
        self.selected = body.and_then(|body| Portrait::take(&self.world, body));
        self.has_selected |= self.selected.is_some();
    }
}

fn tick(world: &mut Simulation, selected: &mut Option<Portrait>) {
    world.step();
    if let Some(body) = selected {
        body.refresh(world);
    }
}
