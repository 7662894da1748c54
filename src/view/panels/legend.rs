//! The key to the maps and the colourings.

use bevy::math::Vec3;
use bevy_egui::egui::{self, Align2, Context, Sense, Ui, vec2};

use super::card::Card;
use super::theme::{self, count, faint, sides};
use crate::engine::Overlay;
use crate::picture::palette;
use crate::view::Stage;

pub(super) fn show(ctx: &Context, room: egui::Rect, stage: &mut Stage) {
    let (snapshot, style) = (stage.snapshot(), stage.style.clone());
    let overlay =
        snapshot.world.overlays.iter().find(|overlay| Some(&overlay.label) == style.overlay.as_ref());
    let (ends, groups) =
        (style.colouring.ends().filter(|_| snapshot.status.living > Some(0)), &snapshot.figures.groups);
    let grass = snapshot.details.overview.grass_bytes.filter(|_| style.nodes);
    if overlay.is_none() && ends.is_none() && groups.is_empty() && grass.is_none() {
        return;
    }
    let card = Card::new("legend", room, Align2::RIGHT_BOTTOM, 250.0 * stage.panels.text_size.scale());
    card.show_plain(ctx, stage, &mut |ui, _| {
        if let Some(Overlay { label, unit, range }) = overlay {
            let ends = [range.start(), range.end()].map(f32::to_string);
            ramp(ui, [&format!("Ground: {label}"), unit], [&ends[0], &ends[1]], palette::ramp);
        }
        let title = format!("Bodies: {}", style.colouring.label());
        ends.into_iter().for_each(|ends| ramp(ui, [&title, ""], ends, palette::body_ramp));
        (!groups.is_empty()).then(|| sides(ui, title, faint("most in view")));
        for group in groups {
            sides(
                ui,
                faint(&group.name).color(theme::colour(group.colour)),
                faint(count(group.bodies.into())),
            );
        }
        if let Some(bytes) = grass {
            ramp(ui, ["Stored nodes of the grass", ""], ["32,768 cells wide", "1 cell"], palette::ramp);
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

fn ramp(ui: &mut Ui, [title, unit]: [&str; 2], [least, most]: [&str; 2], colour: fn(f32) -> Vec3) {
    sides(ui, title, faint(unit));
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
    for step in 0..48u8 {
        let share = f32::from(step) / 48.0;
        ui.painter().rect_filled(
            rect.with_min_x(rect.left() + share * rect.width()),
            0,
            theme::colour(colour(share)),
        );
    }
    sides(ui, faint(least), faint(most));
}
