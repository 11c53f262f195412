#version 450

layout(local_size_x = 1) in;
layout(binding = 0) uniform Block { uvec4 low; uvec4 high; } block;
layout(binding = 1) writeonly buffer Output { uvec4 low; uvec4 high; } result;

void main() {
    result.low = block.low;
    result.high = block.high;
}
