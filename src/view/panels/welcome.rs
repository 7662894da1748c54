//! What a newcomer is told first: one sentence, and a few things to try.

use bevy_egui::egui::{Label, RichText, Ui};

use super::icons::{self, Icon};
use super::{Tab, theme};
use crate::runner::Choice;
use crate::view::Stage;

/// It goes for good once the player has done anything that it suggests, or has closed it.
pub(super) fn is_due(stage: &mut Stage) -> bool {
    stage.panels.is_welcomed |=
        stage.tool.is_some() || stage.panels.tab.is_some() || stage.is_card_open() || stage.is_watching();
    let snapshot = stage.snapshot();
    !stage.panels.is_welcomed
        && snapshot.status.living != Some(0)
        && snapshot.details.lesson.is_none()
        && snapshot.other.is_none()
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let world = stage.snapshot().world.clone();
    let sentence = match world.has_bodies {
        true => {
            "These creatures evolve over the generations, and each has a small brain that learns as it lives."
        }
        false => &world.about,
    };
    ui.add(Label::new(RichText::new(sentence).size(theme::font(ui, 16.0).size).color(theme::BRIGHT)).wrap());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = if stage.panels.is_compact { 2.0 } else { 10.0 };
        ui.spacing_mut().interact_size.y = 46.0;
        if world.has_bodies && icons::button(ui, Icon::BODY, "Open a brain", false).clicked() {
            stage.find(Choice::Example);
        }
        if (world.has_bodies || world.has_walkers)
            && icons::button(ui, Icon::WATCH, "Take a tour", false).clicked()
        {
            stage.watch();
        }
        match world.tool("fire") {
            Some(fire) => {
                _ = icons::button(ui, Icon::FIRE, "Start a fire", false)
                    .clicked()
                    .then(|| stage.pick_up(fire))
            }
            None if world.has_bodies
                && icons::button(ui, Icon::BRUSH, "Design your own", false).clicked() =>
            {
                stage.panels.tab = Some(Tab::Workshop);
            }
            None => {}
        }
        icons::button(ui, Icon::BOOK, "Learn", false)
            .clicked()
            .then(|| stage.panels.tab = Some(Tab::Lessons));
        stage.panels.is_welcomed |= icons::button(ui, Icon::CLOSE, "Dismiss", false).clicked();
    });
}
