//! The View tab: overlays, and what the bodies' colours stand for.

use bevy_egui::egui::Ui;

use super::theme::section;
use crate::picture::Colouring;
use crate::view::Stage;

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let world = stage.snapshot().world.clone();
    if !world.overlays.is_empty() {
        section(ui, "Map the ground by", "");
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut stage.style.overlay, None, "nothing");
            world.overlays.iter().for_each(|overlay| {
                _ = ui.selectable_value(&mut stage.style.overlay, Some(overlay.label.clone()), &overlay.label)
            });
        });
    }
    if world.has_bodies {
        section(ui, "Colour bodies by", "like bodies share a colour");
        ui.horizontal_wrapped(|ui| {
            // With no species, their colouring falls back on lineages.
            for colouring in
                Colouring::ALL.into_iter().filter(|&it| world.has_species || it != Colouring::Lineage)
            {
                let is_by_lineage = colouring == Colouring::Species && !world.has_species;
                let label = if is_by_lineage { Colouring::Lineage } else { colouring }.label();
                ui.selectable_value(&mut stage.style.colouring, colouring, label);
            }
        });
    }
    ui.add_space(5.0);
    if world.has_grass {
        ui.checkbox(&mut stage.style.nodes, "Outline the grass's nodes");
    }
    if ui.button("See the whole world").clicked() {
        stage.see_the_whole_world();
    }
}
