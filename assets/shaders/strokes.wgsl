// A stroke: a line with round ends, whose radius tapers. Lengths are in pixels.

const PLUMP = 1;
const SOFT = 2;
const RING = 3;

struct Corner {
    // Clip space in x and y; the finish in z.
    @location(0) position: vec3<f32>,
    // From the stroke's start.
    @location(2) point: vec2<f32>,
    // From its start to its end, and the radius at each.
    @location(3) shape: vec4<f32>,
    @location(4) colour: vec4<f32>,
}

struct Pixel {
    @builtin(position) position: vec4<f32>,
    // The point in x and y; the finish in z.
    @location(0) point: vec3<f32>,
    @location(1) shape: vec4<f32>,
    @location(2) colour: vec4<f32>,
}

@vertex
fn vertex(corner: Corner) -> Pixel {
    return Pixel(vec4(corner.position.xy, 0.5, 1.0), vec3(corner.point, corner.position.z), corner.shape, corner.colour);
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
    return vec4(linear_from_srgb(colour), pixel.colour.a * clamp(cover, 0.0, 1.0));
}
