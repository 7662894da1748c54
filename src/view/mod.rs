//! The window and the browser page. This is the only code that knows about rendering or egui.
//!
//! | to get | add |
//! |---|---|
//! | the whole game, with its panels, in your Bevy app | [`plugin`], and a [`Stage`] |
//! | only the picture of a simulation that runs in your app | [`ValleyCameraPlugin`], and a [`ValleyCamera`] |
//!
//! A stage never touches its world. It draws the [`Snapshot`](crate::runner::Snapshot)s of a runner on another thread,
//! and sends that runner [`Request`](crate::runner::Request)s.

#![allow(clippy::disallowed_methods, reason = "no result of the simulation depends on the view")]

mod camera;
mod connection;
#[cfg(not(target_arch = "wasm32"))]
pub mod desktop;
mod drawing;
mod errands;
mod fitting;
mod idle;
mod input;
mod job;
mod messages;
mod pace;
#[cfg(target_arch = "wasm32")]
pub mod page;
pub mod panels;
mod panes;
mod selection;
mod stage;
mod tool;
mod undo;
mod valley_camera;

use std::sync::Arc;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

pub use errands::Errand;
pub use messages::Message;
pub use stage::Stage;
pub use valley_camera::{ValleyCamera, ValleyCameraPlugin};

use crate::picture::{Figures, GroundPicture, palette};
use crate::runner::{Export, Request};
use drawing::{PictureLayer, ShownPicture};

/// Draws the [`Stage`] resource and lets the player handle it. Add it after Bevy's default plugins.
///
/// On a desktop it also runs the stage's world on a thread, and serves Save, Export, Open and autosaves, in the
/// `desktop::Folders`.
pub fn plugin(app: &mut App) {
    drawing::add_to(app);
    app.add_plugins(EguiPlugin::default())
        .insert_resource(FrameBegan(Instant::now()))
        .add_systems(Startup, spawn_the_camera)
        .add_systems(First, |mut began: ResMut<FrameBegan>| began.0 = Instant::now())
        .add_systems(Update, move_the_view)
        .add_systems(EguiPrimaryContextPass, interface_or_photograph)
        .add_systems(PostUpdate, show.after(bevy_egui::EguiPostUpdateSet::EndPass).before(drawing::Drawing))
        .add_systems(Last, note_work.in_set(LastLook));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(desktop::plugin);
}

/// One frame of the player's input and of the panels. It needs no window, so tests can drive it.
pub fn interface(ctx: &egui::Context, stage: &mut Stage) {
    if panels::prepare(ctx, stage) {
        input::handle(ctx, stage);
        panels::show(ctx, stage);
    }
}

fn default_plugins(window: Window) -> bevy::app::PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(Window { title: "Patchvale".into(), ..window }),
            ..default()
        })
        .set(AssetPlugin { meta_check: bevy::asset::AssetMetaCheck::Never, ..default() })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::ERROR, ..default() })
}

/// The last systems of a frame that need the stage.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct LastLook;

#[derive(Component)]
struct StageCamera;

/// Holds the picture of the branch that is shown beside the player's.
#[derive(Component)]
#[require(Transform, Visibility)]
struct SecondPicture;

#[derive(Resource)]
struct FrameBegan(Instant);

fn spawn_the_camera(mut commands: Commands) {
    let clear_color = Color::srgb_from_array(palette::BACKDROP.into()).into();
    commands.spawn((Camera2d, Camera { clear_color, ..default() }, Msaa::Off, StageCamera));
}

fn note_work(mut stage: ResMut<Stage>, began: Res<FrameBegan>) {
    let smoothed = &mut stage.panels.frame_work;
    *smoothed += (began.0.elapsed().as_secs_f32() * 1e3 - *smoothed) * 0.05;
}

fn move_the_view(
    mut stage: ResMut<Stage>,
    camera: Single<&Camera, With<StageCamera>>,
    time: Res<Time<Real>>,
) {
    camera.logical_viewport_size().into_iter().for_each(|size| stage.resize(size));
    stage.pass_time(time.delta());
}

fn show(
    stage: Res<Stage>,
    camera: Single<(Entity, Option<&PictureLayer>), With<StageCamera>>,
    second: Option<Single<Entity, With<SecondPicture>>>,
    mut commands: Commands,
) {
    let (snapshot, (camera, layer)) = (stage.snapshot(), *camera);
    let picture = |side: usize, ground: &Arc<GroundPicture>, figures: &Arc<Figures>| ShownPicture {
        view: stage.drawn_view(),
        pane: stage.panes().map_or(drawing::WHOLE, |panes| Rect {
            min: panes[side].min / stage.screen,
            max: panes[side].max / stage.screen,
        }),
        ground: ground.clone(),
        figures: figures.clone(),
        tick: snapshot.status.tick,
        between: snapshot.status.between,
    };
    commands.entity(camera).insert(picture(1, snapshot.ground.shared(), &snapshot.figures));
    let other = snapshot.other.as_ref().filter(|_| stage.panes().is_some());
    match (other.map(|other| picture(0, &other.ground, &other.figures)).zip(layer), second) {
        (Some((picture, _)), Some(second)) => _ = commands.entity(*second).insert(picture),
        (Some((picture, &layer)), None) => _ = commands.spawn((SecondPicture, picture, layer)),
        (None, second) => second.into_iter().for_each(|second| commands.entity(*second).despawn()),
    }
}

/// The frame that is photographed has no panels. It waits for a snapshot of the view that it is to have.
fn interface_or_photograph(
    mut contexts: EguiContexts,
    mut stage: ResMut<Stage>,
    mut commands: Commands,
) -> Result {
    let is_wanted = stage.errands.iter().any(|errand| matches!(errand, Errand::Photograph));
    stage.posed_view = is_wanted.then(|| stage.posed_view.unwrap_or(stage.view_for_a_picture()));
    if stage.posed_view != Some(stage.snapshot().figures.view) {
        let ctx = contexts.ctx_mut()?;
        is_wanted.then(|| ctx.request_repaint());
        interface(ctx, &mut stage);
        return Ok(());
    }
    stage.errands.retain(|errand| !matches!(errand, Errand::Photograph));
    let export = |shot: On<ScreenshotCaptured>, mut stage: ResMut<Stage>| match shot
        .image
        .clone()
        .try_into_dynamic()
    {
        Ok(picture) => {
            let (width, rgba) = (picture.width(), picture.into_rgba8().into_raw());
            stage.send(Request::Export(Export::Picture { width, rgba }));
        }
        Err(error) => stage.warn(format!("Cannot take a picture: {error}")),
    };
    commands.spawn(Screenshot::primary_window()).observe(export);
    Ok(())
}
