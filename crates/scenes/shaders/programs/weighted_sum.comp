#version 450

// Every input has its own weight, so that the result shows which buffer is in which descriptor.

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer First { uint words[]; } first[2];
layout(binding = 3) readonly buffer Second { uint words[]; } second[2];
layout(binding = 5) writeonly buffer Output { uint words[]; } result;

void main() {
    uint index = gl_GlobalInvocationID.x;
    result.words[index] = first[0].words[index] + 2u * first[1].words[index]
        + 3u * second[0].words[index] + 4u * second[1].words[index];
}
