//! Rewrite rules on a landscape. Their types block, slow, hurt and burn here; `words` has what their pictures can ask
//! and do.

mod words;

use bevy::prelude::*;

pub use words::LANDSCAPE_WORDS;

use super::burning::{frighten, hurt};
use crate::body::{BodyLaw, Frame, Life};
use crate::engine::{ActDone, Cell, Clock, Crew, Grid, Id, Phase, Place, Registrar, Seed, Space};
use crate::ground::{Burn, Fire, Soil, Terrain, Tinder};
use crate::herd::Walker;
use crate::rewrite::{Board, Nature, RewriteLaw, Vocabulary, allow_rules};

/// How far off a walker shies from a type that hurts, in cells.
const ALARM: f32 = 1.5;

/// What rules can say in a world with these laws.
pub(crate) fn vocabulary(laws: Vec<&'static str>) -> Vocabulary {
    Vocabulary {
        words: &LANDSCAPE_WORDS,
        laws,
        natures: &[
            (|nature| nature.blocks, "blocks", "terrain"),
            (|nature| nature.slows > 0.0, "slows", "terrain"),
            (|nature| nature.hurts > 0.0, "hurts", "terrain"),
            (|nature| nature.burns, "burns", "fire"),
        ],
    }
}

/// The board, if it lies on terrain.
pub(crate) fn rules_on_the_ground(world: &World) -> Option<&Board> {
    world.get_resource().filter(|_| world.contains_resource::<Terrain>())
}

/// For a world with terrain. If it has no rules yet, the player can give it some as it runs.
pub(crate) fn lay_rules_on_the_ground(law: &mut Registrar) {
    if !law.has::<RewriteLaw>() {
        allow_rules(law);
    }
    let any = |has: fn(&Nature) -> bool| {
        move |board: Option<Res<Board>>| board.is_some_and(|it| any_type(&it, has))
    };
    let (burns, hurts) = (any(|nature| nature.burns), any(|nature| nature.hurts > 0.0));
    law.systems(Phase::Touch, (burn_away, count_as_fuel.run_if(Tinder::is_wanted)).chain().run_if(burns));
    law.systems(Phase::Touch, hurt_bodies.run_if(hurts)).systems(Phase::Feel, frighten_walkers.run_if(hurts));
    law.systems(Phase::Sweep, hinder).upon(|world, ActDone| hinder(world)).on_resume(|world| {
        hinder(world);
        Ok(())
    });
    hinder(law.world());
}

fn any_type(board: &Board, has: fn(&Nature) -> bool) -> bool {
    board.rules().types.iter().any(|kind| has(&kind.nature))
}

/// Tells the terrain which cells slow creatures or bar them.
fn hinder(world: &mut World) {
    let Some(board) = world.get_resource::<Board>() else { return };
    let is_needed = any_type(board, |nature| nature.blocks || nature.slows > 0.0);
    let mut paces = [1.0; 256];
    for (pace, kind) in paces.iter_mut().zip(&board.rules().types) {
        *pace = (1.0 - kind.nature.slows as f32) * if kind.nature.blocks { -1.0 } else { 1.0 };
    }
    let old = world.resource_mut::<Terrain>().hindrance.take();
    if is_needed {
        let mut hindrance = old.unwrap_or_else(|| Grid::filled(*world.resource(), 1.0));
        let (board, paces) = (world.resource::<Board>(), &paces);
        hindrance
            .fill(world.resource::<Crew>(), |y| board.row(y).iter().map(|&kind| paces[usize::from(kind)]));
        world.resource_mut::<Terrain>().hindrance = Some(hindrance);
    }
}

fn burn_away(mut board: ResMut<Board>, fire: Res<Fire>) {
    for cell in fire.states().find(Burn::is_alight) {
        if board.nature_at(cell).burns {
            board.set(cell, 0);
        }
    }
}

/// A type that burns is fresh fuel, so ash under it can catch again. The first type is what a fire leaves.
fn count_as_fuel(board: Res<Board>, mut fire: ResMut<Fire>, mut tinder: ResMut<Tinder>, space: Res<Space>) {
    for y in 0..space.height {
        let covered = board.row(y).iter().zip(0..).filter(|&(&kind, _)| kind > 0);
        for cell in covered.map(|(_, x)| Cell::new(x, y)).filter(|&cell| board.nature_at(cell).burns) {
            tinder.restore(cell);
            if fire.states().at(cell) == Some(Burn::Ash) {
                fire.set(cell, Burn::Dry);
            }
        }
    }
}

fn hurt_bodies(
    mut bodies: Query<(&Id, &Frame, &mut Life)>,
    mut soil: If<ResMut<Soil>>,
    (board, law): (Res<Board>, If<Res<BodyLaw>>),
    (space, seed, clock): (Res<Space>, Res<Seed>, Res<Clock>),
) {
    let roll = seed.dice("types that hurt").roll(clock.draw());
    for (id, frame, mut life) in &mut bodies {
        let under = frame.cells().filter_map(|cell| space.wrap(cell));
        let chance = under.map(|cell| board.nature_at(cell).hurts).fold(0.0, f64::max);
        if chance > 0.0 {
            hurt(&mut life, frame, f64::from(roll.unit(id.0 as u32)) < chance, &law, &mut soil);
        }
    }
}

fn frighten_walkers(mut walkers: Query<(&Place, &mut Walker)>, board: Res<Board>, space: Res<Space>) {
    for (&place, mut walker) in &mut walkers {
        let threats = space.disc(place.cell, ALARM).filter(|&cell| board.nature_at(cell).hurts > 0.0);
        frighten(&mut walker, place, threats, *space);
    }
}
