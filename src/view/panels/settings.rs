//! The Settings tab: every setting of every law that is on.

use bevy_egui::egui::{CollapsingHeader, ComboBox, Label, RichText, Sides, Ui};
use toml::Value;

use super::fields;
use super::theme::{self, faint};
use crate::runner::Request;
use crate::runner::details::Setting;
use crate::view::Stage;

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    ui.add_space(4.0);
    ui.label(faint(
        "Drag a number, or click it to type. Settings in grey are used only when a world starts.",
    ));
    if !stage.panels.restart_settings.is_empty()
        && ui
            .button(format!("Start a new world with {} changed", stage.panels.restart_settings.len()))
            .clicked()
    {
        stage.send(Request::Restart(stage.panels.restart_settings.clone()));
    }
    stage.panels.sent_settings.retain(|_, (_, sent)| !stage.connection.has_done(*sent));
    for (law, settings) in stage.snapshot().details.settings.iter() {
        CollapsingHeader::new(law)
            .show_unindented(ui, |ui| settings.iter().for_each(|setting| row(ui, stage, setting.clone())));
    }
}

fn row(ui: &mut Ui, stage: &mut Stage, mut setting: Setting) {
    let waiting = stage.panels.restart_settings.get(&setting.key).cloned();
    let sent = stage.panels.sent_settings.get(&setting.key).map(|(value, _)| value.clone());
    let colour = if waiting.is_some() {
        theme::GOOD
    } else if setting.live {
        theme::TEXT
    } else {
        theme::FAINT
    };
    let name = RichText::new(
        setting.key.split_once('.').map_or("", |(_, name)| name).replace('_', " ").replace('.', ": "),
    )
    .color(colour);
    setting.value = waiting.or(sent).or(setting.value);
    let named = |ui: &mut Ui| ui.add(Label::new(name).truncate()).on_hover_text(&setting.meaning);
    let (_, changed) = Sides::new()
        .height(19.0)
        .shrink_left()
        .show(ui, named, |ui| control(ui, &setting, &mut stage.panels.edited_number));
    match changed.filter(|value| Some(value) != setting.value.as_ref()) {
        Some(value) if setting.live => {
            let act = serde_json::json!({ "act": "set", "key": setting.key, "value": value });
            let sent = stage.send_act(Request::Act { act, continues: false });
            stage.panels.sent_settings.insert(setting.key, (value, sent));
        }
        Some(value) => _ = stage.panels.restart_settings.insert(setting.key, value),
        None => {}
    }
}

/// Gives the new value once the player has let go of it.
fn control(ui: &mut Ui, setting: &Setting, edited_number: &mut Option<(String, f64)>) -> Option<Value> {
    let mut turn = |now: f64, whole: bool| {
        let mut number =
            edited_number.as_ref().filter(|(key, _)| *key == setting.key).map_or(now, |&(_, number)| number);
        let speed = (now.abs() * 0.01).max(if whole {
            0.1
        } else if now == 0.0 {
            1e-3
        } else {
            0.0
        });
        let ([least, most], mut rounded) = (setting.limits, number.round() as i64);
        let widget = match whole {
            true => fields::number(ui, &mut rounded, least as i64..=most as i64),
            false => fields::number(ui, &mut number, least..=most)
                .custom_formatter(|number, _| (number as f32).to_string()),
        };
        let response = ui.add(widget.speed(speed)).on_hover_text(&setting.meaning);
        let number = if whole { rounded as f64 } else { number };
        if response.dragged() || response.has_focus() {
            *edited_number = Some((setting.key.clone(), number));
            return None;
        }
        edited_number.take_if(|(key, _)| *key == setting.key);
        // Leaving a field unchanged reads back its rounded text.
        (number as f32 != now as f32 || (whole && number != now)).then_some(number)
    };
    let Some(value) = &setting.value else {
        ui.label(faint("in the scene's file"));
        return None;
    };
    match value {
        Value::Integer(now) => turn(*now as f64, true).map(|number| Value::Integer(number.round() as i64)),
        Value::Float(now) => turn(*now, false).map(Value::Float),
        &Value::Boolean(mut on) => ui.checkbox(&mut on, "").changed().then(|| on.into()),
        Value::String(now) if !setting.words.is_empty() => {
            let choose = |ui: &mut Ui| {
                setting
                    .words
                    .iter()
                    .filter(|&word| ui.selectable_label(word == now, word).clicked())
                    .last()
                    .map(|word| word.as_str().into())
            };
            ComboBox::from_id_salt(&setting.key).selected_text(now).show_ui(ui, choose).inner.flatten()
        }
        other => {
            let is_empty = other.as_str() == Some("") || other.as_array().is_some_and(Vec::is_empty);
            ui.label(faint(if is_empty { "none".into() } else { other.to_string() }));
            None
        }
    }
}
