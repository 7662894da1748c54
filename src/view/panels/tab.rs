//! The world card's tabs, and which of them a world has.

use super::guide::Guide;
use crate::runner::{Snapshot, Topic};

/// One of the world card's larger panels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    /// The field guide.
    Species,
    /// Whom to look at, what has happened, and the charts.
    Story,
    /// The family tree.
    Family,
    /// The bodies that the player has kept.
    Collection,
    /// The editor of rewrite rules.
    Rules,
    /// Designing a body.
    Workshop,
    /// Maps and colourings.
    View,
    /// Every setting of every law.
    Settings,
    /// Sharing and keeping this world, and opening another.
    Worlds,
    /// The lessons and the challenges.
    Lessons,
    /// Two branches side by side.
    WhatIf,
    /// The tree of all that was played.
    Branches,
}

impl Tab {
    /// Those that have something to show of a world.
    pub fn of(snapshot: &Snapshot) -> impl Iterator<Item = Self> + use<> {
        use Tab::*;
        let (bodies, terrain) = (snapshot.world.has_bodies, snapshot.world.has_terrain());
        let (has_rules, is_lesson) = (snapshot.details.rules.is_some(), snapshot.details.lesson.is_some());
        let is_a_board = has_rules && !terrain;
        let tabs = [
            (Rules, is_a_board),
            (Species, snapshot.world.has_species),
            (Story, true),
            (Family, bodies),
            (Collection, bodies),
            (Workshop, bodies),
            (View, !is_a_board),
            (Settings, true),
            (Worlds, true),
            (Lessons, true),
            (WhatIf, true),
            (Branches, true),
            (Rules, terrain && (has_rules || !is_lesson)),
        ];
        tabs.into_iter().filter_map(|(tab, shown)| shown.then_some(tab))
    }

    pub(super) fn label(self) -> String {
        if self == Self::WhatIf { "What if".into() } else { format!("{self:?}") }
    }

    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::Species => "A field guide to every species that has lived here",
            Self::Story => "What has happened, and charts of the whole run",
            Self::Family => "Who descends from whom",
            Self::Collection => "The bodies that you have kept",
            Self::Rules => "Draw the rules that this world follows",
            Self::Workshop => "Design a body and release it",
            Self::View => "Maps, and what the colours of bodies stand for",
            Self::Settings => "Change the laws of this world",
            Self::Worlds => "Share, save, or open another world",
            Self::Lessons => "Short lessons and challenges",
            Self::WhatIf => "Fork the world, change one thing, and watch both",
            Self::Branches => "Every way that this world has gone",
        }
    }

    pub(super) fn topic(self, guide: &Guide) -> Option<Topic> {
        match self {
            Self::Species => Some(Topic::Species(guide.page)),
            Self::Story => Some(Topic::Charts),
            Self::Family => Some(Topic::Family),
            Self::Settings => Some(Topic::Settings),
            Self::Worlds => Some(Topic::Autosaves),
            Self::WhatIf => Some(Topic::Comparison),
            Self::Rules | Self::Collection | Self::Workshop | Self::View | Self::Lessons | Self::Branches => {
                None
            }
        }
    }
}
