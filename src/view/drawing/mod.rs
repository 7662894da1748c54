//! Drawing a picture on the GPU, for any camera that is given one.

mod figures;
mod ground;

use std::sync::Arc;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::{NoFrustumCulling, RenderLayers};
use bevy::prelude::*;
use bevy::sprite_render::Material2d;

use crate::picture::{Figures, GroundPicture, Viewpoint};

/// Each camera's picture is on a render layer of its own, from this one up, so that no other camera sees it.
const FIRST_LAYER: usize = 32;

/// The pane of a picture that has its camera to itself.
pub(super) const WHOLE: Rect = Rect { min: Vec2::ZERO, max: Vec2::ONE };

/// What a camera shows. The ground and the figures may have been made for a view a little apart from this one.
#[derive(Component)]
pub(super) struct ShownPicture {
    pub view: Viewpoint,
    /// The part of the camera's picture that it fills, from 0 to 1 on each axis.
    pub pane: Rect,
    pub ground: Arc<GroundPicture>,
    pub figures: Arc<Figures>,
    /// The moment, which moves water and flames.
    pub tick: u64,
    pub between: f32,
}

/// The systems that hand each [`ShownPicture`] to the renderer.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Drawing;

/// The render layer of a camera's picture. Another entity with a picture and the same layer is seen by that camera too.
#[derive(Component, Clone, Copy)]
pub(super) struct PictureLayer(usize);

struct DrawingPlugin;

pub(super) fn add_to(app: &mut App) {
    if !app.is_plugin_added::<DrawingPlugin>() {
        app.add_plugins(DrawingPlugin);
    }
}

impl Plugin for DrawingPlugin {
    fn build(&self, app: &mut App) {
        let systems = (assign_layers, (ground::spawn, figures::spawn), (ground::draw, figures::draw)).chain();
        app.add_plugins((ground::plugin, figures::plugin))
            .add_systems(PostUpdate, systems.in_set(Drawing).before(AssetEventSystems));
    }
}

fn assign_layers(
    cameras: Query<(Entity, Option<&RenderLayers>), (With<ShownPicture>, Without<PictureLayer>)>,
    mut commands: Commands,
    mut assigned: Local<usize>,
) {
    for (camera, seen) in &cameras {
        let layer = FIRST_LAYER + *assigned;
        commands.entity(camera).insert((PictureLayer(layer), seen.cloned().unwrap_or_default().with(layer)));
        *assigned += 1;
    }
}

/// A mesh whose vertices are in clip space, which one camera sees. It is drawn in order of `depth`.
fn full_screen<M: Material2d>(
    (camera, layer): (Entity, &PictureLayer),
    mesh: Handle<Mesh>,
    material: Handle<M>,
    depth: f32,
) -> impl Bundle + use<M> {
    let place = (ChildOf(camera), RenderLayers::none().with(layer.0), Transform::from_xyz(0.0, 0.0, depth));
    (Mesh2d(mesh), MeshMaterial2d(material), place, NoFrustumCulling)
}

/// Remembers a part of a picture, and says whether it is another than the last.
fn is_new<T>(last: &mut Option<Arc<T>>, part: &Arc<T>) -> bool {
    !last.replace(part.clone()).is_some_and(|last| Arc::ptr_eq(&last, part))
}

fn add_shader(app: &mut App, handle: &Handle<Shader>, name: &str, source: &str) {
    let source = [include_str!("../../../assets/shaders/colour.wgsl"), source].concat();
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders.insert(handle, Shader::from_wgsl(source, name)).expect("a fixed handle never goes stale");
}
