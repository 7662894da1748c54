//! A copy of the selected body, taken every tick, which outlives it.

use std::collections::VecDeque;

use bevy::prelude::*;

use crate::body::{Bill, BodyLaw, Fate, Frame, Heredity, Life, Mind, Passages};
use crate::engine::{Id, Simulation};
use crate::history::{Recorder, Relative};

pub struct Portrait {
    pub id: Id,
    entity: Entity,
    /// The tick that it shows.
    pub tick: u64,
    pub frame: Frame,
    pub life: Life,
    pub mind: Mind,
    pub genome: Heredity,
    pub bill: Bill,
    /// The model's error at each recent tick, since the body was selected.
    pub errors: VecDeque<f32>,
    pub death: Option<Fate>,
    /// Those that were in the family tree when it was selected, the nearest first.
    pub ancestors: Vec<(Id, Relative)>,
}

impl Portrait {
    pub const ERRORS_KEPT: usize = 240;

    /// `None` unless the entity is a living body.
    pub fn take(world: &Simulation, entity: Entity) -> Option<Self> {
        let body = Self::glimpse(world, entity)?;
        let trees = world.get::<Recorder>().map(|recorder| &recorder.tree).into_iter();
        let ancestors =
            trees.flat_map(|tree| tree.ancestors(body.id).map(|id| (id, tree[&id].clone()))).collect();
        Some(Self { ancestors, ..body })
    }

    fn glimpse(world: &Simulation, entity: Entity) -> Option<Self> {
        let body = world.world().get_entity(entity).ok()?;
        let (&id, frame, life, mind, genome) =
            body.get_components::<(&Id, &Frame, &Life, &Mind, &Heredity)>().ok()?;
        let bill = world.resource::<BodyLaw>().prices.bill(frame, &mind.effort, life);
        let (frame, life, mind, genome) = (frame.clone(), life.clone(), mind.clone(), genome.clone());
        Some(Self {
            id,
            entity,
            tick: world.tick(),
            frame,
            life,
            mind,
            genome,
            bill,
            errors: default(),
            death: None,
            ancestors: Vec::new(),
        })
    }

    /// Call after every tick and every act.
    pub(super) fn refresh(&mut self, world: &Simulation) {
        if self.death.is_some() {
            return;
        }
        if let Some(fresh) = Self::glimpse(world, self.entity) {
            self.errors
                .extend((fresh.tick > self.tick && !fresh.mind.asleep).then_some(fresh.mind.surprise.latest));
            self.errors.drain(..self.errors.len().saturating_sub(Self::ERRORS_KEPT));
            *self = Self {
                errors: std::mem::take(&mut self.errors),
                ancestors: std::mem::take(&mut self.ancestors),
                ..fresh
            };
        } else if let Some(death) =
            world.resource::<Passages>().deaths.iter().find(|death| death.id == self.id)
        {
            (self.death, self.tick, self.life) = (Some(death.fate), death.tick, death.life.clone());
        } else {
            self.death = Some(Fate::Removed);
        }
    }

    /// Its closest living relative.
    pub fn nearest_kin(&self, world: &Simulation) -> Option<Id> {
        let line: Vec<_> = std::iter::once(self.id).chain(self.ancestors.iter().map(|&(id, _)| id)).collect();
        world.get::<Recorder>()?.tree.nearest_kin(&line)
    }
}
