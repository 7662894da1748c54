//! The list of lessons, and the card of the one that is being played.

use std::sync::LazyLock;

use bevy_egui::egui::{self, Align2, Button, Context, Label, RichText, Sides, Ui};

use super::theme::{self, faint, section};
use super::{Tab, bar, charts, file_button, point, worlds};
use crate::engine::Place;
use crate::lesson::{BUILT_IN_LESSONS, Lesson};
use crate::runner::details::LessonPage;
use crate::runner::{Choice, Request, Wanted};
use crate::view::Stage;

static LESSONS: LazyLock<Vec<(&str, Lesson)>> = LazyLock::new(|| {
    let read = |&(name, text)| (name, Lesson::read(text).expect("the built-in lessons are sound"));
    BUILT_IN_LESSONS.iter().map(read).collect()
});

pub(super) fn list(ui: &mut Ui, stage: &mut Stage) {
    for (are_challenges, title, note) in
        [(false, "Lessons", "about five minutes each"), (true, "Challenges", "")]
    {
        section(ui, title, note);
        for (name, lesson) in LESSONS.iter().filter(|(_, lesson)| lesson.challenge == are_challenges) {
            if ui.button(&lesson.title).clicked() {
                stage.send(Request::StartLesson((*name).into()));
                stage.panels.tab = None;
            }
            ui.add(Label::new(faint(&lesson.about)).wrap());
            ui.add_space(2.0);
        }
    }
    section(ui, "From a teacher", "");
    file_button(ui, stage, "Open a lesson's file", Wanted::Anything);
    theme::explain(ui, "The world that you leave is kept, under Worlds.");
}

pub(super) fn heading(ui: &mut Ui, stage: &mut Stage, page: &LessonPage) {
    if stage.panels.is_compact {
        bar::in_hand(ui, stage);
    }
    let title = |ui: &mut Ui| ui.add(Label::new(theme::label(&page.title)).truncate());
    Sides::new()
        .shrink_left()
        .show(ui, title, |ui| ui.label(faint(format!("{} of {}", page.step + 1, page.steps))));
}

pub(super) fn show(ui: &mut Ui, stage: &mut Stage, page: &LessonPage) {
    if let Some(has_won) = page.has_won {
        let (words, colour) =
            if has_won { ("You did it!", theme::GOOD) } else { ("Not this time", theme::BAD) };
        ui.label(RichText::new(words).heading().color(colour));
    }
    ui.add(Label::new(RichText::new(&page.text).color(theme::BRIGHT)).wrap());
    for (act, left, allowed) in &page.tools {
        let unit = if act == "bodies" { "bodies".into() } else { format!("cells of {act}") };
        ui.label(RichText::new(format!("{left} of {allowed} {unit} left")).color(theme::GOOD));
    }
    ui.add_space(3.0);
    ui.horizontal_wrapped(|ui| {
        // Answers have a row to themselves.
        if shortcut_buttons(ui, stage, page) && page.buttons.len() > 1 {
            ui.end_row();
        }
        step_buttons(ui, stage, page);
    });
    if page.has_won.is_some() {
        worlds::link(ui, stage);
        let code = stage.snapshot().world.lesson_code.clone().unwrap_or_default();
        ui.label(faint(format!("Challenge code {code}")))
            .on_hover_text("It changes if the world or the rules have been changed");
    }
    page.chart.iter().for_each(|chart| _ = charts::show(ui, chart));
}

/// The buttons that leave the step, or the lesson.
fn step_buttons(ui: &mut Ui, stage: &mut Stage, page: &LessonPage) {
    let is_last = page.step + 1 == page.steps;
    let mut choose = |ui: &mut Ui, widget: Button, button| {
        ui.add(widget.wrap_mode(egui::TextWrapMode::Extend))
            .clicked()
            .then(|| stage.choose(page.step, button));
    };
    let bold = |label: &str| {
        Button::new(RichText::new(theme::clipped(label, 40)).color(theme::BRIGHT)).fill(theme::ACCENT)
    };
    page.buttons.iter().enumerate().for_each(|(button, label)| choose(ui, bold(label), Some(button)));
    match page.waits {
        _ if is_last || !page.buttons.is_empty() => {}
        false => choose(ui, bold("Next"), None),
        true if !page.is_a_challenge => choose(ui, Button::new("Skip"), None),
        true => {}
    }
    if page.has_won == Some(true) {
        worlds::share(ui, stage, "Share your solution");
    }
    if is_last {
        let again = ui.button("Start again").on_hover_text("This try stays, under Branches");
        again.clicked().then(|| stage.send(Request::StartAgain));
        ui.button("More lessons").clicked().then(|| stage.panels.tab = Some(Tab::Lessons));
    }
}

/// A button for each tool that the step needs, and for the tab or the body that it points at. Says whether it showed any.
fn shortcut_buttons(ui: &mut Ui, stage: &mut Stage, page: &LessonPage) -> bool {
    let start = ui.next_widget_position();
    let (snapshot, name) = (stage.snapshot(), page.point.as_deref().filter(|_| page.area.is_none()));
    let is_needed =
        |act: &str| name == Some(act) || (act != "bodies" && page.tools.iter().any(|(own, ..)| own == act));
    for tool in snapshot.world.tools.iter().filter(|tool| is_needed(&tool.act)) {
        if !stage.is_in_hand(tool) && ui.button(format!("Take the {} tool", tool.label())).clicked() {
            stage.pick_up(tool);
        }
    }
    let tab = Tab::of(&snapshot).find(|tab| name == Some(&tab.label().to_lowercase()));
    if let Some(tab) = tab
        .filter(|&tab| stage.panels.tab != Some(tab) && ui.button(format!("Open {}", tab.label())).clicked())
    {
        stage.panels.tab = Some(tab);
    }
    if name == Some("body") && !stage.is_card_open() && ui.button("Open a brain").clicked() {
        stage.find(Choice::Example);
    }
    ui.next_widget_position() != start
}

/// Rings and names the area that the step points at, and brings it into sight when the step begins.
pub(super) fn mark_the_area(ctx: &Context, stage: &mut Stage) {
    let snapshot = stage.snapshot();
    let Some(page) = Option::as_ref(&snapshot.details.lesson) else { return };
    let is_new = stage.panels.lesson_step.replace(page.step) != Some(page.step);
    if is_new {
        stage.tool.take_if(|tool| tool.act != "paint");
    }
    let Some((area, name)) = page.area.zip(page.point.as_ref()) else { return };
    let (place, clear) = (Place::centre(area.centre()), stage.panels.clearing.unwrap_or_default());
    if is_new && !clear.contains(stage.view.screen_from_world(place)) {
        stage.see_the_whole_world();
    }
    let at = point(stage.corner() + stage.view.screen_from_world(place));
    let radius = (f32::from(area.radius) + 0.5) * stage.view.zoom;
    let painter = theme::ring(ctx, at, radius);
    let label =
        painter.layout_no_wrap(name.replace('_', " "), egui::FontId::proportional(13.0), theme::BRIGHT);
    let rect = Align2::CENTER_CENTER.anchor_size(at - egui::vec2(0.0, radius), label.size());
    painter.rect_filled(rect.expand2(egui::vec2(6.0, 2.0)), 5, theme::PANEL);
    painter.galley(rect.min, label, theme::BRIGHT);
}

impl Stage {
    /// Presses one of the buttons of a lesson's step. Undo takes that back.
    pub(super) fn choose(&mut self, step: usize, button: Option<usize>) {
        self.send_act(Request::Choose { step, button });
    }
}
