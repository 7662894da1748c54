//! The picture's own strokes in a panel, so that portraits and keys look as the world does.

use std::f32::consts::TAU;

use bevy_egui::egui::{
    self, Label, Painter, Pos2, Rect, Response, RichText, Sense, Shape, Ui, WidgetInfo, WidgetType, vec2,
};

use super::{point, theme};
use crate::picture::{Finish, Stroke, Symbol};
use crate::runner::details::Resident;

/// Draws strokes that were made around the origin.
pub(super) fn paint(painter: &Painter, strokes: &[Stroke], middle: Pos2) {
    const STEPS: u8 = 7;
    for stroke in strokes {
        let (shrink, fade) = if stroke.finish == Finish::SOFT { (0.6, 0.55) } else { (1.0, 1.0) };
        let colour = theme::colour(stroke.colour.truncate()).gamma_multiply(stroke.colour.w * fade);
        let ([from, to], [first, last]) =
            (stroke.ends.map(|end| middle + point(end).to_vec2()), stroke.radii.map(|it| it * shrink));
        let length = from.distance(to);
        painter.add(match stroke.finish {
            Finish::RING => Shape::circle_stroke(from, first, (1.0, colour)),
            _ if length <= (first - last).abs() + 0.01 => Shape::circle_filled(from, first.max(last), colour),
            _ => {
                // The outline leaves each end's circle where it is tangent to both.
                let (along, turn) = ((to - from).angle(), ((first - last) / length).acos());
                let arcs =
                    [(from, first, along + turn, TAU - 2.0 * turn), (to, last, along - turn, 2.0 * turn)];
                let outline = arcs.into_iter().flat_map(|(centre, radius, start, sweep)| {
                    (0..=STEPS).map(move |step| {
                        centre
                            + radius * egui::Vec2::angled(start + sweep * f32::from(step) / f32::from(STEPS))
                    })
                });
                Shape::convex_polygon(outline.collect(), colour, egui::Stroke::NONE)
            }
        });
    }
}

/// Some strokes on a patch of ground.
pub(super) fn portrait(ui: &mut Ui, strokes: &[Stroke], size: egui::Vec2) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Portrait"));
    on_the_ground(ui.painter(), rect, strokes);
}

fn on_the_ground(painter: &Painter, rect: Rect, strokes: &[Stroke]) {
    painter.rect_filled(rect, 6, theme::GROUND);
    paint(&painter.with_clip_rect(rect), strokes, rect.center());
}

/// A symbol, with its name, and with what it means too if `explains`.
pub(super) fn symbol(ui: &mut Ui, symbol: Symbol, explains: bool) {
    let [name, meaning] = symbol.words();
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(18.0, 18.0), Sense::hover());
        paint(ui.painter(), &symbol.strokes(9.0), rect.center());
        ui.add(Label::new(RichText::new(name).small().color(theme::TEXT)).extend()).on_hover_text(meaning);
        explains.then(|| ui.add(Label::new(theme::faint(meaning)).wrap()));
    });
}

/// A button with a species' or a lineage's portrait, name and numbers.
pub(super) fn resident(ui: &mut Ui, resident: &Resident) -> Response {
    let height = ui.spacing().interact_size.y.max(theme::font(ui, 38.0).size);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &resident.name));
    let (painter, size) = (ui.painter_at(rect), point(Resident::PORTRAIT).to_vec2());
    response.hovered().then(|| painter.rect_filled(rect, 6, theme::WELL));
    on_the_ground(&painter, egui::Align2::LEFT_CENTER.align_size_within_rect(size, rect), &resident.portrait);
    let (font, middle) = (theme::font(ui, 13.5), rect.left_center() + vec2(size.x + 8.0, 0.0));
    let number = painter.text(
        rect.right_center() - vec2(4.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        theme::count(resident.members.into()),
        font.clone(),
        theme::TEXT,
    );
    let painter = painter.with_clip_rect(rect.with_max_x(number.left() - 4.0));
    let corner = if resident.role.is_empty() { egui::Align2::LEFT_CENTER } else { egui::Align2::LEFT_BOTTOM };
    painter.text(middle, corner, &resident.name, font, theme::colour(resident.colour));
    painter.text(middle, egui::Align2::LEFT_TOP, &resident.role, theme::font(ui, 11.5), theme::FAINT);
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
