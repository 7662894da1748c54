//! A small world as text, for `run --map`.

use crate::body::Frame;
use crate::engine::{Grid, Place, Simulation, Space};
use crate::ground::{Burn, Fire, Ground, Taint, Terrain};
use crate::herd::Walker;

pub const LARGEST_SIDE: i32 = 256;
pub const KEY: &str = "# rock  ~ water  * flame  + ember  _ ash  B body  w walker  % taint  : mud  . soil";

/// A character for each cell: the first in [`KEY`] that is true of it.
pub fn rows(world: &Simulation) -> Vec<String> {
    let space = *world.resource::<Space>();
    let mut creatures = Grid::filled(space, None);
    let mut mark =
        |place: Place, letter| creatures.at_mut(place.cell).into_iter().for_each(|mark| *mark = Some(letter));
    world.each::<(&Walker, &Place)>(|(_, &place)| mark(place, 'w'));
    world.each::<&Frame>(|frame| mark(frame.head(), 'B'));

    let letters = Grid::from_fn(space, |cell| {
        let tile = world.get::<Terrain>().map(|terrain| terrain.tile(cell));
        match (world.get::<Fire>().and_then(|fire| fire.states().at(cell)), creatures.at(cell).flatten()) {
            _ if tile.is_some_and(|tile| tile.is_rock()) => '#',
            _ if tile.is_some_and(|tile| tile.is_water()) => '~',
            (Some(Burn::Flame), _) => '*',
            (Some(Burn::Ember), _) => '+',
            (Some(Burn::Ash), _) => '_',
            (_, Some(creature)) => creature,
            _ if world.get::<Taint>().is_some_and(|taint| taint.is_fouled(cell)) => '%',
            _ if tile.is_some_and(|tile| tile.ground == Ground::Mud) => ':',
            _ => '.',
        }
    });
    (0..space.height).map(|y| letters.row(y).iter().collect()).collect()
}
