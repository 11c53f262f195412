#version 450

// Adds the bloom and maps light to display values. Alpha carries brightness to the anti-aliasing pass.

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D bloom;
layout(push_constant) uniform Grading {
    float exposure;
    float bloomStrength;
    float vignette;
} grading;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 light = texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb + grading.bloomStrength * texture(bloom, uv).rgb;
    vec2 fromCentre = uv - 0.5;
    light *= grading.exposure * (1.0 - grading.vignette * dot(fromCentre, fromCentre));
    vec3 compressed = 1.0 - exp(-light);
    vec3 display = pow(compressed, vec3(1.0 / 2.2));
    display = mix(display, smoothstep(0.0, 1.0, display), 0.55);
    color = vec4(display, dot(display, vec3(0.3, 0.6, 0.1)));
}
