#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; int64_t value; };
layout(push_constant) uniform Push { Node head; };
shared double total;
void main() {
    f16vec2 halves = f16vec2(gl_LocalInvocationID.xy);
    int8_t small = int8_t(halves.x);
    bvec2 flags = lessThan(halves, f16vec2(1));
    dmat2 wide = dmat2(small);
    total = any(flags) ? wide[1][1] : -0.1lf;
    barrier();
    head.next.value = int64_t(total) - 5000000000l;
}
