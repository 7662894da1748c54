//! Why a lineage took the world: contests with its rivals, with the founders, and with itself less one trait.

use std::sync::Arc;

use super::rounds::Rounds;
use super::{Rise, Staging, Trait, scene_of};
use crate::body::{Genome, Lineage};
use crate::engine::Crew;
use crate::history::{Chronicle, Specimen};
use crate::lab::contest::Contest;
use crate::lab::tasks::{JobError, Task, Threads, Workers};
use crate::lab::{Estimate, Finding};
use crate::scene::Scene;

const MOST_FOUNDERS: usize = 4;

/// Whom the winner is set against.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// Leading lineages at the time of its rise, which have this genome.
    Rival(Vec<Lineage>),
    /// The body that its own lineage began with.
    OwnFounder,
    /// The founders of this many other lineages.
    OtherFounders(usize),
    /// The winner itself, with one trait as it is in the opponent at this index.
    PutBack(Trait, usize),
}

/// A genome that the winner is set against.
pub struct Opponent {
    /// Why it was chosen.
    pub role: Role,
    /// What its bodies are founded from.
    pub genome: Arc<Genome>,
    /// The winner's share of the living above a half, at the end of each contest.
    edges: Vec<f64>,
}

impl Opponent {
    /// The winner's edge over it. `None` if it has the winner's very genome, which leaves nothing to stage.
    pub fn edge(&self) -> Option<Estimate> {
        (!self.edges.is_empty()).then(|| Estimate::of(&self.edges))
    }
}

/// Why the winner won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It beats the rivals that it rose against.
    Advantage,
    /// It beats founders, but not those rivals.
    SharedAdvantage,
    /// It beats nobody, so it rose by chance.
    Drift,
}

/// The question, with its contests laid out and not yet run.
pub struct Inquiry<'a> {
    pub(super) chronicle: &'a Chronicle,
    pub(super) scene: Scene,
    pub(super) staging: Staging,
    /// Who won, and when.
    pub rise: Rise,
    /// The winner as it was gathered at this tick.
    pub specimen: (u64, Specimen),
    /// Those that it is set against.
    pub opponents: Vec<Opponent>,
}

impl<'a> Inquiry<'a> {
    /// Finds the winner of a chronicle, and its opponents.
    pub fn open(chronicle: &'a Chronicle, staging: Staging) -> Result<Self, JobError> {
        Self::open_with_laws(&Scene::default(), chronicle, staging)
    }

    /// Like [`open`](Self::open), for a world that may have laws from other crates. `known` is any scene that has them.
    pub fn open_with_laws(
        known: &Scene,
        chronicle: &'a Chronicle,
        staging: Staging,
    ) -> Result<Self, JobError> {
        let (scene, failed) = (scene_of(known, chronicle)?, |problem: &str| JobError::Failed(problem.into()));
        let rise = Rise::of(chronicle).ok_or_else(|| failed("no body ever lived in it"))?;
        let (tick, specimen, rivals) =
            rise.gathering(chronicle).ok_or_else(|| failed("it has no genome of the largest lineage"))?;

        let mut opponents: Vec<Opponent> = Vec::new();
        let opponent =
            |role, genome: &Arc<Genome>| Opponent { role, genome: genome.clone(), edges: Vec::new() };
        for rival in rivals {
            match opponents.iter_mut().find(|known| known.genome == rival.genome) {
                Some(Opponent { role: Role::Rival(lineages), .. }) => lineages.push(rival.lineage),
                _ => opponents.push(opponent(Role::Rival(vec![rival.lineage]), &rival.genome)),
            }
        }
        let own = chronicle.founder_of(rise.lineage);
        opponents.extend(own.map(|genome| opponent(Role::OwnFounder, genome)));
        let others =
            chronicle.founders.iter().filter(|founders| Some(&founders.genome) != own).take(MOST_FOUNDERS);
        opponents.extend(
            others.map(|founders| opponent(Role::OtherFounders(founders.lineages.len()), &founders.genome)),
        );
        Ok(Self { chronicle, scene, staging, rise, specimen: (tick, specimen.clone()), opponents })
    }

    /// The genome of the winner's most typical body.
    pub fn winner(&self) -> &Arc<Genome> {
        &self.specimen.1.genome
    }

    /// Runs the contests. `progress` is told how many worlds are done, of how many are known to be needed.
    pub fn conduct(&mut self, crew: &Crew, progress: impl Fn(u64, u64) + Sync) -> Result<(), JobError> {
        Threads::finish(crew, &self.scene.blank(), async |threads| {
            self.conduct_on(Rounds::new(threads, &progress), |_| {}).await
        })
    }

    pub(super) async fn conduct_on(
        &mut self,
        mut rounds: Rounds<'_, impl Workers>,
        first_verdict: impl FnOnce(&str),
    ) -> Result<(), JobError> {
        let contests = self.contests_to_come();
        rounds.expect(&contests);
        self.take_in(rounds.run(contests).await?);
        first_verdict(self.ruling().0);

        // Each trait goes back to what its founder had, or else to what the most beaten opponent has.
        let mut donors: Vec<_> = (0..self.opponents.len()).collect();
        let edge = |&index: &usize| self.opponents[index].edge().map_or(0.0, |edge| edge.mean);
        let own = |&index: &usize| self.opponents[index].role == Role::OwnFounder;
        donors.sort_by(|a, b| own(b).cmp(&own(a)).then(edge(b).total_cmp(&edge(a))));
        donors.truncate(2);
        for feature in Trait::all() {
            let differs =
                |&&donor: &&usize| feature.describe(self.winner(), &self.opponents[donor].genome).is_some();
            if let Some(&donor) = donors.iter().find(differs) {
                let genome = Arc::new(feature.put_back(self.winner(), &self.opponents[donor].genome));
                self.opponents.push(Opponent {
                    role: Role::PutBack(feature, donor),
                    genome,
                    edges: Vec::new(),
                });
            }
        }
        let contests = self.contests_to_come();
        rounds.expect(&contests);
        rounds.run_while_hopeful(contests).await.map(|results| self.take_in(results))
    }

    /// The opponents that differ from the winner, and have not met it yet.
    fn waiting(&mut self) -> impl Iterator<Item = &mut Opponent> {
        let winner = &self.specimen.1.genome;
        self.opponents.iter_mut().filter(move |other| other.edges.is_empty() && other.genome != *winner)
    }

    fn contests_to_come(&mut self) -> Vec<Vec<Task>> {
        let others: Vec<_> = self.waiting().map(|other| other.genome.clone()).collect();
        let against =
            |other| Contest::rounds(&self.scene, [self.winner().clone(), other], self.staging).collect();
        others.into_iter().map(against).collect()
    }

    fn take_in(&mut self, results: Vec<Vec<f64>>) {
        self.waiting().zip(results).for_each(|(other, edges)| other.edges = edges);
    }

    /// The winner's edge over its rivals as a field, seed by seed. One with its own genome counts as no edge.
    pub fn edge_over_rivals(&self) -> Option<Estimate> {
        let weighted = |other: &'_ Opponent| {
            if let Role::Rival(lineages) = &other.role { lineages.len() as f64 } else { 0.0 }
        };
        let rivals: f64 = self.opponents.iter().map(weighted).sum();
        let of_seed = |seed| {
            self.opponents
                .iter()
                .map(|other| weighted(other) * other.edges.get(seed).unwrap_or(&0.0))
                .sum::<f64>()
                / rivals
        };
        let staged = self.opponents.iter().any(|other| weighted(other) > 0.0 && !other.edges.is_empty());
        staged.then(|| Estimate::of(&(0..self.staging.seeds as usize).map(of_seed).collect::<Vec<_>>()))
    }

    /// The opponents of one kind that the winner beats, allowing for how many of that kind were tried. Greatest edge first.
    fn beaten(&self, kind: fn(&Role) -> bool) -> Vec<(&Opponent, Estimate)> {
        let mut tried: Vec<_> = self
            .opponents
            .iter()
            .filter(|other| kind(&other.role))
            .filter_map(|other| Some((other, other.edge()?)))
            .collect();
        let count = tried.len();
        tried.retain(|&(_, edge)| Finding::of(edge, count) == Finding::Gain);
        tried.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
        tried
    }

    /// How the verdict takes the contest with an opponent.
    pub(super) fn finding(&self, opponent: &Opponent) -> Option<Finding> {
        let kind = |role: &Role| match role {
            Role::Rival(_) => 0,
            Role::OwnFounder | Role::OtherFounders(_) => 1,
            Role::PutBack(..) => 2,
        };
        let is_alike =
            |other: &&Opponent| kind(&other.role) == kind(&opponent.role) && other.edge().is_some();
        let finding = Finding::of(opponent.edge()?, self.opponents.iter().filter(is_alike).count());
        // Rivals are judged together, so a win over one of them counts only if the verdict is an advantage.
        let is_outweighed =
            kind(&opponent.role) == 0 && finding == Finding::Gain && self.verdict() != Verdict::Advantage;
        Some(if is_outweighed { Finding::Unclear } else { finding })
    }

    /// The traits without which the winner does worse.
    pub fn traits_that_pay(&self) -> Vec<(&Opponent, Estimate)> {
        self.beaten(|role| matches!(role, Role::PutBack(..)))
    }

    /// The founders that the winner beats, with its edge over each.
    pub fn founders_beaten(&self) -> Vec<(&Opponent, Estimate)> {
        self.beaten(|role| matches!(role, Role::OwnFounder | Role::OtherFounders(_)))
    }

    /// What the contests show.
    pub fn verdict(&self) -> Verdict {
        match self.edge_over_rivals() {
            Some(edge) if Finding::of(edge, 1) == Finding::Gain => Verdict::Advantage,
            _ if !self.founders_beaten().is_empty() => Verdict::SharedAdvantage,
            _ => Verdict::Drift,
        }
    }
}
