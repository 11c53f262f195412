#version 460
#extension GL_EXT_ray_query : require

// Casts a ray through each pixel of a 64 x 64 grid, and stores the custom index of the instance that it hits, or 0.

layout(local_size_x = 64) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) writeonly buffer Output { uint words[]; } result;

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, vec3(pixel + vec2(0.25, 0.5), -1), 0, vec3(0, 0, 1), 2);
    while (rayQueryProceedEXT(query)) {
    }
    bool hit = rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
    result.words[pixel.y * 64u + pixel.x] = hit ? rayQueryGetIntersectionInstanceCustomIndexEXT(query, true) : 0;
}
