//! The tooltip of a cell.

use bevy_egui::egui::{RichText, Ui};

use super::theme::{self, faint, label, sides};
use crate::runner::details::CellDetails;

/// What a cell of the world holds: in words, or else with every number.
pub(in crate::view) fn cell_card(
    ui: &mut Ui,
    CellDetails { cell, kind, facts, rows }: &CellDetails,
    in_full: bool,
) {
    ui.set_width(theme::font(ui, 170.0).size);
    sides(ui, RichText::new(kind).color(theme::BRIGHT), faint(format!("cell {}, {}", cell.x, cell.y)));
    if in_full {
        rows.iter().for_each(|(name, value)| sides(ui, label(name), value));
    } else {
        facts.iter().for_each(|fact| _ = ui.label(fact));
    }
}
