#version 460
#extension GL_EXT_ray_tracing : require

layout(location = 0) rayPayloadInEXT uint payload;
layout(shaderRecordEXT) buffer Record { uint value; } record;

void main() {
    payload = record.value + gl_InstanceCustomIndexEXT;
}
