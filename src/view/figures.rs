//! Every stroke of a frame in one draw. The strokes go in a texture, and the mesh of quads that reads it seldom changes.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin};

use super::Stage;
use crate::picture::{Figures, Stroke};

const SHADER: Handle<Shader> = uuid_handle!("6f0b1c0e-5a53-4d55-9d1b-3f1f2f6a7a01");

/// WebGL2 promises a texture of 2,048 texels a side.
const STROKES_IN_A_ROW: usize = 680;
const MOST_ROWS: usize = 2048;

/// The fields are described in `strokes.wgsl`.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct StrokeMaterial {
    #[uniform(0)]
    sheaf: Vec4,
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

#[derive(Resource)]
pub(super) struct Canvas {
    mesh: Handle<Mesh>,
    /// The rows of strokes that the mesh has quads for.
    rows: usize,
    material: Handle<StrokeMaterial>,
    figures: Figures,
}

pub(super) fn plugin(app: &mut App) {
    super::add_shader(app, &SHADER, "strokes.wgsl", include_str!("../../assets/shaders/strokes.wgsl"));
    app.add_plugins(Material2dPlugin::<StrokeMaterial>::default()).add_systems(Startup, spawn);
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StrokeMaterial>>,
    images: Res<Assets<Image>>,
) {
    let material = materials.add(StrokeMaterial { sheaf: Vec4::ZERO, strokes: images.reserve_handle() });
    let mesh = meshes.add(quads(1));
    commands.spawn(super::layer(mesh.clone(), material.clone(), 1.0));
    commands.insert_resource(Canvas { mesh, rows: 1, material, figures: default() });
}

pub(super) fn draw(
    stage: Res<Stage>,
    mut canvas: ResMut<Canvas>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StrokeMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    canvas.figures.draw(
        &stage.world,
        &stage.pose(),
        stage.style.colouring,
        stage.selected.as_ref().map(|body| body.id),
    );
    for &(place, tick) in &stage.graves {
        canvas.figures.grave(
            stage.view.screen_from_world(place),
            (stage.world.tick() - tick) as f32,
            stage.view.zoom,
        );
    }
    // Past the limit, the lowest are left out.
    let strokes = canvas.figures.strokes.rchunks(MOST_ROWS * STROKES_IN_A_ROW).next().unwrap_or_default();
    let rows = strokes.len().div_ceil(STROKES_IN_A_ROW).max(1);
    let mut material = materials.get_mut(&canvas.material).ok_or("the strokes have no material")?;
    material.sheaf = stage.view.size.extend(strokes.len() as f32).extend(STROKES_IN_A_ROW as f32);
    images.insert(&material.strokes, texture(strokes, rows))?;
    if !(rows..=2 * rows + 2).contains(&canvas.rows) {
        canvas.rows = rows + rows / 4;
        meshes.insert(&canvas.mesh, quads(canvas.rows))?;
    }
    Ok(())
}

fn texture(strokes: &[Stroke], rows: usize) -> Image {
    let length = rows * STROKES_IN_A_ROW * size_of::<[Vec4; 3]>();
    let mut bytes = Vec::with_capacity(length);
    for &Stroke { ends: [from, to], radii: [start, end], colour, finish } in strokes {
        let texels =
            [[from.x, from.y, to.x, to.y], [start, end, f32::from(finish as u8), 0.0], colour.to_array()];
        bytes.extend_from_slice(bytemuck::bytes_of(&texels));
    }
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
