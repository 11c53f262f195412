#version 450

// Paints the upper half of an evening sky. Columns are azimuths, and rows crowd towards the horizon.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform writeonly image2D panorama;
layout(push_constant) uniform Sun { vec3 direction; } sun;

const float PI = 3.14159265;

float random(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9e3779b9u ^ uint(cell.y) * 0x85ebca6bu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float((bits ^ bits >> 13) & 0xffffu) / 65535.0;
}

float noise(vec2 point) {
    ivec2 cell = ivec2(floor(point));
    vec2 blend = smoothstep(0.0, 1.0, fract(point));
    return mix(mix(random(cell), random(cell + ivec2(1, 0)), blend.x),
               mix(random(cell + ivec2(0, 1)), random(cell + ivec2(1, 1)), blend.x), blend.y);
}

float fractalNoise(vec2 point) {
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.02; weight *= 0.5) {
        sum += weight * noise(point);
        point = point * 2.1 + 17.0;
    }
    return sum;
}

void main() {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(imageSize(panorama));
    float azimuth = (uv.x - 0.5) * 2.0 * PI;
    float height = uv.y * uv.y;
    vec2 compass = vec2(sin(azimuth), -cos(azimuth));
    vec3 direction = vec3(compass.x, 0.0, compass.y) * sqrt(1.0 - height * height) + vec3(0.0, height, 0.0);
    float towardsSun = dot(direction, sun.direction) * 0.5 + 0.5;

    vec3 horizon = mix(vec3(0.16, 0.10, 0.26), vec3(1.15, 0.34, 0.10), pow(towardsSun, 7.0));
    vec3 middle = mix(vec3(0.04, 0.07, 0.22), vec3(0.20, 0.10, 0.26), pow(towardsSun, 6.0));
    vec3 color = mix(horizon, middle, smoothstep(0.0, 0.2, height));
    color = mix(color, vec3(0.010, 0.030, 0.11), smoothstep(0.1, 0.5, height));
    color += vec3(1.4, 0.6, 0.15) * pow(towardsSun, 260.0);

    float density = fractalNoise(direction.xz / (height + 0.1) * vec2(0.8, 1.5));
    float cover = smoothstep(0.48, 0.72, density) * smoothstep(0.02, 0.12, height);
    vec3 litCloud = mix(vec3(0.16, 0.10, 0.22), vec3(1.2, 0.38, 0.22), pow(towardsSun, 12.0));
    color = mix(color, litCloud * (1.0 - 0.7 * smoothstep(0.58, 0.8, density)), cover * 0.85);

    for (float range = 0.0; range < 2.0; range++) {
        float ridge = (fractalNoise(compass * (4.0 + range) + 9.0 * range + 3.0) - 0.25) * (0.13 - 0.06 * range);
        vec3 rock = mix(vec3(0.03, 0.025, 0.08), horizon, 0.3 - 0.17 * range);
        color = mix(rock, color, smoothstep(-0.0012, 0.0012, height - ridge));
    }
    imageStore(panorama, ivec2(gl_GlobalInvocationID.xy), vec4(color, 1.0));
}
