//! Generated terrain, seamless on a torus.

use bevy::prelude::*;

use super::{Ground, Shape, TerrainLaw};
use crate::engine::maths::{direction, floor};
use crate::engine::{Cell, Edges, Grid, Place, Space, Stream};

pub(super) fn generate(law: &TerrainLaw, space: Space, stream: &mut Stream) -> (Grid<Ground>, Grid<f32>) {
    match law.shape {
        Shape::Valley => valley(law, space, stream),
        Shape::Speckle => (speckle(law, space, stream), Grid::filled(space, 0.0)),
        Shape::Blobs => (blobs(law, space, stream), Grid::filled(space, 0.0)),
    }
}

fn share_of(space: Space, share: f32) -> usize {
    (space.area() as f64 * f64::from(share)).round() as usize
}

/// Ponds fill the lowest cells, mud lies around them, and rock breaks through along the high ridges.
fn valley(law: &TerrainLaw, space: Space, stream: &mut Stream) -> (Grid<Ground>, Grid<f32>) {
    let octaves = [(1.0, 1.0), (0.5, 0.45), (0.25, 0.2), (0.125, 0.08)];
    let octaves = octaves.map(|(width, weight)| (Noise::new(space, law.hills * width, stream), weight));
    let [ridges, crags] = [0.6, 0.12].map(|width| Noise::new(space, law.hills * width, stream));
    let relief = law.hills * 0.25;
    let heights = Grid::from_fn(space, |cell| {
        relief * octaves.iter().map(|(noise, weight)| noise.at(cell) * weight).sum::<f32>()
    });

    let mut ground = Grid::filled(space, Ground::Soil);
    let mut unclaimed: Vec<_> =
        space.cells().zip(heights.cells()).map(|(cell, &height)| (height, cell)).collect();
    let mut claim_lowest = |unclaimed: &mut Vec<(f32, Cell)>, kind, share| {
        let count = share_of(space, share).min(unclaimed.len());
        if count < unclaimed.len() {
            unclaimed.select_nth_unstable_by(count, |a, b| {
                a.0.total_cmp(&b.0).then(a.1.to_array().cmp(&b.1.to_array()))
            });
        }
        for (_, cell) in unclaimed.drain(..count) {
            *ground.at_mut(cell).expect("the cell is in the world") = kind;
        }
    };
    claim_lowest(&mut unclaimed, Ground::Pond, law.ponds);
    claim_lowest(&mut unclaimed, Ground::Mud, law.mud);
    for (rank, cell) in &mut unclaimed {
        *rank = 1.2 * ridges.at(*cell).abs() + 0.35 * crags.at(*cell) - *rank / relief;
    }
    claim_lowest(&mut unclaimed, Ground::Rock, law.rock);
    (ground, heights)
}

/// The world divided evenly into squares of about this width.
pub(crate) fn lattice(space: Space, width: f32) -> Space {
    let size = floor(space.size().as_vec2() / width + 0.5).clamp(IVec2::ONE, space.size());
    Space { width: size.x, height: size.y, edges: Edges::Torus }
}

/// Gradient noise on a lattice that divides the world evenly, so that it meets itself at the seam.
pub(super) struct Noise {
    slopes: Grid<Vec2>,
    per_cell: Vec2,
    shift: Vec2,
}

impl Noise {
    pub fn new(space: Space, width: f32, stream: &mut Stream) -> Self {
        let lattice = lattice(space, width);
        let slopes = Grid::from_fn(lattice, |_| stream.direction());
        Self {
            slopes,
            per_cell: lattice.size().as_vec2() / space.size().as_vec2(),
            shift: stream.in_square(),
        }
    }

    pub fn at(&self, cell: Cell) -> f32 {
        let Place { cell, offset } = Place::new(Cell::ZERO, cell.as_vec2() * self.per_cell + self.shift);
        let ease = offset * offset * offset * (offset * (offset * 6.0 - 15.0) + 10.0);
        let corner = |x, y| {
            let step = Cell::new(x, y);
            self.slopes.at(cell + step).unwrap_or_default().dot(offset - step.as_vec2())
        };
        let along = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
        along(0) + (along(1) - along(0)) * ease.y
    }
}

/// Each blob is the trail of a brush three cells wide that wanders over the soil.
fn blobs(law: &TerrainLaw, space: Space, stream: &mut Stream) -> Grid<Ground> {
    let mut ground = Grid::filled(space, Ground::Soil);
    let mut bare = space.area() as usize;
    for (kind, share) in [(Ground::Rock, law.rock), (Ground::Mud, law.mud), (Ground::Pond, law.ponds)] {
        let enough = bare.saturating_sub(share_of(space, share));
        while bare > enough {
            let (mut brush, mut angle) = (Place::centre(stream.cell(space)), stream.angle());
            for _ in 0..6 + stream.below(14) {
                for cell in space.disc(brush.cell, 1.0) {
                    if let Some(soil @ Ground::Soil) = ground.at_mut(cell).filter(|_| bare > enough) {
                        *soil = kind;
                        bare -= 1;
                    }
                }
                angle += 0.5 * stream.normal();
                brush = Place::new(brush.cell, brush.offset + direction(angle));
            }
        }
    }
    ground
}

fn speckle(law: &TerrainLaw, space: Space, stream: &mut Stream) -> Grid<Ground> {
    Grid::from_fn(space, |_| match stream.unit() {
        draw if draw < law.rock => Ground::Rock,
        draw if draw < law.rock + law.mud => Ground::Mud,
        draw if draw < law.rock + law.mud + law.ponds => Ground::Pond,
        _ => Ground::Soil,
    })
}
