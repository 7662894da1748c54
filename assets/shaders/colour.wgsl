// Shared by the other shaders. They mix colours in sRGB, as the palette gives them.

fn linear_from_srgb(colour: vec3<f32>) -> vec3<f32> {
    let c = clamp(colour, vec3(0.0), vec3(1.0));
    return c * (c * (c * 0.3053 + 0.6822) + 0.0125);
}
