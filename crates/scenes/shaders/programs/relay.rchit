#version 460
#extension GL_EXT_ray_tracing : require

// Has a callable shader work on its record and its attributes, and casts a ray that nothing can meet.

struct Payload { uint value; float t; };

layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT Payload payload;
layout(location = 1) rayPayloadEXT uint shadow;
layout(location = 2) callableDataEXT uint number;
layout(shaderRecordEXT) buffer Record { uint value; } record;
hitAttributeEXT vec2 place;

void main() {
    number = record.value + uint(round(4 * place.y));
    executeCallableEXT(0, 2);
    shadow = 0;
    traceRayEXT(scene, 0, 0, 0, 1, 1, gl_WorldRayOriginEXT, 0, vec3(0, 1, 0), 8, 1);
    payload = Payload(payload.value + number + shadow, gl_HitTEXT);
}
