//! The list of controls.

use bevy_egui::egui::{Context, Modal, RichText};

use super::theme;

const CONTROLS: [(&str, &str); 14] = [
    ("Click or tap a creature", "open its card"),
    ("Drag, or arrows", "pan"),
    ("Right drag, or two fingers", "pan with a brush in hand"),
    ("Scroll, pinch, or + and -", "zoom"),
    ("0", "see the whole world"),
    ("Space", "pause or play"),
    (", and .", "one tick back or on"),
    ("[ and ]", "slower and faster"),
    ("F", "follow the open creature"),
    ("I", "inspect the open brain"),
    ("Ctrl+Z, Ctrl+Shift+Z", "undo and redo"),
    ("Ctrl+V", "open a link to a world"),
    ("Esc", "put the brush down, or close a card"),
    ("H or ?", "this help"),
];

/// Says whether it stays open.
pub(super) fn show(ctx: &Context) -> bool {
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
    !(modal.inner || modal.backdrop_response.clicked())
}
