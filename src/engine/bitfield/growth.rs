//! A step of growth. It builds a new tree from the old one, and looks only at squares on the edge.

use bevy::prelude::*;

use super::Bitfield;
use super::node::{Below, LOWEST, Node, Square};
use crate::engine::lanes::set_bits;
use crate::engine::{Crew, Edges};

const WEST: u64 = 0x0101_0101_0101_0101;
const EAST: u64 = WEST << 7;

/// An 8 x 8 square's bits and those beside them, given the squares to its east, west, south and north.
#[inline(always)]
fn spread(here: u64, [east, west, south, north]: [u64; 4]) -> u64 {
    let along = ((here >> 1) & !EAST) | ((here << 1) & !WEST) | ((east & WEST) << 7) | ((west & EAST) >> 7);
    here | along | (here >> 8) | (here << 8) | (south << 56) | (north >> 56)
}

impl Bitfield {
    /// Sets every tile that has a set neighbour to its east, west, south or north, all at once.
    pub fn grow(&mut self, crew: &Crew) {
        self.grow_within(&Self::full(self.size, self.edges), crew);
    }

    /// Like [`grow`](Self::grow), but only onto tiles that are set in `open`, which must be the same size.
    pub fn grow_within(&mut self, open: &Self, crew: &Crew) {
        assert_eq!(self.size, open.size, "growth needs fields of one size");
        let mut arrivals = Vec::new();
        if self.edges == Edges::Torus {
            for axis in [IVec2::X, IVec2::Y] {
                let (last, line) = ((self.size - 1) * axis, self.size - (self.size - 1) * axis);
                self.cross_the_seam([IVec2::ZERO, last], line, open, &mut arrivals);
                self.cross_the_seam([last, IVec2::ZERO], line, open, &mut arrivals);
            }
        }
        let grower = Grower { uniform: [false, true].map(|value| Node::uniform(value, LOWEST)), crew };
        self.root = grower.grow(&self.root, [&grower.uniform[0]; 4], &open.root, self.side());
        arrivals.into_iter().for_each(|tile| self.set(tile, true));
    }

    /// Finds the tiles of one line that grow from the line across the seam, halving it where there may be any.
    fn cross_the_seam(&self, [from, to]: [IVec2; 2], line: IVec2, open: &Self, arrivals: &mut Vec<IVec2>) {
        let length = line.max_element();
        if self.count(from, line) == 0 || self.count(to, line) == length as u64 || open.count(to, line) == 0 {
            return;
        }
        if length == 1 {
            return arrivals.push(to);
        }
        let half = line / 2;
        self.cross_the_seam([from, to], half.max(IVec2::ONE), open, arrivals);
        self.cross_the_seam([from + half, to + half], line - half, open, arrivals);
    }
}

struct Grower<'a> {
    /// They stand in for the children that are not stored.
    uniform: [Node; 2],
    crew: &'a Crew,
}

impl Grower<'_> {
    fn child<'a>(&'a self, node: &'a Node, index: usize) -> &'a Node {
        match &node.below {
            Below::Nodes(nodes) if node.is_mixed(index) => &nodes[node.rank(index)],
            _ => &self.uniform[usize::from(node.is_full(index))],
        }
    }

    fn grow(&self, here: &Node, around: [&Node; 4], open: &Node, side: i32) -> Node {
        let any = |node: &Node| node.full | node.mixed;
        let edge = spread(any(here), around.map(any)) & !here.full & (any(open) | here.mixed);
        if side == LOWEST {
            return self.crew.vectorised(
                #[inline(always)]
                || grow_leaves(here, around, open, edge),
            );
        }
        Node::of_nodes(here.full, edge, side, |index| {
            let around = beside(here, around, index).map(|(node, index)| self.child(node, index));
            self.grow(self.child(here, index), around, self.child(open, index), side / 8)
        })
    }
}

/// The four neighbours of a child, each as a node and a place in it.
#[inline(always)]
fn beside<'a>(
    here: &'a Node,
    [east, west, south, north]: [&'a Node; 4],
    index: usize,
) -> [(&'a Node, usize); 4] {
    let (x, y) = (index % 8, index / 8);
    let pick = |inside, other| std::hint::select_unpredictable(inside, here, other);
    [
        (pick(x < 7, east), 8 * y + (x + 1) % 8),
        (pick(x > 0, west), 8 * y + (x + 7) % 8),
        (pick(y < 7, south), (index + 8) % 64),
        (pick(y > 0, north), (index + 56) % 64),
    ]
}

#[inline(always)]
fn grow_leaves(here: &Node, around: [&Node; 4], open: &Node, edge: u64) -> Node {
    let (mut full, mut mixed, mut leaves, mut count) = (here.full, 0, [0; 64], 0);
    for index in set_bits(edge) {
        let [east, west, south, north] = beside(here, around, index);
        let around = [east.0.leaf(east.1), west.0.leaf(west.1), south.0.leaf(south.1), north.0.leaf(north.1)];
        let before = here.leaf(index);
        let leaf = before | (spread(before, around) & open.leaf(index));
        let is_mixed = leaf.uniformity().is_none();
        full |= u64::from(leaf == u64::MAX) << index;
        mixed |= u64::from(is_mixed) << index;
        leaves[count % 64] = leaf;
        count += usize::from(is_mixed);
    }
    Node::new(full, mixed, Below::Leaves(leaves[..count].into()), LOWEST)
}
