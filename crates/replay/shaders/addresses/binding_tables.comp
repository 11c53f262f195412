#version 450
#extension GL_GOOGLE_include_directive : require
#include "table.glsl"

// Copies the four binding tables of a trace, one for each y, with this driver's group handles and strides.
layout(local_size_x = 64) in;

const uint HANDLE_WORDS = 8;
const uint LAUNCH_SIZE = 22;

layout(push_constant) uniform Copy {
    Table table;
    // Each is a VkTraceRaysIndirectCommand2KHR: the program's, and the one for the copies.
    Words source;
    Words destination;
    // The program's handles, each followed by this driver's.
    Words pairs;
    // Room for four tables of `capacity` bytes.
    uvec2 copies;
    uint pair_count;
    uint capacity;
    uint stride_alignment;
};

// A record whose handle the program never got is unused, and gets a null one.
void copy_record(Words from, Words to, uint words) {
    uint pair = 0;
    for (; pair < pair_count; pair++) {
        uint same = 0;
        while (same < HANDLE_WORDS && from.at[same] == pairs.at[2 * HANDLE_WORDS * pair + same]) same++;
        if (same == HANDLE_WORDS) break;
    }
    for (uint word = 0; word < HANDLE_WORDS; word++) {
        to.at[word] = pair < pair_count ? pairs.at[(2 * pair + 1) * HANDLE_WORDS + word] : 0;
    }
    for (uint word = HANDLE_WORDS; word < words; word++) to.at[word] = from.at[word];
}

void main() {
    uint which = gl_GlobalInvocationID.y;
    uint region = which == 0 ? 0 : 6 * which - 2;
    uvec2 address = uvec2(source.at[region], source.at[region + 1]);
    uint size = address == NULL ? 0 : source.at[region + 2];
    uint stride = which == 0 ? size : source.at[region + 4];
    uint record = max(stride == 0 ? size : stride, 4 * HANDLE_WORDS);
    uint new_record = (record + stride_alignment - 1) / stride_alignment * stride_alignment;
    uint wanted = (size + record - 1) / record;
    uint count = min(wanted, capacity / new_record);
    uvec2 copy = advanced(copies, which * capacity);

    if (gl_GlobalInvocationID.x == 0) {
        if (count < wanted) report(table, advanced(address, count * record));
        destination.at[region] = count == 0 ? 0 : copy.x;
        destination.at[region + 1] = count == 0 ? 0 : copy.y;
        destination.at[region + 2] = count * new_record;
        destination.at[region + 3] = 0;
        if (which == 0) {
            for (uint axis = 0; axis < 3; axis++) {
                destination.at[LAUNCH_SIZE + axis] = count == 0 ? 0 : source.at[LAUNCH_SIZE + axis];
            }
        } else {
            destination.at[region + 4] = stride == 0 || count == 0 ? 0 : new_record;
            destination.at[region + 5] = 0;
        }
    }
    for (uint index = gl_GlobalInvocationID.x; index < count; index += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uvec2 from = find(table, table.buffers, advanced(address, index * record));
        uint words = from == NULL ? 0 : min(record, size - index * record) / 4;
        copy_record(Words(from == NULL ? uvec2(table.words) : from), Words(advanced(copy, index * new_record)), words);
    }
}
