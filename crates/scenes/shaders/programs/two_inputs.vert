#version 460

layout(location = 0) in float start;
layout(location = 1) in uint kind;

void main() {
    gl_Position = vec4(start + 2, kind, 0, 1);
}
