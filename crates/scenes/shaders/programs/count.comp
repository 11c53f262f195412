#version 450

layout(constant_id = 0) const uint FACTOR = 1;
layout(binding = 0) buffer Counter { uint count; };
layout(push_constant) uniform Constants { uint step; };

void main() {
    atomicAdd(count, step * FACTOR);
}
