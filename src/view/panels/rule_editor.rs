//! The Rules tab: types, groups and rules, edited while they run.

use bevy_egui::egui::{Button, CollapsingHeader, Sides, Ui};

use super::rule_draft::{CutCells, Draft};
use super::rule_pictures::{self, Ink};
use super::theme::{self, count, faint, section};
use super::{bar, fields, file_button, rule_words};
use crate::body::Lineage;
use crate::picture::palette;
use crate::rewrite::{BUILT_IN_RULES, CellType, Group, LANDSCAPE_RULES, Rule, RuleSet};
use crate::runner::{Request, Snapshot, Wanted, WorldInfo};
use crate::view::connection::Sent;
use crate::view::{Errand, Stage};

const INTRODUCTION: &str = "Give this world a new law. A rule is two small pictures: wherever the ground looks like \
    the first, it becomes the second. Load a set to watch it and change it, or blank to draw your own.";

pub(in crate::view) struct Editor {
    /// The type that the brush paints the world with.
    pub brush: usize,
    pub(super) ink: Ink,
    /// The last ink that was not a word.
    last_plain_ink: Ink,
    /// The rule whose matches are marked in the world.
    pub shown: Option<usize>,
    open: Option<usize>,
    /// Changes that wait for the pointer to lift.
    draft: Option<Draft>,
    /// The rules as last changed, for as long as the snapshots may not show that.
    sent: Option<(RuleSet, Sent)>,
    cut: CutCells,
    /// Why the last change was refused.
    problem: String,
}

impl Default for Editor {
    fn default() -> Self {
        let (shown, open, draft, sent, cut, problem) = Default::default();
        Self {
            brush: 1,
            ink: Ink::Type(1),
            last_plain_ink: Ink::Type(1),
            shown,
            open,
            draft,
            sent,
            cut,
            problem,
        }
    }
}

impl Editor {
    /// The rules with every change that has been made, those still on their way to the world too.
    pub fn rules<'a>(&'a self, snapshot: &'a Snapshot) -> Option<&'a RuleSet> {
        let on_their_way = self.sent.as_ref().filter(|(_, sent)| snapshot.requests_done < sent.0);
        on_their_way.map(|(rules, _)| rules).or(snapshot.details.rules.as_ref())
    }

    /// The ink whose details are shown. A word has its own place, and leaves these as they were so that nothing moves.
    fn shown_ink(&self) -> Ink {
        if let Ink::Word(_) = self.ink { self.last_plain_ink } else { self.ink }
    }

    /// Says whether it was a change of the editor's that the world refused, and if so shows the problem.
    pub fn take_refusal(&mut self, request: Sent, problem: &str) -> bool {
        let refused = self.sent.take_if(|(_, sent)| *sent == request);
        refused.inspect(|_| self.problem = format!("Not done: {problem}.")).is_some()
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let running = stage.panels.editor.rules(&snapshot).cloned();
    ui.add_space(4.0);
    whole_sets(ui, stage, running.as_ref());
    let Some(running) = running else {
        return theme::explain(ui, INTRODUCTION);
    };
    let editor = &mut stage.panels.editor;
    let mut draft =
        editor.draft.take().filter(|draft| draft.is_of(&running)).unwrap_or_else(|| Draft::of(&running));
    if !editor.problem.is_empty() {
        ui.colored_label(theme::BAD, &editor.problem);
    }
    inks(ui, &mut draft, editor, snapshot.world.has_terrain());
    if snapshot.world.has_terrain() && matches!(editor.shown_ink(), Ink::Type(_)) {
        painting_tools(ui, stage);
    }
    let editor = &mut stage.panels.editor;
    rules(ui, &mut draft.set, editor, &snapshot.details.overview.match_counts, &snapshot.world);

    if ui.input(|input| input.pointer.any_down()) {
        editor.draft = Some(draft);
        return;
    }
    match draft.into_act() {
        Some(Ok((rules, act))) => {
            let sent = stage.send_act(Request::Act { act, continues: false });
            (stage.panels.editor.sent, stage.panels.editor.problem) = (Some((rules, sent)), String::new());
        }
        Some(Err(problem)) => editor.problem = format!("Not done: {problem}."),
        None => {}
    }
}

fn restart(rules: &str) -> serde_json::Value {
    serde_json::json!({ "act": "rules", "rules": rules, "restart": true })
}

impl Stage {
    /// Starts the board again with a built-in rule set, or with the text of one.
    pub(in crate::view) fn load_rules(&mut self, rules: &str) {
        self.act(restart(rules), false);
        self.panels.editor = Editor::default();
    }
}

/// The buttons that load, restart and export a whole rule set.
fn whole_sets(ui: &mut Ui, stage: &mut Stage, running: Option<&RuleSet>) {
    let sets = if stage.snapshot().world.has_terrain() { &LANDSCAPE_RULES[..] } else { &BUILT_IN_RULES };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        ui.label(theme::label("Load"));
        for (name, _) in sets {
            if ui.add(theme::short_button(ui, name)).clicked() {
                stage.load_rules(name);
            }
        }
    });
    ui.horizontal_wrapped(|ui| {
        if let Some(running) = running
            && ui.button("Start again").clicked()
        {
            stage.act(restart(&running.to_toml()), false);
        }
        file_button(ui, stage, "Import", Wanted::Rules);
        if let Some(running) = running
            && ui.button("Export rules").clicked()
        {
            stage.errands.push(Errand::Export { name: "rules.toml".into(), bytes: running.to_toml().into() });
        }
    });
}

fn painting_tools(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    ui.horizontal(|ui| {
        for tool in bar::PAINTING.into_iter().filter_map(|act| snapshot.world.tool(act)) {
            let button = Button::new(format!("{} the ground", tool.label())).selected(stage.is_in_hand(tool));
            if ui.add(button).on_hover_text(&tool.meaning).clicked() {
                stage.toggle_tool(tool);
            }
        }
    });
}

fn inks(ui: &mut Ui, draft: &mut Draft, editor: &mut Editor, is_on_terrain: bool) {
    let Draft { set, types_from, .. } = draft;
    editor.brush = editor.brush.min(set.types.len() - 1);
    if !Ink::all(set).any(|ink| ink == editor.shown_ink().in_palette()) {
        editor.ink = Ink::Type(editor.brush);
    }
    editor.last_plain_ink = editor.shown_ink();
    section(ui, "Types and groups", "to paint the world and the rules with");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for ink in Ink::all(set).collect::<Vec<_>>() {
            if rule_pictures::ink_button(ui, set, ink, ink == editor.ink.in_palette()).clicked() {
                editor.ink = ink;
            }
        }
        if set.types.len() < RuleSet::MOST_TYPES && ui.button("New type").clicked() {
            let colour = palette::to_bytes(palette::lineage(Lineage(set.types.len() as u64)));
            set.types.push(CellType { name: set.free_name("new"), colour, nature: Default::default() });
            types_from.push(None);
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
        fields::text(ui, "Name", name, 40, 120.0).1.into_iter().for_each(|typed| *name = typed.trim().into())
    };
    ui.horizontal_wrapped(|ui| match editor.shown_ink() {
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
                types_from.remove(kind);
                (editor.ink, editor.brush) = (Ink::Type(0), 0);
            }
        }
        Ink::Group(index) => {
            let group = &mut set.groups[index];
            name(ui, &mut group.name);
            for (number, kind) in set.types.iter().enumerate() {
                let mut is_member = group.types.contains(&number);
                if ui.checkbox(&mut is_member, theme::clipped(&kind.name, 16)).changed() {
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
        Ink::Word(_) => {}
    });
    match editor.shown_ink() {
        Ink::Type(0) if is_on_terrain => _ = ui.label(faint("The first type is ground with nothing on it.")),
        Ink::Type(kind) if is_on_terrain => rule_words::nature(ui, &mut set.types[kind].nature),
        _ => {}
    }
}

fn rules(ui: &mut Ui, set: &mut RuleSet, editor: &mut Editor, matches: &[usize], world: &WorldInfo) {
    ui.add_space(5.0);
    let add = |ui: &mut Ui| set.rules.len() < RuleSet::MOST_RULES && ui.button("New rule").clicked();
    if Sides::new()
        .height(20.0)
        .show(ui, |ui| ui.label(theme::label("Rules, with their matches now").color(theme::BRIGHT)), add)
        .1
    {
        set.rules.insert(0, Rule { on: false, ..Rule::blank("new rule".into(), 2, 1) });
        editor.open = Some(0);
    }
    let mut deleted = None;
    for index in 0..set.rules.len() {
        let (mut rule, is_open) = (set.rules[index].clone(), editor.open == Some(index));
        let name =
            if rule.name.is_empty() { format!("rule {}", index + 1) } else { theme::clipped(&rule.name, 28) };
        let title = format!(
            "{name}  ({})",
            if rule.on { count(matches.get(index).map_or(0, |&found| found as u64)) } else { "off".into() }
        );
        let shown =
            CollapsingHeader::new(title).id_salt(index).open(Some(is_open)).show_unindented(ui, |ui| {
                editor.cut.turn_to(index, set);
                deleted = details(ui, &mut rule, &mut editor.cut).then_some(index);
                rule_pictures::show(ui, set, &mut rule, &mut editor.ink, world.has_terrain());
                if !rule.on {
                    ui.horizontal(|ui| {
                        rule.on = ui.button("Run this rule").clicked();
                        ui.label(faint("A rule is off while you draw it."));
                    });
                }
                world.has_terrain().then(|| rule_words::palette(ui, &mut editor.ink, &world.laws));
            });
        if shown.header_response.clicked() {
            editor.open = (!is_open).then_some(index);
        }
        editor.shown = editor.shown.or(shown.header_response.hovered().then_some(index));
        set.rules[index] = rule;
    }
    if let Some(index) = deleted {
        set.rules.remove(index);
        editor.open = None;
    }
}

/// Says whether Delete was pressed.
fn details(ui: &mut Ui, rule: &mut Rule, cut: &mut CutCells) -> bool {
    let delete = ui.horizontal_wrapped(|ui| {
        fields::text(ui, "Rule's name", &rule.name, 60, 150.0)
            .1
            .into_iter()
            .for_each(|typed| rule.name = typed);
        ui.checkbox(&mut rule.on, "on");
        ui.button("Delete rule").clicked()
    });
    ui.horizontal_wrapped(|ui| {
        let (mut width, mut height, speed) = (rule.width, rule.height(), (rule.rate * 0.01).max(1e-6));
        ui.add(
            fields::number(ui, &mut rule.rate, 0.0..=Rule::MOST_RATE)
                .speed(speed)
                .custom_formatter(|rate, _| (rate as f32).to_string())
                .prefix("rate "),
        )
        .on_hover_text("How often each match fires in a tick");
        for (side, word) in [(&mut width, "wide"), (&mut height, "high")] {
            ui.add(fields::number(ui, side, 1..=Rule::LARGEST_SIDE).speed(0.05).suffix(format!(" {word}")));
        }
        cut.resize(rule, width, height);
    });
    ui.horizontal_wrapped(|ui| {
        ui.checkbox(&mut rule.mirror_x, "mirror across");
        ui.checkbox(&mut rule.mirror_y, "mirror down");
        ui.checkbox(&mut rule.rotate, "rotate");
    });
    delete.inner
}
