//! The key to the maps and the colourings.

use bevy_egui::egui::{self, Align2, Context, Sense, Ui, vec2};

use super::theme::{self, count, faint, sides};
use crate::engine::Overlay;
use crate::picture::palette;
use crate::view::Stage;

pub(super) fn show(ctx: &Context, room: egui::Rect, stage: &Stage) {
    let (snapshot, style) = (stage.snapshot(), &stage.style);
    let overlay =
        snapshot.world.overlays.iter().find(|overlay| Some(&overlay.label) == style.overlay.as_ref());
    let ends = style.colouring.ends().filter(|_| snapshot.world.has_bodies);
    let grass = snapshot.details.overview.grass_bytes.filter(|_| style.nodes);
    if overlay.is_none() && ends.is_none() && grass.is_none() {
        return;
    }
    super::card(ctx, "legend", room, Align2::RIGHT_BOTTOM, 240.0, |ui| {
        if let Some(Overlay { label, unit, range }) = overlay {
            ramp(
                ui,
                &format!("Ground: {label}"),
                unit,
                [&range.start().to_string(), &range.end().to_string()],
            );
        }
        if let Some(ends) = ends {
            ramp(ui, &format!("Bodies: {}", style.colouring.label()), "", ends);
        }
        if let Some(bytes) = grass {
            ramp(ui, "Stored nodes of the grass", "", ["32,768 cells wide", "1 cell"]);
            memory(ui, bytes);
        }
    });
}

/// What the grass takes, beside what a flat field of bits would.
pub(super) fn memory(ui: &mut Ui, [taken, flat]: [u64; 2]) {
    let size = |bytes: u64| match bytes {
        ..10_000_000 => format!("{} bytes", count(bytes)),
        10_000_000..1_000_000_000 => format!("{} MiB", bytes >> 20),
        _ => format!("{} GiB", bytes >> 30),
    };
    sides(ui, theme::label("grass takes"), size(taken));
    sides(ui, theme::label("a flat field would"), size(flat));
}

fn ramp(ui: &mut Ui, title: &str, unit: &str, [least, most]: [&str; 2]) {
    sides(ui, title, faint(unit));
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
    for step in 0..48u8 {
        let share = f32::from(step) / 48.0;
        ui.painter().rect_filled(
            rect.with_min_x(rect.left() + share * rect.width()),
            0,
            theme::colour(palette::ramp(share)),
        );
    }
    sides(ui, faint(least), faint(most));
}
