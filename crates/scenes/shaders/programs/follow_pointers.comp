#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

// As transform.comp, reaching its buffers through addresses.

layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 8) buffer Words { uint words[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer Table { Words source; };

layout(push_constant) uniform Addresses {
    uint resultHigh;
    uint unused;
    uint resultLow;
    layout(offset = 24) Table table;
} addresses;

void main() {
    uint index = gl_GlobalInvocationID.x;
    Words result = Words(uvec2(addresses.resultLow, addresses.resultHigh));
    Words source = addresses.table.source;
    result.words[index] = source.words[index] * 3u + 1u;
}
