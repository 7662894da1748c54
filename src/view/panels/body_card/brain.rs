//! The tabs of a body's card that show its brain, as it is on this tick.

use bevy_egui::egui::{Grid, Ui};

use crate::brain::layout::*;
use crate::runner::BodyDetails;
use crate::view::panels::diagram::prediction_name;
use crate::view::panels::meters::{self, ROW, signed_bar};
use crate::view::panels::patches;
use crate::view::panels::theme::{self, explain, faint, section, sides};

/// A name and a bar for each of these of the model's outputs that the body has.
fn rows(ui: &mut Ui, body: &BodyDetails, outputs: usize, bar: impl Fn(&mut Ui, usize, f32)) {
    let names = theme::font(ui, 76.0).size;
    let width = ui.available_width() - names - 10.0;
    Grid::new(outputs).min_row_height(ROW).min_col_width(names).spacing([8.0, 1.0]).show(ui, |ui| {
        for output in (0..outputs).filter(|output| body.mind.known() & (1 << output) != 0) {
            ui.label(faint(prediction_name(output)));
            bar(ui, output, width);
            ui.end_row();
        }
    });
}

pub(super) fn senses(ui: &mut Ui, body: &BodyDetails) {
    explain(
        ui,
        "All that its brain is told: orange above zero and blue below. A strain is how far a muscle is stretched.",
    );
    rows(ui, body, READINGS, |ui, sense, width| {
        let reading = body.mind.input[sense];
        signed_bar(ui, width, reading, None).on_hover_text(format!("{reading:+.3}"));
    });
}

pub(super) fn prediction(ui: &mut Ui, body: &BodyDetails) {
    explain(
        ui,
        "Its brain guesses how each sense will change. The white mark is its last guess, and the bar is what happened.",
    );
    // Most changes are small, so the scale is stretched near zero.
    let stretched = |change: f32| change.signum() * change.abs().sqrt();
    rows(ui, body, PREDICTIONS, |ui, output, width| {
        let (expected, outcome) = (body.mind.forecast().expected()[output], body.mind.outcome[output]);
        signed_bar(ui, width, stretched(outcome), Some(stretched(expected))).on_hover_text(format!(
            "predicted {expected:+.3}, outcome {outcome:+.3}, on a square-root scale"
        ));
    });
    let surprise = body.mind.forecast().surprise();
    let [error, if_no_change] =
        [surprise.total, surprise.total_if_no_change].map(|sum| sum / surprise.moments.max(1) as f64);
    sides(ui, format!("Error over its life {error:.4}"), "");
    ui.label(faint(format!("It would be {if_no_change:.4} by always guessing no change.")));
    meters::sparkline(ui, body.errors.iter().copied(), BodyDetails::ERRORS_KEPT)
        .on_hover_text("The error at each recent tick");
}

pub(super) fn patches(ui: &mut Ui, body: &BodyDetails) {
    let brain = &body.mind;
    explain(ui, "Its brain is two small networks. Each disc is a neuron: orange above zero and blue below.");
    section(ui, "Policy", "turns senses into movement");
    patches::cortices(ui, &body.genome.policy, brain.policy_window.latest());
    section(ui, "Model", "predicts what it will sense next");
    patches::cortices(ui, &body.genome.model, brain.forecast().window().latest());
    if brain.records.is_some() {
        section(ui, "Records", "notes of the model's mistakes");
        patches::records(ui, brain, patches::NARROW);
    }
}

pub(super) fn plan(ui: &mut Ui, body: &BodyDetails) {
    let brain = &body.mind;
    let how = match brain.plan.len() {
        0 => "It makes no plans, and acts on reflex.".into(),
        ticks => format!(
            "It imagines {ticks} ticks ahead, a row for each. The white mark is what its reflexes proposed."
        ),
    };
    explain(ui, &format!("{how} A muscle is told to lengthen in orange, and to shorten in blue."));
    let ports: Vec<_> =
        (0..MOTORS).filter(|&port| port == MOUTH || body.frame.muscles() & (1 << port) != 0).collect();
    let width = (ui.available_width() - 4.0 * 6.0) / 4.0;
    Grid::new("motor").min_row_height(ROW).min_col_width(width).spacing([6.0, 0.0]).show(ui, |ui| {
        for ports in ports.chunks(4) {
            ports.iter().for_each(|&port| _ = ui.label(faint(INPUT_NAMES[MOTOR + port])));
            ui.end_row();
            for &port in ports {
                let (proposed, executed) = (brain.proposal[port], brain.motor()[port]);
                signed_bar(ui, width, executed, brain.temperament.plans().then_some(proposed))
                    .on_hover_text(format!("proposed {proposed:+.2}, executed {executed:+.2}"));
            }
            ui.end_row();
            for (ahead, commands) in brain.plan.iter().enumerate().skip(1).filter(|_| !brain.asleep) {
                for command in ports.iter().filter_map(|&port| commands.get(port)) {
                    signed_bar(ui, width, *command, None)
                        .on_hover_text(format!("planned for {ahead} ticks on: {command:+.2}"));
                }
                ui.end_row();
            }
        }
    });
}
