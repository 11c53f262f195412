#version 450
#extension GL_EXT_buffer_reference : require

// Replaces the group handle at the start of each record of a shader binding table with its partner.
layout(local_size_x = 64) in;

const uint HANDLE_WORDS = 8;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };

layout(push_constant) uniform Region {
    Words records;
    // The number of pairs, and then the pairs. Of two with the same handle, the later one counts.
    Words pairs;
    uint stride_in_words;
    uint count;
    // Which handle of a pair the records hold now.
    uint side;
};

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    uint record = gl_GlobalInvocationID.x * stride_in_words;
    for (uint left = pairs.at[0]; left > 0; left--) {
        uint pair = 1 + (left - 1) * 2 * HANDLE_WORDS;
        uint same = 0;
        while (same < HANDLE_WORDS && records.at[record + same] == pairs.at[pair + side * HANDLE_WORDS + same]) same++;
        if (same == HANDLE_WORDS) {
            for (uint word = 0; word < HANDLE_WORDS; word++) {
                records.at[record + word] = pairs.at[pair + (1 - side) * HANDLE_WORDS + word];
            }
            return;
        }
    }
}
