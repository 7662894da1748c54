//! The Settings tab: every setting of every law that is on.

use bevy_egui::egui::{CollapsingHeader, ComboBox, Label, RichText, Sides, Ui};
use toml::Value;

use super::fields;
use super::theme::{self, faint};
use crate::engine::{Dial, Limits};
use crate::history::Opening;
use crate::view::Stage;

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    ui.add_space(4.0);
    ui.label(faint(
        "Drag a number, or click it to type. Settings in grey are used only when a world starts.",
    ));
    if !stage.desk.waiting.is_empty()
        && ui.button(format!("Start a new world with {} changed", stage.desk.waiting.len())).clicked()
    {
        let mut scene = stage.scene_now();
        let changed = stage
            .desk
            .waiting
            .iter()
            .try_for_each(|(key, value)| scene.put(key, value.clone(), "the settings", None));
        changed
            .map_err(|error| error.to_string())
            .and_then(|()| stage.change_world(&Opening::Scene(scene)))
            .unwrap_or_else(|problem| stage.warn(problem));
    }
    for law in stage.world.laws().collect::<Vec<_>>() {
        CollapsingHeader::new(law).show_unindented(ui, |ui| {
            stage.world.dials(law).into_iter().for_each(|dial| row(ui, stage, dial))
        });
    }
}

fn row(ui: &mut Ui, stage: &mut Stage, mut dial: Dial) {
    let waiting = stage.desk.waiting.get(&dial.key).cloned();
    let colour = if waiting.is_some() {
        theme::GOOD
    } else if dial.live {
        theme::TEXT
    } else {
        theme::FAINT
    };
    let name = RichText::new(
        dial.key.split_once('.').map_or("", |(_, name)| name).replace('_', " ").replace('.', ": "),
    )
    .color(colour);
    dial.value = waiting.unwrap_or(dial.value);
    let named = |ui: &mut Ui| ui.add(Label::new(name).truncate()).on_hover_text(dial.meaning);
    let (_, changed) = Sides::new()
        .height(19.0)
        .shrink_left()
        .show(ui, named, |ui| control(ui, &dial, &mut stage.desk.turning));
    match changed.filter(|value| *value != dial.value) {
        Some(value) if dial.live => {
            _ = stage.act(serde_json::json!({ "act": "set", "key": dial.key, "value": value }), false)
        }
        Some(value) => _ = stage.desk.waiting.insert(dial.key, value),
        None => {}
    }
}

/// Gives the new value once the player has let go of it.
fn control(ui: &mut Ui, dial: &Dial, turning: &mut Option<(String, f64)>) -> Option<Value> {
    let mut turn = |now: f64, whole: bool| {
        let mut number =
            turning.as_ref().filter(|(key, _)| *key == dial.key).map_or(now, |&(_, number)| number);
        let speed = (now.abs() * 0.01).max(if whole {
            0.1
        } else if now == 0.0 {
            1e-3
        } else {
            0.0
        });
        let (Limits { least, most }, mut rounded) = (dial.limits, number.round() as i64);
        let widget = match whole {
            true => fields::number(ui, &mut rounded, least as i64..=most as i64),
            false => fields::number(ui, &mut number, least..=most)
                .custom_formatter(|number, _| (number as f32).to_string()),
        };
        let response = ui.add(widget.speed(speed)).on_hover_text(dial.meaning);
        let number = if whole { rounded as f64 } else { number };
        if response.dragged() || response.has_focus() {
            *turning = Some((dial.key.clone(), number));
            return None;
        }
        turning.take_if(|(key, _)| *key == dial.key);
        // Leaving a field unchanged reads back its rounded text.
        (number as f32 != now as f32 || (whole && number != now)).then_some(number)
    };
    match &dial.value {
        Value::Integer(now) => turn(*now as f64, true).map(|number| Value::Integer(number.round() as i64)),
        Value::Float(now) => turn(*now, false).map(Value::Float),
        &Value::Boolean(mut on) => ui.checkbox(&mut on, "").changed().then(|| on.into()),
        Value::String(now) if !dial.words.is_empty() => {
            let choose = |ui: &mut Ui| {
                dial.words
                    .iter()
                    .filter(|&word| ui.selectable_label(word == now, *word).clicked())
                    .last()
                    .map(|&word| word.into())
            };
            ComboBox::from_id_salt(&dial.key).selected_text(now).show_ui(ui, choose).inner.flatten()
        }
        other => {
            let text = other.to_string();
            ui.label(faint(if text.len() > 34 { "in the scene's file".into() } else { text }));
            None
        }
    }
}
