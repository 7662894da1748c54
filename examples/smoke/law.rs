//! A law from outside the crate. What it registers is all that it takes to be in the window, in scenes, saves and
//! links, and in digests and readings.

use bevy::prelude::*;
use patchvale::engine::Disc;
use patchvale::ground::{Burn, Fire, FireLaw};
use patchvale::prelude::*;

patchvale::settings! {
    /// Smoke rises from fire, spreads and clears.
    pub struct SmokeLaw {
        /// The share of the smoke that is left after a tick.
        lingering: f32 = 0.97, 0.0..=1.0;
    }
}

#[derive(Resource, Deref, serde::Serialize, serde::Deserialize)]
struct Smoke(Sheet<f32>);

impl Law for SmokeLaw {
    const NAME: &'static str = "smoke";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<FireLaw>()?;
        let clear_air = Smoke(Grid::filled(law.space(), 0.0).into());
        law.sheet(clear_air).systems(Phase::Sweep, billow);
        law.brush("smoke", puff).tool(Tool::brush("smoke", 5, "Fill the air with smoke"));
        law.overlay("smoke", "thickness", 0.0..=1.0, |smoke: &Smoke, cell| smoke.at(cell));
        law.reading("smoky", |smoke: Res<Smoke>| smoke.0.count(|thickness| thickness > 0.1));
        Ok(())
    }
}

fn billow(mut smoke: ResMut<Smoke>, fire: Res<Fire>, law: Res<SmokeLaw>, crew: Res<Crew>) {
    smoke.0.sweep(&crew, |smoke, cell| match fire.states().at(cell) {
        Some(Burn::Flame) => 1.0,
        _ => law.lingering * smoke.around(cell).map(|(_, thickness)| thickness).sum::<f32>() / 4.0,
    });
}

fn puff(disc: Disc, world: &mut World) {
    for cell in disc.cells(world) {
        world.resource_mut::<Smoke>().0.touch(cell).into_iter().for_each(|thickness| *thickness = 1.0);
    }
}
