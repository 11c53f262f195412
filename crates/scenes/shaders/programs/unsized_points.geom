#version 460

// Valid only without the feature shaderTessellationAndGeometryPointSize, since it writes no size.

layout(triangles) in;
layout(points, max_vertices = 1) out;

void main() {
    gl_Position = gl_in[2].gl_Position;
    EmitVertex();
}
