//! What a rule set lays over a new world.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::engine::{Cell, Grid, Space, Stream};
use crate::rewrite::RuleSet;
use crate::rewrite::terms::TermBits;

/// `answers` has the words that hold in each cell, in row order.
pub(super) fn lay_out(rules: &RuleSet, space: Space, answers: &[u32], stream: &mut Stream) -> Grid<u8> {
    let (mut cells, words) = (Grid::filled(space, 0), rules.words());
    for scatter in &rules.start {
        let corner =
            |at: usize| (DVec2::from_slice(&scatter.area[at..]) * space.size().as_dvec2()).as_ivec2();
        let least = corner(0).min(space.size() - 1);
        let size = (corner(2) - least).max(IVec2::ONE);
        let terms = TermBits::of(&scatter.on, &words);
        let suits =
            |&cell: &Cell| space.index(cell).and_then(|at| answers.get(at)).is_none_or(|&it| terms.hold(it));
        let area = Space { width: size.x, height: size.y, ..space }.cells().map(|step| least + step);
        let drawn = area.filter(suits).filter(|_| stream.fine_unit() < scatter.share);
        let lay = |cell| cells.at_mut(cell).into_iter().for_each(|cell| *cell = scatter.kind as u8);
        match scatter.count {
            None => drawn.for_each(lay),
            Some(count) => {
                let mut drawn: Vec<_> = drawn.collect();
                stream.shuffle(&mut drawn);
                drawn.into_iter().take(count as usize).for_each(lay);
            }
        }
    }
    cells
}
