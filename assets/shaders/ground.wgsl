// The ground. Its colours come lit from `picture/shading.rs`; this adds only what is finer than a cell, or moves.
// Positions are in cells from the first texel of the sheets.

// The palette.
const BACKDROP = 0;
const EMBER = 1;
const FLAME = 2;
const TYPES = 3; // and on, one for each type of the rewrite rules

// What the tiles hold.
const GRASS_TILES = 1u;
const BOARD_TILES = 2u;

// The layers of the sheets.
const MASKS = 0; // rock, water, flame, ember
const BARE = 1;
const GRASSY = 2;
const PLANTS = 3; // food in alpha
const WATER = 4; // the brightness of foam in alpha
const ROCK = 5;
const COVER = 6; // what rewrite rules have laid, times its share in alpha
const COVER_KIND = 7; // standing, glowing

const TAU = 6.2831853;
const TO_SUN = vec2(-0.6, -0.8);

struct Framing {
    palette: array<vec4<f32>, 68>,
    // The least and the most pixel that there is ground for.
    world_rect: vec4<f32>,
    pane: vec4<f32>,
    screen: vec2<f32>,
    // The position of the screen's top left corner.
    corner: vec2<f32>,
    // The cells that the sheets span.
    cells: vec2<f32>,
    // From positions to the noise.
    noise_corner: vec2<f32>,
    noise_scale: vec2<f32>,
    // The screen's top left corner in the tiles, and the pixels to one of their texels.
    tiles_corner: vec2<f32>,
    tiles_scale: f32,
    tiles_of: u32,
    // Pixels to a cell.
    zoom: f32,
    // Goes from 0 to 1 and wraps; whole multiples of it move without a jump.
    time: f32,
    has_cover: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> framing: Framing;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var noise_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var noise_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var sheets: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var sheet_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var tiles: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(6) var tile_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(7) var plants: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(8) var plant_sampler: sampler;

struct Pixel {
    @builtin(position) position: vec4<f32>,
    @location(0) on_screen: vec2<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>) -> Pixel {
    let share = position.xy * vec2(0.5, -0.5) + 0.5;
    return Pixel(vec4(clip_from_pane(framing.pane, share), 0.25, 1.0), share * framing.screen);
}

fn paint(name: i32) -> vec3<f32> {
    return framing.palette[name].rgb;
}

fn sheet(layer: i32, at: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(sheets, sheet_sampler, at / framing.cells, layer, 0.0);
}

// Four taps round off the corners that one would leave.
fn rounded(layer: i32, at: vec2<f32>) -> vec4<f32> {
    let a = vec2(0.34, 0.14);
    let b = vec2(-0.14, 0.34);
    return 0.25 * (sheet(layer, at + a) + sheet(layer, at - a) + sheet(layer, at + b) + sheet(layer, at - b));
}

// Four smooth noises from -0.5 to 0.5, with a whole number of features to a cell or so.
fn noise(at: vec2<f32>, features: f32, drift: vec2<f32>) -> vec4<f32> {
    let texel = ((framing.noise_corner + at * framing.noise_scale) * features + drift) * 64.0;
    let eased = floor(texel) + smoothstep(vec2(0.0), vec2(1.0), fract(texel)) + 0.5;
    return textureSampleLevel(noise_texture, noise_sampler, eased / 64.0, 0.0) - 0.5;
}

// A slow wander of up to half a cell, which keeps a shore from running straight. It repeats with the noise.
fn meander(at: vec2<f32>) -> vec2<f32> {
    let turn = TAU * (framing.noise_corner + at * framing.noise_scale).yx;
    return 0.28 * sin(7.0 * turn + 2.0 * sin(3.0 * turn.yx)) + 0.14 * sin(17.0 * turn + 1.7);
}

// 1 where a rounded mask is set, with an edge about a pixel wide.
fn edge(mask: f32) -> f32 {
    return clamp((mask - 0.48) * max(framing.zoom, 2.0) + 0.5, 0.0, 1.0);
}

// The plant of the cell with this middle: larger with more food, and set and turned its own way.
fn bracken(under: vec3<f32>, at: vec2<f32>, middle: vec2<f32>) -> vec3<f32> {
    let leaf = sheet(PLANTS, middle);
    let size = ceil(leaf.a * 8.0 - 0.1);
    let luck = noise(middle, 13.0, vec2(0.0));
    let out = (at - middle - luck.xy * 0.85) / 1.15;
    if size < 1.0 || length(out) > 0.5 {
        return under;
    }
    let turn = vec2(cos(luck.z * 20.0), sin(luck.z * 20.0));
    let turned = mat2x2(turn, vec2(-turn.y, turn.x));
    let place = vec2(size - 0.5, 0.5);
    let level = log2(90.0 / framing.zoom);
    let plant = textureSampleLevel(plants, plant_sampler, (place + turned * out) / vec2(8.0, 1.0), level);
    let shade = textureSampleLevel(plants, plant_sampler, (place + turned * (out + 0.035 * TO_SUN)) / vec2(8.0, 1.0), level + 1.0).r;
    let green = leaf.rgb * (0.6 + 0.55 * plant.g / max(plant.r, 0.01) + 0.15 * luck.w);
    return mix(under * (1.0 - 0.22 * shade), green, plant.r);
}

fn tile(texel: vec2<f32>) -> f32 {
    return textureSampleLevel(tiles, tile_sampler, texel / vec2<f32>(textureDimensions(tiles)), 0.0).r;
}

// How grassy it is, and a shade that sets each tile apart from the next once they are large enough to see.
fn grass(at: vec2<f32>, texel: vec2<f32>) -> vec2<f32> {
    let sharp = floor(texel) + 0.5 + (fract(texel) - 0.5) * max(abs(fract(texel) - 0.5) * framing.tiles_scale - 0.5 * framing.tiles_scale + 1.0, vec2(0.0));
    let close = smoothstep(20.0, 48.0, framing.zoom);
    let tuft = noise((floor(at * 8.0) + 0.5) / 8.0, 29.0, vec2(0.0)).x;
    return vec2(tile(mix(texel, sharp, close)), 1.0 + 0.09 * tuft * close);
}

// Cells of the rewrite rules, with a hint of a grid close up.
fn board(texel: vec2<f32>) -> vec3<f32> {
    let colour = paint(TYPES + i32(tile(floor(texel) + 0.5) * 255.0 + 0.5));
    let line = step(min(fract(texel.x), fract(texel.y)) * framing.tiles_scale, 1.0) * smoothstep(8.0, 24.0, framing.tiles_scale);
    return mix(colour, vec3(0.35), 0.18 * line);
}

// `turf` is what `grass` gives.
fn earth(at: vec2<f32>, turf: vec2<f32>, warped: vec2<f32>, grain: vec4<f32>) -> vec3<f32> {
    // A ragged edge between cells of different colours.
    let ragged = warped + 0.45 * grain.xy;
    var colour = sheet(BARE, ragged).rgb;
    if framing.tiles_of == GRASS_TILES {
        let patches = 1.0 + 0.07 * noise(at, 1.0, vec2(0.0)).y * smoothstep(1.0, 6.0, framing.zoom);
        colour = mix(colour, sheet(GRASSY, ragged).rgb * turf.y * patches, turf.x);
    }
    colour *= 1.0 + 0.045 * grain.z;
    let close = smoothstep(12.0, 30.0, framing.zoom);
    if close > 0.0 {
        var planted = colour;
        for (var corner = 0; corner < 4; corner++) {
            planted = bracken(planted, at, floor(at - 0.5) + vec2(f32(corner % 2), f32(corner / 2)) + 0.5);
        }
        colour = mix(colour, planted, close);
    }
    return colour;
}

fn water(at: vec2<f32>, mask: f32) -> vec3<f32> {
    let one = noise(at, 1.0, framing.time * vec2(2.0, 1.0)).x;
    let other = noise(at + 0.4 * one, 2.0, framing.time * vec2(-3.0, 2.0)).y;
    let glint = smoothstep(0.16, 0.0, abs(one + 0.6 * other)) * smoothstep(4.0, 16.0, framing.zoom);
    let lap = 0.5 + 0.5 * sin(framing.time * TAU * 90.0 + 5.0 * one);
    let foam = 1.0 - smoothstep(0.52, 0.62 + 0.12 * lap, mask);
    let surface = sheet(WATER, at + 0.5 * vec2(one, other));
    return mix(surface.rgb + 0.035 * glint * surface.a, mix(surface.rgb, vec3(0.9, 0.96, 0.95), surface.a * surface.a), 0.5 * foam);
}

fn rock(at: vec2<f32>, mask: f32, sunward: f32, grain: vec4<f32>) -> vec3<f32> {
    let crag = noise(at, 1.0, vec2(0.0)).z + 0.3 * grain.x;
    let lit_crag = noise(at + 0.25 * TO_SUN, 1.0, vec2(0.0)).z + 0.3 * grain.x;
    let ledges = floor(crag * 3.5) - floor(lit_crag * 3.5);
    let rim = 1.0 - smoothstep(0.48, 0.62, mask);
    let light = 0.55 * (mask - sunward) + 0.06 * ledges + 0.08 * crag + 0.05 * grain.y - 0.2 * rim;
    return sheet(ROCK, at).rgb * (1.0 + light * vec3(1.0, 0.95, 0.8));
}

// What rewrite rules have laid on the ground. What stands up is tufted and casts a shadow, and what glows seethes.
fn cover(under: vec3<f32>, at: vec2<f32>, grain: vec4<f32>) -> vec3<f32> {
    let ragged = at + 0.3 * grain.xy;
    let laid = rounded(COVER, ragged);
    let sunward = sheet(COVER_KIND, ragged + 0.45 * TO_SUN).r;
    let kind = sheet(COVER_KIND, ragged).rg;
    let around = under * (1.0 - 0.4 * smoothstep(0.15, 0.7, sunward)) + 0.45 * laid.rgb * kind.g / max(laid.a, 0.01);
    if laid.a < 0.05 {
        return around;
    }
    let share = min(kind / laid.a, vec2(1.0));
    let tufts = 0.5 * (kind.r - sunward) + 0.5 * grain.z;
    let seething = 0.55 * noise(at + grain.xy, 1.0, framing.time * vec2(3.0, 5.0)).x;
    let light = 0.1 * grain.w + share.r * tufts + share.g * seething;
    let colour = laid.rgb / laid.a * (1.0 + light * mix(vec3(1.0), vec3(0.5, 1.6, 1.0), share.g));
    let solid = max(share.r, share.g);
    return mix(around, colour, mix(0.82 * smoothstep(0.15, 0.55, laid.a), edge(laid.a + 0.12), solid));
}

// How much fire there is within a couple of cells.
fn heat(at: vec2<f32>) -> f32 {
    let a = vec2(1.3, 0.5);
    let b = vec2(-0.5, 1.3);
    let near = sheet(MASKS, at) + sheet(MASKS, at + a) + sheet(MASKS, at - a) + sheet(MASKS, at + b) + sheet(MASKS, at - b);
    return 0.2 * near.b + 0.08 * near.a;
}

// Tongues of flame lick up the picture from burning cells, and embers breathe among the ash.
fn blaze(under: vec3<f32>, at: vec2<f32>, ember: f32, heat: f32) -> vec3<f32> {
    let close = smoothstep(5.0, 18.0, framing.zoom);
    // Each noise is bent by another, which hides its lattice.
    let bend = noise(at, 1.0, framing.time * vec2(-3.0, 9.0));
    let coarse = noise(at + 0.9 * bend.zw, 1.0, framing.time * vec2(2.0, 17.0));
    let fine = noise(at + 0.6 * coarse.zw, 2.0, framing.time * vec2(-5.0, 36.0));
    let lick = (0.25 + 0.4 * close) * coarse.x + 0.45 * fine.x * close;
    let source = sheet(MASKS, at + vec2(0.35 * coarse.y, 0.3 + 0.6 * lick));
    let strength = (source.b + 0.2 * source.a) * (0.85 + 0.9 * lick);
    var colour = under + (0.25 + under) * paint(EMBER) * vec3(1.0, 1.5, 1.0) * 0.75 * heat;
    colour = mix(colour, paint(EMBER), ember * mix(0.1, smoothstep(0.1, 0.45, noise(at + 0.5 * bend.xy + 0.2 * fine.zw, 3.0, framing.time * vec2(2.0, -3.0)).w) * 0.7, close));
    colour = mix(colour, paint(EMBER), smoothstep(0.2, 0.52, strength));
    colour = mix(colour, paint(FLAME), smoothstep(0.42, 0.85, strength));
    return mix(colour, vec3(1.0, 0.97, 0.8), smoothstep(0.95, 1.35, strength));
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4<f32> {
    if any(pixel.on_screen < framing.world_rect.xy) || any(pixel.on_screen > framing.world_rect.zw) {
        return vec4(linear_from_srgb(paint(BACKDROP)), 1.0);
    }
    let texel = framing.tiles_corner + pixel.on_screen / framing.tiles_scale;
    if framing.tiles_of == BOARD_TILES {
        return vec4(linear_from_srgb(board(texel)), 1.0);
    }
    let at = framing.corner + pixel.on_screen / framing.zoom;
    let detail = smoothstep(2.0, 12.0, framing.zoom);
    let bend = noise(at, 1.0, vec2(0.0));
    let grain = noise(at + 0.6 * bend.zw, 3.0, vec2(0.0)) * detail;
    let warped = at + 0.3 * bend.xy * detail + 0.06 * grain.zw;
    let masks = rounded(MASKS, warped);
    let rock_sunward = sheet(MASKS, warped + 0.55 * TO_SUN).r;

    // Bare ground and burn scars have ragged edges, until the tiles are large enough to make out.
    let fray = (0.7 * bend.xy + 0.4 * grain.xy) * detail * (1.0 - smoothstep(36.0, 60.0, framing.zoom));
    let turf = grass(at, texel + fray * framing.zoom / framing.tiles_scale);
    // A rock is drawn rounder than its cells, whose bare corners would show.
    let by_rock = smoothstep(0.04, 0.2, sheet(MASKS, at).r);
    var colour = earth(at, vec2(max(turf.x, by_rock), turf.y), warped, grain);
    if masks.g > 0.0 {
        // Against rock, water keeps to its cells, so that no land shows between them.
        let wet = rounded(MASKS, warped + meander(at) * detail * (1.0 - by_rock)).g;
        let shore = colour * (1.0 - 0.3 * smoothstep(0.1, 0.5, wet));
        colour = mix(shore, water(at, wet + masks.r), edge(wet + masks.r * min(wet * 4.0, 1.0)));
    }
    colour *= 1.0 - 0.3 * smoothstep(0.15, 0.75, rock_sunward);
    if masks.r > 0.2 {
        colour = mix(colour, rock(at, masks.r, rock_sunward, grain), edge(masks.r));
    }
    if framing.has_cover == 1u {
        colour = cover(colour, at, grain);
    }
    let warmth = heat(at);
    if warmth > 0.0 {
        colour = blaze(colour, at, masks.a, warmth);
    }
    return vec4(linear_from_srgb(colour), 1.0);
}
