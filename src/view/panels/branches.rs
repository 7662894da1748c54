//! The Branches tab: the tree of all that was played.

use bevy_egui::egui::{Button, Sense, Ui, pos2, vec2};

use super::theme::{self, count};
use super::{Tab, fields};
use crate::runner::Request;
use crate::runner::details::{BranchRow, Comparison};
use crate::view::Stage;

#[derive(Default)]
pub(in crate::view) struct BranchList {
    /// The branch whose Delete has been pressed once.
    deleting: Option<usize>,
    /// How many are listed beyond those of the tree.
    more: usize,
}

fn description(BranchRow { end, last_act, .. }: &BranchRow) -> String {
    let ending = last_act
        .as_ref()
        .map_or("untouched".into(), |(tick, act)| format!("after {act} at tick {}", count(*tick)));
    format!("To tick {}, {ending}", count(end.tick))
}

/// The colour of a branch's line.
pub(super) fn colour(row: &BranchRow) -> bevy_egui::egui::Color32 {
    match row {
        BranchRow { is_current: true, .. } => theme::BRIGHT,
        BranchRow { is_compared: true, .. } => theme::colour(Comparison::COLOURS[0]),
        _ => theme::FAINT,
    }
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let rows = &snapshot.details.history.branches;
    theme::explain(
        ui,
        "Going back and acting starts a new branch, and the old one stays. Click a branch to go to its end.",
    );
    tree(ui, &rows[..rows.len().min(BranchRow::MOST_DRAWN)]);
    let shown = BranchRow::MOST_DRAWN + stage.panels.branches.more;
    for row in rows.iter().take(shown) {
        ui.add_space(4.0);
        ui.push_id(row.end.branch, |ui| controls(ui, stage, row));
    }
    if rows.len() > shown && ui.button(format!("Older branches ({})", rows.len() - shown)).clicked() {
        stage.panels.branches.more += BranchRow::MOST_DRAWN;
    }
}

/// A lane for each branch, the oldest on top, with time running to the right.
fn tree(ui: &mut Ui, rows: &[BranchRow]) {
    let (font, lane) = (theme::font(ui, 11.5), theme::font(ui, 17.0).size);
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), lane * rows.len() as f32 + 6.0), Sense::hover());
    let last = rows.iter().map(|row| row.end.tick).fold(1, u64::max);
    let x = |tick: u64| rect.left() + 4.0 + (0.62 * rect.width()) * (tick as f64 / last as f64) as f32;
    let y = |branch: usize| {
        rect.top() + lane * (0.6 + rows.iter().filter(|row| row.end.branch < branch).count() as f32)
    };
    let painter = ui.painter_at(rect);
    for row in rows {
        let (from, own) = (row.parent.map_or(0, |parent| parent.tick), y(row.end.branch));
        let joint = row.parent.map(|parent| pos2(x(from), y(parent.branch)));
        let end = pos2(x(row.end.tick).max(x(from) + 5.0), own);
        painter.line(joint.into_iter().chain([pos2(x(from), own), end]).collect(), (2.0, colour(row)));
        painter.circle_filled(end, 3.5, colour(row));
        let act = row.last_act.as_ref().map_or("untouched", |(_, act)| act);
        let anchor = bevy_egui::egui::Align2::LEFT_CENTER;
        painter.text(
            end + vec2(8.0, 0.0),
            anchor,
            row.name.as_deref().unwrap_or(act),
            font.clone(),
            colour(row),
        );
    }
}

fn controls(ui: &mut Ui, stage: &mut Stage, row: &BranchRow) {
    let branch = row.end.branch;
    if ui.add(Button::new(description(row)).selected(row.is_current).truncate()).clicked() {
        stage.send(Request::Visit(row.end));
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::faint("name"));
        let name = row.name.as_deref().unwrap_or_default();
        let (_, typed) = fields::text(ui, &format!("Name of branch {branch}"), name, 40, 96.0);
        typed.into_iter().for_each(|name| stage.send(Request::NameBranch(branch, name)));
        if row.is_current {
            return;
        }
        if !row.is_compared
            && ui.button("Compare").on_hover_text("Play it beside the one that you are on").clicked()
        {
            stage.send(Request::Compare(Some(branch)));
            stage.panels.tab = Some(Tab::WhatIf);
        }
        let deleting = &mut stage.panels.branches.deleting;
        if *deleting != Some(branch) {
            ui.button("Delete").clicked().then(|| *deleting = Some(branch));
        } else if ui.button("Keep it").clicked() {
            *deleting = None;
        } else if ui.button(theme::label("Delete for good").color(theme::BAD)).clicked() {
            stage.send(Request::DeleteBranch(branch));
        }
    });
}
