//! Every stroke of a frame in one draw. The strokes go in a texture, and the mesh of quads that reads it seldom changes.

use std::sync::Arc;

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, ShaderType, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin};

use super::{PictureLayer, ShownPicture};
use crate::picture::{Figures, Stroke};

const SHADER: Handle<Shader> = uuid_handle!("6f0b1c0e-5a53-4d55-9d1b-3f1f2f6a7a01");

/// WebGL2 promises a texture of 2,048 texels a side.
const STROKES_IN_A_ROW: usize = 680;
const MOST_ROWS: usize = 2048;

/// The fields are described in `strokes.wgsl`.
#[derive(ShaderType, Clone, Copy, Default)]
struct Framing {
    pane: Vec4,
    screen: Vec2,
    offset: Vec2,
    scale: f32,
    count: f32,
    in_a_row: f32,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct StrokeMaterial {
    #[uniform(0)]
    framing: Framing,
    #[texture(1, filterable = false)]
    strokes: Handle<Image>,
}

impl Material2d for StrokeMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

/// What draws one camera's strokes.
#[derive(Component)]
pub(super) struct Canvas {
    mesh: Handle<Mesh>,
    /// The rows of strokes that the mesh has quads for.
    rows: usize,
    material: Handle<StrokeMaterial>,
    drawn: Option<Arc<Figures>>,
}

pub(super) fn plugin(app: &mut App) {
    super::add_shader(app, &SHADER, "strokes.wgsl", include_str!("../../../assets/shaders/strokes.wgsl"));
    app.add_plugins(Material2dPlugin::<StrokeMaterial>::default());
}

pub(super) fn spawn(
    cameras: Query<(Entity, &PictureLayer), Without<Canvas>>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StrokeMaterial>>,
    images: Res<Assets<Image>>,
) {
    for camera in &cameras {
        let material = materials.add(StrokeMaterial { framing: default(), strokes: images.reserve_handle() });
        let mesh = meshes.add(quads(1));
        commands.spawn(super::full_screen(camera, mesh.clone(), material.clone(), 1.0));
        commands.entity(camera.0).insert(Canvas { mesh, rows: 1, material, drawn: None });
    }
}

pub(super) fn draw(
    mut cameras: Query<(&ShownPicture, &mut Canvas)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StrokeMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    for (ShownPicture { view, pane, figures, .. }, mut canvas) in &mut cameras {
        // Past the limit, the lowest are left out.
        let strokes = figures.strokes.rchunks(MOST_ROWS * STROKES_IN_A_ROW).next().unwrap_or_default();
        let rows = strokes.len().div_ceil(STROKES_IN_A_ROW).max(1);
        let mut material = materials.get_mut(&canvas.material).ok_or("the strokes have no material")?;
        material.framing = Framing {
            pane: Vec4::from((pane.min, pane.size())),
            screen: view.size,
            offset: view.pixel_from(&figures.view, Vec2::ZERO),
            scale: view.zoom / figures.view.zoom,
            count: strokes.len() as f32,
            in_a_row: STROKES_IN_A_ROW as f32,
        };
        if super::is_new(&mut canvas.drawn, figures) {
            images.insert(&material.strokes, texture(strokes, rows))?;
        }
        if !(rows..=2 * rows + 2).contains(&canvas.rows) {
            canvas.rows = rows + rows / 4;
            meshes.insert(&canvas.mesh, quads(canvas.rows))?;
        }
    }
    Ok(())
}

fn texture(strokes: &[Stroke], rows: usize) -> Image {
    let length = rows * STROKES_IN_A_ROW * size_of::<Stroke>();
    let mut bytes = Vec::with_capacity(length);
    bytes.extend_from_slice(bytemuck::cast_slice(strokes));
    bytes.resize(length, 0);
    let size = Extent3d { width: 3 * STROKES_IN_A_ROW as u32, height: rows as u32, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba32Float, RenderAssetUsages::RENDER_WORLD)
}

fn quads(rows: usize) -> Mesh {
    const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let numbers = 0..(rows * STROKES_IN_A_ROW) as u32;
    let corners: Vec<_> =
        numbers.clone().flat_map(|number| CORNERS.map(|[x, y]| [x, y, number as f32])).collect();
    let indices = numbers.flat_map(|number| [0, 1, 2, 0, 2, 3].map(|corner| 4 * number + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_indices(Indices::U32(indices.collect()))
}
