//! A game that draws the valley in part of its window. The arrows move its sight, and Space lights a fire.

use bevy::{camera::Viewport, prelude::*};
use patchvale::prelude::*;
use patchvale::view::{ValleyCamera, ValleyCameraPlugin};

type Keys<'w> = Res<'w, ButtonInput<KeyCode>>;

fn main() -> Result<(), SceneError> {
    App::new()
        .add_plugins((DefaultPlugins, SimulationPlugin::open("valley")?, ValleyCameraPlugin))
        .insert_resource(Time::<Fixed>::from_hz(30.0))
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, (steer, shoot))
        .run();
    Ok(())
}

fn spawn_camera(mut commands: Commands) {
    let viewport = Viewport { physical_position: uvec2(40, 40), physical_size: uvec2(800, 500), ..default() };
    let camera = Camera { viewport: Some(viewport), ..default() };
    let place = Transform::from_xyz(80.0, -48.0, 0.0).with_scale(vec3(0.05, 0.05, 1.0));
    let sight = (Sprite::from_color(Color::WHITE, Vec2::splat(8.0)), Transform::from_xyz(0.0, 0.0, 2.0));
    commands.spawn((ValleyCamera::default(), camera, place, children![sight]));
}

fn steer(mut at: Single<&mut Transform, With<Camera>>, keys: Keys, time: Res<Time>) {
    use KeyCode::*;
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    at.translation +=
        vec3(axis(ArrowRight, ArrowLeft), axis(ArrowUp, ArrowDown), 0.0) * time.delta_secs() * 30.0;
}

fn shoot(at: Single<&Transform, With<Camera>>, keys: Keys, space: Res<Space>, mut commands: Commands) {
    if keys.just_pressed(KeyCode::Space) {
        let cell = ValleyCamera::place_at(at.translation.xy(), *space).cell;
        commands.act(json!({ "act": "fire", "x": cell.x, "y": cell.y, "radius": 3 }));
    }
}
