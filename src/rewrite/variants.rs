//! A rule's mirrored and rotated forms, each cut down to the cells that it tests or writes.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::terms::TermBits;
use super::{After, Before, Rule, RuleSet};
use crate::engine::lanes::set_bits;
use crate::engine::{Edges, Space};

/// The type of the cells past a wall.
pub(super) const OUTSIDE: u8 = RuleSet::MOST_TYPES as u8;

/// A bit for each type.
pub(super) type Types = u64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source<At> {
    Type(u8),
    OneOf(Types),
    Cell(At),
}

/// Places are `At`, from a north-west corner.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variant<At> {
    pub tests: Vec<(At, Types)>,
    pub writes: Vec<(At, Source<At>)>,
    /// What must be so of the world under it, and what it does to that world.
    pub questions: Vec<(At, TermBits)>,
    pub effects: Vec<(At, TermBits)>,
}

impl<At: Copy> Variant<At> {
    pub fn map<To>(&self, to: impl Fn(At) -> To) -> Variant<To> {
        let source = |source| match source {
            Source::Type(kind) => Source::Type(kind),
            Source::OneOf(types) => Source::OneOf(types),
            Source::Cell(at) => Source::Cell(to(at)),
        };
        Variant {
            tests: self.tests.iter().map(|&(at, types)| (to(at), types)).collect(),
            writes: self.writes.iter().map(|&(at, from)| (to(at), source(from))).collect(),
            questions: self.questions.iter().map(|&(at, terms)| (to(at), terms)).collect(),
            effects: self.effects.iter().map(|&(at, terms)| (to(at), terms)).collect(),
        }
    }

    pub fn places(&self) -> impl Iterator<Item = At> {
        let copied = self
            .writes
            .iter()
            .filter_map(|&(_, source)| if let Source::Cell(at) = source { Some(at) } else { None });
        let with_terms = self.questions.iter().chain(&self.effects).map(|terms| terms.0);
        let typed = self.tests.iter().map(|test| test.0).chain(self.writes.iter().map(|write| write.0));
        typed.chain(copied).chain(with_terms)
    }

    pub fn first_change(&self) -> At {
        self.writes.first().map_or_else(|| self.effects[0].0, |write| write.0)
    }
}

impl Variant<IVec2> {
    /// Whether it reaches so far round a torus that two of its places are one cell.
    pub fn overlaps_itself(&self, space: Space) -> bool {
        let count = |cell: &dyn Fn(IVec2) -> IVec2| {
            self.places().map(|place| cell(place).to_array()).collect::<BTreeSet<_>>().len()
        };
        can_match_itself(space) && count(&|place| place % space.size()) < count(&|place| place)
    }

    /// A form that matches nowhere.
    pub fn never(&self) -> Self {
        Self { tests: vec![(IVec2::ZERO, 0)], ..self.clone() }
    }
}

/// Whether a world is a torus so small that some rule could reach all the way round it.
fn can_match_itself(space: Space) -> bool {
    space.edges == Edges::Torus && space.size().min_element() < Rule::LARGEST_SIDE as i32
}

/// Forms that test and write the same cells in the same way count once, however they are padded.
/// A rule that is off, or that can change nothing, has none.
pub(super) fn variants(set: &RuleSet, rule: &Rule) -> Vec<Variant<IVec2>> {
    let plain = plain_form(set, rule);
    if !rule.on || (plain.writes.is_empty() && plain.effects.is_empty()) {
        return Vec::new();
    }
    let mirrors = [
        (true, [1, 1]),
        (rule.mirror_x, [-1, 1]),
        (rule.mirror_y, [1, -1]),
        (rule.mirror_x && rule.mirror_y, [-1, -1]),
    ];
    let turns = &[IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y][..if rule.rotate { 4 } else { 1 }];
    let mut distinct = BTreeSet::new();
    for (_, mirror) in mirrors.into_iter().filter(|&(wanted, _)| wanted) {
        for turn in turns {
            let turned = plain.map(|at| turn.rotate(at * IVec2::from(mirror)));
            let corner = turned.places().fold(IVec2::MAX, IVec2::min);
            let mut form = turned.map(|at| (at - corner).to_array());
            form.tests.sort_unstable();
            form.writes.sort_unstable();
            form.questions.sort_unstable();
            form.effects.sort_unstable();
            distinct.insert(form);
        }
    }
    distinct.iter().map(|form| form.map(IVec2::from)).collect()
}

fn plain_form(set: &RuleSet, rule: &Rule) -> Variant<IVec2> {
    let members =
        |group: usize| set.groups[group].types.iter().fold(0, |types: Types, kind| types | (1 << kind));
    let accepted = |index: usize| match rule.cells[index].0 {
        Before::Anything => None,
        Before::Type(kind) => Some(1 << kind),
        Before::Group(group) => Some(members(group) | (Types::from(set.groups[group].outside) << OUTSIDE)),
    };
    let sole = |types: Types| {
        set_bits(types)
            .next()
            .filter(|&kind| types == 1 << kind && kind as u8 != OUTSIDE)
            .map(|kind| Source::Type(kind as u8))
    };
    let place = |index: usize| IVec2::new((index % rule.width) as i32, (index / rule.width) as i32);
    let held = |index: usize| accepted(index).and_then(sole).unwrap_or(Source::Cell(place(index)));

    let (mut form, words) =
        (Variant::default(), if rule.terms.is_empty() { Vec::new() } else { set.words() });
    for (index, &(_, after)) in rule.cells.iter().enumerate() {
        let source = match after {
            After::Keep => held(index),
            After::Type(kind) => Source::Type(kind as u8),
            After::Group(group) => sole(members(group)).unwrap_or(Source::OneOf(members(group))),
            After::Copy(x, y) => held(y * rule.width + x),
        };
        form.tests.extend(accepted(index).map(|types| (place(index), types)));
        form.writes.extend((source != held(index)).then_some((place(index), source)));
        for (list, is_after) in [(&mut form.questions, false), (&mut form.effects, true)] {
            let terms =
                TermBits::of(rule.terms_at([index % rule.width, index / rule.width], is_after), &words);
            list.extend((terms != TermBits::default()).then_some((place(index), terms)));
        }
    }
    form
}
