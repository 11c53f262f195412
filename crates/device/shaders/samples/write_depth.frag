#version 450
// Copies a buffer to one sample of each texel of a depth image.
layout(push_constant) uniform Part { uint width; uint words; int sample_index; uint bit; };
layout(binding = 0) readonly buffer Texels { float texels[]; };

void main() {
    gl_FragDepth = texels[uint(gl_FragCoord.y) * width + uint(gl_FragCoord.x)];
}
