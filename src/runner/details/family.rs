//! The thickest branches of the family tree.

use std::collections::BTreeMap;

use bevy::prelude::Vec3;
use serde::{Deserialize, Serialize};

use crate::body::Census;
use crate::engine::{Id, Simulation};
use crate::history::{Recorder, Relative};
use crate::picture::family_of;

const MOST_TIPS: usize = 14;

/// The family tree as it stood at a tick, cut down to a few branches and laid out in rows.
#[derive(Default, Serialize, Deserialize)]
pub struct FamilySketch {
    /// When it was laid out.
    pub tick: u64,
    /// Each comes after the one that it descends from.
    pub joints: Vec<Joint>,
    /// Each founder has a row for its heading, and each joint that ends a branch has a row of its own.
    pub rows: usize,
    /// For each founder, the row of its heading, and its name with its living descendants.
    pub headings: Vec<(usize, String)>,
}

/// A founder, a fork or the tip of a branch.
#[derive(Serialize, Deserialize)]
pub struct Joint {
    /// Which body it is.
    pub id: Id,
    /// Its birth and its shape.
    pub body: Relative,
    /// What its lineage is called.
    pub lineage_name: String,
    /// The colour of the species or the lineage of its youngest living descendant, in sRGB.
    pub colour: Vec3,
    /// Its living descendants, and itself if it is alive.
    pub living: u32,
    /// A fork lies midway between its branches' rows.
    pub row: f32,
    /// The index of the joint that it descends from.
    pub from: Option<usize>,
    /// Whether it ends a branch.
    pub is_tip: bool,
}

impl FamilySketch {
    pub(super) fn of(world: &Simulation) -> Self {
        let Some(Recorder { tree, .. }) = world.get() else { return Self::default() };
        let (mut living, mut youngest) = (BTreeMap::new(), BTreeMap::new());
        for (&id, relative) in tree.iter().rev() {
            let own = living.get(&id).copied().unwrap_or(0) + u32::from(relative.died.is_none());
            living.insert(id, own);
            relative.ancestor.into_iter().for_each(|ancestor| *living.entry(ancestor).or_insert(0) += own);
            if let Some(ancestor) = relative.ancestor.filter(|_| own > 0) {
                let descendant = youngest.get(&id).copied().unwrap_or(id);
                youngest
                    .entry(ancestor)
                    .and_modify(|known| *known = descendant.max(*known))
                    .or_insert(descendant);
            }
        }
        // The least thickness that leaves few enough tips.
        let mut least = 1;
        let children = loop {
            let mut children = BTreeMap::<_, Vec<_>>::new();
            let thick: Vec<_> =
                living.iter().filter(|&(_, &living)| living >= least).map(|(&id, _)| id).collect();
            thick.iter().for_each(|id| children.entry(tree[id].ancestor).or_default().push(*id));
            let tips = thick.iter().filter(|&&id| !children.contains_key(&Some(id))).count();
            if tips <= MOST_TIPS || living.values().all(|&living| living <= least) {
                break children;
            }
            least += 1 + least / 4;
        };
        let mut sketch = Self { tick: world.tick(), ..Self::default() };
        let mut founders = children.get(&None).cloned().unwrap_or_default();
        founders.sort_by_key(|founder| std::cmp::Reverse(living[founder]));
        for founder in founders.into_iter().take(MOST_TIPS) {
            let (lineage, census) = (tree[&founder].lineage, world.resource::<Census>());
            let whose = if census.names.contains_key(&lineage) { "From one founder of " } else { "" };
            sketch
                .headings
                .push((sketch.rows, format!("{whose}{}: {} living", census.name(lineage), living[&founder])));
            sketch.rows += 1;
            sketch.lay_out(founder, None, &|id| {
                (&tree[&id], living[&id], children.get(&Some(id)).map_or(&[], Vec::as_slice))
            });
        }
        for joint in &mut sketch.joints {
            joint.lineage_name = world.resource::<Census>().name(joint.body.lineage);
            let descendant = youngest.get(&joint.id).copied().unwrap_or(joint.id);
            joint.colour = family_of(world.world(), descendant, joint.body.lineage).1;
        }
        sketch
    }

    fn lay_out<'a>(
        &mut self,
        mut id: Id,
        from: Option<usize>,
        of: &impl Fn(Id) -> (&'a Relative, u32, &'a [Id]),
    ) -> f32 {
        while let (Some(_), &[only]) = (from, of(id).2) {
            id = only;
        }
        let ((body, living, children), joint) = (of(id), self.joints.len());
        self.joints.push(Joint {
            id,
            body: body.clone(),
            lineage_name: String::new(),
            colour: Vec3::ZERO,
            living,
            row: self.rows as f32,
            from,
            is_tip: children.is_empty(),
        });
        self.rows += usize::from(children.is_empty());
        if !children.is_empty() {
            self.joints[joint].row =
                children.iter().map(|&child| self.lay_out(child, Some(joint), of)).sum::<f32>()
                    / children.len() as f32;
        }
        self.joints[joint].row
    }
}
