//! Species: branches of the family tree whose members are alike in shape, diet and gait. They are a record, which no
//! law reads and no digest includes.

mod form;
mod naming;
mod record;
mod taxonomy;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;

pub use form::Form;
pub use record::{Habits, Headcount, Species, SpeciesId, SpeciesRecord};
pub use taxonomy::Taxonomy;

use self::taxonomy::Member;
use crate::body::{BodyLaw, Census, Frame, Heredity, Life};
use crate::engine::{Clock, Id, Law, LawError, Phase, Registrar};
use crate::ground::Habitats;

crate::settings! {
    /// The sorting of bodies into species. It changes nothing that happens.
    pub struct SpeciesLaw {
        /// How unlike its parent species a new one must be; less names more. At 1, being 1.6 times as long is enough.
        gap: f32 = 1.0, 0.1..=100.0;
        /// The members that a new kind of body and its parent species both need before it is named a species.
        size: u32 = 10, 1..=100_000;
        /// Ticks for which both must keep that many members before the new species is named.
        lasting: u32 = 1500, 0..=1_000_000_000;
        /// Ticks between counts of the species. Counting changes nothing in the world.
        every: u32 = 100, 10..=1_000_000;
    }
}

/// The share of the living from which a species counts as common.
pub const COMMON_SHARE: f64 = 0.05;

impl Law for SpeciesLaw {
    const NAME: &'static str = "species";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<BodyLaw>()?;
        let taxonomy = Taxonomy::new(law.seed().dice(Self::NAME));
        law.memory(taxonomy).named("taxonomy").on_resume(|world| world.resource::<Taxonomy>().check());
        law.world().run_system_once(enrol.pipe(survey)).expect("the bodies' law is on");
        let due = |clock: Res<Clock>, law: Res<Self>| clock.tick.is_multiple_of(law.every.into());
        law.systems(Phase::Record, (enrol, survey.run_if(due)).chain());
        law.reading("species", |taxonomy: Res<Taxonomy>| taxonomy.record().living().count())
            .reading("common_species", |taxonomy: Res<Taxonomy>| common_forms(&taxonomy).len())
            .reading("body_plans", |taxonomy: Res<Taxonomy>| Form::count_plans(&common_forms(&taxonomy)));
        Ok(())
    }
}

fn common_forms(taxonomy: &Taxonomy) -> Vec<Form> {
    let living = || taxonomy.record().living().map(|(_, species)| species);
    let least = COMMON_SHARE * living().map(|species| f64::from(species.members)).sum::<f64>();
    living()
        .filter(|species| f64::from(species.members) >= least.max(1.0))
        .map(|species| species.form)
        .collect()
}

fn enrol(
    mut taxonomy: ResMut<Taxonomy>,
    newcomers: Query<(&Id, &Life, &Heredity), Added<Life>>,
    census: Res<Census>,
    law: Res<SpeciesLaw>,
    clock: Res<Clock>,
) {
    for (&id, life, genome) in newcomers.iter().sort::<&Id>() {
        let is_placed = taxonomy.knows(id)
            || life.descent.parent.is_some_and(|parent| taxonomy.add_child(id, parent, genome, &law));
        if !is_placed {
            let name = census.names.get(&life.descent.lineage).map(String::as_str);
            taxonomy.add_founder(id, genome, name, clock.tick, &law);
        }
    }
}

fn survey(
    mut taxonomy: ResMut<Taxonomy>,
    bodies: Query<(&Id, &Life, &Frame, &Heredity)>,
    habitats: Option<Res<Habitats>>,
    law: Res<SpeciesLaw>,
    clock: Res<Clock>,
) {
    let members = bodies.iter().sort::<&Id>().map(|(&id, life, frame, genome)| Member {
        id,
        genome,
        form: Form::of(genome),
        children: life.deeds.children,
        speed: frame.speed.abs(),
        habitat: habitats.as_ref().map(|habitats| habitats.at(frame.head().cell)),
    });
    taxonomy.survey(&members.collect::<Vec<_>>(), clock.tick, &law);
}
