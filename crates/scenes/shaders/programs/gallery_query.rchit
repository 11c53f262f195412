#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#include "gallery.glsl"

// As gallery.rchit, but its shadow ray is a query, which is one of an array.

layout(location = 0) rayPayloadInEXT uint payload;

void main() {
    payload = uint(gl_InstanceID) + 1u;
    if (gl_InstanceCustomIndexEXT == SHADOWED) {
        rayQueryEXT queries[2];
        int own = gl_InstanceID & 1;
        vec3 point = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
        rayQueryInitializeEXT(queries[own], scene, SHADOW_FLAGS, MASK, point, T_MIN, -FORWARD, T_MAX);
        rayQueryProceedEXT(queries[own]);
        if (rayQueryGetIntersectionTypeEXT(queries[own], true) != gl_RayQueryCommittedIntersectionNoneEXT) {
            payload += IN_SHADOW;
        }
    }
}
