//! The shapes that a design can start from.

use std::sync::LazyLock;

use bevy_egui::egui::Ui;

use crate::body::{FounderList, founder_in};
use crate::ground::Habitat;
use crate::lab::Design;
use crate::view::Stage;
use crate::view::panels::theme;

/// The least body, the founder, and a member of each of the valley's species.
static STARTS: LazyLock<Vec<(&str, Design)>> = LazyLock::new(|| {
    let sound = |genome| Design::of(genome).expect("the built-in genomes are sound");
    let mut starts = vec![("Two nodes", Design::default())];
    starts.extend(founder_in("patchvale", None).map(|genome| ("Founder", sound(genome))));
    for native in FounderList::open_in("natives", None).iter().flat_map(FounderList::founders) {
        let name = match native.home {
            _ if native.genome.appetite.is_hunter() => "Hunter",
            Some(Habitat::Thicket) => "Dwarf",
            Some(Habitat::Grove) => "Long-neck",
            Some(Habitat::Shallows) => "Filterer",
            _ => "Runner",
        };
        if starts.iter().all(|&(taken, _)| taken != name) {
            starts.push((name, sound(native.genome.clone())));
        }
    }
    starts
});

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x *= 0.65;
        ui.label(theme::label("Start from"));
        for (name, design) in STARTS.iter() {
            ui.button(*name).clicked().then(|| stage.load_design(design.clone()));
        }
    });
}
