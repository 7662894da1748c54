//! What the program has to say: offers, messages, progress, the welcome, and Watch's captions.

use bevy_egui::egui::{self, Align2, Context, Label, ProgressBar, Rect, RichText, Ui};

use super::card::Card;
use super::theme::{self, count};
use super::{autosaves, welcome};
use crate::runner::Request;
use crate::view::{Message, Stage};

pub(super) fn show(ctx: &Context, room: Rect, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let (details, living) = (&snapshot.details, snapshot.status.living);
    let unkept = details.autosaves.problem.as_ref().map(|problem| {
        format!(
            "Autosaves are not working, so use Save under Worlds before you leave. The cause is: {problem}"
        )
    });
    let standing: Vec<_> = details.overview.notices.iter().cloned().chain(unkept).collect();
    let offer =
        details.autosaves.offer.as_ref().filter(|_| stage.connection.has_done(stage.panels.answered_offer));
    let seeking = stage.pace().running_to.clone().filter(|ticks| ticks.end > ticks.start + 30);
    let welcomes = welcome::is_due(stage) && !stage.panels.is_compact;
    if !(welcomes
        || living == Some(0)
        || offer.is_some()
        || seeking.is_some()
        || standing.len() + stage.messages.len() > 0)
    {
        return;
    }
    if stage.messages.iter().any(Message::is_ageing) {
        // Messages grow old even in an idle window.
        ctx.request_repaint();
    }
    let width = 420.0 * stage.panels.text_size.scale();
    Card::new("notices", room, Align2::CENTER_TOP, width).show_plain(ctx, stage, &mut |ui, stage| {
        ui.spacing_mut().item_spacing.y = 7.0;
        if let Some(ticks) = &seeking {
            let share =
                snapshot.status.tick.saturating_sub(ticks.start) as f32 / (ticks.end - ticks.start) as f32;
            if row(ui, format!("Playing on to tick {}", count(ticks.end)), &["Stop"]).is_some() {
                stage.pause(true);
            }
            ui.add(ProgressBar::new(share).desired_height(6.0));
        }
        if let Some(left) = offer {
            let words = format!("You left {} at tick {}.", left.title, count(left.tick));
            let buttons = |ui: &mut Ui| ["Not now", "Continue"].map(|label| ui.button(label).clicked());
            let [declined, accepted] = autosaves::row(ui, &mut stage.panels.thumbnails, left, words, buttons);
            if declined || accepted {
                let answer =
                    if accepted { Request::Continue(left.id.clone()) } else { Request::DeclineOffer };
                stage.panels.answered_offer = stage.connection.send(answer);
            }
        }
        welcomes.then(|| welcome::show(ui, stage));
        if living == Some(0) {
            extinction(ui, stage, details.overview.last_thriving);
        }
        standing.iter().for_each(|notice| _ = ui.colored_label(theme::BAD, notice));
        stage.messages.retain(|message| match message.is_bad {
            true => row(ui, RichText::new(&message.words).color(theme::BAD), &["OK"]).is_none(),
            false => row(ui, &message.words, &[]).is_none(),
        });
    });
}

/// Rings and describes what the camera is looking at, during Watch.
pub(super) fn caption(ctx: &Context, room: Rect, stage: &mut Stage) {
    if !stage.is_watching() {
        return;
    }
    let snapshot = stage.snapshot();
    let words = snapshot.sight.as_ref().map_or("Looking for something to watch.", |sight| &sight.caption);
    if let Some(sight) = &snapshot.sight {
        let at = super::point(stage.corner() + stage.view.screen_from_world(sight.place));
        theme::ring(ctx, at, 2.6 * stage.view.zoom);
    }
    Card::new("caption", room, Align2::CENTER_BOTTOM, 480.0).show_plain(ctx, stage, &mut |ui, stage| {
        let words = RichText::new(words).size(theme::font(ui, 15.0).size).color(theme::BRIGHT);
        if row(ui, words, &["Next"]).is_some() {
            stage.watch();
        }
    });
}

/// Words with buttons on their right, the first outermost. It gives the one that was pressed.
fn row<'a>(ui: &mut Ui, words: impl Into<RichText>, buttons: &[&'a str]) -> Option<&'a str> {
    let press = |ui: &mut Ui| buttons.iter().copied().filter(|&label| ui.button(label).clicked()).last();
    egui::Sides::new()
        .height(20.0)
        .shrink_left()
        .wrap()
        .show(ui, |ui| ui.add(Label::new(words.into()).wrap()), press)
        .1
}

fn extinction(ui: &mut Ui, stage: &mut Stage, thriving: Option<u64>) {
    match row(
        ui,
        RichText::new("No body is alive.").color(theme::BAD),
        &["Reseed", "Rewind"][..1 + usize::from(thriving.is_some())],
    ) {
        Some("Rewind") => stage.seek(thriving.unwrap_or(0).saturating_sub(1)),
        Some(_) => {
            let (middle, radius) =
                (stage.view.centre.cell, (stage.view.space.size().max_element() / 2).min(60));
            stage.act(serde_json::json!({ "act": "bodies", "x": middle.x, "y": middle.y, "radius": radius, "count": 3 * radius + 1 }), false);
        }
        None => {}
    }
}
