#version 460
#extension GL_EXT_multiview : require

// A position whose x says which vertex it is, and whose y says which view. All lie right of the view.

layout(location = 0) in float start;

struct Light {
    vec2 place;
    int kind;
};

layout(location = 0) out mat2 turn;
layout(location = 2) out Light lights[2];

void main() {
    gl_Position = vec4(start + 10 * gl_InstanceIndex + 100 * gl_DrawID, gl_ViewIndex, 0, 1);
    turn = mat2(vec2(1, 2), vec2(3, 4));
    lights[0] = Light(vec2(5, 6), -7);
    lights[1] = Light(vec2(8, 9), -10);
}
