//! Everything that a child inherits.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Appetite, Gene};
use crate::brain::layout::{MOTORS, MUSCLES, PREDICTIONS};
use crate::brain::{PatchGenes, Temperament};
use crate::engine::files::FormatError;
use crate::engine::maths::Bounded;

/// The most nodes that a body can have.
pub const MOST_NODES: usize = 10;
/// The most springs that a body can have, muscles included.
pub const MOST_SPRINGS: usize = 20;
/// How far a node may lie from the head, in cells.
pub(super) const REACH: f32 = 32.0;

/// Everything that a child inherits: its shape, its genes, and the weights that its brain starts with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Genome {
    /// The energy at which a grown body splits.
    pub split_at: u32,
    /// The genes that govern its brain.
    pub temperament: Temperament,
    /// Its nodes, in the order that they grow. Node 0 is the head, and the body faces along x.
    pub nodes: Vec<Node>,
    /// What joins the nodes.
    pub springs: Vec<Spring>,
    /// The patch that turns senses into motor commands.
    pub policy: PatchGenes,
    /// The patch that predicts how the senses will change.
    pub model: PatchGenes,
    /// What it eats and likes.
    #[serde(default, skip_serializing_if = "Appetite::is_plain")]
    pub appetite: Appetite,
}

/// One point of a body's inherited shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    /// Its place at rest, in cells, when the body faces along x.
    pub at: Vec2,
    /// How easily it slides each way.
    pub grip: Grip,
}

/// The share of a step that a node keeps: toward its axis, across it, and away from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grip {
    /// The share kept of a step forward along its axis.
    pub along: f32,
    /// The share kept of a step sideways.
    pub side: f32,
    /// The share kept of a step backward.
    pub back: f32,
}

impl Grip {
    /// Slides forward easily, and resists every other way.
    pub const RATCHET: Self = Self { along: 0.9, side: 0.1, back: 0.15 };

    /// Applies a function to each of the three shares.
    pub fn map(self, mut change: impl FnMut(f32) -> f32) -> Self {
        Self { along: change(self.along), side: change(self.side), back: change(self.back) }
    }
}

/// A link between two nodes of a genome. With a port, it is a muscle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spring {
    /// The node at one end, as an index into [`Genome::nodes`].
    pub a: u8,
    /// The node at the other end.
    pub b: u8,
    /// The motor port that makes it a muscle.
    pub port: Option<u8>,
}

impl Spring {
    /// The far end, if `node` is one of the two.
    pub fn other_end(self, node: usize) -> Option<usize> {
        let (a, b) = (usize::from(self.a), usize::from(self.b));
        if a == node { Some(b) } else { (b == node).then_some(a) }
    }
}

/// Why a text is not a genome, or why no body can be made from one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GenomeError {
    /// The text is not a genome file that this release can read.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// A node, spring, gene or weight is out of range, or does not fit the rest.
    #[error("{0}")]
    Invalid(String),
}

impl Genome {
    /// How many nodes, springs, muscles, policy channels and model channels it has.
    pub fn sizes(&self) -> [usize; 5] {
        [self.nodes.len(), self.springs.len(), self.ports().count(), self.policy.width(), self.model.width()]
    }

    /// The distance from the head to the farthest node, in cells.
    pub fn span(&self) -> f32 {
        self.nodes.iter().map(|node| node.at.distance(self.nodes[0].at)).fold(0.0, Bounded::at_least)
    }

    /// The lengths of all its springs together, in cells.
    pub fn spring_length(&self) -> f32 {
        let at = |node: u8| self.nodes[usize::from(node)].at;
        self.springs.iter().map(|spring| at(spring.a).distance(at(spring.b))).sum()
    }

    /// The nodes that springs join to this one.
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        self.springs.iter().filter_map(move |spring| spring.other_end(node))
    }

    /// Whether a spring joins these two nodes.
    pub fn joins(&self, a: usize, b: usize) -> bool {
        self.neighbours(a).any(|neighbour| neighbour == b)
    }

    /// The ports that have a muscle.
    pub fn ports(&self) -> impl Iterator<Item = u8> {
        self.springs.iter().filter_map(|spring| spring.port)
    }

    /// The first port that has no muscle.
    pub(crate) fn free_port(&self) -> Option<u8> {
        (0..MUSCLES as u8).find(|&port| self.ports().all(|taken| taken != port))
    }

    /// Takes a node away, with its springs.
    pub fn remove_node(&mut self, node: usize) {
        self.nodes.remove(node);
        self.springs.retain(|spring| spring.other_end(node).is_none());
        for end in self.springs.iter_mut().flat_map(|spring| [&mut spring.a, &mut spring.b]) {
            *end -= u8::from(usize::from(*end) > node);
        }
    }

    /// Says what is wrong, if no body could be made from this genome.
    pub fn check(&self) -> Result<(), GenomeError> {
        self.check_parts().map_err(GenomeError::Invalid)
    }

    fn check_parts(&self) -> Result<(), String> {
        within("the number of nodes", self.nodes.len(), 2..=MOST_NODES)?;
        within("the number of springs", self.springs.len(), 1..=MOST_SPRINGS)?;
        self.check_springs()?;
        for (index, node) in self.nodes.iter().enumerate() {
            self.check_node(index, node).map_err(|problem| format!("node {index}: {problem}"))?;
        }
        Gene::ALL.into_iter().try_for_each(|gene| gene.check(self))?;
        self.policy.check(MOTORS).map_err(|problem| format!("the policy: {problem}"))?;
        self.model.check(PREDICTIONS).map_err(|problem| format!("the model: {problem}"))
    }

    fn check_node(&self, index: usize, node: &Node) -> Result<(), String> {
        within("its distance from the origin", node.at.length(), 0.0..=REACH)?;
        let Grip { along, side, back } = node.grip;
        [along, side, back].into_iter().try_for_each(|grip| within("a grip", grip, 0.0..=1.0))?;
        if index > 0 && self.neighbours(index).all(|neighbour| neighbour > index) {
            return Err(
                "no spring joins it to a lower-numbered node, so it would grow loose from the body".into()
            );
        }
        Ok(())
    }

    fn check_springs(&self) -> Result<(), String> {
        for (index, spring) in self.springs.iter().enumerate() {
            let Spring { a, b, port } = *spring;
            let at_fault = |problem| format!("spring {a}-{b}: {problem}");
            let earlier = &self.springs[..index];
            within("an end", usize::from(a.max(b)), 0..=self.nodes.len() - 1).map_err(at_fault)?;
            within("its port", usize::from(port.unwrap_or(0)), 0..=MUSCLES - 1).map_err(at_fault)?;
            if a == b || earlier.iter().any(|other| other.other_end(a.into()) == Some(b.into())) {
                return Err(at_fault("it must join two nodes that no other spring joins".into()));
            }
            if let Some(port) = port.filter(|_| earlier.iter().any(|other| other.port == port)) {
                return Err(at_fault(format!("port {port} already has a muscle")));
            }
        }
        Ok(())
    }
}

pub(super) fn within<T: PartialOrd + std::fmt::Display>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{what} is {value}, and may be {} to {}", range.start(), range.end()))
}
