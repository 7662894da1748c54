//! The panels. Each is a plain function of a `Ui` and data, so tests can find things in them by label.

mod brain_card;
mod meters;
mod patches;
mod shape;
mod theme;
mod transport;
mod world_card;

use bevy_egui::egui::{self, Align2, Area, Context, LayerId, Ui, UiBuilder, vec2};

use super::{Stage, input};

const GAP: f32 = 10.0;
const TRANSPORT_HEIGHT: f32 = 84.0;

/// One frame of input and panels.
pub fn show(ctx: &Context, stage: &mut Stage) {
    theme::apply(ctx);
    let screen = ctx.viewport_rect();
    input::handle(
        &mut Ui::new(
            ctx.clone(),
            "stage".into(),
            UiBuilder::new().layer_id(LayerId::background()).max_rect(screen),
        ),
        stage,
    );

    let room = screen.size() - vec2(2.0 * GAP, 2.0 * GAP);
    let narrow = room.x < brain_card::WIDTH + world_card::WIDTH + 4.0 * theme::PADDING + GAP;
    if !(narrow && stage.selected.is_some()) {
        let size = vec2(world_card::WIDTH, room.y - TRANSPORT_HEIGHT);
        card(ctx, "world", Align2::LEFT_TOP, Some(size), |ui| world_card::show(ui, stage, !narrow));
    }
    card(ctx, "transport", Align2::LEFT_BOTTOM, None, |ui| transport::show(ui, stage));
    if stage.selected.is_some() {
        let height = if room.x < 2.0 * brain_card::WIDTH + 80.0 { room.y - TRANSPORT_HEIGHT } else { room.y };
        let size = vec2(
            brain_card::WIDTH.min(room.x - 2.0 * theme::PADDING),
            if narrow { height * 0.6 } else { height },
        );
        card(ctx, "brain", Align2::RIGHT_TOP, Some(size), |ui| brain_card::show(ui, stage));
    } else if !stage.has_selected
        && stage.tool.is_none()
        && !narrow
        && stage.world.get::<crate::body::Census>().is_some()
    {
        card(ctx, "hint", Align2::CENTER_TOP, None, |ui| {
            _ = ui.add(egui::Label::new("Click a body to open its brain").extend())
        });
    }
}

/// A panel in a corner of the screen. Given a width and the most height that it may take, it scrolls.
fn card(ctx: &Context, name: &str, corner: Align2, size: Option<egui::Vec2>, contents: impl FnOnce(&mut Ui)) {
    Area::new(egui::Id::new(name)).anchor(corner, -corner.to_sign() * GAP).fade_in(false).show(ctx, |ui| {
        theme::card().show(ui, |ui| match size {
            Some(size) => {
                let height = (size.y - 2.0 * theme::PADDING).max(0.0);
                ui.set_width(size.x.max(0.0));
                ui.set_max_height(height);
                egui::ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show(ui, contents);
            }
            None => contents(ui),
        });
    });
}
