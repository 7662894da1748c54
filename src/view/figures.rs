//! Every stroke of a frame as one mesh.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin};

use super::Stage;
use crate::picture::{Figures, Finish, Stroke};

const SHADER: Handle<Shader> = uuid_handle!("6f0b1c0e-5a53-4d55-9d1b-3f1f2f6a7a01");

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct StrokeMaterial {}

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
) {
    let mesh = meshes.add(mesh_of(&[], Vec2::ONE));
    commands.spawn(super::layer(mesh.clone(), materials.add(StrokeMaterial {}), 1.0));
    commands.insert_resource(Canvas { mesh, figures: default() });
}

pub(super) fn draw(
    stage: Res<Stage>,
    mut canvas: ResMut<Canvas>,
    mut meshes: ResMut<Assets<Mesh>>,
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
    Ok(meshes.insert(&canvas.mesh, mesh_of(&canvas.figures.strokes, stage.view.size))?)
}

/// A quad for each stroke. Bevy's standard attributes carry what `strokes.wgsl` says that they do.
fn mesh_of(strokes: &[Stroke], size: Vec2) -> Mesh {
    // Bevy cannot upload a mesh with no vertices.
    const NOTHING: Stroke =
        Stroke { ends: [Vec2::ZERO; 2], radii: [1.0; 2], colour: Vec4::ZERO, finish: Finish::Flat };
    let strokes = if strokes.is_empty() { &[NOTHING] } else { strokes };
    let vertices = 4 * strokes.len();
    let (mut positions, mut shapes) = (Vec::with_capacity(vertices), Vec::with_capacity(vertices));
    let (mut points, mut colours) = (Vec::with_capacity(vertices), Vec::with_capacity(vertices));
    let clip_a_pixel = Vec2::new(2.0, -2.0) / size;
    for &Stroke { ends: [from, to], radii, colour, finish } in strokes {
        let (along, length) = (to - from).normalize_and_length();
        let reach = radii[0].max(radii[1]) + 1.5;
        for corner in [(-reach, -reach), (length + reach, -reach), (length + reach, reach), (-reach, reach)] {
            let point = along.rotate(corner.into());
            positions.push(
                ((from + point - size / 2.0) * clip_a_pixel).extend(f32::from(finish as u8)).to_array(),
            );
            points.push(point.to_array());
        }
        shapes.extend([[to.x - from.x, to.y - from.y, radii[0], radii[1]]; 4]);
        colours.extend([colour.to_array(); 4]);
    }
    let indices =
        (0..vertices as u32).step_by(4).flat_map(|first| [0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, points)
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, shapes)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(Indices::U32(indices.collect()))
}
