//! What the program has to say: offers, messages, progress, the first hint, and the help.

use bevy_egui::egui::{self, Align2, Context, Label, Modal, ProgressBar, Rect, RichText, Ui};

use super::autosaves;
use super::theme::{self, count};
use crate::body::Census;
use crate::view::Stage;
use crate::view::input::CONTROLS;

pub(super) fn show(ctx: &Context, room: Rect, stage: &mut Stage) {
    let unkept = stage.autosaves.problem().map(|problem| {
        format!(
            "Autosaves are not working, so use Save under Worlds before you leave. The cause is: {problem}"
        )
    });
    let standing: Vec<_> = stage.world.notices().chain(unkept).collect();
    let living = stage.world.get::<Census>().map(Census::living);
    let hint =
        !stage.desk.has_selected && stage.tool.is_none() && stage.desk.tab.is_none() && living > Some(0);
    let offer = stage.autosaves.offer.clone();
    let seeking = stage.pace.running_to.clone().filter(|ticks| ticks.end > ticks.start + 30);
    if !(hint
        || living == Some(0)
        || offer.is_some()
        || seeking.is_some()
        || standing.len() + stage.messages.len() > 0)
    {
        return help(ctx, stage);
    }
    super::card(ctx, "notices", room, Align2::CENTER_TOP, room.width().min(400.0), |ui| {
        ui.spacing_mut().item_spacing.y = 7.0;
        if let Some(ticks) = seeking {
            let share =
                stage.world.tick().saturating_sub(ticks.start) as f32 / (ticks.end - ticks.start) as f32;
            if row(ui, format!("Playing on to tick {}", count(ticks.end)), &["Stop"]).is_some() {
                stage.stop_seeking();
            }
            ui.add(ProgressBar::new(share).desired_height(6.0));
        }
        if let Some(left) = offer {
            let words = format!("You left {} at tick {}.", left.title(), count(left.tick()));
            let buttons = |ui: &mut Ui| ["Not now", "Continue"].map(|label| ui.button(label).clicked());
            let [declined, accepted] = autosaves::row(ui, &mut stage.desk.autosaves, &left, words, buttons);
            stage.autosaves.offer.take_if(|_| declined || accepted);
            accepted.then(|| stage.autosaves.fetch(left));
        }
        if hint && row(ui, "Click a body to open its brain.", &["Show me"]).is_some() {
            stage.select_best(|_, _, life, _| Some(life.energy as f32));
            stage.go_to_selected();
        }
        if living == Some(0) {
            extinction(ui, stage);
        }
        standing.into_iter().for_each(|notice| _ = ui.colored_label(theme::BAD, notice));
        stage.messages.retain(|message| match message.is_bad {
            true => row(ui, RichText::new(&message.words).color(theme::BAD), &["OK"]).is_none(),
            false => row(ui, &message.words, &[]).is_none(),
        });
    });
    help(ctx, stage);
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

fn extinction(ui: &mut Ui, stage: &mut Stage) {
    let alive =
        stage.world.get::<crate::engine::Trends>().and_then(|trends| trends.of("bodies")).unwrap_or_default();
    let thriving =
        alive.iter().rfind(|[_, bodies]| *bodies >= 20.0).or(alive.iter().find(|[_, bodies]| *bodies > 0.0));
    match row(
        ui,
        RichText::new("No body is alive.").color(theme::BAD),
        &["Reseed", "Rewind"][..1 + usize::from(thriving.is_some())],
    ) {
        Some("Rewind") => stage.seek(thriving.map_or(0, |[tick, _]| *tick as u64).saturating_sub(1)),
        Some(_) => {
            let (middle, radius) =
                (stage.view.centre.cell, (stage.view.space.size().max_element() / 2).min(60));
            stage.act(serde_json::json!({ "act": "bodies", "x": middle.x, "y": middle.y, "radius": radius, "count": 3 * radius + 1 }), false);
        }
        None => {}
    }
}

fn help(ctx: &Context, stage: &mut Stage) {
    if !stage.desk.helping {
        return;
    }
    let modal = Modal::new("help".into()).frame(theme::card()).show(ctx, |ui| {
        ui.set_width((ctx.viewport_rect().width() - 44.0).clamp(100.0, 400.0));
        ui.label(RichText::new("Controls").heading().color(theme::BRIGHT));
        ui.add_space(4.0);
        CONTROLS.into_iter().for_each(|(control, effect)| theme::sides(ui, control, theme::faint(effect)));
        ui.add_space(6.0);
        ui.label(theme::faint("Take a brush from the bar, and drag on the world. Click the timeline to go back; whatever you do there starts a new branch. Drop a save, a scene, a rule set or a genome here to open it."));
        ui.add_space(4.0);
        ui.button("Back to the world").clicked()
    });
    stage.desk.helping = !(modal.inner || modal.backdrop_response.clicked());
}
