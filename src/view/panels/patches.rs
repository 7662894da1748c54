//! The two patches, cortex by cortex, and the record cells.

use bevy_egui::egui::{Rect, Sense, Ui, vec2};

use super::theme::{self, faint};
use crate::brain::layout::Group;
use crate::brain::{Brain, Cortex, PatchGenes, Pulse};
use crate::engine::lanes::LANES;

/// The record cells in a row of the card, and of Inspect.
pub(super) const NARROW: usize = 4 * LANES;
pub(super) const WIDE: usize = 8 * LANES;

/// Each cortex as a row of channels, each sized by its context.
pub(super) fn cortices(ui: &mut Ui, genes: &PatchGenes, pulses: &[Pulse]) {
    let mut channels =
        pulses.iter().flat_map(|pulse| pulse.context.0.into_iter().zip(pulse.retention.0)).zip(1..);
    for cortex in &genes.cortices {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for ((context, retention), number) in channels.by_ref().take(cortex.channels.len()) {
                let (rect, response) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
                ui.painter().circle_filled(rect.center(), 7.0, theme::WELL);
                ui.painter().circle_filled(rect.center(), 6.5 * context.abs().sqrt(), theme::signed(context));
                response.on_hover_ui(|ui| {
                    _ = ui.label(format!(
                        "Channel {number} holds {context:+.2}, and keeps {:.0}% of it each tick",
                        100.0 * retention
                    ))
                });
            }
            ui.add_space(6.0);
            ui.label(faint(reads(cortex)));
        });
    }
}

fn reads(cortex: &Cortex) -> String {
    if cortex.reads.len() == Group::ALL.len() {
        return "reads everything".into();
    }
    format!("reads {}", cortex.reads.iter().map(|group| group.name()).collect::<Vec<_>>().join(", "))
}

/// Every record cell: paler the more that it holds, and lit if this reading's code has it.
pub(super) fn records(ui: &mut Ui, brain: &Brain, columns: usize) {
    let Some(records) = &brain.records else { return };
    let (table, side) = (records.table(), ui.available_width() / columns as f32);
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), side * table.len().div_ceil(columns) as f32),
        Sense::hover(),
    );
    let square = |cell: usize| {
        let corner = rect.min + vec2((cell % columns) as f32, (cell / columns) as f32) * side;
        Rect::from_min_size(corner, vec2(side - 1.0, side - 1.0))
    };
    for (cell, row) in table.iter().enumerate() {
        let held = row.iter().map(|value| value * value).sum::<f32>().sqrt();
        ui.painter().rect_filled(square(cell), 1, theme::WELL.lerp_to_gamma(theme::FAINT, held.min(0.7)));
    }
    for &cell in brain.forecast().code().iter().flat_map(|code| &code.cells) {
        ui.painter().rect_filled(square(cell.into()), 1, theme::GOOD);
    }
    response.on_hover_text(
        "Record cells remember what the model got wrong. The 16 that are lit are this reading's code.",
    );
}
