#version 450

// Expands each ember to a square that faces the camera.

layout(binding = 0) uniform Camera {
    mat4 viewProjection;
    mat4 inverseViewProjection;
    vec3 position;
    float time;
} camera;

layout(location = 0) in vec3 position;
layout(location = 1) in float life;

layout(location = 0) out vec2 corner;
layout(location = 1) out vec3 glow;

const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(-1, 1), vec2(1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1));

void main() {
    float variety = fract(float(gl_InstanceIndex) * 0.618034);
    float flicker = 0.75 + 0.25 * sin(camera.time * 9.0 + variety * 40.0);
    vec3 hue = mix(vec3(2.6, 0.35, 0.06), vec3(3.2, 1.5, 0.35), smoothstep(1.0, 5.0, life));
    glow = hue * flicker * smoothstep(0.0, 1.2, life);
    corner = CORNERS[gl_VertexIndex];
    gl_Position = camera.viewProjection * vec4(position, 1.0);
    gl_Position.xy += corner * vec2(9.0, 16.0) * (0.0022 + 0.005 * pow(variety, 6.0));
}
