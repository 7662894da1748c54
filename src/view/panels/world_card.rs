//! The world card: the day, who lives here, the key to the picture, and a tab for each of the larger panels.

use bevy_egui::egui::{Button, CollapsingHeader, Grid, Label, RichText, Sides, Ui, vec2};

use super::theme::{self, count, faint, label, sides};
use super::{
    Tab, bar, branches, collection, family, guide, legend, lessons, readings, rule_editor, settings, sketch,
    story, view_tab, what_if, workshop, worlds,
};
use crate::body::Taste;
use crate::engine::Reading;
use crate::picture::Symbol;
use crate::runner::{Choice, Request, Snapshot};
use crate::view::Stage;

pub(super) fn heading(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let title = |ui: &mut Ui| {
        ui.add(Label::new(RichText::new(&snapshot.world.title).heading().color(theme::BRIGHT)).truncate())
    };
    Sides::new()
        .height(22.0)
        .shrink_left()
        .show(ui, title, |ui| ui.label(RichText::new(day(&snapshot)).color(theme::BRIGHT)));
    clock(ui, stage);
    filming(ui, stage);
    ui.add_space(3.0);
    // At one width, so that no tab moves when another opens.
    ui.scope(|ui| {
        ui.set_max_width(ui.available_width().min(256.0 * stage.panels.text_size.scale()));
        tabs(ui, stage);
    });
    ui.add_space(2.0);
}

pub(super) fn contents(ui: &mut Ui, stage: &mut Stage) {
    let Some(tab) = stage.panels.tab else { return overview(ui, stage) };
    ui.push_id(tab as u8, |ui| match tab {
        Tab::Species => guide::show(ui, stage),
        Tab::Story => story::show(ui, stage),
        Tab::Family => family::show(ui, stage),
        Tab::Collection => collection::show(ui, stage),
        Tab::Rules => rule_editor::show(ui, stage),
        Tab::Workshop => workshop::show(ui, stage),
        Tab::View => view_tab::show(ui, stage),
        Tab::Settings => settings::show(ui, stage),
        Tab::Worlds => worlds::show(ui, stage),
        Tab::Lessons => lessons::list(ui, stage),
        Tab::WhatIf => what_if::show(ui, stage),
        Tab::Branches => branches::show(ui, stage),
    });
}

/// The whole card, as the sheet of a small screen.
pub(super) fn menu(ui: &mut Ui, stage: &mut Stage) {
    tabs(ui, stage);
    clock(ui, stage);
    filming(ui, stage);
    overview(ui, stage);
}

/// The little that a small screen shows while no sheet is open.
pub(super) fn summary(ui: &mut Ui, stage: &mut Stage) {
    if stage.tool.is_some() {
        return bar::in_hand(ui, stage);
    }
    filming(ui, stage);
    let snapshot = stage.snapshot();
    let when = if snapshot.details.overview.day_and_season.is_some() {
        day(&snapshot)
    } else {
        snapshot.world.title.clone()
    };
    sides(ui, RichText::new(when).color(theme::BRIGHT), faint(population(&snapshot)));
    snapshot.world.has_species.then(|| groups(ui, &snapshot, false));
}

/// The species or the largest lineages, each by name in its colour.
fn groups(ui: &mut Ui, snapshot: &Snapshot, with_numbers: bool) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal_wrapped(|ui| {
        for resident in snapshot.details.residents.groups.iter().take(8) {
            let name = theme::clipped(&resident.name, 14);
            let words =
                if with_numbers { label(format!("{name} {}", resident.members)) } else { faint(name) };
            ui.add(Label::new(words.color(theme::colour(resident.colour))).extend());
        }
    });
}

fn day(snapshot: &Snapshot) -> String {
    let day = snapshot.details.overview.day_and_season.map(|[day, _]| snapshot.status.tick / day + 1);
    day.map(|day| format!("Day {}", count(day))).unwrap_or_default()
}

fn clock(ui: &mut Ui, stage: &Stage) {
    let pace = if stage.pace().is_playing() {
        format!("{:.0} a second", stage.pace().measured)
    } else {
        "paused".into()
    };
    sides(ui, label(format!("Tick {}", count(stage.snapshot().status.tick))), label(pace));
}

/// While a clip is being recorded, the button that ends it.
fn filming(ui: &mut Ui, stage: &mut Stage) {
    let Some(seconds) = stage.snapshot().status.filmed else { return };
    ui.horizontal(|ui| {
        ui.button("Save the clip").clicked().then(|| stage.send(Request::Film(false)));
        ui.colored_label(theme::BAD, format!("recording, {seconds:.0} s"));
    });
}

fn population(snapshot: &Snapshot) -> String {
    match (snapshot.status.living, snapshot.details.overview.reading("lineages")) {
        (Some(living), _) if snapshot.world.has_species => {
            format!("{} bodies of {} species", count(living), snapshot.details.residents.groups.len())
        }
        (Some(living), Some(lineages)) => format!("{} bodies in {lineages} lineages", count(living)),
        _ => String::new(),
    }
}

fn tabs(ui: &mut Ui, stage: &mut Stage) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.spacing_mut().button_padding.x = if stage.panels.is_compact { 9.0 } else { 5.0 };
        for tab in Tab::of(&stage.snapshot()) {
            let is_open = stage.panels.tab == Some(tab) && !stage.panels.is_compact;
            if ui.add(Button::new(tab.label()).selected(is_open)).on_hover_text(tab.meaning()).clicked() {
                (stage.panels.tab, stage.panels.tray) = ((!is_open).then_some(tab), None);
                stage.panels.is_compact.then(|| stage.select(Choice::Nothing));
            }
        }
        stage.panels.helping |= stage.panels.is_compact && ui.button("Help").clicked();
    });
}

fn overview(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let (world, overview) = (&snapshot.world, &snapshot.details.overview);
    // A lesson's card takes most of the room, so only the largest groups are named.
    if snapshot.details.lesson.is_some() && !stage.panels.is_compact {
        return groups(ui, &snapshot, true);
    }
    if world.has_bodies {
        theme::section(ui, "Who lives here", &population(&snapshot));
    }
    for resident in &snapshot.details.residents.groups {
        sketch::resident(ui, resident)
            .on_hover_text("Meet one")
            .clicked()
            .then(|| stage.find(resident.choice));
    }
    let is_above_zero = |key| matches!(overview.reading(key), Some(Reading::Count(1..)));
    for key in ["walkers", "sick", "alight", "rewrites", "matches"]
        .into_iter()
        .filter(|&key| !world.has_bodies && is_above_zero(key))
    {
        overview.reading(key).into_iter().for_each(|reading| readings::row(ui, key, reading));
    }
    if let Some(bytes) = overview.grass_bytes.filter(|_| overview.is_only_grass) {
        legend::memory(ui, bytes);
    }

    let is_plain = stage.style.overlay.is_none();
    let key = [
        (
            world.has_habitats && is_plain,
            &[Symbol::Meadow, Symbol::Thicket, Symbol::Grove, Symbol::Shallows][..],
        ),
        (world.has_flavours && is_plain, &Taste::FLAVOURS.map(Symbol::Flower)),
        (world.has_flavours, &[Symbol::Bitter]),
        (is_above_zero("kills"), &[Symbol::Bite]),
        (is_above_zero("walkers"), &[Symbol::Walker]),
        (is_above_zero("carrion"), &[Symbol::Carrion]),
        (is_above_zero("sick") || is_above_zero("sick_bodies"), &[Symbol::Sick, Symbol::Taint]),
        (is_above_zero("alight"), &[Symbol::Fire]),
        (is_above_zero("ash"), &[Symbol::Ash]),
    ];
    let numbers = CollapsingHeader::new(label("Numbers")).show_unindented(ui, |ui| readings::show(ui, stage));
    stage.panels.shows_numbers = numbers.body_returned.is_some();
    let symbols: Vec<_> =
        key.iter().filter(|(applies, _)| *applies).flat_map(|(_, symbols)| symbols.iter()).collect();
    let column = ui.available_width() / 3.0 - 5.0;
    Grid::new("key").min_col_width(column).min_row_height(18.0).spacing([6.0, 3.0]).show(ui, |ui| {
        for row in symbols.chunks(3) {
            row.iter().for_each(|&&symbol| sketch::symbol(ui, symbol, false));
            ui.end_row();
        }
    });
}
