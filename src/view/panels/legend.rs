//! What is drawn over the world to explain it, and the key to that.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Context, Painter, Sense, Stroke, StrokeKind, Ui, vec2};

use super::point;
use super::theme::{self, count, faint, sides};
use crate::engine::{Bitfield, Edges, Place};
use crate::ground::{Grass, Wind};
use crate::picture::{Overlay, Viewpoint, palette};
use crate::rewrite::Board;
use crate::view::Stage;

pub(super) fn mark_the_world(painter: &Painter, stage: &Stage) {
    let view = &stage.view;
    let painter =
        painter.with_clip_rect(egui::Rect::from_min_max(point(view.shown().min), point(view.shown().max)));
    if let Some(wind) = stage.world.get::<Wind>().filter(|_| stage.style.overlay == Some(Overlay::WIND)) {
        let lattice = (0..=view.size.y as i32 / 44)
            .flat_map(|y| (0..=view.size.x as i32 / 44).map(move |x| IVec2::new(x, y)));
        for pixel in lattice.map(|at| (at.as_vec2() + 0.5) * 44.0) {
            let push = view
                .world_from_screen(pixel)
                .map_or(Vec2::ZERO, |place| wind.at(place).clamp_length_max(1.2))
                * 34.0;
            painter.arrow(point(pixel - push / 2.0), point(push).to_vec2(), Stroke::new(1.2, Color32::WHITE));
        }
    }
    if let Some(grass) = stage.world.get::<Grass>().filter(|_| stage.style.nodes) {
        outline_nodes(&painter, &grass.tiles, view);
    }
    if let Some((board, rule)) = stage.world.get::<Board>().zip(stage.desk.editor.shown) {
        for cell in board.matches(rule).take(5000) {
            painter.circle_stroke(
                point(view.screen_from_world(Place::centre(cell))),
                (0.5 * view.zoom).max(2.0),
                Stroke::new(1.0, Color32::WHITE),
            );
        }
    }
    if let Some((_, place)) = stage.walker.and_then(|id| stage.walker_place(id)) {
        painter.circle_stroke(
            point(view.screen_from_world(place)),
            (0.6 * stage.world.resource::<crate::herd::HerdLaw>().room).min(0.9) * view.zoom + 5.0,
            Stroke::new(1.5, Color32::WHITE),
        );
    }
}

/// The nodes that are stored, down to those a few pixels wide. Deeper ones are warmer.
fn outline_nodes(painter: &Painter, field: &Bitfield, view: &Viewpoint) {
    let tile_pixels = view.zoom / Grass::TILES as f32;
    let (middle, reach) = (
        Grass::tile_at(view.centre),
        (view.shown().size().max(view.size.min(view.world_rect().size())) / tile_pixels).as_ivec2() + 1,
    );
    let reach = if field.edges() == Edges::Torus { reach / 2 + 1 } else { reach };
    let within = (view.centre.offset * Grass::TILES as f32).fract();
    for middle in field.images_of(middle) {
        field.walk(IRect { min: middle - reach, max: middle + reach }, |block| {
            let (corner, side) = (
                view.size / 2.0 + ((block.corner - middle).as_vec2() - within) * tile_pixels,
                block.side as f32 * tile_pixels,
            );
            if !block.is_full() {
                let colour = theme::colour(palette::ramp(1.0 - (block.side.ilog2() as f32 - 3.0) / 15.0));
                painter.rect_stroke(
                    egui::Rect::from_min_size(point(corner), vec2(side, side)),
                    0,
                    Stroke::new(1.0, colour),
                    StrokeKind::Inside,
                );
            }
            side > 40.0
        });
    }
}

pub(super) fn show(ctx: &Context, room: egui::Rect, stage: &Stage) {
    let overlay = stage.style.overlay.filter(|overlay| overlay.reader(&stage.world).is_some());
    let (ends, grass) =
        (stage.style.colouring.ends(), stage.world.get::<Grass>().filter(|_| stage.style.nodes));
    if overlay.is_none() && ends.is_none() && grass.is_none() {
        return;
    }
    super::card(ctx, "legend", room, Align2::RIGHT_BOTTOM, 240.0, |ui| {
        if let Some(Overlay { label, unit, range: [least, most], .. }) = overlay {
            ramp(ui, &format!("Ground: {label}"), unit, [&least.to_string(), &most.to_string()]);
        }
        if let Some(ends) = ends {
            ramp(ui, &format!("Bodies: {}", stage.style.colouring.label()), "", ends);
        }
        if let Some(grass) = grass {
            ramp(ui, "Stored nodes of the grass", "", ["32,768 cells wide", "1 cell"]);
            memory(ui, &grass.tiles);
        }
    });
}

/// What the grass takes, beside what a flat field of bits would.
pub(super) fn memory(ui: &mut Ui, field: &Bitfield) {
    let size = |bytes: u64| match bytes {
        ..10_000_000 => format!("{} bytes", count(bytes)),
        10_000_000..1_000_000_000 => format!("{} MiB", bytes >> 20),
        _ => format!("{} GiB", bytes >> 30),
    };
    sides(ui, theme::label("grass takes"), size(field.bytes()));
    sides(ui, theme::label("a flat field would"), size(field.size().as_u64vec2().element_product() / 8));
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
