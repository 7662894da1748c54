//! A small world as text, for `run --map`.

use crate::body::Frame;
use crate::engine::{Grid, Place, Simulation, Space};
use crate::ground::{Burn, Fire, Grass, Ground, Taint, Terrain};
use crate::herd::Walker;
use crate::rewrite::Board;

pub(crate) const LARGEST_SIDE: i32 = 256;
const KEY: &str = "# rock  ~ water  * flame  + ember  _ ash  B body  w walker  % taint  : mud  . soil";

/// Characters that `KEY` does not use: one for each type of a rule set but its first.
const SPARE: &str = "abcdefghijklmnopqrstuvxyzACDEFGHIJKLMNOPQRSTUVWXYZ0123456789&@";

/// What each character of this world's map stands for.
pub fn key(world: &Simulation) -> String {
    let names = world.get::<Board>().into_iter().flat_map(|board| &board.rules().types);
    let types = letters_of_types(world).into_iter().zip(names);
    let mut entries: Vec<_> = types.map(|(letter, kind)| format!("{letter} {}", kind.name)).collect();
    entries.extend(
        (entries.is_empty() || world.laws().any(|law| ["terrain", "herd", "taint"].contains(&law)))
            .then(|| KEY.into()),
    );
    entries.extend(grass_alone(world).map(|_| ", grass".into()));
    entries.join("  ")
}

/// Grass is drawn only where there is no terrain, whose soil it would hide.
fn grass_alone(world: &Simulation) -> Option<&Grass> {
    world.get::<Grass>().filter(|_| world.get::<Terrain>().is_none())
}

/// A dot for a rule set's first type, and for each other type its initial if that is free.
fn letters_of_types(world: &Simulation) -> Vec<char> {
    let mut letters = Vec::new();
    for kind in world.get::<Board>().into_iter().flat_map(|board| &board.rules().types) {
        let own = kind.name.chars().flat_map(|letter| [letter, letter.to_ascii_uppercase()]);
        let mut wishes = ".".chars().chain(own.filter(|&letter| SPARE.contains(letter))).chain(SPARE.chars());
        letters.push(wishes.find(|wish| !letters.contains(wish)).expect("there is one for each type"));
    }
    letters
}

/// A character for each cell, as [`key`] gives them.
pub fn rows(world: &Simulation) -> Vec<String> {
    let space = *world.resource::<Space>();
    let mut creatures = Grid::filled(space, None);
    let mut mark =
        |place: Place, letter| creatures.at_mut(place.cell).into_iter().for_each(|mark| *mark = Some(letter));
    world.each::<(&Walker, &Place)>(|(_, &place)| mark(place, 'w'));
    world.each::<&Frame>(|frame| mark(frame.head(), 'B'));

    let types = letters_of_types(world);
    let letters = Grid::from_fn(space, |cell| {
        let tile = world.get::<Terrain>().map(|terrain| terrain.tile(cell));
        match (world.get::<Fire>().and_then(|fire| fire.states().at(cell)), creatures.at(cell).flatten()) {
            (_, None) if let Some(kind @ 1..) = world.get::<Board>().map(|board| board.at(cell)) => {
                types[kind]
            }
            _ if tile.is_some_and(|tile| tile.is_rock()) => '#',
            _ if tile.is_some_and(|tile| tile.is_water()) => '~',
            (Some(Burn::Flame), _) => '*',
            (Some(Burn::Ember), _) => '+',
            (Some(Burn::Ash), _) => '_',
            (_, Some(creature)) => creature,
            _ if world.get::<Taint>().is_some_and(|taint| taint.is_fouled(cell)) => '%',
            _ if tile.is_some_and(|tile| tile.ground == Ground::Mud) => ':',
            _ if grass_alone(world).is_some_and(|grass| grass.cover(cell) >= 0.5) => ',',
            _ => '.',
        }
    });
    (0..space.height).map(|y| letters.row(y).iter().collect()).collect()
}
