#version 460

// Each of two invocations emits the triangle and its first corner again as one strip, and then a lone vertex.
// The z is the invocation.

layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 5) out;

void main() {
    for (int corner = 0; corner < 5; corner++) {
        gl_Position = vec4(gl_in[corner % 3].gl_Position.xy, gl_InvocationID, 1);
        EmitVertex();
        if (corner == 3) {
            EndPrimitive();
        }
    }
}
