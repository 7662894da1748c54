//! The brushes that laws offer in the window.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Registrar;

/// How the window offers an act that takes a disc of cells: as a brush to click or drag with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    /// The name of the act that each dab makes.
    pub act: String,
    /// What it does, for a tooltip.
    pub meaning: String,
    /// Its radius in cells, until the player changes that.
    pub radius: u8,
    /// Whether dragging makes more dabs.
    pub strokes: bool,
}

impl Tool {
    /// A tool that paints as it is dragged.
    pub fn brush(act: &str, radius: u8, meaning: &str) -> Self {
        Self { act: act.into(), meaning: meaning.into(), radius, strokes: true }
    }

    /// A tool that acts once for each click.
    pub fn stamp(act: &str, radius: u8, meaning: &str) -> Self {
        Self { strokes: false, ..Self::brush(act, radius, meaning) }
    }

    /// The words on its button: the act's name, with a capital.
    pub fn label(&self) -> String {
        let mut letters = self.act.chars().map(|letter| if letter == '_' { ' ' } else { letter });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

/// The tools of the laws that are on, in the order that they were registered.
#[derive(Resource, Default, Deref)]
pub(crate) struct Tools(Vec<Tool>);

impl Registrar<'_> {
    /// Offers one of this law's acts in the window, in place of any earlier tool for the same act.
    pub fn tool(&mut self, tool: Tool) -> &mut Self {
        let tools = &mut self.world.get_resource_or_init::<Tools>().into_inner().0;
        tools.retain(|earlier| earlier.act != tool.act);
        tools.push(tool);
        self
    }
}
