#version 450

// As transform.comp, from the second element of an array to the third.

layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; } buffers[3];

void main() {
    uint index = gl_GlobalInvocationID.x;
    buffers[2].words[index] = buffers[1].words[index] * 3u + 1u;
}
