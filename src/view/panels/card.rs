//! The box that every panel sits in.

use bevy_egui::egui::{self, Align2, Area, Context, Id, Label, Rect, RichText, ScrollArea, Sides, Ui, vec2};

use super::icons::{self, Icon};
use super::theme;
use crate::runner::Choice;
use crate::view::Stage;

pub(super) type Contents<'a> = &'a mut dyn FnMut(&mut Ui, &mut Stage);

/// A panel in a corner of some room. Its heading stays put, and the rest scrolls if it does not fit.
#[derive(Clone, Copy)]
pub(super) struct Card {
    name: &'static str,
    /// What it is about. When that changes, it is scrolled back to the top.
    subject: Id,
    room: Rect,
    corner: Align2,
    width: f32,
    padding: f32,
}

impl Card {
    pub fn new(name: &'static str, room: Rect, corner: Align2, width: f32) -> Self {
        Self {
            name,
            subject: Id::NULL,
            room,
            corner,
            width: width.min(room.width()),
            padding: theme::PADDING,
        }
    }

    pub fn about(self, subject: Id) -> Self {
        Self { subject, ..self }
    }

    pub fn padded(self, padding: f32) -> Self {
        Self { padding, ..self }
    }

    /// Gives the part of the screen that it covers.
    pub fn show(self, ctx: &Context, stage: &mut Stage, heading: Contents, contents: Contents) -> Rect {
        let (id, pass) = (Id::new(self.name), ctx.cumulative_pass_nr());
        let last_shown = ctx.data_mut(|data| {
            std::mem::replace(data.get_temp_mut_or(id, (Id::NULL, 0)), (self.subject, pass))
        });
        let is_fresh = last_shown != (self.subject, pass.saturating_sub(1));
        let inside = (vec2(self.width, self.room.height()) - egui::Vec2::splat(2.0 * self.padding))
            .max(vec2(120.0, 20.0));
        let area = Area::new(id).pivot(self.corner).fixed_pos(self.corner.pos_in_rect(&self.room));
        let shown = area.constrain(false).fade_in(false).show(ctx, |ui| {
            theme::card().inner_margin(self.padding - 1.0).show(ui, |ui| {
                ui.set_width(inside.x);
                ui.set_max_height(inside.y);
                let top = ui.cursor().top();
                heading(ui, stage);
                let height = (inside.y - (ui.cursor().top() - top)).max(20.0);
                // It can scroll sideways too, so that nothing in it can stretch it.
                let scroll =
                    ScrollArea::both().max_width(inside.x).max_height(height).min_scrolled_height(20.0);
                let scroll = if is_fresh { scroll.scroll_offset(egui::Vec2::ZERO) } else { scroll };
                scroll.auto_shrink([false, true]).show(ui, |ui| {
                    // Rounding must not make it scroll sideways.
                    ui.set_max_width(ui.available_width() - 1.0);
                    contents(ui, stage);
                    let focused = ctx.memory(|memory| memory.focused()).and_then(|id| ctx.read_response(id));
                    if let Some(focused) =
                        focused.filter(|it| it.layer_id == ui.layer_id() && it.gained_focus())
                    {
                        ui.scroll_to_rect(focused.rect, None);
                    }
                });
            });
        });
        shown.response.rect
    }

    pub fn show_plain(self, ctx: &Context, stage: &mut Stage, contents: Contents) -> Rect {
        self.show(ctx, stage, &mut |_, _| {}, contents)
    }
}

/// A title over a smaller line, with buttons on the right. It says whether Close was pressed.
pub(super) fn title(ui: &mut Ui, stage: &mut Stage, title: &str, under: RichText, more: Contents) -> bool {
    let words = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(Label::new(RichText::new(title).heading().color(theme::BRIGHT)).truncate());
            (!under.is_empty()).then(|| ui.add(Label::new(under).truncate()));
        })
    };
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let close = icons::button(ui, Icon::CLOSE, "Close", false).clicked();
        if stage.panels.is_compact {
            let (icon, label) =
                if stage.panels.is_enlarged { (Icon::SHRINK, "Smaller") } else { (Icon::ENLARGE, "Larger") };
            stage.panels.is_enlarged ^= icons::button(ui, icon, label, false).clicked();
        }
        more(ui, stage);
        close
    };
    Sides::new().height(38.0).shrink_left().show(ui, words, buttons).1
}

/// The title of a creature's card, with Follow while it lives.
pub(super) fn creature_title(ui: &mut Ui, stage: &mut Stage, name: &str, under: RichText, is_alive: bool) {
    let mut follow = |ui: &mut Ui, stage: &mut Stage| {
        stage.following ^= is_alive && icons::button(ui, Icon::FOLLOW, "Follow", stage.following).clicked();
    };
    title(ui, stage, name, under, &mut follow).then(|| stage.select(Choice::Nothing));
}
