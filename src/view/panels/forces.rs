//! The forces on a walker or a body in the last tick, as arrows and as a list.

use bevy::math::Vec2;
use bevy_egui::egui::{Color32, Pos2, RichText, Sense, Stroke, Ui, vec2};

use super::theme::{self, faint, sides};
use super::{point, shape};
use crate::body::Lineage;
use crate::picture::palette;
use crate::runner::BodyDetails;

/// The colour of a force's arrows and of its row.
pub(super) fn colour(row: usize) -> Color32 {
    theme::colour(palette::lineage(Lineage([0, 2, 6, 8, 4, 1, 10, 5, 7][row % 9])))
}

pub(super) fn row(ui: &mut Ui, row: usize, name: &str, strength: f32) {
    sides(ui, RichText::new(name).color(colour(row)), format!("{strength:.2}"));
}

const USUAL: [&str; 4] = ["springs", "grip", "contact", "jostling"];

/// An arrow for each force at each node.
pub(super) fn on_a_body(ui: &mut Ui, body: &BodyDetails) {
    let pushes = &body.pushes;
    if pushes.is_empty() {
        ui.label(faint(if body.death.is_none() {
            "They show from the next tick."
        } else {
            "None, now that it is dead."
        }));
        return;
    }
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 170.0), Sense::hover());
    let (painter, nodes) = (ui.painter_at(rect), body.frame.nodes());
    let middle = nodes.iter().sum::<Vec2>() / nodes.len() as f32;
    let reach = body
        .genome
        .nodes
        .iter()
        .map(|node| node.at.length())
        .chain(nodes.iter().map(|node| node.distance(middle)))
        .fold(1.0, f32::max);
    let points: Vec<Pos2> =
        nodes.iter().map(|&node| rect.center() + point((node - middle) * 75.0 / reach).to_vec2()).collect();
    let springs =
        body.genome.springs.iter().filter(|spring| usize::from(spring.a.max(spring.b)) < nodes.len());
    let (skin, facing) = (theme::FAINT, point(body.frame.heading()).to_vec2());
    painter.rect_filled(rect, 6, theme::WELL);
    shape::draw(
        &painter,
        &points,
        nodes.len(),
        &springs.copied().collect::<Vec<_>>(),
        skin,
        facing,
        |port| body.frame.activation(port),
    );

    for (place, (name, pushes)) in pushes.iter().enumerate() {
        // Rows come and go, and the usual forces keep their colours.
        let number = USUAL.iter().position(|usual| usual == name).unwrap_or(USUAL.len() + place);
        for (&from, push) in points.iter().zip(pushes).filter(|(_, push)| push.length() > 0.002) {
            let length = (10.0 + 50.0 * push.length().sqrt()).min(60.0);
            painter.arrow(from, point(push.normalize() * length).to_vec2(), Stroke::new(2.0, colour(number)));
        }
        row(ui, number, name, pushes[..nodes.len()].iter().map(|push| push.length()).fold(0.0, f32::max));
    }
    ui.label(faint(
        "Each number is the strongest push on any node, in cells. Grip is what the ground holds back.",
    ));
}
