// The rays of the gallery. Each of its lanes has one, which goes along z.

#extension GL_EXT_ray_flags_primitive_culling : require

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 2) uniform accelerationStructureEXT nothing;

const uint LANE_COUNT = 8u;
const uint MASK = 1u;
const float T_MIN = 1.0;
const float T_MAX = 10.0;
const vec3 FORWARD = vec3(0, 0, 1);
const uint SHADOW_FLAGS = gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;

// Custom indices: no hit on the first counts, the second casts a shadow ray back, and the third ends the search.
const int TRANSPARENT = 1;
const int SHADOWED = 2;
const int FINAL = 3;
// A result is 0 for a miss, or one more than the index of the instance. This is added in a shadow.
const uint IN_SHADOW = 100u;

// The lane whose ray is cast into a structure without instances.
const uint EMPTY_LANE = 3u;

vec3 originOf(uint lane) {
    return vec3(32.0 * float(lane) + 0.5, 0.25, 0.0);
}

uint flagsOf(uint lane) {
    return lane == 5u ? gl_RayFlagsCullNoOpaqueEXT : gl_RayFlagsCullBackFacingTrianglesEXT;
}

// A box holds a disc with a radius of 0.5, at z = 0 of its own space. Gives its distance, or -1.
float discDistance(vec3 origin, vec3 direction) {
    float t = -origin.z / direction.z;
    return length((origin + t * direction).xy) < 0.5 ? t : -1.0;
}
