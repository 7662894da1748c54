//! The law that keeps the chronicle as a world runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::chronicle::{Founders, check_genomes};
use super::events::EventLog;
use super::{Event, FamilyTree, Gathering, Happening, Sample, Tally, diaries, sample, specimens};
use crate::body::{
    BirthsAndDeaths, BodyLaw, Census, Death, Fate, Frame, Heredity, Life, Lineage, Mind, PromptForecasts,
    Removed,
};
use crate::engine::{Clock, Id, Law, LawError, Phase, Registrar, ensure};
use crate::ground::{Burn, Fire};
use crate::species::Taxonomy;

crate::settings! {
    /// The keeping of a chronicle. Add it to a world with `Simulation::add`.
    pub struct ChronicleLaw {
        /// Ticks from one sample of the lineages to the next.
        sample: u32 = 100, 1..=1_000_000;
        /// Ticks from one gathering of the leaders' genomes to the next.
        gather: u32 = 500, 1..=1_000_000;
    }
}

impl Law for ChronicleLaw {
    const NAME: &'static str = "chronicle";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        if !law.has::<BodyLaw>() {
            return Err(law.refuse("", "a chronicle tells of bodies, and this scene has no [bodies]"));
        }
        law.derived(PromptForecasts);
        let sampled = law.world().resource::<Clock>().tick;
        law.memory(Recorder { sampled, ..default() }).named("story").on_resume(check).upon(
            |world, Removed(death)| {
                world.resource_mut::<Recorder>().bury(death);
            },
        );
        law.world().run_system_once(enrol.pipe(close)).expect("the bodies' law is on");
        let due = |clock: Res<Clock>, law: Res<Self>| clock.tick.is_multiple_of(law.sample.into());
        law.systems(Phase::Record, (enrol, count, watch_for_fire, watch_species, close.run_if(due)).chain());
        diaries::register(law);
        Ok(())
    }
}

/// The chronicle of a running world, as [`ChronicleLaw`] keeps it. [`Chronicle::of`](super::Chronicle::of) copies it
/// out.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct Recorder {
    /// The genomes that the lineages began with.
    pub founders: Vec<Founders>,
    /// What each lineage did in each finished stretch of ticks, in order.
    pub samples: Vec<Sample>,
    /// The genomes of the leading lineages at intervals, in order.
    pub gatherings: Vec<Gathering>,
    /// The living and their ancestors.
    pub tree: FamilyTree,
    #[serde(rename = "herald")]
    log: EventLog,
    /// The tallies since the tick last sampled.
    open: BTreeMap<Lineage, Tally>,
    sampled: u64,
}

impl Recorder {
    /// The notable things that have happened, in order.
    pub fn events(&self) -> &[Event] {
        &self.log.events
    }

    fn tally(&mut self, lineage: Lineage) -> &mut Tally {
        self.open.entry(lineage).or_default()
    }

    fn bury(&mut self, death: &Death) {
        let tally = self.tally(death.life.descent.lineage);
        *match death.fate {
            Fate::Starved => &mut tally.starved,
            Fate::Burnt => &mut tally.burnt,
            Fate::KilledBy(_) => &mut tally.killed,
            Fate::Removed => &mut tally.removed,
        } += 1;
        self.tree.bury(death.id, death.tick);
    }

    /// Ends the open stretch at this tick.
    pub(super) fn close(&mut self, tick: u64, gather: bool, bodies: &[(&Id, &Life, &Heredity)]) {
        if tick > self.sampled || self.samples.is_empty() {
            bodies.iter().for_each(|(_, life, _)| self.tally(life.descent.lineage).bodies += 1);
            let sample = Sample::new(
                tick,
                tick - std::mem::replace(&mut self.sampled, tick),
                std::mem::take(&mut self.open),
            );
            self.log.watch(&sample);
            self.tree.thin(sample.living());
            sample::append(&mut self.samples, sample);
        }
        let gathered = self.gatherings.last().is_some_and(|last| last.tick == tick);
        if let Some(sample) = self.samples.last().filter(|_| gather && !gathered && !bodies.is_empty()) {
            specimens::append(&mut self.gatherings, Gathering::new(sample, bodies));
        }
    }
}

fn check(world: &mut World) -> Result<(), String> {
    let Recorder { founders, samples, gatherings, tree, sampled, .. } = world.resource();
    let in_order =
        samples.is_sorted_by(|a, b| a.tick < b.tick) && gatherings.is_sorted_by(|a, b| a.tick < b.tick);
    let in_the_past = samples.last().is_some_and(|last| last.tick == *sampled)
        && *sampled <= world.resource::<Clock>().tick;
    ensure(in_order && in_the_past, "its samples are out of order")?;
    ensure(tree.is_sound(), "its family tree is broken")?;
    check_genomes(founders, gatherings)
}

fn enrol(mut recorder: ResMut<Recorder>, newcomers: Query<(&Id, &Life, &Heredity), Added<Life>>) {
    let mut announced = false;
    for (&id, life, genome) in newcomers.iter().sort::<&Id>() {
        if life.descent.parent.is_none() && !recorder.tree.contains_key(&id) {
            if !recorder.samples.is_empty()
                && life.descent.lineage.0 == id.0
                && !std::mem::replace(&mut announced, true)
            {
                recorder.log.push(life.born, Happening::Began { lineage: life.descent.lineage });
            }
            let founders = &mut recorder.founders;
            match founders
                .iter_mut()
                .find(|founders| Arc::ptr_eq(&founders.genome, genome) || founders.genome == genome.0)
            {
                Some(founders) => founders.lineages.push(life.descent.lineage),
                None => {
                    founders.push(Founders { lineages: vec![life.descent.lineage], genome: genome.0.clone() })
                }
            }
        }
        recorder.tree.enrol(id, life, genome);
    }
}

fn count(
    mut recorder: ResMut<Recorder>,
    bodies: Query<(&Life, &Frame, &Mind)>,
    births_and_deaths: Res<BirthsAndDeaths>,
    census: Res<Census>,
    clock: Res<Clock>,
) {
    for (life, frame, mind) in &bodies {
        let tally = recorder.tally(life.descent.lineage);
        if life.born == clock.tick {
            tally.births += 1;
        } else {
            tally.count_deeds(life);
            tally.count_form(frame, mind);
        }
    }
    let kills = || births_and_deaths.deaths.iter().filter_map(|death| Some((death.fate.killer()?, death.id)));
    if let Some((killer, victim)) = kills().next().filter(|_| kills().count() as u64 == census.kills) {
        recorder.log.push(clock.tick, Happening::FirstKill { killer, victim });
    }
    // Before any burial, since a killer may have died in the same tick.
    for (killer, _) in kills() {
        if let Some(lineage) = recorder.tree.get(&killer).map(|killer| killer.lineage) {
            recorder.tally(lineage).kills += 1;
        }
    }
    for death in &births_and_deaths.deaths {
        recorder.tally(death.life.descent.lineage).count_deeds(&death.life);
        recorder.bury(death);
    }
}

fn watch_for_fire(mut recorder: ResMut<Recorder>, fire: If<Res<Fire>>, clock: Res<Clock>) {
    const NOTABLE_CELLS: usize = 6;
    if clock.tick.is_multiple_of(20) {
        let alight: Vec<_> = fire.states().find(Burn::is_alight).take(NOTABLE_CELLS).collect();
        if alight.len() == NOTABLE_CELLS && !std::mem::replace(&mut recorder.log.burning, true) {
            recorder.log.push(clock.tick, Happening::FireBrokeOut { cell: alight[NOTABLE_CELLS / 2] });
        }
        recorder.log.burning &= !alight.is_empty();
    }
}

fn watch_species(mut recorder: ResMut<Recorder>, taxonomy: If<Res<Taxonomy>>, clock: Res<Clock>) {
    for (&species, facts) in &taxonomy.record().species {
        if facts.arose == clock.tick && facts.parent.is_some() {
            recorder.log.push(clock.tick, Happening::SpeciesArose { species });
        }
        if facts.ended == Some(clock.tick) {
            recorder.log.push(clock.tick, Happening::SpeciesDiedOut { species });
        }
    }
}

fn close(
    mut recorder: ResMut<Recorder>,
    bodies: Query<(&Id, &Life, &Heredity)>,
    law: Res<ChronicleLaw>,
    clock: Res<Clock>,
) {
    recorder.close(
        clock.tick,
        clock.tick.is_multiple_of(law.gather.into()),
        &bodies.iter().collect::<Vec<_>>(),
    );
}
