//! A band of light crosses the world once a day, and its contrast breathes with the season.

use std::f32::consts::TAU;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

use crate::engine::{Cell, Clock, Law, LawError, Phase, Registrar};

crate::settings! {
    /// Days and seasons.
    pub struct SunLaw {
        /// The length of a day, in ticks: the time that the band of light takes to cross the world.
        day: u32 = 900, 1..=1_000_000_000;
        /// Ticks for the contrast between noon and midnight to go from its least to its most, and back.
        season: u32 = 9000, 1..=1_000_000_000;
        /// Noon's light less midnight's as a season starts. At 0 the light is 0.5 all day; at 1 it runs from 0 to 1.
        least_contrast: f32 = 0.25, 0.0..=1.0;
        /// Noon's light less midnight's in the middle of a season. More gives darker nights and brighter days.
        most_contrast: f32 = 1.0, 0.0..=1.0;
        /// It is night where the light (0 to 1) is below this. More gives longer nights.
        night: f32 = 0.35, 0.0..=1.0;
    }
}

impl Law for SunLaw {
    const NAME: &'static str = "sun";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        let light = Light::new(self, law.space().width);
        law.derived(light).systems(Phase::Act, shine);
        law.on_resume(|world| world.run_system_once(shine).map_err(|error| error.to_string()));
        law.overlay("light", "share of full", 0.0..=1.0, |light: &Light, cell| Some(light.at(cell)));
        Ok(())
    }
}

fn shine(mut light: ResMut<Light>, law: Res<SunLaw>, clock: Res<Clock>) {
    light.set(&law, clock.tick as i64);
}

/// The light on each column, from 0 to 1.
#[derive(Resource, Clone)]
pub struct Light {
    columns: Vec<f32>,
    night: f32,
}

impl Light {
    /// The light at tick 0.
    pub fn new(law: &SunLaw, width: i32) -> Self {
        let mut light = Self { columns: vec![0.0; width as usize], night: law.night };
        light.set(law, 0);
        light
    }

    /// Moves the sun to where it stands at a tick. Ticks before 0 are those in which the ground settles.
    pub fn set(&mut self, law: &SunLaw, tick: i64) {
        self.night = law.night;
        let through = |period: u32| tick.rem_euclid(period.into()) as f32 / period as f32;
        let swell = 0.5 * (1.0 - libm::cosf(TAU * through(law.season)));
        let contrast = law.least_contrast + (law.most_contrast - law.least_contrast) * swell;
        let (width, noon) = (self.columns.len() as f32, through(law.day));
        for (x, light) in self.columns.iter_mut().enumerate() {
            *light = 0.5 + 0.5 * contrast * libm::cosf(TAU * (x as f32 / width - noon));
        }
    }

    /// The light on each column, from west to east.
    pub fn columns(&self) -> &[f32] {
        &self.columns
    }

    /// The light on a cell of the world.
    #[inline]
    pub fn at(&self, cell: Cell) -> f32 {
        self.columns[cell.x as usize]
    }

    /// Whether the light on a cell of the world is below [`SunLaw::night`].
    pub fn is_night(&self, cell: Cell) -> bool {
        self.at(cell) < self.night
    }
}
