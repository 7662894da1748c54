//! A body's nodes and springs close up, facing right, with its muscles at work and its ungrown nodes faint.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Align2, FontId, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType};

use super::theme;
use crate::picture::palette;
use crate::view::Portrait;

pub(super) fn show(ui: &mut Ui, body: &Portrait, size: egui::Vec2) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Shape"));
    response.on_hover_text(
        "Muscles warm as they contract and cool as they stretch. Faint nodes are still to grow.",
    );
    let (frame, genome, painter) = (&body.frame, &body.genome, ui.painter_at(rect));
    painter.rect_filled(rect, 6, theme::WELL);

    let mut nodes = frame.nodes().to_vec();
    for node in nodes.len()..genome.nodes.len() {
        nodes.push(frame.bud(genome, node, nodes[frame.anchor(node)]));
    }
    // The genome sets the scale, so that the picture does not breathe with the muscles.
    let mean = |points: &[Vec2]| points.iter().sum::<Vec2>() / points.len() as f32;
    let inherited: Vec<_> = genome.nodes.iter().map(|node| node.at).collect();
    let extent =
        inherited.iter().fold(Vec2::splat(0.4), |extent, &node| extent.max((node - mean(&inherited)).abs()));
    let scale = ((Vec2::new(size.x, size.y) / 2.0 - 10.0) / (extent * 1.3)).min_element();
    let (middle, unturn) = (mean(&nodes), Vec2::new(frame.heading().x, -frame.heading().y));
    let at = |node: usize| {
        rect.center() + egui::Vec2::from((unturn.rotate(nodes[node] - middle) * scale).to_array())
    };

    let (grown, skin) = (frame.nodes().len(), theme::colour(palette::lineage(body.life.descent.lineage)));
    for spring in &genome.springs {
        let ends = [at(spring.a.into()), at(spring.b.into())];
        match spring.port {
            _ if usize::from(spring.a.max(spring.b)) >= grown => {
                painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::LINE), 3.0, 3.0));
            }
            None => _ = painter.line_segment(ends, Stroke::new(1.5, theme::FAINT)),
            Some(port) => {
                let activation = frame.activation(port);
                let colour = theme::colour(palette::muscle(palette::WOOL, activation));
                painter.line_segment(ends, Stroke::new(4.5 - 2.0 * activation, colour));
                let label = ends[0].lerp(ends[1], 0.5);
                painter.circle_filled(label, 6.5, colour);
                painter.text(
                    label,
                    Align2::CENTER_CENTER,
                    port + 1,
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
        painter.circle_filled(at(0) + egui::vec2(3.0, side), 1.5, theme::PANEL);
    }
}
