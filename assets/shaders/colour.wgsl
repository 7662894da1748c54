// Shared by the other shaders. They mix colours in sRGB, as the palette gives them.

fn linear_from_srgb(colour: vec3<f32>) -> vec3<f32> {
    let c = clamp(colour, vec3(0.0), vec3(1.0));
    return c * (c * (c * 0.3053 + 0.6822) + 0.0125);
}

// From a share of the way across and down a pane to clip space. A pane is its corner and its size, from 0 to 1.
fn clip_from_pane(pane: vec4<f32>, share: vec2<f32>) -> vec2<f32> {
    return (pane.xy + pane.zw * share - 0.5) * vec2(2.0, -2.0);
}
