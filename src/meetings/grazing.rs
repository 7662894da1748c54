//! Walkers eat the grass under them, and turn toward where there is more.

use bevy::prelude::*;

use crate::engine::maths::capped;
use crate::engine::{Clock, Crew, Force, Id, Law, LawError, Phase, Place, Registrar, STEPS, Shape, Space};
use crate::ground::{Grass, GrassLaw};
use crate::herd::{HerdLaw, Walker};

crate::settings! {
    /// Walkers on grass.
    pub struct GrazingLaw {
        /// The radius of the grass that a walker eats at once, in tiles. A cell is 8 tiles wide.
        mouthful: u32 = 2, 0..=64;
        /// Ticks between a walker's mouthfuls. Fewer strips the ground faster.
        every: u32 = 6, 1..=10_000;
        /// How far to each side a walker looks for thicker grass, in cells.
        sight: i32 = 2, 1..=1000;
        /// A walker's urge toward thicker grass, as a multiple of herd.steering.
        urge: f32 = 0.8, 0.0..=100.0;
    }
}

impl Law for GrazingLaw {
    const NAME: &'static str = "grazing";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<GrassLaw>()?;
        law.force("grass", seek_grass).systems(Phase::Touch, graze);
        Ok(())
    }
}

fn seek_grass(
    mut walkers: Query<(&Place, &mut Force), With<Walker>>,
    grass: Res<Grass>,
    (law, herd): (Res<GrazingLaw>, If<Res<HerdLaw>>),
    space: Res<Space>,
    crew: Res<Crew>,
) {
    crew.each_entity(&mut walkers, 64, |(place, force)| {
        let pull = |way: IVec2| {
            way.as_vec2() * space.wrap(place.cell + way * law.sight).map_or(0.0, |cell| grass.cover(cell))
        };
        force.add(capped(STEPS.into_iter().map(pull).sum(), 1.0) * (law.urge * herd.steering));
    });
}

fn graze(
    walkers: Query<(&Id, &Place), With<Walker>>,
    mut grass: ResMut<Grass>,
    (law, grass_law): (Res<GrazingLaw>, Res<GrassLaw>),
    clock: Res<Clock>,
    mut hungry: Local<Vec<(Id, Place)>>,
) {
    let due = |id: &Id| (clock.tick + id.0).is_multiple_of(law.every.into());
    hungry.extend(walkers.iter().filter(|(id, _)| due(id)).map(|(&id, &place)| (id, place)));
    // The order matters once the grass nears its memory limit.
    hungry.sort_unstable_by_key(|&(id, _)| id);
    for (_, place) in hungry.drain(..) {
        grass.change(Shape::disc(Grass::tile_at(place), law.mouthful), false, &grass_law);
    }
}
