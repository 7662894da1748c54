//! The cells that rules rewrite, and the firing of their matches.

mod saved;
mod start;

use bevy::prelude::*;
use serde::Deserialize;

use self::saved::Saved;
use super::index::{Index, Layers, Match};
use super::terms::TermBits;
use super::variants::{OUTSIDE, Source, variants};
use super::{Nature, Rule, RuleSet};
use crate::engine::lanes::set_bits;
use crate::engine::{Cell, Edges, Grid, Space, Stream, ensure};

/// Room for a rule to hang off any edge. On a torus, the east and south margins repeat the far side.
const MARGIN: i32 = Rule::LARGEST_SIDE as i32 - 1;
/// Rates are whole numbers of this, so that their sum is exact.
const RATE_UNIT: f64 = 1.0 / (1 << 26) as f64;
/// The most cells times variants, each of which has four bytes in the index.
const MOST_SLOTS: u64 = 1 << 28;

/// Applies a rule's effects to a cell, renews that cell's answers, and says what effort that took.
type ApplyEffects<'a> = dyn FnMut(Cell, TermBits, &mut u32) -> usize + 'a;

/// The type of every cell, the rules that rewrite them, and an index of where each rule matches.
#[derive(Resource, Deserialize)]
#[serde(try_from = "Saved")]
pub struct Board {
    rules: RuleSet,
    space: Space,
    stride: u32,
    cells: Layers,
    index: Index,
    rates: Vec<u64>,
    pub(super) stream: Stream,
    rewrites: u64,
    overworked: bool,
    self_match: bool,
    /// The order that the matches were saved in, from when a board is loaded until it has its settings.
    saved_order: Option<Vec<Vec<Match>>>,
    /// The cells of one rewrite, each with a type.
    writes: Vec<(u32, u8)>,
    changes: Vec<(u32, [u8; 2])>,
}

impl Board {
    /// A new world, as the rules' `start` lays it out. `answers` has the words that hold in each cell, in row order.
    pub(super) fn start(rules: RuleSet, space: Space, answers: &[u32], mut stream: Stream) -> Self {
        let cells = start::lay_out(&rules, space, answers, &mut stream);
        Self::indexed(rules, &cells, answers, stream, false)
    }

    /// How many forms the rules have, and how many cells each is indexed over.
    fn index_size(rules: &RuleSet, space: Space) -> (u64, u64) {
        let forms = rules.rules.iter().map(|rule| variants(rules, rule).len() as u64).sum();
        (forms, (space.size() + 2 * MARGIN).as_u64vec2().element_product())
    }

    /// About how many bytes it takes.
    pub(super) fn memory(rules: &RuleSet, space: Space) -> u64 {
        let (forms, cells) = Self::index_size(rules, space);
        4 * (forms * cells).min(MOST_SLOTS) + if rules.needs_a_landscape() { 16 } else { 4 } * cells
    }

    pub(super) fn check_size(rules: &RuleSet, space: Space) -> Result<(), String> {
        let (forms, cells) = Self::index_size(rules, space);
        let most = MOST_SLOTS / cells;
        ensure(
            forms <= most,
            &format!(
                "with mirrors and turns its rules have {forms} forms, and a world of this size has room for {most}"
            ),
        )
    }

    /// Takes on the settings that decide what matches. They are no part of its state.
    pub(super) fn apply_settings(&mut self, self_match: bool) {
        let saved_order = self.saved_order.take();
        if self_match != self.self_match {
            *self = Self { rewrites: self.rewrites, ..self.rescanned(&self.answers(), self_match) };
        }
        saved_order.into_iter().for_each(|order| self.index.reorder(order));
    }

    fn rescanned(&self, answers: &[u32], self_match: bool) -> Self {
        Self::indexed(self.rules.clone(), &self.grid(), answers, self.stream.clone(), self_match)
    }

    fn indexed(rules: RuleSet, grid: &Grid<u8>, answers: &[u32], stream: Stream, self_match: bool) -> Self {
        let space = grid.space();
        let padded = Space { width: space.width + 2 * MARGIN, height: space.height + 2 * MARGIN, ..space };
        // Around a change in a torus's margin, a rule is tried before it is found to start outside the world.
        let places = padded.area() as usize + (MARGIN * (padded.width + 1)) as usize;
        let sources = || padded.cells().map(|cell| space.index(cell - MARGIN)).chain(std::iter::repeat(None));
        let answered = sources().take(if answers.is_empty() { 0 } else { places });
        let cells = Layers {
            types: sources().take(places).map(|at| at.map_or(OUTSIDE, |at| grid.cells()[at])).collect(),
            answers: answered.map(|at| at.map_or(0, |at| answers[at])).collect(),
        };
        let stride = padded.width as u32;
        let flat = |at: IVec2| at.y as u32 * stride + at.x as u32;
        let forms: Vec<_> = rules
            .rules
            .iter()
            .enumerate()
            .flat_map(|(number, rule)| variants(&rules, rule).into_iter().map(move |form| (number, form)))
            // It stays in the list, because saves know the forms by their numbers.
            .map(|(rule, form)| {
                (rule, if !self_match && form.overlaps_itself(space) { form.never() } else { form })
            })
            .collect();
        let mut index = Index::new(
            forms.iter().map(|(rule, form)| (*rule, form.map(flat))).collect(),
            rules.rules.len(),
            places,
        );
        for ((_, form), variant) in forms.iter().zip(0..) {
            let overhang = if space.edges == Edges::Walls {
                form.places().fold(IVec2::ZERO, IVec2::max)
            } else {
                IVec2::ZERO
            };
            for y in -overhang.y..space.height {
                for candidate in
                    (-overhang.x..space.width).map(|x| Match(variant, flat(Cell::new(x, y) + MARGIN)))
                {
                    if index.holds(candidate, &cells) {
                        index.add(candidate);
                    }
                }
            }
        }
        let rates = rules.rules.iter().map(|rule| (rule.rate / RATE_UNIT).round() as u64).collect();
        Self {
            rules,
            space,
            stride,
            cells,
            index,
            rates,
            stream,
            rewrites: 0,
            overworked: false,
            self_match,
            saved_order: None,
            writes: default(),
            changes: default(),
        }
    }

    /// Changes the rules. `types_from` gives the present type that each new one is. Without it, a cell keeps the type of
    /// its name, or of its number if that was only renamed. A cell whose type is gone takes the first.
    pub(super) fn edit(
        &mut self,
        rules: RuleSet,
        answers: &[u32],
        types_from: Option<Vec<Option<usize>>>,
        restart: bool,
    ) {
        let renumber = |(number, kind): (usize, &super::CellType)| {
            if let Some(from) = &types_from {
                return from.iter().position(|&old| old == Some(number)).unwrap_or(0) as u8;
            }
            let renamed = rules.types.len() == self.rules.types.len()
                && self.rules.type_named(&rules.types[number].name).is_none();
            rules.type_named(&kind.name).unwrap_or(if renamed { number } else { 0 }) as u8
        };
        let numbers: Vec<_> = self.rules.types.iter().enumerate().map(renumber).collect();
        let edited = if restart {
            Self::start(rules, self.space, answers, self.stream.clone())
        } else {
            let cells = Grid::from_fn(self.space, |cell| numbers[self.at(cell)]);
            Self::indexed(rules, &cells, answers, self.stream.clone(), false)
        };
        *self = Self { rewrites: self.rewrites, ..edited };
    }

    pub(super) fn fits(&self, world: &World) -> Result<(), String> {
        ensure(self.space == *world.resource::<Space>(), "it is not the size of the world")
    }

    /// The rules as they now stand.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// How many matches have fired so far.
    pub fn rewrites(&self) -> u64 {
        self.rewrites
    }

    /// Whether the last tick ran out of effort.
    pub fn is_overworked(&self) -> bool {
        self.overworked
    }

    /// For each rule, how many matches it has now.
    pub fn match_counts(&self) -> impl Iterator<Item = usize> {
        self.index.matches.iter().map(Vec::len)
    }

    /// For each match of a rule, the first cell that it would change.
    pub fn matches(&self, rule: usize) -> impl Iterator<Item = Cell> {
        let first_write = |&Match(variant, corner): &Match| {
            self.cell(corner + self.index.variants[variant as usize].1.first_change())
        };
        self.index.matches.get(rule).into_iter().flatten().map(first_write)
    }

    /// Whether the index is what a search of the whole board gives.
    pub fn index_is_whole(&self) -> bool {
        self.index_fits(&self.answers())
    }

    /// Whether the index is what a search of the whole board gives, with every question asked of its world anew.
    pub fn index_is_whole_in(&self, world: &World) -> bool {
        self.index_fits(&super::running::answers_for(&self.rules, world))
    }

    fn index_fits(&self, answers: &[u32]) -> bool {
        let mut rescanned = self.rescanned(answers, self.self_match).index;
        rescanned.reorder(self.index.matches.clone());
        rescanned.matches == self.index.matches
    }

    /// The number of the type in a cell of the world.
    #[inline]
    pub fn at(&self, cell: Cell) -> usize {
        self.cells.types[self.place(cell) as usize].into()
    }

    /// What the type in a cell of the world does.
    #[inline]
    pub fn nature_at(&self, cell: Cell) -> &Nature {
        &self.rules.types[self.at(cell)].nature
    }

    /// The numbers of the types in one row of the world.
    pub fn row(&self, y: i32) -> &[u8] {
        &self.cells.types[self.places_of_row(y)]
    }

    fn places_of_row(&self, y: i32) -> std::ops::Range<usize> {
        let first = self.place(Cell::new(0, y)) as usize;
        first..first + self.space.width as usize
    }

    pub(super) fn asks_anything(&self) -> bool {
        !self.cells.answers.is_empty()
    }

    /// The words that held in each cell when it was last asked, in row order.
    fn answers(&self) -> Vec<u32> {
        let rows = (0..self.space.height).filter_map(|y| self.cells.answers.get(self.places_of_row(y)));
        rows.flatten().copied().collect()
    }

    /// Takes in the words that hold in each cell now, and mends the index where they have changed.
    pub(super) fn learn_all(&mut self, answers: &[u32]) {
        const RUN: usize = 16;
        for (row, y) in answers.chunks(self.space.width as usize).zip(0..) {
            for (run, first) in row.chunks(RUN).zip((0..).step_by(RUN)) {
                let known = &self.cells.answers[self.place(Cell::new(first, y)) as usize..];
                if run.iter().zip(known).fold(false, |differ, (now, known)| differ | (now != known)) {
                    run.iter().zip(first..).for_each(|(&now, x)| _ = self.learn(Cell::new(x, y), now));
                }
            }
        }
    }

    #[inline]
    fn learn(&mut self, cell: Cell, now: u32) -> usize {
        let Some(&old) = self.cells.answers.get(self.place(cell) as usize).filter(|&&old| old != now) else {
            return 0;
        };
        self.images(cell).for_each(|image| self.cells.answers[image as usize] = now);
        let may_start_at = self.may_start_at();
        self.images(cell)
            .map(|image| self.index.mend_answers(image, [old, now], &self.cells, may_start_at))
            .sum()
    }

    /// The places that hold a cell of the world: its own, and on a torus its copies in the margin.
    #[inline]
    fn images(&self, cell: Cell) -> impl Iterator<Item = u32> + use<> {
        let (size, stride) = (self.space.size(), self.stride);
        let end = size + if self.space.edges == Edges::Torus { MARGIN } else { 0 };
        (cell.y..end.y).step_by(size.y as usize).flat_map(move |y| {
            (cell.x..end.x)
                .step_by(size.x as usize)
                .map(move |x| (y + MARGIN) as u32 * stride + (x + MARGIN) as u32)
        })
    }

    /// On a torus a match starts within the world, so that it is counted once.
    #[inline]
    fn may_start_at(&self) -> impl Fn(u32) -> bool + Copy + use<> {
        let (space, stride) = (self.space, self.stride);
        move |corner| {
            space.edges == Edges::Walls
                || space.contains(Cell::new((corner % stride) as i32, (corner / stride) as i32) - MARGIN)
        }
    }

    /// A copy of every cell's type, as an index into [`RuleSet::types`].
    pub fn grid(&self) -> Grid<u8> {
        Grid::from_fn(self.space, |cell| self.at(cell) as u8)
    }

    #[inline]
    fn place(&self, cell: Cell) -> u32 {
        (cell.y + MARGIN) as u32 * self.stride + (cell.x + MARGIN) as u32
    }

    #[inline]
    fn cell(&self, place: u32) -> Cell {
        Cell::new((place % self.stride) as i32, (place / self.stride) as i32) - MARGIN
    }

    /// Gives a cell of the world one of the types.
    pub fn set(&mut self, cell: Cell, kind: usize) {
        assert!(kind < self.rules.types.len() && self.space.contains(cell));
        self.writes.push((self.place(cell), kind as u8));
        self.settle();
    }

    /// Each match fires as a Poisson process. Their sum is one too, so the next event is drawn from all of them.
    pub(super) fn fire_for_a_tick(&mut self, most_effort: u64, apply: &mut ApplyEffects) {
        let (mut time, mut effort) = (0.0, 0);
        loop {
            let weights =
                || self.index.matches.iter().zip(&self.rates).map(|(list, rate)| list.len() as u64 * rate);
            let total: u64 = weights().sum();
            self.overworked = effort > most_effort;
            if total == 0 || self.overworked {
                return;
            }
            time -= f64::from(libm::logf(1.0 - self.stream.unit())) / (total as f64 * RATE_UNIT);
            if time >= 1.0 {
                return;
            }
            // The high half chooses a rule, and the low half one of its matches.
            let below = |bits: u64, count: u64| ((u128::from(bits) * u128::from(count)) >> 64) as u64;
            let bits = self.stream.bits();
            let (ticket, mut passed) = (below(bits, total), 0);
            let rule = weights()
                .filter(|weight| {
                    passed += weight;
                    passed <= ticket
                })
                .count();
            let list = &self.index.matches[rule];
            effort += self.fire(list[below(bits << 32, list.len() as u64) as usize], apply) as u64;
        }
    }

    fn fire(&mut self, Match(variant, corner): Match, apply: &mut ApplyEffects) -> usize {
        let Self { index, cells, writes, stream, .. } = self;
        for &(offset, source) in &index.variants[variant as usize].1.writes {
            let kind = match source {
                Source::Type(kind) => kind,
                Source::OneOf(types) => {
                    set_bits(types).nth(stream.below(types.count_ones() as usize)).unwrap_or(0) as u8
                }
                Source::Cell(offset) => cells.types[(corner + offset) as usize],
            };
            writes.push((corner + offset, kind));
        }
        self.rewrites += 1;
        let mut effort = self.rates.len() + self.writes.len() + 8 + self.settle();
        for number in 0..self.index.variants[variant as usize].1.effects.len() {
            let (offset, effects) = self.index.variants[variant as usize].1.effects[number];
            if let Some(cell) = self.space.wrap(self.cell(corner + offset)) {
                let mut answers = self.cells.answers.get(self.place(cell) as usize).copied().unwrap_or(0);
                effort += apply(cell, effects, &mut answers) + self.learn(cell, answers);
            }
        }
        effort
    }

    /// Makes all the waiting writes, and then mends the index around them. It says what effort that took.
    fn settle(&mut self) -> usize {
        while let Some((place, kind)) = self.writes.pop() {
            let old = self.cells.types[place as usize];
            if old == kind || old == OUTSIDE || kind == OUTSIDE {
                continue;
            }
            if self.space.edges == Edges::Walls {
                self.cells.types[place as usize] = kind;
                self.changes.push((place, [old, kind]));
                continue;
            }
            self.images(self.cell(place) % self.space.size()).for_each(|image| {
                self.cells.types[image as usize] = kind;
                self.changes.push((image, [old, kind]));
            });
        }
        let may_start_at = self.may_start_at();
        self.changes
            .drain(..)
            .map(|(place, types)| self.index.mend(place, types, &self.cells, may_start_at))
            .sum()
    }
}
