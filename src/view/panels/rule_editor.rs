//! The Rules tab: types, groups and rules, edited while they run.

use bevy_egui::egui::{Button, CollapsingHeader, DragValue, Sides, TextEdit, Ui};

use super::rule_pictures::{self, Ink};
use super::theme::{self, count, faint, section};
use crate::body::Lineage;
use crate::picture::palette;
use crate::rewrite::{BUILT_IN_RULES, Board, CellType, Group, Rule, RuleSet};
use crate::view::{Errand, Stage};

pub struct Editor {
    /// The type that the brush paints the world with.
    pub brush: usize,
    pub(super) ink: Ink,
    /// The rule whose matches are marked in the world.
    pub(super) shown: Option<usize>,
    open: Option<usize>,
    /// Changes that wait for the pointer to lift, or that cannot run.
    draft: Option<RuleSet>,
    problem: String,
    earlier: Vec<RuleSet>,
}

impl Default for Editor {
    fn default() -> Self {
        let (shown, open, draft, problem, earlier) = Default::default();
        Self { brush: 1, ink: Ink::Type(1), shown, open, draft, problem, earlier }
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let (board, editor) = (stage.world.resource::<Board>(), &mut stage.desk.editor);
    let (running, matches): (_, Vec<_>) = (board.rules().clone(), board.match_counts().collect());
    let mut set = editor.draft.take().unwrap_or_else(|| running.clone());
    let edit =
        |rules: &str, restart| serde_json::json!({ "act": "rules", "rules": rules, "restart": restart });

    ui.add_space(4.0);
    let example = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        ui.label(theme::label("Load"));
        BUILT_IN_RULES.into_iter().filter(|(name, _)| ui.button(*name).clicked()).last()
    });
    let [undo, restart, export] = ui
        .horizontal(|ui| {
            let undo = ui.add_enabled(set != running || !editor.earlier.is_empty(), Button::new("Undo edit"));
            [undo, ui.button("Start again"), ui.button("Export rules")].map(|button| button.clicked())
        })
        .inner;
    if !editor.problem.is_empty() {
        ui.colored_label(theme::BAD, &editor.problem);
    }
    inks(ui, &mut set, editor);
    rules(ui, &mut set, editor, &matches);

    let is_busy = ui.input(|input| input.pointer.any_down()) || ui.ctx().egui_wants_keyboard_input();
    let (act, remembered) = match example.inner {
        Some((name, _)) => (Some(edit(name, true)), true),
        None if undo => {
            (editor.earlier.pop_if(|_| set == running).map(|earlier| edit(&earlier.to_toml(), false)), false)
        }
        None if restart => (Some(edit(&running.to_toml(), true)), false),
        None if set == running => (None, false),
        None => {
            let checked = if is_busy { Err(editor.problem.clone()) } else { set.check() };
            let outcome = checked.and_then(|()| stage.try_act(edit(&set.to_toml(), false), false));
            let editor = &mut stage.desk.editor;
            editor.earlier.extend(outcome.is_ok().then_some(running));
            (editor.draft, editor.problem) =
                (outcome.is_err().then_some(set), outcome.err().unwrap_or_default());
            return;
        }
    };
    editor.problem.clear();
    stage.errands.extend(
        export.then(|| Errand::Export { name: "rules.toml".into(), bytes: running.to_toml().into() }),
    );
    if act.is_some_and(|act| stage.act(act, false)) && remembered {
        stage.desk.editor =
            Editor { earlier: std::mem::take(&mut stage.desk.editor.earlier), ..Editor::default() };
        stage.desk.editor.earlier.push(running);
    }
}

fn inks(ui: &mut Ui, set: &mut RuleSet, editor: &mut Editor) {
    editor.brush = editor.brush.min(set.types.len() - 1);
    if !Ink::all(set).any(|ink| ink == editor.ink.put_down()) {
        editor.ink = Ink::Type(editor.brush);
    }
    section(ui, "Types and groups", "to paint the world and the rules with");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for ink in Ink::all(set).collect::<Vec<_>>() {
            if rule_pictures::ink_button(ui, set, ink, ink == editor.ink.put_down()).clicked() {
                editor.ink = ink;
            }
        }
        if set.types.len() < RuleSet::MOST_TYPES && ui.button("New type").clicked() {
            let colour = palette::to_bytes(palette::lineage(Lineage(set.types.len() as u64)));
            set.types.push(CellType { name: set.free_name("new"), colour });
            editor.ink = Ink::Type(set.types.len() - 1);
        }
        if set.groups.len() < RuleSet::MOST_GROUPS && ui.button("New group").clicked() {
            set.groups.push(Group {
                name: set.free_name("group"),
                types: vec![editor.brush],
                outside: false,
            });
            editor.ink = Ink::Group(set.groups.len() - 1);
        }
    });
    let name = |ui: &mut Ui, name: &mut String| {
        _ = ui.add(TextEdit::singleline(name).char_limit(40).desired_width(120.0))
    };
    ui.horizontal_wrapped(|ui| match editor.ink {
        Ink::Type(kind) => {
            editor.brush = kind;
            name(ui, &mut set.types[kind].name);
            ui.color_edit_button_srgb(&mut set.types[kind].colour);
            if set.types.len() > 1
                && ui
                    .button("Delete type")
                    .on_hover_text("Its cells become the first type, and rules that name it are switched off")
                    .clicked()
            {
                set.remove_type(kind);
                (editor.ink, editor.brush) = (Ink::Type(0), 0);
            }
        }
        Ink::Group(index) => {
            let group = &mut set.groups[index];
            name(ui, &mut group.name);
            for (number, kind) in set.types.iter().enumerate() {
                let mut is_member = group.types.contains(&number);
                if ui.checkbox(&mut is_member, &kind.name).changed() {
                    group.types.retain(|&member| member != number);
                    group.types.extend(is_member.then_some(number));
                }
            }
            ui.checkbox(&mut group.outside, "outside the world");
            if ui.button("Delete group").clicked() {
                set.remove_group(index);
                editor.ink = Ink::Blank;
            }
        }
        Ink::Blank => {
            _ = ui.label(faint("Before, a blank matches anything. After, it keeps what was there."))
        }
        Ink::Copy(_) => _ = ui.label(faint("Click a cell before, and then the cell after that copies it.")),
    });
}

fn rules(ui: &mut Ui, set: &mut RuleSet, editor: &mut Editor, matches: &[usize]) {
    ui.add_space(5.0);
    let add = |ui: &mut Ui| set.rules.len() < RuleSet::MOST_RULES && ui.button("New rule").clicked();
    if Sides::new()
        .height(20.0)
        .show(ui, |ui| ui.label(theme::label("Rules, with their matches now").color(theme::BRIGHT)), add)
        .1
    {
        set.rules.insert(0, Rule::blank("new rule".into(), 2, 1));
        editor.open = Some(0);
    }
    let mut doomed = None;
    for index in 0..set.rules.len() {
        let (mut rule, is_open) = (set.rules[index].clone(), editor.open == Some(index));
        let name = if rule.name.is_empty() {
            format!("rule {}", index + 1)
        } else {
            rule.name.chars().take(36).collect()
        };
        let title = format!(
            "{name}  ({})",
            if rule.on { count(matches.get(index).map_or(0, |&found| found as u64)) } else { "off".into() }
        );
        let shown =
            CollapsingHeader::new(title).id_salt(index).open(Some(is_open)).show_unindented(ui, |ui| {
                doomed = details(ui, &mut rule).then_some(index);
                rule_pictures::show(ui, set, &mut rule, &mut editor.ink);
            });
        if shown.header_response.clicked() {
            editor.open = (!is_open).then_some(index);
        }
        editor.shown = editor.shown.or(shown.header_response.hovered().then_some(index));
        set.rules[index] = rule;
    }
    if let Some(index) = doomed {
        set.rules.remove(index);
        editor.open = None;
    }
}

/// Says whether Delete was pressed.
fn details(ui: &mut Ui, rule: &mut Rule) -> bool {
    let delete = ui.horizontal(|ui| {
        ui.add(TextEdit::singleline(&mut rule.name).char_limit(60).desired_width(150.0));
        ui.checkbox(&mut rule.on, "on");
        ui.button("Delete rule").clicked()
    });
    ui.horizontal(|ui| {
        let (mut width, mut height, speed) = (rule.width, rule.height(), (rule.rate * 0.01).max(1e-6));
        ui.add(
            DragValue::new(&mut rule.rate)
                .range(0.0..=Rule::MOST_RATE)
                .speed(speed)
                .custom_formatter(|rate, _| (rate as f32).to_string())
                .prefix("rate "),
        )
        .on_hover_text("How often each match fires in a tick");
        for (side, word) in [(&mut width, "wide"), (&mut height, "high")] {
            ui.add(DragValue::new(side).range(1..=Rule::LARGEST_SIDE).speed(0.05).suffix(format!(" {word}")));
        }
        rule.resize(width, height);
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut rule.mirror_x, "mirror across");
        ui.checkbox(&mut rule.mirror_y, "mirror down");
        ui.checkbox(&mut rule.rotate, "rotate");
    });
    delete.inner
}
