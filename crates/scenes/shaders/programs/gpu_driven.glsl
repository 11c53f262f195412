// The data of the GPU-driven scene, all of which is reached through pointers.

#extension GL_EXT_buffer_reference : require

layout(buffer_reference, buffer_reference_align = 16) readonly buffer Material {
    vec4 tint;
    uint texture_index;
};

struct Object {
    vec4 bounds;
    Material material;
};

layout(buffer_reference, buffer_reference_align = 16) readonly buffer Objects {
    Object objects[];
};

layout(buffer_reference, buffer_reference_align = 16) writeonly buffer Draws {
    uvec4 draws[];
};

layout(buffer_reference, buffer_reference_align = 4) writeonly buffer Count {
    uint count;
};

layout(push_constant) uniform Pointers {
    Objects scene;
    Draws visible;
    Count counter;
} pointers;
