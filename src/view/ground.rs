//! The ground: one shader, over textures that hold the part of the sheets that is on screen.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, ShaderType, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{Material2d, Material2dPlugin};

use super::Stage;
use crate::engine::{Cell, Edges, Seed};
use crate::picture::{Land, Look, Viewpoint, palette};

const SHADER: Handle<Shader> = uuid_handle!("6f0b1c0e-5a53-4d55-9d1b-3f1f2f6a7a02");
/// Zoomed out past this many cells on screen, a texel stands for several.
const MOST_TEXELS: f32 = 40_000.0;
/// The texels beyond the screen's edge that the shader's blurs and shadows reach.
const MARGIN: i32 = 3;
const NOISE_SIDE: u32 = 64;

/// The fields are described in `ground.wgsl`.
#[derive(ShaderType, Clone, Default)]
struct Framing {
    palette: [Vec4; 13],
    world_rect: Vec4,
    screen: Vec2,
    corner: Vec2,
    cells: Vec2,
    noise_corner: Vec2,
    noise_scale: Vec2,
    zoom: f32,
    time: f32,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct GroundMaterial {
    #[uniform(0)]
    framing: Framing,
    #[texture(1)]
    #[sampler(2)]
    noise: Handle<Image>,
    #[texture(3, dimension = "2d_array")]
    #[sampler(4)]
    sheets: Handle<Image>,
}

impl Material2d for GroundMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

pub(super) fn plugin(app: &mut App) {
    super::add_shader(app, &SHADER, "ground.wgsl", include_str!("../../assets/shaders/ground.wgsl"));
    app.add_plugins(Material2dPlugin::<GroundMaterial>::default()).add_systems(Startup, spawn);
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<GroundMaterial>>,
) {
    let mut stream = Seed(0).stream("ground noise");
    let noise = (0..NOISE_SIDE * NOISE_SIDE * 4).map(|_| stream.below(256) as u8).collect();
    let noise = images.add(texture(UVec2::splat(NOISE_SIDE), noise, ImageAddressMode::Repeat));
    let material =
        materials.add(GroundMaterial { framing: default(), noise, sheets: images.reserve_handle() });
    commands.spawn(super::layer(meshes.add(Rectangle::new(2.0, 2.0)), material, 0.0));
}

fn texture(size: UVec2, bytes: Vec<u8>, edges: ImageAddressMode) -> Image {
    let extent = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: bytes.len() as u32 / (4 * size.x * size.y),
    };
    let mut image = Image::new(
        extent,
        TextureDimension::D2,
        bytes,
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    );
    let sampler = ImageSamplerDescriptor {
        address_mode_u: edges,
        address_mode_v: edges,
        ..ImageSamplerDescriptor::linear()
    };
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

fn layers(look: Look) -> [Vec4; 4] {
    [
        Vec4::new(look.rock, look.water, look.mud, look.food),
        Vec4::new(look.relief, look.depth, look.wet, look.taint),
        look.daylight.extend(look.lushness),
        Vec4::new(look.flame, look.ember, look.ash, 0.0),
    ]
}

pub(super) fn draw(
    stage: Res<Stage>,
    ground: Single<&MeshMaterial2d<GroundMaterial>>,
    mut materials: ResMut<Assets<GroundMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let view = &stage.view;
    let shown = view.world_rect().intersect(Rect::from_corners(Vec2::ZERO, view.size));
    let seen = shown.size() / view.zoom;
    let stride =
        (seen.element_product() / MOST_TEXELS).sqrt().max(seen.max_element() / 2000.0).ceil().max(1.0) as i32;
    let in_cells = |pixel: Vec2| view.centre.offset + (pixel - view.size / 2.0) / view.zoom;
    // On a fixed lattice, so that the ground does not shimmer as the view pans.
    let first = ((view.centre.cell + in_cells(shown.min).floor().as_ivec2())
        .div_euclid(IVec2::splat(stride))
        - MARGIN)
        * stride;
    let texels = seen.as_ivec2() / stride + 2 * MARGIN + 2;

    let (land, area) = (Land::of(&stage.world), texels.element_product() as usize);
    let mut bytes = vec![[0; 4]; layers(default()).len() * area];
    for (index, texel) in (0..texels.y).flat_map(|y| (0..texels.x).map(move |x| IVec2::new(x, y))).enumerate()
    {
        for (layer, value) in layers(land.look(first + texel * stride)).into_iter().enumerate() {
            bytes[layer * area + index] = (value * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        }
    }

    let mut material = materials.get_mut(&ground.0).ok_or("the ground has no material")?;
    images.insert(
        &material.sheets,
        texture(texels.as_uvec2(), bytes.into_flattened(), ImageAddressMode::ClampToEdge),
    )?;
    let (noise_corner, noise_scale) = noise_mapping(view, first);
    let world = view.world_rect();
    material.framing = Framing {
        palette: colours().map(|colour| colour.extend(1.0)),
        world_rect: Vec4::from((world.min, world.max)),
        screen: view.size,
        corner: (view.centre.cell - first).as_vec2() + in_cells(Vec2::ZERO),
        cells: (texels * stride).as_vec2(),
        noise_corner,
        noise_scale,
        zoom: view.zoom,
        time: ((stage.world.tick() % 9000) as f32 + stage.pace.between()) / 9000.0,
    };
    Ok(())
}

fn colours() -> [Vec3; 13] {
    use palette::*;
    [BACKDROP, SOIL, MUD, SPARSE_FOOD, RICH_FOOD, ROCK, SHALLOWS, DEEPS, TAINT, MOONLIGHT, ASH, EMBER, FLAME]
}

/// The noise repeats a whole number of times round a torus, so that the seam does not show.
fn noise_mapping(view: &Viewpoint, first: Cell) -> (Vec2, Vec2) {
    let size = view.space.size().as_dvec2();
    let repeats = size / f64::from(NOISE_SIDE);
    let scale = if view.space.edges == Edges::Torus { repeats.ceil() } else { repeats } / size;
    ((first.as_dvec2() * scale).fract_gl().as_vec2(), scale.as_vec2())
}
