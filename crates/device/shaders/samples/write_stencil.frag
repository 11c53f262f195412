#version 450
// Keeps the fragments whose value has a bit, as a shader cannot write stencil itself. With no bit it keeps all.
layout(push_constant) uniform Part { uint width; uint words; int sample_index; uint bit; };
layout(binding = 0) readonly buffer Texels { uint texels[]; };

void main() {
    if ((texels[uint(gl_FragCoord.y) * width + uint(gl_FragCoord.x)] & bit) != bit) discard;
}
