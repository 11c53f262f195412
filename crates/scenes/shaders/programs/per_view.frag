#version 450
#extension GL_EXT_multiview : require

// The second view has red and blue swapped.

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 target;

void main() {
    target = gl_ViewIndex == 0 ? color : color.bgra;
}
