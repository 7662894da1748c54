//! Experiments on a body. Each is an act, which Undo takes back and a link replays.

use bevy_egui::egui::{Grid, Ui};
use serde_json::{Value, json};

use crate::body::Taste;
use crate::brain::layout::Group;
use crate::runner::BodyDetails;
use crate::view::Stage;
use crate::view::panels::theme::{self, section};

const SENSES: [(Group, &str); 5] = [
    (Group::Scent, "smell"),
    (Group::Obstacles, "touch"),
    (Group::Oneself, "hunger, pain and light"),
    (Group::Motion, "its own motion"),
    (Group::Strains, "the feel of its muscles"),
];

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, body: &BodyDetails) {
    if body.death.is_some() {
        return theme::explain(ui, "Only a living body can be experimented on.");
    }
    theme::explain(ui, "These change this one body, and not its children. Undo takes each back.");
    let mut act = |key: &str, value: Value| {
        stage.act(json!({ "act": "experiment", "body": body.id, key: value }), false)
    };
    let mut learns = !body.treatment.cannot_learn;
    ui.checkbox(&mut learns, "It can learn").changed().then(|| act("learning", learns.into()));
    if body.palate.is_some() && body.genome.appetite.is_taster() && learns {
        section(ui, "Give it a taste", "");
        Grid::new("tastes").spacing([6.0, 3.0]).show(ui, |ui| {
            for flavour in Taste::FLAVOURS.map(Taste::name) {
                for kind in ["bitter", "sweet"] {
                    ui.button(format!("{kind} {flavour}")).clicked().then(|| act(kind, flavour.into()));
                }
                ui.end_row();
            }
        });
    }
    section(ui, "Its senses", "untick one to silence it");
    for (sense, label) in SENSES {
        let mut silenced = body.treatment.silenced.clone();
        if ui.checkbox(&mut !silenced.contains(&sense), label).changed() {
            if !silenced.remove(&sense) {
                silenced.insert(sense);
            }
            act("silence", json!(silenced));
        }
    }
}
