#version 460
// variants: FLOAT UINT SINT
// variants: SINGLE MULTISAMPLED
#extension GL_EXT_samplerless_texture_functions : require

#if defined(FLOAT)
#define TYPED(name) name
#define BITS floatBitsToUint
#elif defined(UINT)
#define TYPED(name) u##name
#define BITS uvec4
#else
#define TYPED(name) i##name
#define BITS uvec4
#endif

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Orders { uint first_texel; };
layout(binding = 1) writeonly buffer Target { uvec4 texels[]; };
#ifdef SINGLE
layout(binding = 4) uniform TYPED(texture2DArray) image;
#else
layout(binding = 4) uniform TYPED(texture2DMSArray) image;
#endif

// A group for each sample, along x, of each layer.
void main() {
    uint plane = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    ivec3 place = ivec3(gl_LocalInvocationID.xy, gl_WorkGroupID.y);
    texels[first_texel + plane * 64u + gl_LocalInvocationIndex] = BITS(texelFetch(image, place, int(gl_WorkGroupID.x)));
}
