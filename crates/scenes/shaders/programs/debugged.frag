#version 450

// The tests of the shader debugger name the lines of this file.

layout(push_constant) uniform Push { float weights[3]; } push;
layout(location = 0) flat in float shade;
layout(location = 0) out vec4 color;

float weigh(int index) {
    return index < 3 ? push.weights[index] * index : 0.0;
}

void main() {
    if (gl_FragCoord.x < 8.0) discard;
    int count = gl_FragCoord.x > 60.0 ? 5000 : 3;
    float total = 0.0;
    for (int i = 0; i < count; i++) {
        total += weigh(i);
    }
    float root = sqrt(48.0 - gl_FragCoord.y);
    color = vec4(total, shade, isnan(root), 1.0);
}
