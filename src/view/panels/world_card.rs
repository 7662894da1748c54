//! The world card: the time, the mass audit, and every law's readings.

use bevy_egui::egui::{CollapsingHeader, Color32, Rect, RichText, Sense, Ui, vec2};

use super::theme::{self, count, faint, sides};
use crate::engine::{Ledger, Reading};
use crate::ground::SunLaw;
use crate::picture::palette;
use crate::view::Stage;

pub(super) const WIDTH: f32 = 196.0;

/// The readings that show without being asked for.
const HEADLINES: [&str; 6] = ["bodies", "lineages", "walkers", "sick", "drops", "alight"];

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, roomy: bool) {
    let name = std::path::Path::new(&stage.scene.name).file_stem().unwrap_or_default().to_string_lossy();
    sides(
        ui,
        RichText::new(name).heading().color(theme::BRIGHT),
        faint(format!("seed {}", stage.scene.seed.0)),
    );
    let tick = stage.world.tick();
    let day =
        stage.world.get::<SunLaw>().map(|sun| format!(" · day {}", count(tick / u64::from(sun.day) + 1)));
    let pace =
        if stage.pace.paused { "paused".into() } else { format!("{:.0} a second", stage.pace.measured) };
    sides(ui, format!("Tick {}{}", count(tick), day.unwrap_or_default()), faint(pace));
    audit(ui, stage.world.resource(), roomy);

    let readings = stage.world.readings();
    let row = |ui: &mut Ui, (key, reading): (&str, Reading)| {
        let value = if let Reading::Count(number) = reading { count(number) } else { reading.to_string() };
        sides(ui, RichText::new(key.replace('_', " ")).color(theme::FAINT), value);
    };
    let is_headline = |(key, _): &(&str, Reading)| roomy && HEADLINES.contains(key);
    ui.add_space(5.0);
    if readings.get("bodies") == Some(0.0) {
        ui.colored_label(theme::BAD, "No body is alive.");
    }
    readings.iter().filter(is_headline).for_each(|reading| row(ui, reading));
    CollapsingHeader::new(faint("More readings")).show_unindented(ui, |ui| {
        readings.iter().filter(|reading| !is_headline(reading)).for_each(|reading| row(ui, reading));
    });
}

fn audit(ui: &mut Ui, ledger: &Ledger, roomy: bool) {
    if ledger.accounts().is_empty() {
        return;
    }
    let verdict = match ledger.first_breach() {
        None => RichText::new("exact").color(theme::GOOD),
        Some(tick) => RichText::new(format!("wrong at tick {}", count(tick))).color(theme::BAD),
    };
    ui.add_space(5.0);
    sides(ui, format!("Mass {}", count(ledger.counted())), verdict);
    if !roomy {
        return;
    }
    let colours =
        [palette::SOIL, palette::SPARSE_FOOD.lerp(palette::RICH_FOOD, 0.3), palette::WARM, palette::COOL]
            .map(theme::colour);
    let accounts =
        || ledger.accounts().iter().zip(colours.into_iter().chain(std::iter::repeat(Color32::GRAY)));
    let share = |units: u64| units as f32 / ledger.counted().max(1) as f32;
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
        for (&(place, units), colour) in accounts() {
            ui.label(faint(format!("{place} {:.0}%", 100.0 * share(units))).color(colour))
                .on_hover_text(format!("{} units", count(units)));
        }
    });
}
