//! Small pictures of numbers.

use bevy_egui::egui::{Color32, Pos2, ProgressBar, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::theme;

pub(super) const ROW: f32 = 13.0;

/// A bar from the middle for a value within ±1, and a white mark for another value to set beside it.
pub(super) fn signed_bar(ui: &mut Ui, width: f32, value: f32, mark: Option<f32>) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::hover());
    let (track, painter) = (rect.shrink2(vec2(0.0, 2.5)), ui.painter());
    let x = |value: f32| track.center().x + value.clamp(-1.0, 1.0) * (track.width() / 2.0 - 1.0);
    painter.rect_filled(track, 2, theme::WELL);
    painter.vline(x(0.0), track.y_range(), Stroke::new(1.0, theme::LINE));
    painter.rect_filled(
        Rect::from_two_pos(pos2(x(0.0), track.top()), pos2(x(value), track.bottom())),
        2,
        theme::signed(value),
    );
    if let Some(mark) = mark {
        painter.vline(x(mark), rect.y_range().shrink(1.0), Stroke::new(2.0, theme::BRIGHT));
    }
    response
}

/// A bar from the left for a share from 0 to 1.
pub(super) fn share_bar(ui: &mut Ui, share: f32, colour: Color32) -> Response {
    let (track, response) = ui.allocate_exact_size(vec2(ui.available_width(), 6.0), Sense::hover());
    ui.painter().rect_filled(track, 3, theme::WELL);
    ui.painter().rect_filled(
        track.with_max_x(track.left() + track.width() * share.clamp(0.0, 1.0)),
        3,
        colour,
    );
    response
}

/// Values from zero up, the latest on the right, in a strip with room for `capacity` of them.
pub(super) fn sparkline(
    ui: &mut Ui,
    values: impl ExactSizeIterator<Item = f32> + Clone,
    capacity: usize,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::hover());
    let (inner, most) = (rect.shrink(3.0), values.clone().fold(1e-6, f32::max));
    let places = (capacity.saturating_sub(values.len())..).map(|index| index as f32 / (capacity - 1) as f32);
    let points: Vec<Pos2> =
        places.zip(values).map(|(x, value)| inner.lerp_inside(vec2(x, 1.0 - value / most))).collect();
    ui.painter().rect_filled(rect, 4, theme::WELL);
    ui.painter().add(Shape::line(points, Stroke::new(1.0, theme::TEXT)));
    response
}

/// The share of a long job that is done, and a Cancel button. It says whether that was pressed.
pub(super) fn job_bar(ui: &mut Ui, words: &str, share: f32) -> bool {
    ui.ctx().request_repaint();
    ui.add(
        ProgressBar::new(share).desired_width((ui.available_width() - 90.0).clamp(40.0, 230.0)).text(words),
    );
    ui.button("Cancel").clicked()
}
