#version 450
// Copies a buffer to one sample of each texel of an integer image.
layout(push_constant) uniform Part { uint width; uint words; int sample_index; uint bit; };
layout(binding = 0) readonly buffer Texels { uint texels[]; };
layout(location = 0) out uvec4 color;

void main() {
    uint first = (uint(gl_FragCoord.y) * width + uint(gl_FragCoord.x)) * words, last = first + words - 1;
    color = uvec4(texels[first], texels[min(first + 1, last)], texels[min(first + 2, last)], texels[last]);
}
