//! One body alone on open ground, with food painted by hand. It runs the world's own senses, brain and physics.

use std::sync::Arc;

use bevy::prelude::*;

use crate::body::{BodyLaw, Genome, Newborn};
use crate::engine::{Cell, Crew, Edges, Grid, Place, Space, Stream};
use crate::ground::{FoodLaw, Ground, Light, Scent, ScentLaw, SunLaw, Terrain};

/// A small world for trying one genome. It has no ECS, so thousands can be made and run each second.
pub struct Pen {
    /// The body on trial.
    pub body: Newborn,
    law: BodyLaw,
    terrain: Terrain,
    food: Grid<u8>,
    scent: Scent,
    scent_is_stale: bool,
    light: Light,
    crew: Crew,
}

impl Pen {
    /// A torus with this side, and the body in its middle facing east. The body keeps the nodes that it is born with.
    pub fn new(side: i32, genome: Arc<Genome>, law: BodyLaw, stream: Stream) -> Self {
        let (space, crew) = (Space { width: side, height: side, edges: Edges::Torus }, Crew::default());
        let terrain = Terrain::new(&Grid::filled(space, Ground::Soil), Grid::filled(space, 0.0), 1.0);
        let food = Grid::filled(space, 0);
        let middle = Place::centre(space.size() / 2);
        Self {
            body: Newborn::new(genome, law.endowment, middle, Vec2::X, &terrain, &law, stream)
                .expect("a pen has no rock"),
            scent: Scent::new(&ScentLaw::default(), &food, &crew),
            scent_is_stale: false,
            light: Light::new(&SunLaw::default(), side),
            law,
            terrain,
            food,
            crew,
        }
    }

    /// The law under which a body acts on its inherited weights alone, exactly as its genome has it.
    pub fn reflexes_only() -> BodyLaw {
        BodyLaw {
            night: false,
            records: false,
            slow_learning: false,
            planning: false,
            birth_noise: 0.0,
            ..default()
        }
    }

    /// The size of the pen.
    pub fn space(&self) -> Space {
        self.food.space()
    }

    /// The units of food on each cell.
    pub fn food(&self) -> &Grid<u8> {
        &self.food
    }

    /// Replaces all the food with a full disc of radius 1 at each of these cells.
    pub fn paint(&mut self, discs: impl IntoIterator<Item = Cell>) {
        let (space, full) = (self.space(), FoodLaw::default().most);
        self.food = Grid::filled(space, 0);
        for cell in discs.into_iter().flat_map(|centre| space.disc(centre, 1.0)) {
            *self.food.at_mut(cell).expect("a torus has every cell") = full;
        }
        self.scent_is_stale = true;
    }

    /// Moves the sun to where it stands at a tick.
    pub fn shine(&mut self, tick: u32) {
        self.light.set(&SunLaw::default(), tick.into());
    }

    /// One tick. Where a body in a world would split or starve, this one is set back to half its threshold.
    pub fn step(&mut self) {
        if self.scent_is_stale {
            self.scent.renew(&ScentLaw::default(), &self.food, &self.crew);
        }
        self.body.tick_alone(&self.terrain, &mut self.food, &self.scent, &self.light, &self.law, &self.crew);
        let Newborn { life, genome, .. } = &mut self.body;
        self.scent_is_stale = life.ate;
        if life.energy == 0 || life.energy >= genome.split_at {
            life.energy = genome.split_at / 2;
        }
    }
}
