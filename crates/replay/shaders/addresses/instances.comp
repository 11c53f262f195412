#version 450
#extension GL_GOOGLE_include_directive : require
#include "table.glsl"

// Copies the instances of a build, with this driver's addresses of their structures.
layout(local_size_x = 64) in;

const uint INSTANCE_WORDS = 16;
const uint REFERENCE = 14;

layout(push_constant) uniform Copy {
    Table table;
    Words source;
    Words destination;
    uint count;
    uint is_array_of_pointers;
};

void main() {
    for (uint index = gl_GlobalInvocationID.x; index < count; index += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uvec2 instance = advanced(uvec2(source), 4 * INSTANCE_WORDS * index);
        if (is_array_of_pointers != 0) {
            uvec2 pointer = uvec2(source.at[2 * index], source.at[2 * index + 1]);
            instance = find(table, table.buffers, pointer);
            if (instance == NULL) {
                report(table, pointer);
                instance = uvec2(table.words);
            }
        }
        Words from = Words(instance);
        uint first = INSTANCE_WORDS * index;
        for (uint word = 0; word < REFERENCE; word++) destination.at[first + word] = from.at[word];
        uvec2 reference = uvec2(from.at[REFERENCE], from.at[REFERENCE + 1]);
        uvec2 real = find(table, table.structures, reference);
        // No ray meets an instance without a mask, so programs leave stale references in those.
        if (real == NULL && reference != NULL && from.at[12] >> 24 != 0) report(table, reference);
        destination.at[first + REFERENCE] = real.x;
        destination.at[first + REFERENCE + 1] = real.y;
    }
}
