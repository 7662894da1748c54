//! The window and the browser page. This is the only code that knows about rendering or egui,
//! and it changes a world only by ticks and acts.

#![allow(clippy::disallowed_methods, reason = "no result of the simulation depends on the view")]

#[cfg(not(target_arch = "wasm32"))]
pub mod desktop;
mod errands;
mod figures;
#[cfg(not(target_arch = "wasm32"))]
pub mod file_worker;
mod ground;
mod input;
mod job;
mod keeping;
mod messages;
mod pace;
#[cfg(target_arch = "wasm32")]
pub mod page;
pub mod panels;
mod portrait;
mod selection;
mod stage;
mod tool;
mod travel;
mod undo;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::sprite_render::Material2d;
use bevy::window::PrimaryWindow;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

pub use errands::{Errand, FileData, FileResult, Wanted};
pub use messages::Message;
pub use pace::{Pace, Speed};
pub use portrait::Portrait;
use stage::Moment;
pub use stage::{Stage, Style};
pub use tool::Tool;

/// Draws the [`Stage`] resource and lets the player handle it. Add it after Bevy's default plugins.
pub fn plugin(app: &mut App) {
    app.add_plugins((EguiPlugin::default(), ground::plugin, figures::plugin))
        .insert_resource(FrameBegan(Instant::now()))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
        .add_systems(Update, (advance, ground::draw, figures::draw).chain())
        .add_systems(EguiPrimaryContextPass, show_panels)
        .add_systems(PostUpdate, note_work.after(bevy_egui::EguiPostUpdateSet::PostProcessOutput));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_systems(Update, desktop::copy_links);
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

#[derive(Resource)]
struct FrameBegan(Instant);

fn note_work(mut stage: ResMut<Stage>, began: Res<FrameBegan>) {
    stage.pace.note_work(began.0.elapsed());
}

fn advance(
    mut stage: ResMut<Stage>,
    mut began: ResMut<FrameBegan>,
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
) {
    began.0 = Instant::now();
    stage.resize(window.size());
    stage.play(time.delta());
}

/// On the frame that is photographed, there are none.
fn show_panels(mut contexts: EguiContexts, mut stage: ResMut<Stage>, mut commands: Commands) -> Result {
    let Some(Errand::Photograph(name)) =
        stage.errands.extract_if(.., |errand| matches!(errand, Errand::Photograph(_))).next()
    else {
        panels::show(contexts.ctx_mut()?, &mut stage);
        return Ok(());
    };
    commands.spawn(Screenshot::primary_window()).observe(
        move |shot: On<ScreenshotCaptured>, mut stage: ResMut<Stage>| match shot
            .image
            .clone()
            .try_into_dynamic()
        {
            Ok(picture) => stage.errands.push(Errand::Export {
                name: name.clone(),
                bytes: crate::picture::png(&picture.into_rgb8()),
            }),
            Err(error) => stage.warn(format!("Cannot take a picture: {error}")),
        },
    );
    Ok(())
}

/// A mesh whose vertices are in clip space, drawn in order of `depth`.
fn layer<M: Material2d>(mesh: Handle<Mesh>, material: Handle<M>, depth: f32) -> impl Bundle {
    (Mesh2d(mesh), MeshMaterial2d(material), Transform::from_xyz(0.0, 0.0, depth), NoFrustumCulling)
}

fn add_shader(app: &mut App, handle: &Handle<Shader>, name: &str, source: &str) {
    let source = [include_str!("../../assets/shaders/colour.wgsl"), source].concat();
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders.insert(handle, Shader::from_wgsl(source, name)).expect("a fixed handle never goes stale");
}
