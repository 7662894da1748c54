//! The brain card: one body's shape, reading, patches and predictions, as they are on this tick.

use bevy_egui::egui::{CollapsingHeader, Grid, RichText, Sense, Ui, vec2};

use super::meters::{self, ROW, share_bar, signed_bar};
use super::theme::{self, count, faint, section, sides};
use super::{feeding, forces, patches, shape};
use crate::body::{Fate, Gene};
use crate::brain::layout::*;
use crate::runner::{BodyDetails, Choice};
use crate::view::{Errand, Stage};

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, body: &BodyDetails) {
    heading(ui, stage, body);
    ui.horizontal_top(|ui| {
        shape::show(ui, body, vec2(140.0, 92.0));
        ui.add_space(4.0);
        ui.vertical(|ui| life(ui, body));
    });
    feeding::show(ui, body);
    reading(ui, body);
    policy(ui, body);
    model(ui, body);
    ui.add_space(4.0);
    CollapsingHeader::new("Forces on its nodes").show_unindented(ui, |ui| forces::on_a_body(ui, body));
    CollapsingHeader::new("Genes").show_unindented(ui, |ui| genes(ui, body));
    let total: f32 = body.bill.iter().map(|(_, price)| price).sum();
    CollapsingHeader::new(format!("Pays {total:.3} a tick")).id_salt("bill").show_unindented(ui, |ui| {
        for (item, price) in body.bill.iter().filter(|(_, price)| *price > 0.0) {
            sides(ui, faint(item), format!("{price:.4}"));
        }
    });
    CollapsingHeader::new("Ancestors").show_unindented(ui, |ui| ancestors(ui, body));
    let (id, genome) = (body.id, &body.genome);
    ui.horizontal(|ui| {
        if ui.button("Edit in the workshop").clicked() {
            stage.open_in_workshop((***genome).clone());
            stage.select(Choice::Nothing);
        }
        if ui.button("Export genome").clicked() {
            stage
                .errands
                .push(Errand::Export { name: format!("body-{id}.toml"), bytes: genome.to_toml().into() });
        }
    });
}

/// The title and its buttons, and how the body died if it has.
pub(super) fn heading(ui: &mut Ui, stage: &mut Stage, body: &BodyDetails) {
    let close = theme::title(ui, format!("Body {}", body.id), |ui| {
        ui.toggle_value(&mut stage.panels.inspecting, "Inspect")
            .on_hover_text("Every neuron and weight, live");
        ui.add_enabled_ui(body.death.is_none(), |ui| ui.toggle_value(&mut stage.following, "Follow"));
    });
    let how = body.death.map(|fate| match fate {
        Fate::Starved => format!("Starved at tick {}", count(body.tick)),
        Fate::Burnt => format!("Burnt at tick {}", count(body.tick)),
        Fate::KilledBy(killer) => format!("Killed by body {killer}"),
        Fate::Removed => "Taken out of the world".into(),
    });
    let wants_kin = how.is_some_and(|how| {
        ui.horizontal(|ui| ui.colored_label(theme::BAD, how) | ui.button("Go to its nearest kin"))
            .inner
            .clicked()
    });
    if wants_kin {
        stage.find(Choice::KinOf(body.id));
    } else if close {
        stage.select(Choice::Nothing);
    }
}

fn ancestors(ui: &mut Ui, body: &BodyDetails) {
    if body.ancestors.is_empty() {
        ui.label(faint("It is a founder."));
        return;
    }
    ui.horizontal(|ui| {
        for (id, ancestor) in &body.ancestors {
            let (rect, response) = ui.allocate_exact_size(vec2(28.0, 24.0), Sense::hover());
            shape::glyph(ui.painter(), rect, ancestor, theme::colour(body.colour()));
            response.on_hover_text(format!(
                "Body {id}, generation {}, born at tick {}",
                ancestor.generation,
                count(ancestor.born)
            ));
        }
    });
    ui.label(faint("From its parent back to its founder"));
}

fn life(ui: &mut Ui, body: &BodyDetails) {
    let (life, skin) = (&body.life, theme::colour(body.colour()));
    let name = body.species.as_ref().map_or(&body.lineage_name, |species| &species.name);
    sides(
        ui,
        RichText::new(name.chars().take(15).collect::<String>()).color(skin),
        faint(format!("generation {}", life.descent.generation)),
    );
    sides(ui, format!("Energy {}", life.energy), faint(format!("splits at {}", body.genome.split_at)));
    share_bar(ui, life.energy as f32 / body.genome.split_at as f32, skin);
    sides(
        ui,
        format!("Age {}", count(body.tick - life.born)),
        faint(format!("{} of {} nodes", body.frame.nodes().len(), body.genome.nodes.len())),
    );
    ui.label(faint(format!(
        "meals {} · bites {} · children {}",
        count(life.deeds.meals.into()),
        life.deeds.bites,
        life.deeds.children
    )));
    if body.death.is_none() && body.mind.asleep {
        ui.colored_label(theme::signed(-1.0), "Asleep");
    }
}

/// Each thing that it senses, beside what the model said would happen to it and what did.
fn reading(ui: &mut Ui, body: &BodyDetails) {
    const NAMES: f32 = 72.0;
    let brain = &body.mind;
    let width = (ui.available_width() - NAMES - 20.0) / 2.0;
    // Most changes are small, so the scale is stretched near zero.
    let stretched = |change: f32| change.signum() * change.abs().sqrt();
    ui.add_space(5.0);
    Grid::new("reading").min_row_height(ROW).min_col_width(NAMES).spacing([8.0, 1.0]).show(ui, |ui| {
        ui.label(RichText::new("Reading").color(theme::BRIGHT));
        ui.label(faint("now, from -1 to 1"));
        ui.label(RichText::new("Prediction").color(theme::BRIGHT))
            .on_hover_text("The last tick's change, on a square-root scale");
        ui.end_row();
        for output in (0..PREDICTIONS).filter(|output| brain.known() & (1 << output) != 0) {
            if output == GAIN {
                ui.label(faint("energy gain"));
                ui.label("");
            } else {
                ui.label(faint(INPUT_NAMES[output]));
                signed_bar(ui, width, brain.input[output], None)
                    .on_hover_text(format!("{:+.3}", brain.input[output]));
            }
            let (expected, outcome) = (brain.expected[output], brain.outcome[output]);
            signed_bar(ui, width, stretched(outcome), Some(stretched(expected)))
                .on_hover_text(format!("predicted {expected:+.3}, outcome {outcome:+.3}"));
            ui.end_row();
        }
    });
    sides(ui, "", faint("white mark: predicted change · bar: outcome"));
}

fn policy(ui: &mut Ui, body: &BodyDetails) {
    let brain = &body.mind;
    section(ui, "Policy", "proposes the motor");
    patches::cortices(ui, &body.genome.policy, brain.policy_window.latest());
    let ports: Vec<_> =
        (0..MOTORS).filter(|&port| port == MOUTH || body.frame.muscles() & (1 << port) != 0).collect();
    let width = (ui.available_width() - 4.0 * 6.0) / 5.0;
    Grid::new("motor").min_row_height(ROW).min_col_width(width).spacing([6.0, 0.0]).show(ui, |ui| {
        for ports in ports.chunks(5) {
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
    if !brain.plan.is_empty() {
        sides(
            ui,
            faint(format!("Plan, {} ticks", brain.plan.len())),
            faint("white mark: proposed · bars: planned, a row a tick"),
        );
    }
}

fn model(ui: &mut Ui, body: &BodyDetails) {
    let (brain, surprise) = (&body.mind, body.mind.surprise);
    section(ui, "Model", "predicts the next reading");
    patches::cortices(ui, &body.genome.model, brain.model_window.latest());
    patches::records(ui, brain, patches::NARROW);
    let moments = surprise.moments.max(1) as f64;
    let (error, if_no_change) = (surprise.total / moments, surprise.total_if_no_change / moments);
    sides(
        ui,
        format!("Error over its life {error:.4}"),
        faint(format!("{if_no_change:.4} by guessing no change")),
    );
    meters::sparkline(ui, body.errors.iter().copied(), BodyDetails::ERRORS_KEPT)
        .on_hover_text("The error at each recent tick");
}

fn genes(ui: &mut Ui, body: &BodyDetails) {
    let has_appetite = body.palate.is_some() || body.stomach.is_some();
    for gene in Gene::ALL.into_iter().filter(|gene| has_appetite || !gene.is_of_appetite()) {
        sides(ui, faint(gene.name()), gene.show(&body.genome));
    }
}
