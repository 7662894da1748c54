//! The world card: the time, the mass audit, the readings, and a tab for each of the larger panels.

use bevy_egui::egui::{CollapsingHeader, Label, Rect, RichText, Sense, Ui, vec2};

use super::theme::{self, count, faint, sides};
use super::{Tab, family, legend, looks, rule_editor, settings, story, workshop, worlds};
use crate::engine::Reading;
use crate::runner::details::{Overview, mass_colours};
use crate::view::Stage;

/// The readings that show without being asked for.
const HEADLINES: [&str; 9] =
    ["bodies", "species", "hunters", "lineages", "walkers", "sick", "alight", "rewrites", "matches"];

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, narrow: bool) {
    let snapshot = stage.snapshot();
    let (overview, tick) = (&snapshot.details.overview, snapshot.status.tick);
    let title: String = snapshot.world.title.chars().take(16).collect();
    sides(
        ui,
        RichText::new(title).heading().color(theme::BRIGHT),
        faint(format!("seed {}", snapshot.world.seed)),
    );
    let pace = if !stage.pace().is_playing() {
        "paused".into()
    } else {
        format!("{:.0} a second", stage.pace().measured)
    };
    sides(ui, format!("Tick {}", count(tick)), faint(pace));
    let roomy = !narrow && stage.panels.tab.is_none();
    if let Some([day, season]) = overview.day_and_season.filter(|_| roomy) {
        let nights = ["mild nights", "darker nights", "deep nights", "paler nights"]
            [((8 * (tick % season) / season).div_ceil(2) % 4) as usize];
        sides(ui, format!("Day {} · season {}", count(tick / day + 1), tick / season + 1), faint(nights));
    }
    audit(ui, overview, roomy);
    if roomy {
        readings(ui, overview, stage.panels.frame_work);
    }

    ui.add_space(5.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding = vec2(5.0, if narrow { 7.0 } else { 3.0 });
        for tab in Tab::of(&snapshot) {
            let is_open = stage.panels.tab == Some(tab);
            if ui.add(bevy_egui::egui::Button::new(format!("{tab:?}")).selected(is_open)).clicked() {
                stage.panels.tab = (!is_open).then_some(tab);
            }
        }
    });
    let Some(tab) = stage.panels.tab else { return };
    ui.push_id(format!("{tab:?}"), |ui| match tab {
        Tab::Story => story::show(ui, stage),
        Tab::Family => family::show(ui, stage),
        Tab::Rules => rule_editor::show(ui, stage),
        Tab::Workshop => workshop::show(ui, stage),
        Tab::View => looks::show(ui, stage),
        Tab::Settings => settings::show(ui, stage),
        Tab::Worlds => worlds::show(ui, stage),
    });
}

fn readings(ui: &mut Ui, overview: &Overview, frame_work: f32) {
    let row = |ui: &mut Ui, key: &str, reading: Reading| {
        let value = if let Reading::Count(number) = reading { count(number) } else { reading.to_string() };
        sides(ui, theme::label(key.replace('_', " ")), value);
    };

    ui.add_space(5.0);
    // Where there are species, they say more than lineages do.
    let has_species = overview.reading("species").is_some();
    let is_headline = |key: &str| HEADLINES.contains(&key) && !(has_species && key == "lineages");
    for key in HEADLINES.into_iter().filter(|key| is_headline(key)) {
        overview.reading(key).into_iter().for_each(|reading| row(ui, key, reading));
    }
    if let Some(bytes) = overview.grass_bytes.filter(|_| overview.is_only_grass) {
        legend::memory(ui, bytes);
    }
    CollapsingHeader::new(faint("More readings")).show_unindented(ui, |ui| {
        sides(ui, theme::label("a frame's own work"), format!("{frame_work:.1} ms"));
        let others = overview.readings.iter().filter(|(key, _)| !is_headline(key));
        others.for_each(|(key, reading)| row(ui, key, *reading));
    });
}

fn audit(ui: &mut Ui, overview: &Overview, roomy: bool) {
    if overview.mass.is_empty() {
        return;
    }
    let total: u64 = overview.mass.iter().map(|(_, units)| units).sum();
    let verdict = match overview.mass_breach {
        None => RichText::new("exact").color(theme::GOOD),
        Some(tick) => RichText::new(format!("wrong at tick {}", count(tick))).color(theme::BAD),
    };
    ui.add_space(if roomy { 5.0 } else { 0.0 });
    sides(ui, format!("Mass {}", count(total)), verdict);
    if !roomy {
        return;
    }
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
