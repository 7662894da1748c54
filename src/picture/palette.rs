//! Every colour of the world, in sRGB from 0 to 1. Kinds of thing differ in lightness as well as in hue.

use bevy::prelude::*;

use crate::body::Lineage;

const fn rgb(hex: u32) -> Vec3 {
    Vec3::new((hex >> 16) as f32 / 255.0, ((hex >> 8) & 255) as f32 / 255.0, (hex & 255) as f32 / 255.0)
}

pub const BACKDROP: Vec3 = rgb(0x12171d);
pub const SOIL: Vec3 = rgb(0xc4b583);
pub const MUD: Vec3 = rgb(0x94795a);
pub const SPARSE_FOOD: Vec3 = rgb(0x9db463);
pub const RICH_FOOD: Vec3 = rgb(0x4f8a47);
pub const GRASS: Vec3 = rgb(0x8bb05c);
pub const THICKET: Vec3 = rgb(0x8a8a45);
pub const BUSH: Vec3 = rgb(0x66702f);
pub const GROVE: Vec3 = rgb(0x5a9468);
pub const CANOPY: Vec3 = rgb(0x3f8056);
pub const FRUIT: Vec3 = rgb(0xf0b060);
pub const MARSH: Vec3 = rgb(0x7fc0b4);
pub const REED: Vec3 = rgb(0x3f7f6a);
/// The flowers of mint, clover, sorrel and thyme.
pub const FLAVOURS: [Vec3; 4] = [rgb(0xf2f7ee), rgb(0xf5d84a), rgb(0xc8362f), rgb(0x5b63d6)];
pub const BLOOD: Vec3 = rgb(0xe0262c);
pub const CARRION: Vec3 = rgb(0x7a2626);
pub const ROCK: Vec3 = rgb(0x92939c);
pub const SHALLOWS: Vec3 = rgb(0x66b6c4);
pub const DEEPS: Vec3 = rgb(0x27628f);
pub const TAINT: Vec3 = rgb(0x8c4fa8);
pub const ASH: Vec3 = rgb(0x3b3735);
pub const EMBER: Vec3 = rgb(0xe0431a);
pub const FLAME: Vec3 = rgb(0xffc940);
/// Multiplies everything at midnight.
pub const NIGHT: Vec3 = rgb(0x5274a0);
/// Added to the ground as the daylight fails, so that night is blue and not grey.
pub const MOONLIGHT: Vec3 = rgb(0x060e34);
/// Multiplies everything under a storm.
const CLOUD: Vec3 = rgb(0xb4c4d8);

pub const INK: Vec3 = rgb(0x1d1a26);
pub const WHITE: Vec3 = Vec3::ONE;
pub const WOOL: Vec3 = rgb(0xf6f1e4);
pub const SICK_WOOL: Vec3 = rgb(0xc58fe0);
pub const MUZZLE: Vec3 = rgb(0x453a38);
pub const RAIN: Vec3 = rgb(0xdcecff);
pub const WARM: Vec3 = rgb(0xff7a3d);
pub const COOL: Vec3 = rgb(0x4db2ff);
pub const MEAL: Vec3 = rgb(0xe4ff9a);

const LINEAGES: [u32; 11] = [
    0xf2594b, 0xffa630, 0xffe14d, 0xff8fb8, 0xd65bd1, 0x9a7bff, 0x4f8dff, 0x45d5e8, 0x3fe0b0, 0xff7f50,
    0xb9c7ff,
];

pub fn lineage(lineage: Lineage) -> Vec3 {
    let (hue, shade) = (lineage.0 % LINEAGES.len() as u64, lineage.0 / LINEAGES.len() as u64 % 3);
    rgb(LINEAGES[hue as usize]).lerp([WHITE, WHITE, INK][shade as usize], [0.0, 0.25, 0.15][shade as usize])
}

/// From least to most, rising in lightness.
const RAMP: [Vec3; 3] = [rgb(0x35206b), rgb(0xd1507a), rgb(0xffe98a)];

/// For maps of the ground.
pub fn ramp(share: f32) -> Vec3 {
    between(RAMP, share)
}

/// For bodies. It shares no hue with the maps' ramp, so that they show against one.
pub fn body_ramp(share: f32) -> Vec3 {
    between([rgb(0x1463e0), rgb(0x25d0c8), rgb(0xf0fff0)], share)
}

fn between([least, half, most]: [Vec3; 3], share: f32) -> Vec3 {
    let along = 2.0 * share.clamp(0.0, 1.0);
    if along < 1.0 { least.lerp(half, along) } else { half.lerp(most, along - 1.0) }
}

pub fn of_bytes(colour: [u8; 3]) -> Vec3 {
    Vec3::from(colour.map(f32::from)) / 255.0
}

pub fn to_bytes(colour: Vec3) -> [u8; 3] {
    (colour * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// Warm as a muscle lengthens and cool as it shortens, just as its command's bar is warm above zero.
pub fn muscle(relaxed: Vec3, activation: f32) -> Vec3 {
    relaxed.lerp(if activation > 0.0 { WARM } else { COOL }, activation.abs())
}

/// What a colour is multiplied by under this much light and cloud.
pub fn daylight(light: f32, cloud: f32) -> Vec3 {
    let day = ((light - 0.12) / 0.45).clamp(0.0, 1.0);
    NIGHT.lerp(WHITE, day * day * (3.0 - 2.0 * day)) * WHITE.lerp(CLOUD, cloud)
}
