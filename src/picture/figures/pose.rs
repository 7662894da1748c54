//! A body's nodes in the pixels of a picture or a portrait.

use bevy::prelude::*;

use super::Figures;
use crate::body::{Frame, Genome, MOST_NODES};
use crate::picture::{Coat, Stroke};

/// Where a body's nodes are in a picture, and what it is doing.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    nodes: [Vec2; MOST_NODES],
    count: usize,
    pub(super) heading: Vec2,
    /// Pixels to a cell.
    pub(super) zoom: f32,
    /// How far its legs have swung, from -1 to 1.
    pub(super) stride: f32,
    /// From 0 when starving to 1 when about to split.
    pub(super) plumpness: f32,
    pub(super) is_asleep: bool,
    pub(super) is_gaping: bool,
}

impl Pose {
    /// A frame whose nodes are drawn at these pixels.
    pub fn of(frame: &Frame, pixels: impl Iterator<Item = Vec2>, zoom: f32) -> Self {
        let stride =
            frame.links().iter().find_map(|link| link.port).map_or(0.0, |port| frame.activation(port));
        Self { heading: frame.heading(), stride, ..Self::at(pixels, zoom) }
    }

    /// A frame turned to face right, as large as fits around the origin in a box of this size.
    pub fn posed(frame: &Frame, genome: &Genome, size: Vec2) -> Self {
        let unturn = frame.heading() * Vec2::new(1.0, -1.0);
        let nodes: Vec<_> = frame.nodes().iter().map(|&node| unturn.rotate(node)).collect();
        Self { stride: Self::of(frame, std::iter::empty(), 0.0).stride, ..Self::fitted(&nodes, genome, size) }
    }

    /// The shape that a genome grows into, fitted as in [`posed`](Self::posed).
    pub fn at_rest(genome: &Genome, size: Vec2) -> Self {
        let head = genome.nodes[0].at;
        let facing = (head - middle_of(genome.nodes.iter().map(|node| node.at))).normalize_or(Vec2::X);
        let unturn = facing * Vec2::new(1.0, -1.0);
        Self::fitted(&Vec::from_iter(genome.nodes.iter().map(|node| unturn.rotate(node.at))), genome, size)
    }

    /// The genome sets the scale, so that the picture does not breathe, unless a stretched body would not fit.
    fn fitted(nodes: &[Vec2], genome: &Genome, size: Vec2) -> Self {
        const FEATURES: f32 = 1.7;
        let bounds = nodes.iter().fold(Rect::EMPTY, |bounds, &node| bounds.union_point(node));
        let usual = Vec2::new(1.15, 0.4) * genome.span();
        let zoom = (size / (bounds.size().max(usual) + FEATURES)).min_element();
        Self::at(nodes.iter().map(|&node| (node - bounds.center()) * zoom), zoom)
    }

    fn at(pixels: impl Iterator<Item = Vec2>, zoom: f32) -> Self {
        let mut pose = Self { heading: Vec2::X, zoom, plumpness: 0.6, ..default() };
        for pixel in pixels.take(MOST_NODES) {
            pose.nodes[pose.count] = pixel;
            pose.count += 1;
        }
        pose
    }

    /// The pixels of its nodes, the head first.
    pub fn nodes(&self) -> &[Vec2] {
        &self.nodes[..self.count]
    }

    pub(super) fn middle(&self) -> Vec2 {
        middle_of(self.nodes().iter().copied())
    }

    /// The pixel at so many cells ahead of the head, and to its side.
    pub(super) fn by_head(&self, ahead: f32, aside: f32) -> Vec2 {
        self.nodes[0] + self.heading.rotate(Vec2::new(ahead, aside)) * self.zoom
    }

    /// The strokes that draw it, for a picture of its own.
    pub fn strokes(&self, genome: &Genome, coat: &Coat) -> Vec<Stroke> {
        Figures::sketch(|figures| figures.animal(self, genome, coat))
    }
}

fn middle_of(points: impl ExactSizeIterator<Item = Vec2>) -> Vec2 {
    let count = points.len().max(1) as f32;
    points.sum::<Vec2>() / count
}
