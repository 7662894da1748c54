// A stroke: a line with round ends, whose radius tapers. Lengths are in pixels.

const PLUMP = 1;
const SOFT = 2;
const RING = 3;

struct Framing {
    pane: vec4<f32>,
    screen: vec2<f32>,
    // From the pixels that the strokes were made in to those of the screen, which may have moved since.
    offset: vec2<f32>,
    scale: f32,
    count: f32,
    in_a_row: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> framing: Framing;
// Three texels to a stroke: its ends; its radii and its finish; its colour.
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var strokes: texture_2d<f32>;

struct Pixel {
    @builtin(position) position: vec4<f32>,
    // The point from the stroke's start in x and y; the finish in z.
    @location(0) point: vec3<f32>,
    // From its start to its end, and the radius at each.
    @location(1) shape: vec4<f32>,
    @location(2) colour: vec4<f32>,
    // From 0 to 1 within the pane.
    @location(3) share: vec2<f32>,
}

// A corner is at the start or the end of a stroke in x, and to one side in y. The stroke's number is in z.
@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Pixel {
    if corner.z >= framing.count {
        return Pixel(vec4(0.0, 0.0, 0.5, 1.0), vec3(0.0), vec4(0.0), vec4(0.0), vec2(0.0));
    }
    let number = u32(corner.z);
    let in_a_row = u32(framing.in_a_row);
    let texel = vec2(3u * (number % in_a_row), number / in_a_row);
    let ends = textureLoad(strokes, texel, 0) * framing.scale + framing.offset.xyxy;
    let radii = textureLoad(strokes, texel + vec2(1u, 0u), 0) * vec4(framing.scale, framing.scale, 1.0, 1.0);
    let colour = textureLoad(strokes, texel + vec2(2u, 0u), 0);

    let span = ends.zw - ends.xy;
    let along = select(vec2(1.0, 0.0), normalize(span), length(span) > 1e-4);
    let reach = max(radii.x, radii.y) + 1.5;
    let point = span * max(corner.x, 0.0) + (along * corner.x + vec2(-along.y, along.x) * corner.y) * reach;
    let share = (ends.xy + point) / framing.screen;
    return Pixel(vec4(clip_from_pane(framing.pane, share), 0.5, 1.0), vec3(point, radii.z), vec4(span, radii.xy), colour, share);
}

@fragment
fn fragment(pixel: Pixel) -> @location(0) vec4<f32> {
    let span = pixel.shape.xy;
    let along = clamp(dot(pixel.point.xy, span) / max(dot(span, span), 1e-6), 0.0, 1.0);
    let radius = mix(pixel.shape.z, pixel.shape.w, along);
    let out = pixel.point.xy - span * along;
    let inside = radius - length(out);
    let device_pixel = abs(dpdx(pixel.point.x));

    var colour = pixel.colour.rgb;
    var cover = inside / device_pixel + 0.5;
    let finish = i32(pixel.point.z + 0.5);
    if finish == PLUMP {
        let facing = dot(out / radius, vec2(-0.6, -0.8));
        colour = mix(colour * (1.0 + 0.22 * min(facing, 0.0)), vec3(1.0), 0.22 * max(facing, 0.0));
    } else if finish == SOFT {
        cover = smoothstep(0.0, 0.8, inside / radius);
    } else if finish == RING {
        cover = (clamp(radius * 0.06, 0.4, 1.0) - abs(inside)) / device_pixel + 0.5;
    }
    cover *= f32(all(abs(pixel.share - 0.5) <= vec2(0.5)));
    return vec4(linear_from_srgb(colour), pixel.colour.a * clamp(cover, 0.0, 1.0));
}
