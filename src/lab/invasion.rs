//! A fresh world with several species in it, in which nothing mutates, and the fortunes of one or two of them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::body::{BodyLaw, Census, Founder, FounderList, Life};
use crate::engine::{Crew, Seed};
use crate::scene::Scene;

#[derive(Serialize, Deserialize)]
pub(super) struct Invasion {
    /// As TOML.
    pub scene: Arc<str>,
    pub seed: Seed,
    pub ticks: u64,
    /// How many bodies the world starts with.
    pub bodies: u32,
    pub subject: Founder,
    /// What the subject is measured against. With none, it is measured against all the living.
    pub rival: Option<Founder>,
    /// The other species.
    pub company: Vec<Founder>,
}

impl Invasion {
    /// How much the subject's share has grown by the end. It awaits `pause` before each tick.
    pub async fn run(&self, known: &Scene, mut pause: impl AsyncFnMut()) -> Result<f64, String> {
        let named = |founder: &Founder, name: &str| Founder { name: Some(name.into()), ..founder.clone() };
        let founders = std::iter::once(named(&self.subject, "subject"))
            .chain(self.rival.iter().map(|rival| named(rival, "rival")))
            .chain(self.company.iter().map(|other| named(other, "company")));
        let list = FounderList::new(founders.collect()).map_err(|error| error.to_string())?;

        let mut scene = Scene::of_stored(known, &self.scene).map_err(|error| error.to_string())?;
        scene.seed = self.seed;
        let law = scene.law_mut::<BodyLaw>().ok_or("its scene has no bodies")?;
        (law.genome, law.founders, law.max) = (list.to_toml(), self.bodies, law.max.max(self.bodies));
        (law.guests, law.horizon, law.mutation.on) = (0, 0, false);
        let mut world = scene.start(Crew::default()).map_err(|error| error.to_string())?;

        let share = |world: &crate::engine::Simulation| {
            let (names, mut own, mut field) = (&world.resource::<Census>().names, 0.0, 0.0);
            world.each::<&Life>(|life| {
                let name = names.get(&life.descent.lineage).map(String::as_str);
                own += f64::from(name == Some("subject"));
                field += f64::from(self.rival.is_none() || matches!(name, Some("subject" | "rival")));
            });
            (field > 0.0).then(|| own / field)
        };
        let at_first = share(&world).unwrap_or(0.0);
        for _ in 0..self.ticks {
            pause().await;
            world.step();
        }
        // If both sides die out it is a draw.
        let with_none_left = if self.rival.is_some() { at_first } else { 0.0 };
        Ok(share(&world).unwrap_or(with_none_left) - at_first)
    }
}
