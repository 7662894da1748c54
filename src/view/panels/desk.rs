//! What the panels are in the middle of. None of it is part of the world.

use std::collections::BTreeMap;

use bevy::math::{Rect, Vec2};

use super::autosaves::AutosaveRows;
use super::charts::LineageChart;
use super::family::Sketch;
use super::rule_editor::Editor;
use super::why::Why;
use super::workshop::Bench;
use crate::body::BodyLaw;
use crate::engine::{Cell, Readings, Simulation};
use crate::history::Event;
use crate::rewrite::Board;
use crate::scene::Scene;
use crate::view::{Moment, Wanted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Story,
    Family,
    Rules,
    Workshop,
    View,
    Settings,
    Worlds,
}

impl Tab {
    /// Those that have something to show of this world.
    pub fn of(world: &Simulation) -> impl Iterator<Item = Self> + use<> {
        use Tab::*;
        let (bodies, rules) = (world.get::<BodyLaw>().is_some(), world.get::<Board>().is_some());
        let tabs = [
            (Rules, rules),
            (Story, true),
            (Family, bodies),
            (Workshop, bodies),
            (View, !rules),
            (Settings, true),
            (Worlds, true),
        ];
        tabs.into_iter().filter_map(|(tab, shown)| shown.then_some(tab))
    }
}

/// Something that takes too long to work out on every frame.
pub(super) struct Memo<Key, Value>(Option<(Key, Value)>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Key: PartialEq, Value> Memo<Key, Value> {
    pub fn get(&mut self, key: Key, work_out: impl FnOnce() -> Value) -> &Value {
        self.0.take_if(|(known, _)| *known != key);
        &self.0.get_or_insert_with(|| (key, work_out())).1
    }
}

#[derive(Default)]
pub struct Desk {
    pub tab: Option<Tab>,
    pub inspecting: bool,
    pub helping: bool,
    /// Whether the player has opened a brain yet.
    pub has_selected: bool,
    pub bench: Option<Bench>,
    pub editor: Editor,
    /// The middle of the part of the screen that no card covers.
    pub(in crate::view) clearing: Option<Vec2>,
    /// Where the stroke of the brush has come to.
    pub(in crate::view) stroke: Option<Cell>,
    /// Set from a pinch until every finger has lifted.
    pub(in crate::view) pinched: bool,
    pub(super) readings: Memo<Moment, Readings>,
    pub(super) lineages: Memo<Moment, LineageChart>,
    pub(super) why: Why,
    pub(super) sketch: Option<Sketch>,
    /// The events of this branch, those that a rewind has put in the future too.
    pub(super) events: Vec<Event>,
    /// The tick under the timeline's handle while it is dragged.
    pub(super) scrubbing: Option<u64>,
    /// The number being dragged or typed.
    pub(super) turning: Option<(String, f64)>,
    /// Settings that wait for a new world.
    pub(super) waiting: BTreeMap<String, toml::Value>,
    pub(super) seed: String,
    /// The link on show, and the state of the world that it leads to.
    pub(in crate::view) link: Option<(String, Moment)>,
    /// Where the buttons that ask for a file are on screen.
    pub(in crate::view) file_buttons: Vec<(Rect, Wanted)>,
    pub(super) autosaves: AutosaveRows,
    /// The autosave whose Delete has been pressed once.
    pub(super) deleting: Option<String>,
}

impl Desk {
    /// Lets go of whatever belonged to the last world. The workshop's design stays.
    pub(in crate::view) fn turn_to(&mut self, world: &Simulation, scene: &Scene) {
        let rules = Tab::of(world).find(|&tab| tab == Tab::Rules);
        *self = Self {
            tab: rules.or(self.tab.filter(|&open| Tab::of(world).any(|tab| tab == open))),
            has_selected: self.has_selected,
            bench: self.bench.take(),
            seed: scene.seed.0.to_string(),
            ..Self::default()
        };
    }

    /// The workshop's bench, while it is open.
    pub(in crate::view) fn designed(&self) -> Option<&Bench> {
        self.bench.as_ref().filter(|_| self.tab == Some(Tab::Workshop))
    }
}
