//! A node of the tree, and what it has in common with a leaf.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::shape::mask;
use super::{Block, Shape};
use crate::engine::lanes::set_bits;

/// The side of a node whose children are leaves.
pub(super) const LOWEST: i32 = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Node {
    /// A bit for each child that is all set, and for each that is partly set. Only those are stored.
    pub full: u64,
    pub mixed: u64,
    pub below: Below,
    #[serde(skip)]
    count: u64,
    #[serde(skip)]
    bytes: u64,
}

/// The mixed children, in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Below {
    Leaves(Box<[u64]>),
    Nodes(Box<[Node]>),
}

/// A leaf or a node.
pub(super) trait Square: Sized {
    fn uniform(value: bool, side: i32) -> Self;
    /// Its value, if all its tiles have the same one.
    fn uniformity(&self) -> Option<bool>;
    fn count(&self) -> u64;
    fn bytes(&self) -> u64;
    fn paint(&mut self, corner: IVec2, side: i32, shape: &Shape, value: bool);
}

impl Square for u64 {
    #[inline(always)]
    fn uniform(value: bool, _: i32) -> Self {
        Self::from(value).wrapping_neg()
    }

    #[inline(always)]
    fn uniformity(&self) -> Option<bool> {
        (*self == 0 || *self == Self::MAX).then_some(*self != 0)
    }

    #[inline(always)]
    fn count(&self) -> u64 {
        self.count_ones().into()
    }

    #[inline(always)]
    fn bytes(&self) -> u64 {
        8
    }

    fn paint(&mut self, corner: IVec2, _: i32, shape: &Shape, value: bool) {
        *self = if value { *self | shape.mask(corner) } else { *self & !shape.mask(corner) };
    }
}

impl Square for Node {
    fn uniform(value: bool, side: i32) -> Self {
        let below = if side == LOWEST { Below::Leaves(default()) } else { Below::Nodes(default()) };
        Self::new(u64::uniform(value, side), 0, below, side)
    }

    fn uniformity(&self) -> Option<bool> {
        self.full.uniformity().filter(|_| self.mixed == 0)
    }

    fn count(&self) -> u64 {
        self.count
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn paint(&mut self, corner: IVec2, side: i32, shape: &Shape, value: bool) {
        let masks = [&mut self.full, &mut self.mixed];
        let changed = match &mut self.below {
            Below::Leaves(leaves) => paint_children(leaves, masks, corner, side / 8, shape, value),
            Below::Nodes(nodes) => paint_children(nodes, masks, corner, side / 8, shape, value),
        };
        if changed {
            self.total_up(side);
        }
    }
}

/// The place of a child among the 8 x 8.
#[inline(always)]
fn step(index: usize) -> IVec2 {
    IVec2::new(index as i32 & 7, index as i32 >> 3)
}

/// The children of this side that reach into a region.
#[inline]
fn children_in(region: IRect, corner: IVec2, side: i32) -> u64 {
    let shift = side.trailing_zeros();
    mask((region.min - corner) >> shift, ((region.max - corner - 1) >> shift) + 1)
}

/// Says whether any tile changed.
fn paint_children<C: Square>(
    stored: &mut Box<[C]>,
    [full, mixed]: [&mut u64; 2],
    corner: IVec2,
    side: i32,
    shape: &Shape,
    value: bool,
) -> bool {
    let (mut children, mut changed) = (std::mem::take(stored).into_vec(), false);
    let already = if value { *full } else { !(*full | *mixed) };
    for index in set_bits(children_in(shape.bounds, corner, side) & !already) {
        let (bit, corner) = (1 << index, corner + step(index) * side);
        let (rank, cover) = ((*mixed & (bit - 1)).count_ones() as usize, shape.covers(corner, side));
        if cover == Some(false) {
            continue;
        }
        if *mixed & bit == 0 {
            children.insert(rank, C::uniform(!value, side));
        }
        let (before, child) = (children[rank].count(), &mut children[rank]);
        match cover {
            Some(_) => *child = C::uniform(value, side),
            None => child.paint(corner, side, shape, value),
        }
        changed |= child.count() != before;
        let uniformity = child.uniformity();
        *full = (*full & !bit) | (u64::from(uniformity == Some(true)) << index);
        *mixed = (*mixed & !bit) | (u64::from(uniformity.is_none()) << index);
        if uniformity.is_some() {
            children.remove(rank);
        }
    }
    *stored = children.into();
    changed
}

impl Node {
    #[inline(always)]
    pub fn new(full: u64, mixed: u64, below: Below, side: i32) -> Self {
        let mut node = Self { full, mixed, below, count: 0, bytes: 0 };
        node.total_up(side);
        node
    }

    /// A node with the children in `full` set, and those in `others` as `child` gives them.
    pub fn of_nodes(mut full: u64, others: u64, side: i32, child: impl Fn(usize) -> Self) -> Self {
        let (mut mixed, mut nodes) = (0, Vec::with_capacity(others.count_ones() as usize));
        for index in set_bits(others) {
            let child = child(index);
            match child.uniformity() {
                Some(value) => full |= u64::from(value) << index,
                None => {
                    mixed |= 1 << index;
                    nodes.push(child);
                }
            }
        }
        Self::new(full, mixed, Below::Nodes(nodes.into()), side)
    }

    /// `corner` and `size` are in leaves.
    pub fn of_leaves(corner: IVec2, side: i32, size: IVec2, chosen: &impl Fn(IVec2) -> bool) -> Self {
        let inside = children_in(IRect { min: IVec2::ZERO, max: size }, corner, side / LOWEST);
        if side > LOWEST {
            let child =
                |index| Self::of_leaves(corner + step(index) * (side / LOWEST), side / 8, size, chosen);
            return Self::of_nodes(0, inside, side, child);
        }
        let full = set_bits(inside).map(|index| u64::from(chosen(corner + step(index))) << index).sum();
        Self::new(full, 0, Below::Leaves(default()), side)
    }

    #[inline(always)]
    fn total_up(&mut self, side: i32) {
        #[inline(always)]
        fn totals(children: &[impl Square]) -> (u64, u64) {
            children
                .iter()
                .fold((0, 0), |(count, bytes), child| (count + child.count(), bytes + child.bytes()))
        }
        let (count, bytes) = match &self.below {
            Below::Leaves(leaves) => totals(leaves),
            Below::Nodes(nodes) => totals(nodes),
        };
        // A node's size on a 64-bit machine. A world's memory limit has to be reached at the same tick everywhere.
        const OWN_BYTES: u64 = 56;
        (self.count, self.bytes) = (count + self.full.count() * (side as u64 / 8).pow(2), bytes + OWN_BYTES);
    }

    /// Renews the totals of a tree that has been read, and says whether it is stored in the one proper way.
    pub fn recount(&mut self, side: i32) -> bool {
        fn all_mixed(children: &[impl Square], mixed: u64) -> bool {
            children.len() as u64 == mixed.count()
                && children.iter().all(|child| child.uniformity().is_none())
        }
        let sound = match &mut self.below {
            Below::Leaves(leaves) => side == LOWEST && all_mixed(leaves, self.mixed),
            Below::Nodes(nodes) => {
                side > LOWEST
                    && all_mixed(nodes, self.mixed)
                    && nodes.iter_mut().all(|node| node.recount(side / 8))
            }
        };
        self.total_up(side);
        sound && self.full & self.mixed == 0
    }

    #[inline(always)]
    pub fn is_mixed(&self, index: usize) -> bool {
        (self.mixed >> index) & 1 == 1
    }

    #[inline(always)]
    pub fn is_full(&self, index: usize) -> bool {
        (self.full >> index) & 1 == 1
    }

    /// Where a mixed child is stored.
    #[inline(always)]
    pub fn rank(&self, index: usize) -> usize {
        (self.mixed & ((1 << index) - 1)).count_ones() as usize
    }

    /// A leaf of this node, or the like of one for a child that is uniform.
    #[inline(always)]
    pub fn leaf(&self, index: usize) -> u64 {
        match &self.below {
            Below::Leaves(leaves) if self.is_mixed(index) => leaves[self.rank(index)],
            _ => u64::uniform(self.is_full(index), 8),
        }
    }

    pub fn walk(&self, corner: IVec2, side: i32, region: IRect, visit: &mut impl FnMut(Block) -> bool) {
        if !visit(Block { corner, side, count: self.count, leaf: None }) || self.uniformity().is_some() {
            return;
        }
        let side = side / 8;
        for index in set_bits(children_in(region, corner, side) & (self.full | self.mixed)) {
            let corner = corner + step(index) * side;
            match &self.below {
                _ if self.is_full(index) => {
                    _ = visit(Block { corner, side, count: (side as u64).pow(2), leaf: None })
                }
                Below::Nodes(nodes) => nodes[self.rank(index)].walk(corner, side, region, visit),
                Below::Leaves(_) => {
                    let leaf = self.leaf(index);
                    visit(Block { corner, side, count: leaf.count(), leaf: Some(leaf) });
                }
            }
        }
    }
}
