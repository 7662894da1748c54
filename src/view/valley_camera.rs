//! The picture of a simulation that runs in the app itself, through a camera of the app's own.

use std::sync::Arc;

use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;

use super::drawing::{self, Drawing, ShownPicture};
use crate::engine::{Cell, Clock, Place, Space};
use crate::picture::{Figures, Framing, GroundPicture, Style, Viewpoint};

/// Lets each [`ValleyCamera`] draw the simulation that a [`SimulationPlugin`](crate::SimulationPlugin) runs. Add it
/// after Bevy's default plugins. It adds no camera, panel or key.
pub struct ValleyCameraPlugin;

impl Plugin for ValleyCameraPlugin {
    fn build(&self, app: &mut App) {
        drawing::add_to(app);
        app.add_systems(PostUpdate, take_pictures.after(CameraUpdateSystems).before(Drawing));
    }
}

/// Makes a 2D camera see the valley, behind whatever else it sees. There can be several.
///
/// One unit is one cell, and north is up: the cell in column 3 and row 5 lies at x = 3, y = -5. The camera's viewport,
/// its projection, and the place and scale of its own `Transform` apply; its rotation does not. Creatures are drawn one
/// unit of z above the camera.
#[derive(Component, Clone, Default)]
#[require(Camera2d)]
pub struct ValleyCamera {
    /// How the world is shown.
    pub style: Style,
}

impl ValleyCamera {
    /// Where a place of the valley lies among the app's own things.
    pub fn point_of(place: Place) -> Vec2 {
        (place.cell.as_vec2() + place.offset) * Vec2::new(1.0, -1.0)
    }

    /// The place of the valley at a point. On a torus it is wrapped; past a wall it lies outside the world.
    pub fn place_at(point: Vec2, space: Space) -> Place {
        let place = Place::new(Cell::ZERO, point * Vec2::new(1.0, -1.0));
        Place { cell: space.wrap(place.cell).unwrap_or(place.cell), ..place }
    }
}

fn take_pictures(
    world: &World,
    cameras: Query<(Entity, &ValleyCamera, &Camera, &Projection, &Transform)>,
    mut commands: Commands,
) {
    let (Some(&space), Some(clock)) = (world.get_resource::<Space>(), world.get_resource::<Clock>()) else {
        return;
    };
    let between = world.resource::<Time<Fixed>>().overstep_fraction();
    for (entity, valley, camera, projection, transform) in &cameras {
        let (Some(size), Projection::Orthographic(projection)) = (camera.logical_viewport_size(), projection)
        else {
            continue;
        };
        let zoom = size.x / (projection.area.width() * transform.scale.x);
        if camera.is_active && zoom.is_finite() && zoom > 0.0 {
            let view = Viewpoint {
                space,
                centre: ValleyCamera::place_at(transform.translation.xy(), space),
                zoom,
                size,
                shift: Vec2::ZERO,
            };
            let framing = Framing { between, style: valley.style.clone(), ..view.into() };
            let (ground, figures) = (GroundPicture::of(world, &framing), Figures::of(world, &framing, None));
            let (ground, figures) = (Arc::new(ground), Arc::new(figures));
            commands.entity(entity).insert(ShownPicture {
                view,
                pane: super::drawing::WHOLE,
                ground,
                figures,
                tick: clock.tick,
                between,
            });
        }
    }
}
