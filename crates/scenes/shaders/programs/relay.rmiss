#version 460
#extension GL_EXT_ray_tracing : require

struct Payload { uint value; float t; };

layout(location = 0) rayPayloadInEXT Payload payload;
layout(shaderRecordEXT) buffer Record { uint value; } record;

void main() {
    payload.value += record.value;
}
