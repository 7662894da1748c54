//! The world card: the time, the mass audit, the readings, and a tab for each of the larger panels.

use bevy_egui::egui::{CollapsingHeader, Color32, Rect, RichText, Sense, Ui, vec2};

use super::theme::{self, count, faint, sides};
use super::{Tab, family, legend, looks, rule_editor, settings, story, workshop, worlds};
use crate::engine::{Ledger, Reading};
use crate::ground::{Grass, SunLaw, Terrain};
use crate::picture::palette;
use crate::view::Stage;

/// The readings that show without being asked for.
const HEADLINES: [&str; 7] = ["bodies", "lineages", "walkers", "sick", "alight", "rewrites", "matches"];

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, narrow: bool) {
    let (scene, tick) = (&stage.timeline.scene, stage.world.tick());
    let title: String = scene.title().chars().take(16).collect();
    sides(ui, RichText::new(title).heading().color(theme::BRIGHT), faint(format!("seed {}", scene.seed.0)));
    let pace = if stage.pace.paused && !stage.is_seeking() {
        "paused".into()
    } else {
        format!("{:.0} a second", stage.pace.measured)
    };
    sides(ui, format!("Tick {}", count(tick)), faint(pace));
    let roomy = !narrow && stage.desk.tab.is_none();
    if let Some(sun) = stage.world.get::<SunLaw>().filter(|_| roomy) {
        let (day, season) = (u64::from(sun.day), u64::from(sun.season));
        let nights = ["mild nights", "darker nights", "deep nights", "paler nights"]
            [((8 * (tick % season) / season).div_ceil(2) % 4) as usize];
        sides(ui, format!("Day {} · season {}", count(tick / day + 1), tick / season + 1), faint(nights));
    }
    audit(ui, stage.world.resource(), roomy);
    if roomy {
        readings(ui, stage);
    }

    ui.add_space(5.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding = vec2(5.0, if narrow { 7.0 } else { 3.0 });
        for tab in Tab::of(&stage.world) {
            let is_open = stage.desk.tab == Some(tab);
            if ui.add(bevy_egui::egui::Button::new(format!("{tab:?}")).selected(is_open)).clicked() {
                stage.desk.tab = (!is_open).then_some(tab);
            }
        }
    });
    stage.desk.editor.shown = None;
    let Some(tab) = stage.desk.tab else { return };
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

fn readings(ui: &mut Ui, stage: &mut Stage) {
    let moment = stage.moment();
    let readings = stage.desk.readings.get(moment, || stage.world.readings());
    let row = |ui: &mut Ui, (key, reading): (&str, Reading)| {
        let value = if let Reading::Count(number) = reading { count(number) } else { reading.to_string() };
        sides(ui, theme::label(key.replace('_', " ")), value);
    };

    ui.add_space(5.0);
    for headline in HEADLINES {
        readings.iter().filter(|&(key, _)| key == headline).for_each(|reading| row(ui, reading));
    }
    if let Some(grass) = stage.world.get::<Grass>().filter(|_| stage.world.get::<Terrain>().is_none()) {
        legend::memory(ui, &grass.tiles);
    }
    CollapsingHeader::new(faint("More readings")).show_unindented(ui, |ui| {
        sides(ui, theme::label("a frame's own work"), format!("{:.1} ms", stage.pace.frame_work));
        readings.iter().filter(|(key, _)| !HEADLINES.contains(key)).for_each(|reading| row(ui, reading));
    });
}

/// A colour for each place that holds mass, in the ledger's order.
pub(super) fn mass_colours() -> impl Iterator<Item = Color32> {
    let colours =
        [palette::SOIL, palette::SPARSE_FOOD.lerp(palette::RICH_FOOD, 0.3), palette::WARM, palette::COOL];
    colours.map(theme::colour).into_iter().chain(std::iter::repeat(Color32::GRAY))
}

fn audit(ui: &mut Ui, ledger: &Ledger, roomy: bool) {
    if ledger.accounts().is_empty() {
        return;
    }
    let verdict = match ledger.first_breach() {
        None => RichText::new("exact").color(theme::GOOD),
        Some(tick) => RichText::new(format!("wrong at tick {}", count(tick))).color(theme::BAD),
    };
    ui.add_space(if roomy { 5.0 } else { 0.0 });
    sides(ui, format!("Mass {}", count(ledger.counted())), verdict);
    if !roomy {
        return;
    }
    let accounts = || ledger.accounts().iter().zip(mass_colours());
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
