#version 460
// variants: PLAIN DISTANCES

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

layout(location = 0) flat in uvec3 given[];
layout(location = 0) flat out uvec3 orders;

#ifdef DISTANCES
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; float gl_CullDistance[1]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; float gl_CullDistance[1]; };
#else
in gl_PerVertex { vec4 gl_Position; } gl_in[];
out gl_PerVertex { vec4 gl_Position; };
#endif

void main() {
    for (int at = 0; at < 3; at++) {
        gl_Position = gl_in[at].gl_Position;
#ifdef DISTANCES
        gl_ClipDistance[0] = gl_in[at].gl_ClipDistance[0];
        gl_CullDistance[0] = gl_in[at].gl_CullDistance[0];
#endif
        gl_PrimitiveID = gl_PrimitiveIDIn;
        gl_Layer = int(given[at].z & 255u);
        gl_ViewportIndex = int(given[at].z >> 8);
        orders = given[at];
        EmitVertex();
    }
}
