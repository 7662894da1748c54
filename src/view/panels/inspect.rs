//! Inspect: the whole living brain. Neurons are sized by their activity, and weights shine with their signal.

use bevy_egui::egui::{
    Align2, Color32, FontId, Painter, Pos2, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use super::diagram::{Diagram, Wire};
use super::theme::{self, faint, sides};
use super::{distance, patches};
use crate::runner::BodyDetails;
use crate::view::Stage;

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, body: &BodyDetails, height: f32) {
    stage.panels.inspecting = !ui.button("Back to the card").clicked();
    let mut diagram = Diagram::of(&body.mind, &body.genome.policy, &body.genome.model);
    diagram.wires.retain(|wire| diagram.neurons[wire.from].is_shown && diagram.neurons[wire.to].is_shown);
    let shown = || diagram.neurons.iter().enumerate().filter(|(_, neuron)| neuron.is_shown);
    let records = body.mind.records.as_ref().map_or(0.0, |records| {
        22.0 + records.table().len().div_ceil(patches::WIDE) as f32 * ui.available_width()
            / patches::WIDE as f32
    });
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), (height - records - 160.0).max(280.0)),
        Sense::hover(),
    );
    response.widget_info(|| {
        WidgetInfo::labeled(
            WidgetType::Image,
            true,
            format!("{} neurons and {} weights", shown().count(), diagram.wires.len()),
        )
    });

    let (field, painter) = (rect.shrink2(vec2(78.0, 0.0)).with_min_y(rect.top() + 34.0), ui.painter());
    let at = |neuron: usize| field.lerp_inside(diagram.neurons[neuron].at.to_array());
    for (column, (title, x)) in Diagram::COLUMNS.into_iter().enumerate() {
        // In a narrow card, every other title goes on a second line.
        let lower = if column % 2 == 1 && field.width() < 300.0 { 15.0 } else { 0.0 };
        painter.text(
            pos2(field.lerp_inside([x, 0.0]).x, rect.top() + 2.0 + lower),
            Align2::CENTER_TOP,
            title,
            FontId::proportional(12.5),
            theme::BRIGHT,
        );
    }
    let pointer = response.hover_pos();
    let neuron = pointer.and_then(|pointer| {
        shown().map(|(neuron, _)| neuron).find(|&neuron| at(neuron).distance(pointer) < 9.0)
    });
    let shine = |wire: &Wire| match neuron {
        Some(neuron) if wire.from != neuron && wire.to != neuron => 0.0,
        Some(_) => 0.2 + 0.8 * wire.signal.abs().min(1.0),
        None => 0.02 + 0.8 * wire.signal.abs().min(1.0).powf(0.65),
    };
    for wire in diagram.wires.iter().filter(|wire| shine(wire) > 0.0) {
        let colour = if wire.is_gate {
            theme::GOOD
        } else if wire.signal == 0.0 {
            theme::FAINT
        } else {
            theme::signed(wire.signal)
        };
        painter.line_segment(
            [at(wire.from), at(wire.to)],
            Stroke::new(1.0 + shine(wire), colour.gamma_multiply(shine(wire))),
        );
    }
    for (index, cell) in shown() {
        let most = (0.48 * cell.room * field.height()).min(11.0);
        sphere(painter, at(index), 2.0 + (most - 2.0) * cell.activity.abs().min(1.0).sqrt(), cell.activity);
        if cell.side != 0.0 && (field.width() > 320.0 || cell.at.x != 0.5) {
            let corner = if cell.side < 0.0 { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
            painter.text(
                at(index) + vec2(cell.side * (most + 4.0), 0.0),
                corner,
                &cell.name,
                FontId::proportional(11.5),
                theme::TEXT,
            );
        }
    }

    let name = |neuron: usize| &diagram.neurons[neuron].name;
    let passing = |pointer: Pos2| {
        diagram
            .wires
            .iter()
            .filter(|wire| distance(pointer, [at(wire.from), at(wire.to)]) < 2.0)
            .max_by(|a, b| a.signal.abs().total_cmp(&b.signal.abs()))
    };
    let words = neuron
        .map(|neuron| format!("{}: {:+.3}", name(neuron), diagram.neurons[neuron].activity))
        .or_else(|| {
            let Wire { from, to, weight, signal, is_gate } = *passing(pointer?)?;
            Some(format!(
                "{} to {}{}: weight {weight:+.3}, signal {signal:+.3}",
                name(from),
                if is_gate { "the gate of " } else { "" },
                name(to)
            ))
        });
    words
        .map(|words| bevy_egui::egui::Tooltip::for_widget(&response).at_pointer().show(|ui| ui.label(words)));
    ui.label(faint(
        "The policy turns senses into movement, and the model predicts what comes next. Orange is above zero and blue below; \
         green lines set how long a neuron remembers.",
    ));
    if records > 0.0 {
        sides(ui, "Record cells", faint("this reading's code is lit"));
        patches::records(ui, &body.mind, patches::WIDE);
    }
}

/// Lit from the north-west.
fn sphere(painter: &Painter, at: Pos2, radius: f32, activity: f32) {
    let colour = theme::LINE.lerp_to_gamma(theme::signed(activity), (4.0 * activity.abs()).min(1.0));
    painter.circle_filled(at, radius, colour.lerp_to_gamma(Color32::BLACK, 0.4));
    for (size, light) in [(0.8, 0.0), (0.5, 0.22), (0.22, 0.6)] {
        painter.circle_filled(
            at - vec2(0.35, 0.45) * radius * (1.0 - size),
            radius * size,
            colour.lerp_to_gamma(Color32::WHITE, light),
        );
    }
}
