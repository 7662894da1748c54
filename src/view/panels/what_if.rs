//! The What if tab: forking the world, and how the two branches differ.

use bevy::math::Vec3;
use bevy_egui::egui::{self, Align2, Context, Label, Mesh, Rect, RichText, ScrollArea, Sense, Ui, vec2};

use super::theme::{self, count, faint, section};
use super::{charts, luck, point, worlds};
use crate::picture::palette;
use crate::runner::details::{Chart, Comparison, DifferenceMap};
use crate::runner::{OtherPicture, Request};
use crate::view::Stage;

const GROUND: Vec3 = palette::MEAL;
const CREATURES: Vec3 = palette::SICK_WOOL;

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let Some(other) = &snapshot.other else {
        ui.label("What if one thing were different? Fork the world, change one of the two, and watch both go on side by side.");
        if ui.button("Fork the world here").clicked() {
            stage.pause(true);
            stage.send(Request::WhatIf);
            stage.panels.tab.take_if(|_| stage.panels.is_compact);
        }
        return theme::explain(
            ui,
            "To see two branches that you have already played, use Compare under Branches.",
        );
    };
    let Some(comparison) = Option::as_ref(&snapshot.details.comparison) else { return };
    let is_changed = snapshot.details.history.branches.iter().any(|row| row.is_compared && !row.is_current);
    let state = match comparison.are_identical {
        Some(true) if is_changed => "The two are identical so far, bit for bit.",
        Some(true) => {
            "The two are identical, bit for bit. Change the What if side with a tool or a setting, and press Play."
        }
        None if !is_changed => "Nothing has been changed yet. Use a tool or a setting on the What if side.",
        _ => "Any difference comes from what was changed.",
    };
    ui.add(Label::new(format!("Forked at tick {}. {state}", count(other.fork))).wrap());
    let chosen = &mut stage.panels.compared_reading;
    let differs = |chart: &&Chart| {
        chart.series.first().map(|it| &it.points) != chart.series.last().map(|it| &it.points)
    };
    let charts = || comparison.charts.iter();
    let shown = charts().find(|chart| chart.title == *chosen).or(charts().find(differs)).or(charts().next());
    if let Some(shown) = shown {
        charts::show(ui, shown);
        let readings = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for chart in charts() {
                let button = theme::short_button(ui, &chart.title).selected(chart.title == shown.title);
                ui.add(button).clicked().then(|| chart.title.clone_into(chosen));
            }
        };
        ScrollArea::horizontal().show(ui, |ui| ui.horizontal(readings));
        luck::show(ui, stage, &shown.title);
    }
    map(ui, &comparison.map);
    ui.horizontal_wrapped(|ui| {
        worlds::share_and_save(ui, stage);
        let end = ui.button("Stop comparing").on_hover_text("Both stay, under Branches");
        end.clicked().then(|| stage.send(Request::Compare(None)));
    });
    worlds::link(ui, stage);
}

fn map(ui: &mut Ui, DifferenceMap { size, ground, creatures }: &DifferenceMap) {
    let differing = ground.iter().zip(creatures).filter(|&(&share, &creature)| share > 0 || creature).count();
    let percent = (100 * differing).div_ceil(ground.len());
    section(ui, "Where they differ", &format!("{percent}% of the world, now"));
    ui.horizontal_wrapped(|ui| {
        ui.label(faint("the ground").color(theme::colour(GROUND)));
        ui.label(faint("creatures").color(theme::colour(CREATURES)));
    });
    let side = (ui.available_width() / size.x as f32).min(130.0 / size.y as f32);
    let (rect, response) = ui.allocate_exact_size(side * vec2(size.x as f32, size.y as f32), Sense::hover());
    let words = format!("They differ in {percent}% of the world");
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, &words));
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(rect, theme::WELL);
    for (index, (&share, &creature)) in (0..).zip(ground.iter().zip(creatures)) {
        let corner = rect.min + side * vec2((index % size.x) as f32, (index / size.x) as f32);
        let square = Rect::from_min_size(corner, egui::Vec2::splat(side));
        if share > 0 {
            let strength = 0.25 + 0.75 * f32::from(share) / 255.0;
            mesh.add_colored_rect(square, theme::WELL.lerp_to_gamma(theme::colour(GROUND), strength));
        }
        creature.then(|| mesh.add_colored_rect(square.shrink(0.2 * side), theme::colour(CREATURES)));
    }
    ui.painter().add(mesh);
}

/// Frames and names each pane.
pub(super) fn label_the_panes(ctx: &Context, stage: &Stage) {
    let snapshot = stage.snapshot();
    let Some((panes, OtherPicture { tick, .. })) = stage.panes().zip(snapshot.other.as_ref()) else { return };
    let rows = &snapshot.details.history.branches;
    let names =
        [rows.iter().find(|row| row.is_compared), rows.iter().find(|row| row.is_current && !row.is_compared)];
    for (side, (pane, row)) in panes.into_iter().zip(names).enumerate() {
        let (pane, colour) =
            (Rect::from_min_max(point(pane.min), point(pane.max)), theme::colour(Comparison::COLOURS[side]));
        let mut words = Comparison::NAMES[side].to_owned();
        words.extend(
            row.and_then(|row| row.name.as_ref()).map(|name| format!(": {}", theme::clipped(name, 16))),
        );
        if side == 0 && *tick < snapshot.status.tick {
            words += &format!(", catching up: tick {}", count(*tick));
        }
        ctx.layer_painter(egui::LayerId::background()).rect_stroke(
            pane,
            0,
            (2.0, colour),
            egui::StrokeKind::Outside,
        );
        let label =
            egui::Area::new(egui::Id::new(("pane", side))).pivot(Align2::LEFT_TOP).fixed_pos(pane.min);
        label.order(egui::Order::Background).interactable(false).fade_in(false).show(ctx, |ui| {
            let frame = egui::Frame::new().fill(theme::PANEL).inner_margin(vec2(7.0, 3.0));
            frame.show(ui, |ui| ui.add(Label::new(RichText::new(words).color(colour)).extend()));
        });
    }
}
