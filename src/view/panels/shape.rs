//! A body's nodes and springs close up, facing right, with its muscles at work and its ungrown nodes faint.

use bevy::math::Vec2;
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType,
};

use super::theme;
use crate::body::Spring;
use crate::history::Relative;
use crate::picture::palette;
use crate::runner::BodyDetails;

pub(super) fn show(ui: &mut Ui, body: &BodyDetails, size: egui::Vec2) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Shape"));
    ui.label(theme::faint(
        "A muscle, M, is orange as it lengthens and blue as it shortens. Faint nodes are still to grow.",
    ));
    let (frame, genome, painter) = (&body.frame, &body.genome, ui.painter_at(rect));
    painter.rect_filled(rect, 6, theme::WELL);

    let mut nodes = frame.nodes().to_vec();
    for node in nodes.len()..genome.nodes.len() {
        nodes.push(frame.bud(genome, node, nodes[frame.anchor(node)]));
    }
    // The genome sets the scale, so that the picture does not breathe, unless a stretched body would not fit.
    let mean = |points: &[Vec2]| points.iter().sum::<Vec2>() / points.len() as f32;
    let inherited: Vec<_> = genome.nodes.iter().map(|node| node.at).collect();
    let extent =
        inherited.iter().fold(Vec2::splat(0.4), |extent, &node| extent.max((node - mean(&inherited)).abs()));
    let (middle, unturn) = (mean(&nodes), Vec2::new(frame.heading().x, -frame.heading().y));
    let extent =
        nodes.iter().fold(extent * 1.3, |extent, &node| extent.max(unturn.rotate(node - middle).abs()));
    let scale = ((Vec2::new(size.x, size.y) / 2.0 - 10.0) / extent).min_element();
    let at = |node: usize| {
        rect.center() + egui::Vec2::from((unturn.rotate(nodes[node] - middle) * scale).to_array())
    };

    let (points, skin): (Vec<_>, _) = ((0..nodes.len()).map(at).collect(), theme::colour(body.colour()));
    draw(&painter, &points, frame.nodes().len(), &genome.springs, skin, egui::Vec2::X, |port| {
        frame.activation(port)
    });
}

/// A body whose nodes are at these points, of which the first `grown` have grown.
pub(super) fn draw(
    painter: &Painter,
    nodes: &[Pos2],
    grown: usize,
    springs: &[Spring],
    skin: Color32,
    facing: egui::Vec2,
    activation: impl Fn(u8) -> f32,
) {
    let at = |node: usize| nodes[node];
    for spring in springs {
        let ends = [at(spring.a.into()), at(spring.b.into())];
        match spring.port {
            _ if usize::from(spring.a.max(spring.b)) >= grown => {
                painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::LINE), 3.0, 3.0));
            }
            None => _ = painter.line_segment(ends, Stroke::new(1.5, theme::FAINT)),
            Some(port) => {
                let activation = activation(port);
                let colour = theme::colour(palette::muscle(palette::WOOL, activation));
                painter.line_segment(ends, Stroke::new(4.5 - 2.0 * activation, colour));
                let label = ends[0].lerp(ends[1], 0.5);
                painter.rect_filled(Rect::from_center_size(label, egui::vec2(20.0, 13.0)), 6, colour);
                painter.text(
                    label,
                    Align2::CENTER_CENTER,
                    format!("M{}", port + 1),
                    FontId::proportional(10.0),
                    theme::PANEL,
                );
            }
        }
    }
    for node in (0..nodes.len()).rev() {
        let (radius, fill) =
            (if node == 0 { 8.0 } else { 5.0 }, if node < grown { skin } else { theme::LINE });
        painter.circle(at(node), radius, fill, Stroke::new(1.0, theme::PANEL));
    }
    for side in [-3.0, 3.0] {
        painter.circle_filled(at(0) + facing * 3.0 + facing.rot90() * side, 1.5, theme::PANEL);
    }
}

/// An ancestor's adult shape, as small as a word.
pub(super) fn glyph(painter: &Painter, rect: Rect, body: &Relative, skin: Color32) {
    let bounds = Rect::from_points(&body.nodes.iter().map(|&node| super::point(node)).collect::<Vec<_>>());
    let scale = ((rect.size() - egui::vec2(9.0, 9.0)) / (bounds.size() + egui::vec2(0.01, 0.01))).min_elem();
    let at =
        |node: u8| rect.center() + (super::point(body.nodes[usize::from(node)]) - bounds.center()) * scale;
    painter.rect_filled(rect, 5, theme::WELL);
    body.springs
        .iter()
        .for_each(|spring| _ = painter.line_segment([at(spring.a), at(spring.b)], Stroke::new(1.3, skin)));
    (0..body.nodes.len() as u8)
        .for_each(|node| _ = painter.circle_filled(at(node), if node == 0 { 2.8 } else { 1.5 }, skin));
}
