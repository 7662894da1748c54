//! The View tab: overlays, and what the bodies' colours stand for.

use bevy_egui::egui::Ui;

use super::theme::section;
use crate::body::Census;
use crate::ground::Grass;
use crate::picture::{Colouring, Overlay};
use crate::view::Stage;

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let overlays: Vec<_> =
        Overlay::ALL.into_iter().filter(|overlay| overlay.reader(&stage.world).is_some()).collect();
    if !overlays.is_empty() {
        section(ui, "Map the ground by", "");
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut stage.style.overlay, None, "nothing");
            overlays.into_iter().for_each(|overlay| {
                _ = ui.selectable_value(&mut stage.style.overlay, Some(overlay), overlay.label)
            });
        });
    }
    if stage.world.get::<Census>().is_some() {
        section(ui, "Colour bodies by", "like bodies share a colour");
        ui.horizontal_wrapped(|ui| {
            Colouring::ALL.map(|colouring| {
                ui.selectable_value(&mut stage.style.colouring, colouring, colouring.label())
            })
        });
    }
    ui.add_space(5.0);
    if stage.world.get::<Grass>().is_some() {
        ui.checkbox(&mut stage.style.nodes, "Outline the grass's nodes");
    }
    if ui.button("See the whole world").clicked() {
        stage.see_the_whole_world();
    }
}
