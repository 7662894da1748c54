//! The ground: one shader, over textures that hold the part of the sheets that is on screen.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, ShaderType, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{Material2d, Material2dPlugin};

use super::{Moment, Stage};
use crate::engine::{Cell, Edges, Seed};
use crate::picture::{BRACKEN_SIDE, Land, Look, Overlay, Tiles, Viewpoint, bracken, palette};
use crate::rewrite::Board;

const SHADER: Handle<Shader> = uuid_handle!("6f0b1c0e-5a53-4d55-9d1b-3f1f2f6a7a02");
/// Zoomed out past this many cells on screen, a texel stands for several.
const MOST_TEXELS: f32 = 40_000.0;
/// The texels beyond the screen's edge that the shader's blurs and shadows reach.
const MARGIN: i32 = 3;
const NOISE_SIDE: u32 = 64;

/// The fields are described in `ground.wgsl`.
#[derive(ShaderType, Clone, Copy, bytemuck::Zeroable)]
struct Framing {
    palette: [Vec4; 80],
    world_rect: Vec4,
    screen: Vec2,
    corner: Vec2,
    cells: Vec2,
    noise_corner: Vec2,
    noise_scale: Vec2,
    tiles_corner: Vec2,
    tiles_scale: f32,
    tiles_of: u32,
    overlaid: f32,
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
    #[texture(5)]
    #[sampler(6)]
    tiles: Handle<Image>,
    #[texture(7)]
    #[sampler(8)]
    plants: Handle<Image>,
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
    let noise = images.add(texture(UVec3::new(NOISE_SIDE, NOISE_SIDE, 1), noise, ImageAddressMode::Repeat));
    let (sheets, tiles, plants) = (images.reserve_handle(), images.reserve_handle(), images.add(plants()));
    let material =
        materials.add(GroundMaterial { framing: bytemuck::Zeroable::zeroed(), noise, sheets, tiles, plants });
    commands.spawn(super::layer(meshes.add(Rectangle::new(2.0, 2.0)), material, 0.0));
}

/// The bracken, with its smaller copies for lower zooms.
fn plants() -> Image {
    const LEVELS: u32 = 5;
    let full = image::DynamicImage::from(bracken()).into_rgba8();
    let mut plants =
        texture(UVec3::new(full.width(), BRACKEN_SIDE, 1), full.to_vec(), ImageAddressMode::ClampToEdge);
    let smaller = (1..LEVELS).flat_map(|level| {
        image::imageops::thumbnail(&full, full.width() >> level, BRACKEN_SIDE >> level).into_raw()
    });
    plants.data.get_or_insert_default().extend(smaller);
    plants.texture_descriptor.mip_level_count = LEVELS;
    plants
}

/// Of one byte or four to a texel.
fn texture(size: UVec3, bytes: Vec<u8>, edges: ImageAddressMode) -> Image {
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z };
    let format = if bytes.len() == size.element_product() as usize {
        TextureFormat::R8Unorm
    } else {
        TextureFormat::Rgba8Unorm
    };
    let mut image = Image::new(extent, TextureDimension::D2, bytes, format, RenderAssetUsages::RENDER_WORLD);
    let sampler = ImageSamplerDescriptor {
        address_mode_u: edges,
        address_mode_v: edges,
        ..ImageSamplerDescriptor::linear()
    };
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

fn layers(look: Look, overlay: f32) -> [Vec4; 4] {
    [
        Vec4::new(look.rock, look.water, look.mud, look.food),
        Vec4::new(look.relief, look.depth, look.wet, look.taint),
        look.daylight.extend(look.lushness),
        Vec4::new(look.flame, look.ember, look.ash, overlay),
    ]
}

/// Adding 2²³ rounds to a whole number in the low bits, which is quicker than four casts.
fn texel(value: Vec4) -> [u8; 4] {
    (value.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 8_388_608.0)
        .to_array()
        .map(|channel| channel.to_bits() as u8)
}

pub(super) fn draw(
    stage: Res<Stage>,
    ground: Single<&MeshMaterial2d<GroundMaterial>>,
    mut materials: ResMut<Assets<GroundMaterial>>,
    mut images: ResMut<Assets<Image>>,
    mut drawn: Local<Option<(Moment, Viewpoint, Option<Overlay>)>>,
) -> Result {
    let mut material = materials.get_mut(&ground.0).ok_or("the ground has no material")?;
    let time = ((stage.world.tick() % 9000) as f32 + stage.pace.between()) / 9000.0;
    let subject = (stage.moment(), stage.view, stage.style.overlay);
    if drawn.replace(subject) == Some(subject) {
        material.framing.time = time;
        return Ok(());
    }
    let view = &stage.view;
    let shown = view.shown();
    let seen = shown.size() / view.zoom;
    let stride =
        (seen.element_product() / MOST_TEXELS).sqrt().max(seen.max_element() / 2000.0).ceil().max(1.0) as i32;
    let in_cells = |pixel: Vec2| view.centre.offset + (pixel - view.size / 2.0) / view.zoom;
    // On a fixed lattice, so that the ground does not shimmer as the view pans.
    let first = ((view.centre.cell + in_cells(shown.min).floor().as_ivec2())
        .div_euclid(IVec2::splat(stride))
        - MARGIN)
        * stride;
    let texels = seen.as_ivec2().max(IVec2::ZERO) / stride + 2 * MARGIN + 2;

    let (land, area) = (Land::of(&stage.world), texels.element_product() as usize);
    let overlay = stage.style.overlay.and_then(|overlay| Some((overlay, overlay.reader(&stage.world)?)));
    let mut bytes = vec![[0; 4]; 4 * area];
    let mut index = 0;
    view.sample(first, stride, texels, |cell| {
        let mapped = overlay.as_ref().map_or(0.0, |(overlay, read)| overlay.share(read(cell)));
        for (layer, value) in layers(land.look(cell), mapped).into_iter().enumerate() {
            bytes[layer * area + index] = texel(value);
        }
        index += 1;
    });
    images.insert(
        &material.sheets,
        texture(texels.as_uvec2().extend(4), bytes.into_flattened(), ImageAddressMode::ClampToEdge),
    )?;
    let mut tiles = Tiles::of(&stage.world, view);
    let (size, values) =
        tiles.as_mut().map_or((IVec2::ONE, vec![0]), |tiles| (tiles.size, std::mem::take(&mut tiles.values)));
    images
        .insert(&material.tiles, texture(size.as_uvec2().extend(1), values, ImageAddressMode::ClampToEdge))?;
    let types = stage.world.get::<Board>().into_iter().flat_map(|board| &board.rules().types);
    let mut colours =
        colours().into_iter().chain(palette::RAMP).chain(types.map(|kind| palette::of_bytes(kind.colour)));
    let (noise_corner, noise_scale) = noise_mapping(view, first);
    let world = view.world_rect();
    material.framing = Framing {
        palette: std::array::from_fn(|_| colours.next().unwrap_or_default().extend(1.0)),
        world_rect: Vec4::from((world.min, world.max)),
        screen: view.size,
        corner: (view.centre.cell - first).as_vec2() + in_cells(Vec2::ZERO),
        cells: (texels * stride).as_vec2(),
        noise_corner,
        noise_scale,
        tiles_corner: tiles.as_ref().map_or(Vec2::ZERO, |tiles| tiles.corner),
        tiles_scale: tiles.as_ref().map_or(1.0, |tiles| tiles.scale),
        tiles_of: tiles.map_or(0, |tiles| tiles.of as u32),
        overlaid: f32::from(u8::from(overlay.is_some())),
        zoom: view.zoom,
        time,
    };
    Ok(())
}

fn colours() -> [Vec3; 14] {
    use palette::*;
    [
        BACKDROP,
        SOIL,
        MUD,
        SPARSE_FOOD,
        RICH_FOOD,
        ROCK,
        SHALLOWS,
        DEEPS,
        TAINT,
        MOONLIGHT,
        ASH,
        EMBER,
        FLAME,
        GRASS,
    ]
}

/// The noise repeats a whole number of times round a torus, so that the seam does not show. Round a narrow one it
/// would be squeezed into streaks, which is worse.
fn noise_mapping(view: &Viewpoint, first: Cell) -> (Vec2, Vec2) {
    let size = view.space.size().as_dvec2();
    let repeats = size / f64::from(NOISE_SIDE);
    let joins_up = |repeats: f64| view.space.edges == Edges::Torus && repeats >= 0.5;
    let scale = repeats.map(|repeats| if joins_up(repeats) { repeats.ceil() } else { repeats }) / size;
    ((first.as_dvec2() * scale).fract_gl().as_vec2(), scale.as_vec2())
}
