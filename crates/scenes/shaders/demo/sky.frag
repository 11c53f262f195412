#version 450

// Shows the sky above the horizon, and its reflection below.

layout(binding = 0) uniform Camera {
    mat4 viewProjection;
    mat4 inverseViewProjection;
    vec3 position;
    float time;
} camera;

layout(binding = 1) uniform sampler2D panorama;
layout(push_constant) uniform Sun { vec3 direction; } sun;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec4 far = camera.inverseViewProjection * vec4(uv * 2.0 - 1.0, 1.0, 1.0);
    vec3 direction = normalize(far.xyz / far.w - camera.position);
    float brightness = direction.y < 0.0 ? 0.7 : 1.0;
    direction.y = abs(direction.y);
    vec2 place = vec2(atan(direction.x, -direction.z) / 6.2831853 + 0.5, sqrt(direction.y));
    float disc = 1.0 - smoothstep(0.019, 0.023, distance(direction, sun.direction));
    color = vec4((textureLod(panorama, place, 0.0).rgb + disc * vec3(22.0, 11.0, 4.0)) * brightness, 1.0);
}
