#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "gallery.glsl"

layout(push_constant) uniform Constants { uvec2 sceneAddress; };
layout(location = 0) rayPayloadInEXT uint payload;
layout(location = 1) rayPayloadEXT uint shadow;

void main() {
    // After a trace, lavapipe 26 has the instance of that ray's hit here.
    payload = uint(gl_InstanceID) + 1u;
    if (gl_InstanceCustomIndexEXT == SHADOWED) {
        shadow = IN_SHADOW;
        vec3 point = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
        traceRayEXT(accelerationStructureEXT(sceneAddress), SHADOW_FLAGS, MASK, 0, 0, 0, point, T_MIN, -FORWARD, T_MAX, 1);
        payload += shadow;
    }
}
