#version 460

// A square with sides of a half, at the patch's first vertex.

layout(quads) in;

void main() {
    gl_Position = gl_in[0].gl_Position + vec4(gl_TessCoord.xy / 2, 0, 0);
}
