//! The cards of a walker and of a cell.

use bevy::math::Vec2;
use bevy_egui::egui::{RichText, Sense, Stroke, Ui, vec2};

use super::theme::{self, faint, label, sides};
use super::{forces, point};
use crate::engine::{Cell, Simulation, Velocity, Watched};
use crate::ground::{Fire, Grass, Terrain};
use crate::herd::{Company, HerdLaw};
use crate::meetings::Health;
use crate::picture::{Overlay, palette};
use crate::rewrite::Board;
use crate::view::Stage;

pub(super) fn walker_card(ui: &mut Ui, stage: &mut Stage) {
    let Some((id, Watched { entity, pushes, .. })) = stage.walker.zip(stage.world.get()) else { return };
    let close =
        theme::title(ui, format!("Walker {id}"), |ui| _ = ui.toggle_value(&mut stage.following, "Follow"));
    let Some((velocity, company)) = stage
        .world
        .world()
        .get_entity(*entity)
        .ok()
        .and_then(|walker| walker.get_components::<(&Velocity, &Company)>().ok())
    else {
        return stage.select(None);
    };
    sides(ui, label("cells a tick"), format!("{:.3}", velocity.length()));
    sides(ui, label("others in sight"), company.count.to_string());
    if let Some(health) = stage.world.world().get::<Health>(*entity) {
        sides(
            ui,
            label("health"),
            match health {
                Health::Well => "well",
                Health::Sick { .. } => "sick",
                Health::Over { .. } => "immune",
            },
        );
    }

    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 170.0), Sense::hover());
    let (painter, steering) = (ui.painter_at(rect), stage.world.resource::<HerdLaw>().steering.max(1e-9));
    let along = |way: Vec2| point(way).to_vec2();
    painter.rect_filled(rect, 6, theme::WELL);
    painter.circle_filled(rect.center(), 9.0, theme::colour(palette::WOOL));
    painter.circle_filled(rect.center() + along(velocity.normalize_or(Vec2::X)) * 10.0, 4.5, theme::FAINT);
    theme::section(ui, "Forces", "as shares of its steering");
    for (index, &(name, push)) in pushes.iter().enumerate() {
        let strength = push.length() / steering;
        if strength > 0.005 {
            painter.arrow(
                rect.center(),
                along(push.normalize()) * (12.0 + 48.0 * strength.sqrt()).min(82.0),
                Stroke::new(2.0, forces::colour(index)),
            );
        }
        forces::row(ui, index, name, strength);
    }
    if pushes.is_empty() {
        ui.label(faint("They show from the next tick."));
    }
    if close {
        stage.select(None);
    }
}

/// What a cell of the world holds.
pub(in crate::view) fn cell_card(ui: &mut Ui, world: &Simulation, cell: Cell) {
    ui.set_width(170.0);
    let ground = world.get::<Terrain>().map(|terrain| terrain.tile(cell)).map(|tile| {
        if tile.is_flooded() { "flooded".into() } else { format!("{:?}", tile.ground).to_lowercase() }
    });
    let kind = world.get::<Board>().map(|board| board.rules().types[board.at(cell)].name.clone());
    sides(
        ui,
        RichText::new(format!("Cell {}, {}", cell.x, cell.y)).color(theme::BRIGHT),
        kind.or(ground).unwrap_or_default(),
    );
    for overlay in Overlay::ALL {
        if let Some(value) = overlay.reader(world).map(|read| read(cell)) {
            sides(ui, label(overlay.label), format!("{value:.0$}", if value.fract() == 0.0 { 0 } else { 2 }));
        }
    }
    if let Some(grass) = world.get::<Grass>() {
        sides(ui, label("grass"), format!("{} of 64 tiles", grass.tiles.leaf(cell).count_ones()));
    }
    if let Some(state) = world.get::<Fire>().and_then(|fire| fire.states().at(cell)) {
        sides(ui, label("fire"), format!("{state:?}").to_lowercase());
    }
}
