//! A board in its world: it reads what lies under it, fires, and passes its effects on.

use bevy::prelude::*;

use super::vocabulary::{Reach, Vocabulary, WordsInUse};
use super::{Board, RewriteLaw, RuleSet};
use crate::engine::Id;

/// The effort of an effect on one cell's ground, and the least for one that reaches further.
const EFFORT_IN_A_CELL: usize = 100;
const EFFORT_BEYOND: usize = 2000;

/// What follows from the board's rules.
#[derive(Resource, Default)]
pub(super) struct Link {
    words: WordsInUse,
    /// Working memory for the answers of every cell.
    answers: Vec<u32>,
}

/// The answers that a rule set's questions have now, in row order.
pub(super) fn answers_for(rules: &RuleSet, world: &World) -> Vec<u32> {
    let mut answers = Vec::new();
    WordsInUse::of(rules, world.resource()).ask_everywhere(world, &mut answers);
    answers
}

/// For a board that has just been made, loaded, or given new rules.
pub(super) fn connect(world: &mut World) -> Result<(), String> {
    let self_match = world.get_resource::<RewriteLaw>().is_some_and(|law| law.self_match);
    let Some(board) = world.get_resource::<Board>() else { return Ok(()) };
    let vocabulary = world.resource::<Vocabulary>();
    board.fits(world).and(vocabulary.check(board.rules()))?;
    world.insert_resource(Link { words: WordsInUse::of(board.rules(), vocabulary), ..default() });
    world.resource_mut::<Board>().apply_settings(self_match);
    Ok(())
}

/// Tells the board what lies under it now.
pub(super) fn look_again(world: &mut World) {
    if world.get_resource::<Board>().is_some_and(Board::asks_anything) {
        world.resource_scope(|world, link: Mut<Link>| {
            let Link { words, answers } = link.into_inner();
            words.ask_everywhere(world, answers);
            world.resource_mut::<Board>().learn_all(answers);
        });
    }
}

pub(super) fn run_a_tick(world: &mut World) {
    if !world.contains_resource::<Board>() {
        return;
    }
    look_again(world);
    let effort =
        world.get_resource::<RewriteLaw>().map_or_else(|| RewriteLaw::default().effort, |it| it.effort);
    let words = std::mem::take(&mut world.resource_mut::<Link>().words);
    let mut reach = Reach::Cell;
    world.resource_scope(|world, mut board: Mut<Board>| {
        board.fire_for_a_tick((effort * 1e6) as u64, &mut |cell, effects, answers| {
            if words.apply(world, cell, effects, answers) == Reach::Cell {
                return EFFORT_IN_A_CELL;
            }
            reach = Reach::Beyond;
            EFFORT_BEYOND + 8 * world.query::<&Id>().iter(world).len()
        });
    });
    world.resource_mut::<Link>().words = words;
    if reach == Reach::Beyond {
        look_again(world);
    }
}
