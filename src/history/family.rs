//! The family tree of the living and their ancestors.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::body::{Genome, Life, Lineage, Spring};
use crate::engine::Id;

/// One body in a [`FamilyTree`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relative {
    /// Its parent, or its nearest ancestor that is kept where the line has been thinned.
    pub ancestor: Option<Id>,
    /// The founder that it descends from.
    pub lineage: Lineage,
    /// 0 for a founder.
    pub generation: u32,
    /// The tick of its birth.
    pub born: u64,
    /// The tick of its death, or `None` while it lives.
    pub died: Option<u64>,
    /// The nodes of its adult shape.
    pub nodes: Vec<Vec2>,
    /// The springs of that shape.
    pub springs: Vec<Spring>,
    /// How many in the tree have it as their `ancestor`.
    pub branches: u32,
}

impl Relative {
    /// Whether it is dead, is no founder, and leads to one branch alone.
    pub(crate) fn only_passes_on(&self) -> bool {
        self.died.is_some() && self.branches == 1 && self.ancestor.is_some()
    }
}

/// The living bodies and their ancestors, by id. It reads as a map.
#[derive(Clone, Debug, Default, Deref, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FamilyTree(BTreeMap<Id, Relative>);

impl FamilyTree {
    /// Adds a body under its parent, unless it is there already.
    pub fn enrol(&mut self, id: Id, life: &Life, genome: &Genome) {
        if self.0.contains_key(&id) {
            return;
        }
        let ancestor = life
            .descent
            .parent
            .filter(|parent| self.0.get_mut(parent).map(|parent| parent.branches += 1).is_some());
        let (nodes, springs) = (genome.nodes.iter().map(|node| node.at).collect(), genome.springs.clone());
        let (lineage, generation) = (life.descent.lineage, life.descent.generation);
        self.0.insert(
            id,
            Relative {
                ancestor,
                lineage,
                generation,
                born: life.born,
                died: None,
                nodes,
                springs,
                branches: 0,
            },
        );
    }

    /// Whether each ancestor is there and is older, each count of branches is right, and each shape can be drawn.
    pub(super) fn is_sound(&self) -> bool {
        let mut branches = BTreeMap::new();
        self.0
            .values()
            .filter_map(|relative| relative.ancestor)
            .for_each(|id| *branches.entry(id).or_insert(0) += 1);
        self.0.iter().all(|(id, relative)| {
            relative.ancestor.is_none_or(|ancestor| ancestor < *id && self.0.contains_key(&ancestor))
                && relative.branches == branches.get(id).copied().unwrap_or(0)
                && !relative.nodes.is_empty()
                && relative
                    .springs
                    .iter()
                    .all(|spring| usize::from(spring.a.max(spring.b)) < relative.nodes.len())
        })
    }

    /// Those that are kept of a body's ancestors, the nearest first.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |id| self.0.get(id)?.ancestor).skip(1)
    }

    /// The living body that is most closely related to `line`, which lists a body and then its ancestors.
    pub fn nearest_kin(&self, line: &[Id]) -> Option<Id> {
        let mut nearness: BTreeMap<_, _> = line.iter().zip(0..).map(|(&id, rank)| (id, (rank, 0))).collect();
        nearness.retain(|id, _| self.0.contains_key(id));
        for (&id, relative) in &self.0 {
            if let Some(&(rank, steps)) = relative.ancestor.and_then(|ancestor| nearness.get(&ancestor)) {
                nearness.entry(id).or_insert((rank, steps + 1));
            }
        }
        nearness
            .into_iter()
            .filter(|(id, _)| self.0[id].died.is_none())
            .min_by_key(|&(_, near)| near)
            .map(|(id, _)| id)
    }

    /// Marks a death, and prunes whoever is then the ancestor of nobody living.
    pub fn bury(&mut self, mut id: Id, tick: u64) {
        let Some(dead) = self.0.get_mut(&id) else { return };
        dead.died = Some(tick);
        while self.0[&id].died.is_some() && self.0[&id].branches == 0 {
            let Some(ancestor) = self.0.remove(&id).and_then(|pruned| pruned.ancestor) else { return };
            self.0.entry(ancestor).and_modify(|ancestor| ancestor.branches -= 1);
            id = ancestor;
        }
    }

    /// Once the tree outgrows the living, skips every other one of the older dead who only pass a line on.
    /// Founders and the points where lines part always stay.
    pub fn thin(&mut self, living: u64) {
        if self.0.len() as u64 <= 6 * living + 2000 {
            return;
        }
        let links: Vec<_> =
            self.0.iter().filter(|(_, relative)| relative.only_passes_on()).map(|(&id, _)| id).collect();
        let doomed = &links[..links.len() * 3 / 4];
        let mut skipped = BTreeMap::new();
        // In order of id, so each ancestor comes before its descendants.
        self.0.retain(|id, relative| {
            let ancestor_skipped = relative.ancestor.and_then(|ancestor| skipped.remove(&ancestor));
            relative.ancestor = ancestor_skipped.unwrap_or(relative.ancestor);
            let skip = ancestor_skipped.is_none() && doomed.binary_search(id).is_ok();
            if skip {
                skipped.insert(*id, relative.ancestor);
            }
            !skip
        });
    }
}
