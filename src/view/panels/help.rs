//! Help: the key to the picture, the words that the panels use, the controls, and the size of text.

use bevy_egui::egui::{Context, Label, Modal, RichText, ScrollArea, Sides, Ui};

use super::sketch;
use super::state::TextSize;
use super::theme::{self, faint, section};
use crate::picture::Symbol;
use crate::view::{Errand, Stage};

const WORDS: [(&str, &str); 7] = [
    (
        "body",
        "A creature that evolves. Its colour and markings are those of its kin. Hunters have jaws, and filterers a fringe.",
    ),
    ("node", "A joint of a body. Springs and muscles hold the nodes together."),
    ("tick", "The smallest step of time. At 1× there are 30 in a second."),
    ("lineage", "All the bodies that descend from one founder."),
    ("policy", "The part of a brain that turns senses into commands to the muscles."),
    ("model", "The part that predicts what the body will sense next."),
    ("record", "A note of something that the model got wrong, kept to correct it."),
];

const CONTROLS: [(&str, &str); 15] = [
    ("Click or tap a creature", "open its card"),
    ("Drag, or arrows", "pan"),
    ("Right drag, two fingers", "pan with a tool in hand"),
    ("Scroll, pinch, + and -", "zoom"),
    ("0", "see the whole world"),
    ("Space", "pause or play"),
    (", and .", "one tick back or on"),
    ("[ and ]", "slower and faster"),
    ("F; I", "follow; inspect the brain"),
    ("W", "watch"),
    ("Ctrl+Z, Ctrl+Shift+Z", "undo and redo"),
    ("Ctrl+V", "open a link to a world"),
    ("Tab, Enter", "choose and press a button"),
    ("Esc", "put down or close"),
    ("H or ?", "this help"),
];

pub(super) fn show(ctx: &Context, stage: &mut Stage) {
    let room = ctx.viewport_rect().size() - bevy_egui::egui::vec2(40.0, 96.0);
    let modal = Modal::new("help".into()).frame(theme::card()).show(ctx, |ui| {
        ui.set_width(room.x.clamp(100.0, 780.0));
        let title = |ui: &mut Ui| ui.label(RichText::new("Help").heading().color(theme::BRIGHT));
        let is_done = Sides::new().show(ui, title, |ui| ui.button("Back to the world").clicked()).1;
        ScrollArea::vertical().max_height(room.y.max(20.0)).min_scrolled_height(room.y.max(20.0)).show(
            ui,
            |ui| {
                if room.x < 700.0 {
                    key(ui);
                    return words_and_controls(ui, stage);
                }
                ui.columns(2, |columns| {
                    key(&mut columns[0]);
                    words_and_controls(&mut columns[1], stage);
                });
            },
        );
        is_done
    });
    stage.panels.helping = !(modal.inner || modal.backdrop_response.clicked());
}

fn key(ui: &mut Ui) {
    section(ui, "The picture", "");
    ui.scope(|ui| Symbol::ALL.into_iter().for_each(|symbol| sketch::symbol(ui, symbol, true)));
}

fn words_and_controls(ui: &mut Ui, stage: &mut Stage) {
    section(ui, "Comfort", "");
    ui.horizontal_wrapped(|ui| {
        for (size, label) in TextSize::ALL.into_iter().zip(["Usual text", "Large", "Largest"]) {
            let choice = ui.selectable_value(&mut stage.panels.text_size, size, label);
            stage.errands.extend(choice.changed().then_some(Errand::KeepTextSize(size)));
        }
        ui.checkbox(&mut stage.reduces_motion, "Less motion");
    });
    section(ui, "Words", "");
    WORDS
        .into_iter()
        .for_each(|(word, meaning)| _ = ui.add(Label::new(faint(format!("{word}: {meaning}"))).wrap()));
    section(ui, "Controls", "");
    CONTROLS
        .into_iter()
        .for_each(|(control, effect)| theme::sides(ui, RichText::new(control).small(), faint(effect)));
    ui.label(faint("Click the timeline to go back; whatever you do there starts a new branch. Drop a file here to open it."));
}
