//! Changes to nodes, springs and muscles.
//!
//! A new node is always the last, and only a leaf is removed. So every node keeps a spring to a
//! lower-numbered one, and a body is joined at each stage of its growth.

use bevy::prelude::*;

use super::MutationLaw;
use super::weights::{Twist, copy_muscle_channel};
use crate::body::genome::REACH;
use crate::body::{Genome, MOST_NODES, MOST_SPRINGS, Node, Spring};
use crate::engine::Stream;
use crate::engine::maths::capped;

pub fn mutate_shape(genome: &mut Genome, law: &MutationLaw, stream: &mut Stream) {
    for (index, node) in genome.nodes.iter_mut().enumerate() {
        if index > 0 && stream.chance(law.scaled(law.move_node)) {
            node.at = within_reach(node.at + stream.normals() * law.move_size);
        }
        if stream.chance(law.scaled(law.grip)) {
            node.grip = node
                .grip
                .map(|grip| (grip * libm::expf(law.grip_size * stream.normal())).clamp(law.least_grip, 1.0));
        }
    }
    let changes: [(f32, fn(&mut Genome, &MutationLaw, &mut Stream) -> Option<()>); 5] = [
        (law.add_node, add_node),
        (law.mirror, mirror_node),
        (law.remove_node, remove_leaf),
        (law.toggle_muscle, toggle_muscle),
        (law.add_spring, add_spring),
    ];
    for (chance, change) in changes {
        if stream.chance(law.scaled(chance)) {
            // A change that does not fit this body is not made.
            change(genome, law, stream);
        }
    }
}

fn within_reach(at: Vec2) -> Vec2 {
    capped(at, REACH - 0.5)
}

fn pick_node(genome: &Genome, stream: &mut Stream, suits: impl Fn(usize) -> bool) -> Option<usize> {
    stream.pick(&(0..genome.nodes.len()).filter(|&node| suits(node)).collect::<Vec<_>>())
}

/// Adds a node if there is room for it and for a spring to hold it.
fn push_node(genome: &mut Genome, node: Node) -> Option<usize> {
    (genome.nodes.len() < MOST_NODES && genome.springs.len() < MOST_SPRINGS).then(|| {
        genome.nodes.push(node);
        genome.nodes.len() - 1
    })
}

fn join(genome: &mut Genome, a: usize, b: usize) -> Option<usize> {
    (genome.springs.len() < MOST_SPRINGS && !genome.joins(a, b)).then(|| {
        genome.springs.push(Spring { a: a as u8, b: b as u8, port: None });
        genome.springs.len() - 1
    })
}

/// Gives a spring the first free port.
fn give_port(genome: &mut Genome, spring: usize) -> Option<u8> {
    let port = genome.free_port()?;
    genome.springs[spring].port = Some(port);
    Some(port)
}

fn add_muscle(genome: &mut Genome, spring: usize, law: &MutationLaw, stream: &mut Stream) -> Option<()> {
    let others: Vec<_> = genome.ports().collect();
    let port = give_port(genome, spring)?;
    if stream.chance(law.copy_channel) {
        copy_muscle_channel(genome, stream.pick(&others)?, port, Twist::Phase(stream.direction()));
    }
    Some(())
}

fn add_node(genome: &mut Genome, law: &MutationLaw, stream: &mut Stream) -> Option<()> {
    let root = stream.below(genome.nodes.len());
    let length = law.limb + stream.between(-law.limb_spread, law.limb_spread);
    let at = within_reach(genome.nodes[root].at + stream.direction() * length);
    let node = push_node(genome, Node { at, ..genome.nodes[root] })?;
    let spring = join(genome, root, node)?;
    if stream.chance(law.limb_muscle) {
        add_muscle(genome, spring, law, stream);
    }
    if stream.chance(law.brace) {
        let near = |other: usize| {
            other != root && other != node && genome.nodes[other].at.distance(at) <= law.brace_reach
        };
        join(genome, pick_node(genome, stream, near)?, node);
    }
    Some(())
}

fn mirror_node(genome: &mut Genome, law: &MutationLaw, stream: &mut Stream) -> Option<()> {
    let nodes = genome.nodes.clone();
    let image = |node: usize| nodes[node].at * Vec2::new(1.0, -1.0);
    let twin =
        |node: usize| (0..nodes.len()).find(|&other| nodes[other].at.distance(image(node)) <= law.twin_reach);
    let original = pick_node(genome, stream, |node| nodes[node].at.y.abs() > law.off_axis)
        .filter(|&node| twin(node).is_none())?;
    let copy = push_node(genome, Node { at: image(original), ..nodes[original] })?;
    for spring in genome.springs.clone() {
        let Some(end) = spring.other_end(original) else { continue };
        let Some(mirrored) = join(genome, twin(end).unwrap_or(end), copy) else { continue };
        if let Some((from, to)) = spring.port.and_then(|port| Some((port, give_port(genome, mirrored)?))) {
            copy_muscle_channel(genome, from, to, Twist::Mirror);
        }
    }
    Some(())
}

fn remove_leaf(genome: &mut Genome, _: &MutationLaw, stream: &mut Stream) -> Option<()> {
    let leaf = pick_node(genome, stream, |node| {
        node > 0 && genome.nodes.len() > 2 && genome.neighbours(node).count() == 1
    })?;
    genome.remove_node(leaf);
    Some(())
}

fn toggle_muscle(genome: &mut Genome, law: &MutationLaw, stream: &mut Stream) -> Option<()> {
    let spring = stream.below(genome.springs.len());
    match genome.springs[spring].port.take() {
        Some(_) => Some(()),
        None => add_muscle(genome, spring, law, stream),
    }
}

fn add_spring(genome: &mut Genome, law: &MutationLaw, stream: &mut Stream) -> Option<()> {
    let pairs = (0..genome.nodes.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let near = |&(a, b): &(usize, usize)| genome.nodes[a].at.distance(genome.nodes[b].at) <= law.spring_reach;
    let (a, b) =
        stream.pick(&pairs.filter(near).filter(|&(a, b)| !genome.joins(a, b)).collect::<Vec<_>>())?;
    join(genome, a, b).map(drop)
}
