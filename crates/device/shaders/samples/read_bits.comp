#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Copies one sample of each texel of an integer or stencil image to a buffer.
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Part { uint width; uint words; int sample_index; uint bit; };
layout(binding = 0) writeonly buffer Texels { uint texels[]; };
layout(binding = 1) uniform utexture2DMS image;

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(at, uvec2(textureSize(image))))) return;
    uvec4 texel = texelFetch(image, ivec2(at), sample_index);
    for (uint word = 0; word < words; word++) texels[(at.y * width + at.x) * words + word] = texel[word];
}
