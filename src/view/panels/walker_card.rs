//! A walker's card.

use bevy::math::Vec2;
use bevy_egui::egui::{Sense, Stroke, Ui, vec2};

use super::theme::{self, faint, label, sides};
use super::{card, forces, point};
use crate::meetings::Health;
use crate::picture::palette;
use crate::runner::WalkerDetails;
use crate::view::Stage;

pub(super) fn heading(ui: &mut Ui, stage: &mut Stage, walker: &WalkerDetails) {
    card::creature_title(ui, stage, &format!("Walker {}", walker.id), faint(""), true);
}

pub(super) fn show(ui: &mut Ui, WalkerDetails { velocity, in_sight, health, pushes, .. }: &WalkerDetails) {
    ui.label(faint(
        "A walker follows a few rules that keep a herd together. It has no brain, and does not evolve.",
    ));
    sides(ui, label("cells a tick"), format!("{:.3}", velocity.length()));
    sides(ui, label("others in sight"), in_sight.to_string());
    if let Some(health) = health {
        sides(
            ui,
            label("health"),
            match health {
                Health::Well => "well",
                Health::Sick { .. } => "sick",
                Health::Over { .. } => "immune",
            },
        );
    }

    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 170.0), Sense::hover());
    let painter = ui.painter_at(rect);
    let along = |way: Vec2| point(way).to_vec2();
    painter.rect_filled(rect, 6, theme::WELL);
    painter.circle_filled(rect.center(), 9.0, theme::colour(palette::WOOL));
    painter.circle_filled(rect.center() + along(velocity.normalize_or(Vec2::X)) * 10.0, 4.5, theme::FAINT);
    theme::section(ui, "Forces", "as shares of its steering");
    for (index, (name, push)) in pushes.iter().enumerate() {
        let strength = push.length();
        if strength > 0.005 {
            painter.arrow(
                rect.center(),
                along(push.normalize()) * (12.0 + 48.0 * strength.sqrt()).min(82.0),
                Stroke::new(2.0, forces::colour(index)),
            );
        }
        forces::row(ui, index, name, strength);
    }
    if pushes.is_empty() {
        ui.label(faint("They show from the next tick."));
    }
}
