//! Food has four flavours, and the bitter one changes too fast for genes to follow. A body that tastes learns to
//! leave it.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Children, Flavours, foraging};
use crate::body::{Appetite, BodyLaw, Exposure, Gene, Heredity, Life, Likings, Taste};
use crate::engine::{Clock, Crew, Grid, Law, LawError, Phase, Registrar, ensure};
use crate::ground::{Food, Scent, ScentLaw};

crate::settings! {
    /// Flavours, and the learning of them.
    pub struct FlavoursLaw {
        /// Whether one flavour in each region is bitter. If not, there is nothing to learn from food.
        bitter: bool = true;
        /// The width of a patch of one flavour, in cells.
        patch: f32 = 5.0, 1.0..=4096.0;
        /// The width of a region that has one bitter flavour, in cells.
        region: f32 = 36.0, 4.0..=131_072.0;
        /// Ticks between changes of a region's bitter flavour. Fewer makes what was learnt go stale sooner.
        period: u32 = 800, 1..=1_000_000_000;
        /// The units of energy that a bitter mouthful costs.
        harm: u8 = 1, 0..=100;
        /// How many times faster a body learns from a bitter mouthful or a bite than from a sweet mouthful.
        aversion: f32 = 2.0, 0.0..=100.0;
        /// The share of the way that a learnt liking fades back to the inborn one each tick.
        forgetting: f32 = 0.004, 0.0..=1.0;
        /// Added to the chance each tick of losing a unit of energy, for a body that can learn tastes.
        price: f32 = 0.004, 0.0..=1.0;
        /// The chance at a birth that the gene for how fast tastes are learnt moves one step up or down.
        rate_mutation: f32 = 0.05, 0.0..=1.0;
        /// The chance at a birth that one inborn liking (-1 to 1) moves up or down by 0.5.
        liking_mutation: f32 = 0.02, 0.0..=1.0;
    }
}

/// What a body likes now. A body has one from its first tick in a world with `flavours`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Palate {
    /// Its likings, as its life so far has changed them.
    pub likings: Likings,
    /// Its mouthfuls of plants, the bitter ones among them.
    pub meals: u32,
    /// Its bitter mouthfuls.
    pub bitter_meals: u32,
}

impl Palate {
    pub(crate) fn inborn(genes: &Appetite) -> Self {
        Self { likings: genes.likings, meals: 0, bitter_meals: 0 }
    }

    /// The flavour that it dislikes most, of those that it was born liking.
    pub(crate) fn worst_lesson(&self, genes: &Appetite) -> Option<Taste> {
        let learnt =
            Taste::FLAVOURS.into_iter().filter(|&it| self.likings[it] < 0.0 && genes.likings[it] > 0.0);
        learnt.min_by(|&a, &b| self.likings[a].total_cmp(&self.likings[b]))
    }

    /// Moves a liking toward 1 after something good, and toward -1 after something bad.
    pub(in crate::body) fn learn(
        &mut self,
        taste: Taste,
        was_good: bool,
        genes: &Appetite,
        law: &FlavoursLaw,
    ) {
        let (goal, speed) = if was_good { (1.0, 1.0) } else { (-1.0, law.aversion) };
        let liking = &mut self.likings[taste];
        *liking = (*liking + genes.taste_rate * speed * (goal - *liking)).clamp(-1.0, 1.0);
    }
}

/// Mouthfuls of plants so far: by all bodies, and by those that taste.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(super) struct MealCounts {
    meals: u64,
    bitter_meals: u64,
    taster_meals: u64,
    taster_bitter_meals: u64,
}

impl MealCounts {
    pub fn count(&mut self, bitter: bool, by_taster: bool) {
        for (total, counts) in [
            (&mut self.meals, true),
            (&mut self.bitter_meals, bitter),
            (&mut self.taster_meals, by_taster),
            (&mut self.taster_bitter_meals, bitter && by_taster),
        ] {
            *total = total.saturating_add(counts.into());
        }
    }
}

/// The scent of each of [`Taste::FLAVOURS`].
#[derive(Resource)]
pub(super) struct FlavourScents(pub Scent<Vec4>);

impl Law for FlavoursLaw {
    const NAME: &'static str = "flavours";
    const FIXED: &'static [&'static str] = &["patch", "region"];

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<BodyLaw>()?;
        let (space, seed) = (law.space(), law.seed());
        let scents = FlavourScents(Scent::blank(space));
        law.derived(Flavours::new(self, space, seed)).derived(scents);
        law.state(MealCounts::default()).named("meals").column::<Life, Palate>().named("palates");
        law.on_resume(resume);
        law.world().run_system_once(turn_bitter).expect("the law has its map");
        law.world().run_system_once(give_palates).expect("it needs only the world");

        law.systems(Phase::Act, (turn_bitter, renew_scents, give_palates, forget_and_pay).chain());
        law.systems(Phase::Touch, mutate_children).systems(Phase::Feel, give_palates);
        foraging::register(law);
        law.overlay("bitter", "1 where food is bitter", 0.0..=1.0, |flavours: &Flavours, cell| {
            Some(u8::from(flavours.is_bitter(cell)).into())
        });

        let total = |of: fn(&MealCounts) -> u64| move |counts: Res<MealCounts>| of(&counts);
        law.reading("tasters", |genomes: Query<&Heredity>| {
            genomes.iter().filter(|genome| genome.appetite.is_taster()).count()
        });
        law.reading("meals", total(|counts| counts.meals))
            .reading("bitter_meals", total(|counts| counts.bitter_meals))
            .reading("taster_meals", total(|counts| counts.taster_meals))
            .reading("taster_bitter_meals", total(|counts| counts.taster_bitter_meals));
        Ok(())
    }
}

fn resume(world: &mut World) -> Result<(), String> {
    let in_range = |palate: &Palate| palate.likings.0.iter().all(|liking| liking.abs() <= 1.0);
    ensure(world.query::<&Palate>().iter(world).all(in_range), "a liking is out of range")?;
    world.run_system_once(turn_bitter).map_err(|error| error.to_string())
}

fn turn_bitter(mut flavours: ResMut<Flavours>, law: Res<FlavoursLaw>, clock: Res<Clock>) {
    flavours.set_tick(clock.tick, &law);
}

fn renew_scents(
    mut scents: ResMut<FlavourScents>,
    flavours: Res<Flavours>,
    food: Res<Food>,
    law: Res<ScentLaw>,
    crew: Res<Crew>,
) {
    let (food, flavours): (&Grid<u8>, _) = (&food, &flavours.cells);
    scents.0.spread(law.passes, &crew, |y| {
        let cells = food.row(y).iter().zip(flavours.row(y));
        cells.map(|(&units, &flavour)| Vec4::AXES[usize::from(flavour % 4)] * f32::from(units))
    });
}

fn give_palates(mut commands: Commands, newcomers: Query<(Entity, &Heredity), Without<Palate>>) {
    for (body, genome) in &newcomers {
        commands.entity(body).insert(Palate::inborn(&genome.appetite));
    }
}

fn forget_and_pay(
    mut bodies: Query<(&Heredity, &mut Palate, &mut Exposure)>,
    law: Res<FlavoursLaw>,
    crew: Res<Crew>,
) {
    crew.each_entity(&mut bodies, 128, |(genome, palate, exposure)| {
        if genome.appetite.is_taster() {
            exposure.surcharge += law.price;
            for (liking, inborn) in palate.likings.0.iter_mut().zip(genome.appetite.likings.0) {
                *liking = (*liking + law.forgetting * (inborn - *liking)).clamp(-1.0, 1.0);
            }
        }
    });
}

/// Likings mutate rarely. If they did so often, learning would pay just by hiding the damage.
fn mutate_children(mut children: Children, law: Res<FlavoursLaw>, bodies: Res<BodyLaw>) {
    children.mutate(|appetite, stream| {
        if stream.chance(bodies.mutation.scaled(law.rate_mutation)) {
            appetite.taste_rate = bodies.genes.step(Gene::TasteRate, appetite.taste_rate, stream.chance(0.5));
        }
        if stream.chance(bodies.mutation.scaled(law.liking_mutation)) {
            let taste = Taste::ALL[stream.below(Taste::ALL.len())];
            appetite.likings[taste] =
                bodies.genes.step(Gene::liking(taste), appetite.likings[taste], stream.chance(0.5));
        }
    });
}
