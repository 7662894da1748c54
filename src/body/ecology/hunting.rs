//! Hunters eat grazers and carrion, and arise from grazers by a switch of diet.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use itertools::izip;

use super::biting::{self, MeatCounts, Stomach};
use super::rivalry::{Rivals, charge_for_rivals};
use super::{Carrion, Children, FlavoursLaw, carrion, foraging};
use crate::body::tick::{Step, add_after};
use crate::body::{BodyLaw, Frame, Heredity, Life};
use crate::engine::{Crew, Grid, Law, LawError, Neighbours, Phase, Registrar};
use crate::ground::Scent;

crate::settings! {
    /// Diets, bites and carrion.
    pub struct HuntingLaw {
        /// The chance each tick that a bite at the body ahead lands, times the hunter's nodes / the prey's.
        chance: f32 = 0.5, 0.0..=1.0;
        /// The units of energy that a bite takes from the prey.
        bite: u8 = 6, 1..=100;
        /// The chance that a unit of meat becomes energy, times the eater's diet gene. The rest becomes soil.
        nourishment: f32 = 0.65, 0.0..=1.0;
        /// Ticks that a bite holds the prey's muscles still.
        hold: u8 = 6, 0..=255;
        /// The units of meat at which a stomach is full, and its body stops eating.
        stomach: f32 = 24.0, 1.0..=10_000.0;
        /// The units of meat that leave a stomach each tick. This limits how fast a hunter can eat.
        digestion: f32 = 0.3, 0.0..=100.0;
        /// The chance each tick that a unit of carrion becomes soil.
        rot: f32 = 0.005, 0.0..=1.0;
        /// How strongly a node of a living body smells, in units of food.
        body_scent: f32 = 6.0, 0.0..=1000.0;
        /// How strongly a unit of carrion smells, in units of food.
        carrion_scent: f32 = 2.0, 0.0..=1000.0;
        /// How far bodies and carrion can be smelt, in passes of a blur. Each adds two cells.
        passes: u32 = 3, 0..=32;
        /// Added to a hunter's chance each tick of losing a unit of energy, for each other hunter in its territory.
        rivalry: f32 = 0.0, 0.0..=1.0;
        /// The radius, in cells, within which other hunters count as rivals.
        territory: f32 = 12.0, 1.0..=32.0;
        /// The chance at a birth that a grazer's child is a hunter, or a hunter's a grazer.
        switch: f32 = 0.003, 0.0..=1.0;
    }
}

/// The scent of each of [`Taste::MEATS`](crate::body::Taste::MEATS).
#[derive(Resource)]
pub(super) struct MeatScents {
    pub scents: Scent<Vec4>,
    /// The nodes of grazers and of hunters on each cell.
    nodes: [Grid<u8>; 2],
}

impl Law for HuntingLaw {
    const NAME: &'static str = "hunting";

    fn build(&self, law: &mut Registrar) -> Result<(), LawError> {
        law.needs::<BodyLaw>()?;
        let space = law.space();
        law.derived(MeatScents {
            scents: Scent::blank(space),
            nodes: std::array::from_fn(|_| Grid::filled(space, 0)),
        });
        law.derived(Rivals(Neighbours::new(space)));
        law.reading("hunters", |genomes: Query<&Heredity>| {
            genomes.iter().filter(|genome| genome.appetite.is_hunter()).count()
        });
        if law.has::<FlavoursLaw>() {
            law.reading("tasting_hunters", |genomes: Query<&Heredity>| {
                genomes
                    .iter()
                    .filter(|genome| genome.appetite.is_hunter() && genome.appetite.is_taster())
                    .count()
            });
        }
        law.reading("prey_eaten", |counts: Res<MeatCounts>| counts.prey)
            .reading("carrion_eaten", |counts: Res<MeatCounts>| counts.carrion);
        carrion::register(law);
        law.state(MeatCounts::default()).named("meals").column::<Life, Stomach>().named("stomachs");
        law.world().run_system_once(give_stomachs).expect("it needs only the world");

        law.systems(Phase::Act, (renew_scents, give_stomachs, charge_for_rivals).chain());
        law.systems(Phase::Think, biting::hold_still);
        add_after(law, Step::Bite, biting::eat_meat);
        law.systems(Phase::Touch, switch_diets).systems(Phase::Feel, give_stomachs);
        foraging::register(law);
        Ok(())
    }
}

fn give_stomachs(mut commands: Commands, newcomers: Query<Entity, (With<Life>, Without<Stomach>)>) {
    newcomers.iter().for_each(|body| _ = commands.entity(body).insert(Stomach::default()));
}

fn renew_scents(
    meat: ResMut<MeatScents>,
    bodies: Query<(&Frame, &Heredity)>,
    carrion: Res<Carrion>,
    law: Res<HuntingLaw>,
    crew: Res<Crew>,
) {
    let MeatScents { scents, nodes } = meat.into_inner();
    nodes.iter_mut().for_each(|nodes| nodes.fill(&crew, |_| std::iter::repeat(0)));
    for (frame, genome) in &bodies {
        let nodes = &mut nodes[usize::from(genome.appetite.is_hunter())];
        for cell in frame.cells() {
            if let Some(count) = nodes.at_mut(cell) {
                *count = count.saturating_add(1);
            }
        }
    }
    let strengths = Vec4::new(law.carrion_scent, law.body_scent, law.body_scent, 0.0);
    scents.spread(law.passes, &crew, |y| {
        izip!(carrion.row(y), nodes[0].row(y), nodes[1].row(y)).map(move |(&carrion, &grazers, &hunters)| {
            Vec4::from_array([carrion, grazers, hunters, 0].map(f32::from)) * strengths
        })
    });
}

fn switch_diets(mut children: Children, law: Res<HuntingLaw>) {
    let chance = children.law.mutation.scaled(law.switch);
    children.mutate(|appetite, stream| {
        if stream.chance(chance) {
            appetite.set_diet(1.0 - appetite.diet);
        }
    });
}
