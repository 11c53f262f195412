// Casts the rays of the gallery with ray queries, which reach their structure and their query through parameters.

#extension GL_EXT_ray_query : require
#include "gallery.glsl"

void start(rayQueryEXT query, accelerationStructureEXT structure, uint lane) {
    rayQueryInitializeEXT(query, structure, flagsOf(lane), MASK, originOf(lane), T_MIN, FORWARD, T_MAX);
}

bool hasHit(rayQueryEXT query) {
    return rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
}

uint castRay(uint lane) {
    rayQueryEXT query;
    rayQueryEXT shadow;
    if (lane == EMPTY_LANE) {
        start(query, nothing, lane);
    } else {
        start(query, scene, lane);
    }
    while (rayQueryProceedEXT(query)) {
        int custom = rayQueryGetIntersectionInstanceCustomIndexEXT(query, false);
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionAABBEXT) {
            float t = discDistance(rayQueryGetIntersectionObjectRayOriginEXT(query, false),
                                   rayQueryGetIntersectionObjectRayDirectionEXT(query, false));
            float end = hasHit(query) ? rayQueryGetIntersectionTEXT(query, true) : T_MAX;
            if (t >= T_MIN && t <= end) {
                rayQueryGenerateIntersectionEXT(query, t);
            }
        } else if (custom != TRANSPARENT) {
            rayQueryConfirmIntersectionEXT(query);
            if (custom == FINAL) {
                rayQueryTerminateEXT(query);
            }
        }
    }
    if (!hasHit(query)) {
        return 0u;
    }
    uint result = uint(rayQueryGetIntersectionInstanceIdEXT(query, true)) + 1u;
    if (rayQueryGetIntersectionInstanceCustomIndexEXT(query, true) == SHADOWED) {
        vec3 point = originOf(lane) + rayQueryGetIntersectionTEXT(query, true) * FORWARD;
        rayQueryInitializeEXT(shadow, scene, SHADOW_FLAGS, MASK, point, T_MIN, -FORWARD, T_MAX);
        rayQueryProceedEXT(shadow);
        result += hasHit(shadow) ? IN_SHADOW : 0u;
    }
    return result;
}
