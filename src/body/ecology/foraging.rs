//! Eating plants, in a world that has flavours, diets or habitats. It takes the place of the plain meal under the head.

use bevy::prelude::*;

use super::flavours::MealCounts;
use super::{Flavours, FlavoursLaw, HuntingLaw, Palate, smelling};
use crate::body::crowd::{Encounter, Queue};
use crate::body::tick::{Step, add_after};
use crate::body::{Exposure, Frame, Genome, Heredity, Life, Taste};
use crate::engine::{Id, Registrar, Stream};
use crate::ground::{Food, Habitat, Habitats, HabitatsLaw, Soil};

/// Present in a world whose bodies forage.
#[derive(Resource)]
pub(in crate::body) struct Foraging;

/// Who has had a bitter mouthful in this tick, and of what.
#[derive(Resource, Default)]
pub(crate) struct BitterMouthfuls(pub Vec<(Id, Taste)>);

/// Each law that needs foraging calls this, and the first call adds it.
pub(in crate::body) fn register(law: &mut Registrar) {
    if law.world().contains_resource::<Foraging>() {
        return;
    }
    law.derived(Foraging).derived(BitterMouthfuls::default());
    add_after(law, Step::FindNeighbours, measure.run_if(resource_exists::<HabitatsLaw>));
    add_after(law, Step::Sense, smelling::smell);
    add_after(law, Step::EatAndPay, forage);
}

/// The size of a body's genome, kept beside it so that it is measured once.
#[derive(Component, Clone, Copy)]
pub(super) struct Build {
    span: f32,
    length: f32,
}

impl Build {
    /// How well it can feed in each habitat.
    pub fn fitness(&self, frame: &Frame, law: &HabitatsLaw) -> [f32; 4] {
        law.fitness(self.span, frame.nodes().len())
    }
}

/// Measures the newcomers, and charges every body for its size.
fn measure(
    mut commands: Commands,
    mut bodies: Query<(Entity, &Heredity, Option<&Build>, &mut Exposure)>,
    law: Res<HabitatsLaw>,
) {
    for (body, genome, build, mut exposure) in &mut bodies {
        let build = build.copied().unwrap_or_else(|| {
            let build = Build { span: genome.span(), length: genome.spring_length() };
            commands.entity(body).insert(build);
            build
        });
        exposure.surcharge += law.price(build.span, build.length);
    }
}

/// How well a body digests plants. Without `hunting`, every body does in full.
pub(super) fn plant_share(genome: &Genome, hunting: bool) -> f32 {
    if hunting { 1.0 - genome.appetite.diet } else { 1.0 }
}

fn forage(
    mut bodies: Query<(
        Entity,
        &Heredity,
        &Frame,
        &Encounter,
        Option<&Build>,
        Option<&mut Palate>,
        &mut Life,
        &mut Stream,
        &Id,
    )>,
    mut food: ResMut<Food>,
    mut soil: ResMut<Soil>,
    (habitats, habitats_law): (Option<Res<Habitats>>, Option<Res<HabitatsLaw>>),
    (flavours, flavours_law): (Option<Res<Flavours>>, Option<Res<FlavoursLaw>>),
    mut counts: Option<ResMut<MealCounts>>,
    hunting: Option<Res<HuntingLaw>>,
    mut bitter_mouthfuls: ResMut<BitterMouthfuls>,
    mut diners: Local<Queue>,
) {
    bitter_mouthfuls.0.clear();
    let habitat_at = |cell| habitats.as_ref().map_or(Habitat::Meadow, |habitats| habitats.at(cell));
    for (body, _, frame, encounter, ..) in &bodies {
        let mut mouths = frame.cells().enumerate();
        if mouths.any(|(node, cell)| {
            (node == 0 || habitat_at(cell) == Habitat::Shallows) && food.at(cell) > Some(0)
        }) {
            diners.join(body, encounter);
        }
    }
    for body in diners.serve() {
        let (_, genome, frame, _, build, mut palate, mut life, mut stream, &id) =
            bodies.get_mut(body).expect("it has just joined the queue");
        let (fitness, filtering) = match build.zip(habitats_law.as_ref()) {
            Some((build, law)) => (build.fitness(frame, law), law.filtering),
            None => ([1.0; 4], 0.0),
        };
        for (node, cell) in frame.cells().enumerate() {
            let chance = match habitat_at(cell) {
                Habitat::Shallows => filtering * fitness[Habitat::Shallows as usize],
                dry if node == 0 => fitness[dry as usize],
                _ => continue,
            };
            let flavour = flavours.as_ref().map(|flavours| flavours.at(cell));
            let refuses = palate.as_ref().zip(flavour).is_some_and(|(palate, it)| palate.likings[it] <= 0.0);
            if refuses || !stream.chance(chance * plant_share(genome, hunting.is_some())) || !food.take(cell)
            {
                continue;
            }

            let bitter = flavours.as_ref().is_some_and(|flavours| flavours.is_bitter(cell));
            if let (Some(palate), Some(flavour), Some(law), Some(counts)) =
                (&mut palate, flavour, &flavours_law, &mut counts)
            {
                palate.learn(flavour, !bitter, &genome.appetite, law);
                palate.meals = palate.meals.saturating_add(1);
                palate.bitter_meals = palate.bitter_meals.saturating_add(bitter.into());
                counts.count(bitter, genome.appetite.is_taster());
                bitter_mouthfuls.0.extend(bitter.then_some((id, flavour)));
            }
            match flavours_law.as_ref().filter(|_| bitter) {
                // The mouthful and the energy that it costs both go to the soil.
                Some(law) => (0..=life.sicken(law.harm.into())).for_each(|_| soil.add(cell)),
                None => life.nourish(),
            }
        }
    }
}
