#version 460

// Emits one point to stream 0, two to stream 1 and one to stream 2, in a mixed order.

layout(triangles) in;
layout(points, max_vertices = 4) out;

layout(location = 0, stream = 1) out float first;
layout(location = 1, stream = 2) out vec2 second;

void main() {
    first = 1;
    EmitStreamVertex(1);
    gl_Position = gl_in[0].gl_Position;
    EmitStreamVertex(0);
    second = vec2(3, 4);
    EmitStreamVertex(2);
    first = 2;
    EmitStreamVertex(1);
}
