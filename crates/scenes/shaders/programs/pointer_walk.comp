#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

// The first pass links 64 nodes, which lie in two buffers by turns. In the second, each invocation walks from its node
// to the last, adds up one number of each matrix, and counts its visits in the nodes.

layout(local_size_x = 64) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Node {
    layout(row_major) mat4 numbers;
    Node next;
    uint visits;
    uint sum;
};

layout(push_constant) uniform Lists {
    Node even;
    Node odd;
    uint is_linked;
};

Node node_at(uint index) {
    return (index % 2 == 0 ? even : odd) + index / 2;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    Node own = node_at(index);
    if (is_linked == 0) {
        own.next = node_at(index + 1);
        return;
    }
    uint sum = 0;
    for (Node node = own; uint64_t(node) != uint64_t(node_at(64)); node = node.next) {
        vec4 column = node.numbers[1];
        sum += uint(column[index % 4]);
        atomicAdd(node.visits, 1);
    }
    own.sum = sum;
}
