//! The ground: one shader, over textures that hold the colours of the cells on screen.

use std::sync::Arc;

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, ShaderType, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;
use bevy::sprite_render::{Material2d, Material2dPlugin};

use super::{PictureLayer, ShownPicture};
use crate::engine::{Cell, Edges, Seed};
use crate::picture::{BRACKEN_SIDE, GroundPicture, Layer, Viewpoint, bracken, palette};

const SHADER: Handle<Shader> = uuid_handle!("6f0b1c0e-5a53-4d55-9d1b-3f1f2f6a7a02");
const NOISE_SIDE: u32 = 64;

/// The fields are described in `ground.wgsl`.
#[derive(ShaderType, Clone, Copy, bytemuck::Zeroable)]
struct Framing {
    palette: [Vec4; 68],
    world_rect: Vec4,
    pane: Vec4,
    screen: Vec2,
    corner: Vec2,
    cells: Vec2,
    noise_corner: Vec2,
    noise_scale: Vec2,
    tiles_corner: Vec2,
    tiles_scale: f32,
    tiles_of: u32,
    zoom: f32,
    time: f32,
    has_cover: u32,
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

/// What draws one camera's ground.
#[derive(Component)]
pub(super) struct Canvas {
    material: Handle<GroundMaterial>,
    drawn: Option<Arc<GroundPicture>>,
}

pub(super) fn plugin(app: &mut App) {
    super::add_shader(app, &SHADER, "ground.wgsl", include_str!("../../../assets/shaders/ground.wgsl"));
    app.add_plugins(Material2dPlugin::<GroundMaterial>::default());
}

pub(super) fn spawn(
    cameras: Query<(Entity, &PictureLayer), Without<Canvas>>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut images: ResMut<Assets<Image>>,
    mut materials: ResMut<Assets<GroundMaterial>>,
) {
    for camera in &cameras {
        let mut stream = Seed(0).stream("ground noise");
        let noise = (0..NOISE_SIDE * NOISE_SIDE * 4).map(|_| stream.below(256) as u8).collect();
        let noise =
            images.add(texture(UVec3::new(NOISE_SIDE, NOISE_SIDE, 1), noise, ImageAddressMode::Repeat));
        let (sheets, tiles, plants) =
            (images.reserve_handle(), images.reserve_handle(), images.add(plants()));
        let material = materials.add(GroundMaterial {
            framing: bytemuck::Zeroable::zeroed(),
            noise,
            sheets,
            tiles,
            plants,
        });
        commands.spawn(super::full_screen(
            camera,
            meshes.add(Rectangle::new(2.0, 2.0)),
            material.clone(),
            0.0,
        ));
        commands.entity(camera.0).insert(Canvas { material, drawn: None });
    }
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

pub(super) fn draw(
    mut cameras: Query<(&ShownPicture, &mut Canvas)>,
    mut materials: ResMut<Assets<GroundMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    for (picture, mut canvas) in &mut cameras {
        let mut material = materials.get_mut(&canvas.material).ok_or("the ground has no material")?;
        material.framing = framing(picture);
        if super::is_new(&mut canvas.drawn, &picture.ground) {
            let GroundPicture { size, texels, tiles, .. } = &*picture.ground;
            let layers = |size: IVec2, count: usize, bytes: &[u8]| {
                texture(size.as_uvec2().extend(count as u32), bytes.into(), ImageAddressMode::ClampToEdge)
            };
            images.insert(&material.sheets, layers(*size, picture.ground.layers(), texels.as_flattened()))?;
            let (size, values) =
                tiles.as_ref().map_or((IVec2::ONE, &[0][..]), |tiles| (tiles.size, &tiles.values));
            images.insert(&material.tiles, layers(size, 1, values))?;
        }
    }
    Ok(())
}

fn framing(ShownPicture { view, pane, ground, tick, between, .. }: &ShownPicture) -> Framing {
    let (corner, cells) = (ground.corner_from(ground.first, view), (ground.size * ground.stride).as_vec2());
    // A quick pan can outrun the world's thread, and shows the backdrop until that catches up.
    let covered =
        view.world_rect().intersect(Rect { min: -corner * view.zoom, max: (cells - corner) * view.zoom });
    let tiles = ground.tiles.as_ref();
    let types = tiles.into_iter().flat_map(|tiles| &tiles.colours).map(|&colour| palette::of_bytes(colour));
    let mut colours = [palette::BACKDROP, palette::EMBER, palette::FLAME].into_iter().chain(types);
    let (noise_corner, noise_scale) = noise_mapping(view, ground.first);
    Framing {
        palette: std::array::from_fn(|_| colours.next().unwrap_or_default().extend(1.0)),
        world_rect: Vec4::from((covered.min, covered.max)),
        pane: Vec4::from((pane.min, pane.size())),
        screen: view.size,
        corner,
        cells,
        noise_corner,
        noise_scale,
        tiles_corner: tiles.map_or(Vec2::ZERO, |tiles| tiles.texel(ground.corner_from(tiles.origin, view))),
        tiles_scale: tiles.map_or(1.0, |tiles| tiles.side * view.zoom),
        tiles_of: tiles.map_or(0, |tiles| tiles.of as u32),
        zoom: view.zoom,
        time: ((tick % 9000) as f32 + between) / 9000.0,
        has_cover: (ground.layers() > Layer::COUNT).into(),
    }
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
