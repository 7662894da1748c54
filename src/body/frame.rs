//! A body's nodes and springs, and how they move. There is no inertia: what moves a body is grip.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Genome, Grip, MOST_NODES, MOST_SPRINGS};
use crate::brain::layout::MUSCLES;
use crate::engine::maths::{Bounded, floor};
use crate::engine::{Cell, NodeForces, Place, Space, Stream};

crate::settings! {
    /// Springs, muscles and contact.
    pub struct PhysicsLaw {
        /// The shortest resting length of a spring, in cells.
        shortest: f32 = 0.35, 0.05..=10.0;
        /// The share by which a muscle can lengthen or shorten. More gives longer strides.
        stroke: f32 = 0.35, 0.01..=0.95;
        /// The share of the way to its command that a muscle moves each tick. Less is more sluggish.
        response: f32 = 0.5, 0.0..=1.0;
        /// How many times bodies are moved in each tick. More makes springs stiffer, and takes longer.
        substeps: u32 = 3, 1..=32;
        /// How many times the springs pull in each substep. More makes them stiffer, and takes longer.
        passes: u32 = 2, 1..=32;
        /// Nodes of different bodies push apart when they are nearer than this, in cells.
        contact: f32 = 0.6, 0.0..=4.0;
        /// How hard touching nodes push apart, as a share of their overlap each tick. At 0 they pass through.
        firmness: f32 = 0.4, 0.0..=1.0;
    }
}

/// A spring as a living body has it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Link {
    /// The node at one end.
    pub a: u8,
    /// The node at the other end.
    pub b: u8,
    /// The brain's output that drives it, if it is a muscle.
    pub port: Option<u8>,
    /// Its length with no activation.
    pub resting: f32,
    /// The length that it pulls toward this tick.
    rest: f32,
}

impl Link {
    /// The two nodes that it joins, as indices into [`Frame::nodes`].
    #[inline(always)]
    pub fn ends(&self) -> (usize, usize) {
        (self.a.into(), self.b.into())
    }
}

const _: () = assert!(MOST_NODES == NodeForces::MOST_NODES, "each node has an accumulator");

/// A body's shape and place: its nodes and the springs between them. To move it, add into its [`NodeForces`].
#[derive(Component, Clone, Serialize, Deserialize)]
#[require(NodeForces)]
pub struct Frame {
    /// The head's cell between ticks. Nodes are offsets from its corner, so precision is the same everywhere.
    corner: Cell,
    grown: u8,
    /// How many of `links` have both ends grown. Those come first.
    linked: u8,
    muscles: u8,
    /// The head's move along its heading in the last tick, in cells.
    pub speed: f32,
    /// The heading's turn in the last tick, in radians.
    pub turn: f32,
    /// The last tick's change of activation, summed over the muscles.
    pub work: f32,
    activation: [f32; MUSCLES],
    /// Each node's lowest-numbered neighbour.
    anchors: [u8; MOST_NODES],
    nodes: [Vec2; MOST_NODES],
    /// Where the nodes were a tick ago.
    before: [Vec2; MOST_NODES],
    /// The direction along which each node's grip is measured.
    axes: [Vec2; MOST_NODES],
    /// The share of a step that the ground under each node allows.
    #[serde(skip)]
    footings: [f32; MOST_NODES],
    grips: [Grip; MOST_NODES],
    links: [Link; MOST_SPRINGS],
    /// Every spring's resting length, in the genome's order.
    lengths: [f32; MOST_SPRINGS],
}

impl Frame {
    /// A body of its genome's first `nodes` nodes, with its head at a place of the world. Birth noise scales its
    /// lengths and grips by exp(`noise` × normal).
    pub fn new(
        genome: &Genome,
        nodes: usize,
        head: Place,
        facing: Vec2,
        noise: f32,
        law: &PhysicsLaw,
        stream: &mut Stream,
    ) -> Self {
        let mut frame = Self {
            corner: head.cell,
            grown: nodes.min(genome.nodes.len()) as u8,
            linked: 0,
            muscles: 0,
            speed: 0.0,
            turn: 0.0,
            work: 0.0,
            activation: default(),
            anchors: default(),
            nodes: default(),
            before: default(),
            axes: [facing; MOST_NODES],
            footings: default(),
            grips: default(),
            links: default(),
            lengths: default(),
        };
        let mut scale = || libm::expf(noise * stream.normal());
        for (length, spring) in frame.lengths.iter_mut().zip(&genome.springs) {
            let span =
                genome.nodes[usize::from(spring.a)].at.distance(genome.nodes[usize::from(spring.b)].at);
            *length = span.at_least(law.shortest) * scale();
        }
        for (index, node) in genome.nodes.iter().enumerate() {
            let factor = scale();
            frame.grips[index] = node.grip.map(|grip| (grip * factor).at_most(1.0));
            frame.anchors[index] = genome.neighbours(index).min().unwrap_or(0) as u8;
            frame.nodes[index] = head.offset + facing.rotate(node.at - genome.nodes[0].at);
        }
        frame.before = frame.nodes;
        frame.relink(genome);
        frame
    }

    /// Whether a frame that has been read could have grown from this genome.
    pub(super) fn fits(&self, genome: &Genome, space: Space) -> bool {
        let anchors_fit =
            (0..genome.nodes.len()).all(|node| genome.neighbours(node).min() == Some(self.anchor(node)));
        if !(anchors_fit
            && (2..=genome.nodes.len()).contains(&self.grown.into())
            && usize::from(self.linked) <= MOST_SPRINGS)
        {
            return false;
        }
        let mut relinked = self.clone();
        relinked.relink(genome);
        let joints =
            |frame: &Self| frame.links().iter().map(|link| (link.ends(), link.port)).collect::<Vec<_>>();
        (joints(self), self.muscles) == (joints(&relinked), relinked.muscles)
            && space.holds(self.head())
            && self.nodes.iter().chain(&self.before).chain(&self.axes).all(|node| node.length() < 1e6)
    }

    /// The cell whose corner the nodes are measured from. Between ticks it is the head's cell.
    pub fn corner(&self) -> Cell {
        self.corner
    }

    /// The grown nodes, as offsets from the corner.
    #[inline(always)]
    pub fn nodes(&self) -> &[Vec2] {
        &self.nodes[..self.grown.into()]
    }

    /// Where the grown nodes were a tick ago, as offsets from the same corner.
    pub fn nodes_before(&self) -> &[Vec2] {
        &self.before[..self.grown.into()]
    }

    /// The springs whose ends are both grown, in the genome's order.
    #[inline(always)]
    pub fn links(&self) -> &[Link] {
        &self.links[..self.linked.into()]
    }

    /// A bit for each port with a grown muscle.
    pub fn muscles(&self) -> u8 {
        self.muscles
    }

    /// How far the muscle on a port is lengthened or shortened, from -1 to 1.
    pub fn activation(&self, port: u8) -> f32 {
        self.activation[usize::from(port)]
    }

    /// The way that the head faces, as a unit vector.
    pub fn heading(&self) -> Vec2 {
        self.axes[0]
    }

    /// Where the head, node 0, is.
    pub fn head(&self) -> Place {
        Place { cell: self.corner, offset: self.nodes[0] }
    }

    /// The cell under an offset from the corner. It may lie across the seam.
    #[inline(always)]
    pub fn cell_at(&self, offset: Vec2) -> Cell {
        self.corner + floor(offset)
    }

    /// The cells under the grown nodes.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.nodes().iter().map(|&node| self.cell_at(node))
    }

    /// Where a node of the genome would lie, given where its anchor is and how the body is turned.
    pub fn bud(&self, genome: &Genome, node: usize, anchor_at: Vec2) -> Vec2 {
        let inherited = self.heading_of(|node| genome.nodes[node].at).unwrap_or(Vec2::X);
        let turn = self.heading().rotate(Vec2::new(inherited.x, -inherited.y));
        anchor_at + turn.rotate(genome.nodes[node].at - genome.nodes[self.anchor(node)].at)
    }

    /// A node's lowest-numbered neighbour, which it grows from and grips toward.
    pub fn anchor(&self, node: usize) -> usize {
        self.anchors[node].into()
    }

    /// Adds the genome's next node, unless the body is whole or the node would lie on rock.
    pub fn grow(&mut self, genome: &Genome, footing: impl Fn(Cell) -> f32) -> bool {
        let node = usize::from(self.grown);
        if node == genome.nodes.len() {
            return false;
        }
        let bud = self.bud(genome, node, self.nodes[self.anchor(node)]);
        let open = footing(self.cell_at(bud)) > 0.0;
        if open {
            (self.nodes[node], self.before[node]) = (bud, bud);
            self.grown += 1;
            self.relink(genome);
        }
        open
    }

    /// Takes the last node away, unless none is left.
    pub fn lose_node(&mut self, genome: &Genome) -> bool {
        let had_one = self.grown > 0;
        self.grown = self.grown.saturating_sub(1);
        self.relink(genome);
        had_one
    }

    /// Lists the springs whose ends are both grown.
    fn relink(&mut self, genome: &Genome) {
        (self.linked, self.muscles) = (0, 0);
        for (spring, &resting) in genome.springs.iter().zip(&self.lengths) {
            if spring.a.max(spring.b) < self.grown {
                self.links[usize::from(self.linked)] =
                    Link { a: spring.a, b: spring.b, port: spring.port, resting, rest: resting };
                self.linked += 1;
                self.muscles |= spring.port.map_or(0, |port| 1 << port);
            }
        }
        self.renew_axes();
    }

    /// Starts a tick: each muscle follows its command.
    #[inline(always)]
    pub(super) fn flex(&mut self, commands: &[f32], law: &PhysicsLaw, footing: impl Fn(Cell) -> f32) {
        self.work = 0.0;
        for link in &mut self.links[..self.linked.into()] {
            let Some(port) = link.port.map(usize::from) else { continue };
            let change = law.response * (commands[port] - self.activation[port]);
            self.activation[port] += change;
            self.work += change.abs();
            link.rest = link.resting * (1.0 + law.stroke * self.activation[port]);
        }
        self.before = self.nodes;
        for node in 0..self.grown.into() {
            self.footings[node] = footing(self.cell_at(self.nodes[node]));
        }
    }

    /// Each spring of each frame, in order, adds half of its error to either end. It measures between where the
    /// pushes so far would take its ends. That makes it wait on the spring before, so the frames take turns and
    /// their waits overlap.
    #[inline(always)]
    pub(super) fn pull_springs(frames: &[Self], forces: &mut [NodeForces], law: &PhysicsLaw) {
        let most = frames.iter().map(|frame| frame.links().len()).max().unwrap_or(0);
        for _ in 0..law.passes {
            for index in 0..most {
                for (frame, forces) in frames.iter().zip(&mut *forces) {
                    let Some(link) = frame.links().get(index) else { continue };
                    let ((a, b), rest) = (link.ends(), link.rest);
                    let span = (frame.nodes[b] + forces[b]) - (frame.nodes[a] + forces[a]);
                    let pull = span * (0.5 - 0.5 * rest / span.length().at_least(1e-6));
                    forces.add(a, pull);
                    forces.add(b, -pull);
                }
            }
        }
    }

    /// Each node moves by the sum of its pushes × its grip × the ground's share, unless that would take it onto rock
    /// or into a barred cell.
    #[inline(always)]
    pub(super) fn grip(&mut self, forces: &mut NodeForces, footing: impl Fn(Cell) -> f32) {
        for node in 0..self.grown.into() {
            let (push, axis, grip) = (forces[node], self.axes[node], self.grips[node]);
            let forward = push.dot(axis);
            let kept = std::hint::select_unpredictable(forward > 0.0, grip.along, grip.back);
            let to = self.nodes[node]
                + (axis * (forward * (kept - grip.side)) + push * grip.side) * self.footings[node].abs();
            let footing = footing(self.cell_at(to));
            if footing > 0.0 || (footing < 0.0 && self.footings[node] < 0.0) {
                (self.nodes[node], self.footings[node]) = (to, footing);
            }
        }
        forces.clear();
    }

    /// Ends a tick: measures the move, renews the axes, and moves the corner under the head.
    #[inline(always)]
    pub(super) fn settle(&mut self, space: Space) {
        let old_heading = self.heading();
        self.renew_axes();
        self.speed = (self.nodes[0] - self.before[0]).dot(old_heading);
        self.turn = libm::atan2f(old_heading.perp_dot(self.heading()), old_heading.dot(self.heading()));

        let shift = floor(self.nodes[0]);
        if shift == Cell::ZERO {
            return;
        }
        self.corner = space.wrap(self.corner + shift).expect("a wall gives no footing");
        for (node, before) in self.nodes.iter_mut().zip(&mut self.before).take(self.grown.into()) {
            let (moved, cell) = (*node - shift.as_vec2(), floor(*node) - shift);
            // Rounding must not carry a node into the next cell, which may be rock.
            *node = Vec2::select(floor(moved).cmpeq(cell), moved, moved.map(f32::next_down));
            *before -= shift.as_vec2();
        }
    }

    #[inline(always)]
    fn renew_axes(&mut self) {
        self.axes[0] = self.heading_of(|node| self.nodes[node]).unwrap_or(self.axes[0]);
        for node in 1..self.grown.into() {
            self.axes[node] =
                (self.nodes[self.anchor(node)] - self.nodes[node]).normalize_or(self.axes[node]);
        }
    }

    /// Away from the mean of the head's grown neighbours.
    #[inline(always)]
    fn heading_of(&self, at: impl Fn(usize) -> Vec2) -> Option<Vec2> {
        let neighbours = (1..self.grown.into()).filter(|&node| self.anchors[node] == 0);
        neighbours.map(|node| at(0) - at(node)).sum::<Vec2>().try_normalize()
    }
}
