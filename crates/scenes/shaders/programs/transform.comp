#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Input { uint words[]; } source;
layout(binding = 1) writeonly buffer Output { uint words[]; } result;

void main() {
    uint index = gl_GlobalInvocationID.x;
    result.words[index] = source.words[index] * 3u + 1u;
}
