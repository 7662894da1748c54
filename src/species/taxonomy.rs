//! Sorting bodies into species.
//!
//! Every body is in a branch, and each species has one main branch. A child joins its parent's branch unless it is
//! unlike that branch's mean form. It then joins a related branch that it does resemble, or starts a side branch. A
//! side branch becomes a species once it has been large, and a whole gap from a large main branch, for long enough.
//! One that outgrows the main branch while still near it, or outlives it, takes its place. That is how a species keeps
//! its name as it drifts.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Form, Habits, Species, SpeciesId, SpeciesLaw, SpeciesRecord, naming};
use crate::body::Genome;
use crate::engine::{Dice, Id, ensure};
use crate::ground::Habitat;

/// The share of the gap between species at which a child leaves its branch. It is near a half, so that two kinds of
/// body a gap apart cannot both stay around one mean.
const LEAVING: f32 = 0.6;
/// The share of the gap within which two branches become one.
const JOINING: f32 = 0.45;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct BranchId(u64);

#[derive(Clone, Serialize, Deserialize)]
struct Branch {
    species: SpeciesId,
    is_main: bool,
    /// The mean of its members at the last survey, or the form of its first.
    form: Form,
    members: u32,
    /// The survey since which it and its main branch have been large and unlike.
    large_since: Option<u64>,
}

/// One living body, as a survey sees it.
pub(super) struct Member<'a> {
    pub id: Id,
    pub genome: &'a Arc<Genome>,
    pub form: Form,
    pub children: u32,
    pub speed: f32,
    pub habitat: Option<Habitat>,
}

/// The species of a world, and which of them each body belongs to.
#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Taxonomy {
    record: SpeciesRecord,
    branches: BTreeMap<BranchId, Branch>,
    living: BTreeMap<Id, BranchId>,
    /// Those that the last survey found to have died.
    dead: BTreeMap<Id, SpeciesId>,
    /// How many branches and species there have been.
    branches_begun: u64,
    species_begun: u32,
    dice: Dice,
}

impl Taxonomy {
    pub(super) fn new(dice: Dice) -> Self {
        let (record, branches, living, dead) = default();
        Self { record, branches, living, dead, branches_begun: 0, species_begun: 0, dice }
    }

    /// Every species, and their numbers over time.
    pub fn record(&self) -> &SpeciesRecord {
        &self.record
    }

    /// The species of a body that is alive, or has just died. A body that an act released has none until the next tick.
    pub fn species_of(&self, body: Id) -> Option<(SpeciesId, &Species)> {
        let alive = self.living.get(&body).map(|branch| self.branches[branch].species);
        let id = alive.or_else(|| self.dead.get(&body).copied())?;
        Some((id, self.record.species.get(&id)?))
    }

    /// The bodies of a species. Those that have died since the last survey are still among them.
    pub fn members_of(&self, species: SpeciesId) -> impl Iterator<Item = Id> {
        self.living
            .iter()
            .filter(move |(_, branch)| self.branches[*branch].species == species)
            .map(|(&id, _)| id)
    }

    pub(super) fn knows(&self, body: Id) -> bool {
        self.living.contains_key(&body)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let is_known = |(id, branch): (&BranchId, &Branch)| {
            id.0 <= self.branches_begun
                && self.record.species.get(&branch.species).is_some_and(|it| it.ended.is_none())
        };
        let is_sound = self.living.values().all(|branch| self.branches.contains_key(branch))
            && self.branches.iter().all(is_known)
            && self.record.species.keys().all(|id| id.0 <= self.species_begun)
            && self.species_begun < 1 << 31
            && self.branches_begun < 1 << 53;
        ensure(is_sound, "a body's species is missing").and(self.record.check())
    }

    /// Adds a child to its parent's branch or a related one. False if its parent is not known.
    pub(super) fn add_child(&mut self, id: Id, parent: Id, genome: &Genome, law: &SpeciesLaw) -> bool {
        let Some(&own) = self.living.get(&parent) else { return false };
        let (form, Branch { species, form: usual, .. }) = (Form::of(genome), self.branches[&own].clone());
        let branch = if form.distance(&usual) <= LEAVING * law.gap {
            own
        } else {
            let is_related = |other: &Branch| self.are_kin(species, other.species);
            let side = Branch { species, is_main: false, form, members: 0, large_since: None };
            self.nearest(&form, LEAVING * law.gap, is_related).unwrap_or_else(|| self.begin(side))
        };
        self.living.insert(id, branch);
        true
    }

    /// Adds a body from outside the world. It joins the species of its lineage's name, or with no name any species
    /// that it resembles, or else it founds one.
    pub(super) fn add_founder(
        &mut self,
        id: Id,
        genome: &Arc<Genome>,
        name: Option<&str>,
        tick: u64,
        law: &SpeciesLaw,
    ) {
        let form = Form::of(genome);
        let suits = |branch: &Branch| {
            branch.is_main && name.is_none_or(|name| self.record.species[&branch.species].name == name)
        };
        let branch = self.nearest(&form, law.gap, suits).unwrap_or_else(|| {
            let species = self.declare(None, name, form, tick);
            self.record.species.entry(species).and_modify(|species| species.specimen = Some(genome.clone()));
            self.begin(Branch { species, is_main: true, form, members: 0, large_since: None })
        });
        self.living.insert(id, branch);
    }

    /// Whether two species are the same, or are parent and daughter.
    fn are_kin(&self, a: SpeciesId, b: SpeciesId) -> bool {
        let parent_of = |species| self.record.species[&species].parent;
        a == b || parent_of(a) == Some(b) || parent_of(b) == Some(a)
    }

    /// The branch that is most like a form, among those that suit and are within `gap` of it.
    fn nearest(&self, form: &Form, gap: f32, suits: impl Fn(&Branch) -> bool) -> Option<BranchId> {
        let suitable = self.branches.iter().filter(|(_, branch)| suits(branch));
        let near =
            suitable.map(|(&id, branch)| (id, form.distance(&branch.form))).filter(|near| near.1 <= gap);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    fn main_branch(&self, species: SpeciesId) -> Option<(BranchId, &Branch)> {
        let mut branches = self.branches.iter().map(|(&id, branch)| (id, branch));
        branches.find(|(_, branch)| branch.is_main && branch.species == species)
    }

    fn begin(&mut self, branch: Branch) -> BranchId {
        self.branches_begun += 1;
        self.branches.insert(BranchId(self.branches_begun), branch);
        BranchId(self.branches_begun)
    }

    fn declare(&mut self, parent: Option<SpeciesId>, name: Option<&str>, form: Form, tick: u64) -> SpeciesId {
        self.species_begun += 1;
        let (id, known) = (SpeciesId(self.species_begun), &self.record.species);
        let name = name.map(String::from).unwrap_or_else(|| {
            let is_taken = |name: &str| known.values().any(|species| species.name == name);
            let parent = parent.map(|parent| known[&parent].name.as_str());
            naming::name(parent, is_taken, &mut self.dice.stream(Id(id.0.into())))
        });
        let colour =
            naming::colour(&self.record.living().map(|(_, species)| species.colour).collect::<Vec<_>>());
        let (ended, members, peak, habits, specimen) = default();
        let species =
            Species { name, colour, parent, arose: tick, ended, members, peak, form, habits, specimen };
        self.record.species.insert(id, species);
        id
    }

    /// Measures the branches, declares and ends species, and counts heads. `members` are all the living, in order of id.
    pub(super) fn survey(&mut self, members: &[Member], tick: u64, law: &SpeciesLaw) {
        let is_dead =
            |id: &Id, _: &mut BranchId| members.binary_search_by_key(id, |member| member.id).is_err();
        let dead = self.living.extract_if(.., is_dead);
        self.dead = dead.map(|(id, branch)| (id, self.branches[&branch].species)).collect();

        self.measure_branches(members);
        let sides: Vec<_> =
            self.branches.iter().filter(|(_, branch)| !branch.is_main).map(|(&id, _)| id).collect();
        sides.into_iter().for_each(|side| self.settle(side, tick, law));
        let groups = self.by_branch(members);
        for id in self.record.living().map(|(id, _)| id).collect::<Vec<_>>() {
            let usual = self.main_branch(id).map(|(_, main)| main.form);
            let branches = || self.branches.iter().filter(|(_, branch)| branch.species == id);
            let is_usual =
                |branch: &Branch| usual.is_some_and(|usual| usual.distance(&branch.form) <= law.gap);
            let typical =
                branches().filter(|(_, branch)| is_usual(branch)).filter_map(|(id, _)| groups.get(id));
            let typical: Vec<_> = typical.flatten().copied().collect();
            let species = self.record.species.get_mut(&id).expect("it has just been listed");
            species.members = branches().map(|(_, branch)| branch.members).sum();
            species.peak = species.peak.max(species.members);
            if species.members == 0 {
                species.ended = Some(tick);
            } else if !typical.is_empty() {
                describe(species, &typical);
            }
        }
        self.record.count_heads(tick);
        self.record.forget_the_least(tick);
    }

    fn by_branch<'a, 'b>(&self, members: &'a [Member<'b>]) -> BTreeMap<BranchId, Vec<&'a Member<'b>>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for member in members {
            if let Some(&branch) = self.living.get(&member.id) {
                groups.entry(branch).or_default().push(member);
            }
        }
        groups
    }

    /// Drops the empty branches. A species that loses its main branch goes on in the largest of the others.
    fn measure_branches(&mut self, members: &[Member]) {
        let groups = self.by_branch(members);
        self.branches.retain(|id, branch| {
            let Some(group) = groups.get(id) else { return false };
            branch.members = group.len() as u32;
            branch.form = Form::mean(group.iter().map(|member| member.form)).unwrap_or(branch.form);
            true
        });
        for (species, _) in self.record.living() {
            let own = self.branches.values_mut().filter(|branch| branch.species == species);
            if let Some(main) = own.max_by_key(|branch| (branch.is_main, branch.members)) {
                main.is_main = true;
            }
        }
    }

    /// A side branch joins a branch that it has come to resemble, takes the main branch's place, or becomes a species.
    fn settle(&mut self, id: BranchId, tick: u64, law: &SpeciesLaw) {
        let Some(mut side) = self.branches.remove(&id) else { return };
        let is_kin = |other: &Branch| self.are_kin(side.species, other.species);
        let can_take_it = |other: &Branch| is_kin(other) && (other.is_main || other.members >= side.members);
        if let Some(other) = self.nearest(&side.form, JOINING * law.gap, can_take_it) {
            self.living.values_mut().filter(|branch| **branch == id).for_each(|branch| *branch = other);
            self.branches.entry(other).and_modify(|other| other.members += side.members);
            return;
        }
        if let Some(like) = self.nearest(&side.form, law.gap, |other| other.is_main && is_kin(other)) {
            let main = self.branches.get_mut(&like).expect("it has just been found");
            (side.species, side.large_since) = (main.species, None);
            side.is_main = side.members > main.members;
            main.is_main = !side.is_main;
        } else {
            let rest = self.main_branch(side.species).map_or(0, |(_, main)| main.members);
            side.large_since = (side.members.min(rest) >= law.size).then(|| side.large_since.unwrap_or(tick));
            if side.large_since.is_some_and(|since| tick.saturating_sub(since) >= law.lasting.into()) {
                let species = self.declare(Some(side.species), None, side.form, tick);
                side = Branch { species, is_main: true, large_since: None, ..side };
            }
        }
        self.branches.insert(id, side);
    }
}

/// Sets a species' form, habits and specimen from the members of its main branch and of those near it.
fn describe(species: &mut Species, members: &[&Member]) {
    let mean = |of: &dyn Fn(&Member) -> f32| {
        members.iter().map(|member| of(member)).sum::<f32>() / members.len() as f32
    };
    species.form = Form::mean(members.iter().map(|member| member.form)).unwrap_or(species.form);
    species.habits = Habits {
        speed: mean(&|member| member.speed),
        tasters: mean(&|member| u8::from(member.genome.appetite.is_taster()).into()),
        habitats: Habitat::ALL
            .map(|habitat| mean(&|member| u8::from(member.habitat == Some(habitat)).into())),
    };
    // One that has bred is the least likely to carry a fresh defect.
    let oddness =
        |member: &Member| member.form.distance(&species.form) - 0.25 * member.children.min(4) as f32;
    let typical = members.iter().min_by(|a, b| oddness(a).total_cmp(&oddness(b)));
    species.specimen = typical.map(|member| member.genome.clone());
}
