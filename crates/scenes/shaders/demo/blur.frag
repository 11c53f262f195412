#version 450

// Blurs along one axis, with a narrow core and a wide skirt.

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Blur { vec2 axis; } blur;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec2 stride = 1.5 * blur.axis / vec2(textureSize(source, 0));
    vec4 sum = vec4(0.0);
    for (float tap = -9.0; tap <= 9.0; tap++) {
        float weight = exp(-tap * tap / 3.0) + 0.3 * exp(-tap * tap / 30.0);
        sum += weight * vec4(texture(source, uv + tap * stride).rgb, 1.0);
    }
    color = sum / sum.a;
}
