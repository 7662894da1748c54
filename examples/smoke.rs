//! A law from outside the crate. Registering it is all that it takes to be in scenes, digests and readings.

use bevy::prelude::*;
use patchvale::engine::{Crew, Grid, Law, LawError, Phase, Registrar, Sheet};
use patchvale::ground::{Burn, Fire, FireLaw};
use patchvale::scene::Scene;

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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = Scene::open("wildfire")?.enable(SmokeLaw::default()).start(Crew::new(1))?;
    world.run(300);
    println!(
        "{}\nsmoke's part of the digest: {}",
        serde_json::Value::from(world.report()),
        world.digest().part("smoke").ok_or("no smoke")?
    );
    Ok(())
}
