#version 460
#extension GL_EXT_buffer_reference : require

// Each workgroup multiplies one word, which it reaches through addresses.

layout(local_size_x = 1) in;
layout(constant_id = 0) const uint FACTOR = 1;

layout(buffer_reference, buffer_reference_align = 4) buffer Words {
    uint words[];
};

layout(push_constant) uniform Work {
    Words source;
    Words destination;
    uint first;
} work;

void main() {
    uint index = work.first + gl_WorkGroupID.x;
    uint scaled = work.source.words[index] * FACTOR;
    work.destination.words[index] = scaled;
}
