#version 450

layout(binding = 0) uniform samplerCube sky;
layout(binding = 1) uniform sampler2D tiles;
layout(binding = 2) uniform sampler2D depth;
layout(binding = 3) uniform sampler2D swapped;

layout(location = 0) in vec4 unused_color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    result.r = textureLod(sky, vec3(1.1, -2, -0.6), 1).r;
    // Four texels for each pixel take the third mip level.
    result.g = texture(tiles, 4 * uv + 1.0 / 256).g;
    result.b = texelFetch(depth, ivec2(gl_FragCoord.xy) + ivec2(1, 2), 0).r;
    result.a = texelFetch(swapped, ivec2(1), 0).a;
}
