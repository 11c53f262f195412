#version 450

layout(binding = 0) uniform Camera {
    mat4 viewProjection;
    mat4 inverseViewProjection;
    vec3 position;
    float time;
} camera;

layout(push_constant) uniform Object {
    mat4 model;
    // -1 turns the object upside down, as its reflection in the floor.
    float mirror;
} object;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 surfaceUv;
layout(location = 3) out vec3 toEye;

void main() {
    vec3 flip = vec3(1.0, object.mirror, 1.0);
    worldPosition = (object.model * vec4(position, 1.0)).xyz;
    worldNormal = mat3(object.model) * normal;
    surfaceUv = uv;
    toEye = camera.position * flip - worldPosition;
    gl_Position = camera.viewProjection * vec4(worldPosition * flip, 1.0);
}
