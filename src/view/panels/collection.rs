//! The Collection tab: bodies that the player has kept, which outlast their worlds.

use bevy_egui::egui::{Label, Ui};

use super::autosaves::{date, delete_button};
use super::theme::{self, faint};
use super::{point, sketch};
use crate::autosave::SavedDesign;
use crate::body::Genome;
use crate::picture::{Coat, Pose, palette};
use crate::runner::Request;
use crate::runner::details::Resident;
use crate::view::Stage;

/// Enough for a few to live through their first days.
const RELEASED: u8 = 12;

impl Stage {
    /// Adds a genome to the collection.
    pub(super) fn collect(&mut self, name: String, genome: &Genome) {
        self.say(format!("{name} is in your collection."));
        let design = SavedDesign { name, genome: genome.clone(), is_collected: true }.into();
        self.last_change = self.connection.send(Request::KeepDesign { design, edited_from: None });
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let designs = stage.snapshot().details.designs.clone();
    ui.label(faint("Press Keep on a body's card to add it here. It stays when you leave this world, to release in any other."));
    for (stamp, SavedDesign { name, genome, .. }) in designs.iter().filter(|(_, design)| design.is_collected)
    {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            let strokes = Pose::at_rest(genome, Resident::PORTRAIT)
                .strokes(genome, &Coat::plain(palette::WARM, genome));
            sketch::portrait(ui, &strokes, point(Resident::PORTRAIT).to_vec2());
            ui.vertical(|ui| {
                ui.add(Label::new(name).truncate());
                ui.label(theme::faint(format!("{} nodes · {}", genome.nodes.len(), date(*stamp))));
            });
        });
        ui.horizontal(|ui| {
            ui.button(format!("Release {RELEASED}")).clicked().then(|| stage.release(genome, name, RELEASED));
            if ui.button("Edit").clicked() {
                stage.open_in_workshop(genome.clone());
            }
            if delete_button(ui, &mut stage.panels.deleting, format!("design {stamp}")) {
                stage.send(Request::DeleteDesign(genome.clone().into()));
            }
        });
    }
}
