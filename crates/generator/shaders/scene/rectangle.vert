#version 460
// variants: PLAIN DISTANCES
// variants: FIXED ROUTED
// variants: QUIET STORE FEEDBACK
#extension GL_EXT_multiview : require
#ifdef ROUTED
#extension GL_ARB_shader_viewport_layer_array : require
#endif

// x, y, z and the clip distance.
layout(location = 0) in vec4 corner;
// x for each view, y and z for each instance, and the cull distance.
layout(location = 1) in vec4 steps;
// The colour, the fragment shader's orders, the layer and viewport, and the vertex's number.
layout(location = 2) in uvec4 data;

layout(location = 0) flat out uvec3 orders;
#ifdef FEEDBACK
layout(location = 1, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 4) flat out uint recorded;
#endif
#ifdef STORE
layout(binding = 0) buffer Region { uint words[]; };
#endif

out gl_PerVertex {
    vec4 gl_Position;
#ifdef DISTANCES
    float gl_ClipDistance[1];
    float gl_CullDistance[1];
#endif
};

void main() {
    uint instance = uint(gl_InstanceIndex);
    uint view = uint(gl_ViewIndex);
    gl_Position = vec4(corner.xyz + steps.xyz * vec3(view, instance, instance), 1.0);
    uint green = (data.x >> 8) + 37u * instance + 16u * view;
    orders = uvec3(bitfieldInsert(data.x, green, 8, 8), data.yz);
#ifdef DISTANCES
    gl_ClipDistance[0] = corner.w;
    gl_CullDistance[0] = steps.w;
#endif
#ifdef ROUTED
    gl_Layer = int(data.z & 255u);
    gl_ViewportIndex = int(data.z >> 8);
#endif
#ifdef STORE
    atomicOr(words[data.w & 63u], 1u << (instance + 14u));
#endif
#ifdef FEEDBACK
    recorded = data.w + 256u * instance;
#endif
}
