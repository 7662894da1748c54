//! The parts of a genome that can be compared, and swapped, one at a time.

use crate::body::{Gene, Genome};
use crate::brain::PatchGenes;

/// A part of a genome that can be swapped alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// One number, such as the energy at which a body splits.
    Gene(Gene),
    /// Nodes, springs and muscles.
    Shape,
    /// How each node slides on the ground.
    Grips,
    /// The part of the brain that moves the body.
    Policy,
    /// The part of the brain that predicts.
    Model,
}

impl Trait {
    /// Every trait.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Shape, Self::Grips, Self::Policy, Self::Model].into_iter().chain(Gene::ALL.map(Self::Gene))
    }

    /// What reports call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gene(gene) => gene.name(),
            Self::Shape => "shape",
            Self::Grips => "grips",
            Self::Policy => "policy",
            Self::Model => "model",
        }
    }

    /// `genome` with this trait as `donor` has it. Grips go by node number.
    pub fn put_back(self, genome: &Genome, donor: &Genome) -> Genome {
        let mut mixed = genome.clone();
        match self {
            Self::Gene(gene) => gene.set(&mut mixed, gene.of(donor)),
            Self::Shape => {
                (mixed.nodes, mixed.springs) = (donor.nodes.clone(), donor.springs.clone());
                mixed.nodes.iter_mut().zip(&genome.nodes).for_each(|(node, own)| node.grip = own.grip);
            }
            Self::Grips => {
                mixed.nodes.iter_mut().zip(&donor.nodes).for_each(|(node, theirs)| node.grip = theirs.grip)
            }
            Self::Policy => mixed.policy = donor.policy.clone(),
            Self::Model => mixed.model = donor.model.clone(),
        }
        mixed
    }

    /// How `genome` differs from `other` in this trait, if it does.
    pub fn describe(self, genome: &Genome, other: &Genome) -> Option<String> {
        if self.put_back(genome, other) == *genome {
            return None;
        }
        let against = |of: &dyn Fn(&Genome) -> String| {
            (of(genome) != of(other)).then(|| format!("{}, against {}", of(genome), of(other)))
        };
        let nodes = || genome.nodes.iter().zip(&other.nodes);
        let patch = |of: fn(&Genome) -> &PatchGenes| {
            let layout = |genome: &Genome| {
                let inputs: usize = of(genome).cortices.iter().map(|cortex| cortex.inputs().count()).sum();
                format!("{} channels reading {inputs} inputs", of(genome).width())
            };
            against(&layout).unwrap_or_else(|| "the same size, with other weights".into())
        };
        Some(match self {
            Self::Gene(gene) => against(&|genome| gene.show(genome))?,
            Self::Shape => {
                let parts = |genome: &Genome| {
                    format!(
                        "{} nodes, {} springs and {} muscles",
                        genome.nodes.len(),
                        genome.springs.len(),
                        genome.ports().count()
                    )
                };
                let furthest =
                    nodes().map(|(a, b)| a.at.distance(b.at)).max_by(f32::total_cmp).unwrap_or(0.0);
                against(&parts).unwrap_or_else(|| {
                    format!("as many parts, with nodes up to {furthest:.2} cells from theirs")
                })
            }
            Self::Grips => format!(
                "different on {} of {} nodes",
                nodes().filter(|(a, b)| a.grip != b.grip).count(),
                nodes().count()
            ),
            Self::Policy => patch(|genome| &genome.policy),
            Self::Model => patch(|genome| &genome.model),
        })
    }
}
