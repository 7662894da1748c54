//! The mass audit and every reading.

use bevy_egui::egui::{Label, Rect, RichText, Sense, Ui, vec2};

use super::theme::{self, count, faint, label, sides};
use crate::engine::Reading;
use crate::runner::details::{Overview, mass_colours};
use crate::view::Stage;

pub(super) fn show(ui: &mut Ui, stage: &Stage) {
    let snapshot = stage.snapshot();
    let overview = &snapshot.details.overview;
    audit(ui, overview);
    sides(ui, label("seed"), snapshot.world.seed.to_string());
    if let Some([_, season]) = overview.day_and_season {
        sides(ui, label("season"), count(snapshot.status.tick / season + 1));
    }
    overview.readings.iter().for_each(|(key, reading)| row(ui, key, *reading));
    sides(ui, label("a frame's own work"), format!("{:.1} ms", stage.panels.frame_work));
}

pub(super) fn row(ui: &mut Ui, key: &str, reading: Reading) {
    let value = if let Reading::Count(number) = reading { count(number) } else { reading.to_string() };
    sides(ui, label(key.replace('_', " ")), value);
}

fn audit(ui: &mut Ui, overview: &Overview) {
    if overview.mass.is_empty() {
        return;
    }
    let total: u64 = overview.mass.iter().map(|(_, units)| units).sum();
    let verdict = match overview.mass_breach {
        None => RichText::new("exact").color(theme::GOOD),
        Some(tick) => RichText::new(format!("wrong at tick {}", count(tick))).color(theme::BAD),
    };
    sides(ui, format!("Mass {}", count(total)), verdict);
    let accounts = || overview.mass.iter().zip(mass_colours().map(theme::colour));
    let share = |units: u64| units as f32 / total.max(1) as f32;
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 7.0), Sense::hover());
    let mut left = bar.left();
    for (&(_, units), colour) in accounts() {
        let right = left + bar.width() * share(units);
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(left..=(right - 1.0).max(left), bar.y_range()),
            2,
            colour,
        );
        left = right;
    }
    ui.horizontal_wrapped(|ui| {
        for (&(ref place, units), colour) in accounts() {
            ui.add(Label::new(faint(format!("{place} {:.0}%", 100.0 * share(units))).color(colour)).extend())
                .on_hover_text(format!("{} units", count(units)));
        }
    });
}
