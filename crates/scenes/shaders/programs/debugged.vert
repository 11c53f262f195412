#version 450

// The tests of the shader debugger name the lines of this file.

layout(location = 0) in vec2 corner;
layout(location = 0) flat out float shade;

void main() {
    float depth = 0.25 + 0.5 * gl_InstanceIndex;
    shade = gl_InstanceIndex == 0 ? 0.2 : 1.0;
    gl_Position = vec4(corner * 2.0, depth * 2.0, 2.0);
}
