#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Copies one sample of each texel of a depth image to a buffer.
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Part { uint width; uint words; int sample_index; uint bit; };
layout(binding = 0) writeonly buffer Texels { float texels[]; };
layout(binding = 1) uniform texture2DMS image;

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(at, uvec2(textureSize(image))))) return;
    texels[at.y * width + at.x] = texelFetch(image, ivec2(at), sample_index).x;
}
