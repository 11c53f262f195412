#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_buffer_reference : require

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Value { uint word; };
layout(location = 0) rayPayloadInEXT uint payload;
layout(shaderRecordEXT) buffer Record { Value value; } record;

void main() {
    payload = record.value.word + gl_InstanceCustomIndexEXT;
}
