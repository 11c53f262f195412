#version 460
// variants: BUFFER IMAGE

layout(local_size_x = 4) in;
layout(push_constant) uniform Orders { uvec4 place; uint value; };

#ifdef BUFFER
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };
#else
layout(binding = 3, rgba8) uniform writeonly image2D target;
#endif

void main() {
    uvec2 at = gl_GlobalInvocationID.xy;
    if (at.x >= place.z) return;
#ifdef BUFFER
    target[place.y + at.x] += 3u * source[place.x + at.x] + value;
#else
    imageStore(target, ivec2(place.xy + at), unpackUnorm4x8(value));
#endif
}
