#version 450

// Shrinks the scene to a quarter of its width, and keeps what is brighter than the threshold.

layout(binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Bloom { float threshold; } bloom;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 sum = textureOffset(scene, uv, ivec2(-1, -1)).rgb + textureOffset(scene, uv, ivec2(1, -1)).rgb
        + textureOffset(scene, uv, ivec2(-1, 1)).rgb + textureOffset(scene, uv, ivec2(1, 1)).rgb;
    vec3 average = sum * 0.25;
    float peak = max(average.r, max(average.g, average.b));
    color = vec4(average * smoothstep(0.5 * bloom.threshold, 1.5 * bloom.threshold, peak), 1.0);
}
