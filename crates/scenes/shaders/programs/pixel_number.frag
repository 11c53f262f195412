#version 450

layout(binding = 0) buffer Numbers {
    uint numbers[];
};

void main() {
    uint number = uint(gl_FragCoord.y) * 64 + uint(gl_FragCoord.x);
    atomicAdd(numbers[number], number);
}
