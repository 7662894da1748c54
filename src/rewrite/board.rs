//! The cells that rules rewrite, and the firing of their matches.

use bevy::math::DVec2;
use bevy::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use super::index::{Index, Match};
use super::variants::{OUTSIDE, Source, variants};
use super::{RewriteLaw, Rule, RuleSet};
use crate::engine::lanes::set_bits;
use crate::engine::{Cell, Edges, Grid, Space, Stream, ensure};

/// Room for a rule to hang off any edge. On a torus, the east and south margins repeat the far side.
const MARGIN: i32 = Rule::LARGEST_SIDE as i32 - 1;
/// Rates are whole numbers of this, so that their sum is exact.
const RATE_UNIT: f64 = 1.0 / (1 << 26) as f64;
/// The most cells times variants, each of which has four bytes in the index.
const MOST_SLOTS: u64 = 1 << 28;

/// The type of every cell, the rules that rewrite them, and an index of where each rule matches.
#[derive(Resource, Deserialize)]
#[serde(try_from = "Saved")]
pub struct Board {
    rules: RuleSet,
    space: Space,
    stride: u32,
    cells: Vec<u8>,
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
    /// A new world, as the rules' `start` lays it out.
    pub(super) fn start(rules: RuleSet, space: Space, mut stream: Stream) -> Result<Self, String> {
        Self::check_size(&rules, space)?;
        let mut cells = Grid::filled(space, 0);
        for scatter in &rules.start {
            let corner =
                |at: usize| (DVec2::from_slice(&scatter.area[at..]) * space.size().as_dvec2()).as_ivec2();
            let least = corner(0).min(space.size() - 1);
            let size = (corner(2) - least).max(IVec2::ONE);
            for step in (Space { width: size.x, height: size.y, ..space })
                .cells()
                .filter(|_| stream.fine_unit() < scatter.share)
            {
                cells.at_mut(least + step).into_iter().for_each(|cell| *cell = scatter.kind as u8);
            }
        }
        Ok(Self::new(rules, &cells, stream))
    }

    /// How many forms the rules have, and how many cells each is indexed over.
    fn index_size(rules: &RuleSet, space: Space) -> (u64, u64) {
        let forms = rules.rules.iter().map(|rule| variants(rules, rule).len() as u64).sum();
        (forms, (space.size() + 2 * MARGIN).as_u64vec2().element_product())
    }

    /// About how many bytes it takes.
    pub(super) fn memory(rules: &RuleSet, space: Space) -> u64 {
        let (forms, cells) = Self::index_size(rules, space);
        4 * (forms * cells).min(MOST_SLOTS) + 4 * cells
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

    fn new(rules: RuleSet, grid: &Grid<u8>, stream: Stream) -> Self {
        Self::indexed(rules, grid, stream, false)
    }

    /// Takes on the settings that decide what matches. They are no part of its state.
    pub(super) fn apply_settings(&mut self, law: &RewriteLaw) {
        let saved_order = self.saved_order.take();
        if law.self_match != self.self_match {
            *self = Self { rewrites: self.rewrites, ..self.rescanned(law.self_match) };
        }
        saved_order.into_iter().for_each(|order| self.index.reorder(order));
    }

    fn rescanned(&self, self_match: bool) -> Self {
        Self::indexed(self.rules.clone(), &self.grid(), self.stream.clone(), self_match)
    }

    fn indexed(rules: RuleSet, grid: &Grid<u8>, stream: Stream, self_match: bool) -> Self {
        let space = grid.space();
        let padded = Space { width: space.width + 2 * MARGIN, height: space.height + 2 * MARGIN, ..space };
        let mut cells: Vec<_> =
            padded.cells().map(|cell| grid.at(cell - MARGIN).unwrap_or(OUTSIDE)).collect();
        // Around a change in a torus's margin, a rule is tried before it is found to start outside the world.
        cells.resize(cells.len() + (MARGIN * (padded.width + 1)) as usize, OUTSIDE);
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
            cells.len(),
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
    pub(super) fn edit(&mut self, rules: RuleSet, types_from: Option<Vec<Option<usize>>>, restart: bool) {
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
            Self::start(rules, self.space, self.stream.clone()).expect("the act was checked")
        } else {
            Self::new(rules, &Grid::from_fn(self.space, |cell| numbers[self.at(cell)]), self.stream.clone())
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

    /// For each match of a rule, the first cell that it would write.
    pub fn matches(&self, rule: usize) -> impl Iterator<Item = Cell> {
        let first_write = |&Match(variant, corner): &Match| {
            self.cell(corner + self.index.variants[variant as usize].1.writes[0].0)
        };
        self.index.matches.get(rule).into_iter().flatten().map(first_write)
    }

    /// Whether the index is what a search of the whole world gives.
    pub fn index_is_whole(&self) -> bool {
        let mut rescanned = self.rescanned(self.self_match).index;
        rescanned.reorder(self.index.matches.clone());
        rescanned.matches == self.index.matches
    }

    /// The number of the type in a cell of the world.
    #[inline]
    pub fn at(&self, cell: Cell) -> usize {
        self.cells[self.place(cell) as usize].into()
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
    pub(super) fn fire_for_a_tick(&mut self, most_effort: u64) {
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
            effort += self.fire(list[below(bits << 32, list.len() as u64) as usize]) as u64;
        }
    }

    fn fire(&mut self, Match(variant, corner): Match) -> usize {
        let Self { index, cells, writes, stream, .. } = self;
        for &(offset, source) in &index.variants[variant as usize].1.writes {
            let kind = match source {
                Source::Type(kind) => kind,
                Source::OneOf(types) => {
                    set_bits(types).nth(stream.below(types.count_ones() as usize)).unwrap_or(0) as u8
                }
                Source::Cell(offset) => cells[(corner + offset) as usize],
            };
            writes.push((corner + offset, kind));
        }
        self.rewrites += 1;
        self.rates.len() + self.writes.len() + 8 + self.settle()
    }

    /// Makes all the waiting writes, and then mends the index around them. It says what effort that took.
    fn settle(&mut self) -> usize {
        let (space, stride, torus) = (self.space, self.stride, self.space.edges == Edges::Torus);
        while let Some((place, kind)) = self.writes.pop() {
            let old = self.cells[place as usize];
            if old == kind || old == OUTSIDE || kind == OUTSIDE {
                continue;
            }
            if !torus {
                self.cells[place as usize] = kind;
                self.changes.push((place, [old, kind]));
                continue;
            }
            let (cell, end) = (self.cell(place) % space.size(), space.size() + MARGIN);
            for y in (cell.y..end.y).step_by(space.height as usize) {
                for x in (cell.x..end.x).step_by(space.width as usize) {
                    let image = self.place(Cell::new(x, y));
                    self.cells[image as usize] = kind;
                    self.changes.push((image, [old, kind]));
                }
            }
        }
        let may_start_at = |corner: u32| {
            !torus || space.contains(Cell::new((corner % stride) as i32, (corner / stride) as i32) - MARGIN)
        };
        self.changes
            .drain(..)
            .map(|(place, types)| self.index.mend(place, types, &self.cells, may_start_at))
            .sum()
    }
}

/// The order of the matches is state, because events are drawn by their place in it.
#[derive(Serialize, Deserialize)]
struct Saved {
    rules: String,
    cells: Grid<u8>,
    matches: Vec<Vec<Match>>,
    stream: Stream,
    rewrites: u64,
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rules, matches, stream) =
            (self.rules.to_toml(), self.index.matches.clone(), self.stream.clone());
        Saved { rules, cells: self.grid(), matches, stream, rewrites: self.rewrites }.serialize(serializer)
    }
}

impl TryFrom<Saved> for Board {
    type Error = String;

    fn try_from(saved: Saved) -> Result<Self, String> {
        let rules = RuleSet::read(&saved.rules).map_err(|error| error.to_string())?;
        Self::check_size(&rules, saved.cells.space())?;
        ensure(
            saved.cells.count(|kind| usize::from(kind) >= rules.types.len()) == 0,
            "a cell's type is out of range",
        )?;
        let board = Self::new(rules, &saved.cells, saved.stream);
        Ok(Self { rewrites: saved.rewrites, saved_order: Some(saved.matches), ..board })
    }
}
