//! One bit for each tile of a field up to 2²⁰ tiles a side, in memory that follows the length of its edge.
//!
//! A leaf is 8 x 8 tiles in a `u64`, a node is 8 x 8 leaves or nodes, and whatever is uniform is a bit of its
//! parent. Nothing is ever stored in any other way, so equal contents give equal trees.

mod growth;
mod node;
mod shape;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use shape::Shape;

use super::{Edges, ensure};
use node::{Below, Node, Square};

/// One bit for each tile of a large field. Uniform areas take no memory, so its size follows the length of their edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Bitfield {
    size: IVec2,
    edges: Edges,
    root: Node,
}

/// A square of a field with something set in it.
#[derive(Clone, Copy)]
pub struct Block {
    /// Its north-west tile.
    pub corner: IVec2,
    /// Its width and height, in tiles.
    pub side: i32,
    /// How many of its tiles are set.
    pub count: u64,
    /// Its tiles, row by row from the lowest bit, if it is a leaf that is partly set.
    pub leaf: Option<u64>,
}

impl Block {
    /// Whether all of its tiles are set.
    pub fn is_full(&self) -> bool {
        self.count == (self.side as u64).pow(2)
    }

    /// The tiles that it spans.
    pub fn rect(&self) -> IRect {
        IRect { min: self.corner, max: self.corner + self.side }
    }
}

impl Bitfield {
    /// The most tiles along either side.
    pub const LARGEST_SIDE: i32 = 1 << 20;

    /// A bare field. Each side is from 1 to [`Self::LARGEST_SIDE`].
    pub fn new(size: IVec2, edges: Edges) -> Self {
        assert!(is_legal(size), "a field cannot be {size} tiles");
        Self { size, edges, root: Node::uniform(false, root_side(size)) }
    }

    /// A field with every tile set.
    pub fn full(size: IVec2, edges: Edges) -> Self {
        let mut field = Self::new(size, edges);
        field.fill(Shape::rect(IVec2::ZERO, size), true);
        field
    }

    /// A field with all the tiles of each chosen leaf set. Its size is given in leaves.
    pub fn of_leaves(leaves: IVec2, edges: Edges, chosen: impl Fn(IVec2) -> bool) -> Self {
        let empty = Self::new(leaves * 8, edges);
        Self { root: Node::of_leaves(IVec2::ZERO, empty.side(), leaves, &chosen), ..empty }
    }

    /// Its width and height, in tiles.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// Whether it wraps round or has walls.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// A tile and, on a torus, its eight copies one field's width or height away.
    pub fn images_of(&self, tile: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let (turns, size) = (if self.edges == Edges::Torus { -1..=1 } else { 0..=0 }, self.size);
        turns.clone().flat_map(move |y| turns.clone().map(move |x| tile + IVec2::new(x, y) * size))
    }

    fn side(&self) -> i32 {
        root_side(self.size)
    }

    fn bounds(&self) -> IRect {
        IRect { min: IVec2::ZERO, max: self.size }
    }

    /// The tiles that are set.
    pub fn total(&self) -> u64 {
        self.root.count()
    }

    /// The memory that the tree takes on a 64-bit machine.
    pub fn bytes(&self) -> u64 {
        self.root.bytes()
    }

    /// The nodes and leaves that are stored.
    pub fn nodes(&self) -> u64 {
        let mut nodes = u64::from(self.total() == 0 || self.root.uniformity().is_some());
        self.walk(self.bounds(), |block| {
            nodes += u64::from(!block.is_full());
            true
        });
        nodes
    }

    /// Any tile, across the seam. Past a wall there is nothing.
    pub fn get(&self, tile: IVec2) -> bool {
        let tile = if self.edges == Edges::Torus { tile.rem_euclid(self.size) } else { tile };
        (self.leaf(tile >> 3) >> (8 * (tile.y & 7) + (tile.x & 7))) & 1 == 1
    }

    /// The 8 x 8 tiles of a leaf, whether it is stored or not.
    #[inline]
    pub fn leaf(&self, leaf: IVec2) -> u64 {
        let (mut node, mut shift) = (&self.root, self.side().trailing_zeros() - 6);
        if (leaf.x | leaf.y) as u32 >> shift >= 8 {
            return 0;
        }
        loop {
            let index = (8 * ((leaf.y >> shift) & 7) + ((leaf.x >> shift) & 7)) as usize;
            match &node.below {
                Below::Nodes(nodes) if node.is_mixed(index) => {
                    (node, shift) = (&nodes[node.rank(index)], shift - 3)
                }
                _ => return node.leaf(index),
            }
        }
    }

    /// Sets or clears one tile.
    pub fn set(&mut self, tile: IVec2, value: bool) {
        self.fill(Shape::rect(tile, IVec2::ONE), value);
    }

    /// Sets or clears a shape, across the seam.
    pub fn fill(&mut self, shape: Shape, value: bool) {
        let side = self.side();
        shape
            .pieces(self.size, self.edges)
            .for_each(|piece| self.root.paint(IVec2::ZERO, side, &piece, value));
    }

    /// The tiles that are set in a rectangle, across the seam. Whole nodes are counted from their totals.
    pub fn count(&self, corner: IVec2, size: IVec2) -> u64 {
        let mut count = 0;
        for piece in Shape::rect(corner, size).pieces(self.size, self.edges) {
            self.walk(piece.bounds, |block| {
                let overlap = block.rect().intersect(piece.bounds);
                count += match block.leaf {
                    _ if overlap == block.rect() => block.count,
                    _ if block.is_full() => overlap.size().as_u64vec2().element_product(),
                    Some(tiles) => (tiles & piece.mask(block.corner)).count_ones().into(),
                    None => return true,
                };
                false
            });
        }
        count
    }

    /// Shows `visit` the blocks that reach into a region, from the root down. It says whether to look inside each.
    pub fn walk(&self, region: IRect, mut visit: impl FnMut(Block) -> bool) {
        if self.total() > 0 && !region.intersect(self.bounds()).is_empty() {
            self.root.walk(IVec2::ZERO, self.side(), region, &mut visit);
        }
    }
}

fn is_legal(size: IVec2) -> bool {
    size.min_element() >= 1 && size.max_element() <= Bitfield::LARGEST_SIDE
}

/// The least power of eight that spans a field, and at least one node of leaves.
#[inline]
fn root_side(size: IVec2) -> i32 {
    1 << (size.max_element().max(64) as u32).next_power_of_two().trailing_zeros().next_multiple_of(3)
}

#[derive(Deserialize)]
struct Unchecked {
    size: IVec2,
    edges: Edges,
    root: Node,
}

impl TryFrom<Unchecked> for Bitfield {
    type Error = String;

    fn try_from(Unchecked { size, edges, mut root }: Unchecked) -> Result<Self, String> {
        ensure(is_legal(size) && root.recount(root_side(size)), "a bitfield's tree is malformed")?;
        let field = Self { size, edges, root };
        ensure(field.count(IVec2::ZERO, size) == field.total(), "a bitfield has tiles outside it")?;
        Ok(field)
    }
}
