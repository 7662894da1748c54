//! What the panels are in the middle of. None of it is part of the world.

use std::collections::BTreeMap;

use bevy::math::Rect;

use super::Tab;
use super::autosaves::Thumbnails;
use super::body_card::BodyTab;
use super::branches::BranchList;
use super::guide::Guide;
use super::luck::Luck;
use super::rule_editor::Editor;
use super::why::Why;
use super::workshop::Workshop;
use crate::engine::Cell;
use crate::runner::{Choice, Snapshot, Topic, Wanted};
use crate::view::connection::Sent;

/// A sheet that a small screen's bar opens.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::view) enum Tray {
    Time,
    Tools,
    Menu,
}

/// How large the panels' text is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TextSize {
    /// 13.5 pixels.
    #[default]
    Usual,
    /// A fifth larger.
    Large,
    /// Nearly half as large again.
    Largest,
}

impl TextSize {
    /// From the smallest up.
    pub const ALL: [Self; 3] = [Self::Usual, Self::Large, Self::Largest];

    pub(super) fn scale(self) -> f32 {
        [1.0, 1.2, 1.45][self as usize]
    }
}

/// A link on show, and the revision of the world that it leads to.
pub(in crate::view) struct SharedLink {
    pub address: String,
    pub revision: u64,
}

/// What the panels remember from one frame to the next.
#[derive(Default)]
pub struct PanelState {
    /// The open tab.
    pub tab: Option<Tab>,
    /// Whether the selected body's whole brain is shown.
    pub inspecting: bool,
    /// Whether Help is open.
    pub helping: bool,
    /// The design being worked on, once the workshop has been opened.
    pub workshop: Option<Workshop>,
    /// How large their text is.
    pub text_size: TextSize,
    /// Whether the first screen's suggestions have been taken up or dismissed.
    pub(super) is_welcomed: bool,
    /// Whether the screen has room for only one panel at a time.
    pub(in crate::view) is_compact: bool,
    /// Whether the player has let that panel take most of the screen.
    pub(super) is_enlarged: bool,
    pub(in crate::view) tray: Option<Tray>,
    /// Whether Numbers is open on the world card.
    pub(in crate::view) shows_numbers: bool,
    pub(super) body_tab: BodyTab,
    pub(super) guide: Guide,
    /// How many events Story lists beyond the usual number.
    pub(super) more_events: usize,
    /// The creature whose card was open in the last frame.
    pub(in crate::view) last_card: Option<Choice>,
    /// The fallback font, from when the page has fetched it until it is installed.
    #[cfg(target_arch = "wasm32")]
    pub(in crate::view) fetched_font: Option<Vec<u8>>,
    pub(in crate::view) editor: Editor,
    pub(in crate::view) why: Why,
    pub(in crate::view) luck: Luck,
    /// The reading that the What if tab charts, once the player has chosen one.
    pub(super) compared_reading: String,
    pub(super) branches: BranchList,
    /// The step of the lesson that was shown in the last frame.
    pub(super) lesson_step: Option<usize>,
    /// The milliseconds that a frame takes on the drawing thread, smoothed.
    pub(in crate::view) frame_work: f32,
    /// The part of the screen that no card covers.
    pub(in crate::view) clearing: Option<Rect>,
    /// The cell under the pointer.
    pub(in crate::view) pointer: Option<Cell>,
    /// Where the stroke of the brush has come to.
    pub(in crate::view) stroke: Option<Cell>,
    /// Set from a pinch until every finger has lifted.
    pub(in crate::view) pinched: bool,
    /// The tick under the timeline's handle while it is dragged.
    pub(super) scrubbing: Option<u64>,
    /// The setting whose number is being dragged or typed, and that number.
    pub(super) edited_number: Option<(String, f64)>,
    /// Changes of settings that are on their way to the world.
    pub(super) sent_settings: BTreeMap<String, (toml::Value, Sent)>,
    /// Changes of settings that wait for a new world.
    pub(super) restart_settings: BTreeMap<String, toml::Value>,
    /// The text in the Seed field of the Worlds tab.
    pub(super) seed: String,
    pub(in crate::view) link: Option<SharedLink>,
    /// Where the buttons that ask for a file are on screen.
    pub(in crate::view) file_buttons: Vec<(Rect, Wanted)>,
    pub(super) thumbnails: Thumbnails,
    /// The autosave or the design whose Delete has been pressed once.
    pub(super) deleting: Option<String>,
    /// The request that last answered an offer to continue, which is hidden until the runner has withdrawn it.
    pub(super) answered_offer: Sent,
}

impl PanelState {
    /// Lets go of whatever belonged to the last world. The workshop's design stays.
    pub(in crate::view) fn turn_to(&mut self, snapshot: &Snapshot) {
        let rules = Tab::of(snapshot).next().filter(|&tab| tab == Tab::Rules);
        *self = Self {
            // A lesson's card comes first, and on a small screen a tab would hide it.
            tab: rules
                .or(self.tab.filter(|&open| open != Tab::Rules && Tab::of(snapshot).any(|tab| tab == open)))
                .filter(|_| snapshot.details.lesson.is_none()),
            is_welcomed: self.is_welcomed,
            text_size: self.text_size,
            is_compact: self.is_compact,
            clearing: self.clearing,
            workshop: self.workshop.take(),
            seed: snapshot.world.seed.to_string(),
            ..Self::default()
        };
    }

    /// What the runner has to work out for the open tab.
    pub(in crate::view) fn topic(&self) -> Option<Topic> {
        self.tab?.topic(&self.guide)
    }

    /// The workshop, while its tab is open.
    pub(in crate::view) fn open_workshop(&self) -> Option<&Workshop> {
        self.workshop.as_ref().filter(|_| self.tab == Some(Tab::Workshop))
    }
}
